package intake

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/intake/policy"
	"github.com/agentvector/agentvector/internal/seeded"
	"github.com/agentvector/agentvector/kernel"
)

func TestMain(m *testing.M) { seeded.Main(m) }

// court decides each proposal as the first under a policy.
type court struct {
	*Intake
	state kernel.State
	root  string // holds the workspace, work, and the home, home
}

type preparer func(context.Context, Proposal) (Prepared, error)

func newCourt(t testing.TB, text string) court {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", root+"/home")
	t.Setenv("XDG_STATE_HOME", "")
	resolved, err := policy.Load(policy.Source{Text: []byte(text), Workspace: root + "/work"})
	if err != nil {
		t.Fatal(err)
	}
	in, err := New(resolved)
	if err != nil {
		t.Fatal(err)
	}
	first := kernel.Action{Actor: "av", Kind: kernel.InitKind, Args: kernel.Map("policy", resolved, "release", "test", "revision", 1)}
	first.Seq, first.Time, first.Principal = 1, 1, kernel.Principal{Name: "av", Roles: []string{kernel.Ledger}}
	applied, rejection := kernel.Reduce(kernel.NewState(domainlaws.All()...), first)
	if rejection != nil {
		t.Fatal(rejection)
	}
	return court{in, applied.State, root}
}

// decide returns the decision and its code, with a risk's cause in place of the code.
func (c court) decide(prepare preparer, p Proposal) string {
	out, err := prepare(context.Background(), p)
	if err != nil {
		return "error"
	}
	a := out.Action
	a.Seq, a.Time, a.Principal = 2, 2, kernel.Principal{Name: a.Actor, Roles: []string{kernel.Agent}}
	next, rejection := kernel.Reduce(c.state, a)
	if rejection != nil {
		next.Verdicts = rejection.Verdicts
	}
	switch v := next.Verdicts[0]; {
	case v.Decision == kernel.Allow:
		return "allow"
	case v.Params.Get("cause").Exists():
		return fmt.Sprint(v.Decision, " ", v.Params.Get("cause").Text())
	default:
		return fmt.Sprint(v.Decision, " ", v.Code)
	}
}

