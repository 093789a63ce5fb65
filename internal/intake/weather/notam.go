package weather

import (
	"slices"
	"strings"
	"time"

	"github.com/agentvector/agentvector/kernel"
)

const (
	strip       = `\d\d?[LCR]?(?: ?/ ?\d\d?[LCR]?)*\b`
	runwayWord  = `(?:RWYS?|RUNWAYS?)`
	airportWord = `(?:AD AP|AD|AP|ARPT|AERODROME|AIRPORT|AIRFIELD)`
	landmark    = `(?:(?:APCH END |DEP END |THR )?` + runwayWord + ` ?` + strip + `)`
)

var (
	noNotams    = whole(`(?:NONE|NIL|NO NOTAMS?)\.?`)
	notamStart  = anywhere(`![A-Z0-9]{3,4} |\(?\b[A-Z]\d{4}/\d\d NOTAM[NRC]\b`)
	domestic    = whole(`![A-Z0-9]{3,4} \d{1,2}/\d{3,4} (?:\([A-Z]\d{4}/\d\d\) )?([A-Z0-9]{3,4}) (.*)`)
	domesticEnd = anywhere(`\b(\d{10}) ?- ?(\d{10}|PERM) ?(EST)?\b`)
	icaoID      = anywhere(`^\(?([A-Z]\d{4}/\d\d)(?: NOTAM([NRC])(?: ([A-Z]\d{4}/\d\d))?)?`)
	icaoItem    = anywhere(`(?:^| )([QA-G])\) ?`)
	icaoEnd     = whole(`(\d{10}) ?(EST)?`)
	footer      = anywhere(` CREATED: \d\d? [A-Z]{3} \d{4} [\d:]+(?: SOURCE: [A-Z]+)?$`)

	closingCode = anywhere(`/Q(?:FA|MR)(?:LC|AU|AS|AW)/`)
	closingWord = anywhere(`\b(?:CLSD|CLSED|CLOSD|CLOSED?|CLOSURES?|CLOSING|SNOCLO|DSPLCD|DISPLACED|SHORTENED|TORA)\b|\b(?:LDG|TKOF|LANDINGS?|OPS|FLT|FLIGHTS?) (?:IS |ARE )?(?:PROHIBITED|SUSPENDED|NOT AUTH)`)
	unavailable = anywhere(`\b(?:` + runwayWord + `(?: ?` + strip + `| ALL)?|` + airportWord + `) (?:(?:IS|ARE|WILL|BE|TEMPO|TEMPORARILY) )*` +
		`(?:NOT AV|UNAV|UNUS|NOT US|U/S|UNSERV|OTS|OUT OF S|UNSAFE|BLOCKED|WITHDRAWN|DECOMMISSIONED)`)
	// In ILS RWY 27 U/S it is the aid that has failed.
	runwayAid    = anywhere(`\b(?:ILS|LOC|LLZ|GP|DME|VOR|NDB|PAPI|VASI|ALS|RVR|LGTS?|LIGHTS|CAT I+)(?: [XYZ])? (?:FOR )?` + landmark)
	otherSubject = anywhere(`^(?:TWYS?|TAXIWAYS?|TXL|TAXILANE|APRON|APN|RAMP|(?:ACFT |PARKING |PRKG )?STANDS?|GATES?|SVC|TWR|COM|NAV|OBST|AIRSPACE|IAP|SID|STAR|ODP)\b`)
	// A taxiway is often placed by a runway, which is not itself closed.
	placedBy    = anywhere(`\bBTN (?:` + landmark + `|[A-Z]+ [A-Z0-9]+) AND ` + landmark + `|\b(?:BTN|OF|AT|FM|FROM|TO) ` + landmark)
	namesField  = anywhere(`\b(?:` + airportWord + `|ALL ` + runwayWord + `|RWY ALL)\b`)
	namesRunway = anywhere(`\b` + runwayWord)
	// Any number after the first runway may be another.
	designator = anywhere(`(?:\b|RWY)(\d\d?[LCR]?)\b`)
	onRunway   = anywhere(`^` + runwayWord + ` ?` + strip)
	plainly    = whole(`(?:` + runwayWord + ` ?(` + strip + `)|` + airportWord + `) (?:IS )?(?:CLSD|CLOSED)\b\.? ?(.*)`)
	reason     = whole(`(?:DUE|FOR) [A-Z ]+\.?`)

	// The Q codes of landing systems, of navigation aids and of approach procedures.
	outageCode  = anywhere(`/Q(?:I[A-Z]|N[A-Z]|G[AW]|PI)(?:A[DSUW]|CT)/`)
	approachAid = anywhere(`\b(?:ILS|LOC|LLZ|LOCALI[SZ]ER|GP|GS|GLIDE ?(?:PATH|SLOPE)|DME|D?VOR|VORTAC|TACAN|NDB|IAP|RNAV|RNP|LPV|GLS|GPS|GNSS)\b`)
	outWord     = anywhere(`\b(?:NOT AV|UNAV|UNUS|NOT US|U/S|UNSERV|UNREL|OTS|OUT OF S|NOT AUTH|NA\b|WITHDRAWN|DECOMMISSIONED|SUSPENDED|DO NOT USE|ON TEST)`)
)

