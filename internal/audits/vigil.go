package audits

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/modules/vigil"
)

const (
	// A tally remembers keptThings, and lists listedThings.
	keptThings   = 4096
	listedThings = 100
)

// vigilAudit lists what agents asked to do to the world.
type vigilAudit struct{ commands, files, hosts tally }

// Vigil returns a new Audit for that Domain Law.
func Vigil() kernel.Audit { return new(vigilAudit) }

// See implements kernel.Audit.
func (v *vigilAudit) See(e *kernel.Event) {
	found := e.Action.Found
	if e.Action.Kind == vigil.ExecKind {
		command := subjectOf(e.Action.Args.Get("command").Text(), "")
		if risks := risksOf(e); risks != nil {
			v.commands.add(e, command).risk = strings.Join(risks, "; ")
		} else if v.commands.index[command] != nil {
			v.commands.add(e, command) // once it is approved, no Verdict names its risk
		}
	}
	for _, access := range found.Get("paths").Items() {
		if op := laws.Op(access.Get("op").Text()); op.Changes() {
			v.files.add(e, subjectOf(access.Get("path").Text(), string(op)))
		}
	}
	for _, contact := range found.Get("hosts").Items() {
		how := "fetch"
		if contact.Get("send").Bool() {
			how = "send data"
		}
		v.hosts.add(e, subjectOf(contact.Get("host").Text(), how))
	}
}

// risksOf includes the hazards that the policy let pass, since a rule that waives too much is how incidents begin.
func risksOf(e *kernel.Event) (risks []string) {
	add := func(cause string) {
		if phrase := kernel.PhraseOf(cause); !slices.Contains(risks, phrase) {
			risks = append(risks, phrase)
		}
	}
	for _, command := range e.Action.Found.Get("commands").Items() {
		for _, hazard := range command.Get("hazards").Items() {
			add("shell." + hazard.Get("kind").Text())
		}
	}
	if risks != nil {
		return risks
	}
	for _, v := range e.Verdicts {
		if cause := v.Params.Get("cause").Text(); v.Decision != kernel.Allow && strings.HasPrefix(cause, "shell.") {
			add(cause)
		}
	}
	return risks
}

// Tables implements kernel.Audit.
func (v *vigilAudit) Tables() []kernel.Table {
	return []kernel.Table{
		v.commands.table("Risky commands", "Command", "Risk", "Commands with a known hazard, whatever the policy made of it, and those that it holds to be risky."),
		v.files.table("Files changed", "Path", "Change", "Writes and deletions that an action named. What a program does once it runs is not seen."),
		v.hosts.table("Hosts contacted", "Host", "To", "Hosts that an action named."),
	}
}

// tally counts the decisions on each thing.
type tally struct {
	things []*thing
	index  map[subject]*thing
	forgot bool
}

type subject struct{ name, how string }

func subjectOf(name, how string) subject { return subject{kernel.Clip(name, keptBytes), how} }

type thing struct {
	subject
	risk              string
	decided           [3]int64 // by Decision
	last, lastAllowed int64
}

func (t *tally) add(e *kernel.Event, s subject) *thing {
	th := t.index[s]
	if th == nil {
		if len(t.things) == keptThings {
			t.sort()
			for _, gone := range t.things[keptThings/2:] {
				delete(t.index, gone.subject)
			}
			t.things, t.forgot = t.things[:keptThings/2], true
		} else if t.index == nil {
			t.index = map[subject]*thing{}
		}
		// Without a copy, the text would keep its whole Event in memory.
		th = &thing{subject: subject{strings.Clone(s.name), strings.Clone(s.how)}}
		t.things, t.index[th.subject] = append(t.things, th), th
	}
	if th.last == e.Action.Seq {
		return th
	}
	th.decided[e.Decision()]++
	if th.last = e.Action.Seq; e.Decision() == kernel.Allow {
		th.lastAllowed = th.last
	}
	return th
}

func (t *tally) sort() {
	slices.SortStableFunc(t.things, func(a, b *thing) int {
		return cmp.Or(cmp.Compare(b.lastAllowed, a.lastAllowed), cmp.Compare(b.last, a.last))
	})
}

func (t *tally) table(title, name, how, note string) kernel.Table {
	t.sort()
	table := kernel.Table{Title: title, Note: note, Columns: []string{name, how, "Allowed", "Escalated", "Denied", "Last allowed", "Last asked"}}
	if len(t.things) > 1 {
		table.Note += " What was allowed comes first, the latest at the top."
	}
	if t.forgot {
		table.Note += fmt.Sprintf(" These are %d of more than %d, too many to remember, so a count may be too low.", listedThings, keptThings)
	} else if len(t.things) > listedThings {
		table.Note += fmt.Sprintf(" These are %d of %d.", listedThings, len(t.things))
	}
	for _, th := range t.things[:min(len(t.things), listedThings)] {
		table.Rows = append(table.Rows, []kernel.Cell{
			{Text: th.name}, {Text: cmp.Or(th.how, th.risk)},
			countCell(th.decided[kernel.Allow]), countCell(th.decided[kernel.Escalate]), countCell(th.decided[kernel.Deny]), {Event: th.lastAllowed}, {Event: th.last},
		})
	}
	return table
}
