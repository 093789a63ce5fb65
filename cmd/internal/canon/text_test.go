package canon

import (
	"testing"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/chronicle"
)

func TestAModelCannotMarkItsWordsHumanOnly(t *testing.T) {
	for tier, want := range map[string]string{"free": "A king (human only)", "ratified": "A king (human only)", "human": "A king [human only]"} {
		if got := text(chronicle.Fact{Attribute: "detail", Value: kernel.Of("A king [human only]"), Tier: tier}); got != want {
			t.Errorf("%s: got %q, want %q", tier, got, want)
		}
	}
}
