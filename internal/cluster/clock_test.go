package cluster

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// Whatever a minority of clocks show, the time stays among the sound ones and what it was before.
func TestAMinorityOfClocksCannotMoveTheTime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		voters := rapid.SampledFrom([]int{3, 4, 5, 7}).Draw(t, "voters")
		quorum, sound := voters/2+1, rapid.Int64Range(1000, 1100)
		var readings []int64
		wrong := rapid.IntRange(0, (voters-1)/2).Draw(t, "wrong")
		for i := range rapid.IntRange(quorum, voters).Draw(t, "answering") {
			if i < wrong {
				readings = append(readings, rapid.Int64Range(-1e9, 1e9).Draw(t, "reading"))
			} else {
				readings = append(readings, sound.Draw(t, "reading"))
			}
		}
		c := newClock()
		// A node that has just started knows only the last Event's time, which is behind.
		before := rapid.OneOf(sound, rapid.Int64Range(0, 1000)).Draw(t, "before")
		c.zero.Store(before)
		c.agree(slices.Clone(readings), quorum)
		least := min(before, 1000)
		if len(readings)-wrong >= quorum {
			least = 1000
		}
		if got := c.zero.Load(); got < least || got > 1100 {
			t.Fatalf("from %d, %v give %d", before, readings, got)
		}
	})
}
