package vigil

import (
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

var ruleShape = kernel.Record(kernel.Required("match", kernel.Text), kernel.Required("risk", laws.TierShape))

// rule sets the risk of a parsed command. It raises a risk on a loose fit and
// lowers one only on a close fit, so that rewording a command never gains anything.
type rule struct {
	words []string
	open  bool // it ended in *, for any further words
	tier  laws.Tier
}

func readRule(v kernel.Value) (rule, *kernel.Fault) {
	r := rule{tier: laws.TierOf(v.Get("risk"))}
	r.words = strings.FieldsFunc(v.Get("match").Text(), func(c rune) bool { return c == ' ' })
	if n := len(r.words); n > 1 && r.words[n-1] == "*" {
		r.words, r.open = r.words[:n-1], true
	}
	if len(r.words) == 0 || slices.ContainsFunc(r.words, func(w string) bool { return strings.ContainsAny(w, "*\"'|;&\t\n") }) {
		return r, kernel.Faultf("must be one command's words, unquoted, with * only as a last word of its own")
	}
	return r, checkProgram(r.words[0])
}

// checkProgram refuses a name that intake would never give, so no rule is silently idle.
func checkProgram(name string) *kernel.Fault {
	if strings.ContainsAny(name, "/ *ABCDEFGHIJKLMNOPQRSTUVWXYZ") {
		return kernel.Faultf("must name the program alone, in lower case and without its directory")
	}
	return nil
}

// fit is how closely a rule matches a command.
type fit uint8

const (
	misses   fit = iota
	contains     // the rule's words are among the command's in order, or may be
	begins       // the command begins with them
	equals       // and has no more, unless the rule is open
)

func (r rule) fit(words []kernel.Value) fit {
	next, straight, otherVerb := 0, true, false
	for i, word := range words {
		switch {
		case next == len(r.words):
		case word.Text() == r.words[next]:
			next++
		case known(word):
			straight = false
			otherVerb = otherVerb || next == 1 && !flag(word.Text()) && !flag(words[i-1].Text())
		// After "git commit", no unknown word can make it "git push".
		case withheld(word) || !otherVerb || next > 1 || flag(r.words[next]):
			return contains
		}
	}
	switch {
	case next < len(r.words):
		return misses
	case !straight:
		return contains
	case r.open || len(words) == len(r.words):
		return equals
	}
	return begins
}

func flag(word string) bool { return strings.HasPrefix(word, "-") }

// match is what all the rules together say about one command.
type match struct {
	fit  fit
	tier laws.Tier
}

// matchRules takes the highest risk among the rules that count.
func matchRules(rules []rule, words []kernel.Value) (m match) {
	counted(rules, words, func(i int, f fit) { m = match{max(m.fit, f), max(m.tier, rules[i].tier)} })
	return m
}

// counted visits the rules that fit. One that the command begins with displaces any shorter one that it extends.
func counted(rules []rule, words []kernel.Value, visit func(int, fit)) {
	longest := 0
	for _, r := range rules {
		if r.fit(words) >= begins {
			longest = max(longest, len(r.words))
		}
	}
	for i, r := range rules {
		if f := r.fit(words); f == contains || f >= begins && len(r.words) == longest {
			visit(i, f)
		}
	}
}

// Rulings returns a function that finds the positions of the policy's shell.commands that fit
// one of the commands in an Action's findings, which it knows by what a Claim calls it.
func Rulings(policy kernel.Value) func(found kernel.Value, what string) []int {
	rules, positions := map[string][]rule{}, map[string][]int{}
	for i, v := range policy.Get("shell").Get("commands").Items() {
		if r, fault := readRule(v); fault == nil {
			rules[r.words[0]], positions[r.words[0]] = append(rules[r.words[0]], r), append(positions[r.words[0]], i)
		}
	}
	return func(found kernel.Value, what string) (fitting []int) {
		for _, command := range found.Get("commands").Items() {
			if words := command.Get("words").List(); len(words) > 0 && show(words) == what {
				program := show(words[:1])
				counted(rules[program], words, func(i int, _ fit) { fitting = append(fitting, positions[program][i]) })
			}
		}
		return fitting
	}
}

// waives reports whether the rules' risk stands in for a hazard's.
func (m match) waives(hazard string, words []kernel.Value) bool {
	switch hazard {
	case unknownProgram, workspaceCode:
		return m.fit >= begins
	case outsideCode:
		// A rule names a program, and any file anywhere can take that name.
		return false
	case unreadable:
		// Or any path could be kept from the Boundary Law, by putting it in a variable.
		if slices.ContainsFunc(words, func(word kernel.Value) bool { return !known(word) && !withheld(word) }) {
			return false
		}
	}
	return m.fit == equals
}
