package replay

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/internal/history"
	"github.com/agentvector/agentvector/internal/intake/policy"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// maxSuggestions bounds the work, since each takes a replay of the log.
const maxSuggestions = 10

// Suggestion is a rule that would spare the Steward something that was approved again and again.
type Suggestion struct {
	Rule
	// YAML is the rule as a part of a policy.
	YAML     string `json:"yaml"`
	Approved int64  `json:"approved"`
	// InHost counts those that were given at a host's own prompt, for which only the agent's hook vouches.
	InHost int64 `json:"in_host"`
	// Spares counts the escalations that the policy in force would give, and would not with the rule.
	Spares int64 `json:"spares"`
	// Unapproved counts those of them that nobody approved, and Examples has the first few.
	Unapproved int64   `json:"unapproved"`
	Examples   []int64 `json:"unapproved_events,omitempty"`
}

// tally is a remedy's approvals.
type tally struct{ all, inHost int64 }

// remedy is an item for a list of the policy or, if it has a key, an entry for a map.
type remedy struct {
	section, place, key string
	value               kernel.Value
}

// Suggest returns rules for what was approved at least some times and never rejected, each tried on the whole log.
func (l *Log) Suggest(ctx context.Context, least int64) ([]Suggestion, error) {
	counts, approved, err := l.answers(ctx)
	if err != nil {
		return nil, err
	}
	remedies := slices.SortedFunc(maps.Keys(counts), func(a, b remedy) int {
		return cmp.Or(cmp.Compare(counts[b].all, counts[a].all), cmp.Compare(a.place+a.key+a.value.String(), b.place+b.key+b.value.String()))
	})
	if remedies = slices.DeleteFunc(remedies, func(r remedy) bool { return counts[r].all < least }); len(remedies) == 0 {
		return nil, nil
	}
	trail, err := l.trailTo(ctx, l.Head.Seq)
	if err != nil {
		return nil, err
	}
	inForce := trail.Get(kernel.PolicyKey).Value
	asked, err := l.escalations(ctx, inForce)
	var all []Suggestion
	for _, r := range remedies {
		amended, steps := r.add(inForce)
		if err != nil || len(all) == maxSuggestions {
			break
		} else if _, invalid := kernel.NewState(l.Domains...).Apply([]kernel.Change{{Key: kernel.PolicyKey, Value: amended}}); invalid != nil || amended == inForce {
			continue // as when a layer above forbids it
		}
		var still map[int64]bool
		still, err = l.escalations(ctx, amended)
		s := Suggestion{Rule: Rule{r.section + "." + r.place, policy.ShowPart(amended, steps...)}, Approved: counts[r].all, InHost: counts[r].inHost}
		if s.YAML = r.section + ":\n  " + r.place + ":\n    - " + s.Text + "\n"; r.key != "" {
			s.Text = kernel.Of(r.key).String() + ": " + s.Text
			s.YAML = r.section + ":\n  " + r.place + ":\n    " + s.Text + "\n"
		}
		for _, seq := range slices.Sorted(maps.Keys(asked)) {
			if still[seq] {
				continue
			}
			if s.Spares++; !approved[seq] {
				if s.Unapproved++; s.Unapproved <= maxDoubtful {
					s.Examples = append(s.Examples, seq)
				}
			}
		}
		if s.Spares > 0 {
			all = append(all, s)
		}
	}
	return all, err
}

