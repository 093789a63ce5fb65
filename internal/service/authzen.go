package service

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

// The evaluation endpoints of OpenID AuthZEN 1.0.
const (
	authzenPrefix   = "/access/v1/"
	evaluationPath  = authzenPrefix + "evaluation"
	evaluationsPath = authzenPrefix + "evaluations"
)

// entity is a subject, an action or a resource. AuthZEN has unknown keys ignored.
type entity struct {
	Type       string                    `json:"type"`
	ID         string                    `json:"id"`
	Name       string                    `json:"name"`
	Properties map[string]jsontext.Value `json:"properties"`
}

type evaluation struct {
	Subject  *entity `json:"subject"`
	Action   *entity `json:"action"`
	Resource *entity `json:"resource"`
}

const wantEvaluation = `{"subject":{"type":…,"id":…},"action":{"name":…},"resource":{"type":…,"id":…}}`

// evaluated has the whole decision as its context, since a boolean cannot escalate.
type evaluated struct {
	Decision bool `json:"decision"`
	Context  any  `json:"context"`
}

func evaluatedOf(d agentvector.Decision, err error) any {
	if err != nil {
		f := api.FailureOf(err)
		return evaluated{false, map[string]any{"error": map[string]any{"status": f.Status(), "code": f.Code, "message": f.Message}}}
	}
	return evaluated{d.Allowed(), &d}
}

func (e evaluation) complete() error {
	if s, a, r := e.Subject, e.Action, e.Resource; s == nil || s.Type == "" || s.ID == "" || a == nil || a.Name == "" || r == nil || r.Type == "" || r.ID == "" {
		return fmt.Errorf("%w: an evaluation needs all of %s", ledger.ErrInvalid, wantEvaluation)
	}
	return nil
}

// translate makes a proposal of an evaluation. It never has an id: a gateway reads
// only the boolean, and would take the answer to a duplicate for a new permit.
func (c *call) translate(e evaluation) (agentvector.Proposal, error) {
	if err := e.complete(); err != nil {
		return agentvector.Proposal{}, err
	}
	args := map[string]jsontext.Value{}
	maps.Copy(args, e.Resource.Properties)
	set := func(key string, value jsontext.Value) error {
		if was, given := args[key]; given && !sameJSON(was, value) {
			return fmt.Errorf("%w: it gives two values for one argument", ledger.ErrInvalid)
		}
		args[key] = value
		return nil
	}
	for key, value := range e.Action.Properties {
		if err := set(key, value); err != nil {
			return agentvector.Proposal{}, err
		}
	}
	if name := resourceArgument(c.ledger.State().Kind(e.Action.Name), e.Resource.Type, args); name != "" {
		if err := set(name, marshal(e.Resource.ID)); err != nil {
			return agentvector.Proposal{}, err
		}
	}
	labels := map[string]string{}
	for key, text := range map[string]string{"resource": e.Resource.Type + ":" + e.Resource.ID, "request": c.r.Header.Get("X-Request-ID")} {
		if kernel.ValidName(text) {
			labels[key] = text
		}
	}
	return c.compose(map[string]any{"actor": e.Subject.ID, "kind": e.Action.Name, "args": args, "labels": labels})
}

func sameJSON(a, b jsontext.Value) bool {
	var x, y kernel.Value
	return slices.Equal(a, b) || x.UnmarshalJSON(a) == nil && y.UnmarshalJSON(b) == nil && x == y
}

// resourceArgument returns the argument that a resource's id fills: the one that its
// type names, or else the only required text that the properties leave out.
func resourceArgument(kind *kernel.Kind, resourceType string, given map[string]jsontext.Value) string {
	if kind == nil {
		return ""
	}
	var missing []string
	for _, f := range kind.Args.Fields {
		if f.Shape.Type != kernel.StringType {
			continue
		}
		if f.Name == resourceType {
			return f.Name
		}
		if f.Required && given[f.Name] == nil {
			missing = append(missing, f.Name)
		}
	}
	if len(missing) != 1 {
		return ""
	}
	return missing[0]
}

func (c *call) evaluation() error {
	var e evaluation
	if err := c.object(&e, wantEvaluation); err != nil {
		return err
	}
	return c.evaluate(e)
}

func (c *call) evaluate(e evaluation) error {
	if err := e.complete(); err != nil {
		return err
	}
	d, err := c.evaluateOne(e)
	// Arguments that do not fit the kind are a well-formed request, whose answer is no.
	if err == nil || errors.Is(err, ledger.ErrInvalid) {
		return c.reply(evaluatedOf(d, err), nil)
	}
	return err
}

func (c *call) evaluateOne(e evaluation) (agentvector.Decision, error) {
	p, err := c.translate(e)
	if err != nil {
		return agentvector.Decision{}, err
	}
	return c.kernel.Propose(c.ctx, p)
}

func (c *call) evaluations() error {
	var in struct {
		evaluation
		Evaluations []evaluation `json:"evaluations"`
		Options     struct {
			Semantic string `json:"evaluations_semantic"`
		} `json:"options"`
	}
	if err := c.object(&in, `{"evaluations":[`+wantEvaluation+`,…]}`); err != nil {
		return err
	}
	stopAt, stops := map[string]bool{"deny_on_first_deny": false, "permit_on_first_permit": true}[in.Options.Semantic]
	switch {
	case !stops && cmp.Or(in.Options.Semantic, "execute_all") != "execute_all":
		return fmt.Errorf("%w: evaluations_semantic is execute_all, deny_on_first_deny or permit_on_first_permit", ledger.ErrInvalid)
	case len(in.Evaluations) == 0:
		return c.evaluate(in.evaluation)
	case len(in.Evaluations) > maxBatch:
		return errLongBatch
	}
	// Defaults are repeated in every item, so a short request can stand for a long one.
	size := 0
	for i := range in.Evaluations {
		e := &in.Evaluations[i]
		*e = evaluation{cmp.Or(e.Subject, in.Subject), cmp.Or(e.Action, in.Action), cmp.Or(e.Resource, in.Resource)}
		if size += e.Subject.size() + e.Action.size() + e.Resource.size(); size > intake.MaxLine {
			return fmt.Errorf("%w: with its defaults filled in, it is over %d MiB", api.ErrTooLarge, intake.MaxLine>>20)
		}
	}
	var results []jsontext.Value
	if !stops {
		results = c.each(len(in.Evaluations), func(i int) (agentvector.Proposal, error) { return c.translate(in.Evaluations[i]) }, evaluatedOf)
	}
	// One at a time, so that nothing after the deciding item is recorded or charged.
	for i := 0; stops && i < len(in.Evaluations); i++ {
		d, err := c.evaluateOne(in.Evaluations[i])
		results, stops = append(results, marshal(evaluatedOf(d, err))), d.Allowed() != stopAt && !api.Passing(err)
	}
	return c.reply(map[string]any{"evaluations": results}, nil)
}

// size is about what an entity costs once it is read.
func (e *entity) size() int {
	if e == nil {
		return 0
	}
	size := len(e.Type) + len(e.ID) + len(e.Name)
	for key, value := range e.Properties {
		size += len(key) + len(value)
	}
	return size
}

func (c *call) configuration() error {
	base := "https://" + c.r.Host
	if c.r.TLS == nil && c.r.Header.Get("X-Forwarded-Proto") != "https" {
		base = "http://" + c.r.Host
	}
	return c.reply(map[string]string{
		"policy_decision_point": base, "access_evaluation_endpoint": base + evaluationPath, "access_evaluations_endpoint": base + evaluationsPath,
	}, nil)
}
