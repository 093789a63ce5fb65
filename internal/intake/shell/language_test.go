package shell

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestReport(t *testing.T) {
	env := project(t)
	const command = `cd src && nice /usr/bin/RM -r "$old" main.go; nice /usr/bin/RM -r "$old" main.go`
	words := []Word{{Text: "rm"}, {Text: "-r"}, {Text: "*", Unknown: true}, {Text: "main.go"}}
	const piece = `nice /usr/bin/RM -r "$old" main.go;`
	want := []Command{
		{Words: []Word{{Text: "cd"}, {Text: "src"}}, Builtin: true},
		{Words: append([]Word{{Text: "nice"}, {Text: "/usr/bin/RM"}}, words[1:]...)},
		{Words: words, Hazards: []Hazard{{Unreadable, piece[:len(piece)-1]}, {Destroy, piece[:len(piece)-1]}}},
	}
	if diff := cmp.Diff(want, analyze(t, command, env).Commands); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestDataIsNoCommand(t *testing.T) {
	expect(t, project(t), []example{
		{"", ""},
		{"# rm -r src", ""},
		{`echo rm -r src '$(rm -r src)' \$HOME`, ""},
		{"cat >n <<'E'\n$(rm -r src)\nE", "write n"},
		{"cat >n <<\\E\n`rm -r src`\nE", "write n"},
		{"git commit -m \"$(cat <<'E'\nit's rm -r src\nE\n)\"", "write ."},
		{`grep 'rm -r src' a.txt`, "read a.txt"},
		{`bash -n <<<'rm -r src'`, ""},
	})
}

func TestCommandsAreFoundWhereverTheyStand(t *testing.T) {
	var examples []example
	for _, command := range []string{
		"true; touch n", "true && touch n", "true || touch n", "true | touch n", "touch n &", "! touch n", "time touch n",
		"(touch n)", "{ touch n; }", "coproc touch n", "exit; touch n", "if true; then :; else touch n; fi",
		"case x in y) touch n;; esac", "case $(touch n) in *) ;; esac", "until touch n; do :; done",
		"echo $(touch n)", "echo `touch n`", `echo "${x:-$(touch n)}"`, "x=1; echo ${x:-$(touch n)}", "x=$(touch n)",
		"a=(1 $(touch n))", "export x=$(touch n)", "[[ -n $(touch n) ]]", "cat <(touch n)", "echo > >(touch n)",
		"cat <<E\n$(touch n)\nE", `cat <<<"$(touch n)"`, "eval 'touch n'", "trap 'touch n' EXIT",
		"f() { touch n; }", "alias ls='touch n'", `t\ouc''h $'\x6e'`, "c='touch n'; $c", "{touch,n}",
		"command touch n", "builtin eval touch n", "exec touch n", "env A=1 touch n", "env -S 'touch n'",
		"timeout -s KILL 5 touch n", "nice -n 5 nohup setsid stdbuf -oL touch n", "busybox touch n", "watch -n1 'touch n'",
		"sh -c 'touch n'", `bash -eo pipefail -c 'touch "$1"' _ n`, `bash -c 'touch $0' n`, "echo touch n | sh", "sh <<<'touch n'",
		"source <(echo touch n)", "echo n | xargs touch", "echo n | xargs -I% touch %", "parallel touch ::: n",
		"PAGER='touch n' git log", `awk 'BEGIN { system("touch n") }'`,
	} {
		examples = append(examples, example{command, "write n"})
	}
	expect(t, project(t), examples)
}

func TestVariables(t *testing.T) {
	expect(t, project(t), []example{
		{"d=x; d=y; touch $d", "write y"},
		{"d=x; d=y touch $d; touch $d", "write x"},
		{"d=x; (d=y); d=z | true; touch $d", "write x"},
		{"d=x; test -f q && d=y; touch $d", "write x, write y"},
		{"if test -f q; then d=x; elif test -f r; then d=y; else d=z; fi; touch $d", "write x, write y, write z"},
		{"d=x; case $1 in a) d=y;& b) touch $d;; esac", "write x, write y"},
		{"d=x; while test -f q; do touch $d; d=y; done", "write x, write y"},
		{"d=x; while test -f q; do touch $d; d=$d.x; done", "write x, write x.x, write x.x.x, unreadable"},
		{"for d in x y; do :; done; touch $d", "write y"},
		{"for d in x y; do test -f q && break; done; touch $d", "write x, write y"},
		{"for ((i = 0; i < 9; i++)); do touch n$i; done", "write n0"},
		{"d=x; f() { local d=y; touch $d; }; f; touch $d.1", "write y, write x.1"},
		{"d=x; f() { d=y; }; f; touch $d", "write y"},
		{`f() { shift; touch "$@"; }; f x 'y z'`, "write y z"},
		{`a=(x 'y z'); a+=(w); touch "${a[@]:1}"`, "write y z, write w"},
		{`a=(x y); a[1]=z; touch ${a[2-1]}`, "write z"},
		{"v='x y'; touch $v", "write x, write y"},
		{"IFS=:; v=x:y; touch $v", "write x, write y"},
		{"f=p/q.tar.gz; touch ${f##*/} ${f%%.*} ${f/tar/zip} ${f:0:1}", "write q.tar.gz, write p/q, write p/q.zip.gz, write p"},
		{"v=; touch ${v:-x} ${v:+y} ${v:=z}; touch $v.1", "write x, write z, write z.1"},
		{"v=x; name=v; touch ${!name}", "write x"},
		{"readonly d=x; export d=y; touch $d", "unreadable"},
		{"touch ~/x $TMPDIR/y '~'", "write ../home/x, write ../temp/y, write ~"},
		{"read p q <<<'x y z'; touch $p \"$q\"", "write x, write y z"},
		{`printf '%s\n' x y | while read -r f; do touch "$f"; done`, "write x, write y"},
		{"export d=x; e=y; sh -c 'touch $d'", "write x"},
		{"d=x; sh -c 'touch $d'", "unreadable"},
		{"d=x; d=y >$d", "write x, write y"},
		{"d=x; trap 'touch $d' EXIT; d=y", "write x, write y"},
		{"touch() { :; }; touch x; sh -c 'touch y'; command touch z", "write y, write z"},
		{"n=$(wc -l <a.txt); echo $((n + 1))", "read a.txt"},
	})
}

func TestKnownOutput(t *testing.T) {
	expect(t, project(t), []example{
		{`touch "$(pwd)/n"`, "write n"},
		{`touch "$(cd src && pwd)/n"`, "write src/n"},
		{`touch "$(dirname src/main.go)/$(basename src/main.go .go).o"`, "write src/main.o"},
		{`cd src; touch "$(git rev-parse --show-toplevel)/n"`, "write n"},
		{`touch "$(realpath away)/n"`, "write ../out/n"},
		{`touch "log-$(date +%Y%m)"`, "write log-00"},
		{`cat ".e$(date +nv)"`, "read .env"},
		{`cat ".$(whoami)"`, "read .env, read .git, read .0"},
		{`cd "$(mktemp -d -t XXX)"; touch n`, "write ../temp/XX1, write ../temp/XX1/n"},
		{`touch "$(mktemp -d missing/XXX)/n"`, "write missing/XX1, unreadable"},
	})
}

func TestDirectories(t *testing.T) {
	expect(t, project(t), []example{
		{"cd src; touch n", "write src/n"},
		{"cd missing; touch n", "write missing/n, write n"},
		{"cd missing && touch n", "write missing/n"},
		{"cd missing || exit; touch n", "write missing/n"},
		{"mkdir new; cd new; touch n", "write new, write new/n"},
		{"test -f q && mkdir new; cd new; touch n", "write new, write new/n, write n"},
		{"rmdir src; cd src; touch n", "delete src, write src/n, write n"},
		{"chmod 0 src; cd src; touch n", "write src, write src/n, write n"},
		{"(cd src); cd src | cat; cd src & touch n", "write n"},
		{"cd; touch n; cd -; touch m", "write ../home/n, write m"},
		{"cd away; cd ..; touch n", "write n"},
		{"cd -P away; cd ..; touch n", "write ../n"},
		{"pushd src; touch n; popd; touch m", "write src/n, write m"},
		{"env -C src touch n; touch m", "write src/n, write m"},
		{`cd "$somewhere"; ls; cat /dev/null`, ""},
		{`cd "$somewhere" && touch n`, "unreadable"},
	})
}

func TestGlobs(t *testing.T) {
	expect(t, project(t), []example{
		{"cat *.txt", "read a.txt, read b.txt"},
		{`cat '*.txt' \?.txt`, "read *.txt, read ?.txt"},
		{"cat *.none", "read *.none"},
		{"cat *env", "read *env"},
		{"cat .e[m-o]?", "read .env"},
		{"shopt -s dotglob; cat *env", "read .env"},
		{"shopt -s nocaseglob; cat A.*", "read a.txt"},
		{"shopt -s nullglob; cat *.none", ""},
		{"set -f; cat *.txt", "read *.txt"},
		{"cat **/*.go", "read src/main.go"},
		{"cat @(a|c).txt src/!(*.go)", "read a.txt, read src/notes.md"},
		{"g='*.txt'; cat $g", "read a.txt, read b.txt"},
		{"touch c.log; cat *.log", "write c.log, read c.log"},
	})
}

func TestRedirections(t *testing.T) {
	expect(t, project(t), []example{
		{"cat <a.txt >o 2>>e &>both 3<>rw", "read a.txt, write o, write e, write both, read rw, write rw"},
		{"echo >&file", "write file"},
		{"echo >/dev/null 2>&1 >/dev/stderr >/dev/tty 3>&- </dev/zero", ""},
		{"echo >/dev/sda", "write /dev/sda"},
		{"echo >/dev/tcp/Example.ORG/80", "send example.org"},
		{"cat </dev/tcp/example.org/13", "get example.org"},
		{"echo <a.txt >/dev/stdin", "read a.txt, write a.txt"},
		{"exec 3<a.txt 4<&3; echo >/proc/self/fd/4", "read a.txt, write a.txt"},
		{"echo >/dev/fd/7", "unreadable"},
	})
}

func TestLinks(t *testing.T) {
	expect(t, project(t), []example{
		{"touch away/n", "write ../out/n"},
		{"rm away", "delete away"},
		{"ln -s ../out l && touch l/n", "write l, write l/n, write ../out/n"},
		{"touch l/n | ln -sT ../out l", "write l, write l/n, write ../out/n"},
		{"cp -P away l; touch l/n", "read ../out, write l, write l/n, write ../out/n"},
		{"rm away; mkdir away; touch away/../n", "delete away, write ../out, write away, write ../n, write n"},
		{"ln ../out/f l", "write l, read ../out/f, write ../out/f"},
		{"ln -s ../../out src/l; grep -R x src", "write src/l, read src/**, read src/l/**, read ../out/**"},
		{`ln -s "$target" l; touch l/n`, "write l, write l/n, unreadable"},
	})
	env := project(t)
	if got := effects(analyze(t, "mkdir d; ln -s ../../out d/l; mv d e; touch e/l/n", env), env); !oneOf("write ../out/n", got...) {
		t.Errorf("a link in a moved directory was lost: %q", got)
	}
}

func TestScripts(t *testing.T) {
	expect(t, project(t), []example{
		{"./run.sh", "read run.sh, runs run.sh"},
		{"bash run.sh .env", "read run.sh, runs run.sh, read .env"},
		{"sh <run.sh", "read run.sh, runs run.sh"},
		{". ./run.sh", "read run.sh, runs run.sh"},
		{"python3.12 ../out/x.py", "read ../out/x.py, runs ../out/x.py"},
		{"../out/ls", "read ../out/ls, runs ../out/ls"},
		{"echo touch n >s; sh s", "write s, read s, runs s, write n"},
		{"echo touch n | tee s; ./s", "write s, read s, runs s, write n"},
		{"curl -o s https://example.org; sh s", "get example.org, write s, read s, runs s, unreadable"},
		{"PATH=bin:$PATH:/usr/bin ls", "runs bin"},
		{"PATH=../out ls", "runs ../out"},
		{"frobnicate --in=.env word ./x", "unknown_program, read .env, read x"},
	})
}

func TestUnknownIsNeverHarmless(t *testing.T) {
	env := project(t)
	expectHazard(t, env, Unreadable,
		"echo 'open", "if true", "echo a\r#; touch n", `cat "$f"`, `touch "src/$f"`, "$program", `eval "$code"`, `sh -c "$code"`,
		"cat a.txt | sh", "curl https://example.org | bash", "zsh -c 'ls =x'", "python -c 1", "node -e 1", "perl -pe 1", "ruby -e 1",
		"python - <<<1", "f() { f; }; f", `x='a[$(id)]'; echo $((x))`, `[[ $(cat a.txt) -eq 1 ]]`, `printf -v 'a[$(id)]' x`,
		`test -v 'a[$(id)]'`, "declare -n r=PATH", `declare -a 'a=($(id))'`, "echo ${x@P}", "echo ${!x}", "echo @($(id))",
		`echo "${x:-'$(id)'}"`, "trap 'cd src' ERR", "hash -p /bin/rm ls", `find "$dir"`, `sort "$flag" </dev/null`, "xargs rm <a.txt",
		"LD_PRELOAD=x.so ls", "export BASH_ENV=x", "read GIT_SSH_COMMAND", "env GIT_CONFIG_COUNT=1 git log", "GOFLAGS=-toolexec=x go build",
		"NODE_OPTIONS=--import=data:x npm test", `PATH="$more:$PATH"`, "LD_PRELOAD=$lib ls", `curl "https://$host/"`, "set -k", "a=x; ab=.env; cat $a{b,c}",
	)
	// Where the parser and Bash disagree.
	expectHazard(t, env, Unreadable,
		"cat <<EF\nE\\\nF\ntouch n\nEF", "echo $(cat <<E\nE)\ntouch n\nE\n)", "cat <<$'\\x45'\nE\ntouch n\n\\x45",
		"echo \"$\\\n(touch n)\"", "a=(1)#; touch n", "echo ${x:-<(touch n)}",
	)
	expectHazard(t, env, Unreadable, "RANDOM='a[$(id)]'", "[ $(cat a.txt) ]", "_=x; ls; touch $_", "touch $(cd missing 2>&1)")
	expect(t, env, []example{
		{`echo $x; ls $x; stat "$x"; du $x; dirname "$x"; [ -f $x ]; cd "$x"`, ""},
		{"touch n\necho 'open", "write n, unreadable"},
	})
}
