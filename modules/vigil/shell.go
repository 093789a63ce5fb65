package vigil

import (
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// ExecKind is the Shell module's kind of Action.
const ExecKind = "shell.exec"

// Shell claims the risk of every program that a command may run.
var Shell = &kernel.Module{
	Part: kernel.Part{
		Name: "shell",
		Section: []kernel.Field{
			kernel.Optional("programs", kernel.ListOf(kernel.Name)),
			kernel.Optional("commands", kernel.ListOf(ruleShape)),
			kernel.Required("risks", tiers(workspaceCode, outsideCode, unreadable, unknownProgram,
				"destroy", "plant", "privilege", "system", "publish", "push", "environment", "credential")),
		},
		Kinds: []kernel.Kind{{Name: ExecKind, Args: kernel.Record(kernel.Required("command", kernel.Text), cwdArg)}},
	},
	Compile: compileShell,
}

// The hazards that this module treats apart. Intake names the rest.
const (
	workspaceCode  = "workspace_code"
	outsideCode    = "outside_code"
	unreadable     = "unreadable"
	unknownProgram = "unknown_program"
	governor       = "governor"
)

// A hazard's cause is "shell." and its name.
var (
	_ = kernel.Phrase("shell.workspace_code", "runs the workspace's own code")
	_ = kernel.Phrase("shell.outside_code", "runs code from outside the workspace")
	_ = kernel.Phrase("shell.unreadable", "has effects that cannot be known without running it")
	_ = kernel.Phrase("shell.unknown_program", "is not a command whose effects are known")
	_ = kernel.Phrase("shell.destroy", "can destroy work")
	_ = kernel.Phrase("shell.plant", "leaves code to run later")
	_ = kernel.Phrase("shell.privilege", "gains privilege")
	_ = kernel.Phrase("shell.system", "changes the machine")
	_ = kernel.Phrase("shell.publish", "changes a remote service")
	_ = kernel.Phrase("shell.push", "pushes commits")
	_ = kernel.Phrase("shell.environment", "prints the environment")
	_ = kernel.Phrase("shell.credential", "reveals a credential")

	byRule = kernel.Phrase("shell.rule", "matches a rule in shell.commands")
)

var (
	commandsGovernor = kernel.Denial("shell.governor",
		"\"{what}\" would command the agent's own governor, which only a Steward may do")
	unlistedProgram = kernel.Denial("shell.unlisted_program",
		"{program} is not in shell.programs; use a listed program, or ask a Steward to add it")
)

type shell struct {
	workspace string
	programs  map[string]bool // nil permits all
	rules     map[string][]rule
	risks     kernel.Value
}

func compileShell(p kernel.Policy) (kernel.Translator, *kernel.Fault) {
	s := &shell{workspace: p.Workspace, rules: map[string][]rule{}, risks: p.Section.Get("risks")}
	if list := p.Section.Get("programs"); list.Exists() {
		s.programs = map[string]bool{}
		for i, program := range list.Texts() {
			if fault := checkProgram(program); fault != nil {
				return nil, fault.In("programs", i)
			}
			s.programs[program] = true
		}
	}
	for i, v := range p.Section.Get("commands").Items() {
		r, fault := readRule(v)
		if fault != nil {
			return nil, fault.In("commands", i, "match")
		}
		s.rules[r.words[0]] = append(s.rules[r.words[0]], r)
	}
	return s, nil
}

// Translate implements kernel.Translator.
func (s *shell) Translate(b *kernel.Brief) {
	if b.Action.Kind != ExecKind {
		return
	}
	// An empty list is a command that runs nothing, such as a comment.
	commands := b.Action.Found.Get("commands")
	if commands.Type() != kernel.ListType {
		b.Refuse(unexamined.With("commands"))
	}
	b.Claim(laws.Risk{Tier: laws.Low})
	for _, found := range commands.Items() {
		s.translate(b, found)
	}
}

func (s *shell) translate(b *kernel.Brief, found kernel.Value) {
	var words []kernel.Value
	for _, word := range found.Get("words").Items() {
		words = append(words, word)
	}
	what := show(words)
	var ruled match
	if len(words) > 0 {
		program := show(words[:1])
		if s.programs != nil && !s.programs[program] && !found.Get("builtin").Bool() {
			b.Refuse(unlistedProgram.With(program))
		}
		if ruled = matchRules(s.rules[program], words); ruled.fit != misses {
			b.Claim(laws.Risk{Tier: ruled.tier, Cause: byRule, What: what})
		}
	}
	hazard := func(kind, what string) {
		switch {
		case kind == governor:
			b.Refuse(commandsGovernor.With(what))
		case !ruled.waives(kind):
			b.Claim(laws.Risk{Tier: laws.TierOf(s.risks.Get(kind)), Cause: "shell." + kind, What: what})
		}
	}
	for _, v := range found.Get("hazards").Items() {
		kind, detail := v.Get("kind").Text(), v.Get("detail").Text()
		// Where only listed programs may run, code that cannot be read could be any.
		if kind == unreadable && s.programs != nil && len(words) == 0 {
			b.Refuse(unlistedProgram.With(unknownWord))
		}
		hazard(kind, detail)
	}
	if runs := found.Get("runs").Texts(); slices.ContainsFunc(runs, func(path string) bool { return !inside(path, s.workspace) }) {
		hazard(outsideCode, what)
	} else if runs != nil {
		hazard(workspaceCode, what)
	}
}

// unknownWord is shown for a word that intake could not know, or did not keep.
const unknownWord = "…"

func show(words []kernel.Value) string {
	texts := make([]string, len(words))
	for i, word := range words {
		if texts[i] = word.Text(); !known(word) {
			texts[i] = unknownWord
		}
	}
	return strings.Join(texts, " ")
}

func known(word kernel.Value) bool { return word.Type() == kernel.StringType }
