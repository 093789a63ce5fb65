package replay

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agentvector/agentvector/internal/history"
	"github.com/agentvector/agentvector/internal/intake/policy"
	"github.com/agentvector/agentvector/internal/intake/redact"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

const maxDoubtful = 20

// Shift is a decision that comes out otherwise under another policy.
type Shift struct {
	Event *kernel.Event
	// Verdicts are the new ones, the weightiest first.
	Verdicts []kernel.Verdict
}

// Cause is a kind of Shift.
type Cause struct {
	Was kernel.Decision `json:"was"`
	Now kernel.Decision `json:"now"`
	// Code is the one that now holds the action back, or else the one that no longer does.
	Code  string `json:"code"`
	Count int64  `json:"count"`
}

// Totals sums up a WhatIf.
type Totals struct {
	Decided   int64   `json:"decided"`
	Changed   int64   `json:"changed"`
	Tightened int64   `json:"tightened"`
	Loosened  int64   `json:"loosened"`
	Causes    []Cause `json:"causes"`

	// Skipped counts the recorded changes of policy, and the approvals and receipts whose request no longer arises.
	Skipped struct {
		Policies  int64 `json:"policy_changes"`
		Approvals int64 `json:"approvals"`
		Receipts  int64 `json:"receipts"`
	} `json:"skipped"`

	// Erased counts the Events that have no Action left to decide.
	Erased int64 `json:"erased"`
	// Unrecorded counts the Actions of a kind that the policy has and the recorded one lacked. Their arguments were not kept.
	Unrecorded int64 `json:"unrecorded"`
	// Digests counts the Actions whose content was kept only as a digest, or was redacted.
	Digests int64 `json:"without_content"`
	// Unanswered counts the approvals that are newly asked for, which no Steward was there to answer.
	Unanswered int64 `json:"unanswered"`
	// Doubtful counts the Actions on a whole directory whose new decision rests on files that
	// were not recorded, and DoubtfulEvents has the first few.
	Doubtful       int64   `json:"doubtful"`
	DoubtfulEvents []int64 `json:"doubtful_events,omitempty"`
	// Workspace is set if the policy's is not the recorded one.
	Workspace string `json:"workspace,omitempty"`
	// ResolvedHere is set if the log does not say where home and the like were, so that this machine's were used.
	ResolvedHere bool `json:"resolved_here,omitzero"`
}

// WhatIf decides the Events from one on again under the policy in a file, and carries the
// changed State forward. The policy's paths are resolved as they were on the log's own machine.
func (l *Log) WhatIf(ctx context.Context, file string, from int64, each func(Shift)) (Totals, error) {
	if err := l.holds(from, l.Base.Seq+1); err != nil {
		return Totals{}, err
	}
	w, err := l.suppose(ctx, file, max(from-1, 1))
	if err != nil {
		return Totals{}, err
	}
	for e, err := range l.after(ctx, w.head, l.Head.Seq) {
		if err != nil {
			return Totals{}, err
		}
		if verdicts := w.step(e); verdicts != nil {
			each(Shift{e, verdicts})
		}
	}
	for cause, count := range w.causes {
		cause.Count = count
		w.Causes = append(w.Causes, cause)
	}
	slices.SortFunc(w.Causes, func(a, b Cause) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Code, b.Code), cmp.Compare(a.Was, b.Was), cmp.Compare(a.Now, b.Now))
	})
	return w.Totals, nil
}

// supposition is history as it would have gone.
type supposition struct {
	Totals
	head   kernel.Head // where it parts from the log
	causes map[Cause]int64
	state  kernel.State
	guards guards
	// recorded is State as the log has it, but for the policy.
	recorded kernel.State
	// approvals maps each open approval of the log to the one for the same request here.
	approvals map[int64]int64
	// withheld has a bit for each Event that was allowed and now is not.
	withheld map[int64]uint64
}

func (l *Log) suppose(ctx context.Context, file string, after int64) (*supposition, error) {
	trail, err := l.trailTo(ctx, after)
	if err != nil {
		return nil, err
	}
	inForce, places := trail.Get(kernel.PolicyKey), l.places
	if n := len(inForce.By); n > 0 && inForce.By[n-1] > l.Base.Seq {
		e, err := l.Event(ctx, inForce.By[n-1])
		if err != nil {
			return nil, err
		}
		places = e.Action.Found.Get("places")
	}
	src := policy.Source{File: file, Fallback: inForce.Value.Get("workspace").Text(), Places: places}
	if src.Text, err = policy.ReadFile(file); err != nil {
		return nil, err
	}
	candidate, err := policy.Load(src)
	if err != nil {
		return nil, err
	}
	if was, now := inForce.Value.Get("domain").Text(), candidate.Get("domain").Text(); was != now {
		return nil, fmt.Errorf("%s is a policy of %s, and this log is of %s", file, now, was)
	}
	w, err := l.supposing(trail, candidate)
	if err != nil {
		return nil, err
	}
	w.ResolvedHere = !places.Exists()
	if workspace := candidate.Get("workspace").Text(); workspace != src.Fallback {
		w.Workspace = workspace
	}
	return w, nil
}

