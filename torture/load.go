package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentvector/agentvector"
)

const (
	webClients, goClients = 6, 2
	// pace is a client's mean rest, which leaves the machine mostly to the nodes.
	pace = 60 * time.Millisecond
	// loseEvery is how seldom one Go client's answer is dropped.
	loseEvery = 5
)

// targets are few, so that clients race for each approval.
var targets = []string{"alpha", "beta"}

// load is the clients.
type load struct {
	*run
	tokens
	sync.WaitGroup
	conns    http.Transport
	gate     sync.RWMutex // held to keep the clients quiet
	stopping atomic.Bool
	probes   atomic.Int64
	lossy    *httptest.Server
	passed   atomic.Int64 // the decisions that have come back to it
}

func (r *run) startLoad(t tokens) *load {
	l := &load{run: r, tokens: t}
	l.conns.MaxIdleConnsPerHost = webClients
	l.lossy = httptest.NewServer(http.HandlerFunc(l.loseAnswers))
	for i := range webClients + goClients {
		c := &client{load: l, number: i, routes: rand.New(rand.NewPCG(r.seed, ^uint64(i)))}
		l.Go(c.work)
	}
	return l
}

func (l *load) stop() {
	l.stopping.Store(true)
	l.Wait()
	l.lossy.Close()
	l.conns.CloseIdleConnections()
}

// fateOf holds an error to what the interface promises.
func (l *load) fateOf(what any, err error) fate {
	switch {
	case err == nil:
		return answered
	case errors.Is(err, agentvector.ErrUnknown), l.ctx.Err() != nil:
		return unknown
	case slices.ContainsFunc(refusals, func(refusal error) bool { return errors.Is(err, refusal) }):
		return refused
	}
	l.failf("errors", "%v: %v", what, err)
	return unknown
}

var refusals = []error{agentvector.ErrUnavailable, agentvector.ErrBusy, agentvector.ErrFailed, agentvector.ErrClosed}

// try sends some calls once, and records what became of each.
func (l *load) try(t transport, calls ...*call) (outcomes []outcome) {
	sent := l.history.now()
	for i, res := range t.propose(calls) {
		c := calls[i]
		if c.id == "" { // the Go client has made one up
			c.id = res.decision.ID
		}
		o := outcome{l.fateOf(c, res.err), sent, l.history.now(), res.decision}
		l.history.record(c, o)
		if outcomes = append(outcomes, o); res.err != nil {
			l.note("%s is %s after %s: %v", c, o.fate, o.took(), res.err)
		}
	}
	return outcomes
}

// newProbe is a call for a fault to make.
func (l *load) newProbe() *call {
	return &call{id: fmt.Sprint("probe-", l.probes.Add(1)), input: input{kind: draw, amount: 2}}
}

// read reports whether it was answered. One that was not has changed nothing.
func (l *load) read(t transport, in input) bool {
	sent := l.history.now()
	entries, seq, err := t.state(in.key())
	if l.fateOf(in.kind, err) != answered {
		return false
	}
	out := output{seq: seq}
	for _, e := range entries {
		if e.Key == in.key() {
			out.stage = e.Value.Get("stage").Text()
			for _, lot := range e.Value.Get("lots").Items() {
				out.spent += lot.List()[1].Int()
			}
		}
	}
	l.history.recordRead(in, out, sent)
	return true
}

// client does one thing at a time. It stays with a node for a while, or until that fails.
type client struct {
	*load
	number, step, made int
	choices, routes    *rand.Rand

	url      string
	kernel   *dialled
	dialling *[]string // the URLs that kernel has
}

func (c *client) work() {
	for ; !c.stopping.Load(); c.step++ {
		// Seeded by the step, so that what it chooses does not depend on what it was told before.
		c.choices, c.made = rand.New(rand.NewPCG(c.seed, uint64(c.number+1)<<32|uint64(c.step))), 0
		time.Sleep(time.Duration(c.choices.Int64N(int64(2 * pace))))
		c.act()
	}
	if c.kernel != nil {
		c.kernel.close()
	}
}

