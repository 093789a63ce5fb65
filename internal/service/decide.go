package service

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/intake"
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

func (c *call) body() ([]byte, error) {
	if err := c.limit(intake.MaxLine); err != nil {
		return nil, err
	}
	text, err := io.ReadAll(c.r.Body)
	if err == nil {
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	}
	if err != nil {
		return nil, api.BodyError(err)
	}
	return text, nil
}

// object reads a body that is a JSON object. It refuses repeated keys.
func (c *call) object(into any, want string, opts ...json.Options) error {
	text, err := c.body()
	if err != nil {
		return err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}")
	}
	// What a list of tiny values is read into costs many times its size.
	if err = intake.CheckSyntax(text); err != nil {
		return fmt.Errorf("%w: %w", ledger.ErrInvalid, err)
	}
	if json.Unmarshal(text, into, opts...) != nil {
		return fmt.Errorf("%w: the body must be %s", ledger.ErrInvalid, want)
	}
	return nil
}

// parse reads a proposal, whose actor is the caller unless it names one.
func (c *call) parse(text []byte) (agentvector.Proposal, error) {
	p, err := intake.ParseProposal(text)
	if err != nil {
		err = fmt.Errorf("%w: %w", ledger.ErrInvalid, err)
	}
	p.Actor = cmp.Or(p.Actor, c.caller.Name)
	return agentvector.Proposal(p), err
}

// compose is parse for a proposal that is put together from parts of JSON.
func (c *call) compose(fields map[string]any) (agentvector.Proposal, error) {
	text, err := json.Marshal(fields)
	if err != nil {
		return agentvector.Proposal{}, fmt.Errorf("%w: it holds text that is not Unicode", ledger.ErrInvalid)
	}
	return c.parse(text)
}

func (c *call) proposal() (agentvector.Proposal, error) {
	text, err := c.body()
	if err != nil {
		return agentvector.Proposal{}, err
	}
	return c.parse(text)
}

func (c *call) decide() error { return c.propose(c.proposal()) }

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
	p, err := c.proposal()
	if err != nil {
		return err
	}
	return c.reply(c.kernel.Check(c.ctx, p))
}

func (c *call) batch() error {
	var in struct {
		Proposals []jsontext.Value `json:"proposals"`
	}
	const want = `{"proposals":[…]}`
	if err := c.object(&in, want, json.RejectUnknownMembers(true)); err != nil {
		return err
	} else if in.Proposals == nil {
		return fmt.Errorf("%w: the body must be %s", ledger.ErrInvalid, want)
	} else if len(in.Proposals) > maxBatch {
		return errLongBatch
	}
	results := c.each(len(in.Proposals), func(i int) (agentvector.Proposal, error) { return c.parse(in.Proposals[i]) },
		func(d agentvector.Decision, err error) any {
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
	var in map[string]jsontext.Value
	if err := c.object(&in, "an object"); err != nil {
		return err
	}
	fields := map[string]any{"kind": kind, "args": args}
	for key, value := range in {
		switch _, taken := args[key]; {
		case taken:
			return fmt.Errorf("%w: the %s is in the path already", ledger.ErrInvalid, key)
		case key == "id", key == "actor", key == "labels":
			fields[key] = value
		default:
			args[key] = value
		}
	}
	return c.propose(c.compose(fields))
}

func (c *call) receipt() error { return c.act(laws.ReceiptKind, map[string]any{}) }
