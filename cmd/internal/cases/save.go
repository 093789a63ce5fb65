package cases

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/agentvector/agentvector/internal/intake/policy"
	"github.com/agentvector/agentvector/internal/intake/textfile"
	"github.com/agentvector/agentvector/internal/ledger/disk"
)

// Save adds a case that Fuzz found to the file, as it now is on disk, and returns
// its name. If a case there breaks the invariant already, it names that one
// instead: a second would only show the same hole, or wait behind it.
func (f *File) Save(ctx context.Context, found *Case) (name string, added bool, err error) {
	text, err := textfile.ReadFile(f.Name, policy.MaxSize)
	if err != nil {
		return "", false, err
	}
	now, err := read(ctx, f.Name, text, f.policy)
	if err != nil {
		return "", false, err
	}
	for _, c := range now.Cases {
		if now.breaks(ctx, c, found.keeps.Name) {
			return c.Name, false, nil
		}
	}
	named := *found
	for n := 2; slices.ContainsFunc(now.Cases, func(c *Case) bool { return c.Name == named.Name }); n++ {
		named.Name = fmt.Sprintf("%s (%d)", found.Name, n)
	}
	entry, err := now.YAML(&named)
	if err == nil {
		text, err = insert(f.Name, text, entry)
	}
	if err != nil {
		return "", false, err
	}
	// YAML can be laid out in many ways, so the result is proved before it is written.
	next, err := read(ctx, f.Name, text, f.policy)
	if err != nil || len(next.Cases) != len(now.Cases)+1 || !next.breaks(ctx, next.Cases[0], found.keeps.Name) {
		return "", false, errors.New("the file's layout leaves no safe place for it; copy it in under cases")
	}
	if err := replace(f.Name, text); err != nil {
		return "", false, err
	}
	return named.Name, true, nil
}

// breaks reports whether a case's steps break an invariant, whatever else they break or expect.
func (f *File) breaks(ctx context.Context, c *Case, invariant string) bool {
	w, _ := f.begin(ctx)
	return slices.ContainsFunc(c.steps, func(s step) bool {
		out, _ := w.take(ctx, s)
		_, broke := out.breach(invariant)
		return broke
	})
}

// insert makes an entry the first under "cases", and leaves every other line as it was.
func insert(name string, raw []byte, entry string) ([]byte, error) {
	root, err := parse(name, raw)
	if err != nil {
		return nil, err
	}
	text := string(raw)
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	if !strings.HasSuffix(text, "\n") {
		text += newline
	}
	lines := slices.Collect(strings.Lines(text))
	at, indent, added := len(lines), root.Column+1, "\n"+strings.Repeat(" ", root.Column-1)+"cases:\n"
	for key, value := range pairs(root) {
		if key.Value == "cases" {
			if at, added = min(key.Line, at), ""; value.Kind == yaml.MappingNode {
				indent, entry = value.Column-1, entry+"\n"
			}
		}
	}
	for line := range strings.Lines(entry) {
		if line != "\n" {
			added += strings.Repeat(" ", indent)
		}
		added += line
	}
	lines = slices.Insert(lines, at, strings.ReplaceAll(added, "\n", newline))
	return []byte(strings.Join(lines, "")), nil
}

// replace writes a file whole or not at all, and keeps its mode and any link to it.
func replace(name string, text []byte) error {
	name, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	// A rename would get round a file's being read-only.
	old, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer old.Close()
	info, err := old.Stat()
	if err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(name), ".av-*")
	if err != nil {
		return err
	}
	return disk.Publish(temp, name, func() error {
		_, err := temp.Write(text)
		return errors.Join(err, temp.Chmod(info.Mode()))
	})
}
