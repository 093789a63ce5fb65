package dispatch

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// crewEpoch is hour 0 of these tests: 2026-06-12 0000Z.
var crewEpoch = time.Date(2026, 6, 12, 0, 0, 0, 0, time.UTC).UnixMilli()

func crewHour(h int) int64 { return crewEpoch + int64(h)*kernel.Hour }

// crewOnly stands in for the other modules, so that a release needs no fuel or weather.
type crewOnly struct{}

func (crewOnly) Translate(b *kernel.Brief) { kernel.File(b, laws.Margin{}) }

// crewOffice decides Actions about the pilots p and q, who fly together. Only p has a past.
type crewOffice struct {
	t        rapid.TB
	state    kernel.State
	now, seq int64
}

func newCrewOffice(t rapid.TB) *crewOffice {
	rest := &kernel.Module{
		Part: kernel.Part{Name: baseName, Section: kernel.MapOf(kernel.Shape{}), Kinds: []kernel.Kind{
			{Name: ReleaseKind}, {Name: CancelKind}, {Name: DepartKind}, {Name: CloseKind},
		}},
		Compile: func(kernel.Policy) (kernel.Translator, *kernel.Fault) { return crewOnly{}, nil },
	}
	domain := &kernel.Domain{Name: Name, Laws: []*kernel.Law{laws.Resource}, Modules: []*kernel.Module{rest, CrewDuty}}
	date := crewHour(-48)
	pilot := kernel.Map("medical", kernel.Map("class", "first", "examined", date, "age", 45), "instrument", date,
		"types", kernel.Map("T", kernel.Map("seat", "captain", "checked", date, "landings", date, "single_pilot", true)))
	state, err := kernel.NewState(domain).Apply([]kernel.Change{{Key: kernel.PolicyKey, Value: kernel.Map(
		"domain", Name, "max_entries", 10_000,
		"resource", kernel.Map("degraded_at", 80, "gated_at", 95, "permit_ttl", kernel.Hour),
		"base", kernel.Map("types", kernel.Map("T", kernel.Map("engine", "turbojet")), "aircraft", kernel.Map("N", kernel.Map("type", "T")),
			"airports", kernel.Map("A", kernel.Map("runways", kernel.Map("1", kernel.Map())))),
		"crewduty", kernel.Map("buffer", 0, "post_flight", 0, "max_entries", 5000, "pilots", kernel.Map("p", pilot, "q", pilot)),
	)}})
	if err != nil {
		t.Fatal(err)
	}
	o := &crewOffice{t: t, state: state, now: crewEpoch}
	for _, name := range []string{"p", "q"} {
		o.want(o.do(HistoryKind, kernel.Map("pilot", name, "since", 0)))
	}
	return o
}

// do returns the rule, or else the code, of each denial.
func (o *crewOffice) do(kind string, args kernel.Value) (denials []string) {
	o.seq++
	next, rejection := kernel.Reduce(o.state, kernel.Action{
		Actor: "desk", Kind: kind, Args: args, Seq: o.seq, Time: o.now, Principal: kernel.Principal{Name: "desk", Roles: []string{CrewScheduler}},
	})
	if rejection == nil {
		o.state = next.State
		return nil
	}
	for _, v := range rejection.Verdicts {
		if rule := v.Params.Get("rule").Text(); v.Decision == kernel.Deny && rule != "" && rule != companyRule {
			denials = append(denials, rule[len("14 CFR "):])
		} else if v.Decision == kernel.Deny {
			denials = append(denials, v.Code)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(denials)))
}

func (o *crewOffice) want(got []string, want ...string) {
	o.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		o.t.Fatalf("Action %d (-want +got):\n%s", o.seq, diff)
	}
}

// crewLeg is a flight in whole hours.
type crewLeg struct{ report, out, in int }

func (f crewLeg) release(id, part string) kernel.Value {
	member := kernel.Map("report", crewHour(f.report), "zone", -5*kernel.Hour, "acclimated", true)
	stop := kernel.Map("airport", "A", "runway", "1")
	return kernel.Map("release", id, "part", part, "aircraft", "N", "captain", "p",
		"departure", stop.With("time", crewHour(f.out)), "destination", stop.With("time", crewHour(f.in)),
		"crew", []kernel.Value{member.With("pilot", "p"), member.With("pilot", "q")})
}

func (o *crewOffice) book(id string, f crewLeg) []string {
	return o.do(ReleaseKind, f.release(id, "121"))
}

func (o *crewOffice) flew(legs ...crewLeg) []string {
	var rows []kernel.Value
	for _, f := range legs {
		rows = append(rows, kernel.Map("report", crewHour(f.report), "out", crewHour(f.out), "off_duty", crewHour(f.in),
			"flight", int64(f.in-f.out)*kernel.Hour, "segments", 1))
	}
	return o.do(HistoryKind, kernel.Map("pilot", "p", "duties", rows))
}

