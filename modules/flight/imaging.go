package flight

import (
	"slices"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/laws/geometry"
)

var (
	unknownCamera = kernel.Denial("flight.unknown_camera",
		"the policy has no camera {camera} for this sort of mission; add it under survey.cameras or thermal.cameras")
	unknownJob = kernel.Denial("flight.unknown_job",
		"the policy has no job {job} for this sort of mission; choose one of survey.jobs or thermal.jobs, or add it")
	siteTooLarge = kernel.Denial("flight.site_too_large",
		"the area spans over 20 km, or needs more images than one mission can track, about 16,000; split it, or fly higher")
	tooCoarse = kernel.Denial("flight.too_coarse",
		"from that height a pixel spans {gsd:number} mm of ground, and the limit is {limit:number} mm; fly lower, or use a longer lens")
	offHeight = kernel.Denial("flight.off_height",
		"lines and captures must be from {low:length} to {high:length} above the take-off point; reach that height first")
	offPattern = kernel.Denial("flight.off_pattern",
		"leg {leg} cuts across the site, whose lines run on a heading of {heading}°; fly along them, and turn only onto the next")
	linesApart = kernel.Denial("flight.lines_apart",
		"two lines are {gap:length} apart, and the side overlap allows {limit:length}; bring them closer")
	outrunsCamera = kernel.Denial("flight.outruns_camera",
		"at {speed:speed} the camera cannot fire often enough for the front overlap; fly at {limit:speed} or less")
	blurred = kernel.Denial("flight.blurred",
		"at {speed:speed} the images blur by more than max_blur; fly at {limit:speed} or less")
	offHeading = kernel.Denial("flight.off_heading",
		"this image faces {heading}°, and the lines run on {planned}° and back, so it does not count; take it again on a line")
	poorCoverage = kernel.Denial("flight.uncovered",
		"the captures cover {covered}% of the area, and {required}% is required; fly the gaps, or abandon the mission with flight.release")
)

// captureReading names who may report an image, and is the verb of the kind that does.
const captureReading = "capture"

var (
	headingArg = kernel.Required("heading", kernel.Count.Sized(0, 359))
	gsdShape   = kernel.Number.Sized(1, 0)
)

// imagingPart adds what Survey and Thermal share (FS1) to a module's own Part, keys of a job, and terms.
func imagingPart(own kernel.Part, job, terms []kernel.Field) kernel.Part {
	job = append([]kernel.Field{kernel.Required("front", overlap), kernel.Required("side", overlap)}, job...)
	terms = append([]kernel.Field{
		kernel.Required("camera", kernel.Name), kernel.Required("job", kernel.Name),
		kernel.Required("height", length.Sized(1000, 10_000_000)), headingArg, kernel.Optional("ground", height),
	}, terms...)
	return kernel.Part{
		Name: own.Name,
		Section: kernel.Record(append([]kernel.Field{
			kernel.Required("tolerance", percent.Sized(0, 25).That(kernel.Bounds)),
			kernel.Required("max_blur", kernel.Number.Sized(1, 10_000_000).That(kernel.Bounds)),
			// These two decide which legs are lines, so neither way is stricter.
			kernel.Required("max_skew", kernel.Count.Sized(1, 10)),
			kernel.Required("min_line", length.Sized(1000, length.Max)),
			kernel.Required("coverage", percent.That(kernel.Restricts)),
			kernel.Optional("jobs", kernel.MapOf(kernel.Record(job...)).Sized(0, 100).That(kernel.Grants)),
			kernel.Optional("cameras", kernel.MapOf(cameraShape).Sized(0, 100).That(kernel.Grants)),
		}, own.Section.Fields...)...),
		Defaults: own.Defaults,
		Meanings: slices.Concat(own.Meanings, imagingMeanings),
		Kinds: slices.Concat(missionKinds(own.Name, terms...), []kernel.Kind{safe(own.Name+"."+captureReading, aircraftArg,
			kernel.Required("image", kernel.Digest), kernel.Required("position", position), headingArg, paceArg)}, own.Kinds),
	}
}

// imaging flies a camera over an area in parallel lines. A module adds what its own sort of image needs.
type imaging struct {
	*envelope
	name string
	// admit judges the terms of a mission that begins, whose images would have some ground sample distance.
	admit func(b *kernel.Brief, terms kernel.Value, gsd int64)
	// require files what must hold whenever images are taken.
	require func(b *kernel.Brief, aircraft string, terms kernel.Value)
}

