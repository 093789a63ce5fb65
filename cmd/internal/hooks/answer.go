package hooks

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// verdict is what a host should do with a call. The zero verdict denies.
type verdict int

const (
	deny verdict = iota
	halt         // deny, and end the agent's run
	ask          // put it to the person at the host
	pass         // leave it to the host's own rules
)

// maxReasons is as many as a prompt has room for.
const maxReasons = 5

// answer is a verdict, with its reason for the model or the person.
type answer struct {
	verdict verdict
	reason  string
	permits []permit
}

func has(d agentvector.Decision, codes ...string) bool {
	return slices.ContainsFunc(d.Verdicts, func(v kernel.Verdict) bool { return slices.Contains(codes, v.Code) })
}

// halting returns the Verdict by which the agent can do nothing more until a Steward acts.
func halting(d agentvector.Decision) (kernel.Verdict, bool) {
	for _, v := range d.Verdicts {
		switch v.Code {
		case "authority.halted", "authority.deadline", "resource.halted", "resource.gauge_halted":
			return v, !d.Allowed()
		}
	}
	return kernel.Verdict{}, false
}

func halts(d agentvector.Decision) bool {
	_, found := halting(d)
	return found
}

func cite(v kernel.Verdict) string {
	return cli.Clean(kernel.Clip(v.Reason(), 1000)) + " [" + v.Code + "]"
}

func denial(d agentvector.Decision) answer {
	if v, found := halting(d); found {
		return answer{verdict: halt, reason: fmt.Sprintf("av stopped this run (Event %d): %s. Make no further calls.", d.Seq, cite(v))}
	}
	return answer{reason: fmt.Sprintf("av denied this (Event %d): %s", d.Seq, cite(d.Verdicts[0]))}
}

func unreadable(e *event, err error) answer {
	return answer{reason: fmt.Sprintf("av denied this call of %s, which it cannot read: %s", cli.Clean(asName(e.tool)), explain(err))}
}

func queued(waiting []agentvector.Decision) bool {
	return slices.ContainsFunc(waiting, func(d agentvector.Decision) bool { return has(d, "authority.queued") })
}

func (e *event) canAsk(waiting []agentvector.Decision) bool {
	return e.host.Asks && e.attended && !queued(waiting)
}

// escalation says why a call waits, and what to do about it.
func (g *Guard) escalation(e *event, waiting []agentvector.Decision) answer {
	var reasons, ids, commands []string
	for _, d := range waiting {
		wait, _ := laws.Wait(d.Verdicts)
		for _, v := range d.Verdicts {
			if v.Decision == agentvector.Escalate && v != wait && !slices.Contains(reasons, cite(v)) {
				reasons = append(reasons, cite(v))
			}
		}
		command := "av approve " + d.Approval
		if store, err := syntax.Quote(g.store, syntax.LangBash); err == nil && g.store != "" {
			command += " --store " + store
		}
		ids, commands = append(ids, d.Approval), append(commands, command)
	}
	if more := len(reasons) - maxReasons; more > 0 {
		reasons = append(reasons[:maxReasons], fmt.Sprintf("and %d more, which av approvals lists", more))
	}
	why, id := strings.Join(reasons, "; "), strings.Join(ids, ", ")
	switch {
	case e.canAsk(waiting):
		return answer{verdict: ask, reason: fmt.Sprintf("av (approval %s): %s", id, why)}
	case queued(waiting):
		return answer{reason: fmt.Sprintf("av queued this as approval %s, since nobody is attending [authority.queued]: %s. "+
			"Go on with other work, and do not look for another way to do this. Once a person has approved it, the same call will pass.", id, why)}
	}
	return answer{reason: fmt.Sprintf("av holds this as approval %s: %s. Ask the user to run `%s` in a terminal of their own, "+
		"or to use av console; you cannot approve it yourself. Then make exactly the same call again.", id, why, strings.Join(commands, "; "))}
}
