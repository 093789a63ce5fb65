package audits

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/modules/chronicle"
)

// Whose a decision is.
const (
	byHuman = iota
	byRatified
	byModel
)

var deciders = [...]string{"A human's", "A model's, ratified by a human", "A model's alone"}

// Authorship is ChronicleLaw's Audit: the record of who decided what, and who wrote which passage.
type Authorship struct {
	story              map[string]bool // the kinds that it counts
	decided            [len(deciders)]recent
	attempts, rewrites recent
	shares             []share
	others             [len(deciders)]int64 // the decisions of those past listedThings
	erased             int64
	drafts
}

// share counts the decisions that one principal made in one way.
type share struct {
	decider      int
	by, ratifier string
	count, last  int64
}

// Chronicle returns a new Audit for that Domain Law, whose modules' kinds are the story's.
func Chronicle(modules []*kernel.Module) *Authorship {
	a := &Authorship{story: map[string]bool{}}
	for _, module := range modules {
		for _, kind := range module.Kinds {
			a.story[kind.Name] = true
		}
	}
	return a
}

// See implements kernel.Audit.
func (a *Authorship) See(e *kernel.Event) { a.see(e, kernel.ViewOf(nil, 0)) }

// SeeAgain implements kernel.Witness.
func (a *Authorship) SeeAgain(e *kernel.Event, before kernel.State) {
	a.inherit(before)
	a.see(e, before.At(e.Action.Time))
}

func (a *Authorship) see(e *kernel.Event, before kernel.View) {
	a.follow(e)
	switch human := chronicle.IsHuman(e.Action.Principal); {
	case e.Erased != nil:
		a.erased++
	case !a.story[e.Action.Kind]:
	case e.Decision() == kernel.Allow:
		a.credit(e, human)
		a.rewritten(e, before)
	case e.Decision() == kernel.Deny && !human:
		if facts := overreach(e, before); facts != nil {
			a.attempts.add(e, deedOf(e), e.Action.Principal.Name, strings.Join(facts, "; "))
		}
	}
}

func (a *Authorship) credit(e *kernel.Event, human bool) {
	s, how := share{decider: byModel, by: strings.Clone(e.Action.Principal.Name)}, ""
	for _, v := range e.Verdicts {
		switch v.Code {
		case "authority.approved":
			s.decider, s.ratifier, how = byRatified, strings.Clone(v.Params.Get("by").Text()), ", as asked in Event "+v.Params.Get("approval").Text()
		case "authority.standing":
			s.decider, s.ratifier = byRatified, v.Params.Get("by").Text()+", by a standing approval"
		}
	}
	if human {
		s.decider, s.ratifier = byHuman, ""
	}
	if s.decider == byRatified {
		a.decided[s.decider].add(e, deedOf(e), s.by, s.ratifier+how)
	} else {
		a.decided[s.decider].add(e, deedOf(e), s.by)
	}
	i := slices.IndexFunc(a.shares, func(t share) bool { return t.decider == s.decider && t.by == s.by && t.ratifier == s.ratifier })
	if i < 0 && len(a.shares) == listedThings {
		a.others[s.decider]++
		return
	} else if i < 0 {
		i, a.shares = len(a.shares), append(a.shares, s)
	}
	a.shares[i].count++
	a.shares[i].last = e.Action.Seq
}

func (a *Authorship) rewritten(e *kernel.Event, before kernel.View) {
	args := e.Action.Args
	var what string
	switch e.Action.Kind {
	case chronicle.RetconKind:
		fact, old := chronicle.Named(args, before)
		if what = "Retcon: the " + fact + " is “" + args.Get("value").Text() + "”"; old.Exists() {
			what += ", and was “" + old.Get("value").Text() + "”"
		}
	case chronicle.BranchKind:
		what = fmt.Sprintf("Branch “%s”, as of Event %d", args.Get("name").Text(), args.Get("at").Int())
		for _, c := range e.Changes {
			if c.Key == laws.BranchPrefix+kernel.Key(args.Get("name").Text()) {
				what += " on “" + c.Value.Get("from").Text() + "”"
			}
		}
	case chronicle.SwitchKind:
		what = "Switch to the branch “" + args.Get("name").Text() + "”"
	default:
		return
	}
	a.rewrites.add(e, what, e.Action.Principal.Name, args.Get("reason").Text())
}

