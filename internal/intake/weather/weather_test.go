package weather

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agentvector/agentvector/kernel"
)

var departure = kernel.Map("time", time.Date(2026, 7, 1, 0, 30, 0, 0, time.UTC).UnixMilli())

func decode(text string) kernel.Value {
	return Find(kernel.Map("departure", departure, "weather", []string{text}))
}

func clock(v kernel.Value) string {
	if !v.Exists() {
		return "-"
	}
	return time.UnixMilli(v.Int()).UTC().Format("Jan2 1504")
}

// elements writes conditions as "wind; metres; feet; precipitation".
func elements(c kernel.Value) string {
	if fault := c.Get("fault"); fault.Exists() {
		return "fault " + fault.Text()
	}
	show := func(v kernel.Value, unit int64) string {
		switch v.Type() {
		case kernel.IntType:
			return fmt.Sprint(v.Int() / unit)
		case kernel.MapType:
			return fmt.Sprintf("%d+%d %dG%d", v.Get("from").Int(), v.Get("span").Int(), v.Get("speed").Int()/unit, v.Get("gust").Int()/unit)
		default:
			return v.Text()
		}
	}
	return strings.Join([]string{show(c.Get("wind"), kernel.Knot), show(c.Get("visibility"), metre), show(c.Get("ceiling"), kernel.Foot), c.Get("precipitation").Text()}, "; ")
}

func TestReports(t *testing.T) {
	for body, want := range map[string]string{
		"09010G20KT 1 1/2SM -RA BKN008 OVC020 10/09 A2992": "90+0 10G20; 2414; 800; wet",
		"00000KT 11/2SM BR SCT002 VV004":                   "0+0 0G0; 2414; 400; none",
		"VRB03KT M1/4SM R09/0600FT FZFG VV001":             "0+359 3G0; 0; 100; frozen",
		"36010MPS 330V030 CAVOK 20/10 Q1013":               "330+60 19G0; 10000; 5000; none",
		"18010KT 330V030 9999 1000E FEW010CB":              "0+359 10G0; 10000; 100000; ",
		"/////KT //// // ////// 05/04":                     "/////KT; ////; //////; wet",
		"090P99KT 3/16SM UP ///012 M01/M02":                "090P99KT; 301; 1200; frozen",
		"09005KT 10SM BKN/// OVC050":                       "90+0 5G0; 16093; BKN///; ",
		"09005KT 9999 NCD //////CB":                        "90+0 5G0; 10000; //////CB; ",
		"09005KT 9999 VCSH OVC050 10/05 Q1000 R09/590230":  "90+0 5G0; 10000; 5000; frozen",
		"09005KT 10SM CLR 10/05 A2992 RMK 1/4SM OVC001":    "90+0 5G0; 16093; 100000; ",
		"09005KT 10SM 10/05 A2992":                         "90+0 5G0; 16093; ; ",
		"09005KT 10SM 0VC002":                              "fault 0VC002",
		"09005KT 10SM SCT010 10/05 A2992 OVC 002":          "fault 002",
		"09005KT 1 1/2 SM OVC002":                          "fault 1",
		"09005KT 27030KT 10SM CLR":                         "fault 27030KT",
		"37005KT 10SM CLR":                                 "fault 37005KT",
		"09025G15KT 10SM CLR":                              "fault 09025G15KT",
		"09005KT 10SM CLR 10/05 A9292":                     "fault A9292",
		"09005KT 9999 NSC 10/05 Q1013 TEMPO 300 FG":        "fault 300",
		"NIL": "fault NIL",
	} {
		if got := elements(decode("ZZAA 302353Z " + body).Get("reports").List()[0]); got != want {
			t.Errorf("%s\n got %s\nwant %s", body, got, want)
		}
	}
}

