package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/internal/audits"
	"github.com/agentvector/agentvector/internal/intake/prose"
)

const (
	// manuscriptRows is more passages than a long novel has.
	manuscriptRows = 5000
	shownOpening   = 60
)

// Manuscript is a file to compare with the passages that a ChronicleLaw log records.
type Manuscript struct {
	Name string
	Text *prose.Manuscript
}

// Comparison is what a Manuscript was found to be made of.
type Comparison struct {
	File   string `json:"file"`
	Branch string `json:"branch"`
	// Totals has each kind of match, in a fixed order.
	Totals   []Total `json:"totals"`
	Passages []Part  `json:"passages"`
	// Lacks are the current passages that the manuscript does not have.
	Lacks []Part `json:"lacks"`
}

// Total counts the Parts that match in one way.
type Total struct {
	Match    string `json:"match"`
	Phrase   string `json:"-"`
	Passages int64  `json:"passages"`
	Words    int64  `json:"words"`
}

// Part is a stretch of a manuscript, a recorded passage, or both.
type Part struct {
	Match     string `json:"match"`
	FirstLine int    `json:"first_line,omitzero"`
	LastLine  int    `json:"last_line,omitzero"`
	Words     int64  `json:"words"`
	Begins    string `json:"begins,omitzero"`
	Name      string `json:"name,omitzero"`
	By        string `json:"by,omitzero"`
	Model     string `json:"model,omitzero"`
	Branch    string `json:"branch,omitzero"`
	Event     int64  `json:"event,omitzero"`
	Credit    string `json:"-"`
}

// The matches that are not a Standing.
const (
	human       = "human"
	aiDrafted   = "ai_drafted"
	aiRevised   = "ai_revised"
	notOnRecord = "not_on_record"
	heading     = "heading"
)

var matches = []Total{
	{Match: human, Phrase: "human"},
	{Match: aiDrafted, Phrase: "AI-drafted"},
	{Match: aiRevised, Phrase: "AI-drafted, revised by a human"},
	{Match: string(audits.Superseded), Phrase: "superseded"},
	{Match: string(audits.OtherBranch), Phrase: "on another branch"},
	{Match: string(audits.NotAllowed), Phrase: "drafted, and not allowed"},
	{Match: notOnRecord, Phrase: "not on record"},
	{Match: heading, Phrase: "heading"},
}

func rank(match string) int {
	return slices.IndexFunc(matches, func(t Total) bool { return t.Match == match })
}

// Phrase says in words how it matches.
func (p Part) Phrase() string { return matches[rank(p.Match)].Phrase }

// Lines says where it is in the manuscript.
func (p Part) Lines() string {
	if p.FirstLine == p.LastLine {
		return fmt.Sprint(p.FirstLine)
	}
	return fmt.Sprintf("%d-%d", p.FirstLine, p.LastLine)
}

// Astray reports whether it is prose that is no current passage.
func (p Part) Astray() bool { return rank(p.Match) > rank(aiRevised) && p.Match != heading }

func partOf(p audits.Passage) Part {
	part := Part{Match: aiDrafted, Words: p.Words, Name: p.Name, By: p.By, Model: p.Model, Branch: p.Branch, Event: p.Event, Credit: p.Credit()}
	switch {
	case p.Standing != audits.Current:
		part.Match = string(p.Standing)
	case p.Model == "":
		part.Match = human
	case p.Revised:
		part.Match = aiRevised
	}
	return part
}

func (a *audit) compare(m *Manuscript) (*Comparison, error) {
	record, is := a.own.(*audits.Authorship)
	if !is {
		return nil, errors.New(cmp.Or(a.failure, "only a log of the Domain Law chronicle records passages, and this is none; leave out --manuscript"))
	}
	passages, branch, err := record.Passages()
	if err != nil {
		return nil, err
	}
	var prints []prose.Print
	best := map[string]Part{}
	for _, p := range passages {
		prints = append(prints, prose.Print{Digest: p.Digest, Opening: p.Opening, Size: p.Size})
		if other, has := best[p.Digest]; !has || rank(partOf(p).Match) < rank(other.Match) {
			best[p.Digest] = partOf(p)
		}
	}
	stretches, err := m.Text.Match(prints)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", m.Name, err)
	}
	c, seen := &Comparison{File: m.Name, Branch: branch, Totals: slices.Clone(matches)}, map[string]bool{}
	for _, s := range stretches {
		part := Part{Match: notOnRecord}
		if s.Digest != "" {
			part, seen[s.Digest] = best[s.Digest], true
		} else if s.Heading {
			part.Match = heading
		}
		part.FirstLine, part.LastLine, part.Words, part.Begins = s.FirstLine, s.LastLine, s.Words, opening(s.Text)
		c.Passages = append(c.Passages, part)
		total := &c.Totals[rank(part.Match)]
		total.Passages, total.Words = total.Passages+1, total.Words+s.Words
	}
	for _, p := range passages {
		if p.Standing == audits.Current && !seen[p.Digest] {
			c.Lacks = append(c.Lacks, partOf(p))
		}
	}
	return c, nil
}

func opening(text string) string {
	var words []string
	for word := range strings.FieldsSeq(text) {
		if words = append(words, word); len(words) > shownOpening {
			break
		}
	}
	return cli.Cut(strings.Join(words, " "), shownOpening)
}

func (c *Comparison) tables() []table {
	if c == nil {
		return nil
	}
	totals := table{
		Title: "The manuscript “" + shown(c.File, briefText) + "”", Columns: []column{{"Match", "words"}, {"Passages", "number"}, {"Words", "number"}},
		Note: "Compared by digest with the passages on record, while the branch “" + shown(c.Branch, briefText) + "” is in play. " +
			"One changed word makes a passage not on record, which says nothing of who wrote it.",
	}
	for _, t := range c.Totals {
		if t.Passages > 0 {
			totals.Rows = append(totals.Rows, []cell{{Text: t.Phrase}, {Text: number(t.Passages)}, {Text: number(t.Words)}})
		}
	}
	recorded := []column{{"Passage", "words"}, {"Written by", "words"}, {"Words", "number"}, {"Event", "number"}}
	cells := func(p Part) []cell {
		return []cell{{Text: shown(p.Name, briefText)}, {Text: shown(p.Credit, briefText)}, {Text: number(p.Words)}, eventCell(p.Event)}
	}
	parts := listOf("Its passages", c.Passages, append([]column{{"Lines", "number"}, {"Begins", "wide"}, {"Match", "words"}}, recorded...), func(p Part) []cell {
		match := cell{Text: p.Phrase()}
		if p.Astray() {
			match.Decision = "escalate"
		}
		return append([]cell{{Text: p.Lines()}, {Text: cli.Clean(p.Begins)}, match}, cells(p)...)
	})
	return []table{totals, parts, listOf("Current passages that it lacks", c.Lacks, recorded, cells)}
}

func listOf(title string, parts []Part, columns []column, row func(Part) []cell) table {
	t := table{Title: title, Empty: "None.", Columns: columns}
	if len(parts) > manuscriptRows {
		t.Note = "These are the first " + number(manuscriptRows) + " of " + number(int64(len(parts))) + "; --json has them all."
	}
	for _, p := range parts[:min(len(parts), manuscriptRows)] {
		t.Rows = append(t.Rows, row(p))
	}
	return t
}
