package shell

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// reached walks the Trees of one operation as a caller would, and lists the files.
func reached(t *testing.T, report Report, env Env, op Op) string {
	t.Helper()
	var files []string
	for _, a := range report.Accesses {
		if a.Op != op || a.Tree == nil {
			continue
		}
		top := strings.TrimPrefix(a.Path.Real+"/", env.Dir+"/")
		for _, name := range a.Tree.Names {
			files = append(files, top+name)
		}
		from := a.Path.Real
		if a.Tree.From != "" {
			from = a.Tree.From
		}
		check(t, fs.WalkDir(os.DirFS(from), ".", func(rel string, e fs.DirEntry, err error) error {
			if a.Tree.Names != nil {
				return fs.SkipAll
			}
			if err != nil || rel == "." {
				return err
			}
			skipped := a.Tree.Skip != nil && a.Tree.Skip(rel, e.IsDir())
			if skipped && e.IsDir() {
				return fs.SkipDir
			}
			if text, _ := os.ReadFile(filepath.Join(from, rel)); !skipped && !e.IsDir() && (a.Tree.Shows == nil || a.Tree.Shows(text)) {
				files = append(files, top+rel)
			}
			return nil
		}))
	}
	slices.Sort(files)
	return strings.Join(slices.Compact(files), " ")
}

// reach is a command, and the files that one operation of it reaches through Trees.
type reach struct {
	command string
	op      Op
	want    string
}

func expectReach(t *testing.T, env Env, examples []reach) {
	t.Helper()
	for _, e := range examples {
		if got := reached(t, analyze(t, e.command, env), env, e.op); got != e.want {
			t.Errorf("%s\nreaches %q, want %q", e.command, got, e.want)
		}
	}
}

func TestTrees(t *testing.T) {
	env := newEnv(t, ".git/", "src/deep/", "lib/")
	for name, text := range map[string]string{
		".env": "API_KEY=1\n", "a.md": "TODO\n", "src/b.go": "// TODO key\n", "src/deep/c.go": "", "lib/d.go": "",
	} {
		write(t, env, name, text)
	}
	track(t, env, 2, "a.md", "src/b.go")
	expectReach(t, env, []reach{
		{"grep -rn TODO .", Read, "a.md src/b.go"},
		{"grep -r API_KEY", Read, ".env"},
		{`grep -ri '^api\|none' .`, Read, ".env"},
		{"grep -rF 'A.I' .", Read, ""},
		{"grep -rv TODO --exclude-dir=.git --exclude='*.go' .", Read, ".env a.md"},
		{`grep -r '\(1\)\1*' --include='*.md' --include='.e*' .`, Read, ".env a.md"},
		{"rg -i key", Read, "src/b.go"},
		{"rg -i --hidden key", Read, ".env src/b.go"},
		{"rg -g '*env' KEY", Read, ".env"},
		{"rg -t go '' src", Read, "src/b.go src/deep/c.go"},
		{"git grep -i key", Read, "src/b.go"},
		{"grep -rl TODO src | sort | xargs sed -i s/a/b/", Write, "src/b.go"},
		{"find . -name '*.go' -exec cat {} +", Read, "lib/d.go src/b.go src/deep/c.go"},
		{"find . -path ./src -prune -o -name '*.go' -print | xargs cat", Read, "lib/d.go"},
		{"find . -size 1 -name src -prune -o -name 'c*' -print | xargs cat", Read, "src/deep/c.go"},
		{"find . -maxdepth 1 -type f ! -iname '*.MD' -exec cat {} ';'", Read, ".env"},
		{"find . -exec cat {} ';' -name none -o -name .git -prune", Read, ".env a.md lib/d.go src/b.go src/deep/c.go"},
		{"find . -type f | xargs grep TODO", Read, "a.md src/b.go"},
		{`find . -type f | grep '\.md$' | while read -r f; do cat "$f"; done`, Read, "a.md"},
		{"find . -name deep -exec rm -r {} +", Delete, "src/deep/c.go"},
		{"find src -name 'b*' -delete", Delete, "src/b.go"},
		{"for f in $(git ls-files); do cat $f; done", Read, "a.md src/b.go"},
		{"git ls-files -o '*.go' | xargs cat", Read, "lib/d.go src/b.go src/deep/c.go"},
		{"fd -e md -x cat", Read, "a.md"},
		{"ls | xargs cat", Read, "a.md"},
		{"cat $(ls -t src/*.go *.md | head -1)", Read, "a.md src/b.go"},
		{`mapfile -t all < <(find lib -type f); cat "${all[@]}"`, Read, "lib/d.go"},
		{"cp -r src lib", Write, "lib/src/b.go lib/src/deep/c.go"},
		{"rsync -a --exclude deep src/ lib", Write, "lib/b.go"},
		{"tar cf n --exclude=.git --exclude='*.go' .", Read, ".env a.md"},
		{"tar cf n --exclude=./.env --exclude .git --exclude 'src/*' .", Read, "a.md lib/d.go"},
		{"zip -r n . -x .env '.git/*' -x 'src/*'", Read, "a.md lib/d.go"},
		{"zip -r n src -x b.go", Read, "src/b.go src/deep/c.go"},
		{"rsync -a --exclude deep/ --exclude b.go/ src/ lib", Write, "lib/b.go"},
		{"jar cf n -C src deep", Read, "src/deep/c.go"},
		{"gofmt -l src | xargs gofmt -w", Write, "src/b.go src/deep/c.go"},
		{"find . -type f -exec wc -l {} +", Read, ""},
		{"ack API", Read, ".env"},
		{`grep -rE 'café|T.+?DO|[\w.]+none' .`, Read, "a.md src/b.go"},
		{`grep -rP '[\w]PI_\KKEY' .`, Read, ".env"},
	})
}

