package agency

import (
	"cmp"
	"slices"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// BotletPrefix begins the key of each Botlet.
const BotletPrefix = continuityPrefix + "botlet/"

// What a contract may ask for when its data is stale, other than a refusal.
const (
	warnAndShow     = "warn_and_show"
	showLastValid   = "show_last_valid"
	agenticFallback = "agentic_fallback"
)

var (
	botletTaken    = kernel.Denial("continuity.name_taken", "there is or was a Botlet {botlet}; regenerate it, or choose another name")
	unknownProto   = kernel.Denial("continuity.unknown_proto", "{proto} is not in continuity.protos; ask a Steward to add it to the catalogue")
	badBotletAgent = kernel.Denial("continuity.bad_agent",
		"{agent} cannot have this Botlet: its owner must be a registered agent, and its fallback the owner or one of the owner's delegates")
	unknownFreshness = kernel.Denial("continuity.unknown_reading", "the policy has no reading {reading} for the contract's freshness; check its spelling")
	botletLimit      = kernel.Denial("continuity.too_many", "the {what} have reached their limit of {limit}; close some runs, or ask a Steward to raise it")
	unknownBotlet    = kernel.Denial("continuity.unknown_botlet", "there is no Botlet \"{botlet}\"; make it with continuity.create")
	botletRetired    = kernel.Denial("continuity.retired", "the Botlet {botlet} is retired; make another")
	foreignBotlet    = kernel.Denial("continuity.foreign_botlet", "the Botlet {botlet} is another agent's, or is at another site; av agency botlet shows whose it is")
	noSuchRun        = kernel.Denial("continuity.no_such_run", "{botlet} has no run {run} that is waiting for this; av agency botlet lists those that are open")
	outcomeDue       = kernel.Denial("continuity.outcome_due", "{botlet} has no outcome for run {run}; report it with continuity.outcome, or have a person take it over")
	fallbackDue      = kernel.Denial("continuity.fallback_due", "{botlet} failed in run {run}; {agent} must do its work, with fallback: {run}, or a person take it over")
	notAudience      = kernel.Denial("continuity.audience", "{botlet} runs only for its audience, and the user \"{user}\" is not in it")
	showLast         = kernel.Denial("continuity.show_last", "the data of {botlet} is stale; show what run {run} gave")
	useAgent         = kernel.Denial("continuity.use_agent", "the data of {botlet} is stale; {agent} should do the work itself")

	staleShown = kernel.Notice("continuity.stale_shown", "{botlet} runs on a stale {reading}; show a warning with its result")
	byAgent    = kernel.Notice("continuity.agentic_fallback", "agentic fallback: an agent does the work of {botlet}'s run {run}")
	byPerson   = kernel.Notice("continuity.operational", "operational continuity: a person does the work of {botlet}'s run {run}")
)

// botlet is an entry of AC5, with its name.
type botlet struct {
	kernel.Value
	name string
}

func botletOf(state kernel.View, name string) botlet {
	return botlet{state.Get(BotletPrefix + kernel.Key(name)), name}
}

func findBotlet(b *kernel.Brief, name string) (bot botlet, found bool) {
	switch bot = botletOf(b.State, name); {
	case !bot.Exists():
		b.Refuse(unknownBotlet.With(name))
	case bot.Get("retired").Bool():
		b.Refuse(botletRetired.With(name))
	default:
		found = true
	}
	return bot, found
}

func (bot botlet) put(b *kernel.Brief) { b.Put(BotletPrefix+kernel.Key(bot.name), bot.Value) }

func (bot botlet) with(key string, x any) botlet { return botlet{bot.With(key, x), bot.name} }

// openRun returns an open run and its place, or an absent one.
func (bot botlet) openRun(seq kernel.Value) (int, kernel.Value) {
	for i, run := range bot.Get("open").Items() {
		if run.Get("run") == seq {
			return i, run
		}
	}
	return 0, kernel.Value{}
}

func (bot botlet) without(i int) botlet {
	return bot.with("open", slices.Delete(bot.Get("open").List(), i, i+1))
}

// duty says what an open run is waiting for.
func (bot botlet) duty(run kernel.Value) kernel.Verdict {
	if run.Get("failed").Bool() {
		return fallbackDue.With(bot.name, run.Get("run"), bot.Get("fallback"))
	}
	return outcomeDue.With(bot.name, run.Get("run"))
}

// create is AC5.
func (m *continuity) create(b *kernel.Brief) {
	args, who := b.Action.Args, m.callerOf(b)
	name, site, reading := args.Get("name").Text(), args.Get("site"), args.Get("quality").Get("freshness").Get("reading")
	owner := cmp.Or(args.Get("owner").Text(), who.name)
	fallback, countKey := cmp.Or(args.Get("fallback").Text(), owner), continuityKey("count", owner)
	_, observed := m.readings[reading.Text()]
	switch count := b.State.Get(countKey).Int(); {
	case (args.Get("origin").Text() == "seed" || owner != who.name) && !m.byHuman(b):
	case botletOf(b.State, name).Exists():
		b.Refuse(botletTaken.With(name))
	case !m.protos[args.Get("proto").Text()].Exists():
		b.Refuse(unknownProto.With(args.Get("proto")))
	case site.Exists() && !m.knowSite(b, site.Text()):
	case !profileOf(b.State, owner).Exists():
		b.Refuse(badBotletAgent.With(owner))
	case fallback != owner && !delegates(b.State, owner, fallback):
		b.Refuse(badBotletAgent.With(fallback))
	case reading.Exists() && !observed:
		b.Refuse(unknownFreshness.With(reading))
	case count >= m.maxBotlets:
		b.Refuse(botletLimit.With("Botlets", m.maxBotlets))
	default:
		b.Put(countKey, kernel.Of(count+1))
		botlet{kernel.Map("code", args.Get("code"), "fallback", fallback, "marks", "", "maturity", juniorBotlet, "open", []kernel.Value{},
			"origin", args.Get("origin"), "owner", owner, "proto", args.Get("proto"), "quality", args.Get("quality"),
			"since", b.Action.Seq, "site", site, "use_case", args.Get("use_case"), "version", 1), name}.put(b)
	}
}

// tend is AC6 and AC7.
func (m *continuity) tend(b *kernel.Brief) {
	a := &b.Action
	bot, found := findBotlet(b, a.Args.Get("name").Text())
	if !found || a.Kind == takeoverKind && !m.byHuman(b) {
		return
	}
	seq := a.Args.Get("run")
	i, run := bot.openRun(seq)
	switch who, open := m.callerOf(b), bot.Get("open").List(); {
	// Retiring is safe and final, so a sub-agent's grant would not hold it back.
	case !who.human && (who.name != bot.Get("owner").Text() || a.Kind == botletRetireKind && who.name != a.Actor):
		b.Refuse(foreignBotlet.With(bot.name))
	case seq.Exists() && !run.Exists(), a.Kind == botletOutcomeKind && run.Get("failed").Bool():
		b.Refuse(noSuchRun.With(bot.name, seq))
	case a.Kind == takeoverKind:
		bot.without(i).put(b)
	case !seq.Exists() && len(open) > 0:
		// Or new code would be credited with the old code's run, or a failure retired unmended.
		b.Refuse(bot.duty(open[0]))
	case a.Kind == botletRetireKind:
		bot.with("retired", true).put(b)
	default:
		next, _ := m.regrade(bot, a)
		next.put(b)
	}
}

// refuseOverdue stops a Botlet that owes an outcome or a fallback, and reports whether it does.
func (m *continuity) refuseOverdue(b *kernel.Brief, p placing) bool {
	for _, run := range p.by.Get("open").Items() {
		overdue := b.Action.Time-run.Get("at").Int() > m.outcomeWithin
		if run.Get("failed").Bool() {
			overdue = p.mode == normalMode // in any other, no agent is there to fall back on
		}
		if overdue {
			b.Refuse(p.by.duty(run))
			return true
		}
	}
	return false
}

// run is AC9.
func (m *continuity) run(b *kernel.Brief, p placing) {
	a, bot := &b.Action, p.by
	open, quality := bot.Get("open").List(), bot.Get("quality")
	if !m.refuseOverdue(b, p) && int64(len(open)) >= m.maxOpen {
		b.Refuse(botletLimit.With("open runs", m.maxOpen))
	}
	if audience, user := quality.Get("audience"), a.Args.Get("user").Text(); audience.Exists() && !slices.Contains(audience.Texts(), user) {
		b.Refuse(notAudience.With(bot.name, user))
	}
	if f := quality.Get("freshness"); f.Exists() {
		kernel.File(b, laws.Expect{
			Gate: bot.name, Subject: f.Get("subject").Text(), Reading: f.Get("reading").Text(), MaxAge: f.Get("max_age").Int(), Stale: bot.onStale(f),
		})
	}
	bot.with("open", append(open, kernel.Map("at", a.Time, "offline", kernel.When(p.offline.Exists(), true), "run", a.Seq))).put(b)
}

func (bot botlet) onStale(freshness kernel.Value) (v kernel.Verdict) {
	switch policy, last := freshness.Get("on_stale").Text(), bot.Get("last_ok"); {
	case policy == warnAndShow:
		v = staleShown.With(bot.name, freshness.Get("reading"))
	case policy == showLastValid && last.Exists():
		v = showLast.With(bot.name, last)
	case policy == agenticFallback:
		v = useAgent.With(bot.name, bot.Get("fallback"))
	}
	return v
}
