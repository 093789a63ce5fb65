package agentvector

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

// Erasure picks the Events whose bodies are to be erased: those that fit all of Actor, Subject and Before that are set.
type Erasure struct {
	Actor string
	// Subject is text, such as an e-mail address, that an Event has as whole words in any letter case.
	Subject string
	Before  time.Time
	// Note is recorded for good, so it may not name the Actor or the Subject.
	Note string
	// DryRun only counts.
	DryRun bool
	// Wait is how long replicas get to purge their files, by default a minute.
	Wait time.Duration
	// Progress, if set, is told from time to time how many Events have been searched.
	Progress func(done, total int64)
}

// Erased is what an Erasure did.
type Erased struct {
	Events int64 `json:"erased"`
	// Orders are the Events that record it.
	Orders []int64 `json:"orders"`
	// Kept counts the Events that fit and are never erased: those that set a policy or a credential, or order an erasure.
	Kept int64 `json:"kept"`
	// Remains says where the Actor or the Subject is still named.
	Remains []Remainder `json:"remains"`
	// Unpurged names the replicas that have yet to purge their files. Each does so by itself once it can.
	Unpurged []string `json:"unpurged"`
}

// Remainder counts the Events that name someone in one place: a part of State, or the body of an Event of some kind.
type Remainder struct {
	State  string `json:"state,omitempty"`
	Kind   string `json:"kind,omitempty"`
	Events int64  `json:"events"`
	// Partial is set where the Subject is only part of a longer word or address.
	Partial bool `json:"partial,omitzero"`
}

// Erase removes the bodies of Events from the disk of every replica, as the Steward. Their headers
// and State changes stay, so the chain still verifies. docs/erasure.md says what those hold.
func (k *Kernel) Erase(ctx context.Context, e Erasure) (Erased, error) {
	if e.Subject != "" && strings.TrimSpace(e.Subject) == "" || e.Actor == "" && e.Subject == "" && e.Before.IsZero() {
		return Erased{}, fmt.Errorf("%w: name an actor, a subject or an age to erase by", ErrInvalid)
	}
	search := erasing{Erasure: e, subject: intake.Mention(e.Subject), anyone: intake.Mention(e.Subject, e.Actor), remains: map[Remainder]int64{}}
	if search.part = search.subject.Partial(); search.anyone.InText(e.Note) {
		return Erased{}, fmt.Errorf("%w: the note is kept for good, and names whom it is to erase; give a ticket's number instead", ErrInvalid)
	}
	steward, err := k.steward(ctx)
	if err != nil {
		return Erased{}, err
	}
	view, head, err := steward.view(ctx, kernel.ErasureKey)
	if err != nil {
		return Erased{}, err
	}
	var searched int64
	for batch, err := range ledger.Batches(ctx, steward.backend.Events, 1, head.Seq) {
		if err = cmp.Or(err, search.see(batch)); err != nil {
			return Erased{}, err
		}
		if searched += batch.Len(); e.Progress != nil {
			e.Progress(searched, head.Seq)
		}
	}
	done := search.found
	for _, place := range slices.SortedFunc(maps.Keys(search.remains), func(a, b Remainder) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.State, b.State), strings.Compare(fmt.Sprint(a.Partial), fmt.Sprint(b.Partial)))
	}) {
		done.Remains = append(done.Remains, Remainder{place.State, place.Kind, search.remains[place], place.Partial})
	}
	if e.DryRun {
		return done, nil
	}
	last := view.Get(kernel.ErasureKey).Get("seq").Int() // one that was cut short is waited for too
	for _, ranges := range search.orders {
		d, err := k.amend(ctx, func(actor string) (intake.Prepared, error) { return intake.Erasure(actor, ranges, e.note()), nil })
		if err != nil && done.Orders != nil {
			err = fmt.Errorf("only some were erased, so erase again: %w", err)
		}
		if err != nil {
			return Erased{Orders: done.Orders}, err
		}
		last, done.Orders = d.Seq, append(done.Orders, d.Seq)
	}
	done.Unpurged, err = steward.awaitPurge(ctx, last, cmp.Or(e.Wait, time.Minute))
	return done, err
}

// note says what kind of erasure it was, and not of whom.
func (e Erasure) note() string {
	var parts []string
	for _, part := range []struct {
		set  bool
		text string
	}{
		{e.Actor != "", "by actor"}, {e.Subject != "", "by subject"},
		{!e.Before.IsZero(), "before " + e.Before.UTC().Format(time.RFC3339)}, {e.Note != "", e.Note},
	} {
		if part.set {
			parts = append(parts, part.text)
		}
	}
	return strings.Join(parts, "; ")
}

func (k *Kernel) awaitPurge(ctx context.Context, order int64, wait time.Duration) ([]string, error) {
	for deadline, pause := time.Now().Add(wait), 2*time.Millisecond; order > 0; pause = min(2*pause, 200*time.Millisecond) {
		left, err := k.backend.Unpurged(ctx, order)
		switch {
		case err != nil:
			return nil, fmt.Errorf("the erasure is recorded, and whether the files are purged is not known: %w", err)
		case len(left) == 0:
			return nil, nil
		case time.Now().After(deadline):
			return left, nil
		}
		time.Sleep(pause)
	}
	return nil, nil
}

// erasing is the search of a log for what an Erasure picks.
type erasing struct {
	Erasure
	subject, part, anyone *intake.Mentions
	found                 Erased
	orders                [][]kernel.Range
	remains               map[Remainder]int64
}

func (s *erasing) see(batch ledger.Batch) error {
	for e, err := range batch.Events() {
		if err != nil {
			return errors.Join(err, errors.New("nothing was erased; run avreplay verify"))
		}
		a := &e.Action
		fits := e.Erased == nil && (s.Actor == "" || a.Actor == s.Actor) &&
			(s.Before.IsZero() || a.Time < s.Before.UnixMilli()) && (s.Subject == "" || s.subject.InBody(e))
		switch {
		case fits && e.Erasable():
			s.pick(a.Seq)
		case s.anyone.InBody(e):
			s.remains[Remainder{Kind: a.Kind}]++
		case s.part.InBody(e):
			s.remains[Remainder{Kind: a.Kind, Partial: true}]++
		}
		if fits && !e.Erasable() {
			s.found.Kept++
		}
		var last string
		for _, c := range e.Changes {
			if s.anyone.InChange(c) {
				parts := strings.SplitN(c.Key, "/", 3)
				if part := strings.Join(parts[:min(len(parts), 2)], "/"); part != last {
					s.remains[Remainder{State: part}]++
					last = part
				}
			}
		}
	}
	return nil
}

func (s *erasing) pick(seq int64) {
	if s.found.Events%kernel.MaxErased == 0 {
		s.orders = append(s.orders, nil)
	}
	s.found.Events++
	order := &s.orders[len(s.orders)-1]
	if n := len(*order); n > 0 && (*order)[n-1].Last == seq-1 {
		(*order)[n-1].Last = seq
	} else {
		*order = append(*order, kernel.Range{First: seq, Last: seq})
	}
}
