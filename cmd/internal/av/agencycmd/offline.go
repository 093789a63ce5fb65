package agencycmd

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/modules/agency"
	"github.com/agentvector/agentvector/replay"
)

// offlineEntry is a piece of offline work, with the Event that admitted it, or else the last that tried to.
type offlineEntry struct {
	Site       string `json:"site"`
	Entry      string `json:"entry"`
	At         int64  `json:"at"`
	Provenance string `json:"provenance"`
	Actor      string `json:"actor"`
	Kind       string `json:"kind"`
	Seq        int64  `json:"seq"`
	Decision   string `json:"decision"`
	Code       string `json:"code"`

	admitted bool
}

func offlineEntries(ctx context.Context, log *replay.Log) (entries []offlineEntry, _ error) {
	places, sites := map[string]int{}, map[string]string{}
	var stationed kernel.Value
	for e, err := range log.Events(ctx, 1, log.Head.Seq) {
		if err != nil {
			return nil, err
		}
		for _, c := range e.Changes {
			if strings.HasPrefix(c.Key, agency.BotletPrefix) {
				sites[c.Key] = c.Value.Get("site").Text()
			} else if c.Key == kernel.PolicyKey {
				stationed = c.Value.Get("continuity").Get("stationed")
			}
		}
		args := e.Action.Args
		offline, site := args.Get("offline"), args.Get("site").Text()
		if !offline.Get("entry").Exists() {
			continue
		}
		agent, _, _ := strings.Cut(e.Action.Actor, laws.ChildMark)
		site = cmp.Or(site, sites[agency.BotletPrefix+kernel.Key(args.Get("botlet").Text())], stationed.Get(agent).Text())
		entry := offlineEntry{site, offline.Get("entry").Text(), offline.Get("at").Int(), offline.Get("provenance").Text(),
			e.Action.Actor, e.Action.Kind, e.Action.Seq, e.Decision().String(), e.Verdicts[0].Code, e.Decision() == kernel.Allow}
		// Other work under a name that is taken is no repeat, and must not be hidden as one.
		name := kernel.Map("actor", entry.Actor, "args", args, "kind", entry.Kind).Digest()
		if i, seen := places[name]; !seen {
			places[name], entries = len(entries), append(entries, entry)
		} else if !entries[i].admitted {
			entries[i] = entry
		}
	}
	return entries, nil
}

func (a app) offline() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "offline",
		Short: "List the work that was done offline, and whether it was admitted",
		Long: `List each piece of work that was entered as done offline, once however often it was sent.
One that was not admitted still happened, and a person must reconcile it.`,
		Example: "  av agency offline --open",
		Args:    cli.Args(0, 0),
	}
	open := cmd.Flags().Bool("open", false, "list only what was denied or still waits")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return a.ReadLog(cmd.Context(), func(log *replay.Log) error {
			entries, err := offlineEntries(cmd.Context(), log)
			if err != nil {
				return err
			}
			entries = slices.DeleteFunc(entries, func(e offlineEntry) bool { return *open && e.admitted })
			headings := []string{"EVENT", "SITE", "ENTRY", "DONE", "PROVENANCE", "ACTOR", "DECISION", "CODE"}
			cli.Rows(a.Printer, entries, "There is no such offline work.", headings, func(e offlineEntry) []string {
				return []string{strconv.FormatInt(e.Seq, 10), e.Site, e.Entry, cli.Stamp(e.At), e.Provenance, e.Actor, e.Decision, e.Code}
			})
			return nil
		})
	}
	return cmd
}