func TestTemperaturePressureTrendAndClosure(t *testing.T) {
	r := decode("ZZAA 302353Z 09005KT 9999 NSC M05/M07 Q1013 R/SNOCLO TEMPO TL0100 0300 SN").Get("reports").List()[0]
	got := []any{r.Get("temperature").Int(), r.Get("pressure").Int(), r.Get("closed").Text(), elements(r.Get("trends").List()[0])}
	if diff := cmp.Diff([]any{int64(-5000), int64(29_913), "R/SNOCLO", "; 300; ; frozen"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestForecasts(t *testing.T) {
	const head = "TAF AMD ZZAA 302320Z 3023/0124 09005KT P6SM SKC "
	for tail, want := range map[string]string{
		"WS010/31040KT AMD 2320":                      "from Jun30 2300 - 90+0 5G0; 9656; 100000; ",
		"FM010230 18010KT 2SM RA OVC005":              "from Jul1 0230 - 180+0 10G0; 3218; 500; wet",
		"BECMG 0122/0124 NSW BKN020":                  "becoming Jul1 2200 Jul2 0000 ; ; 2000; none",
		"PROB30 TEMPO 3023/0102 0400 +SHSN VV///":     "temporary Jun30 2300 Jul1 0200 ; 400; VV///; frozen",
		"F010230 18010KT 2SM":                         "fault F010230",
		"18010KT 2SM":                                 "fault 18010KT",
		"TEMPO 0104/0102 1SM":                         "fault TEMPO 0104/0102",
		"TEMPO 0502/0504 1SM":                         "fault TEMPO 0502/0504",
		"TEMPO 0102/0104":                             "fault TEMPO 0102/0104",
		"FM010600 18010KT 1SM SKC FM010300 18010KT":   "fault FM010300",
		"AMD NOT SKED TEMPO 0102/0104 1/4SM FG VV001": "fault TEMPO 0102/0104",
	} {
		taf := decode(head + tail).Get("forecasts").List()[0]
		got := elements(taf)
		for _, p := range taf.Get("periods").Items() {
			got = fmt.Sprintf("%s %s %s %s", p.Get("change").Text(), clock(p.Get("from")), clock(p.Get("until")), elements(p))
		}
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", tail, got, want)
		}
	}
}

const briefing = `METAR ZZAA 302353Z 09005KT 10SM CLR 10/05 A2992 RMK AO2
ZZAA 010010Z 09005KT 1/4SM FG VV001 10/10 A2992 RMK AO2
TAF
AMD ZZAA 302320Z 3023/0124 09005KT P6SM SKC
  TEMPO 0102/0104 1SM BR
  FM010600 18010KT P6SM BKN030 RMK NXT FCST BY 010600Z
ZZBB 302320Z 0100/0124 09005KT P6SM SKC
`

func TestEveryWayOfPastingGivesTheSame(t *testing.T) {
	want := decode(briefing)
	if got := [...]int{want.Get("reports").Len(), want.Get("forecasts").Len(), want.Len()}; got != [...]int{2, 2, 2} || strings.Contains(want.String(), "fault") {
		t.Fatal(want)
	}
	for _, text := range []string{
		"\ufeff" + strings.ReplaceAll(briefing, "\n", "\r\n"),
		strings.ReplaceAll(briefing, "\n", "\r"),
		strings.ReplaceAll(briefing, "\n", "\n\n"),
		strings.ReplaceAll(briefing, "\n", " "),
		strings.ReplaceAll(briefing, " ", "\u00a0"),
		strings.ReplaceAll(briefing, "AO2\n", "AO2=\n2026/07/01 00:10\n"),
		strings.ToLower(briefing),
	} {
		if got := decode(text); got != want {
			t.Errorf("%q gives %s", text, got)
		}
	}
}

func TestADamagedReportIsNotLostInRemarks(t *testing.T) {
	for _, next := range []string{"\nZZAA 01001Z 09005KT 1/4SM", "\nZZAA 09005KT 1/4SM", " SPECI ZZAA 0010 1/4SM", "= fog at the field"} {
		if found := decode("ZZAA 302353Z 09005KT 10SM CLR RMK AO2" + next); found.Get("unread").Len() != 1 {
			t.Errorf("%q gives %s", next, found)
		}
	}
}

func TestTooManyReportsAreNotRead(t *testing.T) {
	if found := decode(strings.Repeat("ZZAA NIL=", maxMessages+1)); found.Len() != 1 || found.Get("unread").Len() != 1 {
		t.Error(found)
	}
}

func TestADateLineGivesTheMonth(t *testing.T) {
	if got := clock(decode("2026/05/30 23:53\nZZAA 302353Z 09005KT 10SM CLR").Get("reports").List()[0].Get("at")); got != "May30 2353" {
		t.Error(got)
	}
}

func closuresIn(text string) kernel.Value {
	return Find(kernel.Map("notams", kernel.Map("airports", kernel.Map("ZZAA", text, "ZZBB", "None")))).Get("closures")
}

func TestClosures(t *testing.T) {
	us := func(body string) string { return "!ZAA 06/001 ZAA " + body + " 2606120300-2606150900" }
	icao := func(code, rest string) string {
		return "A0001/26 NOTAMN\nQ) ZZZZ/" + code + "/IV/NBO/A/000/999\nA) ZZAA B) 2606120300 " + rest
	}
	const times = " Jun12 0300 Jun15 0900"
	for text, want := range map[string]string{
		"none":                  "",
		"":                      "ZZAA [] unsure - -",
		"to follow":             "ZZAA [] unsure - -",
		us("RWY 09L/27R CLSD"):  "ZZAA [09L 27R]" + times,
		us("AD AP CLSD"):        "ZZAA []" + times,
		us("NAV ILS RWY 9 U/S"): "",
		us("RWY 09 PAPI U/S"):   "",
		us("SVC TWR CLSD"):      "",

		us("TWY B BTN RWY 09/27 AND TWY A CLSD"):     "",
		us("TWY B BTN TWY A AND RWY 09/27 CLSD"):     "",
		us("TWY B AND RWY 09/27 CLSD"):               "ZZAA [] unsure" + times,
		us("TWY B CLSD DUE TO RWY 09 CLOSURE"):       "ZZAA [] unsure" + times,
		us("RWY 18 CLSD. RWY ALL CLSD"):              "ZZAA [] unsure" + times,
		us("DUE WIP RWY 09 TEMPO NOT AVBL"):          "ZZAA [] unsure" + times,
		us("RWY 09/27 W 1000FT CLSD"):                "ZZAA [09 27] unsure" + times,
		us("RWY 18/36 CLSD EXC TAX"):                 "ZZAA [18 36] unsure" + times,
		us("RWY 18, 09 CLSD"):                        "ZZAA [18 09] unsure" + times,
		us("RWY 27 THR DISPLACED 500FT"):             "ZZAA [27] unsure" + times,
		us("RWY 09 CLSD DLY SS-SR"):                  "ZZAA [09] unsure" + times,
		us("RWY 09 CLSD FRI-MON 2200-0600 WED H24"):  "ZZAA [09]" + times + " 1110001:22-30 100:0-24",
		us("RWY 09 CLSD") + "EST":                    "ZZAA [09] Jun12 0300 -",
		us("RWY 09 CLSD") + " RWY 18 CLSD":           "ZZAA [09 18] unsure - -",
		us("OBST CRANE") + "\n" + us("RWY 09 CLSD"):  "ZZAA [09]" + times,
		"!ZBB 06/001 ZBB AD AP CLSD 2606120300-PERM": "ZZBB [] Jun12 0300 -",

		icao("QMRLC", "C) 2606150900\nD) DAILY 0300-0900\nE) RWY 09/27 CLSD DUE TO WIP"): "ZZAA [09 27]" + times + " 1111111:3-9",
		icao("QMRLC", "C) 2606150900\nD) 12 14 0300-0900\nE) RWY 09/27 CLSD"):            "ZZAA [09 27] unsure" + times,
		icao("QFALC", "C) 2606150900 EST E) AERODROME FERME"):                            "ZZAA [] unsure Jun12 0300 -",
		icao("QMRXX", "C) PERM E) RWY 09 NOT AVBL"):                                      "ZZAA [09] unsure Jun12 0300 -",
		icao("QMRLC", "C) 2606110900 E) RWY 09 CLSD"):                                    "ZZAA [09] - -",
		icao("QMXLC", "C) PERM E) TWY A CLSD"):                                           "",

		icao("QMRLC", "C) PERM E) RWY 09 CLSD\nA0002/26 NOTAMC A0001/26 A) ZZAA B) 2606120400 E) RWY 09 OPEN"): "",
	} {
		var got string
		for _, c := range closuresIn(text).Items() {
			got += fmt.Sprint(c.Get("airport").Text(), " ", c.Get("runways").Texts(), kernel.When(c.Get("unsure").Bool(), " unsure").Text(), " ", clock(c.Get("from")), " ", clock(c.Get("until")))
			for _, s := range c.Get("schedule").Items() {
				got += fmt.Sprintf(" %b:%d-%d", s.Get("days").Int(), s.Get("from").Int()/kernel.Hour, s.Get("until").Int()/kernel.Hour)
			}
		}
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestOutages(t *testing.T) {
	const us, times = "!ZAA 06/001 ZAA ", " 2606120300-2606150900"
	const icao = "A0001/26 NOTAMN Q) ZZZZ/QICAS/I/NBO/A/000/999 A) ZZAA B) 2606120300 C) 2606150900 E) HORS SERVICE"
	for text, isOut := range map[string]bool{
		us + "NAV ILS RWY 9 U/S" + times:                  true,
		us + "NAV ILS RWY 9 GP OUT OF SERVICE" + times:    true,
		us + "IAP RNAV (GPS) RWY 27 PROCEDURE NA" + times: true,
		us + "RWY 09 PAPI U/S" + times:                    false,
		us + "NAV VOR FREQ CHANGED TO 114.2 NAV" + times:  false,
		icao: true,
		icao + "\nA0002/26 NOTAMC A0001/26 A) ZZAA B) 2606120400 E) ILS U/S CANCELLED": false,
	} {
		var got, want string
		for _, o := range Find(kernel.Map("notams", kernel.Map("airports", kernel.Map("ZZAA", text)))).Get("outages").Items() {
			got += o.Get("airport").Text() + " " + clock(o.Get("from")) + " " + clock(o.Get("until"))
		}
		if isOut {
			want = "ZZAA Jun12 0300 Jun15 0900"
		}
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add(briefing)
	f.Add("!ZAA 06/001 ZAA RWY 09/27 CLSD MON-FRI 0300-0900 2606120300-2606150900")
	f.Add("A0001/26 NOTAMR A0000/26 Q) Z/QMRLC/ A) ZZAA B) 2606120300 C) PERM D) H24 E) RWY 09 CLSD")
	f.Fuzz(func(t *testing.T, text string) {
		if len(words(strings.ReplaceAll(text, "=", " "))) > 3 && !strings.ContainsAny(text, "/-") && decode(text).Len() == 0 {
			t.Error("the text was lost")
		}
		for _, taf := range decode(text).Get("forecasts").Items() {
			if taf.Get("fault").Exists() == (taf.Get("from").Int() < taf.Get("until").Int()) {
				t.Errorf("a forecast has a validity or a fault: %s", taf)
			}
		}
		for _, c := range closuresIn(text).Items() {
			if c.Get("until").Exists() && c.Get("until").Int() < c.Get("from").Int() {
				t.Errorf("a closure is never in force: %s", c)
			}
		}
	})
}
