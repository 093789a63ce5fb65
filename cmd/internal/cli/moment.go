package cli

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/internal/intake/units"
	"github.com/agentvector/agentvector/kernel"
)

// ParseTime reads a time as people type it: RFC 3339, a date and perhaps a time of day in UTC, how long ago, or now.
// A date alone is its first moment, or its last if end is set.
func ParseTime(text string, end bool) (time.Time, error) {
	if text = strings.TrimSpace(text); strings.EqualFold(text, "now") {
		return time.Now(), nil
	}
	spelt := strings.NewReplacer(" UTC", "Z", " +", "+", " -", "-", " ", "T", "/", "-").Replace(strings.ToUpper(text))
	for _, clock := range []string{"T15:04:05", "T15:04", "T1504"} {
		for _, zone := range []string{"Z07:00", "Z0700", ""} {
			if t, err := time.Parse(time.DateOnly+clock+zone, spelt); err == nil {
				return t, nil
			}
		}
	}
	if t, err := time.Parse(time.DateOnly, spelt); err == nil && end {
		return t.Add(24*time.Hour - time.Millisecond), nil
	} else if err == nil {
		return t, nil
	}
	if ms, err := units.Read(kernel.DurationForm, strings.TrimSuffix(strings.ToLower(text), " ago"), ""); err == nil && ms > 0 && ms < kernel.MaxTime {
		return time.UnixMilli(time.Now().UnixMilli() - ms), nil
	}
	return time.Time{}, fmt.Errorf("%q is no time: write 2026-03-01T02:10:00+01:00, or 2026-03-01 01:10 for UTC, or 90m for so long ago", text)
}

// Stamp writes a time of the log to the millisecond.
func Stamp(ms int64) string { return time.UnixMilli(ms).UTC().Format("2006-01-02T15:04:05.000Z") }

// DurationVar adds a flag for a duration above zero, which is written as in a policy: 90s, 12h or 30d.
func DurationVar(cmd *cobra.Command, into *time.Duration, name string, usual time.Duration, usage string) {
	*into = usual
	cmd.Flags().Var((*duration)(into), name, usage)
}

type duration time.Duration

func (d *duration) Set(text string) error {
	ms, err := units.Read(kernel.DurationForm, text, "")
	if err != nil || ms < 1 || ms > math.MaxInt64/int64(time.Millisecond) {
		return errors.New("write a duration above zero, such as 90s, 12h or 30d")
	}
	*d = duration(time.Duration(ms) * time.Millisecond)
	return nil
}

func (d *duration) String() string {
	if *d == 0 {
		return "0" // which the help takes for no default
	}
	return kernel.FormatDuration(time.Duration(*d).Milliseconds())
}

func (*duration) Type() string { return "duration" }
