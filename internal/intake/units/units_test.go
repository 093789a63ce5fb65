package units

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentvector/agentvector/internal/seeded"
	"github.com/agentvector/agentvector/kernel"
)

func TestMain(m *testing.M) { seeded.Main(m) }

func TestRead(t *testing.T) {
	for _, c := range []struct {
		form    kernel.Form
		meter   string
		good    map[string]int64
		refused []string
	}{
		{kernel.AmountForm, "tokens",
			map[string]int64{"0": 0, "010": 10, "500,000": 5e5, "500_000": 5e5, "500k": 5e5, "1.5M": 15e5, "1e3": 1e3, "100.0": 100, "9007199254740991": kernel.MaxInt},
			[]string{"", "1.5", "500.000", "1,50", "0,500", "$5", "5 tokens", "0x10", "9007199254740992", "1e99", "1e999999999", "1/2", strings.Repeat("9", 1<<20)}},
		{kernel.AmountForm, kernel.Money,
			map[string]int64{"$5": 5e6, "$0.25": 25e4, "$.5": 5e5, "$1,500.50": 15005e5, "5 USD": 5e6, "$2k": 2e9, "$0.0000001": 1},
			[]string{"5", "$", "€5", "$-1", "-$1", "$1,5", "$5 each", "$1e10"}},
		{kernel.DurationForm, "",
			map[string]int64{"30m": 18e5, "1h30m": 54e5, "1.5h": 54e5, "90 seconds": 9e4, "2 Days": 1728e5, "1 hour 5 min": 39e5, "250ms": 250, "1w": 6048e5},
			[]string{"", "30", "1:30", "-1h", "1h-5m", "1 month", "0.1ms"}},
		{kernel.LevelForm, "",
			map[string]int64{"80": 8e4, "71.5 C": 71500, "85°C": 85e3, "212 F": 1e5, "-40°F": -4e4, "20%": 2e4, "0.0001": 1},
			[]string{"hot", "71,5", "71,500", "300 K"}},
		{kernel.PercentForm, "", map[string]int64{"80%": 80, "80 %": 80, "80": 80}, []string{"0.8", "80.5%"}},
	} {
		for text, want := range c.good {
			if got, err := Read(c.form, text, c.meter); got != want || err != nil {
				t.Errorf("%q: got %d (%v), want %d", text, got, err, want)
			}
		}
		for _, text := range c.refused {
			if got, err := Read(c.form, text, c.meter); err == nil || len(err.Error()) > 200 {
				t.Errorf("%.20q: got %d (%.200v), want a short error", text, got, err)
			}
		}
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		form := rapid.SampledFrom([]kernel.Form{kernel.DurationForm, kernel.LevelForm, kernel.PercentForm, kernel.AmountForm}).Draw(t, "form")
		meter := rapid.SampledFrom([]string{"tokens", kernel.Money}).Draw(t, "meter")
		n := rapid.Int64Range(0, kernel.MaxInt).Draw(t, "n")
		if got, err := Read(form, Write(form, n, meter), meter); got != n || err != nil {
			t.Fatalf("%s reads as %d (%v)", Write(form, n, meter), got, err)
		}
	})
}
