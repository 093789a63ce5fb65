package agency

import (
	"strings"

	"github.com/agentvector/agentvector/kernel"
)

const (
	juniorBotlet   = "junior"
	learningBotlet = "learning"
	seniorBotlet   = "senior"
)

// The marks that outcomes leave (AC7).
const (
	markOK     = "o"
	markSlow   = "s" // past its p50
	markLate   = "l" // past its p99
	markFailed = "f"
)

var (
	matured    = kernel.Notice("continuity.maturity", "the Botlet {botlet} is now {maturity}")
	botletSlow = kernel.Notice("continuity.slow", "{botlet} is slower than the p{percentile} of its contract")
)

// botletLevel is what earns a maturity: of the last so many runs, this percentage went well.
type botletLevel struct{ runs, ok int }

func readBotletLevel(v kernel.Value) botletLevel {
	return botletLevel{int(v.Get("runs").Int()), int(v.Get("ok").Int())}
}

func (l botletLevel) latest(marks string) string { return marks[max(len(marks)-l.runs, 0):] }

func (l botletLevel) metBy(marks string) bool {
	return len(marks) >= l.runs && (l.runs-strings.Count(l.latest(marks), markFailed))*100 >= l.ok*l.runs
}

func (bot botlet) seniorAt(t int64) bool {
	from, until := bot.Get("senior_from"), bot.Get("senior_until")
	return from.Exists() && t >= from.Int() && (!until.Exists() || t < until.Int())
}

// regrade returns a Botlet after a regeneration or an outcome, and the mark that it gained, if any.
func (m *continuity) regrade(bot botlet, a *kernel.Action) (_ botlet, mark string) {
	marks := bot.Get("marks").Text()
	switch i, run := bot.openRun(a.Args.Get("run")); {
	case a.Kind == botletRenewKind:
		marks = m.learning.latest(marks)
		bot = bot.with("code", a.Args.Get("code")).with("version", bot.Get("version").Int()+1)
	case a.Args.Get("result").Text() == "failed":
		open := bot.Get("open").List()
		open[i] = run.With("failed", true)
		bot, mark = bot.with("open", open), markFailed
	case run.Get("offline").Bool():
		bot = bot.without(i) // the ledger did not see it run, so it earns nothing
	default:
		took := a.Time - run.Get("at").Int()
		if stated := a.Args.Get("took"); stated.Exists() {
			took = stated.Int()
		}
		bot, mark = bot.without(i).with("last_ok", run.Get("run")), markOf(took, bot.Get("quality"))
	}
	marks = m.senior.latest(marks + mark)
	maturity := juniorBotlet
	if m.senior.metBy(marks) {
		maturity = seniorBotlet
	} else if m.learning.metBy(marks) {
		maturity = learningBotlet
	}
	switch was := bot.Get("maturity").Text(); {
	case was == maturity:
	case maturity == seniorBotlet:
		bot = bot.with("senior_from", a.Time).with("senior_until", kernel.Value{})
	case was == seniorBotlet:
		bot = bot.with("senior_until", a.Time)
	}
	return bot.with("marks", marks).with("maturity", maturity), mark
}

func markOf(took int64, quality kernel.Value) string {
	switch p50, p99 := quality.Get("p50"), quality.Get("p99"); {
	case p99.Exists() && took > p99.Int():
		return markLate
	case p50.Exists() && took > p50.Int():
		return markSlow
	}
	return markOK
}

func (m *continuity) tellGrade(o *kernel.Outcome) {
	was := botletOf(o.State, o.Action.Args.Get("name").Text())
	bot, mark := m.regrade(was, &o.Action)
	if maturity := bot.Get("maturity"); maturity != was.Get("maturity") {
		o.Tell(matured.With(bot.name, maturity))
	}
	marks := bot.Get("marks").Text()
	switch late := strings.Count(marks, markLate); {
	case mark != markLate && mark != markSlow:
	case mark == markLate && late*100 > len(marks):
		o.Tell(botletSlow.With(bot.name, 99))
	case bot.Get("quality").Get("p50").Exists() && (late+strings.Count(marks, markSlow))*2 > len(marks):
		o.Tell(botletSlow.With(bot.name, 50))
	}
}
