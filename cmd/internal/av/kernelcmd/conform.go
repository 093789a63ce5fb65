package kernelcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/fixtures"
)

// conformance is one run of av conform.
type conformance struct {
	app
	driver                 fixtures.Driver
	fuzz                   fixtures.Fuzz
	profiles               []string
	only, junit, out, pack string

	kernel fixtures.Kernel
	suite  *fixtures.Suite
	// claimed are the kernel's profiles, and unclaimed those that were left out for not being among them.
	claimed, unclaimed []string
}

func (a app) conform() *cobra.Command {
	c := &conformance{app: a}
	cmd := &cobra.Command{
		Use:   "conform [--kernel CMD] [SUITE]",
		Short: "Run the Conformance Suite on a kernel",
		Long: `Run the fixtures in SUITE, which is a folder, a zip file or one fixture file, or else
the suite that is built in. The kernel is this one, or any program that speaks the
driver protocol (SPEC.md, section 22), and is scored on the profiles that it claims.
It is never shown an answer. If it hangs, exits or prints junk, that case fails and
it is started again.

With --fuzz, grow policies and Actions from those fixtures instead, compare the
kernel's answers with this one's, and shrink each difference into a fixture file.

Exit status: 0 if every case that was selected passed, or there was no difference.
A skip is not a pass.`,
		Example: `  av conform
  av conform --kernel "node kernel.js" --junit report.xml
  av conform --kernel ./mykernel --profile core --run laws/resource/windows
  av conform --kernel ./mykernel --fuzz 100000 --seed 7
  av conform --pack dist`,
		Args:              cli.Args(0, 1),
		ValidArgsFunction: cli.Files(),
		RunE: func(cmd *cobra.Command, args []string) error {
			given := cmd.Flags().Changed
			switch fuzzing := given("fuzz"); {
			case given("pack") && (len(args) > 0 || slices.ContainsFunc([]string{"kernel", "profile", "run", "junit", "fuzz"}, given)):
				return errors.New("--pack takes a folder, and writes the whole of the suite that is built in; it runs nothing")
			case given("pack"):
				return c.writeArchive()
			case c.junit == cli.Standard:
				return errors.New("the results are on standard output already; give --junit the name of a file")
			case fuzzing && (c.fuzz.Actions < 1 || !given("kernel") || given("junit")):
				return errors.New("--fuzz needs a number above zero and a --kernel to compare with this one, and writes no --junit")
			case !fuzzing && (given("seed") || given("dir")):
				return errors.New("--seed and --dir are for --fuzz")
			}
			return c.run(cmd.Context(), args)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&c.driver.Command, "kernel", "", "the shell command `CMD` that starts the kernel (default this one)")
	cli.DurationVar(cmd, &c.driver.Timeout, "timeout", 10*time.Second, "give the kernel this `DURATION` for each reply")
	flags.StringSliceVar(&c.profiles, "profile", nil, "run the profiles with these `NAMES`, claimed or not")
	flags.StringVar(&c.only, "run", "", "run the case named `TEXT`, or else those whose names contain it")
	flags.StringVar(&c.junit, "junit", "", "also write JUnit XML to `FILE`")
	flags.Int64Var(&c.fuzz.Actions, "fuzz", 0, "compare the kernel with this one on `N` generated Actions")
	flags.Uint64Var(&c.fuzz.Seed, "seed", 1, "the same `N` and the same fixtures give the same Actions")
	flags.StringVar(&c.out, "dir", "differences", "the folder `DIR` for the fixtures that --fuzz writes")
	flags.StringVar(&c.pack, "pack", "", "write the suite as a zip file in the folder `DIR`")
	return cmd
}

func (c *conformance) run(ctx context.Context, args []string) (err error) {
	if c.suite, err = selectCases(args, c.only); err != nil {
		return err
	}
	if c.kernel = c.driver.Ask; c.driver.Command == "" {
		c.kernel = fixtures.InProcess(domainlaws.All()...)
	}
	if err = c.selectProfiles(ctx); err == nil && c.fuzz.Actions > 0 {
		err = c.compare(ctx)
	} else if err == nil {
		err = c.score(ctx)
	}
	if gaveUp := c.driver.Close(); gaveUp != nil && ctx.Err() == nil {
		return errors.New(cli.Clean(gaveUp.Error())) // or the kernel's text could begin a line
	}
	return err
}

// selectProfiles keeps the cases of the profiles that were asked for, or else of those that the kernel claims.
func (c *conformance) selectProfiles(ctx context.Context) (err error) {
	if c.claimed, err = c.kernel.Claims(ctx); err != nil && !errors.Is(err, fixtures.ErrGaveUp) {
		return err
	}
	there := c.suite.Profiles()
	for _, name := range c.profiles {
		if !slices.Contains(there, name) {
			return fmt.Errorf("none of these cases is of the profile %q; they are of %s", name, strings.Join(there, ", "))
		}
	}
	if len(c.profiles) == 0 {
		if c.claimed == nil {
			return nil
		}
		c.profiles = c.claimed
		c.unclaimed = slices.DeleteFunc(slices.Clone(there), func(name string) bool { return slices.Contains(c.claimed, name) })
	}
	if c.suite = ofProfiles(c.suite, c.profiles...); len(c.suite.Cases) == 0 {
		return fmt.Errorf("the kernel claims no profile of these cases (%s); to run one all the same, give --profile", strings.Join(there, ", "))
	}
	return nil
}

func ofProfiles(s *fixtures.Suite, names ...string) *fixtures.Suite {
	cases := slices.DeleteFunc(slices.Clone(s.Cases), func(c fixtures.Case) bool { return !slices.Contains(names, c.Profile) })
	return &fixtures.Suite{Cases: cases, Digest: s.Digest}
}

func (c *conformance) score(ctx context.Context) error {
	results := c.suite.Run(ctx, c.kernel)
	if err := ctx.Err(); err != nil {
		return err
	}
	for i, r := range results {
		if slices.Contains(c.claimed, r.Profile) {
			results[i] = r.Claimed()
		}
	}
	verdict := c.printResults(results)
	if c.junit != "" {
		return cmp.Or(os.WriteFile(c.junit, junitReport(results), 0o666), verdict)
	}
	return verdict
}

func (c *conformance) writeArchive() error {
	name, data, err := fixtures.Archive()
	if err != nil {
		return err
	}
	if name, err = writeIn(c.pack, name, data); err != nil {
		return err
	}
	suite, err := fixtures.Open(name)
	if err != nil {
		return err
	}
	if c.JSON {
		c.Object(struct {
			File  string `json:"file"`
			Suite string `json:"suite"`
		}{name, suite.Digest})
	} else {
		c.Linef("Wrote %s", name)
		c.Linef("%-10s %s", "Suite", suite.Digest)
	}
	return nil
}

// writeIn makes the folder if need be, and returns the file's path.
func writeIn(dir, name string, data []byte) (string, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	name = filepath.Join(dir, name)
	return name, os.WriteFile(name, data, 0o666)
}

func selectCases(args []string, only string) (suite *fixtures.Suite, err error) {
	if len(args) == 0 {
		suite, err = fixtures.Load(fixtures.Files)
	} else {
		suite, err = fixtures.Open(args[0])
	}
	if err != nil {
		return nil, err
	}
	// One description may begin with another, and each must be selectable.
	selected := func(c fixtures.Case) bool { return c.Name() == only || c.Description == only }
	if !slices.ContainsFunc(suite.Cases, selected) {
		selected = func(c fixtures.Case) bool { return strings.Contains(c.Name(), only) }
	}
	if suite.Cases = slices.DeleteFunc(suite.Cases, func(c fixtures.Case) bool { return !selected(c) }); len(suite.Cases) == 0 {
		return nil, fmt.Errorf("no case has %q in its name", only)
	}
	return suite, nil
}
