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

// How many are remembered: of the entries of State that passages need, and of the drafts that were not allowed.
const (
	keptEntries = 200_000
	keptDrafts  = 50_000
)

// A Standing says what a Passage is to the branch in play at the end of a log.
type Standing string

// The Standings.
const (
	Current     Standing = "current"
	Superseded  Standing = "superseded"
	OtherBranch Standing = "other_branch"
	// NotAllowed is a draft that was denied, or was still waiting.
	NotAllowed Standing = "not_allowed"
)

// Passage is one version of some prose.
type Passage struct {
	Name, Branch string
	Event        int64
	Standing     Standing
	// By drafted it, and Human says with what credential.
	By    string
	Human bool
	// Model is who drafted it, its very words or an earlier version, if that was no human.
	Model string
	// Revised is set if a human has changed a model's words.
	Revised         bool
	Digest, Opening string
	Size, Words     int64
}

// Credit says in words who wrote it.
func (p Passage) Credit() string {
	switch {
	case p.Model == "":
		return "human: " + p.By
	case p.Revised:
		return "AI-drafted by " + p.Model + ", revised by " + p.By
	case p.Human:
		return "AI-drafted by " + p.Model + ", submitted unchanged by " + p.By
	}
	return "AI-drafted by " + p.Model
}

// Phrase is the Standing in words.
func (s Standing) Phrase() string {
	if s == OtherBranch {
		return "on another branch"
	}
	return strings.ReplaceAll(string(s), "_", " ")
}

var passagePrefix = laws.CanonPrefix + kernel.Key("", chronicle.Passage, "")

// drafts follows the part of State that has the passages and the branches. That outlasts the erasure of an Event.
type drafts struct {
	entries   []kernel.Change
	refused   latest[Passage]
	begun     bool
	forgotten int64
}

// inherit takes in what came before a log that is only a part of its ledger.
func (d *drafts) inherit(state kernel.State) {
	if d.begun {
		return
	}
	for _, prefix := range []string{chronicle.BranchKey, laws.BranchPrefix, passagePrefix} {
		for key, value := range state.Scan(prefix) {
			d.keep(kernel.Change{Key: key, Value: value})
		}
	}
}

func (d *drafts) keep(c kernel.Change) {
	switch {
	case c.Key != chronicle.BranchKey && !strings.HasPrefix(c.Key, laws.BranchPrefix) && !strings.HasPrefix(c.Key, passagePrefix):
	case len(d.entries) == keptEntries:
		d.forgotten++
	default:
		// Without a copy, it would keep its whole Event in memory.
		value, _ := kernel.Decode(c.Value.Encode())
		d.entries = append(d.entries, kernel.Change{Key: strings.Clone(c.Key), Value: value})
	}
}

func (d *drafts) follow(e *kernel.Event) {
	d.begun = true
	for _, c := range e.Changes {
		d.keep(c)
	}
	if e.Action.Kind != chronicle.DraftKind || e.Decision() == kernel.Allow {
		return
	}
	p := passageOf(e.Action.Found.Get("prose"), e.Action.Args.Get("name").Text(), e.Action.Principal.Name, e.Action.Seq)
	if p.Human, p.Standing = chronicle.IsHuman(e.Action.Principal), NotAllowed; !p.Human {
		p.Model = p.By
	}
	d.refused.keep(keptDrafts, p)
}

func passageOf(v kernel.Value, name, by string, seq int64) Passage {
	text := func(key string) string { return strings.Clone(v.Get(key).Text()) }
	return Passage{
		Name: strings.Clone(name), By: strings.Clone(by), Event: seq, Human: v.Get("human").Bool(), Model: text("model"),
		Digest: text("digest"), Opening: text("opening"), Size: v.Get("size").Int(), Words: v.Get("words").Int(),
	}
}

// Passages returns every version of every passage in the order of the log, and the branch in play.
// If there were too many to remember, it returns an error too, and the rest is of an earlier point.
func (a *Authorship) Passages() (all []Passage, branch string, err error) {
	state := kernel.ViewOf(a.entries, 0)
	playing := chronicle.Playing(state)
	all = slices.Clone(a.refused.list)
	replaces := map[int64]int64{} // by Event
	for key, entry := range state.Scan(passagePrefix) {
		name, rest, _ := strings.Cut(strings.TrimPrefix(key, passagePrefix), "/")
		on, _, _ := strings.Cut(rest, "/")
		p := passageOf(entry.Get("value"), kernel.Unescape(name), entry.Get("by").Text(), entry.Get("seq").Int())
		p.Branch, p.Standing = kernel.Unescape(on), OtherBranch
		if stem := passagePrefix + name; playing.Recall(stem, kernel.MaxInt).Get("seq").Int() == p.Event {
			p.Standing = Current
		} else if playing.Recall(stem, p.Event).Get("seq").Int() == p.Event {
			p.Standing = Superseded
		}
		replaces[p.Event] = laws.Branch{State: state, Name: p.Branch}.Recall(passagePrefix+name, p.Event-1).Get("seq").Int()
		all = append(all, p)
	}
	slices.SortFunc(all, func(p, q Passage) int { return cmp.Compare(p.Event, q.Event) })
	trace(all, replaces)
	if a.forgotten > 0 {
		err = fmt.Errorf("the log has more passages and branches than the %d entries that a report remembers", keptEntries)
	}
	return all, playing.Name, err
}

// trace credits a model with words that it was the first to offer, under whatever name a human then gives them.
func trace(all []Passage, replaces map[int64]int64) {
	first, models := map[string]*Passage{}, map[int64]string{}
	for i := range all {
		p := &all[i]
		if earlier := first[p.Digest]; p.Human && earlier != nil && earlier.Model != "" {
			p.Model, p.Revised = earlier.Model, earlier.Revised
		} else if p.Human {
			p.Model = cmp.Or(p.Model, models[replaces[p.Event]])
			p.Revised = p.Model != ""
		}
		if models[p.Event] = p.Model; first[p.Digest] == nil {
			first[p.Digest] = p
		}
	}
}

func (a *Authorship) passageTable() kernel.Table {
	all, branch, err := a.Passages()
	all = slices.DeleteFunc(all, func(p Passage) bool { return p.Standing == NotAllowed })
	var count, words [2]int64 // of those with no model's hand in them, and of the rest
	for _, p := range all {
		if side := min(len(p.Model), 1); p.Standing == Current {
			count[side], words[side] = count[side]+1, words[side]+p.Words
		}
	}
	t := kernel.Table{
		Title: "Passages", Columns: []string{"Event", "Passage", "Written by", "Standing", "Branch", "Words"},
		Note: fmt.Sprintf("Current on the branch “%s”: %d by a human (%d words) and %d AI-drafted (%d words), counting those that a human revised.", branch, count[0], words[0], count[1], words[1]),
	}
	if err != nil {
		t.Note += " This leaves out the latest: " + err.Error() + "."
	}
	if len(all) > recentRows {
		t.Note += fmt.Sprintf(" These are the last %d of %d versions.", recentRows, len(all))
	}
	for _, p := range all[max(len(all)-recentRows, 0):] {
		t.Rows = append(t.Rows, []kernel.Cell{
			{Event: p.Event}, {Text: p.Name}, {Text: p.Credit()}, {Text: p.Standing.Phrase()}, {Text: p.Branch}, countCell(p.Words),
		})
	}
	return t
}