func readImaging(p kernel.Policy, name string, readings ...string) (*imaging, *kernel.Fault) {
	m := &imaging{envelope: readEnvelope(p), name: name}
	for name, camera := range m.own.Get("cameras").Entries() {
		if w, h := camera.Get("image_width").Int(), camera.Get("image_height").Int(); w > 2*h || h > 2*w {
			return m, kernel.Faultf("has an image more than twice as long one way as the other; check image_width and image_height").In("cameras", name)
		}
	}
	return m, needReadings(p.Whole, append(readings, captureReading)...)
}

func (m *imaging) job(terms kernel.Value) kernel.Value {
	return m.own.Get("jobs").Get(terms.Get("job").Text())
}

func (m *imaging) prefix(aircraft string) string { return kernel.Key(Name, m.name, aircraft) + "/" }

// siteOf returns an aircraft's mission, or nil if it is on none of this module's.
func (m *imaging) siteOf(state kernel.View, aircraft string) *site {
	mission, prefix := missionOf(state, aircraft, m.name), m.prefix(aircraft)
	if !mission.Exists() {
		return nil
	}
	return layOut(prefix, mission, state.Get(prefix+"plan"), m.setting("tolerance"))
}

// Translate implements kernel.Translator.
func (m *imaging) Translate(b *kernel.Brief) {
	// If the base finds that the mission does not end after all, it denies, and nothing is lost.
	if aircraft := endsMission(b); aircraft != "" {
		for key := range b.State.Scan(m.prefix(aircraft)) {
			b.Delete(key)
		}
	}
	switch aircraft := aircraftOf(b); b.Action.Kind {
	case m.name + ".begin":
		m.begin(b, aircraft)
	case m.name + "." + captureReading:
		m.capture(b, aircraft)
	case m.name + ".finish":
		if s := m.siteOf(b.State, aircraft); s != nil {
			needs, has := m.setting("coverage"), s.coverage(b.State)
			kernel.File(b, laws.Margin{Needs: needs, Has: has, Else: poorCoverage.With(has, needs)})
		}
	case GotoKind, RouteKind:
		if s := m.siteOf(b.State, aircraft); s != nil {
			if p := m.pathOf(b); p != nil {
				m.fly(b, s, p)
			}
		}
	}
}

// begin is FS5. The plan copies the camera and overlaps, so that no change of policy moves the cells under the captures.
func (m *imaging) begin(b *kernel.Brief, aircraft string) {
	terms := b.Action.Args
	camera, job := m.own.Get("cameras").Get(terms.Get("camera").Text()), m.job(terms)
	switch {
	case !laws.SoundArea(terms.Get("area")): // the base says so
	case !camera.Exists():
		b.Refuse(unknownCamera.With(terms.Get("camera")))
	case !job.Exists():
		b.Refuse(unknownJob.With(terms.Get("job")))
	default:
		plan := kernel.Map("camera", camera, "front", job.Get("front"), "side", job.Get("side"))
		s := layOut(m.prefix(aircraft), kernel.Map("area", terms.Get("area"), "terms", terms), plan, 0)
		if !s.fits() {
			b.Refuse(siteTooLarge.With())
			return
		}
		b.Put(s.prefix+"plan", plan)
		m.admit(b, terms, s.gsd(s.height))
	}
}

// line is a leg on which the camera works.
type line struct {
	from, to kernel.Value
	track    int64 // where it lies across the site
}

