package confine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/modules/vigil"
)

const (
	lookEvery = 100 * time.Millisecond
	// reportEvery lets two reports fail before the reading is too old.
	reportEvery = time.Duration(vigil.ConfinedFor) * time.Millisecond / 4
)

// watch tells the kernel that the sandbox stands, for as long as it does.
type watch struct {
	kernel  *agentvector.Kernel
	sandbox *vouching
	plan    *plan
	// guarded are the files that are mounted on. Replacing one from outside undoes its mount.
	guarded  map[string]fs.FileInfo
	held     []*os.File
	reported time.Time
}

// start notes each guarded file, and holds it open until stop. Otherwise one that is
// removed and made anew, as by git checkout, could get the same inode and pass for the old.
func (w *watch) start() error {
	p := w.plan
	w.guarded = map[string]fs.FileInfo{}
	for path, m := range p.layout {
		if above := filepath.Dir(path); m.access == hidden && p.shows(above) || (m.access == readOnly || m.access == copied) && p.writes(above) {
			f, err := os.OpenFile(path, unix.O_PATH|unix.O_NOFOLLOW, 0)
			if errors.Is(err, fs.ErrNotExist) {
				continue
			} else if err != nil {
				return err
			}
			w.held = append(w.held, f)
			if info, err := f.Stat(); err == nil && (info.IsDir() || info.Mode().IsRegular()) {
				w.guarded[path] = info
			}
		}
	}
	return nil
}

func (w *watch) stop() {
	for _, f := range w.held {
		f.Close()
	}
}

// report ignores a denial, which means that the policy has no use for the reading.
func (w *watch) report(ctx context.Context) error {
	if w.sandbox.lapsed.Load() {
		return nil
	}
	_, err := w.kernel.Propose(ctx, agentvector.Proposal{Actor: vigil.Monitor, Kind: reportKind,
		Args: agentvector.Args{"reading": vigil.ConfinedReading, "subject": w.sandbox.digest, "state": "yes"}})
	if err == nil {
		w.reported = time.Now().Round(0) // the wall clock, which goes on while a laptop sleeps
	}
	return err
}

// run returns an error if the sandbox must end.
func (w *watch) run(ctx context.Context) error {
	for tick := time.Tick(lookEvery); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
		for path, was := range w.guarded {
			if now, err := os.Lstat(path); err == nil && !os.SameFile(was, now) {
				w.sandbox.lapsed.Store(true)
				if !w.plan.onlyRunsLater(path) {
					return fmt.Errorf("%s was replaced from outside, which takes its guard away, so the command was ended; start av confine again", path)
				}
				w.plan.Warn("av: %s was replaced from outside, so the sandbox no longer guards it, and the agent counts as unconfined; start av confine again", path)
				delete(w.guarded, path)
			}
		}
		if w.plan.setAside(); time.Since(w.reported) >= reportEvery {
			_ = w.report(ctx) // the next tick tries again, and a stale reading only makes the rules stricter
		}
	}
}

// onlyRunsLater reports whether a guarded path neither is secret nor holds the governor. To change one
// gives no more than to change a Makefile does, and editors rewrite Git's settings too often to end a run for.
func (p *plan) onlyRunsLater(path string) bool {
	m := p.layout[path]
	_, guarded := p.forbids(laws.Write, path)
	settings := slices.ContainsFunc(agents(), func(a agent) bool { return a.folder == filepath.Base(path) })
	return m.access == readOnly && !guarded && !settings && (m.why == gitRuns || p.isLater(path))
}
