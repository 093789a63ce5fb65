package kernelcmd

import (
	"cmp"
	"context"
	"strings"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/domainlaws"
)

// compare saves and shows what it has found, even if it is interrupted.
func (c *conformance) compare(ctx context.Context) error {
	c.fuzz.Domains, c.fuzz.Progress = domainlaws.All(), c.Progress("comparing")
	found, err := c.fuzz.Run(ctx, c.suite, c.kernel)
	if err != nil && found.Sequences == 0 {
		return err
	}
	for _, d := range found.Differences {
		file, err := writeIn(c.out, d.Name, d.File)
		if err != nil {
			return err
		}
		if c.JSON {
			c.Object(struct {
				File    string `json:"file"`
				Problem string `json:"problem"`
			}{file, d.Problem})
		} else {
			c.Linef("%s  %s", c.Paint(cli.Red, "DIFF"), file)
			c.Linef("      %s", d.Problem)
		}
	}
	codes := len(c.suite.Codes())
	if c.JSON {
		c.Object(struct {
			Actions   int64            `json:"actions"`
			Sequences int64            `json:"sequences"`
			Vectors   int64            `json:"vectors"`
			Differing int64            `json:"differing"`
			Seed      uint64           `json:"seed"`
			Codes     map[string]int64 `json:"codes"`
			Missed    []string         `json:"missed"`
			scope
		}{found.Actions, found.Sequences, found.Vectors, found.Differing, c.fuzz.Seed, found.Codes, found.Missed, c.scope()})
	} else {
		c.Linef("%-10s %s", "Suite", c.suite.Digest)
		c.Linef("%-10s %s", "Profiles", strings.Join(c.suite.Profiles(), ", "))
		c.printUnclaimed()
		c.Linef("%-10s %d of %d reached", "Codes", codes-len(found.Missed), codes)
		if len(found.Missed) > 0 {
			c.Linef("%-10s %s", "Missed", strings.Join(found.Missed, ", "))
		}
		c.Linef("%d Actions in %d sequences, and %d vectors, from the seed %d: %d differed", found.Actions, found.Sequences, found.Vectors, c.fuzz.Seed, found.Differing)
	}
	if found.Differing > 0 {
		return cmp.Or[error](err, cli.Failed)
	}
	return err
}