// answers counts the approvals that each remedy would have spared, leaving out any that was ever rejected.
// It also returns the escalations that were approved.
func (l *Log) answers(ctx context.Context) (counts map[remedy]tally, approved map[int64]bool, _ error) {
	type request struct {
		remedies []remedy
		asks     []int64
	}
	counts, approved = map[remedy]tally{}, map[int64]bool{}
	open, rejected := map[int64]*request{}, map[remedy]bool{}
	for e, err := range l.Events(ctx, 0, l.Head.Seq) {
		if err != nil {
			return nil, nil, err
		}
		req := open[history.Answers(e)]
		switch kind, id := e.Action.Kind, history.Approval(e); {
		case e.Decision() == kernel.Escalate && id != 0:
			if open[id] == nil {
				open[id] = &request{remedies: remediesFor(e)}
			}
			open[id].asks = append(open[id].asks, e.Action.Seq)
		case e.Decision() != kernel.Allow || req == nil:
		case kind == laws.RejectKind:
			for _, r := range req.remedies {
				rejected[r] = true
			}
		case (kind == laws.ApproveKind || kind == laws.ConfirmKind) && !approved[req.asks[0]]:
			for _, r := range req.remedies {
				t := counts[r]
				if t.all++; kind == laws.ConfirmKind {
					t.inHost++
				}
				counts[r] = t
			}
			for _, seq := range req.asks {
				approved[seq] = true
			}
		}
		for _, c := range e.Changes {
			if !c.Value.Exists() {
				delete(open, approvalAt(c.Key))
			}
		}
	}
	maps.DeleteFunc(counts, func(r remedy, _ tally) bool { return rejected[r] })
	return counts, approved, nil
}

// remediesFor returns the narrowest rule for each cause of an escalation that has one.
func remediesFor(e *kernel.Event) (all []remedy) {
	for _, v := range e.Verdicts {
		what, cause := laws.Like(v).Get("what").Text(), v.Params.Get("cause").Text()
		var r remedy
		switch {
		case v.Decision != kernel.Escalate:
		case v.Code == "boundary.unlisted_host":
			r = remedy{section: "boundary", place: "hosts", value: kernel.Of(what)}
		case cause == "browser.send":
			r = remedy{section: "browser", place: "send_to", value: kernel.Of(what)}
		case cause == "agent.unknown_tool":
			r = remedy{"agent", "tools", what, kernel.Of("medium")}
		case strings.HasPrefix(cause, "shell.") && cause != "shell.rule":
			if words := commandCalled(e.Action.Found, what); words != "" {
				r = remedy{section: "shell", place: "commands", value: kernel.Map("match", words, "risk", "medium")}
			}
		}
		if r.value.Exists() && !slices.Contains(all, r) {
			all = append(all, r)
		}
	}
	return all
}

// commandCalled returns the words of the command that a Verdict calls so, if a rule can spell them all.
func commandCalled(found kernel.Value, what string) string {
	for _, command := range found.Get("commands").Items() {
		words := command.Get("words").Texts()
		if slices.ContainsFunc(command.Get("hazards").List(), func(h kernel.Value) bool { return h.Get("detail").Text() == what }) &&
			!slices.ContainsFunc(words, func(word string) bool { return word == "" || strings.ContainsAny(word, " *\"'|;&\t\n…") }) {
			return strings.Join(words, " ")
		}
	}
	return ""
}

// add returns a policy with the remedy, and the steps that lead to it.
func (r remedy) add(p kernel.Value) (kernel.Value, []any) {
	was := p.Get(r.section).Get(r.place)
	now, step := kernel.Of(append(was.List(), r.value)), any(was.Len())
	if r.key != "" {
		now, step = was.With(r.key, r.value), r.key
	} else if slices.Contains(was.List(), r.value) {
		return p, nil
	}
	return p.With(r.section, p.Get(r.section).With(r.place, now)), []any{r.section, r.place, step}
}

// escalations returns the Events that would have escalated under a policy.
func (l *Log) escalations(ctx context.Context, candidate kernel.Value) (map[int64]bool, error) {
	trail, err := l.trailTo(ctx, max(l.Base.Seq, 1))
	if err != nil {
		return nil, err
	}
	w, err := l.supposing(trail, candidate)
	if err != nil {
		return nil, err
	}
	escalated := map[int64]bool{}
	for e, err := range l.after(ctx, w.head, l.Head.Seq) {
		if err != nil {
			return nil, err
		}
		if verdicts := w.step(e); verdicts == nil && e.Decision() == kernel.Escalate && e.Erased == nil || verdicts != nil && verdicts[0].Decision == kernel.Escalate {
			escalated[e.Action.Seq] = true
		}
	}
	return escalated, nil
}
