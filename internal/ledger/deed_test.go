package ledger

import (
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/google/go-cmp/cmp"

	"github.com/agentvector/agentvector/kernel"
)

type silent struct{}

func (silent) Translate(*kernel.Brief) {}

func TestACallerIsNotBelievedOnWhatItDid(t *testing.T) {
	kindOf := func(e *kernel.Event, _ int64, _ string) kernel.Value { return kernel.Of(e.Action.Kind) }
	citing, opts := *bare, on(vfs.NewMem())
	citing.Modules = []*kernel.Module{{
		Part:    kernel.Part{Name: "boast", Kinds: []kernel.Kind{{Name: "boast", Cites: &kernel.Citation{Arg: "did", Finding: "deed", Of: kindOf}}}},
		Compile: func(kernel.Policy) (kernel.Translator, *kernel.Fault) { return silent{}, nil },
	}}
	opts.Domains = []*kernel.Domain{&citing}
	l := must(Create(dir, policy(10), opts))(t)
	defer l.Close()
	permit := must(submit(l)(t.Context(), spend("", 1)))(t).Event.Action.Seq
	for did, want := range map[int64]kernel.Value{permit: kernel.Of("resource.spend"), 99: {}} {
		claim := Request{Action: kernel.Action{Actor: "a", Kind: "boast", Args: kernel.Map("did", did), Found: kernel.Map("deed", "forged")}}
		if diff := cmp.Diff(want, must(submit(l)(t.Context(), claim))(t).Event.Action.Found.Get("deed")); diff != "" {
			t.Error(did, diff)
		}
	}
}
