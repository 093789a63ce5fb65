package replay

import (
	"cmp"
	"context"
	"fmt"

	"github.com/agentvector/agentvector/fixtures"
	"github.com/agentvector/agentvector/kernel"
)

// Fixture returns an Event as a file for av conform. It expects what was recorded,
// and has the policy and just those entries of State that the decision needs.
func (l *Log) Fixture(ctx context.Context, seq int64) ([]byte, error) {
	s, err := l.story(ctx, seq)
	switch {
	case err != nil:
		return nil, err
	case s.Event.Erased != nil:
		return nil, fmt.Errorf("Event %d was erased by Event %d, so there is no Action to decide", seq, s.Event.Erased.By)
	case s.Fault != nil:
		return nil, fmt.Errorf("a case must follow from the rules, and this does not: %w", s.Fault)
	}
	e := *s.Event
	needed := map[string]kernel.Value{kernel.PolicyKey: s.Before.Get(kernel.PolicyKey)}
	for _, r := range s.Rulings {
		for _, entry := range r.Reads {
			needed[entry.Key] = s.Before.Get(entry.Key)
		}
	}
	for _, c := range e.Changes {
		needed[c.Key] = s.Before.Get(c.Key)
	}
	if !l.suffices(needed, &e) { // as when State was full
		for key, value := range s.Before.Scan("") {
			needed[key] = value
		}
	}
	var pairs []any
	for key, value := range needed {
		pairs = append(pairs, key, value)
	}
	e.Previous = kernel.Hash{} // as in every case
	e.Seal()
	return fixtures.Draft{
		Description: fmt.Sprintf("Event %d, %s: %s (%s)", seq, e.Action.Kind, e.Decision(), e.Verdicts[0].Code),
		Clauses:     []string{"5.6", "6.2"},
		Policy:      cmp.Or(needed[kernel.PolicyKey], e.Action.Args.Get("policy")),
		State:       kernel.Map(pairs...),
		Steps:       []fixtures.Step{{Action: e.Action, Verdicts: e.Verdicts, Changes: e.Changes, Hash: e.Hash}},
	}.Encode()
}

func (l *Log) suffices(entries map[string]kernel.Value, e *kernel.Event) bool {
	var changes []kernel.Change
	for key, value := range entries {
		if value.Exists() {
			changes = append(changes, kernel.Change{Key: key, Value: value})
		}
	}
	state, err := kernel.NewState(l.Domains...).Apply(changes)
	return err == nil && differs(e, outcome(state, e.Action, kernel.Reduce)) == ""
}
