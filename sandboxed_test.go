package agentvector_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	av "github.com/agentvector/agentvector"
)

// plant makes files below a directory. Content that begins with "-> " makes a link.
func plant(t *testing.T, top string, files map[string]string) {
	for name, content := range files {
		name = filepath.Join(top, name)
		check(t, os.MkdirAll(filepath.Dir(name), 0o700))
		if target, link := strings.CutPrefix(content, "-> "); link {
			check(t, os.Symlink(target, name))
		} else {
			check(t, os.WriteFile(name, []byte(content), 0o600))
		}
	}
}

func sandbox(t *testing.T) (workspace string, permit func(kind, path string) av.SandboxedPath) {
	workspace = must(filepath.EvalSymlinks(t.TempDir()))
	plant(t, workspace, map[string]string{"src/a.txt": "old", "empty/x": "", "alias": "-> src", "keys/a.txt": "secret"})
	check(t, os.Remove(workspace+"/empty/x"))
	k := must(av.InMemory(av.Policy{Workspace: workspace, YAML: "domain: vigil\nboundary: {protect: [keys]}\nfilesystem: {risks: {delete_tree: low}}"}, nil))
	t.Cleanup(func() { k.Close() })
	return workspace, func(kind, path string) av.SandboxedPath {
		return must(k.Propose(t.Context(), av.Proposal{ID: kind + path, Actor: "a", Kind: kind, Args: av.Args{"path": path}})).Path
	}
}

func TestASandboxedPathDoesWhatWasAllowed(t *testing.T) {
	workspace, permit := sandbox(t)
	write := func(f *os.File, text string) { must(f.WriteString(text)); check(t, f.Close()) }
	p := permit("file.write", "alias/a.txt")
	write(must(p.Create()), "x")
	write(must(p.Append()), "y")
	write(must(permit("file.write", "new/deep/b.txt").Create()), "z")
	for name, want := range map[string]string{"src/a.txt": "xy", "new/deep/b.txt": "z"} {
		f := must(permit("file.read", name).Open())
		if got := string(must(io.ReadAll(f))); f.Close() != nil || got != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
	check(t, errors.Join(permit("file.delete", "alias").Remove(), permit("file.delete", "new").Remove()))
	if left := len(must(os.ReadDir(workspace))); left != 3 || len(must(os.ReadDir(workspace+"/src"))) != 1 {
		t.Errorf("%d entries are left", left)
	}
}

func TestASandboxedPathDoesNothingElse(t *testing.T) {
	workspace, permit := sandbox(t)
	for name, p := range map[string]av.SandboxedPath{
		"the zero path": {}, "a read": permit("file.read", "src/a.txt"), "a denial": permit("file.write", "keys/a.txt"),
	} {
		_, err := p.Create()
		if !errors.Is(err, fs.ErrPermission) || !errors.Is(p.Remove(), fs.ErrPermission) {
			t.Errorf("%s can be written: %v", name, err)
		}
	}
	if _, err := permit("file.read", "src/a.txt").Open(); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("a duplicate can be opened: %v", err)
	}
	p := permit("file.delete", "empty")
	plant(t, workspace, map[string]string{"empty/work": "new"})
	if p.Remove() == nil {
		t.Error("a directory that was judged empty was deleted with its files")
	}
}

func TestAHardLinkMadeLaterIsRefused(t *testing.T) {
	workspace, permit := sandbox(t)
	p := permit("file.write", "new.txt")
	check(t, os.Link(workspace+"/keys/a.txt", workspace+"/new.txt"))
	if _, err := p.Create(); !errors.Is(err, av.ErrMoved) {
		t.Errorf("got %v", err)
	}
}

func TestALinkSwappedInLaterLeadsNowhere(t *testing.T) {
	outside := t.TempDir()
	plant(t, outside, map[string]string{"a.txt": "secret"})
	for _, swap := range [][2]string{
		{"src", outside}, {"src", "keys"}, {"src/a.txt", outside + "/a.txt"}, {"src/a.txt", "../keys/a.txt"}, {"src/a.txt", "dangling"},
	} {
		workspace, permit := sandbox(t)
		read, write, remove := permit("file.read", "src/a.txt"), permit("file.write", "src/a.txt"), permit("file.delete", "src/a.txt")
		check(t, os.RemoveAll(filepath.Join(workspace, swap[0])))
		plant(t, workspace, map[string]string{swap[0]: "-> " + swap[1]})
		for _, open := range []func() (*os.File, error){read.Open, write.Create, write.Append} {
			if _, err := open(); !errors.Is(err, av.ErrMoved) {
				t.Errorf("with %s swapped for %s: %v", swap[0], swap[1], err)
			}
		}
		_ = remove.Remove() // may remove the link itself
		for _, name := range []string{outside + "/a.txt", workspace + "/keys/a.txt"} {
			if got := string(must(os.ReadFile(name))); got != "secret" {
				t.Errorf("%s now holds %q", name, got)
			}
		}
	}
}
