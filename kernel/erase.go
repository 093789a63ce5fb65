package kernel

import (
	"slices"
	"sort"
	"strings"
)

const (
	// EraseKind orders the bodies of some Events to be removed: {events, note}.
	EraseKind = "kernel.erase"
	// ErasureKey holds the {seq} of the latest such Action.
	ErasureKey = self + "/erasure"
	// MaxErased bounds the Events that one Action lists, since each replica rewrites them at once.
	MaxErased = 4096
)

var (
	badRanges = Denial("kernel.bad_ranges", "the ranges must rise, end before this Event, and hold at most {limit} Events; av erase makes such ranges")

	eraseKind = own(EraseKind, Steward, erase,
		Required("events", ListOf(ListOf(Shape{Type: IntType, Min: 1}).Sized(2, 2)).Sized(1, MaxErased)), Optional("note", Text))
)

// Range is the Events from First to Last, both included.
type Range struct{ First, Last int64 }

// RangesOf returns the Events that an Action of EraseKind lists.
func RangesOf(a *Action) (ranges []Range) {
	for _, pair := range a.Args.Get("events").Items() {
		if ends := pair.List(); len(ends) == 2 {
			ranges = append(ranges, Range{ends[0].Int(), ends[1].Int()})
		}
	}
	return ranges
}

// erase is SPEC 7.7.
func erase(h *Hearing) {
	if h.rules == nil {
		h.Rule(noPolicy.With())
		return
	}
	var last, count int64
	for _, r := range RangesOf(&h.Action) {
		if count += r.Last - r.First + 1; r.First <= last || r.Last < r.First || r.Last >= h.Action.Seq || count > MaxErased {
			h.Rule(badRanges.With(MaxErased))
			return
		}
		last = r.Last
	}
	h.Put(ErasureKey, Map("seq", h.Action.Seq))
	h.Pass()
}

// Erasure stands where an Event's body was (SPEC 6.6).
type Erasure struct {
	// By is the Event that ordered it.
	By int64
	// Index is how the ledger still knows that the Action's id was used. It is at most 255 bytes.
	Index string
	body  Hash
}

// Erasable reports whether a ledger erases the Event when it is told to. It never erases
// what set a policy or a credential, since nothing would then show that to be lawful.
func (e *Event) Erasable() bool { return e.Decision() != Allow || !reserved(e.Action.Kind) }

// MayStandErased reports whether the Event's changes leave the kernel's own State alone, but for sweeping it.
func (e *Event) MayStandErased(expired func(key string) bool) bool {
	return !slices.ContainsFunc(e.Changes, func(c Change) bool {
		return strings.HasPrefix(c.Key, self+"/") && (c.Value.Exists() || !expired(c.Key))
	})
}

// Erases returns the ranges that the Event orders to be erased, if it does.
func (e *Event) Erases() []Range {
	if e.Action.Kind != EraseKind || e.Decision() != Allow {
		return nil
	}
	return RangesOf(&e.Action)
}

// Lists reports whether one of some rising ranges holds an Event.
func Lists(ranges []Range, seq int64) bool {
	i := sort.Search(len(ranges), func(i int) bool { return ranges[i].Last >= seq })
	return i < len(ranges) && ranges[i].First <= seq
}

// Erase returns the encoding of the Event without its body. Its hash stays the same.
func (e Event) Erase(by int64, index string) []byte {
	e.Erased = &Erasure{by, index, hashOf(bodyPrefix, appendBody(nil, &e))}
	return e.Seal()
}
