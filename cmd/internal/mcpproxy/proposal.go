package mcpproxy

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/toolcall"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/vigil"
)

// promptPrefix begins the name under which a prompt is judged as a tool.
const promptPrefix = "prompts/"

// policy is the one in force.
type policy struct{ kernel.Value }

func (p policy) tool(kind string) kernel.Value { return p.Get("tools").Get(kind) }

// guesses reports whether the Domain Law has a kind for tools that are not declared.
func (p policy) guesses() bool {
	domain := domainlaws.Named(p.Get("domain").Text())
	return domain != nil && slices.Contains(domain.Modules, vigil.Agent)
}

// proposal returns the action that a request stands for.
func (r *relay) proposal(ctx context.Context, x *exchange) (none agentvector.Proposal, err error) {
	var rules policy
	if rules.Value, err = toolcall.Policy(ctx, r.Kernel); err != nil {
		return none, err
	}
	if x.Method == readResource {
		return r.resource(ctx, rules, get[string](x.params, "uri"))
	}
	name, input := get[string](x.params, "name"), get[object](x.params, "arguments")
	if input == nil {
		input = object{}
	}
	switch {
	case !kernel.ValidName(name):
		return none, invalidf("its name must be %s", kernel.NameRule)
	case x.Method == getPrompt:
		return r.tool(ctx, rules, r.Server.kind(promptPrefix+name), input, "")
	case reserved(name):
		return none, invalidf("the name %q is kept for the server's resources and prompts", name)
	}

	kind := r.Server.kind(name)
	// Only what the section tools declares has a bare name, and no server may borrow another's declaration.
	if !rules.tool(kind).Exists() && rules.tool(name).Exists() && !strings.HasPrefix(name, "mcp.") {
		kind = name
	}
	definitions, err := r.definitions(ctx, x, name)
	if err != nil {
		return none, err
	}
	if pins := pinsOf(rules.tool(kind)); pins != nil {
		odd := slices.IndexFunc(definitions, func(d definition) bool { return !slices.Contains(pins, d.digest) })
		return r.tool(ctx, rules, kind, input, definitions[max(odd, 0)].digest)
	}
	if rules.guesses() || rules.tool(kind).Exists() { // any other is denied, changed or not
		if err := r.recognise(ctx, rules, definitions); err != nil {
			return none, err
		}
	}
	return r.tool(ctx, rules, kind, input, definitions[0].digest)
}

func reserved(tool string) bool { return tool == readResource || strings.HasPrefix(tool, promptPrefix) }

func (r *relay) tool(ctx context.Context, rules policy, kind string, input object, digest string) (agentvector.Proposal, error) {
	declared := rules.tool(kind)
	switch {
	case declared.Exists():
		args, err := convert(declared, input, digest)
		if err == nil && rules.guesses() {
			err = r.guard(ctx, rules, kind, input)
		}
		return r.as(kind, args), err
	case rules.guesses():
		args, err := r.guess(rules, kind, input)
		return r.as(vigil.ToolKind, args), err
	}
	return r.as(kind, input), nil // which the kernel denies, and records
}

func (r *relay) resource(ctx context.Context, rules policy, uri string) (none agentvector.Proposal, err error) {
	if uri == "" || toolcall.Trim(uri) != uri || strings.ContainsFunc(uri, unicode.IsControl) {
		return none, invalidf("its uri must be text with no control character, and no space or quote around it")
	}
	scheme, _, _ := strings.Cut(fold(uri), ":")
	switch {
	case !rules.guesses(): // there is no kind for a file or a fetch
	case scheme == "http" || scheme == "https":
		return r.as(vigil.FetchKind, agentvector.Args{"url": uri}), nil
	case scheme == "file":
		u, err := url.Parse(uri)
		if err != nil || strings.ContainsAny(uri, `?#\`) {
			return none, invalidf(`servers disagree on which file such a URI names; write file:///PATH, with any ?, #, %% or \ escaped`)
		}
		if err := checkPath(u.Path); err != nil {
			return none, invalidf("its uri %w", err)
		}
		if u.Host == "" || fold(u.Host) == "localhost" {
			return r.as(vigil.ReadKind, agentvector.Args{"path": u.Path}), nil
		}
		// Some servers take the host for the first name of a relative path.
		if kind := r.Server.kind(readResource); !rules.tool(kind).Exists() {
			return r.tool(ctx, rules, kind, object{"uri": uri, "path": u.Host + u.Path}, "")
		}
	}
	return r.tool(ctx, rules, r.Server.kind(readResource), object{"uri": uri}, "")
}
