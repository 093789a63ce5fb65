package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// keptRequests bounds the open requests whose words are remembered. The rest are known by their number.
const keptRequests = 20_000

// approvals follows requests by their changes to State, which an erased Event keeps.
type approvals struct {
	open       map[int64]*request
	answers    latest[answer]
	unanswered latest[*request]
	stewards   map[string]*steward
	asked      int64
	forgot     bool
}

type request struct {
	seq, time, expires    int64
	actor, action, reason string
	stage                 string
	used                  int64
}

type answer struct {
	*request
	seq, time       int64
	by, stage, note string
}

type steward struct {
	name                     string
	approved, rejected, last int64
}

func (as *approvals) add(r *row, e *kernel.Event) {
	for _, c := range e.Changes {
		id, isApproval := strings.CutPrefix(c.Key, laws.ApprovalPrefix)
		if !isApproval {
			continue
		}
		seq, _ := strconv.ParseInt(id, 10, 64) // a forged one is Event 0, which is shown as none
		req := as.open[seq]
		if !c.Value.Exists() {
			delete(as.open, seq)
			if by := approvedElsewhere(e, seq); req != nil && req.stage == laws.Waiting && by != "" && r.time < req.expires {
				req.used = r.seq
				as.answer(answer{req, r.seq, r.time, by, laws.Approved, ""})
			} else if req != nil && req.stage == laws.Waiting {
				as.unanswered.add(req)
			} else if req != nil && r.decision == kernel.Allow && (r.followsUp == seq || e.Erased != nil && r.time < req.expires) {
				req.used = r.seq
			}
			continue
		}
		if req == nil {
			req = as.begin(seq, c.Value)
		}
		req.stage, req.expires = strings.Clone(c.Value.Get("stage").Text()), c.Value.Get("expires").Int()
		if seq == r.seq {
			as.asked++
			req.time, req.actor, req.action, req.reason = r.time, strings.Clone(r.actor), brief(r.action()), brief(r.reason)
		} else if req.stage != laws.Waiting {
			by, note := brief(shown(c.Value.Get("by").Text(), briefText)), brief(shown(e.Action.Args.Get("note").Text(), briefText))
			as.answer(answer{req, r.seq, r.time, by, req.stage, note})
		}
	}
}

// approvedElsewhere names who let a waiting request run without answering it in the queue, if anyone did.
func approvedElsewhere(e *kernel.Event, seq int64) string {
	switch params := e.Verdicts[0].Params; {
	case e.Action.Kind == laws.ConfirmKind && params.Get("approval").Text() == strconv.FormatInt(seq, 10):
		return brief("the user of " + shown(params.Get("host").Text(), briefText))
	case e.Decision() == kernel.Allow && params.Get("standing").Exists():
		return brief(shown(params.Get("by").Text(), briefText))
	}
	return ""
}

func (as *approvals) begin(seq int64, v kernel.Value) *request {
	req := &request{seq: seq, actor: strings.Clone(shown(v.Get("actor").Text(), briefText))}
	if as.open == nil {
		as.open, as.stewards = map[int64]*request{}, map[string]*steward{}
	} else if len(as.open) == keptRequests {
		for _, old := range slices.Sorted(maps.Keys(as.open))[:keptRequests/2] {
			delete(as.open, old)
		}
		as.forgot = true
	}
	as.open[seq] = req
	return req
}

func (as *approvals) answer(a answer) {
	as.answers.add(a)
	name := a.by
	if as.stewards[name] == nil && len(as.stewards) >= keptRows {
		name = "all others"
	}
	s := cmp.Or(as.stewards[name], &steward{name: name})
	if as.stewards[name], s.last = s, a.seq; a.stage == laws.Approved {
		s.approved++
	} else {
		s.rejected++
	}
}

// tables takes the time of the last Event, by which a request may have expired.
func (as *approvals) tables(now int64) []table {
	if as.asked == 0 && as.answers.seen == 0 {
		return []table{{Empty: "No action asked for approval."}}
	}
	return []table{as.stewardTable(), as.answerTable(now), as.unansweredTable(now)}
}

func (as *approvals) stewardTable() table {
	t := table{
		Title: "Who answered", Note: "Agents made " + count(as.asked, "request") + ".", Empty: "Nobody answered.",
		Columns: []column{{"Steward", "answer"}, {"Approved", "number"}, {"Rejected", "number"}, {"Last answer", ""}},
	}
	for _, s := range slices.SortedFunc(maps.Values(as.stewards), func(a, b *steward) int {
		return cmp.Or(cmp.Compare(b.approved+b.rejected, a.approved+a.rejected), strings.Compare(a.name, b.name))
	}) {
		t.Rows = append(t.Rows, []cell{{Text: s.name}, {Text: number(s.approved)}, {Text: number(s.rejected)}, eventCell(s.last)})
	}
	return t
}

var requestColumns = []column{{"Asked", "when"}, {"Actor", "name"}, {"Action, and why it needed approval", "wide code"}}

func (req *request) cells() []cell {
	if req.time == 0 {
		return []cell{eventCell(req.seq), actorCell(req.actor), {Below: "The request itself is not at hand."}}
	}
	return []cell{timedCell(req.seq, req.time), actorCell(req.actor), {Text: req.action, Below: req.reason}}
}

func (as *approvals) answerTable(now int64) table {
	t := table{Title: "Answers", Note: as.answers.note(), Empty: "None."}
	t.Columns = slices.Concat(requestColumns, []column{{"Answer", "answer"}, {"Answered", "when"}, {"Used", "when"}})
	for _, a := range slices.Backward(as.answers.items) {
		given, use := cell{Text: fmt.Sprintf("%s by %s", shown(a.stage, briefText), a.by), Decision: kernel.Deny.String(), Below: a.note}, cell{}
		if a.stage == laws.Approved {
			switch given.Decision, use = kernel.Allow.String(), eventCell(a.used); {
			case a.used != 0:
			case a.request.stage == laws.Approved && a.expires > now && as.open[a.request.seq] != nil:
				use.Text = "not yet"
			default:
				use.Text = "no"
			}
		}
		t.Rows = append(t.Rows, append(a.cells(), given, timedCell(a.seq, a.time), use))
	}
	return t
}

func (as *approvals) unansweredTable(now int64) table {
	all := as.unanswered
	for _, seq := range slices.Sorted(maps.Keys(as.open)) {
		if req := as.open[seq]; req.stage == laws.Waiting {
			all.add(req)
		}
	}
	slices.SortFunc(all.items, func(a, b *request) int { return cmp.Compare(b.seq, a.seq) })
	t := table{Title: "Not answered", Note: all.note(), Empty: "None.", Columns: slices.Concat(requestColumns, []column{{"At the log's end", "when"}})}
	if as.forgot {
		t.Note += " Too many requests were open at once to remember, so older ones are not counted."
	}
	for _, req := range all.items {
		state := cell{Text: "lapsed"}
		if req.expires > now && as.open[req.seq] != nil {
			state = cell{Text: "waiting", Decision: kernel.Escalate.String(), Below: "until " + stamp(req.expires)}
		}
		t.Rows = append(t.Rows, append(req.cells(), state))
	}
	return t
}
