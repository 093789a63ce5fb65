package confine

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/modules/vigil"
)

const (
	lookEvery = time.Second
	// reportEvery lets two reports fail before the reading is too old.
	reportEvery = time.Duration(vigil.ConfinedFor) * time.Millisecond / 4
)

// watch tells the kernel that the sandbox stands, for as long as it does.
type watch struct {
	kernel  *agentvector.Kernel
	sandbox *vouching
	warn    func(string, ...any)
	// guarded are the files that are mounted on. Replacing one from outside undoes its mount.
	guarded  map[string]fs.FileInfo
	reported time.Time
}

func newWatch(p *plan, k *agentvector.Kernel, sandbox *vouching) *watch {
	w := &watch{kernel: k, sandbox: sandbox, warn: p.Warn, guarded: map[string]fs.FileInfo{}}
	for path, m := range p.layout {
		if above := filepath.Dir(path); m.access == hidden && p.shows(above) || m.access == readOnly && p.writes(above) {
			if info, err := os.Lstat(path); err == nil && (info.IsDir() || info.Mode().IsRegular()) {
				w.guarded[path] = info
			}
		}
	}
	return w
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

func (w *watch) run(ctx context.Context) {
	for tick := time.Tick(lookEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		for path, was := range w.guarded {
			if now, err := os.Lstat(path); err == nil && !os.SameFile(was, now) {
				w.sandbox.lapsed.Store(true)
				w.sandbox.exposed.Store(true)
				w.warn("av: %s was replaced from outside, so the sandbox no longer guards it, and the agent counts as unconfined; start av confine again", path)
				delete(w.guarded, path)
			}
		}
		if time.Since(w.reported) >= reportEvery {
			_ = w.report(ctx) // the next tick tries again, and a stale reading only makes the rules stricter
		}
	}
}
