// Package weather decodes pasted METARs, TAFs and NOTAMs into the findings that clause DO2 gives.
// It has no clock, and never fails: what it cannot read is recorded as such, and the release is denied for it.
package weather

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/agentvector/agentvector/kernel"
)

// maxMessages is a day of hourly reports for four airports, and their TAFs.
const maxMessages = 128

// Find decodes the texts of a release.
func Find(release kernel.Value) kernel.Value {
	departs := time.UnixMilli(release.Get("departure").Get("time").Int()).UTC()
	var reports, forecasts, unread []kernel.Value
	var messages []message
	for _, text := range release.Get("weather").Texts() {
		messages = append(messages, split(text, departs)...)
	}
	if len(messages) > maxMessages {
		messages, unread = nil, []kernel.Value{kernel.Of(fmt.Sprint("more than ", maxMessages, " reports and forecasts"))}
	}
	for _, m := range messages {
		switch h, ok := readHeader(m.groups); {
		case !ok:
			unread = append(unread, kernel.Of(quote(m.groups...)))
		case h.taf:
			forecasts = append(forecasts, readTAF(h, m.near))
		default:
			reports = append(reports, readMETAR(h, m.near))
		}
	}
	closures, outages := findNotams(release.Get("notams").Get("airports"))
	return kernel.Map("reports", some(reports), "forecasts", some(forecasts), "unread", some(unread), "closures", some(closures), "outages", some(outages))
}

func some(items []kernel.Value) kernel.Value { return kernel.When(items != nil, items) }

// words splits text in upper case, without the invisible marks that come with a paste.
func words(text string) []string {
	return strings.Fields(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToUpper(r)
	}, text))
}

// quote returns enough of some text to find it by.
func quote(groups ...string) string {
	const most = 100
	text := []rune(strings.Join(groups[:min(len(groups), most)], " "))
	if len(text) > most {
		return string(text[:most]) + "..."
	}
	return string(text)
}

// pattern is compiled when it is first used, so that av starts fast.
type pattern func() *regexp.Regexp

func anywhere(expr string) pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

func whole(expr string) pattern { return anywhere(`^(?:` + expr + `)$`) }

func (p pattern) is(text string) bool { return p().MatchString(text) }

func (p pattern) parts(text string) []string { return p().FindStringSubmatch(text) }

// number reads digits that a pattern has matched, or "" as 0.
func number(digits string) (n int64) {
	for _, d := range digits {
		n = n*10 + int64(d-'0')
	}
	return n
}

// nearest returns the moment DDHH or DDHHMM in whichever month puts it closest to another.
func nearest(digits string, near time.Time) (t time.Time, ok bool) {
	day, hour, minute := int(number(digits[:2])), number(digits[2:4]), number(digits[4:])
	if minute > 59 || hour*60+minute > 24*60 {
		return t, false
	}
	for month := near.Month() - 1; month <= near.Month()+1; month++ {
		date := time.Date(near.Year(), month, day, 0, 0, 0, 0, time.UTC)
		c := date.Add(time.Duration(hour*60+minute) * time.Minute)
		if date.Day() == day && c.Unix() > 0 && c.UnixMilli() <= kernel.MaxTime && (!ok || c.Sub(near).Abs() < t.Sub(near).Abs()) {
			t, ok = c, true
		}
	}
	return t, ok
}
