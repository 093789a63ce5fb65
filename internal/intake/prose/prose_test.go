package prose

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func printOf(text string) Print {
	p, _ := Measure(text)
	return p
}

func TestThePlainFormSurvivesSaving(t *testing.T) {
	for want, spellings := range map[string][]string{
		`"It's a café,"she said-twice...`: {
			`"It's a café," she said -- twice...`, "“It’s a cafe\u0301,”\r\nshe said—twice…\r\n", "\ufeff> \"It\\'s a\n> *ca\u00adfé*,\"\u00a0she\tsaid – _twice_. . .",
		},
		"霧が川を下った。船は来ない。": {"霧が川を\n下った。\n\n\u3000船は来ない。", "霧か\u3099川を下った。船は来ない。"},
		"now here":   {"now\nhere"},
		"well-known": {"well-\nknown"},
	} {
		for _, text := range spellings {
			if got := string(plain(clean(text), func(int, int) {})); got != want {
				t.Errorf("%q has the plain form %q, want %q", text, got, want)
			}
		}
	}
	// As sha256sum gives it for the two words.
	want := Print{"sha256:b94d27b9934d3e08a52e52d7da7dabfac484efe37a5380ee9088f7ace2efcde9", "b94d27b9934d3e08", 11}
	if diff := cmp.Diff(want, printOf(" hello\n*world*\n")); diff != "" {
		t.Error(diff)
	}
}

func TestWordsAreCountedInAnyScript(t *testing.T) {
	for text, want := range map[string]int64{
		"": 0, "* * *": 0, "It’s well-known, isn't it?": 4, "one—two--three": 3, "3.5 or 1,000.Then": 4, "cafe\u0301 noir": 2,
		"霧が川を下った。": 7, "Odileは来た": 4, "สวัสดีครับ": 2, "안개가 내렸다": 2, "नमस्ते दुनिया": 2, strings.Repeat("a-", 100): 3,
	} {
		if _, got := Measure(text); got != want {
			t.Errorf("%q has %d words, want %d", text, got, want)
		}
	}
}

func TestTermsAreFoundWhole(t *testing.T) {
	terms := NewTerms([]string{"ash", "Little did she know", "café", "Straße", "魔王", "💀", "ılık", "***"})
	for text, want := range map[string]string{
		"Ashes, a flash, a cafe, little did he know, 魔の王": "",
		"The ASH's fall": "ash", "ａｓｈ": "ash", "a\u200bs\u00adh": "ash", "a*s*h": "ash", "the_ash_tree": "ash", "hot\u200bash": "ash", "ashは": "ash",
		"little,\r\ndid  SHE know": "Little did she know", "CAFE\u0301 STRASSE": "café Straße", "大魔\n王だ": "魔王", "so💀": "💀", "ILIK": "ılık", "a *** b": "***",
	} {
		if got := strings.Join(terms.In(text), " "); got != want {
			t.Errorf("in %q it finds %q, want %q", text, got, want)
		}
	}
}

func matched(t *testing.T, text string, passages ...string) (rows []string, err error) {
	t.Helper()
	m, err := ReadManuscript(text)
	if err != nil {
		return nil, err
	}
	var prints []Print
	names := map[string]string{"": "-"}
	for i, passage := range passages {
		prints = append(prints, printOf(passage))
		names[prints[i].Digest] = fmt.Sprint("p", i)
	}
	stretches, err := m.Match(prints)
	for _, s := range stretches {
		rows = append(rows, fmt.Sprintf("%d-%d %s %d %t", s.FirstLine, s.LastLine, names[s.Digest], s.Words, s.Heading))
	}
	return rows, err
}

const long = "The fog came down the river on a Tuesday and it stayed"

func TestAManuscriptIsDividedIntoItsPassages(t *testing.T) {
	text := "# One\r\n\r\n" + long + "\r\n\r\nfor a year.\r\n\r\n---\r\nNo\r\nNo one came. " + long + "\rNo\rHe said No\r\r" + long + "put\n## Two\n霧が\n下った。"
	got, err := matched(t, text, long, long+" for a year.", "No", "霧が下った。", "Not there")
	want := []string{
		"1-1 - 1 true", "3-5 p1 15 false", "8-8 p2 1 false", "9-9 - 3 false", "9-9 p0 12 false", "10-10 p2 1 false", "11-13 - 15 false", "14-14 - 1 true", "15-16 p3 5 false",
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestPassagesThatBeginAlikeAreToldApart(t *testing.T) {
	var passages []string
	for i := range 500 {
		passages = append(passages, long+strings.Repeat(" on", i%50)+fmt.Sprint(" until day ", i, "."))
	}
	rows, err := matched(t, strings.Join(passages, "\n"), passages...)
	if err != nil || len(rows) != len(passages) {
		t.Fatal(len(rows), err)
	}
	for i, row := range rows {
		if !strings.Contains(row, fmt.Sprintf(" p%d ", i)) {
			t.Fatalf("passage %d is matched as %s", i, row)
		}
	}
}

func TestWhatIsNoManuscriptIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{\rtf1 a}`: "export it", "\n* * *\n": "no words", strings.Repeat("a\n", maxParts+1): "500000 lines",
		strings.Repeat("a", maxManuscript+1): "16 MiB",
	} {
		if _, err := ReadManuscript(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q gives %v, want %q", text, err, want)
		}
	}
}

func FuzzManuscript(f *testing.F) {
	for _, seed := range []string{long, "# a\r\n“b”—c…", "霧\u3099 a\u0301-", "…a--"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		NewTerms([]string{text[:min(len(text), 20)]}).In(text)
		if rows, err := matched(t, text, text); err == nil && (len(rows) != 1 || !strings.Contains(rows[0], " p0 ")) {
			t.Errorf("%q does not match itself: %q", text, rows)
		}
	})
}
