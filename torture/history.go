package main

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/kernel"
)

// fate is what a caller learned from one try.
type fate string

const (
	answered fate = "answered"
	refused  fate = "not recorded"
	unknown  fate = "unknown"
)

// outcome is one try at a call. Its times are since the run began.
type outcome struct {
	fate       fate
	sent, back time.Duration
	decision   agentvector.Decision
}

func (o outcome) took() time.Duration { return o.back - o.sent }

// call is one proposal, with every try under its id.
type call struct {
	input
	id    string
	tries []outcome
}

// history is all that callers asked and were told.
type history struct {
	start          time.Time
	answers        atomic.Int64
	slowestRefusal time.Duration

	mu      sync.Mutex
	calls   []*call
	settled []*call // those with an answer
	reads   []porcupine.Operation
}

func (h *history) now() time.Duration { return time.Since(h.start) }

// since returns how far into the run an Event's time is.
func (h *history) since(ms int64) time.Duration { return time.UnixMilli(ms).Sub(h.start) }

func (h *history) record(c *call, o outcome) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(c.tries) == 0 {
		h.calls = append(h.calls, c)
	}
	if o.fate == answered && len(c.with(answered)) == 0 {
		h.settled = append(h.settled, c)
		h.answers.Add(1)
	}
	c.tries = append(c.tries, o)
}

func (h *history) recordRead(in input, out output, sent time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.reads = append(h.reads, porcupine.Operation{Input: in, Output: out, Call: int64(sent), Return: int64(h.now())})
}

// earlier returns a call that was answered at most so many calls ago, or nil.
func (h *history) earlier(ago int) *call {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.settled) == 0 {
		return nil
	}
	return h.settled[len(h.settled)-1-ago%len(h.settled)]
}

func (c *call) with(fates ...fate) []outcome {
	return slices.DeleteFunc(slices.Clone(c.tries), func(o outcome) bool { return !slices.Contains(fates, o.fate) })
}

func (c *call) String() string { return fmt.Sprintf("%s (%s)", c.id, c.kind) }

// began is when the first try was sent that could have been recorded.
func (c *call) began() time.Duration {
	return slices.MinFunc(c.with(answered, unknown), func(a, b outcome) int { return int(a.sent - b.sent) }).sent
}

// firstAnswer is the one that came back first, if any did.
func (c *call) firstAnswer() (outcome, bool) {
	answers := c.with(answered)
	if len(answers) == 0 {
		return outcome{}, false
	}
	return slices.MinFunc(answers, func(a, b outcome) int { return int(a.back - b.back) }), true
}

func outputOf(d agentvector.Decision) output {
	out := output{seq: d.Seq, code: d.Code, approval: d.Approval}
	if d.Outcome == kernel.Escalate {
		out.code = escalated
	} else if d.Allowed() && d.Code != approvalUsed {
		out.code = allowed
	}
	return out
}

// operations gives Porcupine one for each read and each id. The log is asked only about a
// call that was given up as unknown: if it is there, it came before any answer with a later seq.
func (h *history) operations(logged map[string]*kernel.Event) []porcupine.Operation {
	var ops, open []porcupine.Operation
	for _, c := range h.calls {
		if o, ok := c.firstAnswer(); ok {
			ops = append(ops, porcupine.Operation{Input: c.input, Output: outputOf(o.decision), Call: int64(c.began()), Return: int64(o.back)})
		} else if e := logged[c.id]; e != nil && len(c.with(unknown)) > 0 {
			out := outputOf(agentvector.EntryOf(*e).Decision)
			open = append(open, porcupine.Operation{Input: c.input, Output: out, Call: int64(c.began()), Return: int64(h.now())})
		}
	}
	for i := range open {
		for _, op := range ops {
			if o := &open[i]; op.Output.(output).seq > o.Output.(output).seq {
				o.Return = max(o.Call, min(o.Return, op.Return))
			}
		}
	}
	return slices.Concat(ops, open, h.reads)
}