func (c *client) act() {
	switch roll := c.choices.IntN(100); {
	case roll < 25:
		spend := c.newDraw()
		if d := c.settle(spend); d.Allowed() && c.choices.IntN(2) == 0 {
			c.settle(c.newCall(input{kind: receipt, permit: d.Seq, held: spend.amount, amount: 2 * c.choices.Int64N(spend.amount/2+1)}))
		}
	case roll < 33:
		c.settle(c.newDraw(), c.newCall(input{kind: deploy, target: pick(c.choices, targets)}), c.newDraw())
	case roll < 35:
		c.settle(c.newCall(input{kind: reset}))
	case roll < 42:
		c.settle(c.newCall(input{kind: tick, amount: tickCost}))
	case roll < 65:
		c.deploy(pick(c.choices, targets))
	case roll < 70:
		c.twins()
	case roll < 80:
		if old := c.history.earlier(c.choices.IntN(pick(c.choices, []int{10, 300, 1e6}))); old != nil {
			c.through(func(t transport) bool { return c.try(t, old)[0].fate == answered })
		}
	default:
		c.look(input{kind: pick(c.choices, []string{readPool, readPool, readPool, readWindow})})
	}
}

func (c *client) deploy(target string) {
	approval := c.settle(c.newCall(input{kind: deploy, target: target})).Approval
	if approval != "" && c.choices.IntN(2) == 0 {
		c.settle(c.newCall(input{kind: approve, target: target, approval: approval}))
		c.look(input{kind: readApproval, target: target, approval: approval})
	}
}

// twins sends one id to two nodes at once.
func (c *client) twins() {
	c.gate.RLock()
	defer c.gate.RUnlock()
	var both sync.WaitGroup
	twin := &call{id: c.newID(), input: input{kind: draw, amount: 2}}
	for range 2 {
		to := c.web(pick(c.routes, *c.urls.Load()), time.Second)
		both.Go(func() { c.try(to, twin) })
	}
	both.Wait()
}

func (c *client) look(in input) { c.through(func(t transport) bool { return c.read(t, in) }) }

func (c *client) newDraw() *call {
	return c.newCall(input{kind: draw, amount: 2 + 2*c.choices.Int64N(8)})
}

func (c *client) newCall(in input) *call {
	if c.choices.IntN(2) == 0 && c.number >= webClients {
		return &call{input: in}
	}
	return &call{id: c.newID(), input: in}
}

func (c *client) newID() string {
	c.made++
	return fmt.Sprintf("c%d-%d-%d", c.number, c.step, c.made)
}

// settle tries calls under the same ids until each is answered, and returns the first one's
// Decision. Now and then it gives up instead, which leaves the log to say what became of them.
func (c *client) settle(calls ...*call) (d agentvector.Decision) {
	for first := calls[0]; len(calls) > 0 && !c.stopping.Load(); {
		if c.through(func(t transport) bool {
			var left []*call
			for i, o := range c.try(t, calls...) {
				if o.fate != answered {
					left = append(left, calls[i])
				} else if calls[i] == first {
					d = o.decision
				}
			}
			calls = left
			return left == nil
		}) || c.routes.IntN(5) == 0 {
			break
		}
	}
	return d
}

// through makes one try by the client's transport, and rests if that fails.
func (c *client) through(try func(transport) bool) (ok bool) {
	c.gate.RLock()
	defer c.gate.RUnlock()
	if urls := c.urls.Load(); c.number < webClients {
		if c.url == "" || c.routes.IntN(20) == 0 {
			c.url = pick(c.routes, *urls)
		}
		// An impatient caller hangs up on a call that is still under way.
		ok = try(c.web(c.url, pick(c.routes, []time.Duration{2, 200, 200, 1000, 1000, 1000, 4000, 4000})*time.Millisecond))
	} else if c.redial(urls) {
		ok = try(c.kernel)
	}
	if !ok {
		c.url = ""
		time.Sleep(pace)
	}
	return ok
}

// redial gives the Go client the members as they now are.
func (c *client) redial(urls *[]string) bool {
	if urls == c.dialling {
		return true
	}
	via := slices.Clone(*urls)
	if c.number%2 == 1 {
		for i, url := range *urls {
			via[len(via)-1-i] = c.lossy.URL + "/" + strings.TrimPrefix(url, "http://")
		}
	}
	k, err := c.dial(via)
	if c.fateOf("Dial", err) != answered {
		return false
	}
	if c.kernel != nil {
		c.kernel.close()
	}
	c.kernel, c.dialling = k, urls
	return true
}
