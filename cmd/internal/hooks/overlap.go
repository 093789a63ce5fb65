package hooks

import (
	"context"
	"slices"
	"sync"
	"time"
)

// overlapSpan is how long after one event of a call another may be taken for the same call.
const overlapSpan = 30 * time.Second

// overlaps keeps one call of Cursor's from being decided twice. It may come as preToolUse, as an
// event for its kind of tool, and through Claude Code's hook, but by each of those routes only once.
type overlaps struct {
	mu     sync.Mutex
	recent []*sighting
}

type sighting struct {
	what, call string
	routes     []string
	at         time.Time

	done   chan struct{}
	answer answer
	err    error
}

// once returns the answer that the same call got by another route, or else judges it.
func (o *overlaps) once(ctx context.Context, e *event, actions []action, judge func() (answer, error)) (answer, error) {
	if e.host.Name != Cursor {
		return judge()
	}
	s, first := o.sight(e, actions)
	if first {
		defer close(s.done)
		s.answer, s.err = judge()
		return s.answer, s.err
	}
	select {
	case <-ctx.Done():
		return answer{}, ctx.Err()
	case <-s.done:
	}
	// With no id, what follows a refusal is a new try: the host went no further with the old one.
	if s.err != nil || s.answer.verdict != pass && (e.call == "" || s.call == "") {
		return judge()
	}
	return s.answer, nil
}

func (o *overlaps) sight(e *event, actions []action) (s *sighting, first bool) {
	texts := []string{e.session}
	for _, a := range actions {
		texts = append(texts, a.kind, encode(a.args))
	}
	what, route := digest(texts...), e.via+" "+e.name
	o.mu.Lock()
	defer o.mu.Unlock()
	o.recent = slices.DeleteFunc(o.recent, func(s *sighting) bool { return time.Since(s.at) > overlapSpan })
	for _, s := range slices.Backward(o.recent) {
		if s.what == what && (s.call == e.call || s.call == "" || e.call == "") && !slices.Contains(s.routes, route) {
			s.routes = append(s.routes, route)
			return s, false
		}
	}
	s = &sighting{what: what, call: e.call, routes: []string{route}, at: time.Now(), done: make(chan struct{})}
	o.recent = append(o.recent, s)
	return s, true
}

// finish forgets a call that has run, so that its answer lets nothing more through.
func (o *overlaps) finish(call string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.recent = slices.DeleteFunc(o.recent, func(s *sighting) bool { return call != "" && s.call == call })
}
