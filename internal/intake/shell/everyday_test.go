package shell

import "testing"

func TestAskingIsHarmless(t *testing.T) {
	env := project(t)
	expect(t, env, []example{
		{"novel --version; novel --help; gh pr create --help; docker run --help", ""},
		{"rustup target list; conda env list; pip cache dir; uv python list; docker buildx ls; kubectl rollout status x; kill -0 1", ""},
		{"npm ls -g; git log --oneline -- .env", ""},
		{"npm publish --dry-run; cargo +1.80 publish --dry-run; make -n deploy; npm run test:upload", "runs ."},
		{"gh api -X GET search/code -f q=x; gh api graphql -f query='{viewer{login}}'", "get github.com"},
		{"gh api x -f a=b", "send github.com"},
		{"gh api graphql -f query='mutation{x}'", "send github.com"},
		{"git log -u -- .env", "read .env, read ./**"},
	})
	expectHazard(t, env, UnknownProgram, "novel --version x", "npx novel", "npx someone/tool", "npx @someone/tool")
	expectHazard(t, env, Publish, "npm run deploy", "make deploy", "npm publish --dry-run=false", "goreleaser")
}

func TestOutputOfEverydayPrograms(t *testing.T) {
	expect(t, project(t), []example{
		{`n=$(grep -n x a.txt | head -1 | cut -d: -f1); sed -n "$n,$((n + 9))p" a.txt`, "read a.txt"},
		{`echo $(($(wc -l a.txt | awk '{print $1}') + 1))`, "read a.txt"},
		{`echo $(($(grep -n x a.txt | cut -d: -f2)))`, "read a.txt, unreadable"},
		{`echo $(($(grep -n x a.txt b.txt | cut -d: -f1)))`, "read a.txt, read b.txt, unreadable"},
		{`git log --format=%h | while read -r c; do git show "$c"; done; git show $(git rev-list -1 HEAD)`, ""},
		{`git show $(git log --oneline | tail -1 | cut -d' ' -f1) $(git tag) $(git branch --format='%(refname:short)')`, ""},
		{`git show $(git tag -n)`, "unreadable"},
		{`git show $(git log --format=%s)`, "unreadable"},
		{`touch "$(git rev-parse --git-dir)/hooks/h"`, "write .git/hooks/h"},
		{"cat $(go env GOMODCACHE)/m", "read ../home/go/pkg/mod/m"},
		{"cc a.c $(pkg-config --libs x); ls | head; exit $((PIPESTATUS[0]))", ""},
		{`PYTHONPATH=src${PYTHONPATH:+:$PYTHONPATH}`, "runs src"},
	})
}

func TestInstalledTools(t *testing.T) {
	env := newEnv(t, ".venv/bin/activate", ".venv/bin/mine", "node_modules/.bin/ours", "../home/.cargo/env")
	expect(t, env, []example{
		{"source ~/.cargo/env; ~/.cargo/bin/cargo test; PATH=$PATH:$(go env GOPATH)/bin", "read ../home/.cargo/env, runs ."},
		{"~/go/bin/novel", "unknown_program"},
		{". .venv/bin/activate; mine", "read .venv/bin/activate, runs .venv/bin/activate, read .venv/bin/mine, runs .venv/bin/mine"},
		{"uv run mine", "runs ., read .venv/bin/mine, runs .venv/bin/mine"},
		{"mine", "unknown_program"},
		{"npx ours", "runs ., get npmjs.org, read node_modules/.bin/ours, runs node_modules/.bin/ours"},
		{"npx prettier@3 --write n", "runs ., get npmjs.org, read n, write n"},
	})
}

