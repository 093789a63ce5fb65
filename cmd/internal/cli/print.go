package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/term"

	"github.com/agentvector/agentvector/kernel"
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
