package report

import (
	"net/url"
	"strconv"

	"github.com/agentvector/agentvector/cmd/internal/cli"
)

// foldedRows is how many rows of a table show until its reader asks for the rest. page.css has it too.
const foldedRows = 8

// table is text that is fit to show.
type table struct {
	Title, Note string
	// Empty is said in place of a table with no rows.
	Empty   string
	Columns []column
	Rows    [][]cell
}

func (t table) Folds() bool { return len(t.Rows) > foldedRows }

// column's Class, which page.css knows, is for all its cells.
type column struct{ Name, Class string }

// cell is some Text, then a Link to Href, and a smaller line Below. Any may be empty.
type cell struct {
	Text, Link, Href, Below string
	// Decision, if set, marks the Text as one.
	Decision string
	// Share, if set, is the length of a bar.
	Share string
}

func eventCell(seq int64) cell {
	if seq < 1 {
		return cell{}
	}
	digits := strconv.FormatInt(seq, 10)
	return cell{Link: digits, Href: "#e" + digits}
}

func timedCell(seq, time int64) cell {
	c := eventCell(seq)
	c.Below = stamp(time)
	return c
}

// shownActor keeps a long name from stretching its row. The link has all of it.
const shownActor = 48

func actorCell(name string) cell {
	return cell{Link: cli.Cut(name, shownActor), Href: filter("actor", name)}
}

// filter returns the link to the Events that fit some pairs of a field and its value, as web/filter.js reads it.
func filter(pairs ...string) string {
	query := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			query.Set(pairs[i], pairs[i+1])
		}
	}
	return "#events?" + query.Encode()
}

// latest keeps the last few of a stream.
type latest[T any] struct {
	items []T
	seen  int64
}

// keptRows bounds each table of the summary.
const keptRows = 200

func (l *latest[T]) add(item T) {
	if l.seen++; len(l.items) == keptRows {
		l.items = l.items[1:]
	}
	l.items = append(l.items, item)
}

// note says what was left out.
func (l *latest[T]) note() string {
	if l.seen > keptRows {
		return "These are the latest " + number(keptRows) + " of " + number(l.seen) + "; the list of Events has them all."
	} else if l.seen > 1 {
		return "The latest is first."
	}
	return ""
}