// supposing parts from the log where a trail ends.
func (l *Log) supposing(trail *history.Trail, candidate kernel.Value) (_ *supposition, err error) {
	w := &supposition{head: trail.Head, causes: map[Cause]int64{}, approvals: map[int64]int64{}, withheld: map[int64]uint64{}}
	w.guards = compareGuards(trail.Get(kernel.PolicyKey).Value, candidate)
	if w.state, err = kernel.NewState(l.Domains...).Apply(append(withoutPolicy(trail.Mark().State()), kernel.Change{Key: kernel.PolicyKey, Value: candidate})); err != nil {
		return nil, err
	}
	w.recorded = w.state
	for key := range w.state.Scan(laws.ApprovalPrefix) {
		w.approvals[approvalAt(key)] = approvalAt(key)
	}
	return w, nil
}

func withoutPolicy(changes []kernel.Change) []kernel.Change {
	if !policyIn(changes).Exists() {
		return changes
	}
	return slices.DeleteFunc(slices.Clone(changes), func(c kernel.Change) bool { return c.Key == kernel.PolicyKey })
}

// approvalAt returns the approval that is at a key, or 0.
func approvalAt(key string) (id int64) {
	if text, ok := strings.CutPrefix(key, laws.ApprovalPrefix); ok {
		id, _ = strconv.ParseInt(text, 10, 64)
	}
	return id
}

// step takes in the next Event, and returns the new Verdicts if its decision changes.
func (w *supposition) step(e *kernel.Event) []kernel.Verdict {
	defer w.record(e)
	a, ok := w.action(e)
	if !ok {
		return nil
	}
	t := outcome(w.state, a, kernel.Reduce)
	w.state = t.State
	w.Decided++
	if kind := w.state.Kind(a.Kind); kind != nil && e.Verdicts[0].Code == "kernel.unknown_kind" {
		w.Unrecorded++
	} else if kind != nil && lacksContent(a.Args, &kind.Args) {
		w.Digests++
	}
	was, now := e.Decision(), t.Decision
	if now == kernel.Escalate {
		asked := history.Approval(&kernel.Event{Verdicts: t.Verdicts})
		if recorded := history.Approval(e); was == kernel.Escalate {
			w.approvals[recorded] = asked
		} else if asked == a.Seq {
			w.Unanswered++
		}
	}
	if w.guards.doubt(&a, was, now) {
		if w.Doubtful++; w.Doubtful <= maxDoubtful {
			w.DoubtfulEvents = append(w.DoubtfulEvents, a.Seq)
		}
	}
	if was == now {
		return nil
	}
	cause := Cause{Was: was, Now: now, Code: t.Verdicts[0].Code}
	if w.Changed++; now > was {
		w.Loosened++
		cause.Code = e.Verdicts[0].Code
	} else {
		w.Tightened++
	}
	if w.causes[cause]++; was == kernel.Allow {
		w.withheld[a.Seq/64] |= 1 << (a.Seq % 64)
	}
	return t.Verdicts
}

// action returns what would have been proposed in an Event's place, if anything.
func (w *supposition) action(e *kernel.Event) (a kernel.Action, ok bool) {
	switch a = e.Action; {
	case e.Erased != nil:
		w.Erased++
		w.assume(e)
	case a.Kind == kernel.ApplyKind:
		if w.Skipped.Policies++; e.Decision() == kernel.Allow {
			w.guards = compareGuards(a.Args.Get("policy"), w.state.Get(kernel.PolicyKey))
		}
	case a.Kind == laws.ReceiptKind:
		permit := a.Args.Get("permit").Int()
		if ok = permit < 1 || w.withheld[permit/64]&(1<<(permit%64)) == 0; !ok {
			w.Skipped.Receipts++
		}
	case a.Kind == laws.ApproveKind, a.Kind == laws.RejectKind, a.Kind == laws.ConfirmKind:
		var id int64
		if id, ok = w.approvals[history.Answers(e)]; ok && laws.Stage(w.state.At(a.Time), strconv.FormatInt(id, 10)) != "" {
			a.Args = a.Args.With("approval", strconv.FormatInt(id, 10))
		} else if ok = false; e.Decision() == kernel.Allow {
			w.Skipped.Approvals++
		}
	default:
		ok = true
	}
	return a, ok
}

// assume makes an erased Event's changes where the two histories still agree, which is the most that is known.
func (w *supposition) assume(e *kernel.Event) {
	changes := slices.DeleteFunc(slices.Clone(withoutPolicy(e.Changes)), func(c kernel.Change) bool {
		return w.state.Get(c.Key) != w.recorded.Get(c.Key)
	})
	w.state, _ = w.state.Apply(changes) // only a policy can fail
	for _, c := range changes {
		if id := approvalAt(c.Key); id == e.Action.Seq {
			w.approvals[id] = id
		}
	}
}

func (w *supposition) record(e *kernel.Event) {
	if len(e.Changes) == 0 {
		return
	}
	if next, err := w.recorded.Apply(withoutPolicy(e.Changes)); err == nil {
		w.recorded = next
	}
	for _, c := range e.Changes {
		if !c.Value.Exists() {
			delete(w.approvals, approvalAt(c.Key))
		}
	}
}

func lacksContent(args kernel.Value, shape *kernel.Shape) bool {
	for key, value := range args.Entries() {
		if field, _ := shape.Entry(key); field != nil && field.Form == kernel.ContentForm || strings.Contains(value.Text(), redact.Mark) {
			return true
		}
	}
	return false
}