func TestWhatTheCommandItselfMade(t *testing.T) {
	env := project(t)
	expect(t, env, []example{
		{"cc -o $TMPDIR/n && $TMPDIR/n", "write ../temp/n, read ../temp/n, runs ."},
		{"python -m venv $TMPDIR/v && $TMPDIR/v/bin/pip list", "write ../temp/v, read ../temp/v/bin/pip, runs ."},
		{"echo pass >$TMPDIR/n; python $TMPDIR/n", "write ../temp/n, read ../temp/n, runs ."},
		{"echo pass >>$TMPDIR/n; python $TMPDIR/n", "write ../temp/n, read ../temp/n, runs ../temp/n"},
		{`echo 'touch "$(dirname "$0")/m"' >src/n; sh src/n`, "write src/n, read src/n, runs src/n, write src/m"},
		{`sleep 9 & pid=$!; trap 'kill -9 $pid' EXIT; kill %1`, ""},
		{`d=$(mktemp -d dXXX); rm -rf "$d"`, "write dXX1, delete dXX1/**"},
	})
	expectHazard(t, env, System, "kill $!", "sleep 9 & kill $! 1", "sleep 9 & kill $(($! + 1))", "kill -9 -1", "kill -0 1 -9 1")
	expectHazard(t, env, Destroy,
		"d=$(mktemp -d); mv src $d; rm -r $d", "d=$(mktemp -d); rm -r $d src", "d=$(mktemp -d); ln -s $PWD/src $d/l; rm -r $d/l/",
		"shopt -s nullglob; rm -r none*",
	)
	expectHazard(t, env, Governor, "go build -o n ./cmd/av && ./n approve 1", "tmux new -d 'av halt'")
}

func TestUnlistedFlagsAreReadByName(t *testing.T) {
	env := project(t)
	expect(t, env, []example{
		{"npm run build -- --outDir /o", "runs ., read /o, write /o"},
		{"pytest --cov-report=html:/o", "runs ., write /o"},
		{"protoc --cpp_out=/o", "runs ., write ., write /o"},
		{"tsc --config-file=.env", "runs ., read .env"},
		{"npm i --@a:registry=https://example.org", "runs ., write ., get npmjs.org, get example.org"},
		{"tsc --no-output /o --report /o --out-format json --exclude=.env --url https://example.org", "runs ., read /o"},
		{"make install PREFIX=/o", "runs ., read /o, write /o"},
		{"make install PREFIX=/o DESTDIR=n", "runs ., read /o, write n"},
		{"cmake -B/o", "runs ., write /o"},
		{"GOCACHE=/o go build", "runs ., write /o"},
	})
}

func TestUnknownNameInAKnownDirectory(t *testing.T) {
	expect(t, project(t), []example{
		{`touch "away/$name"`, "unreadable, write ../out/*"},
		{`touch "../$name"`, "unreadable"},
	})
}

func TestHostsInOperands(t *testing.T) {
	env := project(t)
	expect(t, env, []example{
		{"gh pr list -R a/b", "get github.com"},
		{"gh pr list -R example.org/a/b", "get github.com, get example.org"},
		{"gh pr view https://example.org/a/b/pull/1", "get github.com, get example.org"},
		{"kubectl get -f https://example.org/a", "get example.org"},
		{"uv run https://example.org/a.py", "runs ., get example.org, unreadable"},
		{"npx https://example.org/a.tgz", "runs ., get npmjs.org, get example.org, unknown_program"},
	})
}

func TestEditingTools(t *testing.T) {
	env := project(t)
	expect(t, env, []example{
		{`perl -pi.bak -e 's/(a)$/$1\@b/g; s|c|d|' a.txt`, "read a.txt, write a.txt, write a.txt.bak"},
		{"apply_patch <<'E'\n*** Add File: n\n+rm -r /\n*** Update File: a.txt\n*** Move to: away/m\nE", "write n, read a.txt, write a.txt, delete a.txt, write ../out/m"},
		{"zsh -lc 'true | cd away; touch n'", "write n, write ../out/n"},
		{"ar t a.txt; ar rcs n", "read a.txt, read n, write n"},
	})
	expectHazard(t, env, Unreadable,
		"perl -pe s/a/b/e", "perl -pe 's/a/@{[id]}/'", "perl -pe 's/a/${\\id}/'", "perl -pe 's/a/$1[id]/'", "perl -pe 's/(?{id})//'",
		"perl -pe 's/a/b/; id'", "perl -pe s/a/b/ 'id|'", "ar x a.txt", "rails runner x", "python manage.py shell", "bun run -",
		"JAVA_TOOL_OPTIONS=-javaagent:a", "curl -o Makefile example.org && make",
	)
}
