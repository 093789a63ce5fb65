package console

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/cmd/internal/explain"
	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/modules/vigil"
	"github.com/agentvector/agentvector/replay"
)

const (
	// A page of the feed has feedRows, or as many as there are among feedSpan Events.
	feedRows = 40
	feedSpan = 2000
	// An explanation has longText characters of its action, and usualText of each line.
	longText  = 4000
	usualText = 1000
)

// row is an Event in a list.
type row struct {
	Seq         int64  `json:"seq"`
	Time        int64  `json:"time"`
	Decision    string `json:"decision"`
	NotEnforced bool   `json:"notEnforced"`
	Actor       string `json:"actor"`
	Kind        string `json:"kind"`
	Action      string `json:"action"`
	Reason      string `json:"reason"`
}

func rowOf(words *cli.Printer, e agentvector.Entry, most int) row {
	// An explanation has the directory on a line of its own.
	action := words.Arguments(e.Kind, e.Args.With("cwd", kernel.Value{}))
	r := row{e.Seq, e.Time.UnixMilli(), e.Outcome.String(), e.NotEnforced, e.Actor, e.Kind, cli.Cut(action, most), ""}
	if e.ErasedBy != 0 {
		r.Reason = e.Reason
	} else if e.Code != kernel.Allowed.Code {
		r.Reason = cli.Cut(e.Verdicts[0].Reason(), most)
	}
	return r
}

// shows reports whether an Event is in one of the feed's views.
func shows(view string, e agentvector.Entry) bool {
	switch view {
	case "all":
		return true
	case "held":
		return e.Outcome != kernel.Allow
	default: // the bookkeeping is left out
		return e.Code != kernel.Allowed.Code || e.Kind != laws.ReceiptKind && e.Kind != laws.UseKind && e.Actor != vigil.Monitor
	}
}

// feed lists a range of Events, newest first. Next is the newest that it did not come to.
func (c *call) feed() (any, error) {
	to, err := c.seq(c.r.FormValue("to"))
	if err != nil {
		return nil, err
	}
	from, _ := strconv.ParseInt(c.r.FormValue("from"), 10, 64)
	from = max(from, to-feedSpan+1, 1)
	words, err := c.words()
	if err != nil {
		return nil, err
	}
	page := struct {
		Rows []row `json:"rows"`
		Next int64 `json:"next"`
	}{Next: to}
	for page.Next >= from {
		entries, err := c.k.Entries(c.ctx, max(page.Next-2*feedRows, from), page.Next)
		if err != nil {
			return nil, err
		}
		for _, e := range slices.Backward(entries) {
			if page.Next--; shows(c.r.FormValue("view"), e) {
				page.Rows = append(page.Rows, rowOf(words, e, briefText))
			}
			if len(page.Rows) == feedRows {
				return page, nil
			}
		}
	}
	return page, nil
}

// seq reads the number of an Event that the log has.
func (c *call) seq(text string) (int64, error) {
	head, err := c.k.Head(c.ctx)
	if err != nil {
		return 0, err
	}
	seq, err := strconv.ParseInt(text, 10, 64)
	if err != nil || seq < 1 || seq > head.Seq {
		return 0, fmt.Errorf("%w: the log has Events 1 to %d", api.ErrNotFound, head.Seq)
	}
	return seq, nil
}

func (c *call) entry(seq int64) (agentvector.Entry, error) {
	entries, err := c.k.Entries(c.ctx, seq, seq)
	if err != nil {
		return agentvector.Entry{}, err
	}
	return entries[0], nil
}

type explanation struct {
	Row     row            `json:"row"`
	Lines   []explain.Line `json:"lines"`
	Earlier []row          `json:"earlier"`
	Later   []row          `json:"later"`
}

func (c *Console) explain(call *call) (any, error) {
	seq, err := call.seq(call.r.PathValue("seq"))
	if err != nil {
		return nil, err
	}
	e, err := call.entry(seq)
	if err != nil {
		return nil, err
	}
	words, err := call.words()
	if err != nil {
		return nil, err
	}
	x := explanation{Row: rowOf(words, e, longText)}
	if e.ErasedBy != 0 {
		return x, nil
	}
	story, replayed := explain.Recorded(&kernel.Event{Action: e.Action, Verdicts: e.Verdicts}), c.store != ""
	if replayed {
		log, err := replay.Store(call.ctx, c.store)
		if err != nil {
			return nil, err
		}
		defer log.Close()
		if story, err = log.Explain(call.ctx, seq); err != nil {
			return nil, err
		}
	}
	explainer := explain.Explainer{Show: func(text string) string { return cli.Cut(text, usualText) }}
	x.Lines = slices.DeleteFunc(explainer.Explain(story, replayed), func(l explain.Line) bool {
		return l.Tag == "unless followed" && (!replayed || story.Later != nil)
	})
	for _, e := range story.Earlier {
		x.Earlier = append(x.Earlier, rowOf(words, agentvector.EntryOf(*e), briefText))
	}
	for _, e := range story.Later {
		x.Later = append(x.Later, rowOf(words, agentvector.EntryOf(*e), briefText))
	}
	return x, nil
}