// hourly is a model that marks each hour of a pilot's life, and slides every window across all of it.
type hourly struct{ flying, onDuty [2400]int }

const hourlyZero = 1400

func sumOf(hours []int) (n int) {
	for _, h := range hours {
		n += h
	}
	return n
}

func longestFree(hours []int) (longest int) {
	run := 0
	for _, h := range hours {
		run = (run + 1) * (1 - h)
		longest = max(longest, run)
	}
	return longest
}

func mostIn(hours []int, window int) (most int) {
	sum := sumOf(hours[hourlyZero-window : hourlyZero])
	for end := hourlyZero; end < len(hours); end++ {
		if sum += hours[end] - hours[end-window]; hours[end] > 0 {
			most = max(most, sum)
		}
	}
	return most
}

// legal judges a whole schedule at once. Its Table B has only the first four columns, in hours, from 0000 local.
func legal(part string, past, booked []crewLeg) bool {
	var m hourly
	all := slices.Concat(past, booked)
	for i, f := range all {
		for _, g := range all[:i] {
			if f.out < g.in && g.out < f.in || f.report != g.report && f.report < g.in && g.report < f.in {
				return false
			}
		}
		for h := f.report; h < f.in; h++ {
			if m.onDuty[hourlyZero+h] = 1; h >= f.out {
				m.flying[hourlyZero+h] = 1
			}
		}
	}
	if part == "135" {
		return mostIn(m.flying[:], 24) <= 10 && !slices.ContainsFunc(booked, func(f crewLeg) bool {
			return longestFree(m.onDuty[hourlyZero+f.in-24:hourlyZero+f.in]) < 10
		})
	}
	for _, f := range booked {
		report, local, segments, tableA := hourlyZero+f.report, (f.report+19)%24, 0, 8
		for _, g := range booked {
			if g.report == f.report {
				segments++
			}
		}
		if local >= 5 && local <= 19 {
			tableA = 9
		}
		tableB := [...]string{"9999acdeeeeedcccccccccba", "9999acdeeeeedcccccccccba", "9999accddddddccccbbbbbaa", "9999accddddddccccbbbbba9"}[segments-1][local]
		var most int
		_, _ = fmt.Sscanf(string(tableB), "%x", &most)
		if f.in-f.report > most || sumOf(m.flying[report:hourlyZero+f.in]) > tableA ||
			sumOf(m.onDuty[report-10:report]) > 0 || longestFree(m.onDuty[report-168:report]) < 30 {
			return false
		}
	}
	for two, run := hourlyZero+7-24*5, 0; two+4 < len(m.onDuty); two += 24 {
		if run = (run + 1) * min(sumOf(m.onDuty[two:two+4]), 1); run > 3 {
			return false
		}
	}
	return mostIn(m.flying[:], 672) <= 100 && mostIn(m.onDuty[:], 168) <= 60 && mostIn(m.onDuty[:], 672) <= 190
}

// A release is allowed just if the whole schedule would be legal with it, in whatever order releases come, change and go.
func TestBookingsAgreeWithAnHourlyModel(t *testing.T) {
	seen := map[string]bool{}
	rapid.Check(t, func(t *rapid.T) {
		o, part := newCrewOffice(t), rapid.SampledFrom([]string{"121", "121", "121", "135"}).Draw(t, "part")
		var past []crewLeg
		usual := rapid.SampledFrom([][3]int{{0, 0, 0}, {6, 10, 1}, {26, 4, 4}, {21, 9, 1}}).Draw(t, "days, duty and flight")
		for day := range usual[0] {
			report := -24*(day+1) + 12
			past = append(past, crewLeg{report, report + usual[1] - usual[2], report + usual[1]})
		}
		o.want(o.flew(past...))
		booked := map[int]crewLeg{}
		shift := rapid.SampledFrom([]int{0, 6, 13, 13}).Draw(t, "shift")
		for range 30 {
			id := rapid.IntRange(0, 11).Draw(t, "release")
			if rapid.IntRange(0, 9).Draw(t, "cancel") == 5 {
				o.want(o.do(CancelKind, kernel.Map("release", fmt.Sprint(id))))
				delete(booked, id)
				continue
			}
			// At most four releases share a day, and so a duty.
			f := crewLeg{report: 24*(id%3*3+rapid.IntRange(0, 2).Draw(t, "day")) + shift + rapid.SampledFrom([]int{0, 0, 0, 3, 9, 10}).Draw(t, "late")}
			f.out = f.report + rapid.IntRange(0, 10).Draw(t, "wait")
			f.in = f.out + rapid.IntRange(1, 9).Draw(t, "block")
			schedule := []crewLeg{f}
			for other, g := range booked {
				if other != id {
					schedule = append(schedule, g)
				}
			}
			denials := o.do(ReleaseKind, f.release(fmt.Sprint(id), part))
			if want := legal(part, past, schedule); want != (denials == nil) {
				t.Fatalf("%v beside %v: legal is %v, and the denials are %v", f, booked, want, denials)
			}
			if denials == nil {
				booked[id] = f
			}
			for _, rule := range denials {
				seen[rule] = true
			}
		}
	})
	for _, rule := range []string{"117.11", "117.13", "117.23(b)(1)", "117.23(c)(1)", "117.23(c)(2)", "117.25(b)", "117.25(e)", "117.27", "135.267(b)", "135.267(d)"} {
		if !seen[rule] {
			t.Errorf("nothing was denied by %s", rule)
		}
	}
}