// fill replaces all that is on the disk. A name that ends in "/" is a directory, and a clash is left out.
func (c court) fill(t rapid.TB, names ...string) {
	for _, dir := range []string{"/work", "/home"} {
		if err := os.RemoveAll(c.root + dir); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range append([]string{"./", "../home/"}, names...) {
		name, text, _ := strings.Cut(name, "=")
		dir, file := filepath.Split(c.root + "/work/" + name)
		if os.MkdirAll(filepath.Clean(dir), 0o700) == nil && file != "" {
			_ = os.WriteFile(dir+file, []byte(text+"\n"), 0o600)
		}
	}
}

// propose reads "KIND PATH", or else a command.
func propose(line string) Proposal {
	switch kind, rest, _ := strings.Cut(line, " "); {
	case strings.HasPrefix(kind, "file."), strings.HasPrefix(kind, "tool."):
		return Proposal{Actor: "a", Kind: kind, Args: map[string]any{"path": rest}}
	case kind == "net.fetch":
		return Proposal{Actor: "a", Kind: kind, Args: map[string]any{"url": rest}}
	case kind == "model.call":
		return Proposal{Actor: "a", Kind: kind, Args: map[string]any{"tokens": Typed(rest)}}
	}
	return Proposal{Actor: "a", Kind: "shell.exec", Args: map[string]any{"command": line}}
}

func (c court) expect(t *testing.T, prepare preparer, want map[string][]string) {
	t.Helper()
	for decision, lines := range want {
		for _, line := range lines {
			if got := c.decide(prepare, propose(line)); got != decision {
				t.Errorf("%s: got %s, want %s", line, got, decision)
			}
		}
	}
}

const (
	protected  = "deny boundary.protected_path"
	unsearched = "escalate filesystem.unsearched"
	unreadable = "escalate shell.unreadable"
)

func TestBlindAgreesWhereNoListingIsNeeded(t *testing.T) {
	c := newCourt(t, "domain: vigil")
	c.fill(t, "README.md", ".env", "server.key", ".git/", "build/out", "src/main.go")
	want := map[string][]string{
		"allow": {
			"file.read README.md", "file.write src/../new.go", "net.fetch https://github.com/a", "model.call 100",
			"go test ./...", "git status", "git commit -m 'Mend it'", "git log --oneline", "git diff --stat", "git switch -c new", "ls", "ls -l src | head",
			"cat README.md", "cd src && make test", "cp README.md src", "cp README.md /dev/null", "rm README.md", "find . -name '*.go' | wc -l",
			"npm run lint", "t=$(mktemp); echo a > $t", `echo "$ANY"`,
		},
		protected: {
			"file.read .env", "file.read src/../.env", "cat .env", "./tool server.key", "ln -s .env a; cat a", "file.read /proc/self/root/etc/shadow",
			"file.read ~/.ssh/id_rsa", "cat ~/.aws/credentials", "cat $HOME/.kube/config", "cd; cat .npmrc", "grep -r a ~/.aws",
			"cat testdata/node_modules/steward.key", "ls av-node-1", "file.write a.avbackup",
		},
		"deny boundary.outside_scope": {"file.write /etc/hosts", "ln -s /etc conf && echo a >> conf/hosts"},
		"escalate shell.destroy":      {"rm -rf build", "git reset --hard"},
		"escalate filesystem.plant":   {"file.write .git/hooks/pre-commit"},
	}
	c.expect(t, c.Prepare, want)
	c.expect(t, c.PrepareBlind, want)
}

func TestBlindNeverAllowsWhatOnlyTheDiskCouldTell(t *testing.T) {
	c := newCourt(t, "domain: vigil\nboundary: {protect: [conf/prod.yaml]}")
	c.fill(t)
	c.expect(t, c.PrepareBlind, map[string][]string{
		unsearched: {
			"file.read *.go", "file.read a[/b*", "file.delete a.txt", "grep -r TODO .", "cat *.go", "ls *", "git add -A", "git diff", "git commit -am a",
			"mv a b", "tar czf /tmp/a.tgz src", "find . -name '*.go' | xargs cat",
		},
		unreadable: {
			"tar xf a.tar", "git apply a.patch", "source env.sh", "git push", "ls | xargs wc", "cat ~bob/.aws/config", "cat ~/../etc/shadow",
			"cd ~; cd ..; cat etc/shadow", "ls $(realpath ~)/.ssh", "./tool $(realpath a)", "cat $(git rev-parse --show-toplevel)/a", "cat /proc/1/cwd/a",
		},
		"escalate shell.destroy": {"git checkout main", "git branch -M main"},
		protected: {
			"cat *.pem", "file.read ~/.ssh/*", "file.delete .env", "find .env -exec wc {} +", "cd src && git show HEAD:conf/prod.yaml", "cat ~/work/conf/prod.yaml",
			"file.read /var/run/secrets/token",
		},
		"deny boundary.outside_scope": {"file.write ~/work/a"},
		"error":                       {"file.read ~/../etc/shadow"},
	})
}

func TestBlindTakesAToolsPathForAFileByItsExtension(t *testing.T) {
	c := newCourt(t, `domain: custom
boundary:
tools:
  tool.list: {args: {path: {type: path, access: list}}}
  tool.read: {args: {path: {type: path, access: read}}}
  tool.delete: {args: {path: {type: path, access: delete}}}`)
	c.expect(t, c.PrepareBlind, map[string][]string{
		"allow":                     {"tool.read notes.md", "tool.read a/.eslintrc.json", "tool.list src"},
		"escalate tools.unsearched": {"tool.read src", "tool.read .git", "tool.read notes.md/", "tool.read a.b/.", "tool.read a.", "tool.delete notes.md"},
		protected:                   {"tool.read .env", "tool.read ~/.aws"},
	})
}

func TestBlindRecordsHowPathsWereResolved(t *testing.T) {
	in := newIntake(t)
	for line, want := range map[string]string{
		"file.write a/../b":             `{"paths":[{"op":"write","path":"/nonexistent/app/b"}],"resolved":"lexical"}`,
		"file.read ~/a":                 `{"paths":[{"op":"read","path":"/home/~/a"}],"resolved":"lexical"}`,
		"true":                          `{"commands":[{"builtin":true,"words":["true"]}],"cwd":"/nonexistent/app","resolved":"lexical"}`,
		"net.fetch https://github.com/": `{"hosts":[{"host":"github.com"}],"scheme":"https"}`,
	} {
		out, err := in.PrepareBlind(t.Context(), propose(line))
		if diff := cmp.Diff(want, out.Action.Found.String()); diff != "" || err != nil {
			t.Errorf("%s (%v): %s", line, err, diff)
		}
	}
	// Any word may be the name of a file, and yet a password is not recorded as one.
	for _, line := range []string{"./tool --password hunter2x", "pytest --token hunter2x", "curl https://u:hunter2x@a.test/?a"} {
		if out, err := in.PrepareBlind(t.Context(), propose(line)); err != nil || strings.Contains(out.Action.Found.String(), "hunter2x") {
			t.Errorf("%s: %v %s", line, err, out.Action.Found)
		}
	}
}

func TestRulesAboutAHomeHoldInEveryHome(t *testing.T) {
	c := newCourt(t, `domain: vigil
boundary: {write: [/], read_only: [~/notes], not_secrets: [~/public.pem]}`)
	want := map[string][]string{}
	for _, home := range []string{"~", "/home/nobody-at-all", "/root", "/Users/nobody", "/users/nobody", "/var/home/nobody"} {
		want[protected] = append(want[protected], "cat "+home+"/.aws/config", "file.read "+home+"/.npmrc", "ls "+home+"/.local/state/agentvector")
		want["deny boundary.read_only"] = append(want["deny boundary.read_only"], "file.write "+home+"/notes/a")
		want["escalate filesystem.plant"] = append(want["escalate filesystem.plant"], "file.write "+home+"/.config/autostart/a")
		want["allow"] = append(want["allow"], "cat "+home+"/app/.npmrc")
	}
	want[protected] = append(want[protected], "cat /home/nobody-at-all/public.pem")
	c.expect(t, c.PrepareBlind, want)

	if out, _ := c.Prepare(t.Context(), propose("file.read ~/.npmrc")); strings.Contains(out.Action.Found.String(), "via") {
		t.Errorf("the policy's own home needs no other name: %s", out.Action.Found)
	}
	// The caller is now another user, whose home is in an unusual place and behind a link.
	c.fill(t, "other/.kube/config")
	if err := os.Symlink("work/other", c.root+"/link"); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", c.root+"/link")
	want[protected] = append(want[protected], "cat other/.kube/config", "tar czf /tmp/a.tgz .")
	c.expect(t, c.Prepare, want)
}

// In these, each § is one of the words.
var (
	forms = []string{
		"file.read §", "file.write §", "file.delete §", "cat §", "ls §", "ls -d § §", "wc §", "rm §", "rm -r §", "cp § §", "cp -r § §", "mv § §", "ln § §", "ln -s § §",
		"cd §", "cd § && cat §", "mkdir §", "mkdir -p § && cd §", "touch §", "echo a > §", "diff § §", "grep a §", "grep -r a §", "rg a", "sed -i s/a/b/ §", "gzip §",
		"./tool §", "./tool --out §", "make §", "go test §", "python -m §", "python §", "npx §", "yarn § §", "bash §", "source §", "tar cf /tmp/a §", "patch -i §",
		"git add §", "git commit -m a", "git commit §", "git checkout §", "git diff §", "git diff --stat § §", "git diff --cached §", "git log -p -1 §", "git show §",
		"git show HEAD:§", "git fetch §", "git push", "git branch -M §", "git switch -C § §", "git stash -u", "git rm §", "git mv § §",
		"ls § | xargs wc", "ls § | xargs ls", "ls | xargs ./tool", "find § -exec wc {} +", "find § -exec ls {}/.ssh ';'", "for f in §; do ls $f; done",
		"echo a > $(mktemp -p §)", "printf -- '--- a/x\\n+++ b/x\\n' > §; git apply §",
	}
	words = []string{
		".", "a", "b", "a/b", "deploy", "a.key", "*", "a/*", "a*", "~", "~/a", "conf", "conf/prod.yaml", "prod.yaml", "a..b", "cat",
		"$(ls)", "$(ls a b)", "$(realpath a.key)", "$(realpath a)/.ssh", "$(git rev-parse --show-toplevel)", "$(git ls-files)", "$(which cat)", "a$$",
	}
	files = []string{
		"a", "a/", "b", "b/", "a/b", "a/b/", "a/.env", "a/.ssh/", "a/a.key", "b/a.key", "b/a", "a.key", "a1.key", "-rf", "deploy", "conf/prod.yaml", "a..b/.env", "a.py",
		"a=--- a/.env\n+++ b/.env", ".git/", "a/.git/", ".git/refs/heads/a", ".git/config=[remote \"a\"]\nurl = https://a.test/a", ".gitignore=*.key",
		"node_modules/.bin/cat", "node_modules/.bin/a", "../home/a/.env", "../home/.aws/config",
	}
)

func drawProposal(t *rapid.T) Proposal {
	line := strings.Join(rapid.SliceOfN(rapid.SampledFrom(forms), 1, 2).Draw(t, "forms"), "; ")
	for strings.Contains(line, "§") {
		line = strings.Replace(line, "§", rapid.SampledFrom(words).Draw(t, "word"), 1)
	}
	return propose(line)
}

func drawFiles(t *rapid.T) []string {
	return rapid.SliceOfN(rapid.SampledFrom(files), 4, 16).Draw(t, "files")
}

func TestWhatBlindAllowsIsAllowedOnAnyDiskWithoutLinks(t *testing.T) {
	c, allowed := newCourt(t, "domain: vigil\nboundary: {protect: [conf/prod.yaml]}"), 0
	rapid.Check(t, func(t *rapid.T) {
		c.fill(t, drawFiles(t)...)
		for range 50 {
			p := drawProposal(t)
			if c.decide(c.PrepareBlind, p) != "allow" {
				continue
			}
			allowed++
			if got := c.decide(c.Prepare, p); got != "allow" {
				t.Fatalf("%s %v is allowed blind, but on this disk: %s", p.Kind, p.Args, got)
			}
		}
	})
	if allowed < 500 {
		t.Errorf("only %d proposals were allowed, which shows too little", allowed)
	}
}

func TestBlindIsTheSameOnEveryMachine(t *testing.T) {
	c := newCourt(t, "domain: vigil")
	rapid.Check(t, func(r *rapid.T) {
		proposals := rapid.SliceOfN(rapid.Custom(drawProposal), 20, 20).Draw(r, "proposals")
		prepareOn := func(home string, files ...string) (all []string) {
			c.fill(r, files...)
			t.Setenv("HOME", home)
			t.Setenv("TMPDIR", home)
			if len(files) > 0 {
				_ = os.Symlink("/etc", c.root+"/work/b") // unless b was drawn
			}
			for _, p := range proposals {
				out, err := c.PrepareBlind(t.Context(), p)
				all = append(all, fmt.Sprint(out, err))
			}
			return all
		}
		if diff := cmp.Diff(prepareOn(""), prepareOn(c.root+"/work/a", drawFiles(r)...)); diff != "" {
			r.Fatal(diff)
		}
	})
}

func TestOnlyDiskLooksAtTheMachine(t *testing.T) {
	looks := regexp.MustCompile(`\b(os|user|exec|syscall|unix|filepath)\.[A-Z][a-z]\w*\(|\bpaths\.(Local\b|Home\()|Resolver\{(\}|Dir)`)
	err := filepath.WalkDir(".", func(name string, _ fs.DirEntry, err error) error {
		switch {
		case name == "policy", name == "hostfiles", name == "textfile": // a file is loaded, and a hook installed, on the Steward's own machine
			return fs.SkipDir
		case err != nil, !strings.HasSuffix(name, ".go"), strings.HasSuffix(name, "_test.go"), name == "paths/disk.go", name == "paths/probe_linux.go":
			return err
		}
		code, err := os.ReadFile(name)
		for _, call := range looks.FindAllString(string(code), -1) {
			if name != "intake.go" || call != "paths.Local" {
				t.Errorf("%s has %s; ask the proposal's paths.Disk", name, call)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
