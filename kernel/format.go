package kernel

import (
	"fmt"
	"strconv"
	"strings"
)

// Money is the one meter that people write in dollars. It counts millionths of one.
const Money = "money"

// styles are the ways in which a Code's sentence can show an integer.
var styles = map[string]func(int64) string{
	"time":     FormatTime,
	"date":     FormatDate,
	"level":    FormatLevel,
	"number":   FormatNumber,
	"duration": FormatDuration,
	"span":     formatSpan,
	"asof":     asOf,
	"length":   FormatLength,
	"feet":     func(mm int64) string { return FormatLevel(mm) + " m (" + tenths(mm*10, 3048) + " ft)" },
	"miles":    func(mm int64) string { return FormatLevel(mm) + " m (" + tenths(mm, 1_609_344) + " SM)" },
	"speed":    func(mm int64) string { return FormatLevel(mm) + " m/s (" + tenths(mm*9, 4630) + " kt)" },
}

// asOf follows the name of something that an Event last changed, if one has.
func asOf(seq int64) string {
	if seq == 0 {
		return ""
	}
	return " as of Event " + strconv.FormatInt(seq, 10)
}

// tenths writes n/by to the nearest tenth.
func tenths(n, by int64) string {
	if n < 0 {
		return "-" + tenths(-n, by)
	}
	return FormatDecimal(n/by*10+(n%by*10+by/2)/by, 1, 0)
}

// formatSpan writes milliseconds as a clock would, such as 1h05m or 12m30s, without any part of a second.
func formatSpan(n int64) string {
	switch hours, minutes, seconds := n/Hour, n%Hour/Minute, n%Minute/Second; {
	case n < 0:
		return "-" + formatSpan(-n)
	case hours == 0:
		return fmt.Sprintf("%dm%02ds", minutes, seconds)
	case seconds == 0:
		return fmt.Sprintf("%dh%02dm", hours, minutes)
	default:
		return fmt.Sprintf("%dh%02dm%02ds", hours, minutes, seconds)
	}
}

// FormatAmount writes a quantity of a meter as people do: 900, or $0.25.
func FormatAmount(n int64, meter string) string {
	if meter == Money {
		return "$" + FormatDecimal(n, 6, 2)
	}
	return strconv.FormatInt(n, 10)
}

func formatTyped(n int64, of string) string {
	switch of {
	case "number":
		return FormatNumber(n)
	case "duration":
		return FormatDuration(n)
	}
	return FormatAmount(n, of)
}

// FormatLevel writes a reading that is held in thousandths.
func FormatLevel(n int64) string { return FormatDecimal(n, 3, 0) }

// FormatLength writes millimetres as metres.
func FormatLength(mm int64) string { return FormatDecimal(mm, 3, 0) + " m" }

// FormatNumber writes a number that is held in millionths.
func FormatNumber(n int64) string { return FormatDecimal(n, 6, 0) }

// FormatDecimal writes n/10^places, with no fraction or with at least keep digits of it.
func FormatDecimal(n int64, places, keep int) string {
	if n < 0 {
		return "-" + FormatDecimal(-n, places, keep)
	}
	digits := fmt.Sprintf("%0*d", places+1, n)
	whole, fraction := digits[:len(digits)-places], digits[len(digits)-places:]
	used := len(strings.TrimRight(fraction, "0"))
	if used == 0 {
		return whole
	}
	return whole + "." + fraction[:max(used, keep)]
}

// FormatDuration writes milliseconds in the largest unit that divides them.
func FormatDuration(n int64) string {
	for _, unit := range [...]struct {
		name string
		ms   int64
	}{{"d", Day}, {"h", Hour}, {"m", Minute}, {"s", Second}} {
		if n != 0 && n%unit.ms == 0 {
			return strconv.FormatInt(n/unit.ms, 10) + unit.name
		}
	}
	return strconv.FormatInt(n, 10) + "ms"
}

// Clip cuts a text that is longer than some bytes, between characters, and marks the cut with an ellipsis.
func Clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