// overreach names what only a human decides, of all that a denied Action tried.
func overreach(e *kernel.Event, before kernel.View) (facts []string) {
	add := func(fact string) {
		if !slices.Contains(facts, fact) {
			facts = append(facts, fact)
		}
	}
	for _, v := range e.Verdicts {
		switch v.Code {
		case "chronicle.human_only", "chronicle.too_free":
			add(v.Params.Get("fact").Text())
		case "chronicle.needs_human":
			add(v.Params.Get("what").Text())
		case "character.dead":
			add("death of " + v.Params.Get("name").Text())
		}
	}
	// These are refused for differing from the canon, whatever their tier.
	for _, asserted := range append(e.Action.Args.Get("facts").List(), e.Action.Args) {
		fact, held := chronicle.Named(asserted, before)
		fated := held.Get("class").Text() == chronicle.HumanOnly || asserted.Get("attribute").Text() == "status" && held.Get("value").Text() == "dead"
		if fated && slices.ContainsFunc(e.Verdicts, func(v kernel.Verdict) bool { return v.Params.Get("fact").Text() == fact }) {
			add(fact)
		}
	}
	return facts
}

// deedOf says in a line what an Action asked.
func deedOf(e *kernel.Event) string {
	args := e.Action.Args
	if args.Get("attribute").Exists() {
		fact, _ := chronicle.Named(args, kernel.ViewOf(nil, 0))
		return e.Action.Kind + ": the " + fact + " is “" + args.Get("value").Text() + "”"
	}
	var parts []string
	if name := args.Get("name").Text(); name != "" {
		parts = append(parts, name)
	}
	for key, v := range args.Entries() {
		if key == "facts" {
			for _, asserted := range v.Items() {
				fact, _ := chronicle.Named(asserted, kernel.ViewOf(nil, 0))
				parts = append(parts, "the "+fact+" is “"+asserted.Get("value").Text()+"”")
			}
		} else if text := cmp.Or(v.Text(), strings.Join(v.Texts(), ", ")); strings.Trim(text, ", ") != "" && !slices.Contains([]string{"name", "prose", "rating"}, key) {
			parts = append(parts, key+" “"+text+"”")
		}
	}
	return strings.TrimSuffix(e.Action.Kind+": "+strings.Join(parts, ", "), ": ")
}

// Tables implements kernel.Audit.
func (a *Authorship) Tables() []kernel.Table {
	return []kernel.Table{
		a.summary(),
		a.passageTable(),
		a.attempts.table("Refused attempts on what is human only", "A model asked, and nothing changed.", "Asked", "By", "Only a human decides"),
		a.rewrites.table("Retcons and branches", "", "What", "By", "Reason"),
		a.decided[byHuman].table("A human's decisions", "", "Decision", "By"),
		a.decided[byRatified].table("A model's decisions that a human ratified", "", "Decision", "Proposed by", "Ratified by"),
		a.decided[byModel].table("A model's decisions alone", "", "Decision", "By"),
	}
}

func (a *Authorship) summary() kernel.Table {
	t := kernel.Table{
		Title: "Authorship", Columns: []string{"Whose decision", "By", "Ratified by", "Decisions", "Latest"},
		Note: "Allowed actions of the story, on every branch. Human means that the credential was an author's or the Steward's; any other is counted as a model's. " +
			"The record cannot show who used a credential, or where a human got their words.",
	}
	if a.erased > 0 {
		t.Note += fmt.Sprintf(" Erased Events are not counted, and there are %d.", a.erased)
	}
	for decider, name := range deciders {
		for _, s := range a.shares {
			if s.decider == decider {
				t.Rows = append(t.Rows, []kernel.Cell{{Text: name}, {Text: s.by}, {Text: s.ratifier}, countCell(s.count), {Event: s.last}})
			}
		}
		if n := a.others[decider]; n > 0 {
			t.Rows = append(t.Rows, []kernel.Cell{{Text: name}, {Text: "(others)"}, {}, countCell(n), {}})
		}
	}
	return t
}
