package units

import (
	"errors"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	_ "time/tzdata" // so that a zone's name means the same on a machine that has no table of them

	"github.com/agentvector/agentvector/kernel"
)

var (
	errDate = errors.New("is not a date since 1970 that can be read only one way, such as 2027-01-31 or 31 Jan 2027")
	errTime = errors.New("is not a time since 1970 with its zone, such as 2027-01-31T09:00:00Z or 31 Jan 2027 0900 America/Chicago")
)

// day takes only spellings that cannot be read two ways.
func day(text string) (int64, error) {
	for _, layout := range []string{"2006-1-2", "2006/1/2", "2 Jan 2006", "2 January 2006", "2-Jan-2006", "2Jan2006", "Jan 2, 2006", "January 2, 2006"} {
		if t, err := time.Parse(layout, text); err == nil && t.Unix() >= 0 {
			return t.UnixMilli(), nil
		}
	}
	return 0, errDate
}

func instant(text string) (int64, error) {
	t, err := Local(text)
	return t.UnixMilli(), err
}

// dated is a date, a time of day and a zone.
var dated = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(.{6,}?)(?:[Tt]|,? +)(\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?|\d{4}) *([A-Za-z+-].*)?$`)
})

// Local reads a time, and keeps the zone that it was written in.
func Local(text string) (time.Time, error) {
	m := dated().FindStringSubmatch(text)
	if m == nil || len(text) > 2*maxLength {
		return time.Time{}, errTime
	}
	midnight, err := day(m[1])
	if err != nil {
		return time.Time{}, err
	}
	zone, err := Zone(m[3])
	if err != nil {
		return time.Time{}, err
	}
	for _, layout := range []string{"15:04:05", "15:04", "1504"} {
		if clock, err := time.Parse(layout, m[2]); err == nil {
			y, month, d := time.UnixMilli(midnight).UTC().Date()
			return onWall(time.Date(y, month, d, clock.Hour(), clock.Minute(), clock.Second(), clock.Nanosecond(), time.UTC), zone)
		}
	}
	return time.Time{}, errTime
}

// onWall returns the one moment at which a zone's clocks show what a time in UTC does.
func onWall(wall time.Time, zone *time.Location) (time.Time, error) {
	var found []time.Time
	for _, near := range [...]time.Duration{-24 * time.Hour, 24 * time.Hour} {
		_, offset := wall.Add(near).In(zone).Zone()
		t := wall.Add(-time.Duration(offset) * time.Second).In(zone)
		if _, then := t.Zone(); then == offset && (found == nil || !found[0].Equal(t)) {
			found = append(found, t)
		}
	}
	switch {
	case len(found) != 1:
		return time.Time{}, errors.New("is skipped or repeated as the clocks change; write it in UTC")
	case found[0].UnixMilli() < 0 || found[0].UnixMilli() > kernel.MaxTime:
		return time.Time{}, errTime
	}
	return found[0], nil
}

// maxPlaces is more than there are, and bounds those that are spelt in odd ways.
const maxPlaces = 1000

// places keeps the zones that have been loaded, since each load reads a file, and a roster names one in every row.
var (
	places     sync.Map
	placesKept atomic.Int64
)

// Zone reads Z, UTC, an offset, or the name of a place. It refuses letters such as CST, which several zones share.
func Zone(text string) (*time.Location, error) {
	if zone, known := places.Load(text); known {
		return zone.(*time.Location), nil
	}
	upper := strings.ToUpper(text)
	if upper == "Z" || upper == "UTC" || upper == "GMT" {
		return time.UTC, nil
	}
	for _, layout := range []string{"-07:00", "-0700", "-07"} {
		if t, err := time.Parse(layout, strings.TrimPrefix(upper, "UTC")); err == nil {
			_, offset := t.Zone()
			return time.FixedZone("", offset), nil
		}
	}
	if zone, err := time.LoadLocation(text); err == nil && strings.Contains(text, "/") {
		if placesKept.Add(1) <= maxPlaces {
			places.Store(text, zone)
		}
		return zone, nil
	}
	return nil, errors.New("needs its zone: Z, an offset such as -06:00, or a place such as America/Chicago")
}

// fixedOffset reads a zone that is the same all year, as milliseconds ahead of UTC.
func fixedOffset(text string) (int64, error) {
	zone, err := Zone(text)
	if err != nil {
		return 0, err
	}
	if strings.Contains(text, "/") {
		return 0, errors.New("is a place, whose offset needs a time beside it")
	}
	_, seconds := time.Unix(0, 0).In(zone).Zone()
	return int64(seconds) * kernel.Second, nil
}
