package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/cluster"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

const (
	// confirmEvery is how long a stream goes on from a node that is cut off, and so cannot hear of a revocation.
	confirmEvery = 5 * time.Second
	// readyFor keeps callers that need no token from costing the cluster more than a few Raft entries a second.
	readyFor = 200 * time.Millisecond
)

func (c *call) status() error { return c.reply(c.kernel.Status(c.ctx)) }

func (c *call) state() error {
	prefix := c.r.URL.Query().Get("prefix")
	if prefix == "" {
		return badRequest("give a prefix, such as persistence/fact/")
	}
	x, err := c.replica.Read(c.ctx, []string{prefix})
	if err != nil {
		return err
	}
	out := struct {
		Events  int64           `json:"events"`
		Entries []kernel.Change `json:"entries"`
	}{Events: x.Head.Seq}
	for key, value := range x.View().Scan(prefix) {
		out.Entries = append(out.Entries, kernel.Change{Key: key, Value: value})
	}
	return c.reply(out, nil)
}

func (c *call) cluster() error {
	if c.node == nil {
		return fmt.Errorf("%w: %w", api.ErrNotFound, cluster.ErrNoNode)
	}
	return c.reply(map[string]any{"members": c.node.Members(c.ctx)}, nil)
}

// events streams the log as JSON Lines. A stream that ends early says why on its last line.
func (c *call) events() error {
	query := c.r.URL.Query()
	after, err := strconv.ParseInt(cmp.Or(query.Get("after"), "0"), 10, 64)
	follow, unread := strconv.ParseBool(cmp.Or(query.Get("follow"), "false"))
	if err != nil || after < 0 || unread != nil {
		return badRequest("after is the seq of the last Event that you have, and follow is true or false")
	}
	x, err := c.replica.Read(c.ctx, nil)
	if err != nil {
		return err
	}
	if after > x.Head.Seq {
		return badRequest("the log ends at Event %d, so Event %d was not of this log, or it has been restored since", x.Head.Seq, after)
	}
	last := x.Head.Seq
	if follow {
		last = kernel.MaxInt
	}
	c.w.Header().Set("Content-Type", "application/x-ndjson")
	if err := c.stream(after, last); err != nil {
		_ = c.send(api.FailureOf(err))
	}
	return nil
}

func (c *call) stream(after, last int64) error {
	ctx, cancel := context.WithCancel(c.ctx)
	defer cancel()
	defer context.AfterFunc(c.stopping, cancel)()
	for confirmed := time.Now(); after < last; {
		c.patiently()
		if err := http.NewResponseController(c.w).Flush(); err != nil {
			return err
		}
		soon, stop := context.WithTimeout(ctx, confirmEvery)
		_ = c.ledger.Reach(soon, after+1) // if it has not, the page is empty
		stop()
		if ctx.Err() != nil {
			return fmt.Errorf("%w: this node is stopping; resume after Event %d", ledger.ErrUnavailable, after)
		}
		page, err := c.ledger.Events(ctx, after+1, min(last, after+maxBatch))
		due := time.Since(confirmed) >= confirmEvery
		// After the page is read, so that it holds nothing later than a revocation.
		if err = cmp.Or(err, c.authenticate(due)); err != nil {
			return err
		} else if due {
			confirmed = time.Now()
		}
		for e, err := range page.Events() {
			if err == nil {
				err = c.send(agentvector.EntryOf(*e))
			}
			if after++; err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *call) send(line any) error {
	c.patiently()
	_, err := c.w.Write(append(marshal(line), '\n'))
	return err
}

type verdict struct {
	OK bool `json:"ok"`
}

// health says that the process runs and its store has not failed.
func (c *call) health() error {
	if err := c.replica.Err(); err != nil {
		return api.Unheard(errStopping)
	}
	return c.reply(verdict{true}, nil)
}

var errStopping = errors.New("this node is stopping")

// readiness is the last answer to whether a decision could be made.
type readiness struct {
	sync.Mutex
	asked time.Time
	err   error
}

func (c *call) readiness() error {
	if c.stopping.Err() != nil || c.replica.Err() != nil {
		return api.Unheard(errStopping)
	}
	c.ready.Lock()
	if time.Since(c.ready.asked) > readyFor {
		ctx, cancel := context.WithTimeout(c.stopping, time.Second)
		if _, c.ready.err = c.replica.Read(ctx, nil); c.ready.err != nil {
			c.ready.err = api.Unheard(errors.New("this node cannot reach a leader that has a majority"))
		}
		c.ready.asked = time.Now()
		cancel()
	}
	err := c.ready.err
	c.ready.Unlock()
	return c.reply(verdict{true}, err)
}
