package service

import (
	"errors"
	"fmt"
	"maps"
	"reflect"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

// The evaluation endpoints of OpenID AuthZEN 1.0, which has unknown keys ignored.
const (
	authzenPrefix   = "/access/v1/"
	evaluationPath  = authzenPrefix + "evaluation"
	evaluationsPath = authzenPrefix + "evaluations"
)

var errIncomplete = badRequest(`an evaluation needs all of {"subject":{"type":…,"id":…},"action":{"name":…},"resource":{"type":…,"id":…}}, and any properties are an object`)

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

// translate makes a proposal of an evaluation. It never has an id: a gateway reads
// only the boolean, and would take the answer to a duplicate for a new permit.
func (c *call) translate(e map[string]any) (agentvector.Proposal, error) {
	complete := true
	part := func(entity, key string) any { fields, _ := e[entity].(map[string]any); return fields[key] }
	text := func(entity, key string) string {
		text, _ := part(entity, key).(string)
		complete = complete && text != ""
		return text
	}
	properties := func(entity string) map[string]any {
		fields, ok := part(entity, "properties").(map[string]any)
		complete = complete && (ok || part(entity, "properties") == nil)
		return fields
	}
	p := agentvector.Proposal{Actor: text("subject", "id"), Kind: text("action", "name"), Args: map[string]any{}, Labels: map[string]string{}}
	_, resourceType, resource := text("subject", "type"), text("resource", "type"), text("resource", "id")
	maps.Copy(p.Args, properties("resource"))
	agree := true
	set := func(key string, value any) {
		agree = agree && (p.Args[key] == nil || reflect.DeepEqual(p.Args[key], value))
		p.Args[key] = value
	}
	for key, value := range properties("action") {
		set(key, value)
	}
	if name := resourceArgument(c.ledger.State().Kind(p.Kind), resourceType, p.Args); name != "" {
		set(name, resource)
	} else if label := resourceType + ":" + resource; kernel.ValidName(label) {
		p.Labels["resource"] = label
	}
	if request := c.r.Header.Get("X-Request-ID"); kernel.ValidName(request) {
		p.Labels["request"] = request
	}
	switch {
	case !complete:
		return p, errIncomplete
	case !agree:
		return p, invalid(errors.New("it gives two values for one argument"))
	}
	return p, nil
}

// resourceArgument returns the argument that a resource's id fills: the one that its
// type names, or else the only required text that the properties leave out.
func resourceArgument(kind *kernel.Kind, resourceType string, given map[string]any) string {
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
	e, err := c.object()
	if err != nil {
		return err
	}
	return c.evaluate(e)
}

func (c *call) evaluate(e map[string]any) error {
	d, err := c.evaluateOne(e)
	// Arguments that do not fit the kind are a well-formed request, whose answer is no.
	if err == nil || errors.Is(err, ledger.ErrInvalid) && !errors.Is(err, errIncomplete) {
		return c.reply(evaluatedOf(d, err), nil)
	}
	return err
}

func (c *call) evaluateOne(e map[string]any) (agentvector.Decision, error) {
	p, err := c.translate(e)
	if err != nil {
		return agentvector.Decision{}, err
	}
	return c.kernel.Propose(c.ctx, p)
}

func (c *call) evaluations() error {
	in, err := c.object()
	if err != nil {
		return err
	}
	options, _ := in["options"].(map[string]any)
	stops, stopAt := true, false
	switch options["evaluations_semantic"] {
	case nil, "execute_all":
		stops = false
	case "deny_on_first_deny":
	case "permit_on_first_permit":
		stopAt = true
	default:
		return badRequest("evaluations_semantic is execute_all, deny_on_first_deny or permit_on_first_permit")
	}
	all, err := withDefaults(in)
	if err != nil {
		return err
	} else if len(all) == 0 {
		return c.evaluate(in)
	}
	c.countExpense()
	var results []jsontext.Value
	if !stops {
		results = c.each(len(all), func(i int) (agentvector.Proposal, error) { return c.translate(all[i]) }, evaluatedOf)
	}
	// One at a time, so that nothing after the deciding item is recorded or charged.
	for i := 0; stops && i < len(all); i++ {
		d, err := c.evaluateOne(all[i])
		results, stops = append(results, marshal(evaluatedOf(d, err))), d.Allowed() != stopAt && !api.Passing(err)
	}
	return c.reply(map[string]any{"evaluations": results}, nil)
}

// withDefaults returns a request's evaluations, each with what it leaves to the request.
func withDefaults(in map[string]any) ([]map[string]any, error) {
	items, ok := in["evaluations"].([]any)
	if !ok && in["evaluations"] != nil {
		return nil, badRequest("evaluations must be a list")
	} else if len(items) > maxBatch {
		return nil, errLongBatch
	}
	all := make([]map[string]any, len(items))
	for i, item := range items {
		if all[i], ok = item.(map[string]any); !ok {
			return nil, errIncomplete
		}
	}
	// A short request must not stand for a long one.
	repeated := 0
	for _, key := range []string{"subject", "action", "resource"} {
		size := len(marshal(in[key]))
		for _, e := range all {
			if e[key] == nil {
				e[key], repeated = in[key], repeated+size
			}
		}
	}
	if repeated > intake.MaxLine {
		return nil, fmt.Errorf("%w: its defaults, repeated for each evaluation, come to over %d MiB", api.ErrTooLarge, intake.MaxLine>>20)
	}
	return all, nil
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
