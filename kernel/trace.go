package kernel

// Trace is what went into a decision.
type Trace struct {
	Claims []Filed
	// Reads are in order, and repeat.
	Reads []Read
}

// Filed is a Claim, and the module that filed it.
type Filed struct {
	Module string
	Claim  Claim
}

// Read is a key of State that a Law or a Domain Law's module looked at, whether or not it was there.
type Read struct{ Law, Key string }

// Traced is Reduce, and also returns what went into the decision.
func Traced(s State, a Action) (Transition, *Rejection, Trace) {
	c := &Case{trace: new(Trace)}
	t, rejection := c.reduce(s, &a)
	for _, d := range c.dockets {
		c.trace.Claims = d.filed(c.trace.Claims)
	}
	return t, rejection, *c.trace
}

func (d *docket[T]) filed(all []Filed) []Filed {
	for _, e := range d.entries {
		all = append(all, Filed{e.module, e.claim})
	}
	return all
}

func (v View) note(key string) {
	if c := v.traced; c != nil {
		c.trace.Reads = append(c.trace.Reads, Read{c.law, key})
	}
}
