package shell

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"testing"
)

func TestFiltersOnKnownText(t *testing.T) {
	env := project(t)
	expect(t, env, []example{
		{`for f in *.txt; do touch "$(echo "$f" | sed 's/\.txt$/.md/')"; done`, "write a.md, write b.md"},
		{`touch $(echo a/b/c | sed -E 's|.*/||') $(echo x1y22 | sed -e 's/[0-9]/_/g')`, "write c, write x_y__"},
		{`touch "$(echo 'N M' | tr ' ' _ | tr '[:upper:]' '[:lower:]')"`, "write n_m"},
		{"touch $(echo n-m-1 | rev | cut -d- -f2- | rev) $(echo p:q:r | cut -d: -f2) $(echo s | cut -f3)", "write n-m, write q, write s"},
		{"cat $(echo vne. | rev)", "read .env"},
	})
	for _, filter := range []string{
		"sed -n s/a/b/", "sed s/a/b/p", "sed 's/a/&&/'", "sed 's/a+/b/'", `sed 's/\(a\)/b/'`, "sed 's/[a-z]/b/'", "sed 's/x*/b/g'", "sed s/a/b/ a.txt",
		"tr a-c x", "tr -s a b", "cut -d. -f1 --complement", "cut -sd: -f1", "cut -d. -f1,2", "rev a.txt",
	} {
		expectHazard(t, env, Unreadable, `touch "$(echo a.b | `+filter+`)"`)
	}
}

func TestPathsAfterATag(t *testing.T) {
	env := project(t)
	expect(t, env, []example{
		{`find src -printf '%T@ %p\n' | sort -n | tail -1 | cut -d' ' -f2- | xargs cat`, "read src/**"},
		{`find src -printf '%s\t%p\n' | sort -n | cut -f2 | xargs cat`, "read src/**"},
		{"find src -exec sha1sum {} + | sort | uniq -dw40 | awk '{print $2}' | xargs touch", "read src/**, write src/**"},
		{`echo >"sum-$(md5sum a.txt | cut -d' ' -f1)"`, "read a.txt, write sum-0"},
		{`find src -name '*.go' -printf '%f\n' | xargs touch`, "write main.go"},
		{"find src | sed -n '2,3p;5q' | awk 'NR > 1 && !/x/' | xargs cat", "read src/**"},
		{"find src | pv -l | zip n.zip -@", "read src/**, write n.zip"},
		{"find src -name '*.go' | parallel touch {.}", "write src/main"},
	})
	expectHazard(t, env, Unreadable,
		`find src -printf '%s %p\0' | cut -d' ' -f2 | xargs cat`, `find src -printf '%s %p\n' | cut -d/ -f2 | xargs cat`,
		"cat $(md5sum --tag a.txt | cut -d' ' -f1)", "cat $(md5sum a.txt | awk '{print $2}')", "cat list | zip n.zip -@",
		"find src | sed '1a .env' | xargs cat", "find src | sed G | xargs cat", `find src | awk '$0 = ".env"' | xargs cat`, "find src | awk -v ORS=x 1 | xargs cat",
	)
}

func TestChangedNamesStayPaths(t *testing.T) {
	expectHazard(t, project(t), Unreadable,
		`for f in $(ls); do find . "${f/a.txt/-delete}"; done`,
		`for f in $(ls); do find . "${f##*}-delete"; done`,
		`for f in $(ls); do sort "${f/a.txt/-o.env}"; done`,
		`for f in $(ls); do cat ${f/a.txt/x .env}; done`,
	)
}

func TestFindBelowAnUnknownDirectory(t *testing.T) {
	env := project(t)
	expect(t, env, []example{
		{`find "$top/logs" -name '*.log' | wc -l`, ""},
		{`find "$top" -name '*.log'`, "unreadable"},
		{`find $top/logs`, "unreadable"},
		{`find "$top/logs" -exec cat {} +`, "unreadable"},
		{`find "$top/logs" -exec rm {} +`, "unreadable, destroy"},
	})
}

func TestPerlFilters(t *testing.T) {
	env := project(t)
	for _, code := range []string{
		`print if /^id/`, `print $1, "\n" if m|id=(\d+)$|i`, `next unless /a/ && !/b/; s/x/y/g; print`, `print "$.: $F[-1] $_" if $. % 2 == 0`,
		`print if /begin/../end/`, `chomp; tr/a-z/A-Z/; say length`, `exit if $. > 3 or eof`, "say 1, 2",
	} {
		expect(t, env, []example{{"perl -lane '" + code + "' a.txt", "read a.txt"}})
	}
	expect(t, env, []example{{`perl -e "print 'a', 'unlink'"`, ""}})
	expectHazard(t, env, Unreadable, `perl -e "print 'a\\', ', unlink, '\\''"`)
	for _, code := range []string{
		"print `id`", `print "@{[ qx(id) ]}"`, `print "${\ qx(id)}"`, `print "$F[qx(id)]"`, `print "$F[0][qx(id)]"`, `print "$_->[qx(id)]"`,
		`print $F[0]->()`, `print <.env>`, `print if unlink`, `print if /a/ and unlink`, `print if /(?{ unlink })/`, `s/a/unlink/e`, `system`,
		`print $_ x unlink`, `print length unlink`, `$ARGV[0] = "id|"`, `print $ENV{A_TOKEN}`, `print if $. > 1 + unlink`, `syscall`, "print\nunlink",
	} {
		expectHazard(t, env, Unreadable, "perl -ne '"+code+"' a.txt")
	}
}

func TestArchiveThroughAPipe(t *testing.T) {
	env := project(t)
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	check(t, archive.WriteHeader(&tar.Header{Name: "n"}))
	check(t, archive.Close())
	check(t, zipped.Close())
	write(t, env, "n.tgz", packed.String())
	expect(t, env, []example{
		{"zcat n.tgz | tar x -C src", "read n.tgz, write src/**"},
		{"cat n.tgz | gzip -dc | tar xf -", "read n.tgz, write ./**"},
	})
	expectHazard(t, env, Unreadable, "zcat n.tgz a.txt | tar x", "zcat n.tgz | rev | tar x", "gzip -c n.tgz | tar x", "zcat n.tgz | sh", "zcat n.tgz | patch")
}
