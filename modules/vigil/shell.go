package vigil

import (
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/laws/pattern"
)

// ExecKind is the Shell module's kind of Action.
const ExecKind = "shell.exec"

// fixedTier is one that a lower layer may not add, since it stands in for another that may be stricter.
var fixedTier = laws.TierShape.That(kernel.Same)

// Shell claims the risk of every program that a command may run.
var Shell = &kernel.Module{
	Part: kernel.Part{
		Name: "shell",
		Section: kernel.Record(
			kernel.Optional("programs", kernel.ListOf(kernel.Name)),
			kernel.Optional("commands", kernel.ListOf(ruleShape)),
			kernel.Optional("trusted_code", laws.Scopes),
			kernel.Optional("confined", kernel.Record(
				kernel.Optional(unreadable, fixedTier), kernel.Optional(outsideCode, fixedTier), kernel.Optional(unknownProgram, fixedTier))),
			kernel.Required("risks", tiers(workspaceCode, outsideCode, unreadable, unknownProgram,
				"destroy", "plant", "privilege", "system", "publish", "push", "environment", "credential")),
		),
		Meanings: shellMeanings,
		Kinds:    []kernel.Kind{{Name: ExecKind, Finds: "command", Args: kernel.Record(kernel.Required("command", kernel.Text), cwdArg)}},
	},
	Narrow:  true,
	Compile: compileShell,
}

// The hazards that this module treats apart. Intake names the rest.
const (
	workspaceCode  = "workspace_code"
	outsideCode    = "outside_code"
	unknownProgram = "unknown_program"
	unreadable     = "unreadable"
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
	trusted   *pattern.Paths
	risks     kernel.Value
	confined  kernel.Value // the risks that are otherwise in a sandbox
}

func compileShell(p kernel.Policy) (kernel.Translator, *kernel.Fault) {
	s := &shell{workspace: p.Workspace, rules: map[string][]rule{}, risks: p.Section.Get("risks"), confined: p.Section.Get("confined")}
	var fault *kernel.Fault
	if s.trusted, fault = pattern.CompilePaths(p.Section.Get("trusted_code"), pattern.Exact); fault != nil {
		return nil, fault.In("trusted_code")
	}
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
	// An empty list is a command that runs nothing, such as a comment.
	commands := b.Action.Found.Get("commands")
	if commands.Type() != kernel.ListType {
		b.Refuse(unexamined.With("commands"))
	}
	kernel.File(b, laws.Risk{Tier: laws.Low})
	for _, found := range commands.Items() {
		s.translate(b, found)
	}
}

func (s *shell) translate(b *kernel.Brief, found kernel.Value) {
	words := found.Get("words").List()
	what := show(words)
	var ruled match
	if len(words) > 0 {
		program := show(words[:1])
		if s.programs != nil && !s.programs[program] && !found.Get("builtin").Bool() {
			b.Refuse(unlistedProgram.With(program))
		}
		if ruled = matchRules(s.rules[program], words); ruled.fit != misses {
			kernel.File(b, laws.Risk{Tier: ruled.tier, Cause: byRule, What: what})
		}
	}
	hazard := func(kind, what string) {
		switch {
		case kind == governor:
			b.Refuse(commandsGovernor.With(what))
		case !ruled.waives(kind, words):
			tier := s.risks.Get(kind)
			if other := s.confined.Get(kind); other.Exists() && confined(b) {
				tier = other
			}
			kernel.File(b, laws.Risk{Tier: laws.TierOf(tier), Cause: "shell." + kind, What: what})
		}
	}
	for _, v := range found.Get("hazards").Items() {
		hazard(v.Get("kind").Text(), v.Get("detail").Text())
	}
	if runs := found.Get("runs").Texts(); slices.ContainsFunc(runs, s.untrusted) {
		hazard(outsideCode, what)
	} else if runs != nil {
		hazard(workspaceCode, what)
	}
}

func (s *shell) untrusted(path string) bool {
	if !pattern.Clean(path) {
		return true
	}
	_, trusted := s.trusted.Match(path)
	return !trusted && !inside(path, s.workspace)
}

const (
	// unknownWord is shown for a word that intake could not know, or did not keep.
	unknownWord = "…"
	// shownWords keeps a Verdict on an expanded glob short.
	shownWords = 16
)

func show(words []kernel.Value) string {
	var texts []string
	for i, word := range words[:min(len(words), shownWords+1)] {
		if known(word) && i < shownWords {
			texts = append(texts, word.Text())
		} else {
			texts = append(texts, unknownWord)
		}
	}
	return strings.Join(texts, " ")
}

// A word is its text, false if it cannot be known, or true if it held a secret.
func known(word kernel.Value) bool    { return word.Type() == kernel.StringType }
func withheld(word kernel.Value) bool { return word.Bool() }

var shellMeanings = [][2]string{
	{"shell", "Judges the programs that a command would run"},
	{"shell.programs", "If given, the only programs that may run, apart from the shell's builtins"},
	{"shell.commands", "Rules that are tried on every program that a command would run"},
	{"shell.commands.match", "A program and some of its words, perhaps with a last `*`"},
	{"shell.commands.risk", "The risk of a command that fits"},
	{"shell.trusted_code", "Where code counts as the workspace's own"},
	{"shell.confined", "The risks that take the place of those in `risks` under `av confine`"},
	{"shell.risks", "The risk of each thing that a command may do"},
	{".workspace_code", "Running the workspace's own code, as building and testing do"},
	{".outside_code", "Running code from outside the workspace"},
	{".unreadable", "Code, a path or a host that cannot be known"},
	{".unknown_program", "A program or subcommand that is not known"},
	{"shell.risks.destroy", "Losing work, as `rm -r`, `git reset --hard` and a forced push do"},
	{"shell.risks.plant", "Leaving code to run later, as `crontab` does"},
	{"shell.risks.privilege", "Gaining privilege, as `sudo` does"},
	{"shell.risks.system", "Changing the machine, as `apt install` and `docker run` do"},
	{"shell.risks.publish", "Changing a remote service, as `npm publish` and `terraform apply` do"},
	{"shell.risks.push", "An ordinary `git push`"},
	{"shell.risks.environment", "Printing every variable"},
	{"shell.risks.credential", "Printing or sending a secret that is in no file"},
}
