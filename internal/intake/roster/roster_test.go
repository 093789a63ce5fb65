package roster

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

const (
	headings = "Pilot,Date,Zone,Report,Off duty,Flight time,Segments\n"
	clean    = headings + "pilot-é,2026-06-25,America/Chicago,16:00,00:45,4:30,3\n"
)

func read(text string) ([]map[string]any, error) {
	proposals, err := Proposals(strings.NewReader(text), time.Time{})
	var args []map[string]any
	for _, p := range proposals {
		args = append(args, p.Args)
	}
	return args, err
}

func saved() map[string]string {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	files := map[string]string{
		"clean":      clean,
		"UTF-16":     wide,
		"BOM":        "\ufeff" + clean,
		"semicolons": "sep=;\n" + strings.Replace(strings.ReplaceAll(clean, ",", ";"), "4:30", "4,5", 1),
		"padding":    "\"Duty, June\",,\n\n" + clean + ",,,,,,\n" + clean + "pilot-é,2026-06-26,,OFF,,,\nTotal,,,,,4:30,3\n,,,,,4:30,3\nPrinted today\n",
		"headings":   "LEGS,Crew Member,Flight,duty_start_utc,Release (UTC),Block (min)\n3,pilot-é,AV1,25.06.2026 21:00,545,270\n",
		"in cells":   "name,report,off duty,block,legs\npilot-é,2026-06-25T16:00:00-05:00,2026-06-26 0545Z,4.50,3.0\n",
		"date order": strings.NewReplacer("Date", "Date (MM/DD/YY)", "2026-06-25", "6/25/26").Replace(clean),
	}
	for _, edit := range [][2]string{
		{"\n", "\r\n"}, {"\n", "\r"}, {",", " , "}, {"16:00,00:45", "4:00 PM,12:45:00 am"}, {"16:00,00:45", "1600L,0045+1"},
		{"00:45", "0545Z"}, {"2026-06-25", "25-Jun-26"}, {"2026-06-25", "6/25/2026"}, {"4:30", "4:30:00"}, {"4:30", "4+30"}, {"4:30", "4.499999"},
	} {
		files[fmt.Sprintf("%q", edit[1])] = strings.ReplaceAll(clean, edit[0], edit[1])
	}
	return files
}

func TestAFileThatIsNoSheetIsRefusedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		strings.ReplaceAll(clean, "é", "\xe9"): "line 2 is not text in UTF-8",
		clean + strings.Repeat(",", 1<<20):     "row 3: is longer than 64 KiB",
	} {
		if _, err := Proposals(strings.NewReader(text), time.Time{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFilesAsSpreadsheetsSaveThem(t *testing.T) {
	want := []map[string]any{{"pilot": "pilot-é", "duties": []any{map[string]any{
		"report": "2026-06-25T21:00:00Z", "out": "2026-06-25T21:00:00Z", "in": "2026-06-26T05:45:00Z", "off_duty": "2026-06-26T05:45:00Z",
		"flight": "270m", "segments": int64(3),
	}}}}
	for name, text := range saved() {
		got, err := read(text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestAFlightAcrossMidnightAndAChangeOfClocks(t *testing.T) {
	got, err := read("Pilot,Date,TZ,Show,Out,In,Release\np,2026-03-07,America/Chicago,22:00,24:00,03:30,03:45\n")
	want := []map[string]any{{"pilot": "p", "duties": []any{map[string]any{
		"report": "2026-03-08T04:00:00Z", "out": "2026-03-08T06:00:00Z", "in": "2026-03-08T08:30:00Z", "off_duty": "2026-03-08T08:45:00Z",
		"flight": "150m", "segments": int64(1),
	}}}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestEveryFaultNamesItsRowAndColumn(t *testing.T) {
	_, err := read(headings + `p,06/07/2026,UTC,09:00,17:00,5,2
p,2026-06-08,,09:00,17:00,5,2
p,2026-06-09,CST,09:00,17:00,5,2
,2026-06-10,UTC,09:00,25:00,lots,two
p,2026-06-11,UTC,09:00,17:00,9,2
p,2026-06-12,UTC,09:00,17:00,,
p,2026-06-13,UTC,09:00,17:00,5,2
p,2026-06-13,UTC,16:00,20:00,2,1
p,2026-11-01,America/Chicago,01:30,09:00,5,2
p,2026-06-14,UTC,09:00,17:00,5,5,2
p,2026-06-15,UTC,09:00,09:00,0,0
p,2026-06-16,UTC,,,5,2
p,2026-06-17,UTC,09:00,17:00,0,2
p,"2026-06-18,UTC,09:00,17:00,5,2
`)
	faults, _ := errors.AsType[Faults](err)
	var got []string
	for _, f := range faults {
		got = append(got, fmt.Sprint(f.Row, " ", f.Column))
	}
	want := []string{
		"2 Date", "3 Off duty", "3 Report", "4 Zone", "5 Flight time", "5 Off duty", "5 Pilot", "5 Segments", "6 Flight time", "7 Flight time",
		"9 ", "10 Report", "11 ", "12 Off duty", "13 Off duty", "13 Report", "14 Segments", "15 ",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestHistoryIsCompleteOnlyAfterItsLastRow(t *testing.T) {
	var text strings.Builder
	text.WriteString(headings)
	since := time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)
	for day := range 201 {
		fmt.Fprintf(&text, "p,%s,UTC,09:00,17:00,5,2\n", since.AddDate(0, 0, day).Format(time.DateOnly))
	}
	proposals, err := Proposals(strings.NewReader(text.String()), since)
	var got []any
	for _, p := range proposals {
		got = append(got, len(p.Args["duties"].([]any)), p.Args["since"])
	}
	if diff := cmp.Diff([]any{200, nil, 1, "2025-01-01T00:00:00Z"}, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func FuzzProposals(f *testing.F) {
	for _, text := range saved() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := read(text)
		if (err == nil) == (got == nil) {
			t.Fatalf("gave %v and %v", got, err)
		}
		for _, args := range got {
			for _, row := range args["duties"].([]any) {
				at := func(key string) time.Time {
					when, _ := time.Parse(time.RFC3339, row.(map[string]any)[key].(string))
					return when
				}
				if at("out").Before(at("report")) || !at("in").After(at("out")) || at("off_duty").Before(at("in")) {
					t.Fatalf("the times of %v are out of order", row)
				}
			}
		}
	})
}
