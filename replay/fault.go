package replay

import (
	"fmt"

	"github.com/agentvector/agentvector/internal/ledger"
)

// ErrNoDomain means that the log's Domain Law is not among the Log's Domains. It is no sign of tampering.
var ErrNoDomain = ledger.ErrNoDomain

// The kinds of Fault.
const (
	Altered       = "altered_event"
	BrokenChain   = "broken_chain"
	MissingTail   = "missing_tail"
	NotReproduced = "not_reproduced"
	AlteredState  = "altered_state"
	// UnlawfulErasure is a body that is gone with no Steward's order behind it.
	UnlawfulErasure = "unlawful_erasure"
	// Rewritten is a log that holds together, and is not the one that a Checkpoint was made of.
	Rewritten = "rewritten"
	// Damaged is a file that fails its own checks.
	Damaged = "damaged_file"
	// RulesAmended is an Event that comes out differently, in a chain that holds and says
	// that another revision of the rules decided it. Only that revision can tell it from a forgery.
	RulesAmended = "rules_amended"
)

// Fault is the first thing that is wrong with a log.
type Fault struct {
	Seq     int64  `json:"seq"`
	Kind    string `json:"kind"`
	Problem string `json:"problem"`
	doubts  bool   // the last Event that was read may itself be the bad one
}

func faultf(seq int64, kind, format string, args ...any) *Fault {
	return &Fault{Seq: seq, Kind: kind, Problem: fmt.Sprintf(format, args...)}
}

// unjoined is the Fault of two hashes that should be the same, when nothing says which was changed.
func unjoined(seq int64, format string, args ...any) *Fault {
	f := faultf(seq, BrokenChain, format, args...)
	f.doubts = true
	return f
}

func (f *Fault) Error() string { return fmt.Sprintf("Event %d: %s (%s)", f.Seq, f.Problem, f.Kind) }
