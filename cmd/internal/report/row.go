package report

import (
	"strconv"
	"strings"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/kernel"
)

// erasedName stands for the actor and the Law of an erased Event.
const erasedName = "(erased)"

// row is what the list shows of an Event, and what its filters see. Its text is fit to show.
type row struct {
	seq, time, followsUp int64
	decision             kernel.Decision
	actor, kind, args    string
	law, code, reason    string
	labels               string
}

func rowOf(s story, describer *cli.Printer) *row {
	a, v := &s.Event.Action, s.Event.Verdicts[0]
	r := &row{seq: a.Seq, time: min(max(a.Time, 0), kernel.MaxTime), followsUp: s.FollowsUp, decision: v.Decision, code: shown(v.Code, briefText)}
	if s.Event.Erased != nil {
		r.actor, r.law, r.reason = erasedName, erasedName, "erased by Event "+strconv.FormatInt(s.Event.Erased.By, 10)
		return r
	}
	r.actor, r.kind, r.law = shown(a.Actor, briefText), shown(a.Kind, briefText), shown(v.Law, briefText)
	r.args = shown(describer.Arguments(a.Kind, a.Args), longText)
	if v.Code != kernel.Allowed.Code {
		r.reason = shown(v.Reason(), usualText)
	}
	var labels []string
	for key, value := range a.Labels.Entries() {
		labels = append(labels, key+"="+value.Text())
	}
	r.labels = shown(strings.Join(labels, " "), usualText)
	return r
}

func (r *row) action() string { return strings.TrimSpace(r.kind + " " + r.args) }
