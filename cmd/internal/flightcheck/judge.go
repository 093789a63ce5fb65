package flightcheck

import (
	"errors"
	"slices"

	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/intake/spell"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/flight"
)

// The codes of FlightLaw that a check tells apart.
const (
	tooHigh    = "flight.too_high"
	tooFast    = "flight.too_fast"
	outOfRange = "flight.out_of_range"
	noReserve  = "flight.no_reserve"
	outside    = "spatial.outside"
)

// judge asks the kernel, in a State that holds only a policy.
type judge struct {
	policy kernel.Value
	state  kernel.State
	// ceiling is the policy's max_height.
	ceiling  int64
	aircraft string
	profile  kernel.Value
	profiles []string
	// Every stretch is held to the zones from now for as long as the whole flight takes (SPEC 17.7).
	now, takes int64
	// windows and zones say whether any zone has a window, and whether there is any.
	windows, zones bool
}

func newJudge(o Options) (*judge, error) {
	base := o.Policy.Get("base")
	j := &judge{ceiling: base.Get("max_height").Int(), aircraft: o.Aircraft, now: o.TakeOff.UnixMilli()}
	for name := range base.Get("aircraft").Entries() {
		j.profiles = append(j.profiles, name)
	}
	switch {
	case j.now < 0 || j.now > kernel.MaxTime:
		return nil, errors.New("the time of take-off must lie in the years 1970 to 9999")
	case j.aircraft == "" && len(j.profiles) == 1:
		j.aircraft = j.profiles[0]
	case j.aircraft != "" && len(j.profiles) == 0:
		return nil, errors.New("--aircraft needs a --policy with that profile under base.aircraft")
	case j.aircraft != "" && !slices.Contains(j.profiles, j.aircraft):
		return nil, spell.Unknown("aircraft", j.aircraft, j.profiles)
	}
	j.profile = base.Get("aircraft").Get(j.aircraft)
	return j, j.adopt(o.Policy)
}

// adopt changes nothing if the policy is not valid.
func (j *judge) adopt(policy kernel.Value) error {
	state, err := kernel.NewState(domainlaws.Flight).Apply([]kernel.Change{{Key: kernel.PolicyKey, Value: policy}})
	if err != nil {
		return err
	}
	j.policy, j.state = policy, state
	for _, zones := range policy.Get("spatial").Get("maps").Entries() {
		for _, zone := range zones.Entries() {
			j.zones, j.windows = true, j.windows || zone.Get("from").Exists() || zone.Get("until").Exists()
		}
	}
	return nil
}

// assess returns what objects to a route. More arguments come in pairs.
func (j *judge) assess(route []point, more ...any) []kernel.Verdict {
	positions := make([]kernel.Value, len(route))
	for i, p := range route {
		positions[i] = kernel.Map("lat", p.lat, "lon", p.lon, "height", p.height)
	}
	const who = "planner"
	t, rejection := kernel.Reduce(j.state, kernel.Action{
		Seq: 2, Time: j.now, Actor: who, Principal: kernel.Principal{Name: who, Roles: []string{kernel.Agent}}, Kind: flight.AssessKind,
		Args: kernel.Map(append([]any{"route", positions, "takes", kernel.When(j.takes > 0, j.takes)}, more...)...),
	})
	if rejection != nil {
		t.Verdicts = rejection.Verdicts
	}
	return slices.DeleteFunc(slices.Clone(t.Verdicts), func(v kernel.Verdict) bool { return v.Decision == kernel.Allow })
}

func find(verdicts []kernel.Verdict, code string) (kernel.Verdict, bool) {
	if i := slices.IndexFunc(verdicts, func(v kernel.Verdict) bool { return v.Code == code }); i >= 0 {
		return verdicts[i], true
	}
	return kernel.Verdict{}, false
}

// rule records a Verdict, once for each item and zone.
func (c *checker) rule(index int, what string, v kernel.Verdict, hint string) {
	about := v.Params.Get("space").Text() + "/" + v.Params.Get("zone").Text()
	if index == whole {
		about += what
	}
	c.add(index, what, about, &fault{v.Decision, v.Code, v.Reason() + hint})
}

// judgeStart judges what belongs to no leg: home, the havens, and each speed.
func (c *checker) judgeStart() {
	for _, v := range c.assess([]point{c.home}) {
		c.rule(whole, "home", v, c.whyOutside(v))
	}
	c.judgeHavens()
	c.judgeSpeed(whole, "the plan's own speed", speedOf(c.plan.Speed))
	for i, item := range c.plan.Items {
		c.judgeSpeed(i, nameOf(item), speedsUp(item))
	}
	if speedOf(c.plan.Speed) == 0 {
		c.skip("speed, until an item sets it: the file does not give the autopilot's own")
	}
}

// whyOutside guesses at why home is outside a zone that it must keep in.
func (c *checker) whyOutside(v kernel.Verdict) string {
	if _, f := locate(placeOf(c.home.swapped())); f != nil || v.Code != outside || slices.Contains(c.assess([]point{c.home.swapped()}), v) {
		return ""
	}
	return "; it would be inside the other way round, so latitude and longitude look swapped, in the plan or in the zone"
}

func (c *checker) judgeSpeed(index int, what string, speed int64) {
	if speed == 0 {
		return
	}
	if v, objects := find(c.assess([]point{c.home}, "speed", speed), tooFast); objects {
		c.rule(index, what, v, "; the file's speeds are metres a second")
	}
}

func (c *checker) judgeStep(s *step) {
	for _, part := range s.stretches {
		key := part.key()
		if c.judged[key] {
			continue
		}
		c.judged[key] = true
		for _, p := range part.points {
			c.top = max(c.top, p.height)
		}
		for _, v := range c.assess(part.points) {
			c.rule(part.index, part.what, v, c.whyHigh(v, c.plan.Items[part.index]))
		}
		c.judgeRange(part.index, part.what, part.points)
	}
}