// notam is one NOTAM in either form. If its form is not known, it has only its text.
type notam struct {
	text, id, ends       string // ends is the id of one that it replaces or cancels
	location             string
	body, schedule, code string
	from, until          int64 // 0 if not known
	formed, cancels      bool
}

// findNotams returns each NOTAM that closes an airport or a runway, or may, and each that takes away an approach or its aid.
func findNotams(airports kernel.Value) (closures, outages []kernel.Value) {
	for airport, text := range airports.Entries() {
		notams := splitNotams(strings.Join(words(text.Text()), " "))
		ended := map[string]bool{}
		for _, n := range notams {
			if n.formed && n.ends != "" && n.ends != n.id {
				ended[n.ends] = true
			}
		}
		for _, n := range notams {
			if ended[n.id] {
				continue
			}
			if closure := n.closure(); closure.Exists() {
				closures = append(closures, closure.With("airport", placeOf(n.location, airport, airports)))
			}
			if n.isOutage() {
				outages = append(outages, n.finding().With("airport", placeOf(n.location, airport, airports)))
			}
		}
	}
	return closures, outages
}

// placeOf returns the airport that a NOTAM is about: the one that it was pasted under, unless it names another of them.
func placeOf(location, under string, airports kernel.Value) string {
	names := func(airport string) bool { return airport == location || len(location) == 3 && airport[1:] == location }
	if !names(under) {
		for airport := range airports.Entries() {
			if names(airport) {
				return airport
			}
		}
	}
	return under
}

func splitNotams(text string) (notams []notam) {
	if noNotams.is(text) {
		return nil
	}
	start := 0
	for _, at := range notamStart().FindAllStringIndex(text, -1) {
		if at[0] > 0 {
			notams = append(notams, readNotam(text[start:at[0]]))
		}
		start = at[0]
	}
	return append(notams, readNotam(text[start:]))
}

func readNotam(text string) notam {
	n := notam{text: footer().ReplaceAllString(strings.TrimSpace(text), "")}
	if m := domestic.parts(n.text); m != nil {
		n.location, n.body, n.formed = m[1], m[2], true
		// With anything after its times, it may be two NOTAMs, and no time is trusted.
		if end := domesticEnd.parts(n.body); end != nil && strings.Index(n.body, end[0])+len(end[0]) == len(n.body) {
			n.body = strings.TrimSpace(strings.TrimSuffix(n.body, end[0]))
			n.setTimes(end[1], end[2], end[3])
		}
		return n
	}
	n.readICAO()
	return n
}

