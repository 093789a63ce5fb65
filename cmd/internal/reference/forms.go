package reference

import (
	"fmt"
	"strings"

	"github.com/agentvector/agentvector/internal/intake/units"
	"github.com/agentvector/agentvector/kernel"
)

// form is a type of value as people know it. Those with the same noun are written alike.
type form struct{ noun, example, written string }

var (
	count  = form{"count", "1500", "A whole number. `500k` and `2M` will do."}
	onOff  = form{"flag", "true", "`true` or `false`, or else `yes`, `no`, `on` or `off`"}
	text   = form{"text", "any words", "Taken as it is typed, so `no` and `010` are text too"}
	name   = form{"name", "agent-1", "1 to 256 bytes, without control characters"}
	length = form{"length", "400 ft", "With its unit: `mm`, `cm`, `m`, `km`, `ft`, `SM` or `NM`, or in DispatchLaw also `in`"}
	speed  = form{"speed", "25 kt", "With its unit: `m/s`, `km/h` or `kt`, or in FlightLaw also `mph`"}

	forms = [...]form{
		kernel.NameForm:       name,
		kernel.TitleForm:      name,
		kernel.CodeForm:       {"code", "ZZAA", "A name, in either letter case"},
		kernel.DurationForm:   {"duration", "30m", "In `ms`, `s`, `m`, `h`, `d` or `w`, or in several: `1h30m`"},
		kernel.HoursForm:      {"period", "1:45", "A duration, or hours and minutes: `1:45`, `1+45`"},
		kernel.WindowForm:     {"window", "day", "`total`; `minute`, `hour`, `day`, `week` or `month` of the UTC calendar; or a duration, which rolls"},
		kernel.TimeForm:       {"time", "2027-06-01T00:00:00Z", "RFC 3339"},
		kernel.DateForm:       {"date", "2027-01-31", "A day in UTC"},
		kernel.AmountForm:     {"amount", "500k", "A count of the meter beside it. Money, and only money, is in dollars: `$5`."},
		kernel.NumberForm:     {"number", "3.25", "With no unit, to six decimals"},
		kernel.PercentForm:    {"percentage", "80%", "A whole number, with or without `%`"},
		kernel.LevelForm:      {"level", "80 C", "A number, which may have `C`, `F` or `%`"},
		kernel.HeatForm:       {"temperature", "20 C", "With its unit: `C` or `F`"},
		kernel.LengthForm:     length,
		kernel.FineLengthForm: length,
		kernel.SpeedForm:      speed,
		kernel.FineSpeedForm:  speed,
		kernel.MassForm:       {"weight", "8400 lb", "With its unit: `lb`, `kg`, `gal avgas` or `gal Jet A`"},
		kernel.FlowForm:       {"flow", "2400 lb/h", "With its unit: `lb/h`, `kg/h`, `gph avgas` or `gph Jet A`"},
		kernel.DegreeForm:     {"coordinate", "47.3977", "In decimal degrees"},
		kernel.ScopeForm:      {"scope", "/srv/cache", "A path [pattern](../policy.md#patterns), in which a bare name is at the top of the workspace"},
		kernel.GuardForm:      {"path pattern", "conf/*.pem", "A path [pattern](../policy.md#patterns), in which a bare name is anywhere in the workspace"},
		kernel.PathForm:       {"path", "/srv/app", "One path, with no wildcard"},
		kernel.HostForm:       {"host pattern", "example.com", "A host, `\"*.example.com\"` for those under it, or `\"*\"`"},
		kernel.DigestForm:     {"digest", "sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08", "SHA-256, in lower case"},
		kernel.RegionForm:     {"region", "US-CA", "A country in ISO 3166, and perhaps a subdivision"},
		kernel.RegionsForm:    {"territory", "DE", "A region, or a group from `sovereignty.regions`"},
		kernel.OperandForm:    {"value", "500", "Written as [the argument](../tools.md#arguments) is that it is compared with"},
		kernel.TableForm:      {"table", "", "Its keys, or [the lines of a manual's table](../dispatch/runway.md#tables)"},
		kernel.PolicyForm:     {"policy", "", "A whole policy"},
	}
)

func formOf(s *kernel.Shape) form {
	switch {
	case int(s.Form) < len(forms) && forms[s.Form].noun != "":
		return forms[s.Form]
	case s.Type == kernel.IntType:
		return count
	case s.Type == kernel.BoolType:
		return onOff
	case s.Type == kernel.MapType:
		return form{noun: "map"}
	}
	return text
}

// typeOf says in Markdown what a Shape admits.
func typeOf(s *kernel.Shape, plural bool) string {
	var size string
	if s.Max > 0 {
		size = fmt.Sprint("up to ", s.Max, " ")
	}
	switch {
	case s.Type == kernel.ListType:
		return counted("list", plural) + " of " + size + typeOf(s.Item, true)
	case s.Item != nil:
		keys := formOf(&kernel.Shape{Form: max(s.KeyForm, kernel.NameForm)})
		return counted("map", plural) + " from " + size + counted(keys.noun, true) + " to " + typeOf(s.Item, true)
	case s.Choices != nil:
		return quoteAll(s.Choices, " or ")
	case s.Short != "":
		return counted("map", plural) + ", or just the `" + s.Short + "`"
	case s.Refers:
		return formOf(s).noun + " or reference"
	}
	return counted(formOf(s).noun, plural) + bounds(s)
}

func counted(noun string, plural bool) string {
	switch stem, changes := strings.CutSuffix(noun, "y"); {
	case !plural:
		return noun
	case changes:
		return stem + "ies"
	}
	return noun + "s"
}

// bounds leaves out those of measures, which are far from any real value.
func bounds(s *kernel.Shape) string {
	if s.Type != kernel.IntType || s.Max == 0 || s.Max == kernel.MaxTime {
		return ""
	}
	switch least, most := units.Write(s.Form, s.Min, ""), units.Write(s.Form, s.Max, ""); s.Form {
	case kernel.Plain, kernel.PercentForm:
		return ", " + least + " to " + most
	case kernel.DurationForm, kernel.NumberForm:
		return ", up to " + most
	}
	return ""
}

// quoteAll lists words as code, with another separator before the last.
func quoteAll(words []string, last string) (list string) {
	for i, word := range words {
		switch {
		case i == 0:
		case i == len(words)-1:
			list += last
		default:
			list += ", "
		}
		list += "`" + word + "`"
	}
	return list
}
