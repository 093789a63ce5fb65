package dispatchcmd

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/av/demo"
	"github.com/agentvector/agentvector/internal/intake/roster"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/dispatch"
)

// Demo plays variations on the example release, a minute apart. As JSON Lines, each would repeat all of it.
var Demo = demo.Script{
	Example: dispatch.Name,
	Next:    "av dispatch check examples/dispatch/release.yaml",
	Play: func(s *demo.Stage) {
		if scenes, err := scenesOf(s.File("release.yaml"), s.File("history.csv")); err != nil {
			s.Err = cmp.Or(s.Err, err)
		} else {
			s.Run("release.yaml", scenes[0].proposal.At, func() { playScenes(s, scenes) })
		}
	},
}

type scene struct {
	caption  string
	proposal agentvector.Proposal
}

func scenesOf(text, history string) ([]scene, error) {
	planned, err1 := parseRelease("release.yaml", text)
	rows, err2 := roster.Proposals(strings.NewReader(history), time.Time{})
	failure := errors.Join(err1, err2)
	// edited is the release with each old text replaced by the next.
	edited := func(pairs ...string) agentvector.Args {
		for i := 0; i < len(pairs); i += 2 {
			if !strings.Contains(text, pairs[i]) {
				failure = errors.Join(failure, fmt.Errorf("the example release has no %q", pairs[i]))
			}
		}
		p, err := parseRelease("release.yaml", strings.NewReplacer(pairs...).Replace(text))
		failure = errors.Join(failure, err)
		return p.Args
	}
	var scenes []scene
	roles := map[string]string{"scheduler": dispatch.CrewScheduler, "dispatcher-d": dispatch.Dispatcher, "chief-c": dispatch.ChiefPilot, "captain-a": dispatch.Pilot}
	play := func(caption, who, kind string, args agentvector.Args) {
		scenes = append(scenes, scene{caption, agentvector.Proposal{
			Actor: who, Kind: kind, Args: args, Principal: &kernel.Principal{Name: who, Roles: []string{roles[who]}},
			At: planned.At.Add(time.Duration(len(scenes)) * time.Minute),
		}})
	}
	waiver := func(release agentvector.Args, check, reason string) agentvector.Args {
		return agentvector.Args{"release": release, "check": check, "reason": reason}
	}

	caption := "Crew scheduling records the pilots' past duty."
	for _, p := range rows {
		play(caption, "scheduler", p.Kind, p.Args)
		caption = ""
	}
	var elsewhere []any
	for day := 18; day < 28; day++ {
		elsewhere = append(elsewhere, agentvector.Args{
			"report": fmt.Sprintf("2026-05-%d 1300Z", day), "off_duty": fmt.Sprintf("2026-05-%d 2200Z", day), "flight": "7:30", "segments": 2,
		})
	}
	play("The captain also flew 75 hours in May.", "scheduler", dispatch.HistoryKind, agentvector.Args{"pilot": "captain-a", "duties": elsewhere})

	const fuel, hold = "on_board: 8,400 lb", "hold: 1,100 lb"
	draft := edited(fuel, "on_board: 7,400 lb", hold, "hold: 2,100 lb", "captain-a, report: 2026-06-12 1400Z", "captain-a, report: 2026-06-12 1000Z")
	play("A first draft is refused for every cause at once.", "dispatcher-d", dispatch.ReleaseKind, draft)
	play("Nobody can waive a regulatory minimum.", "dispatcher-d", dispatch.RequestKind, waiver(draft, "dispatch.fuel", "the fuel truck is late"))

	const margin = "dispatch.extra_fuel"
	lean := edited(fuel, "on_board: 7,900 lb")
	play("The next draft is legal, but short of a company margin.", "dispatcher-d", dispatch.ReleaseKind, lean)
	play("That can be waived, up the ladder.", "dispatcher-d", dispatch.RequestKind, waiver(lean, margin, "the fuel truck is late"))
	play("", "chief-c", dispatch.EndorseKind, waiver(lean, margin, "no delays are expected at ZZBB"))
	play("", "captain-a", dispatch.AcceptKind, waiver(lean, margin, "the alternate's weather is good"))
	play("A release needs two signatures.", "dispatcher-d", dispatch.ReleaseKind, lean)
	play("", "captain-a", dispatch.ReleaseKind, lean)

	flight := agentvector.Args{"release": planned.Args["release"]}
	play("The fuel arrives after all. The change voids the captain's signature.", "dispatcher-d", dispatch.ReleaseKind, planned.Args)
	play("", "captain-a", dispatch.DepartKind, flight)
	play("", "captain-a", dispatch.ReleaseKind, planned.Args)

	play("A second release cannot book the captain's last hours again.", "dispatcher-d", dispatch.ReleaseKind,
		edited("AV101", "AV103", "06-12 1500Z", "06-12 1900Z", "06-12 1645Z", "06-12 2045Z", "06-12 1720Z", "06-12 2120Z"))

	play("The flight departs.", "captain-a", dispatch.DepartKind, flight)
	play("Emergency authority is recorded, and never refused.", "captain-a", dispatch.EmergencyKind,
		agentvector.Args{"release": flight["release"], "reason": "smoke in the cabin; returning overweight"})
	return scenes, failure
}

func playScenes(stage *demo.Stage, scenes []scene) {
	told := map[kernel.Verdict]bool{}
	for _, s := range scenes {
		if s.caption != "" {
			stage.Caption(s.caption)
		}
		d, err := stage.Propose(stage.Ctx, s.proposal)
		// Each signature repeats the release's notices, and a reader needs them once.
		d.Verdicts = slices.DeleteFunc(slices.Clone(d.Verdicts), func(v kernel.Verdict) bool {
			again := told[v]
			told[v] = true
			return again && v.IsNotice() && !stage.JSON
		})
		if stage.Show(d, err); stage.Err != nil {
			return
		}
	}
}
