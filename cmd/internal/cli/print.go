package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/term"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// Printer writes a command's result to standard output. Its first error comes from Flush.
type Printer struct {
	// JSON is the flag --json.
	JSON   bool
	out    *bufio.Writer
	stdout *screen
	colour bool
	err    error
	kinds  map[string]kernel.Kind

	workspace kernel.Value
}

func newPrinter(out *os.File) *Printer {
	colour := term.IsTerminal(int(out.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	stdout := &screen{File: out}
	return &Printer{out: bufio.NewWriterSize(stdout, 32<<10), stdout: stdout, colour: colour}
}

// Out is standard output, for text that is already safe to print.
func (p *Printer) Out() io.Writer { return struct{ io.Writer }{p.out} }

// Flush sends on what has been printed.
func (p *Printer) Flush() error {
	if p.stdout.wipe(); p.err == nil {
		p.err = p.out.Flush()
	}
	return p.err
}

// Object prints one line of JSON.
func (p *Printer) Object(v any) {
	text, err := json.Marshal(v, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if p.err == nil {
		p.err = err
	}
	_, _ = p.out.WriteString(CleanJSON(string(text)))
	_ = p.out.WriteByte('\n')
}

// CleanJSON escapes the controls and reordering marks that JSON lets through, and a terminal would obey.
func CleanJSON(text string) string {
	hidden := func(c rune) bool { return c >= 0x7f && c <= 0xffff && !unicode.IsGraphic(c) }
	if !strings.ContainsFunc(text, hidden) {
		return text
	}
	var out strings.Builder
	for _, c := range text {
		if hidden(c) {
			fmt.Fprintf(&out, `\u%04x`, c)
		} else {
			out.WriteRune(c)
		}
	}
	return out.String()
}

// Styled is text that is safe to print as it is.
type Styled string

// Linef prints a line for people. Every string among the arguments is cleaned.
func (p *Printer) Linef(format string, args ...any) { linef(p.out, format, args...) }

// Warnf is Linef for standard error.
func (p *Printer) Warnf(format string, args ...any) {
	_ = p.Flush() // keeps the two in order on a terminal; Run reports its error
	linef(os.Stderr, format, args...)
}

func linef(w io.Writer, format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = Clean(text)
		}
	}
	fmt.Fprintf(w, format+"\n", args...)
}

// Clean spells out whatever a terminal would obey or hide, so that an agent's
// text cannot redraw the screen or pose as another line.
func Clean(text string) string {
	if !strings.ContainsFunc(text, func(c rune) bool { return c < ' ' || c > '~' }) {
		return text
	}
	var out strings.Builder
	for _, c := range text {
		if unicode.IsGraphic(c) {
			out.WriteRune(c)
		} else {
			quoted := strconv.QuoteRuneToASCII(c)
			out.WriteString(quoted[1 : len(quoted)-1])
		}
	}
	return out.String()
}

// Style is a terminal's code for a colour or weight.
type Style string

// The Styles.
const (
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
)

// Paint cleans text, and styles it if the output is a terminal.
func (p *Printer) Paint(style Style, text string) Styled {
	if !p.colour {
		return Styled(Clean(text))
	}
	return Styled("\x1b[" + string(style) + "m" + Clean(text) + "\x1b[0m")
}

const (
	// shownCauses and shownSubject keep one decision to a few lines. JSON has it all.
	shownCauses  = 5
	shownSubject = 160
)

// Decision prints a decision for people: what was asked, and under it why.
func (p *Printer) Decision(d agentvector.Decision) { p.decision(d, "") }

// Entry prints an Event for people.
func (p *Printer) Entry(e agentvector.Entry) {
	when := e.Time.Format(time.RFC3339) + "  "
	if e.ErasedBy != 0 {
		p.Linef("%4d  %s  %s%s", e.Seq, p.Outcome(e.Outcome, 8), when, p.Paint(Dim, fmt.Sprintf("(%s) [%s]", e.Reason, e.Code)))
		return
	}
	p.decision(e.Decision, when)
}

// Outcome paints a decision, in a column of some width.
func (p *Printer) Outcome(d kernel.Decision, width int) Styled {
	return p.Paint([...]Style{kernel.Deny: Red, kernel.Escalate: Yellow, kernel.Allow: Green}[d], fmt.Sprintf("%-*s", width, d))
}

// Cut shortens text to some characters.
func Cut(text string, most int) string {
	for at := range text {
		if most--; most < 0 {
			return text[:at] + "…"
		}
	}
	return text
}

func (p *Printer) decision(d agentvector.Decision, when string) {
	asked := Cut(when+p.headline(d.Action.Actor, d.Action.Kind, d.Action.Args), shownSubject)
	if d.NotEnforced {
		asked += "  (not enforced)"
	}
	if d.Duplicate {
		asked += "  (duplicate)"
	}
	seq := strconv.FormatInt(d.Seq, 10)
	if d.DryRun {
		seq, asked = "-", asked+"  (dry run)"
	}
	p.Linef("%4s  %s  %s", seq, p.Outcome(d.Outcome, 8), asked)

	var causes []string
	wait, waits := laws.Wait(d.Verdicts)
	for _, v := range d.Verdicts {
		if v.Decision == d.Outcome && v.Code != kernel.Allowed.Code && v != wait {
			causes = append(causes, fmt.Sprintf("%s [%s]", v.Reason(), v.Code))
		}
	}
	// Results are the answer itself, so none is left out.
	if len(causes) > shownCauses+1 && !slices.ContainsFunc(d.Verdicts, kernel.Verdict.IsResult) {
		causes = append(causes[:shownCauses], fmt.Sprintf("and %d more", len(causes)-shownCauses))
	}
	if waits {
		// In the log, it may long since have been answered.
		if when == "" {
			causes = append(causes, "waiting for: av approve "+d.Approval)
		} else {
			causes = append(causes, "asked for approval "+d.Approval)
		}
	}
	for _, cause := range causes {
		p.Linef("%16s%s", "", p.Paint(Dim, cause))
	}
}

// Table prints rows in columns, under a heading.
func (p *Printer) Table(rows [][]string) {
	w := tabwriter.NewWriter(p.out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i := range row {
			row[i] = Clean(row[i])
		}
		fmt.Fprintln(w, strings.TrimRight(strings.Join(row, "\t"), "\t"))
	}
	_ = w.Flush() // into a buffer, whose error Flush reports
}

// Count writes a number with its noun, in the plural if need be.
func Count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
