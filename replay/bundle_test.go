package replay_test

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	av "github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/replay"
)

// verifies returns the last good Event, and the error of opening or verifying a bundle.
func verifies(t *testing.T, name string) (int64, error) {
	log, err := replay.Bundle(name)
	if err != nil {
		return 0, err
	}
	defer log.Close()
	found, err := log.Verify(t.Context())
	return found.Head.Seq, err
}

// small has every kind of frame but a mark, and an erased Event, whose order and index no Event's hash covers.
func small(t *testing.T) []byte {
	spend := func(actor string) av.Proposal {
		return av.Proposal{Actor: actor, Kind: "resource.spend", Args: av.Args{"meter": "m", "amount": 1}}
	}
	s := newStore(t, "domain: custom\nresource: {budgets: [{name: b, meter: m, limit: 9}]}").propose(spend("a"), spend("b"), spend("a")).erase(av.Erasure{Actor: "b"})
	return export(t, s.log(), 2, 3)
}

func TestEveryBitOfABundleIsCovered(t *testing.T) {
	good := small(t)
	name := saved(t, good)
	if last, err := verifies(t, name); last != 5 || err != nil {
		t.Fatalf("it should reach the order to erase: Event %d, %v", last, err)
	}
	file := must(os.OpenFile(name, os.O_WRONLY, 0))
	defer file.Close()
	for at, original := range good {
		for bit := range 8 {
			must(file.WriteAt([]byte{original ^ 1<<bit}, int64(at)))
			_, err := verifies(t, name)
			if fault, _ := errors.AsType[*replay.Fault](err); err == nil || fault != nil && fault.Kind != replay.Damaged {
				t.Fatalf("with bit %d of byte %d flipped: %v", bit, at, err)
			}
		}
		must(file.WriteAt([]byte{original}, int64(at)))
	}
	must(file.WriteAt([]byte{0}, int64(len(good))))
	var lasts []int64
	for size := len(good) + 1; size >= 0; size-- {
		check(t, file.Truncate(int64(size)))
		last, err := verifies(t, name)
		fault, _ := errors.AsType[*replay.Fault](err)
		if (err == nil) != (size == len(good)) || size < len(good) && !strings.Contains(err.Error(), "cut short") || fault != nil && fault.Seq != last+1 {
			t.Fatalf("with %d bytes of %d: Event %d, %v", size, len(good), last, err)
		}
		lasts = append(lasts, last)
	}
	if lasts = slices.Compact(lasts); !slices.Equal(lasts, []int64{5, 4, 3, 2, 1, 0}) {
		t.Errorf("as it is cut, the last good Event is %v", lasts)
	}
}

func TestDamageInALongBundleIsPlaced(t *testing.T) {
	s := long(t)
	good, events := export(t, s.log(), 1, longLength), s.events()
	middle := bytes.Index(good, events[1499].Action.Salt[:])
	mark := bytes.Index(good, events[2047].Hash[:]) // before the next Event names it
	flipped := func(at int) []byte { b := slices.Clone(good); b[at] ^= 1; return b }
	for want, content := range map[string][]byte{
		"damaged_file at 1500, good to 1499": flipped(middle),
		"missing_tail at 1500, good to 1499": good[:middle],
		"damaged_file at 2048, good to 2502": flipped(mark + 100),
		"damaged_file at 2503, good to 2502": flipped(len(good) - 1),
	} {
		log := bundled(t, content)
		if got := outcome(t, log); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		if _, err := log.Explain(t.Context(), 100); err != nil {
			t.Errorf("with %s, an earlier Event: %v", want, err)
		}
	}
}

func TestWhatIsNoBundleIsNamed(t *testing.T) {
	good := small(t)
	for want, content := range map[string][]byte{
		"newer release":  bytes.Replace(good, []byte("bundle 1"), []byte("bundle 2"), 1),
		"as binary":      bytes.ReplaceAll(good, []byte("\n"), []byte("\r\n")),
		"av restore":     []byte("agentvector backup 1\n{}"),
		"avreplay expor": []byte(`{"seq":1}`),
		"unpack":         []byte("\x1f\x8b\x08"),
		"empty":          nil,
	} {
		if _, err := replay.Bundle(saved(t, content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestABundleExportsAsItsStoreDoes(t *testing.T) {
	s := long(t)
	if !bytes.Equal(export(t, s.log(), 1100, 2400), export(t, bundled(t, export(t, s.log(), 900, longLength)), 1100, 2400)) {
		t.Error("they differ")
	}
}
