package kernel

import (
	"bytes"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/vmihailenco/msgpack/v5"
	"pgregory.net/rapid"

	"github.com/agentvector/agentvector/internal/seeded"
)

func TestMain(m *testing.M) { seeded.Main(m) }

// drawValue returns a Value, and the same in plain Go.
func drawValue(t *rapid.T, depth int) (Value, any) {
	switch rapid.IntRange(0, min(4, 2+depth)).Draw(t, "type") {
	case 0:
		b := rapid.Bool().Draw(t, "bool")
		return Of(b), b
	case 1:
		n := rapid.Int64Range(-MaxInt, MaxInt).Draw(t, "int")
		return Of(n), n
	case 2:
		s := rapid.String().Draw(t, "text")
		return Of(s), s
	case 3:
		items, plain := []Value{}, []any{}
		for range rapid.IntRange(0, 18).Draw(t, "items") {
			v, p := drawValue(t, depth-1)
			items, plain = append(items, v), append(plain, p)
		}
		return Of(items), plain
	}
	m, plain := Map(), map[string]any{}
	for range rapid.IntRange(0, 18).Draw(t, "entries") {
		key := rapid.String().Draw(t, "key")
		v, p := drawValue(t, depth-1)
		m, plain[key] = m.With(key, v), p
	}
	return m, plain
}

func plain(v Value) any {
	switch v.Type() {
	case BoolType:
		return v.Bool()
	case IntType:
		return v.Int()
	case StringType:
		return v.Text()
	case ListType:
		list := []any{}
		for _, item := range v.Items() {
			list = append(list, plain(item))
		}
		return list
	}
	m := map[string]any{}
	for key := range v.Entries() {
		m[key] = plain(v.Get(key))
	}
	return m
}

// SPEC 1.2 and 2.1.
func TestValuesRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v, want := drawValue(t, 2)
		if diff := cmp.Diff(want, plain(v)); diff != "" {
			t.Fatal(diff)
		}
		var reflected bytes.Buffer
		enc := msgpack.NewEncoder(&reflected).SetSortMapKeys(true)
		enc.UseCompactInts(true)
		if err := enc.Encode(want); err != nil || !bytes.Equal(reflected.Bytes(), v.Encode()) {
			t.Fatalf("encoded as %x, want %x (%v)", v.Encode(), reflected.Bytes(), err)
		}
		if back, err := Decode(v.Encode()); err != nil || back != v {
			t.Fatalf("decoded as %v, %v", back, err)
		}
		var back Value
		if err := back.UnmarshalJSON([]byte(v.String())); err != nil || back != v {
			t.Fatalf("%s read back as %v, %v", v, back, err)
		}
	})
}

// SPEC 2.2: whatever is accepted is the one encoding of its value.
func FuzzDecode(f *testing.F) {
	f.Add(Map("a", []Value{Of(-200), Of(true), Of("é")}, "b", int64(1<<40)).Encode())
	f.Add([]byte{0xdd, 0x7f, 0xff, 0xff, 0xff})
	f.Add([]byte{0xd0, 0x05})
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := Decode(data)
		if err != nil {
			return
		}
		var rebuilt Value
		if err := rebuilt.UnmarshalJSON([]byte(v.String())); err != nil || !bytes.Equal(rebuilt.Encode(), data) {
			t.Fatalf("accepted %x, which encodes as %x (%v)", data, rebuilt.Encode(), err)
		}
	})
}

// SPEC 2.1, on both sides of every length and number at which the form changes.
func TestEachFormIsTheOneThatALibraryWrites(t *testing.T) {
	pairs := map[Value]any{}
	for _, edge := range []int64{0, 1 << 4, 1 << 5, 1 << 7, 1 << 8, 1 << 15, 1 << 16, 1 << 31, 1 << 32, MaxInt - 1} {
		for n := max(edge-1, 0); n <= edge+1; n++ {
			if pairs[Of(n)], pairs[Of(-n)] = n, -n; n > 1<<16+1 {
				continue
			}
			text, list, entries, plain := strings.Repeat("x", int(n)), make([]int64, n), []any{}, map[string]any{}
			for i := range n {
				key := strconv.FormatInt(i, 10)
				entries, plain[key] = append(entries, key, true), true
			}
			pairs[Of(text)], pairs[Of(list)], pairs[Map(entries...)] = text, list, plain
			if found := Map(text, list, "y", 1); found.Get(text).Len() != int(n) || found.Get("y").Int() != 1 || Of(text).Text() != text {
				t.Errorf("a key and a list of %d are not read back", n)
			}
		}
	}
	for v, plain := range pairs {
		var want bytes.Buffer
		enc := msgpack.NewEncoder(&want).SetSortMapKeys(true)
		enc.UseCompactInts(true)
		if err := enc.Encode(plain); err != nil || !bytes.Equal(want.Bytes(), v.Encode()) {
			t.Errorf("encoded as %.12x, want %.12x (%v)", v.Encode(), want.Bytes(), err)
		}
	}
}

func TestDepthLimit(t *testing.T) {
	for depth, ok := range map[int]bool{MaxDepth: true, MaxDepth + 1: false, 1 << 20: false} {
		_, err := Decode(append(bytes.Repeat([]byte{0x91}, depth), 0))
		jsonErr := new(Value).UnmarshalJSON([]byte(strings.Repeat("[", depth) + strings.Repeat("]", depth)))
		if (err == nil) != ok || (jsonErr == nil) != ok {
			t.Errorf("depth %d: got %v and %v", depth, err, jsonErr)
		}
	}
}

func TestCalendarAgreesWithPackageTime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ms := rapid.Int64Range(0, MaxTime).Draw(t, "time")
		for _, ms := range []int64{ms, min(MonthsOn(ms, 1), MaxTime), MonthsOn(ms, 1) - 1} {
			at := time.UnixMilli(ms).UTC()
			if got, want := FormatTime(ms), at.Format(time.RFC3339); got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
			months := rapid.IntRange(0, 121).Draw(t, "months")
			if got, want := MonthsOn(ms, int64(months)), time.Date(at.Year(), at.Month()+time.Month(months), 1, 0, 0, 0, 0, time.UTC).UnixMilli(); got != want {
				t.Fatalf("after %s: got %d, want %d", at, got, want)
			}
		}
	})
}

var shown = Denial("test.shown", "{cost:amount} of {meter} at {at:time}, {level:level}; {meter}")

func TestReasons(t *testing.T) {
	got := []string{
		shown.With(1_500_000, Money, Day, -71500).Reason(),
		shown.With(7, "{at}", 0, 80000).Reason(),
		Verdict{Code: "from.the_future", Params: Map("n", 1)}.Reason(),
	}
	want := []string{
		"$1.50 of money at 1970-01-02T00:00:00Z, -71.5; money",
		"7 of {at} at 1970-01-01T00:00:00Z, 80; {at}",
		`from.the_future {"n":1}`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
