package audits

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/dispatch"
)

// cellText is a little less than the report shows of a cell.
const cellText = 280

// Tables implements kernel.Audit.
func (d *dispatchAudit) Tables() []kernel.Table {
	tables := []kernel.Table{d.releaseTable(), d.emergencies.table("Emergencies"), d.waivers.table("Waivers")}
	for _, r := range slices.Backward(d.releases[max(len(d.releases)-keptInFull, 0):]) {
		tables = append(tables, r.stepTable())
		if r.shown != nil {
			tables = append(tables, r.particulars(), r.worksheet())
		}
	}
	return tables
}

func (d *dispatchAudit) releaseTable() kernel.Table {
	t := kernel.Table{
		Title: "Releases", Columns: []string{"Release", "Stage", "Aircraft", "Route", "Departs", "Dispatcher's signature", "Captain's signature"},
		Note: "The latest first. One that is only signed lacks a signature, and is no release yet. This is the record of no approved dispatch system.",
	}
	if d.moreReleases {
		t.Note += fmt.Sprintf(" There were more than these %d.", keptReleases)
	}
	if len(d.releases) > keptInFull {
		t.Note += fmt.Sprintf(" The latest %d are given in full below. For another, export its Events as a bundle and report on that.", keptInFull)
	}
	for _, r := range slices.Backward(d.releases) {
		row := textCells(r.id, cmp.Or(r.stage, "not allowed"), r.aircraft, r.route, kernel.FormatTime(r.departs))
		for _, seat := range [...]string{dispatch.Dispatcher, dispatch.Pilot} {
			signature := r.signatures.Get(seat)
			row = append(row, kernel.Cell{Text: signature.Get("by").Text(), Event: signature.Get("seq").Int()})
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func (d *deeds) table(title string) kernel.Table {
	t := kernel.Table{Title: title, Columns: []string{"Release", "When", "Who", "What", "Reason"}}
	if d.more() {
		t.Note = fmt.Sprintf("These are the latest %d, and there were more; the list of Events has them all.", keptDeeds)
	}
	for _, did := range d.list {
		t.Rows = append(t.Rows, append([]kernel.Cell{{Text: did.release}, did.cell()}, textCells(did.by, did.what, did.reason)...))
	}
	return t
}

func (r *releaseRecord) stepTable() kernel.Table {
	t := kernel.Table{Title: r.id + ": who did what", Columns: []string{"When", "Who", "What", "Reason"}}
	if r.steps.more() {
		t.Note = fmt.Sprintf("These are the latest %d steps.", keptSteps)
	}
	for _, did := range r.steps.list {
		t.Rows = append(t.Rows, append([]kernel.Cell{did.cell()}, textCells(did.by, did.what, did.reason)...))
	}
	return t
}

// version says which of a release's proposals is shown.
func (r *releaseRecord) version() string {
	if r.shown.sheet.Decision != kernel.Allow {
		return fmt.Sprintf("As last proposed, in Event %d, which was not allowed.", r.shown.event)
	}
	return fmt.Sprintf("As last signed, in Event %d.", r.shown.event)
}

func (r *releaseRecord) particulars() kernel.Table {
	t, args := kernel.Table{Title: r.id + ": the release", Note: r.version(), Columns: []string{"Item", "As given"}}, r.shown.args
	// Pasted text keeps its lines, and a long one goes on in the next row.
	add := func(item, text string) {
		for _, line := range strings.Split(text, "\n") {
			for line = strings.Trim(line, " \t\r"); line != ""; item = "" {
				cut := len(line)
				if cut > cellText {
					cut = cmp.Or(strings.LastIndexByte(line[:cellText], ' ')+1, cellText)
				}
				t.Rows, line = append(t.Rows, textCells(item, strings.ToValidUTF8(line[:cut], ""))), line[cut:]
			}
		}
	}
	rules, light := "IFR", "day"
	if args.Get("rules").Text() == "vfr" {
		rules = "VFR"
	}
	if args.Get("night").Bool() {
		light = "night"
	}
	add("Flight", fmt.Sprintf("%s under Part %s, %s by %s, with %d passengers",
		r.aircraft, args.Get("part").Text(), rules, light, args.Get("passengers").Int()))
	for i, stop := range append([]kernel.Value{args.Get("departure"), args.Get("destination")}, args.Get("alternates").List()...) {
		add([...]string{"Departure", "Destination", "Alternate"}[min(i, 2)],
			stop.Get("airport").Text()+" runway "+stop.Get("runway").Text()+", at "+kernel.FormatTime(stop.Get("time").Int()))
	}
	for _, member := range args.Get("crew").Items() {
		seat := "Pilot"
		if member.Get("pilot") == args.Get("captain") {
			seat = "Captain"
		}
		add(seat, member.Get("pilot").Text()+", reporting at "+kernel.FormatTime(member.Get("report").Int()))
	}
	for _, text := range args.Get("weather").Items() {
		add("Weather", text.Text())
	}
	for airport, text := range args.Get("notams").Get("airports").Entries() {
		add("NOTAMs, "+airport, text.Text())
	}
	for _, defect := range args.Get("status").Get("deferred").Items() {
		add("Deferred", defect.Get("item").Text())
	}
	add("Remarks", args.Get("remarks").Text())
	return t
}

func (r *releaseRecord) worksheet() kernel.Table {
	sheet := r.shown.sheet
	t := kernel.Table{
		Title: r.id + ": the worksheet", Columns: []string{"Check", "Result", "Required", "Available", "Margin", "Rule", "Terms"},
		Note: r.version() + " What is not allowed comes first, and then every check in order.",
	}
	if sheet.Lines == nil {
		t.Note = r.version() + " It has no arithmetic: it was refused before any, or its Event could not be decided again."
	}
	for _, v := range sheet.Verdicts {
		if v.Decision != kernel.Allow {
			t.Rows = append(t.Rows, textCells(v.Reason(), v.Decision.String(), "", "", "", v.Params.Get("rule").Text()))
		}
	}
	if t.Rows == nil && sheet.Lines != nil {
		t.Note = r.version()
	}
	for _, l := range sheet.Lines {
		required, available, margin := l.Figures()
		t.Rows = append(t.Rows, textCells(l.Title(), string(l.Result), required, available, margin, l.Rule, l.Sum()))
	}
	return t
}

// Figures implements kernel.Illustrator.
func (d *dispatchAudit) Figures(kernel.Value) (figures []kernel.Figure) {
	for _, r := range slices.Backward(d.releases) {
		// With no arithmetic, its balance was never judged.
		if r.shown == nil || r.shown.sheet.Lines == nil {
			continue
		}
		if envelope, points := dispatch.Balance(r.shown.policy, r.shown.args); points != nil {
			figures = append(figures, r.balance(envelope, points))
		}
	}
	return figures
}

func (r *releaseRecord) balance(envelope, points []dispatch.BalancePoint) kernel.Figure {
	unit, size := r.shown.policy.Get("base").Get("weights_in").Text(), kernel.Pound
	if unit == "kg" {
		size = kernel.Kilogram
	}
	place := func(p dispatch.BalancePoint) kernel.FigurePoint {
		return kernel.FigurePoint{X: p.Arm * 100 / kernel.Inch, Y: p.Weight / size}
	}
	var (
		outline, burn []kernel.FigurePoint
		marks         []kernel.FigureMark
		names         []string
	)
	for _, corner := range envelope {
		outline = append(outline, place(corner))
	}
	slices.SortStableFunc(points, func(a, b dispatch.BalancePoint) int { return cmp.Compare(b.Weight, a.Weight) })
	for _, p := range points {
		mark := kernel.FigureMark{At: place(p), Event: r.shown.event, Decision: kernel.Allow}
		if r.shown.sheet.Unbalanced(p.Name) {
			mark.Decision = kernel.Deny
		}
		mark.Text = fmt.Sprintf("%s, %s %s at %s in", p.Name, kernel.FormatIn(p.Weight, unit, true), unit, kernel.FormatIn(p.Arm, "in", false))
		marks, burn, names = append(marks, mark), append(burn, mark.At), append(names, mark.Text)
	}
	return kernel.Figure{
		Title: "Weight and balance of " + r.id, X: kernel.FigureAxis{Label: "centre of gravity, in", Places: 2}, Y: kernel.FigureAxis{Label: unit},
		Note: r.version() + " From the top: " + strings.Join(names, "; ") + ". A ✕ is outside the envelope.", Marks: marks,
		Lines: []kernel.FigureLine{
			{Style: kernel.PermittedStyle, Parts: [][]kernel.FigurePoint{outline}},
			{Name: "as fuel burns", Parts: [][]kernel.FigurePoint{burn}},
		},
	}
}
