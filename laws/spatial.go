package laws

import (
	"cmp"
	"slices"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws/geometry"
)

const (
	spatialName = "spatial"
	placeKind   = "spatial.place"
)

// Spatial is Law 7: every point of a move stays in the zones that keep it in, and out of the others (SPEC 17).
var Spatial = &kernel.Law{
	Part: kernel.Part{
		Name:     spatialName,
		Section:  kernel.Record(globe.spaces(), plane.spaces()).That(kernel.Restricts),
		Meanings: spatialMeanings,
		Kinds: []kernel.Kind{kernel.Stewards(placeKind, slices.Concat(
			[]kernel.Field{kernel.Required("space", kernel.Name), kernel.Required("body", kernel.Name)},
			optional(PositionShape.Fields), optional(PointShape.Fields))...)},
	},
	Compile: compileSpatial,
}

func optional(fields []kernel.Field) (all []kernel.Field) {
	for _, f := range fields {
		all = append(all, kernel.Optional(f.Name, f.Shape))
	}
	return all
}

var (
	unknownSpace = kernel.Denial("spatial.unknown_space",
		"the policy has no map or plane {space}; check its spelling")
	noPosition = kernel.Denial("spatial.no_position",
		"where {body} is in {space} is not known, so neither is its path; ask a Steward to place it")
	badPoint = kernel.Denial("spatial.bad_point",
		"this is not a point of {space}: a map takes lat, lon and height, and a plane x, y and z")
	nearPole = kernel.Denial("spatial.near_pole",
		"{space} is not judged beyond 85° north or south; check that latitude and longitude are not swapped")
	halfTurn = kernel.Denial("spatial.half_turn",
		"this goes exactly half way round {space}, so its path is unknown; split it in two")
)

// Move claims the straight line to a point of a space, with PositionShape on a
// map and PointShape on a plane.
type Move struct {
	Space string
	// Body, if set, names what moves. The Law then remembers where it is, and the
	// line starts there. Otherwise it starts at From, or is the point To alone.
	Body     string
	From, To kernel.Value
	// Takes is how long it may last, in milliseconds.
	Takes int64
	// Except names zones that it is not held to.
	Except []string
	// Adrift says that From is where something already is, so that it may find its way back into the zones.
	Adrift bool
	// Advisory says that it has happened, or that nothing may stop it. A zone then only warns.
	Advisory bool
}

// Law implements kernel.Claim.
func (Move) Law() string { return spatialName }

// spatial holds the spaces by name.
type spatial map[string]*space

func compileSpatial(p kernel.Policy) (kernel.Judge, *kernel.Fault) {
	spaces := spatial{}
	for _, f := range [...]*frame{&globe, &plane} {
		for name, zones := range p.Section.Get(f.key).Entries() {
			s, fault := readSpace(name, f, zones)
			if spaces[name] != nil {
				fault = kernel.Faultf("is already the name of a map")
			}
			if spaces[name] = s; fault != nil {
				return nil, fault.In(f.key, name)
			}
		}
	}
	return spaces, nil
}

func positionKey(space, body string) string { return kernel.Key(spatialName, "position", space, body) }

// Judge implements kernel.Judge.
func (spaces spatial) Judge(h *kernel.Hearing) {
	a := &h.Action
	if a.Kind == placeKind {
		at := a.Args.With("space", kernel.Value{}).With("body", kernel.Value{})
		move := Move{Space: a.Args.Get("space").Text(), Body: a.Args.Get("body").Text(), From: at, To: at}
		_, v := spaces.route(move)
		arrive(h, move)
		settle(h, v)
		return
	}
	ended := map[string]kernel.Value{} // so that one Action can claim a whole route
	for move, module := range kernel.Claims[Move](h) {
		if move.Body == "" {
			move.From = cmp.Or(move.From, move.To)
		} else {
			key := positionKey(move.Space, move.Body)
			move.From, ended[key] = cmp.Or(ended[key], h.State.Get(key).Get("at")), move.To
			arrive(h, move)
		}
		if r, v := spaces.route(move); v == kernel.Allowed {
			r.begins, r.ends, r.tracked, r.adrift = a.Time, kernel.Add(a.Time, move.Takes), move.Body != "", move.Adrift
			spaces[move.Space].judge(h, r, &move, module)
		} else if !move.Advisory {
			h.Rule(v.For(module))
		}
	}
	for bound, module := range kernel.Claims[Bound](h) {
		if !bound.Holds(a.Time) {
			h.Rule(bound.Else.For(module))
		}
	}
	if kernel.Claimed[Move](h) || kernel.Claimed[Bound](h) {
		h.Pass()
	}
}

func arrive(h *kernel.Hearing, move Move) {
	h.Put(positionKey(move.Space, move.Body), kernel.Map("at", move.To, "seq", h.Action.Seq))
}

// route is a Move in the terms of geometry.
type route struct {
	geometry.Segment
	from, to     kernel.Value // its heights, which may be absent
	begins, ends int64
	tracked      bool // it starts where a body is
	adrift       bool
}

// start returns the route that stays where this one begins, and takes no time.
func (r route) start() route {
	r.To, r.to, r.ends = r.From, r.from, r.begins
	return r
}

// route reads a Move, or says why its path cannot be known (SPEC 17.6).
func (spaces spatial) route(move Move) (route, kernel.Verdict) {
	s := spaces[move.Space]
	switch {
	case s == nil:
		return route{}, unknownSpace.With(move.Space)
	case move.Body != "" && !move.From.Exists():
		return route{}, noPosition.With(move.Body, move.Space)
	}
	r, code := s.route(move.From, move.To)
	if code != nil {
		return route{}, code.With(move.Space)
	}
	return r, kernel.Allowed
}

func (f *frame) route(from, to kernel.Value) (route, *kernel.Code) {
	if f.point.Check(from) != nil || f.point.Check(to) != nil {
		return route{}, badPoint
	}
	ends := []geometry.Point{f.vertex(from), f.vertex(to)}
	if f.round {
		if slices.ContainsFunc(ends, func(p geometry.Point) bool { return max(p.Y, -p.Y) > geometry.Polar }) {
			return route{}, nearPole
		}
		if ends = geometry.Unwrap(ends...); ends == nil {
			return route{}, halfTurn
		}
	}
	return route{Segment: geometry.Segment{From: ends[0], To: ends[1]}, from: from.Get(f.z), to: to.Get(f.z)}, nil
}

var spatialMeanings = [][2]string{
	{"spatial", "Every point of a move must lie in every keep-in zone, and touch no keep-out zone"},
	{"spatial.maps", "Spaces in latitude and longitude, each with its named zones"},
	{"spatial.planes", "Spaces in two quantities of your own, each with its named zones"},
	{".keep", "Whether moves must stay in the zone, or out of it"},
	{".polygon", "Its vertices. It may be concave, and may not cross itself."},
	{".circle", "Its area, in place of a polygon"},
	{".center", "The circle's centre"},
	{".radius", "The circle's radius"},
	{".lat", "Latitude, negative for south"},
	{".lon", "Longitude, negative for west"},
	{".x", "The first coordinate"},
	{".y", "The second coordinate"},
	{".floor", "The zone's lowest height"},
	{".ceiling", "The zone's greatest height"},
	{".from", "When its window opens. Outside the window a keep-in zone admits nothing, and a keep-out zone does not count."},
	{".until", "When its window closes"},
}