func (n *notam) readICAO() {
	items := map[string]string{}
	marks := icaoItem().FindAllStringSubmatchIndex(n.text, -1)
	for i, mark := range marks {
		name, end := n.text[mark[2]:mark[3]], len(n.text)
		// Item E is free text, which may have lettered points of its own.
		if name != "E" && i+1 < len(marks) {
			end = marks[i+1][0]
		}
		if items[name] = n.text[mark[1]:end]; name == "E" {
			break
		}
	}
	if m := icaoID.parts(n.text); m != nil {
		n.id, n.cancels, n.ends = m[1], m[2] == "C", m[3]
	}
	n.location, n.code, n.schedule, n.body = items["A"], items["Q"], items["D"], strings.TrimSuffix(items["E"], ")")
	// It is not trusted if another NOTAM has run into it, with times of its own.
	n.formed = n.location != "" && n.body != "" && !strings.Contains(n.body, " E) ") && !domesticEnd.is(n.body)
	if m := icaoEnd.parts(items["C"]); m != nil {
		n.setTimes(items["B"], m[1], m[2])
	} else {
		n.setTimes(items["B"], "", "")
	}
}

// setTimes takes an estimated end as none, since the closure lasts until it is cancelled.
func (n *notam) setTimes(from, until, estimated string) {
	if n.from = notamTime(from); estimated == "" && notamTime(until) >= n.from {
		n.until = notamTime(until)
	} else if estimated == "" && notamTime(until) != 0 {
		n.from = 0 // it ends before it begins, so one of them is wrong
	}
}

func notamTime(digits string) int64 {
	day, past := digits, time.Duration(0)
	if before, isMidnight := strings.CutSuffix(digits, "2400"); isMidnight {
		day, past = before+"0000", 24*time.Hour
	}
	t, err := time.Parse("200601021504", "20"+day)
	if err != nil {
		return 0
	}
	return t.Add(past).UnixMilli()
}

// closure returns what the NOTAM closes or may close, or nothing if it plainly closes no runway.
func (n *notam) closure() kernel.Value {
	if !n.formed {
		return kernel.Map("notam", quote(n.text), "unsure", true)
	}
	coded := closingCode.is(n.code)
	if n.cancels || !coded && !closingWord.is(n.body) && !unavailable.is(runwayAid().ReplaceAllString(n.body, "AID")) {
		return kernel.Value{}
	}
	if !coded && n.closesOnlySomethingElse() {
		return kernel.Value{}
	}
	schedule, scheduled := readSchedule(n.schedule)
	sure, named := false, ""
	if m := plainly.parts(n.body); m != nil {
		if own, ok := readSchedule(m[2]); ok && n.schedule == "" {
			schedule, sure, named = own, true, m[1]
		} else if m[2] == "" || reason.is(m[2]) {
			sure, named = scheduled, m[1]
		}
	}
	if named == "" && onRunway.is(n.body) && !namesField.is(n.body) {
		named = n.body
	}
	var runways []string
	for _, m := range designator().FindAllStringSubmatch(named, -1) {
		if !slices.Contains(runways, m[1]) {
			runways = append(runways, m[1])
		}
	}
	return n.finding().With("runways", kernel.When(runways != nil, runways)).With("unsure", kernel.When(!sure, true)).With("schedule", some(schedule))
}

func (n *notam) finding() kernel.Value {
	return kernel.Map("notam", quote(strings.TrimSpace(n.id+" "+n.body)), "from", kernel.When(n.from != 0, n.from), "until", kernel.When(n.until != 0, n.until))
}

// isOutage does not ask which approach is lost, since the policy does not say what each one needs.
func (n *notam) isOutage() bool {
	return n.formed && !n.cancels && (outageCode.is(n.code) || approachAid.is(n.body) && outWord.is(n.body))
}

// closesOnlySomethingElse reports whether the NOTAM is about a taxiway or the like, and names a runway only to place it.
func (n *notam) closesOnlySomethingElse() bool {
	rest := n.body
	if len(closingWord().FindAllString(rest, 2)) < 2 {
		rest = placedBy().ReplaceAllString(rest, "")
	}
	return otherSubject.is(rest) && !namesRunway.is(rest) && !namesField.is(rest)
}
