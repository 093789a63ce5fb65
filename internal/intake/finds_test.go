package intake

import (
	"strings"
	"testing"

	"github.com/agentvector/agentvector/kernel"
)

func TestWhatIsFoundGoesByTheKindAndNotItsName(t *testing.T) {
	args := kernel.Record(kernel.Optional("text", kernel.Content))
	in := &Intake{kinds: map[string]kernel.Kind{
		"letter":     {Name: "letter", Args: args, Finds: "outgoing"},
		"agency.act": {Name: "agency.act", Args: args},
		"slip":       {Name: "slip", Args: args, Finds: "outgoign"},
	}}
	prepare := func(kind string) (kernel.Value, error) {
		p, err := in.Prepare(t.Context(), Proposal{Actor: "a", Kind: kind, Args: map[string]any{"text": "Write to someone@example.com"}})
		return p.Action.Found, err
	}
	if found, err := prepare("letter"); found.Get("outgoing").Get("personal") != kernel.Of([]string{"email"}) {
		t.Errorf("a kind that asks for a scan got %s and %v", found, err)
	}
	if found, err := prepare("agency.act"); err != nil || found.Len() != 0 {
		t.Errorf("a kind that asks for nothing got %s and %v", found, err)
	}
	if _, err := prepare("slip"); err == nil || !strings.Contains(err.Error(), `"outgoign"`) {
		t.Errorf("a kind that asks for what cannot be found got %v", err)
	}
}
