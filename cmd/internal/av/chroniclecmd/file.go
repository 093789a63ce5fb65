package chroniclecmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/intake/redact"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/chronicle"
)

// storyFile is a world or adventure, and the Verdicts against it.
type storyFile struct {
	*intake.Outline
	name     string
	verdicts []kernel.Verdict
}

func (a app) readStoryFile(name string) (*storyFile, error) {
	text, err := a.ReadText(name)
	if err != nil {
		return nil, err
	}
	return parseStoryFile(name, text)
}

func parseStoryFile(name, text string) (*storyFile, error) {
	outline, err := intake.ReadOutline(name, text, "world or adventure", &chronicle.Module.Kinds[0])
	return &storyFile{Outline: outline, name: name}, err
}

// placeOf returns where in a file a Verdict points, if it does.
func placeOf(v kernel.Verdict) string {
	if !strings.HasPrefix(v.Code, chronicle.Module.Name+".") {
		return ""
	}
	return v.Params.Get("at").Text()
}

// add keeps the weightiest Verdicts, but for those that only repeat a fault of schema.
func (f *storyFile) add(verdicts []kernel.Verdict) {
	for _, v := range verdicts {
		if v.Decision == verdicts[0].Decision && !f.Lacks(placeOf(v)) {
			f.verdicts = append(f.verdicts, v)
		}
	}
}

func (f *storyFile) contents() string {
	var counts []string
	for _, noun := range []string{"place", "route", "faction", "character", "item", "creature", "fact", "sheet", "scene"} {
		if n := f.Sound.Get(noun + "s").Len(); n > 0 {
			counts = append(counts, cli.Count(n, noun))
		}
	}
	return cmp.Or(strings.Join(counts, ", "), "nothing but its name")
}

type fileFault struct {
	Line   int    `json:"line,omitzero"`
	At     string `json:"at,omitzero"`
	Code   string `json:"code"`
	Reason string `json:"reason"`
}

// faults prints a file's faults in the order of their lines, and returns the exit status.
func (a app) faults(f *storyFile, closing string) (status error) {
	all, decision := []fileFault{}, kernel.Allow.String()
	for _, v := range f.verdicts {
		// Those that a rehearsal finds have not been through intake.
		reason, _ := redact.Text(v.Reason())
		fault := fileFault{Code: v.Code, Reason: reason}
		if at := placeOf(v); at != "" {
			fault.Line = f.Line(at)
			fault.At, _ = redact.Text(at)
		}
		all, decision, status = append(all, fault), v.Decision.String(), cli.ExitFor(v.Decision)
	}
	for _, fault := range f.Faults {
		all, decision, status = append(all, fileFault{Line: fault.Line, Code: "schema", Reason: fault.Text}), "error", cli.Failed
	}
	slices.SortStableFunc(all, func(x, y fileFault) int { return cmp.Compare(x.Line, y.Line) })
	switch {
	case a.JSON:
		a.Object(map[string]any{"file": f.name, "decision": decision, "faults": all})
	case status == nil:
		a.Linef("%s is %s: %s. %s", f.name, a.Paint(cli.Green, "sound"), f.contents(), closing)
	default:
		for _, fault := range all {
			a.Linef("%s: %s [%s]", strings.TrimSuffix(fmt.Sprint(f.name, ":", fault.Line), ":0"), fault.Reason, fault.Code)
		}
		a.Linef("%s has %s. %s", f.name, a.Paint(cli.Red, cli.Count(len(all), "fault")), closing)
	}
	return status
}

// try loads a file as a human author, or else gives it the Verdicts against it.
func (f *storyFile) try(ctx context.Context, r *base.Rehearsal) error {
	if f.Faults != nil {
		f.add(chronicle.Review(r.State.At(0), r.Seq, f.Sound))
		return nil
	}
	p := f.Proposal
	p.At = time.Now()
	err := r.Take(ctx, p, kernel.Principal{Name: "(an author)", Roles: []string{chronicle.Author}})
	if rejection, ok := errors.AsType[*kernel.Rejection](err); ok {
		f.add(rejection.Verdicts)
	} else if err != nil {
		return fmt.Errorf("%s: %w", f.name, err)
	}
	return nil
}
