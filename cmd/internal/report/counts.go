package report

import "github.com/agentvector/agentvector/kernel"

// counts are of Events, by Decision.
type counts [3]int64

func (c counts) total() int64 { return c[kernel.Allow] + c.refused() }

func (c counts) refused() int64 { return c[kernel.Deny] + c[kernel.Escalate] }

func (c counts) plus(other counts) counts {
	for d := range c {
		c[d] += other[d]
	}
	return c
}

var shownOrder = [...]kernel.Decision{kernel.Allow, kernel.Escalate, kernel.Deny}

// cells link to the Events of each Decision: an actor's, or everyone's.
func (c counts) cells(actor string) (cells []cell) {
	for _, d := range shownOrder {
		words := [...]string{kernel.Allow: "allowed", kernel.Escalate: "escalated", kernel.Deny: "denied"}[d]
		cells = append(cells, cell{Text: words, Decision: d.String(), Link: number(c[d]), Href: filter("actor", actor, "decision", d.String())})
	}
	return cells
}
