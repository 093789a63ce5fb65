package avreplay

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentvector/agentvector/cmd/internal/cli"
)

// write writes a file whole or not at all, and never over the evidence.
func (a *app) write(name string, write func(io.Writer) error) error {
	if name == cli.Standard {
		return write(a.Out())
	}
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		name = resolved
	}
	target, err := os.Stat(name)
	if bundle, missing := os.Stat(a.bundle); err == nil && missing == nil && os.SameFile(target, bundle) {
		return fmt.Errorf("%s is the bundle that is being read; choose another name", name)
	} else if err == nil && !target.Mode().IsRegular() {
		return fmt.Errorf("%s is no regular file; name one, or - for standard output", name)
	}
	if store, err := a.Store(); err == nil && inside(filepath.Dir(name), store) {
		return fmt.Errorf("%s is in the store, which avreplay never changes; choose another place", name)
	}
	return cli.Replace(name, filepath.Ext(name), write)
}

func inside(dir, top string) bool {
	for _, name := range []*string{&dir, &top} {
		abs, _ := filepath.Abs(*name)
		resolved, err := filepath.EvalSymlinks(abs)
		if *name = resolved + "/"; err != nil {
			return false
		}
	}
	return strings.HasPrefix(dir, top)
}
