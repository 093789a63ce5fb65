package agencycmd

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/agency"
)

// view returns the parts of State with some prefixes, as they are now.
func (a app) view(ctx context.Context, prefixes ...string) (state kernel.View, err error) {
	err = a.Open(ctx, func(k *agentvector.Kernel) (err error) {
		state, err = base.View(ctx, k, domainlaws.Agency, prefixes...)
		return err
	})
	return state, err
}

func (a app) sites() *cobra.Command {
	return &cobra.Command{
		Use:     "sites",
		Short:   "Show the mode that each site is in",
		Example: "  av agency sites",
		Args:    cli.Args(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			state, err := a.view(cmd.Context(), agency.SitePrefixes...)
			if err != nil {
				return err
			}
			stamp := func(t int64) string {
				if t == 0 {
					return "-"
				}
				return cli.Stamp(t)
			}
			cli.Rows(a.Printer, agency.Sites(state), "The policy has no continuity.sites.", []string{"SITE", "MODE", "SINCE", "LAST REPORT"}, func(site agency.Site) []string {
				reported := stamp(site.Reported)
				if site.Silent {
					reported += " (overdue, so closed to agents)"
				}
				return []string{site.Name, site.Mode, stamp(site.Since), reported}
			})
			return nil
		},
	}
}

func (a app) botlet() *cobra.Command {
	return &cobra.Command{
		Use:     "botlet [NAME]",
		Short:   "List the Botlets, or show one's lineage, maturity and open runs",
		Example: "  av agency botlet\n  av agency botlet invoice-reader",
		Args:    cli.Args(0, 1),
		RunE: func(cmd *cobra.Command, names []string) error {
			key := agency.BotletPrefix + kernel.Key(names...)
			state, err := a.view(cmd.Context(), key)
			switch bot := state.Get(key); {
			case err != nil:
				return err
			case len(names) == 0:
				a.listBotlets(state)
			case !bot.Exists():
				return fmt.Errorf("there is no Botlet %q; av agency botlet lists them", names[0])
			case a.JSON:
				a.Object(bot.With("name", names[0]))
			default:
				a.showBotlet(names[0], bot)
			}
			return nil
		},
	}
}

func botletStanding(bot kernel.Value) string {
	if bot.Get("retired").Bool() {
		return "retired"
	}
	return bot.Get("maturity").Text()
}

func (a app) listBotlets(state kernel.View) {
	var bots []kernel.Value
	for key, bot := range state.Scan(agency.BotletPrefix) {
		bots = append(bots, bot.With("name", kernel.Unescape(key[len(agency.BotletPrefix):])))
	}
	cli.Rows(a.Printer, bots, "There are no Botlets.", []string{"BOTLET", "OWNER", "ORIGIN", "MATURITY", "OPEN RUNS", "SITE"}, func(bot kernel.Value) []string {
		return []string{bot.Get("name").Text(), bot.Get("owner").Text(), bot.Get("origin").Text(), botletStanding(bot), strconv.Itoa(bot.Get("open").Len()), bot.Get("site").Text()}
	})
}

func (a app) showBotlet(name string, bot kernel.Value) {
	text := func(key string) string { return bot.Get(key).Text() }
	a.Linef("%s is %s: %d of its last %s failed", name, botletStanding(bot), strings.Count(text("marks"), "f"), cli.Count(len(text("marks")), "run"))
	a.Linef("  owner     %s, falling back on %s", text("owner"), text("fallback"))
	a.Linef("  lineage   %s, from the proto-Botlet %s for the use case %s, in Event %d", text("origin"), text("proto"), text("use_case"), bot.Get("since").Int())
	a.Linef("  code      version %d, %s", bot.Get("version").Int(), text("code"))
	if site := text("site"); site != "" {
		a.Linef("  site      %s", site)
	}
	if quality := bot.Get("quality"); quality.Exists() {
		a.Linef("  contract  %s", quality.String())
	}
	for _, run := range bot.Get("open").Items() {
		needs := "its outcome"
		if run.Get("failed").Bool() {
			needs = "its fallback"
		}
		a.Linef("  run %d, from %s, needs %s", run.Get("run").Int(), cli.Stamp(run.Get("at").Int()), needs)
	}
}
