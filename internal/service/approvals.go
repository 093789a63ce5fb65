package service

import (
	"cmp"
	"time"

	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

const (
	// maxWait is under the idle limit of common proxies.
	maxWait = 55 * time.Second
	// lookEvery is how soon a wait notices an answer. It looks at memory alone.
	lookEvery = 25 * time.Millisecond
)

func (c *call) approvals() error {
	waiting, err := c.kernel.Approvals(c.ctx)
	return c.reply(map[string]any{"approvals": waiting}, err)
}

func (c *call) approve() error {
	return c.act(laws.ApproveKind, map[string]any{"approval": c.r.PathValue("id")})
}

func (c *call) reject() error {
	return c.act(laws.RejectKind, map[string]any{"approval": c.r.PathValue("id")})
}

// standing is where one approval stands.
type standing struct {
	ID string `json:"id"`
	// Stage is "closed" for one that was used, has expired, never was, or is another's.
	Stage   string    `json:"stage"`
	By      string    `json:"by,omitempty"`
	Expires time.Time `json:"expires,omitzero"`
}

// approval answers once the approval no longer waits, or the caller's time to wait is up.
func (c *call) approval() error {
	wait, err := time.ParseDuration(cmp.Or(c.r.URL.Query().Get("wait"), "0s"))
	if err != nil || wait < 0 {
		return badRequest("wait is a duration, such as 30s")
	}
	id, credential := c.r.PathValue("id"), ledger.CredentialKey(c.token)
	key, until := laws.ApprovalPrefix+id, time.Now().Add(min(wait, maxWait))
	for {
		x, err := c.replica.Read(c.ctx, []string{key, credential})
		if err != nil {
			return err
		} else if !x.View().Get(credential).Exists() {
			return ledger.ErrBadToken
		}
		out, v := standing{ID: id, Stage: "closed"}, x.View().Get(key)
		expires := v.Get("expires").Int()
		if v.Exists() && owns(c.caller, v) {
			out = standing{id, v.Get("stage").Text(), v.Get("by").Text(), time.UnixMilli(min(expires, kernel.MaxTime)).UTC()}
		}
		left := min(time.Until(until), time.Duration(min(expires-x.Now, maxWait.Milliseconds()))*time.Millisecond)
		if out.Stage != laws.Waiting || left <= 0 || c.stopping.Err() != nil {
			return c.reply(out, nil)
		}
		c.watch(key, v, x.Head.Seq, left)
	}
}

// watch returns when this replica has another value at a key than it had at an Event, or the time is up.
func (c *call) watch(key string, was kernel.Value, seq int64, limit time.Duration) {
	tick, timeout := time.NewTicker(lookEvery), time.After(limit)
	defer tick.Stop()
	for c.ledger.Head().Seq < seq || c.ledger.State().Get(key) == was {
		select {
		case <-tick.C:
		case <-timeout:
			return
		case <-c.ctx.Done():
			return
		case <-c.stopping.Done():
			return
		}
	}
}
