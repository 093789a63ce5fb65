package ledger

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/agentvector/agentvector/internal/history"
	"github.com/agentvector/agentvector/kernel"
)

// The marker goes on from memory while marks are small, and from the store once they are large or it has restarted.
func TestMarksAreTheSameHoweverTheyWereReached(t *testing.T) {
	opts, now := on(vfs.NewMem()), time.UnixMilli(1)
	opts.Clock = func() time.Time { now = now.Add(time.Second); return now } // so permits last one round
	l := must(Create(dir, policy(1<<30, "per", "actor"), opts))(t)
	for round := range 45 {
		reqs := make([]Request, 350)
		for i := range reqs {
			if reqs[i] = spend("", 1); round > 9 && round < 14 {
				reqs[i].Action.Actor = fmt.Sprint(round, i, strings.Repeat("a", 100))
			}
		}
		must(l.Submit(t.Context(), reqs))(t)
		if round == 6 || round == 44 {
			must(0, l.Close())(t)
			l = must(Open(dir, opts))(t)
		}
	}
	defer l.Close()

	trail, small, large := history.From(history.Mark{}), 0, 0
	for trail.Head.Seq < l.Head().Seq {
		for e, err := range must(l.store.Events(trail.Head.Seq+1, kernel.MaxInt))(t).Events() {
			if trail.Add(must(e, err)(t)); !trail.Due() {
				continue
			}
			want := trail.Mark().Encode()
			if !bytes.Equal(must(l.store.Mark(e.Action.Seq))(t), want) {
				t.Fatalf("the mark after Event %d is not what the log adds up to", e.Action.Seq)
			}
			if len(want) > partSize {
				large++
			} else {
				small++
			}
		}
	}
	if small < 3 || large < 2 {
		t.Fatalf("only %d small marks and %d large", small, large)
	}
}
