// Package flightlog feeds a telemetry log through FlightLaw into a new store, and says what was breached.
package flightlog

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/audits"
	"github.com/agentvector/agentvector/internal/intake/tlog"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

// Options say under what a log is judged, and where that is recorded.
type Options struct {
	// Policy is a resolved policy of FlightLaw, and Places what it was resolved by.
	Policy, Places kernel.Value
	// Store is a directory that is new or empty.
	Store string
	// Aircraft names the profile of the log's one vehicle, and System picks that from several. Each may be left out.
	Aircraft string
	System   uint8
}

// Import judges a file's bytes. After an error it leaves no store, since part of a flight could pass for all of it.
func Import(ctx context.Context, data []byte, o Options) (_ *Report, err error) {
	log, err := tlog.Read(data)
	if err != nil {
		return nil, err
	}
	vehicles, policy, err := vehiclesOf(log, o)
	if err != nil {
		return nil, err
	}
	began := time.UnixMilli(log.Messages[0].Time)
	l, err := create(o.Store, policy, ledger.Options{
		Domains: domainlaws.All(), Release: agentvector.Version(), Places: o.Places, Clock: func() time.Time { return began }, Rehearsal: true,
	})
	if err != nil {
		return nil, err
	}
	defer func() {
		if err = errors.Join(err, l.Close()); err != nil {
			discard(o.Store)
		}
	}()
	digest := fmt.Sprintf("sha256:%x", sha256.Sum256(data))
	r := &recorder{ctx: ctx, ledger: l, policy: policy, labels: kernel.Map(audits.ImportedLabel, digest)}
	bySender := map[tlog.Sender]*vehicle{}
	for _, v := range vehicles {
		v.recorder, bySender[v.sender] = r, v
	}
	for _, m := range log.Messages {
		if v := bySender[m.Sender]; v != nil && r.err == nil {
			v.hear(m)
		}
	}
	if r.flush(); r.err != nil {
		return nil, r.err
	}
	return r.report(log, vehicles, digest, o.Store), nil
}

func create(dir string, policy kernel.Value, opts ledger.Options) (*ledger.Ledger, error) {
	if ledger.CheckFormat(opts.WithDefaults().FS, dir) == nil {
		return nil, fmt.Errorf("there is already a store at %s; an import keeps the log's own times, so it needs one to itself: name a new directory with --store", dir)
	}
	if entries, _ := os.ReadDir(dir); slices.ContainsFunc(entries, isOwn) { // Create tells of any other fault
		return nil, fmt.Errorf("%s holds other files, and a store needs a directory of its own: name a new one with --store", dir)
	}
	return ledger.Create(dir, policy, opts)
}

// isOwn is false for what a filesystem keeps in its top directory.
func isOwn(entry os.DirEntry) bool { return entry.Name() != "lost+found" }

// discard empties the directory of a store that this import made.
func discard(dir string) {
	entries, _ := os.ReadDir(dir) // the import's own error is the one to tell
	for _, entry := range entries {
		if isOwn(entry) {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}
