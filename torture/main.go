// Command torture runs a cluster of real processes through faults, under load, and
// checks what its callers were told. docs/torture.md describes it.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
)

type options struct {
	seed   uint64
	rounds int
	short  bool
	faults []fault
	binary string // of the nodes
}

func main() {
	var err error
	if len(os.Args) == 3 && os.Args[1] == nodeMode {
		err = serve(os.Args[2])
	} else {
		err = drive()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "torture:", err)
		os.Exit(1)
	}
}

func drive() error {
	var o options
	flag.Uint64Var(&o.seed, "seed", 0, "fixes the schedule of faults and the clients' choices; 0 picks one")
	flag.IntVar(&o.rounds, "rounds", 3, "how many times to run each fault")
	flag.BoolVar(&o.short, "short", false, "run each fault once, and briefly")
	only := flag.String("faults", "", "run only these, separated by commas")
	removed := flag.String("sabotage", "", "build the nodes without `dedup` or the head check, and succeed only if the checks notice")
	flag.Parse()
	if flag.NArg() > 0 {
		return fmt.Errorf("%q is no flag; see -help", flag.Arg(0))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()

	dir, err := os.MkdirTemp("", "torture")
	if err != nil {
		return err
	}
	defer os.Remove(dir) // if nothing was run
	if o.binary, err = os.Executable(); err != nil {
		return err
	}
	s, sabotaged := sabotages[*removed]
	if sabotaged {
		o.short, *only = true, cmp.Or(*only, s.faults)
		if o.binary, err = s.build(ctx, dir); err != nil {
			return errors.Join(err, os.RemoveAll(dir))
		}
	} else if *removed != "" {
		return errors.New("-sabotage takes dedup or head")
	}
	if o.faults, err = named(*only); err != nil {
		return err
	}
	if o.seed = cmp.Or(o.seed, 1+rand.Uint64N(1e9)); o.short {
		o.rounds = 1
	}

	fmt.Println("seed", o.seed)
	broken := torture(ctx, o, dir)
	broken.print()
	switch {
	case ctx.Err() != nil:
		err = errors.New("interrupted")
	case sabotaged:
		err = s.noticed(broken)
	case len(broken) > 0:
		err = errors.New("FAILED")
	default:
		fmt.Println("ok")
	}
	if err != nil {
		return fmt.Errorf("%w, with the seed %d; the nodes' stores and logs are in %s", err, o.seed, dir)
	}
	return os.RemoveAll(dir)
}

// named returns the faults in a list, or all for an empty one.
func named(list string) (chosen []fault, err error) {
	if list == "" {
		return slices.Clone(faults), nil
	}
	for name := range strings.SplitSeq(list, ",") {
		i := slices.IndexFunc(faults, func(f fault) bool { return f.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no fault %q; docs/torture.md lists them", name)
		}
		chosen = append(chosen, faults[i])
	}
	return chosen, nil
}
