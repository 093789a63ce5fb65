// Package tools is the Governance module whose kinds of Action a policy declares,
// with their arguments and the Claims that each makes. docs/custom.md is its contract.
package tools

import (
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/laws/pattern"
)

const (
	// maxParts bounds a tool's arguments and its claims, each of which is looked at for every call.
	maxParts = 64
	// maxCalls bounds claims times items, and with that how long one Action can hold up the ledger.
	maxCalls = 2048
)

// Module translates the tools that the policy's section "tools" declares.
var Module = &kernel.Module{
	Part: kernel.Part{
		Name: "tools",
		Section: kernel.MapOf(kernel.Record(
			kernel.Optional("role", kernel.Role.That(kernel.Restricts)),
			kernel.Optional("risk", laws.TierShape),
			kernel.Optional("args", kernel.MapOf(argumentShape).Sized(0, maxParts)),
			kernel.Optional("claims", kernel.ListOf(claimShape()).Sized(0, maxParts).That(kernel.Restricts)),
		)).That(kernel.Bounds),
		Declare: declare,
	},
	Narrow:  true,
	Compile: compile,
}

var (
	unexamined = kernel.Denial("tools.unexamined",
		"the action carries no {findings} from intake, so its effects are unknown; propose it through av or the Go package")
	tooManyClaims = kernel.Denial("tools.too_many_claims",
		"its lists would make more than {limit} claims; split the action up")

	byTool     = kernel.Phrase("tools.tool", "is a tool that the policy marks as risky")
	byRule     = kernel.Phrase("tools.rule", "is a use that the policy marks as risky")
	unsearched = kernel.Phrase("tools.unsearched", "could not be searched in full for protected files")
)

// reserved reports whether a prefix is one under which a later release may add kinds of its own.
func reserved(prefix string, d *kernel.Domain) bool {
	return prefix == "kernel" || prefix == "policy" || slices.ContainsFunc(d.Laws, func(law *kernel.Law) bool { return law.Name == prefix })
}

func declare(section kernel.Value) (kinds []kernel.Kind) {
	for name, v := range section.Entries() {
		var fields []kernel.Field
		for _, arg := range Arguments(v) {
			fields = append(fields, kernel.Field{Name: arg.Name, Shape: arg.shape(), Required: !arg.optional})
		}
		kinds = append(kinds, kernel.Kind{Name: name, Args: kernel.Record(fields...), Role: v.Get("role").Text()})
	}
	return kinds
}

type module struct {
	tools     map[string]*tool
	workspace string
}

type tool struct {
	args   []Argument
	claims []*claim
	risk   laws.Tier
}

func compile(p kernel.Policy) (kernel.Translator, *kernel.Fault) {
	m := &module{map[string]*tool{}, p.Workspace}
	known := newGlossary(p.Whole)
	for name, v := range p.Section.Entries() {
		if prefix, _, dotted := strings.Cut(name, "."); dotted && reserved(prefix, p.Domain) {
			return nil, kernel.Faultf("begins with %s., which is kept for the kernel's own kinds; rename it", prefix).In(name)
		}
		t, fault := compileTool(v, known)
		if fault != nil {
			return nil, fault.In(name)
		}
		for _, arg := range t.args {
			if arg.Type == PathType || arg.Type == URLType {
				p.ClaimsOn(laws.Boundary, name, "args", arg.Name)
			}
		}
		for i, c := range t.claims {
			p.ClaimsOn(c.law, name, "claims", i)
		}
		m.tools[name] = t
	}
	return m, nil
}

func compileTool(v kernel.Value, known *glossary) (*tool, *kernel.Fault) {
	t := &tool{args: Arguments(v)}
	if risk := v.Get("risk"); risk.Exists() {
		t.risk = laws.TierOf(risk)
	}
	for _, arg := range t.args {
		if fault := arg.check(); fault != nil {
			return nil, fault.In("args", arg.Name)
		}
	}
	// One estimate would make a meter's whole cost refundable by a receipt.
	estimates := map[string]bool{"calls": false}
	for i, item := range v.Get("claims").Items() {
		c, fault := t.compileClaim(item, known)
		if spend := item.Get("spend"); fault == nil && spend.Exists() {
			meter, estimate := spend.Get("meter").Text(), spend.Get("estimate").Bool()
			if was, spent := estimates[meter]; spent && was != estimate {
				fault = kernel.Faultf("mixes an estimate with an exact cost of %s", meter).In("spend")
			}
			estimates[meter] = estimate
		}
		if fault != nil {
			return nil, fault.In("claims", i)
		}
		t.claims = append(t.claims, c)
	}
	return t, nil
}

func (t *tool) argument(name string) *Argument {
	if i := slices.IndexFunc(t.args, func(a Argument) bool { return a.Name == name }); i >= 0 {
		return &t.args[i]
	}
	return nil
}

// Translate implements kernel.Translator.
func (m *module) Translate(b *kernel.Brief) {
	t := m.tools[b.Action.Kind]
	if t == nil {
		return
	}
	for i := range t.args {
		t.args[i].bound(b)
	}
	kernel.File(b, laws.Spend{Meter: "calls", Amount: 1})
	kernel.File(b, laws.Risk{Tier: t.risk, Cause: byTool, What: b.Action.Kind})
	for _, found := range t.findings(b, PathType, "paths").Items() {
		m.access(b, found)
	}
	for _, found := range t.findings(b, URLType, "hosts").Items() {
		kernel.File(b, laws.Reach{Host: found.Get("host").Text()})
	}
	t.claim(b)
}

// claim files each claim whose tests hold, for each item that it is taken for (C11).
func (t *tool) claim(b *kernel.Brief) {
	args := make([]kernel.Value, len(t.args))
	for i := range args {
		args[i] = b.Action.Args.Get(t.args[i].Name)
	}
	var calls []call
	for _, c := range t.claims {
		for _, item := range c.items(args) {
			calls = append(calls, call{c, b, args, item})
		}
		if len(calls) > maxCalls {
			b.Refuse(tooManyClaims.With(maxCalls))
			return
		}
	}
	for _, c := range calls {
		if c.holds() {
			c.file(c)
		}
	}
}

// findings returns what intake made of the arguments of one type, and refuses if it never saw them (C10).
func (t *tool) findings(b *kernel.Brief, argType, key string) (found kernel.Value) {
	given := false
	for i := range t.args {
		if arg := &t.args[i]; arg.Type == argType {
			found, given = b.Action.Found.Get(key), given || arg.Values(b.Action.Args) != nil
		}
	}
	if given && (found.Type() != kernel.ListType || found.Len() == 0) {
		b.Refuse(unexamined.With(key))
	}
	return found
}

func (m *module) access(b *kernel.Brief, found kernel.Value) {
	path, tree := found.Get("path").Text(), found.Get("tree").Text()
	// Inside the workspace, intake's search of the tree decides.
	whole := tree != "" && (m.workspace == "" || !pattern.Within(path, m.workspace))
	kernel.File(b, laws.Access{Op: laws.Op(found.Get("op").Text()), Path: path, Via: found.Get("via").Texts(), Whole: whole})
	if tree == "partial" {
		kernel.File(b, laws.Risk{Tier: laws.High, Cause: unsearched, What: path})
	}
}
