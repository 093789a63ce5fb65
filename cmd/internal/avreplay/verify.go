package avreplay

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/replay"
)

func (a *app) verify() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Decide every Event again, and check that each byte agrees",
		Long: `Check the hash chain, decide every Event again, and compare the stored State with
what the Events add up to. It exits 0 only if all of that holds, and otherwise names the
first bad Event and the kind of fault.

That shows the log to be whole and lawful. It does not show that this is the log that was
written at the time: whoever can write to the store can cut Events off its end, or replace
it with another lawful log. A checkpoint that was kept elsewhere shows both, up to the Event
at which av checkpoint made it.`,
		Example: "  avreplay verify\n  avreplay verify --bundle incident.avbundle --checkpoint monday.checkpoint --key checkpoint.pub",
		Args:    cli.Args(0, 0),
	}
	proof := addProofFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		checkpoints, err := a.readProof(proof)
		began := false
		if err == nil {
			err = a.reading("verifying", func(ctx context.Context, log *replay.Log, _ []string) error {
				began = true
				err := a.Verify(ctx, log, checkpoints...)
				if err == nil && checkpoints == nil && !a.JSON {
					a.Linef("    %s", a.Paint(cli.Dim, "without --checkpoint, a log that was cut short or wholly rewritten would also pass"))
				}
				return err
			})(cmd, args)
		}
		if err != nil && !began && a.JSON {
			fault, _ := errors.AsType[*replay.Fault](err)
			a.Object(cli.Verification{Fault: fault, Error: err.Error()})
		}
		return err
	}
	return cmd
}

// proof is the flags that name checkpoints.
type proof struct {
	files []string
	key   string
}

func addProofFlags(cmd *cobra.Command) *proof {
	p := new(proof)
	cmd.Flags().StringArrayVar(&p.files, "checkpoint", nil, "hold the log to the checkpoints in this `FILE`, which av checkpoint printed")
	cmd.Flags().StringVar(&p.key, "key", "", "the public `KEY` that signed them, or a file that has it")
	return p
}

var publicKey = regexp.MustCompile(`[^\s+"]+\+[0-9a-f]{8}\+[A-Za-z0-9+/]{44}`)

func (a *app) readProof(p *proof) (all []replay.Checkpoint, _ error) {
	if (p.files == nil) != (p.key == "") {
		return nil, errors.New("--checkpoint and --key go together; av checkpoint --public-key prints the key")
	} else if p.files == nil {
		return nil, nil
	}
	key := p.key
	if _, missing := os.Stat(key); missing == nil || !publicKey.MatchString(key) {
		var err error
		if key, err = a.ReadText(p.key); err != nil {
			return nil, fmt.Errorf("--key is neither a public key nor a file that has one: %w", errors.Unwrap(err))
		}
	}
	if cli.IsSigningKey(key) {
		return nil, errors.New("--key is the private key, which is for signing; av checkpoint --public-key --sign-with FILE prints its public one")
	}
	if !publicKey.MatchString(key) {
		return nil, fmt.Errorf("%s has no public key; av checkpoint --public-key prints one", p.key)
	}
	for _, name := range p.files {
		text, err := a.ReadText(name)
		if err != nil {
			return nil, err
		}
		some, err := replay.ReadCheckpoints(text, publicKey.FindString(key))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		all = append(all, some...)
	}
	return all, nil
}
