package avreplay

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/replay"
)

func (a *app) export() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export --out FILE",
		Short: "Write the log, or a range of it, as one bundle of evidence",
		Long: `Write one file that every command of avreplay can read with --bundle, on any machine. A range
comes with the State that it starts from. A flipped bit or a missing tail fails verify.

It holds no key or token, and does hold all that the agents proposed in that range.`,
		Example: "  avreplay export --out incident.avbundle\n  avreplay export --since 2026-03-01 --until 2026-03-02 --out night.avbundle",
		Args:    cli.Args(0, 0),
	}
	out, within := cmd.Flags().StringP("out", "o", "", "write to this `FILE`, or to standard output for -"), addSpanFlags(cmd)
	cli.Require(cmd, "out")
	cmd.RunE = a.reading("exporting", func(ctx context.Context, log *replay.Log, _ []string) error {
		if *out == cli.Standard && cli.IsTerminal(os.Stdout) {
			return errors.New("a bundle is not text; name a file, or send it down a pipe")
		}
		from, to, err := within.in(ctx, log)
		if err != nil {
			return err
		} else if from > to {
			return fmt.Errorf("no Event is in that range: this log has Events %d to %d", log.Base.Seq+1, log.Head.Seq)
		}
		var head kernel.Head
		sum := sha256.New()
		err = a.write(*out, func(w io.Writer) (err error) {
			head, err = log.Export(ctx, io.MultiWriter(w, sum), from, to)
			return err
		})
		if fault, ok := errors.AsType[*replay.Fault](err); ok && fault.Seq > from+1 {
			return fmt.Errorf("nothing was written, though --to %d would keep what comes before: %w", fault.Seq-2, err)
		} else if err != nil {
			return err
		}
		if head.Seq > to {
			a.Warnf("It goes on to Event %d, which ordered some of the range erased.", head.Seq)
		}
		switch digest := kernel.Hash(sum.Sum(nil)); {
		case *out == cli.Standard:
		case a.JSON:
			a.Object(struct {
				File   string      `json:"file"`
				Events int64       `json:"events"`
				From   int64       `json:"from"`
				To     int64       `json:"to"`
				Head   kernel.Hash `json:"head"`
				SHA256 kernel.Hash `json:"sha256"`
			}{*out, head.Seq - from + 1, from, head.Seq, head.Hash, digest})
		default:
			a.Linef("Wrote Events %d to %d to %s\n    head   %s\n    sha256 %s", from, head.Seq, *out, head.Hash, digest)
		}
		return nil
	})
	return cmd
}

func (a *app) fixture() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fixture SEQ",
		Short: "Turn a decision into a case for av conform",
		Long: `Print one Event as a conformance case, with its policy and the State that it needs, so that an
incident becomes a regression test for any kernel. It has the action's own text: read it before you share it.`,
		Example: "  avreplay fixture 17 --out cases/incident.json\n  av conform cases",
		Args:    cli.Args(1, 1),
	}
	out := cmd.Flags().StringP("out", "o", "-", "write to this `FILE`")
	cmd.RunE = a.reading("replaying", func(ctx context.Context, log *replay.Log, args []string) error {
		seq, err := parseSeq(args[0])
		if err != nil {
			return err
		}
		text, err := log.Fixture(ctx, seq)
		switch {
		case err != nil:
			return err
		case *out == cli.Standard && a.JSON:
			a.Object(jsontext.Value(text))
			return nil
		}
		err = a.write(*out, func(w io.Writer) error { _, err := io.WriteString(w, cli.CleanJSON(string(text))); return err })
		if err == nil && *out != cli.Standard {
			a.Done(map[string]any{"file": *out, "seq": seq}, "Wrote Event %d to %s, which av conform runs", seq, *out)
		}
		return err
	})
	return cmd
}