// fly is FS6. Only lines are held to the mission, so that an aircraft can always reach the site and leave it.
func (m *imaging) fly(b *kernel.Brief, s *site, p *path) {
	var lines []line
	box, skew, shortest := s.outline.Box(), geometry.Heading(m.setting("max_skew")), m.setting("min_line")
	sidesteps := make([]int64, len(p.points)-1) // of each leg that is over the site, and neither a line nor at an end of the path
	for i := range sidesteps {
		from, to := p.points[i], p.points[i+1]
		leg := geometry.Segment{From: s.place(from), To: s.place(to)}
		least, most := leg.Box()
		along, across := most.X-least.X, most.Y-least.Y
		switch _, over := leg.Overlap(box); {
		case !over:
		case along >= shortest && across*skew.Y <= along*skew.X:
			lines = append(lines, line{from, to, least.Y + across/2})
		case i > 0 && i < len(sidesteps)-1:
			sidesteps[i] = across
		}
	}
	d := s.height
	if len(lines) > 0 {
		d = s.high - s.ground
	}
	for _, l := range lines {
		d = min(d, s.clearance(l.to))
	}
	// The frame's scale is true only within 1%, and a planner's exact spacing must pass.
	widest := s.spacing(d).Y * 101 / 100
	if i := slices.IndexFunc(sidesteps, func(across int64) bool { return across > widest }); i >= 0 {
		b.Refuse(offPattern.With(i+1, s.heading))
	}
	if len(lines) == 0 {
		return
	}
	over := zoneOf("out", kernel.Map("area", s.mission.Get("area")))
	offBand := []kernel.Value{over.With("ceiling", s.low-1), over.With("floor", s.high+1)}
	for _, l := range lines {
		kernel.File(b, laws.Bound{Zones: offBand, Path: []kernel.Value{l.from, l.to}, Takes: p.takes, Else: offHeight.With(s.low, s.high)})
	}
	atMost(b, linesApart, widestGap(lines), widest)
	atMost(b, outrunsCamera, p.speed, s.triggerSpeed(d))
	atMost(b, blurred, p.speed, s.sharpSpeed(d, m.setting("max_blur")))
	m.require(b, p.aircraft, s.mission.Get("terms"))
}

// widestGap is between neighbours on the ground, in whatever order they are flown.
func widestGap(lines []line) (gap int64) {
	tracks := make([]int64, len(lines))
	for i, l := range lines {
		tracks[i] = l.track
	}
	slices.Sort(tracks)
	for i := 1; i < len(tracks); i++ {
		gap = max(gap, tracks[i]-tracks[i-1])
	}
	return gap
}

// capture is FS7. A denial changes nothing, so an image that fails any of this covers no ground.
func (m *imaging) capture(b *kernel.Brief, aircraft string) {
	s, phase := m.siteOf(b.State, aircraft), phaseOf(flightOf(b.State, aircraft))
	if s == nil {
		b.Refuse(noMission.With(aircraft))
		return
	}
	if !slices.Contains(inAir, phase) {
		b.Refuse(phases.Refusal.With(b.Action.Kind, phase))
		return
	}
	args := b.Action.Args
	at, heading := args.Get("position"), args.Get("heading").Int()
	kernel.File(b, laws.Report{Reading: captureReading, Subject: aircraft})
	if skew := (heading - s.heading + 360) % 180; min(skew, 180-skew) > m.setting("max_skew") {
		b.Refuse(offHeading.With(heading, s.heading))
	}
	band := kernel.Map("keep", "in", "floor", s.low, "ceiling", s.high)
	kernel.File(b, laws.Bound{Zones: []kernel.Value{band}, Path: []kernel.Value{at}, Else: offHeight.With(s.low, s.high)})
	atMost(b, blurred, args.Get("speed").Int(), s.sharpSpeed(s.clearance(at), m.setting("max_blur")))
	m.require(b, aircraft, s.mission.Get("terms"))
	s.cover(b, at)
}

var imagingMeanings = [][2]string{
	{".tolerance", "How far a line may be from the mission's height, and so from its resolution"},
	{".max_blur", "The most motion blur, in pixels"},
	{".max_skew", "How far a line or an image may be off the mission's heading, in degrees"},
	{".min_line", "A shorter leg is no line of the pattern"},
	{".coverage", "The share of the area that the captures must cover"},
	{".jobs", "The sorts of job that a mission can name"},
	{".jobs.front", "The least overlap of images along a line"},
	{".jobs.side", "The least overlap between lines"},
	{".cameras", "The cameras that a mission can name. A width lies across the track."},
	{".cameras.sensor_width", "In millimetres"},
	{".cameras.focal_length", "In millimetres"},
	{".cameras.image_width", "In pixels"},
	{".cameras.image_height", "In pixels"},
	{".cameras.interval", "The least time between images"},
	{".cameras.exposure", "In seconds. For a microbolometer, it is the time constant."},
}
