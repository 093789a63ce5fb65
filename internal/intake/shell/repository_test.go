package shell

import (
	"crypto/sha1"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// track writes a Git index that holds files as they now are. Its times are zero, so only a hash shows that one is unchanged.
func track(t *testing.T, env Env, version uint32, names ...string) {
	t.Helper()
	data := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32([]byte("DIRC"), version), uint32(len(names)))
	previous := ""
	for _, name := range names {
		text, err := os.ReadFile(filepath.Join(env.Dir, name))
		check(t, err)
		sum := sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(text), text))
		entry := append(binary.BigEndian.AppendUint32(make([]byte, 36), uint32(len(text))), sum[:]...)
		if entry = binary.BigEndian.AppendUint16(entry, uint16(len(name))); version == 4 {
			data = append(append(append(append(data, entry...), byte(len(previous))), name...), 0)
		} else {
			entry = append(entry, name...)
			data = append(append(data, entry...), make([]byte, 8-len(entry)%8)...)
		}
		previous = name
	}
	write(t, env, ".git/index", string(data))
}

func TestFilesThatGitShowsOrStores(t *testing.T) {
	for _, version := range []uint32{2, 4} {
		env := newEnv(t, ".git/", "ignored", "new", "out/kept", "out/made", "src/same", "src/edited")
		write(t, env, ".gitignore", "/ignored\nout/\n")
		write(t, env, "src/edited", "old")
		track(t, env, version, ".gitignore", "out/kept", "src/edited", "src/same")
		write(t, env, "src/edited", "new")
		const all = ".gitignore out/kept src/edited src/same"
		expectReach(t, env, []reach{
			{"git diff", Read, "src/edited"},
			{"cd out; git diff HEAD", Read, "src/edited"},
			{"cd out; git diff ../out", Read, ""},
			{"git diff --stat -p", Read, "src/edited"},
			{"git diff --stat; git diff --name-only; git diff --cached; git diff a..b; git diff a b; git diff -- out", Read, ""},
			{"git add .", Read, "new src/edited"},
			{"cd src; git add -A", Read, "new src/edited"},
			{"git add . ':!new'", Read, "src/edited"},
			{"git add -u", Read, "src/edited"},
			{"git add -n .; git add out; git commit -m x; git stash", Read, ""},
			{"git add -Af", Read, "ignored new out/made src/edited"},
			{"git commit -am x", Read, "src/edited"},
			{"git stash -u", Read, "new"},
			{"git stash push --all", Read, "ignored new out/made"},
			{"echo new >>.gitignore && git add .", Read, "src/edited"},
			{"echo '!ignored' >>.gitignore && git add .", Read, "ignored new src/edited"},
			{"echo out >.gitignore && git add .", Read, "ignored new src/edited"},
			{"sed -i 1d .gitignore; git add .", Read, "ignored new out/made src/edited"},
			{"rm .gitignore; git add .", Read, "ignored new out/made src/edited"},
			{"git log -p", Read, all},
			{"git log -p src", Read, "src/edited src/same"},
			{"git log; git log -p -3; git log -p a..b", Read, ""},
			{"git archive HEAD", Read, all},
			{"git grep ''", Read, all},
			{"git grep --untracked ''", Read, ".gitignore new out/kept src/edited src/same"},
			{"git ls-files -o --exclude-standard '*e*w' '*d' | xargs cat", Read, "new src/edited"},
		})
	}
}

func TestIgnoreRules(t *testing.T) {
	env := newEnv(t, ".git/info/", "a.log", "keep.log", "top", "sub/top", "sub/b.log", "gen/x", "gen/y", "doc/a/z.tmp", "mine", "local", "../home/rules")
	write(t, env, ".gitignore", "# all\n*.log\n!keep.log\n/top\ngen/**\n!gen/y\ndoc/**/*.tmp\n.gitignore\n")
	write(t, env, "sub/.gitignore", "!b.log\n")
	write(t, env, ".git/info/exclude", "local\n")
	write(t, env, "../home/.gitconfig", "[core]\n\texcludesFile = ~/rules\n")
	write(t, env, "../home/rules", "mine\n")
	const seen = "gen/y keep.log sub/b.log sub/top"
	expectReach(t, env, []reach{
		{"git add .", Read, seen},
		{"rg --hidden -g '!.git' ''", Read, seen},
		{"rg '' gen", Read, "gen/y"},
		{"rg --no-ignore '' gen", Read, "gen/x gen/y"},
		{"rg -g x '' gen", Read, "gen/x"},
		{"echo '!x' >.ignore; rg '' gen", Read, "gen/x gen/y"},
	})
	check(t, os.RemoveAll(env.Dir+"/.git"))
	expectReach(t, env, []reach{{"rg '' gen", Read, "gen/x gen/y"}})
}

func TestDamagedIndex(t *testing.T) {
	env := newEnv(t, ".git/", "a", "src/b")
	for _, version := range []uint32{2, 4} {
		track(t, env, version, "a", "src/b")
		data, err := os.ReadFile(env.Dir + "/.git/index")
		check(t, err)
		for n := range data {
			if parseIndex(string(data[:n])) != nil {
				t.Errorf("version %d: the first %d bytes passed for an index", version, n)
			}
			parseIndex(string(data[:n]) + "\xff" + string(data[n+1:]))
		}
	}
	write(t, env, ".git/index", "DIRC")
	expectReach(t, env, []reach{{"git grep ''", Read, "a src/b"}})
}

func TestOverwritingABranch(t *testing.T) {
	env := newEnv(t, ".git/refs/heads/main")
	write(t, env, ".git/HEAD", "ref: refs/heads/main\n")
	write(t, env, ".git/packed-refs", "0123 refs/heads/old\n")
	expect(t, env, []example{{"git branch -M main; git branch -M new; git checkout -B new main; git switch -C old; git fetch origin a:b", "write ."}})
	expectHazard(t, env, Destroy,
		"git branch -M old", "git branch -M old main", "git checkout -B main HEAD~3", "git switch -C old main",
		"git fetch origin +a:b", "git fetch -f origin a:b",
	)
}

func TestNothingIsAddedWithoutARepository(t *testing.T) {
	expectReach(t, newEnv(t, ".git/HEAD", "a"), []reach{{"git add .", Read, ""}, {"git init; git add .", Read, "a"}})
	expectReach(t, newEnv(t, ".git/HEAD", "../.git/", "a"), []reach{{"git add .", Read, "a"}})
}
