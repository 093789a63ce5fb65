package kernelcmd

import (
	"strings"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/fixtures"
)

// tally counts Scores.
type tally map[fixtures.Score]int

func (t tally) total() int { return t[fixtures.Passed] + t[fixtures.Failed] + t[fixtures.Skipped] }

// printResults returns the exit status.
func (c *conformance) printResults(results []fixtures.Result) error {
	all, decisions, hashes, vectors, notRun := tally{}, tally{}, tally{}, tally{}, 0
	profiles := map[string]tally{}
	for _, r := range results {
		if profiles[r.Profile] == nil {
			profiles[r.Profile] = tally{}
		}
		profiles[r.Profile][r.Score]++
		all[r.Score]++
		decisions[r.Decisions]++
		hashes[r.Hashes]++
		if r.Decisions == "" {
			vectors[r.Score]++
		}
		if !c.JSON && r.Problem == fixtures.ErrGaveUp.Error() {
			notRun++
		} else {
			c.printResult(r)
		}
	}
	passed, failed, skipped := all[fixtures.Passed], all[fixtures.Failed], all[fixtures.Skipped]
	if c.JSON {
		c.Object(struct {
			Passed  int `json:"passed"`
			Failed  int `json:"failed"`
			Skipped int `json:"skipped"`
			scope
		}{passed, failed, skipped, c.scope()})
	} else {
		if notRun > 0 {
			c.Linef("%s  %s that the kernel was not asked", c.Paint(cli.Red, "FAIL"), cli.Count(notRun, "case"))
		}
		c.Linef("%-10s %s", "Suite", c.suite.Digest)
		for _, name := range c.suite.Profiles() {
			c.Linef("%-10s %s: %d of %d", "Profile", name, profiles[name][fixtures.Passed], profiles[name].total())
		}
		c.printUnclaimed()
		c.printTally("Decisions", decisions)
		c.printTally("Hashes", hashes)
		c.printTally("Vectors", vectors)
		c.Linef("%d passed, %d failed, %d skipped", passed, failed, skipped)
	}
	if passed < len(results) {
		return cli.Failed
	}
	return nil
}

func (c *conformance) printTally(of string, t tally) {
	if t.total() > 0 {
		c.Linef("%-10s %d of %d", of, t[fixtures.Passed], t.total())
	}
}

// printResult shows people only what did not pass.
func (c *conformance) printResult(r fixtures.Result) {
	switch {
	case c.JSON:
		c.Object(struct {
			Name      string         `json:"name"`
			Profile   string         `json:"profile"`
			Clauses   []string       `json:"clauses"`
			Result    fixtures.Score `json:"result"`
			Decisions fixtures.Score `json:"decisions,omitempty"`
			Hashes    fixtures.Score `json:"hashes,omitempty"`
			Problem   string         `json:"problem,omitempty"`
		}{r.Name(), r.Profile, r.Clauses, r.Score, r.Decisions, r.Hashes, r.Problem})
	case r.Score != fixtures.Passed:
		label := c.Paint(cli.Red, "FAIL")
		if r.Score == fixtures.Skipped {
			label = c.Paint(cli.Yellow, "SKIP")
		}
		c.Linef("%s  %s %s", label, r.Name(), c.Paint(cli.Dim, "["+strings.Join(r.Clauses, ", ")+"]"))
		c.Linef("      %s", r.Problem)
	}
}

// scope is what a run was about.
type scope struct {
	Suite     string   `json:"suite"`
	Profiles  []string `json:"profiles"`
	Unclaimed []string `json:"unclaimed,omitempty"`
}

func (c *conformance) scope() scope { return scope{c.suite.Digest, c.suite.Profiles(), c.unclaimed} }

func (c *conformance) printUnclaimed() {
	if len(c.unclaimed) > 0 {
		c.Linef("%-10s %s", "Unclaimed", strings.Join(c.unclaimed, ", "))
	}
}
