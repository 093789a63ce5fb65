package cli

import (
	"fmt"
	"strings"
)

// Done prints a command's result: as JSON, or else as a line for people.
func (p *Printer) Done(result any, format string, args ...any) {
	if p.JSON {
		p.Object(result)
	} else {
		p.Linef(format, args...)
	}
}

// List prints each item as JSON, or else shows it to people. If there is none, it tells them so on standard error.
func List[T any](p *Printer, items []T, none string, show func(T)) {
	if len(items) == 0 && !p.JSON {
		p.Warnf("%s", none)
	}
	for _, item := range items {
		if p.JSON {
			p.Object(item)
		} else {
			show(item)
		}
	}
}

// Rows is List for a table.
func Rows[T any](p *Printer, items []T, none string, headings []string, row func(T) []string) {
	rows := [][]string{headings}
	if List(p, items, none, func(item T) { rows = append(rows, row(item)) }); len(rows) > 1 {
		p.Table(rows)
	}
}

// Text prints lines for people, each after an indent.
func (p *Printer) Text(indent, text string) {
	for line := range strings.Lines(text) {
		p.Linef("%s%s", indent, strings.TrimSuffix(line, "\n"))
	}
}

// Problemf is Warnf for something that went wrong, which begins with the program's name.
func (app *App) Problemf(format string, args ...any) {
	app.Warnf("%s: "+format, append([]any{app.Root.Name()}, args...)...)
}

// Numbers writes a list of Events' numbers.
func Numbers(seqs []int64) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(seqs), "[]"), " ", ", ")
}
