package intake

import (
	"errors"
	"fmt"
	"sync"
	"unicode/utf8"

	"github.com/agentvector/agentvector/internal/intake/prose"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/chronicle"
)

// proseRules are what a policy has prose scanned for, and the name by which its module knows them.
type proseRules struct {
	banned *prose.Terms
	name   string
}

func proseRulesOf(policy kernel.Value) func() proseRules {
	return sync.OnceValue(func() proseRules {
		section := policy.Get(chronicle.Narrative.Name)
		return proseRules{prose.NewTerms(section.Get("banned").Texts()), chronicle.ProseRules(section)}
	})
}

// draft finds all that will be known of a passage, since its prose is not kept (HN6).
func (f *finder) draft() error {
	text := f.content("prose")
	if len(text) > MaxText {
		return fmt.Errorf("args.prose is longer than %d KiB; split it into passages", MaxText>>10)
	} else if !utf8.ValidString(text) {
		return errors.New("args.prose is not UTF-8")
	}
	rules := f.proseRules()
	kept, words := prose.Measure(text)
	banned := rules.banned.In(text)
	f.extra = append(f.extra, "prose", kernel.Map("banned", kernel.When(banned != nil, banned),
		"digest", kept.Digest, "opening", kept.Opening, "rules", rules.name, "size", kept.Size, "words", words))
	return nil
}
