package service

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/intake/textfile"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/laws"
)

// maxBatch bounds the proposals in one request.
const maxBatch = 1000

var errLongBatch = fmt.Errorf("%w: a batch holds at most %d", api.ErrTooLarge, maxBatch)

// limit refuses a body that is, or says that it is, too long.
func (c *call) limit(bytes int64) error {
	if c.r.ContentLength > bytes {
		return api.BodyError(&http.MaxBytesError{Limit: bytes})
	}
	c.r.Body = http.MaxBytesReader(c.w, c.r.Body, bytes)
	return nil
}

// object reads a body that is a JSON object, as strictly as av decide does. None is an empty one.
func (c *call) object() (map[string]any, error) {
	if err := c.limit(intake.MaxLine); err != nil {
		return nil, err
	}
	// Room for what a small body says that it holds, and otherwise for what comes.
	body := bytes.NewBuffer(make([]byte, 0, min(max(c.r.ContentLength, 0), smallBody)+bytes.MinRead))
	if _, err := body.ReadFrom(c.r.Body); err != nil {
		return nil, api.BodyError(err)
	}
	text, err := textfile.Decode(body.Bytes())
	if err != nil {
		return nil, invalid(err)
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return map[string]any{}, nil
	}
	object, err := intake.ParseObject(text)
	return object, invalid(err)
}

func invalid(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ledger.ErrInvalid, err)
}

// badRequest is invalid for a fault that is in no proposal.
func badRequest(format string, args ...any) error {
	f := *api.FailureOf(ledger.ErrInvalid)
	f.Message = fmt.Sprintf(format, args...)
	return &f
}

// proposal reads one, whose actor is the caller unless it names another.
func (c *call) proposal(fields map[string]any, err error) (agentvector.Proposal, error) {
	if err != nil {
		return agentvector.Proposal{}, err
	}
	p, err := intake.ProposalOf(fields)
	p.Actor = cmp.Or(p.Actor, c.caller.Name)
	return agentvector.Proposal(p), invalid(err)
}

func (c *call) decide() error { return c.propose(c.proposal(c.object())) }

func (c *call) propose(p agentvector.Proposal, err error) error {
	if err != nil {
		return err
	}
	d, err := c.kernel.Propose(c.ctx, p)
	return c.reply(&d, withID(d, err))
}

// withID gives an unknown outcome the id to retry with.
func withID(d agentvector.Decision, err error) error {
	if !errors.Is(err, ledger.ErrUnknown) {
		return err
	}
	f := api.FailureOf(err)
	f.ID = d.ID
	return f
}

func (c *call) check() error {
	p, err := c.proposal(c.object())
	if err != nil {
		return err
	}
	return c.reply(c.kernel.Check(c.ctx, p))
}

func (c *call) batch() error {
	in, err := c.object()
	if err != nil {
		return err
	}
	proposals, ok := in["proposals"].([]any)
	if !ok || len(in) != 1 {
		return badRequest(`the body must be {"proposals":[…]}`)
	} else if len(proposals) > maxBatch {
		return errLongBatch
	}
	c.countExpense()
	read := func(i int) (agentvector.Proposal, error) {
		if fields, ok := proposals[i].(map[string]any); ok {
			return c.proposal(fields, nil)
		}
		return agentvector.Proposal{}, invalid(errors.New("it is not an object"))
	}
	results := c.each(len(proposals), read, func(d agentvector.Decision, err error) any {
		if err != nil {
			return api.FailureOf(withID(d, err))
		}
		return &d
	})
	return c.reply(map[string]any{"results": results}, nil)
}

// each decides some proposals in order, and returns what show makes of each result.
// One that cannot be read does not stop the rest.
func (c *call) each(count int, read func(int) (agentvector.Proposal, error), show func(agentvector.Decision, error) any) []jsontext.Value {
	var proposals []agentvector.Proposal
	var places []int
	results := make([]jsontext.Value, count)
	for i := range results {
		if p, err := read(i); err != nil {
			results[i] = marshal(show(agentvector.Decision{}, err))
		} else {
			proposals, places = append(proposals, p), append(places, i)
		}
	}
	for d, err := range c.kernel.ProposeAll(c.ctx, proposals) {
		// At once, so that its Action's findings need not be kept.
		results[places[0]], places = marshal(show(d, err)), places[1:]
	}
	return results
}

func marshal(v any) jsontext.Value {
	text, _ := json.Marshal(v, jsontext.AllowInvalidUTF8(true)) // of the service's own types
	return text
}

// act proposes one kind, with the body's keys as its arguments, apart from a proposal's own.
func (c *call) act(kind string, args map[string]any) error {
	in, err := c.object()
	if err != nil {
		return err
	}
	fields := map[string]any{"kind": kind, "args": args}
	for key, value := range in {
		switch _, taken := args[key]; {
		case taken:
			return badRequest("the %s is in the path already", key)
		case key == "id", key == "actor", key == "labels":
			fields[key] = value
		default:
			args[key] = value
		}
	}
	return c.propose(c.proposal(fields, nil))
}

func (c *call) receipt() error { return c.act(laws.ReceiptKind, map[string]any{}) }