func TestNamesMadeFromFoundFiles(t *testing.T) {
	env := project(t)
	expect(t, env, []example{
		{"find src -type f -exec touch {}.bak ';'", "write src/main.go.bak, write src/notes.md.bak"},
		{`find src -name '*.go' | while read f; do touch "away/$(basename "${f%.go}")"; done`, "write ../out/main"},
		{`find src -name '*.go' | while read f; do (cd "$(dirname "$f")" && make); done`, "runs src"},
		{"find src -name '*.go' -exec cp {} away ';'", "read src/**, write ../out/main.go"},
		{"find src -name '*.go' -execdir touch n ';'", "write src/n"},
		{"find away -name none -exec touch {}.bak ';'", "write ../out/_.bak"},
	})
	// A name that is pasted into code is code.
	write(t, env, "src/x;touch n;.c", "")
	expect(t, env, []example{{"find src -name '*.c' -exec sh -c 'ls {}' ';'", "write n, unknown_program"}})
	write(t, env, "-o.txt", "")
	expectHazard(t, env, Unreadable, "ls | xargs sort")
}

func TestLargeGlobBecomesATree(t *testing.T) {
	env := newEnv(t, "src/other")
	for i := range maxMatches {
		write(t, env, fmt.Sprintf("src/%d.c", i), "")
	}
	if got := analyze(t, "cat src/*.c", env); len(got.Accesses) != maxMatches {
		t.Errorf("at the limit: %d accesses", len(got.Accesses))
	}
	write(t, env, "src/last.c", "")
	got := analyze(t, "cat src/*.c", env)
	if files := reached(t, got, env, Read); len(got.Accesses) != 1 || strings.Count(files, ".c") != maxMatches+1 || strings.Contains(files, "other") {
		t.Errorf("past the limit: %d accesses, which reach %s", len(got.Accesses), files)
	}
}

func tarball(t *testing.T, headers ...*tar.Header) string {
	t.Helper()
	var data bytes.Buffer
	compressed := gzip.NewWriter(&data)
	archive := tar.NewWriter(compressed)
	for _, header := range headers {
		check(t, archive.WriteHeader(header))
		_, err := archive.Write(make([]byte, header.Size))
		check(t, err)
	}
	check(t, archive.Close())
	check(t, compressed.Close())
	return data.String()
}

func TestArchives(t *testing.T) {
	env := project(t)
	write(t, env, "good.tgz", tarball(t, &tar.Header{Name: "p/x"}, &tar.Header{Name: "p/.git/hooks/h"}))
	write(t, env, "up.tgz", tarball(t, &tar.Header{Name: "../x"}))
	write(t, env, "link.tgz", tarball(t, &tar.Header{Name: "l", Typeflag: tar.TypeSymlink, Linkname: "../out"}, &tar.Header{Name: "l/x"}))
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	_, err := archive.Create("p/x")
	check(t, err)
	check(t, archive.Close())
	write(t, env, "good.zip", data.String())

	for command, want := range map[string]string{
		"tar xzf good.tgz": "p/.git/hooks/h p/x",
		"tar -x --strip-components 1 -C src <good.tgz": "src/.git/hooks/h src/x",
		"unzip -q good.zip -d src":                     "src/p/x",
		"unzip -l good.zip; tar tf good.tgz":           "",
	} {
		if diff := cmp.Diff(want, reached(t, analyze(t, command, env), env, Write)); diff != "" {
			t.Errorf("%s\n(-want +got):\n%s", command, diff)
		}
	}
	expectHazard(t, env, Unreadable,
		"tar xf missing", "tar xf up.tgz", "tar xf link.tgz", "cp up.tgz good.tgz; tar xf good.tgz",
		"curl example.org | tar xz", "unzip a.txt", "tar xf good.tgz --to-command=sh",
		"tar xif good.tgz", "tar -x --ignore-z -f good.tgz",
	)
}

func TestArchiveTooLargeToList(t *testing.T) {
	skipUnderRace(t)
	env := newEnv(t)
	write(t, env, "large.tgz", tarball(t, &tar.Header{Name: "x", Size: maxFileBytes - 1<<20}))
	write(t, env, "bomb.tgz", tarball(t, &tar.Header{Name: "x", Size: maxFileBytes}))
	expect(t, env, []example{
		{"tar xf large.tgz", "read large.tgz, write ./**"},
		{"tar xf bomb.tgz", "read bomb.tgz, write ., unreadable"},
	})
}
