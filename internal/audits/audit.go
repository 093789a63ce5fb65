// Package audits makes the Domain Laws' sections of a report. It takes no part in
// a decision. A log may be of any length, so all that it keeps has a bound.
package audits

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/agentvector/agentvector/kernel"
)

const (
	// recentRows is as many as a report shows of a table.
	recentRows = 200
	// keptBytes is as much of a text as tells it from others.
	keptBytes = 1024
)

// kept copies the start of a text, which would otherwise keep its whole Event in memory.
func kept(text string) string { return strings.Clone(kernel.Clip(text, keptBytes)) }

// latest keeps the last of any number of things.
type latest[T any] struct {
	list []T
	seen int64
}

func (l *latest[T]) keep(most int, one T) {
	l.list, l.seen = append(l.list[max(len(l.list)+1-most, 0):], one), l.seen+1
}

// more reports whether any have been dropped.
func (l *latest[T]) more() bool { return l.seen > int64(len(l.list)) }

// recent keeps the last rows of a table, each of which begins with its Event. A report sets words
// in the first column as code, from left to right, which would reverse a name in Arabic or Hebrew.
type recent struct{ latest[[]kernel.Cell] }

func (r *recent) add(e *kernel.Event, texts ...string) {
	row := []kernel.Cell{{Event: e.Action.Seq}}
	for _, text := range texts {
		row = append(row, kernel.Cell{Text: kept(text)})
	}
	r.keep(recentRows, row)
}

func (r *recent) table(title, note string, columns ...string) kernel.Table {
	if r.more() {
		note += fmt.Sprintf(" These are the last %d of %d; the list of Events has them all.", recentRows, r.seen)
	}
	return kernel.Table{Title: title, Note: strings.TrimLeft(note, " "), Columns: append([]string{"Event"}, columns...), Rows: r.list}
}

// Sighting is an Event and, for an aircraft's, where that was last known to be.
type Sighting struct {
	Event, Time int64
	At          kernel.Value
}

func (s Sighting) cell() kernel.Cell {
	if s.Event == 0 {
		return kernel.Cell{}
	}
	return kernel.Cell{Text: kernel.FormatTime(s.Time), Event: s.Event}
}

func countCell(n int64) kernel.Cell { return kernel.Cell{Text: strconv.FormatInt(n, 10)} }

func textCells(texts ...string) (cells []kernel.Cell) {
	for _, text := range texts {
		cells = append(cells, kernel.Cell{Text: text})
	}
	return cells
}
