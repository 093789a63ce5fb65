package console

import (
	"strconv"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// maxQueue is how many of the approvals that wait are listed, oldest first.
const maxQueue = 100

// state is all of the page but the feed. Times are in Unix milliseconds.
type state struct {
	Steward   string      `json:"steward"`
	Workspace string      `json:"workspace"`
	Head      int64       `json:"head"`
	Waiting   []int64     `json:"waiting"`
	Queue     []request   `json:"queue"`
	Halts     []laws.Halt `json:"halts"`
	Meters    []meter     `json:"meters"`
	laws.Modes
}

// meter is a budget or a gauge.
type meter struct {
	Name  string `json:"name"`
	Actor string `json:"actor"`
	Mode  string `json:"mode"`
	Text  string `json:"text"`
	// Share is how much of a budget is spent, from 0 to 1.
	Share *float64 `json:"share,omitzero"`
	Frees int64    `json:"frees,omitzero"`
}

// state answers null if the log still ends at the Event that the page has seen.
func (c *call) state() (any, error) {
	if seen := c.r.FormValue("seen"); seen != "" {
		if head, err := c.k.Head(c.ctx); err != nil || strconv.FormatInt(head.Seq, 10) == seen {
			return nil, err
		}
	}
	status, err := c.k.Status(c.ctx)
	if err != nil {
		return nil, err
	}
	s := state{Steward: c.steward, Workspace: status.Workspace, Head: status.Events, Halts: status.Halts, Modes: status.Modes}
	for _, b := range status.Budgets {
		text := amount(b.Spent, b.Meter) + " of " + amount(b.Limit, b.Meter)
		if b.Meter != kernel.Money {
			text += " " + b.Meter
		}
		s.Meters = append(s.Meters, meter{b.Name, b.Actor, b.Mode, text, new(min(float64(b.Spent)/float64(max(b.Limit, 1)), 1)), b.Frees})
	}
	for _, g := range status.Gauges {
		text := "no reading"
		if g.Reported {
			text = "last " + kernel.FormatLevel(g.Last) + ", worst " + kernel.FormatLevel(g.Worst)
		}
		s.Meters = append(s.Meters, meter{Name: g.Name, Actor: g.Actor, Mode: g.Mode, Text: text})
	}

	open, err := c.waiting()
	if err != nil {
		return nil, err
	}
	words, err := c.words()
	if err != nil {
		return nil, err
	}
	for i, a := range open {
		if s.Waiting = append(s.Waiting, a.Seq); i < maxQueue {
			e, err := c.entry(a.Seq)
			if err != nil {
				return nil, err
			}
			s.Queue = append(s.Queue, requestOf(words, e, a.Expires).brief())
		}
	}
	return s, nil
}

// words writes arguments in the units of the policy in force.
func (c *call) words() (*cli.Printer, error) {
	words := new(cli.Printer)
	return words, words.LearnFrom(c.ctx, c.k)
}

// amount is kernel.FormatAmount with its thousands apart.
func amount(n int64, meter string) string {
	text := kernel.FormatAmount(n, meter)
	if meter != kernel.Money {
		text = cli.Thousands(text)
	}
	return text
}
