package avreplay

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/cmd/internal/report"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/replay"
)

func (a *app) report() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report --out FILE",
		Short: "Write the log as one HTML page, to read offline",
		Long: `Verify the log, and write one page that needs no network and no other file: the result, a timeline
by actor, the budgets, denials by Law, approvals and who gave them, and every decision's explanation.

If the log fails verification, the page is still written, with the Events that can be read. It
says so at the top, and the exit status is 1.

The page holds what the agents proposed. To report on a part of a log, export that as a bundle.

For a story under ChronicleLaw the page has the authorship record. With --manuscript it also says
which of a file's passages are a human's, AI-drafted or not on record, and a summary is printed.`,
		Example: "  avreplay report --out incident.html\n  avreplay report --bundle night.avbundle --checkpoint monday.checkpoint --key checkpoint.pub --out night.html",
		Args:    cli.Args(0, 0),
	}
	out, proof := cmd.Flags().StringP("out", "o", "", "write to this `FILE`, or to standard output for -"), addProofFlags(cmd)
	manuscriptFile := cmd.Flags().String("manuscript", "", "compare this text or Markdown `FILE` with the passages that a story's log records")
	cli.Require(cmd, "out")
	cmd.RunE = a.reading("verifying", func(ctx context.Context, log *replay.Log, _ []string) error {
		if *out == cli.Standard && cli.IsTerminal(os.Stdout) {
			return errors.New("the page is for a browser; name a file, or send it down a pipe")
		}
		checkpoints, err := a.readProof(proof)
		if err != nil {
			return err
		}
		manuscript, err := a.readManuscript(*manuscriptFile, *out)
		if err != nil {
			return err
		}
		r, sum := reported{File: *out}, sha256.New()
		// Verifying takes long, so it waits until the file is known to be one that can be written.
		err = a.write(*out, func(w io.Writer) (err error) {
			if r.Verification, _ = cli.Verified(ctx, log, checkpoints...); ctx.Err() != nil {
				return ctx.Err()
			}
			log.Progress = a.Progress("writing the report")
			r.Contents, err = report.Write(ctx, io.MultiWriter(w, sum), log, a.sourceName(), r.Verification, manuscript)
			return err
		})
		if err != nil {
			return err
		}
		r.SHA256 = kernel.Hash(sum.Sum(nil))
		return a.tellReported(r)
	})
	return cmd
}

type reported struct {
	File string `json:"file"`
	report.Contents
	SHA256       kernel.Hash      `json:"sha256"`
	Verification cli.Verification `json:"verification"`
}

// sourceName leaves out the directories, which are no business of the page's readers.
func (a *app) sourceName() string {
	if a.bundle != "" {
		return "the bundle “" + filepath.Base(a.bundle) + "”"
	}
	dir, _ := a.Store() // the log was opened from it
	dir, _ = filepath.Abs(dir)
	return "the store “" + filepath.Base(dir) + "”"
}

func (a *app) tellReported(r reported) error {
	v := r.Verification
	problem := cmp.Or(v.Error, r.Problem)
	switch {
	case r.File == cli.Standard && problem != "":
		return errors.New(problem)
	case r.File == cli.Standard:
	case a.JSON:
		a.Object(r)
	default:
		a.Linef("Wrote %s to %s\n    sha256 %s", cli.Count(r.Events, "Event"), r.File, r.SHA256)
		if problem != "" {
			a.Linef("%s  %s\n        the page says so at the top", a.Paint(cli.Red, "FAILED"), problem)
		} else if a.Linef("%s  %s decided again, and every byte agrees", a.Paint(cli.Green, "ok"), cli.Count(v.Events-v.Erased, "Event")); v.Checkpoint > 0 {
			a.Linef("    up to Event %d it is the log that the checkpoint was made of", v.Checkpoint)
		} else {
			a.Linef("    %s", a.Paint(cli.Dim, "without --checkpoint, a log that was cut short or wholly rewritten would also pass"))
		}
		if r.Unread > 0 {
			a.Linef("        %s could not be read", cli.Count(r.Unread, "Event"))
		}
		a.tellManuscript(r.Manuscript)
	}
	if problem != "" {
		return cli.Failed
	}
	return nil
}
