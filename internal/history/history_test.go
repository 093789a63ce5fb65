package history_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/agentvector/agentvector/internal/history"
	"github.com/agentvector/agentvector/internal/seeded"
	"github.com/agentvector/agentvector/kernel"
)

func TestMain(m *testing.M) { seeded.Main(m) }

// Wherever marks are made, and whether or not they are stored in between, the last is the same.
func TestATrailKnowsEachEntrysWriters(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		trail, model := history.From(history.Mark{}), map[string]history.Entry{}
		for seq := range int64(rapid.IntRange(1, 150).Draw(t, "events")) {
			e := kernel.Event{Action: kernel.Action{Seq: seq + 1, Time: seq}}
			for _, key := range rapid.SliceOfNDistinct(rapid.StringMatching("[a-c]{1,2}"), 0, 4, rapid.ID).Draw(t, "keys") {
				c, was := kernel.Change{Key: key}, model[key]
				if delete(model, key); rapid.IntRange(0, 12).Draw(t, "put") > 0 {
					c.Value = kernel.Map("expires", seq+int64(rapid.IntRange(1, 40).Draw(t, "life")))
					if was.Value.Get("expires").Int() <= seq {
						was = history.Entry{}
					}
					by := append(was.By, seq+1) //nolint:gocritic // the old one is not used again
					model[key] = history.Entry{Key: key, Value: c.Value, Writes: was.Writes + 1, By: by[max(len(by)-history.Remembered, 0):]}
				}
				e.Changes = append(e.Changes, c)
			}
			if trail.Add(&e); rapid.IntRange(0, 9).Draw(t, "mark") == 0 {
				mark, err := history.Decode(trail.Mark().Encode())
				if err != nil || mark.Head != e.Head() {
					t.Fatal(err, mark.Head)
				}
				trail = history.From(mark)
			}
		}
		var want []history.Entry
		for _, key := range slices.Sorted(maps.Keys(model)) {
			if want = append(want, model[key]); !cmp.Equal(trail.Get(key), model[key]) {
				t.Fatalf("Get gives %v, want %v", trail.Get(key), model[key])
			}
		}
		if diff := cmp.Diff(want, slices.Collect(trail.Mark().Entries()), cmpopts.EquateEmpty()); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestAMarkHasOneEncoding(t *testing.T) {
	head := string(history.AppendHead(nil, kernel.Head{Seq: 1}))
	for entry, sound := range map[string]bool{"\x01k\x01\x00\x01\x01": true, "\x81\x00k\x01\x00\x01\x01": false, "\x01k\x01\x00\x01\x81\x00": false} {
		if _, err := history.Decode([]byte(head + entry)); (err == nil) != sound {
			t.Errorf("%q gives %v", entry, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	trail := history.From(history.Mark{})
	trail.Add(&kernel.Event{Action: kernel.Action{Seq: 1}, Changes: []kernel.Change{{Key: "a", Value: kernel.Of(1)}, {Key: "b", Value: kernel.Map()}}})
	f.Add(trail.Mark().Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		if mark, err := history.Decode(data); err == nil {
			for e := range mark.Entries() {
				if got := history.From(mark).Get(e.Key); !cmp.Equal(got, e) || !e.Value.Exists() {
					t.Errorf("Get gives %v for %v", got, e)
				}
			}
		}
	})
}