func TestDepartureSeesTheFlightBeforeRunLate(t *testing.T) {
	o := newCrewOffice(t)
	o.want(o.book("a", crewLeg{12, 13, 17}))
	o.want(o.book("b", crewLeg{12, 19, 24}))
	o.want(o.book("b", crewLeg{12, 19, 24}))
	o.now = crewHour(19)
	o.want(o.do(CloseKind, kernel.Map("release", "a", "out", crewHour(13), "in", crewHour(20))), "dispatch.bad_actuals")
	o.want(o.do(CloseKind, kernel.Map("release", "a", "out", crewHour(13), "in", crewHour(17)+kernel.Minute)))
	o.want(o.do(DepartKind, kernel.Map("release", "b")), "117.11")
}

func TestImportsCountOnce(t *testing.T) {
	o := newCrewOffice(t)
	first := crewLeg{12, 13, 17}
	o.want(o.book("a", first))
	o.want(o.flew(first), "dispatch.bad_history")
	o.now = crewHour(18)
	o.want(o.do(CloseKind, kernel.Map("release", "a", "out", crewHour(13), "in", crewHour(17))))
	o.want(o.flew(crewLeg{12, 12, 18}))
	o.want(o.flew(first, first))
	o.want(o.flew(first))
	o.want(o.book("b", crewLeg{12, 18, 24}), "117.11")
	o.want(o.book("b", crewLeg{12, 18, 23}))
}

func TestCancellingAfterReportIsNoRest(t *testing.T) {
	o := newCrewOffice(t)
	o.want(o.book("a", crewLeg{12, 16, 20}))
	o.now = crewHour(15)
	o.want(o.do(CancelKind, kernel.Map("release", "a")))
	o.want(o.book("b", crewLeg{24, 25, 26}), "117.25(e)")
	o.want(o.book("b", crewLeg{25, 25, 26}))
}

func TestALongExtensionIsTakenOnceBetweenRests(t *testing.T) {
	o := newCrewOffice(t)
	extend := func(f crewLeg) []string {
		release := f.release("a", "121").With("extension", 3*kernel.Hour)
		waiver := kernel.Change{Key: waiverKey(release, extensionAsked.Name), Value: kernel.Map("stage", "accepted")}
		if o.now = crewHour(f.report); !slices.Contains(o.do(ReleaseKind, release), extensionAsked.Name) {
			t.Errorf("%v needed no concurrence", f)
		}
		o.state, _ = o.state.Apply([]kernel.Change{waiver})
		return o.do(ReleaseKind, release)
	}
	o.want(extend(crewLeg{12, 25, 29}), "117.19(a)(1)")
	o.want(extend(crewLeg{12, 25, 28}))
	o.now = crewHour(28)
	o.want(o.do(CloseKind, kernel.Map("release", "a", "out", crewHour(25), "in", crewHour(28))))
	o.want(extend(crewLeg{57, 65, 68}), "117.19(a)(2)")
	o.want(extend(crewLeg{58, 68, 71}))
}

func TestCalendarPeriodsAgreeWithPackageTime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from := time.Date(rapid.IntRange(1971, 9990).Draw(t, "year"), time.Month(1+3*rapid.IntRange(0, 3).Draw(t, "quarter")), 1, 0, 0, 0, 0, time.UTC)
		want := interval{from.UnixMilli(), from.AddDate(0, 3, 0).UnixMilli()}
		year := time.Date(from.Year(), 1, 1, 0, 0, 0, 0, time.UTC).UnixMilli()
		for _, at := range []int64{want.from, want.until - 1} {
			if quarterOf(at) != want || yearOf(at).from != year {
				t.Fatalf("%s is in %v and %v", kernel.FormatTime(at), quarterOf(at), yearOf(at))
			}
		}
	})
}
