package storecmd

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
)

var minutesOrMonths = regexp.MustCompile(`(?i)\d\s*(m|mo|mon|months?)\b`)

func (a app) erase() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "erase",
		Short: "Remove the bodies of Events, by actor, subject or age",
		Long: `Remove for good the bodies of the Events that fit every flag, from the disk of every replica.
It is a Steward's action, and is itself recorded, with the Events' numbers and not the name.

Each Event keeps its time, decision, code and State changes, so the chain still verifies.
The command says where a name remains. Backups and bundles are out of its reach.`,
		Example: `  av erase --subject ada@example.com --dry-run
  av erase --actor agent-7 --note "ticket 4711"
  av erase --older-than 90d`,
		Args: cli.Args(0, 0),
	}
	var e agentvector.Erasure
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&e.Actor, "actor", "", "the Events of this `ACTOR`")
	flags.StringVar(&e.Subject, "subject", "", "the Events that have this `TEXT` anywhere, as whole words in any letter case")
	age := flags.String("older-than", "", "the Events that are older than this `AGE`, such as 90d, or before a TIME")
	flags.StringVar(&e.Note, "note", "", "record this `TEXT` with the order")
	flags.BoolVar(&e.DryRun, "dry-run", false, "only say what would be erased, and what would remain")
	cli.DurationVar(cmd, &e.Wait, "wait", time.Minute, "give replicas this `DURATION` to purge their files")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		// An empty variable in a script must not come to mean everyone. Other flags for TEXT may be empty.
		if flags.Changed("subject") && strings.TrimSpace(e.Subject) == "" {
			return errors.New("--subject is empty")
		}
		if e.Actor == "" && e.Subject == "" && *age == "" {
			return cli.Usagef(cmd, "say what to erase, with --actor, --subject or --older-than")
		}
		if minutesOrMonths.MatchString(*age) {
			return fmt.Errorf("--older-than %s could be minutes or months; write min, or days as in 180d", *age)
		} else if *age != "" {
			if e.Before, err = cli.ParseTime(*age, false); err != nil {
				return fmt.Errorf("--older-than: %w", err)
			} else if e.Before.After(time.Now()) {
				return errors.New("--older-than is in the future, so it would take every Event")
			}
			a.Warnf("Older than %s means before %s.", *age, cli.Stamp(e.Before.UnixMilli()))
		}
		e.Progress = a.Progress("searching")
		return a.Open(cmd.Context(), func(k *agentvector.Kernel) error {
			done, err := k.Erase(cmd.Context(), e)
			if refusal, ok := errors.AsType[*agentvector.Refusal](err); ok {
				return a.Report(refusal.Decision, err, "")
			} else if err != nil {
				return err
			}
			return a.printErased(done, e.DryRun)
		})
	}
	return cmd
}

func (a app) printErased(done agentvector.Erased, dryRun bool) error {
	switch n := len(done.Orders); {
	case a.JSON:
		a.Object(struct {
			agentvector.Erased
			DryRun bool `json:"dry_run,omitzero"`
		}{done, dryRun})
	case done.Events == 0:
		a.Linef("No Event is left to erase.")
	case dryRun:
		a.Linef("Would erase the bodies of %s.", cli.Count(done.Events, "Event"))
	case n == 1:
		a.Linef("Erased the bodies of %s (Event %d)", cli.Count(done.Events, "Event"), done.Orders[0])
	default:
		a.Linef("Erased the bodies of %s (%d orders, the last Event %d)", cli.Count(done.Events, "Event"), n, done.Orders[n-1])
	}
	if done.Kept > 0 && !a.JSON {
		a.Linef("Kept %s of the kernel's own: a policy, a token or an order to erase is never erased.", cli.Count(done.Kept, "Event"))
	}
	for _, r := range done.Remains {
		switch {
		case a.JSON:
		case r.Partial:
			a.Linef("The text is part of a longer word or address in %s of the kind %s, which may be someone else's.", cli.Count(r.Events, "Event"), r.Kind)
		case r.Kind != "":
			a.Linef("The name remains in %s of the kind %s.", cli.Count(r.Events, "Event"), r.Kind)
		default:
			a.Linef("The name remains in State changes under %s/, in %s.", r.State, cli.Count(r.Events, "Event"))
		}
	}
	if done.Unpurged != nil {
		return fmt.Errorf("the text may still be in the files of %s; a replica purges them by itself once it can, and av erase again waits for that", strings.Join(done.Unpurged, ", "))
	}
	return nil
}
