package cli

import (
	"cmp"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// Standing prints what holds agents back.
func (p *Printer) Standing(waiting int, halts []laws.Halt, budgets []laws.BudgetStatus, gauges []laws.GaugeStatus) {
	p.Linef("Approvals  %d waiting", waiting)
	for _, h := range halts {
		p.Linef("%s     %s, since Event %d", p.Paint(Red, "Halted"), cmp.Or(h.Actor, "everyone"), h.Since)
	}
	for _, b := range budgets {
		name, frees := b.Name, ""
		if b.Actor != "" {
			name += " (" + b.Actor + ")"
		}
		if b.Frees != 0 {
			frees = "; frees at " + kernel.FormatTime(b.Frees)
		}
		p.Linef("Budget     %s is %s: %s of %s %s spent%s", name, p.mode(b.Mode),
			kernel.FormatAmount(b.Spent, b.Meter), kernel.FormatAmount(b.Limit, b.Meter), b.Meter, frees)
	}
	for _, g := range gauges {
		if g.Reported {
			p.Linef("Gauge      %s is %s: last %s, worst %s", g.Name, p.mode(g.Mode), kernel.FormatLevel(g.Last), kernel.FormatLevel(g.Worst))
		} else {
			p.Linef("Gauge      %s has no reading", g.Name)
		}
	}
}

func (p *Printer) mode(name string) Styled {
	return p.Paint(cmp.Or(map[string]Style{"normal": Green, "halted": Red}[name], Yellow), name)
}
