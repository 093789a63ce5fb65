package avreplay

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/cmd/internal/report"
	"github.com/agentvector/agentvector/internal/intake/prose"
)

// listedParts keeps a manuscript's summary to a screen.
const listedParts = 10

// readManuscript returns nil if none is named.
func (a *app) readManuscript(name, out string) (*report.Manuscript, error) {
	if name == "" {
		return nil, nil //nolint:nilnil // the report needs none
	}
	source, err := os.Stat(name)
	if page, missing := os.Stat(out); err == nil && missing == nil && os.SameFile(source, page) {
		return nil, fmt.Errorf("%s is the manuscript; choose another name for the page", out)
	}
	text, err := a.ReadText(name)
	if err != nil {
		return nil, err
	}
	m, err := prose.ReadManuscript(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &report.Manuscript{Name: filepath.Base(name), Text: m}, nil
}

func (a *app) tellManuscript(c *report.Comparison) {
	if c == nil {
		return
	}
	a.Linef("\nThe manuscript %s, against the branch %s:", c.File, c.Branch)
	var rows [][]string
	for _, t := range c.Totals {
		if t.Passages > 0 {
			rows = append(rows, []string{"    " + t.Phrase, fmt.Sprint(t.Passages), cli.Count(t.Words, "word")})
		}
	}
	a.Table(rows)
	var astray, lacks []string
	for _, p := range c.Passages {
		if p.Astray() && p.Event == 0 {
			astray = append(astray, fmt.Sprintf("%s:%s  %s: %s", c.File, p.Lines(), p.Phrase(), p.Begins))
		} else if p.Astray() {
			astray = append(astray, fmt.Sprintf("%s:%s  %s: “%s”, Event %d, %s", c.File, p.Lines(), p.Phrase(), p.Name, p.Event, p.Credit))
		}
	}
	for _, p := range c.Lacks {
		lacks = append(lacks, fmt.Sprintf("%s lacks “%s”, Event %d, %s", c.File, p.Name, p.Event, p.Credit))
	}
	for _, lines := range [][]string{astray, lacks} {
		for _, line := range lines[:min(len(lines), listedParts)] {
			a.Linef("%s", line)
		}
		if len(lines) > listedParts {
			a.Linef("    and %d more; see the page, or --json", len(lines)-listedParts)
		}
	}
}
