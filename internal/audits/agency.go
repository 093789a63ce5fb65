package audits

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/agency"
)

// shownAncestors keeps a long lineage to a line.
const shownAncestors = 4

// organisationAudit is AgencyLaw's Audit: who the agents are, what became of their work, and what they remember.
type organisationAudit struct {
	// state and then changes give the State after the last Event. Applying each Event's would double a report's work.
	state   kernel.State
	changes []kernel.Change
	now     int64

	phases, memories, modes recent
}

// Agency returns a new Audit for that Domain Law.
func Agency() kernel.Audit { return &organisationAudit{state: kernel.NewState()} }

// See implements kernel.Audit.
func (a *organisationAudit) See(e *kernel.Event) { a.SeeAgain(e, a.after()) }

// SeeAgain implements kernel.Witness.
func (a *organisationAudit) SeeAgain(e *kernel.Event, before kernel.State) {
	a.state, a.changes, a.now = before, a.changes[:0], e.Action.Time
	by := cmp.Or(e.Action.Actor, "(erased)")
	for _, c := range e.Changes {
		if strings.HasPrefix(c.Key, agency.Name+"/") {
			a.changes = append(a.changes, c)
		}
		if name, isAgent := strings.CutPrefix(c.Key, agency.AgentPrefix); isAgent {
			if was, is := before.Get(c.Key).Get("phase").Text(), c.Value.Get("phase").Text(); was != is {
				a.phases.add(e, kernel.Unescape(name), was, is, by)
			}
		} else if r, saved := agency.RecollectionIn(c); saved {
			a.memories.add(e, r.String(), strconv.FormatInt(r.Version(), 10), r.Stage(), r.Text("tier"), r.Text("proof"), by)
		}
	}
	for _, v := range e.Verdicts {
		if v.Code == "continuity.mode" {
			since := cmp.Or(e.Action.Args.Get("at").Int(), e.Action.Time)
			a.modes.add(e, v.Params.Get("site").Text(), v.Params.Get("mode").Text(), kernel.FormatTime(min(since, e.Action.Time)), by)
		}
	}
}

func (a *organisationAudit) after() kernel.State {
	state, _ := a.state.Apply(a.changes) // only a policy can fail
	return state
}

// Tables implements kernel.Audit.
func (a *organisationAudit) Tables() []kernel.Table {
	state := a.after().At(a.now)
	return []kernel.Table{
		agentTable(state),
		a.phases.table("Changes of phase", "", "Agent", "From", "To", "By"),
		workloadTable(state),
		a.memories.table("Changes to memory", "A memory is named by its class, its owner if it is private, and its key.", "Memory", "Version", "Stage", "Tier", "Proof", "By"),
		a.modes.table("Changes of mode", "", "Site", "Mode", "Since", "By"),
	}
}

func agentTable(state kernel.View) kernel.Table {
	t := kernel.Table{Title: "Agents", Columns: []string{"Agent", "Phase", "Oversight tier", "Cleared for", "Supervisor"}}
	var phases []string
	for key, profile := range state.Scan(agency.AgentPrefix) {
		if phases = append(phases, profile.Get("phase").Text()); len(t.Rows) < recentRows {
			t.Rows = append(t.Rows, []kernel.Cell{
				{Text: kernel.Unescape(key[len(agency.AgentPrefix):])}, {Text: profile.Get("phase").Text()},
				countCell(profile.Get("oversight").Int()), {Text: profile.Get("sensitivity").Text()}, {Text: profile.Get("supervisor").Text()},
			})
		}
	}
	t.Note = census(phases, "first")
	return t
}

func workloadTable(state kernel.View) kernel.Table {
	t := kernel.Table{Title: "Workloads", Columns: []string{"Workload", "Stage", "Generation", "Descends from", "Owner", "Held by", "Opened"}}
	var newest []kernel.Change
	trim := func() {
		slices.SortFunc(newest, func(a, b kernel.Change) int {
			return cmp.Compare(a.Value.Get("since").Int(), b.Value.Get("since").Int())
		})
		newest = slices.Delete(newest, 0, max(len(newest)-recentRows, 0))
	}
	var stages []string
	for key, load := range state.Scan(agency.WorkloadPrefix) {
		load = agency.WorkloadAt(load, state.Now)
		stages = append(stages, load.Get("stage").Text())
		if newest = append(newest, kernel.Change{Key: key, Value: load}); len(newest) == 2*recentRows {
			trim()
		}
	}
	trim()
	for _, c := range newest {
		load := c.Value
		t.Rows = append(t.Rows, []kernel.Cell{
			{Text: kernel.Unescape(c.Key[len(agency.WorkloadPrefix):])}, {Text: load.Get("stage").Text()}, countCell(load.Get("generation").Int()),
			{Text: ancestors(state, load)}, {Text: load.Get("owner").Text()}, {Text: load.Get("lease").Get("holder").Text()}, {Event: load.Get("since").Int()},
		})
	}
	t.Note = census(stages, "latest")
	return t
}

// ancestors names a workload's parent, and then that one's.
func ancestors(state kernel.View, load kernel.Value) string {
	var names []string
	for parent := load.Get("parent").Text(); parent != ""; parent = state.Get(agency.WorkloadPrefix + kernel.Key(parent)).Get("parent").Text() {
		if len(names) == shownAncestors {
			names = append(names, "…")
			break
		}
		names = append(names, parent)
	}
	return strings.Join(names, " ← ")
}

// census counts all that a table is about by their stages, and says which it lists if not all.
func census(stages []string, which string) string {
	if stages == nil {
		return ""
	}
	slices.Sort(stages)
	var parts []string
	first := 0
	for i, stage := range stages {
		if i+1 == len(stages) || stages[i+1] != stage {
			parts, first = append(parts, fmt.Sprintf("%d %s", i+1-first, stage)), i+1
		}
	}
	note := "After the last Event: " + strings.Join(parts, ", ") + "."
	if len(stages) > recentRows {
		note += fmt.Sprintf(" These are the %s %d; avreplay state lists them all.", which, recentRows)
	}
	return note
}
