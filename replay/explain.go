package replay

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/internal/history"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// maxRelated bounds the Events that a Story reads on either side of its own.
const maxRelated = 32

// Story is why an Event was decided as it was.
type Story struct {
	Event *kernel.Event
	// Fault is set if the reducer does not give this Event again. For an erased one it is not asked.
	Fault *Fault
	// Policy is the Event that set the policy in force, or 0 for the first.
	Policy int64
	// Rulings are in the order of the Verdicts, and then come the Laws that abstained.
	Rulings []Ruling
	// FollowsUp is the earlier Event whose permit or approval this one is about, or 0.
	FollowsUp int64
	// Before and After are State on either side of it.
	Before, After kernel.State

	// Earlier are the Events that made what the Laws read, and Later those that followed
	// this one up: an approval, its use, a receipt. Only Explain sets them.
	Earlier, Later []*kernel.Event
}

// Ruling is one Law's part in a decision. A module that refuses or reads State has its Domain Law's name.
type Ruling struct {
	Law      string
	Verdicts []kernel.Verdict
	Claims   []Claim
	// Rules are those behind the Verdicts, other than the Claims' own.
	Rules []Rule
	// Reads have no Value where State had no entry, or one that had expired.
	Reads []Entry
}

// Explain decides one Event again, and tells its story. Like StateAt, it starts from a mark.
func (l *Log) Explain(ctx context.Context, seq int64) (*Story, error) {
	s, err := l.story(ctx, seq)
	if err != nil {
		return nil, err
	}
	earlier := map[int64]bool{s.FollowsUp: true}
	for _, r := range s.Rulings {
		for _, entry := range r.Reads {
			for _, by := range entry.By {
				earlier[by] = true
			}
		}
	}
	seqs := slices.DeleteFunc(slices.Sorted(maps.Keys(earlier)), func(by int64) bool { return by <= l.Base.Seq })
	for _, by := range seqs[max(len(seqs)-maxRelated, 0):] {
		e, err := l.Event(ctx, by)
		if err != nil {
			return nil, err
		}
		s.Earlier = append(s.Earlier, e)
	}
	s.Later, err = l.later(ctx, s.Event)
	return s, err
}

func (l *Log) story(ctx context.Context, seq int64) (*Story, error) {
	if err := l.holds(seq, l.Base.Seq+1); err != nil {
		return nil, err
	}
	for s, err := range l.stories(ctx, seq, seq) {
		return s, err
	}
	return nil, faultf(seq, MissingTail, "the log ends before it")
}

// later follows an Event up, and an approval on to the receipt of the Action that used it.
func (l *Log) later(ctx context.Context, e *kernel.Event) (later []*kernel.Event, _ error) {
	about := []int64{e.Action.Seq}
	if earlier := history.Answers(e); earlier != 0 && (e.Decision() == kernel.Escalate || e.Action.Args.Get("approval").Exists()) {
		about = append(about, earlier)
	}
	for i := 0; i < len(about); i++ {
		seqs, err := l.source.Followers(ctx, about[i])
		if err != nil {
			return nil, err
		}
		seqs = slices.DeleteFunc(seqs, func(seq int64) bool { return seq <= e.Action.Seq || seq > l.Head.Seq })
		// An agent that keeps asking makes many, and the answer and its use are the last.
		for _, seq := range seqs[max(len(seqs)-maxRelated, 0):] {
			next, err := l.Event(ctx, seq)
			if err != nil {
				return nil, err
			}
			if history.Answers(next) != about[i] && next.Erased == nil {
				continue // no hash covers the index
			}
			if later = append(later, next); next.Decision() == kernel.Allow && history.Approval(next) == about[i] {
				about = append(about, seq)
			}
		}
	}
	slices.SortFunc(later, func(a, b *kernel.Event) int { return cmp.Compare(a.Action.Seq, b.Action.Seq) })
	return later, nil
}

// Stories yields the Story of every Event in turn. An error ends it.
func (l *Log) Stories(ctx context.Context) iter.Seq2[*Story, error] {
	return l.stories(ctx, l.Base.Seq+1, l.Head.Seq)
}

func (l *Log) stories(ctx context.Context, from, to int64) iter.Seq2[*Story, error] {
	return func(yield func(*Story, error) bool) {
		r, err := l.replayAfter(ctx, from-1)
		if err != nil {
			yield(nil, err)
			return
		}
		t := &teller{replayer: r}
		for e, err := range l.after(ctx, r.trail.Head, to) {
			var s *Story
			if err == nil {
				s, err = t.tell(e)
			}
			if !yield(s, err) || err != nil {
				return
			}
		}
	}
}

// teller is a replayer that looks on.
type teller struct {
	*replayer
	policy int64 // the Event that set the one that rules was made of
	rules  *rulebook
}

func (t *teller) tell(e *kernel.Event) (*Story, error) {
	s := &Story{Event: e, Before: t.state, FollowsUp: history.Answers(e)}
	if t.rules == nil {
		policy := t.trail.Get(kernel.PolicyKey)
		if t.rules = newRulebook(policy.Value, t.domains); policy.Value.Exists() {
			t.policy = policy.By[len(policy.By)-1]
		}
	}
	s.Policy = t.policy
	if e.Erased == nil {
		for _, v := range e.Verdicts {
			r := s.ruling(v.Law)
			r.Verdicts = append(r.Verdicts, v)
		}
	}
	difference := t.decide(e, func(state kernel.State, a kernel.Action) (kernel.Transition, *kernel.Rejection) {
		transition, rejection, trace := kernel.Traced(state, a)
		t.note(s, trace)
		return transition, rejection
	})
	if t.unable != nil && difference == "" {
		return nil, t.unable
	}
	if s.After = t.state; difference != "" {
		s.Fault = t.blame(e, difference)
	}
	if t.trail.Add(e); policyIn(e.Changes).Exists() {
		t.rules = nil
	}
	return s, nil
}

// note fills in the Rulings, while the trail is still before the Event.
func (t *teller) note(s *Story, trace kernel.Trace) {
	a := &s.Event.Action
	said := map[string]bool{}
	for _, filed := range trace.Claims {
		if claim, ok := t.rules.claim(a, filed); ok && !said[claim.Text] {
			r := s.ruling(filed.Claim.Law())
			r.Claims, said[claim.Text] = append(r.Claims, claim), true
		}
	}
	read := map[kernel.Read]bool{}
	for _, at := range trace.Reads {
		if read[at] || at.Key == kernel.PolicyKey || at.Key == laws.ApprovalPrefix { // the last is no approval at all
			continue
		}
		entry := Entry{Key: at.Key}
		if s.Before.At(a.Time).Get(at.Key).Exists() {
			entry = t.trail.Get(at.Key)
		} else if strings.HasPrefix(at.Key, laws.ModePrefix) {
			continue // which is so of nearly every Event
		}
		r := s.ruling(at.Law)
		r.Reads, read[at] = append(r.Reads, entry), true
	}
	for i := range s.Rulings {
		t.rules.cite(a, &s.Rulings[i])
	}
}

func (s *Story) ruling(law string) *Ruling {
	i := slices.IndexFunc(s.Rulings, func(r Ruling) bool { return r.Law == law })
	if i < 0 {
		i, s.Rulings = len(s.Rulings), append(s.Rulings, Ruling{Law: law})
	}
	return &s.Rulings[i]
}
