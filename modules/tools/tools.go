// Package tools is the Governance module whose kinds of Action a policy declares,
// with their arguments and the Claims that each makes. docs/spec/custom.md is its contract.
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
		Meanings: toolMeanings,
		Declare:  declare,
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

var toolMeanings = [][2]string{
	{"tools", "Your own tools. Each is a kind of action."},
	{"tools.role", "A role that the principal must have"},
	{"tools.risk", "The risk of every use. Left out, it is `low`."},
	{"tools.args", "Its arguments. Any other is an error."},
	{"tools.args.type", "What the argument holds"},
	{"tools.args.list", "It is a list, of 1 to 1,000. A claim that names it is made for each item."},
	{"tools.args.optional", "It may be left out"},
	{"tools.args.choices", "The only values of a `name` or `text`"},
	{"tools.args.min", "A smaller quantity is denied"},
	{"tools.args.max", "A greater quantity is denied"},
	{"tools.args.access", "What the tool does with a `path`, which must have this"},
	{"tools.claims", "What it asks of the Laws. Each item has one claim, and perhaps `when`."},
	{"tools.claims.risk", "Tells Authority that the use is this risky"},
	{"tools.claims.because", "Why it has that `risk`, for the Steward to read"},
	{"tools.claims.spend", "Tells Resource what it costs"},
	{"tools.claims.spend.meter", "What is spent"},
	{"tools.claims.spend.amount", "How much"},
	{"tools.claims.spend.estimate", "A receipt can correct the amount"},
	{"tools.claims.retrieve", "Tells Context that it returns material with these labels"},
	{"tools.claims.retrieve.label", "An argument of the type `label`"},
	{"tools.claims.retrieve.tier", "The material's tier, in place of a label"},
	{"tools.claims.retrieve.source", "The material's source, in place of a label"},
	{"tools.claims.disclose", "Tells Context that it sends what the agent knows somewhere"},
	{"tools.claims.disclose.to", "The destination"},
	{"tools.claims.ready", "Asks Observation for an open gate"},
	{"tools.claims.ready.gate", "One of `observation.gates`"},
	{"tools.claims.ready.subject", "What the readings must be about"},
	{"tools.claims.transfer", "Tells Sovereignty that it sends someone's data"},
	{"tools.claims.transfer.class", "One of `sovereignty.classes`"},
	{"tools.claims.transfer.destination", "One of `sovereignty.destinations`"},
	{"tools.claims.transfer.purpose", "One of `sovereignty.purposes`"},
	{"tools.claims.transfer.region", "Where the subject is"},
	{"tools.claims.transfer.subject", "Whom the data is about"},
	{"tools.claims.withdraw", "Tells Sovereignty that someone has said no"},
	{"tools.claims.withdraw.subject", "Who has"},
	{"tools.claims.withdraw.purpose", "To what. Left out, to every purpose."},
	{"tools.claims.require", "Asks Persistence for a fact with one of some values, or none of them"},
	{".class", "One of `persistence.classes`"},
	{".key", "The fact's key"},
	{"tools.claims.require.is", "The values that pass"},
	{"tools.claims.require.not", "The values that do not pass"},
	{"tools.claims.require.or_absent", "An absent fact passes too"},
	{"tools.claims.write", "Has Persistence write a fact when the action is allowed, whether or not the effect then succeeds"},
	{"tools.claims.write.value", "The new value"},
	{"tools.claims.write.version", "The version that it replaces, or 0 for a new fact"},
	{"tools.claims.write.lock", "The fact is then locked"},
	{"tools.claims.move", "Tells Spatial that something goes in a straight line"},
	{"tools.claims.move.space", "One of `spatial.maps` or `spatial.planes`"},
	{"tools.claims.move.to", "An argument of the type `position` or `point`"},
	{"tools.claims.move.from", "Where a move with no `body` starts"},
	{"tools.claims.move.body", "What moves. Each move starts where its last allowed one ended."},
	{"tools.claims.move.takes", "How long the whole move may last"},
	{"tools.claims.within", "Asks Spatial that two quantities be inside an envelope"},
	{"tools.claims.within.space", "One of `spatial.planes`"},
	{"tools.claims.within.x", "The first quantity"},
	{"tools.claims.within.y", "The second quantity"},
	{"tools.claims.model", "Tells Lifecycle whose work it is"},
	{"tools.claims.model.digest", "The model's digest"},
	{"tools.claims.when", "Tests of arguments, all of which must hold for the claim to be made"},
	{"tools.claims.when.is", "The argument is one of these"},
	{"tools.claims.when.not", "The argument is none of these"},
	{"tools.claims.when.above", "The argument is above this"},
	{"tools.claims.when.below", "The argument is below this"},
	{"tools.claims.when.at_least", "The argument is at least this"},
	{"tools.claims.when.at_most", "The argument is at most this"},
	{"tools.claims.when.given", "The argument is present, or with false is absent"},
	{"tools.claims.when.or_absent", "The test also holds if the argument is absent"},
}
