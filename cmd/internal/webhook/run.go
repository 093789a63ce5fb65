package webhook

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/internal/ledger/disk"
)

const (
	// pageSize is how many Events are read at once.
	pageSize = 100
	// saveEvery is how many Events may be passed over before the cursor is saved. To read them again is harmless.
	saveEvery = 1000
	// A topic is not sent again for quiet, unless maxTold others have been since.
	quiet   = time.Hour
	maxTold = 256
)

// pace is the timing of delivery.
type pace struct {
	poll time.Duration
	// The pause after a failure doubles from least to most.
	least, most time.Duration
	// patience bounds one try, and parting all that is done after the context ends.
	patience, parting time.Duration
}

// Run delivers the store's notifications until the context ends, in order and at least once,
// whenever it has a webhook. Any number of processes may do so, and one sends at a time.
// What one leaves unsent, the next takes up.
func Run(ctx context.Context, k *agentvector.Kernel, store string) error {
	return run(ctx, k, store, usual(0))
}

// Start is Run in the background, for a process that no other may follow. It ends with stop, which first
// takes up to two seconds for what is left, so k must still be open. Its error says why something is unsent.
func Start(ctx context.Context, k *agentvector.Kernel, store string) (stop func() error) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	done := make(chan error, 1)
	go func() { done <- run(ctx, k, store, usual(2*time.Second)) }()
	return func() error { cancel(); return <-done }
}

func usual(parting time.Duration) pace {
	return pace{500 * time.Millisecond, time.Second, 5 * time.Minute, patience, parting}
}

func run(ctx context.Context, k *agentvector.Kernel, store string, p pace) error {
	work, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(p.parting, cancel) })()

	d := &deliverer{k: k, store: store, patience: p.patience}
	var (
		last  config
		pause time.Duration
		next  time.Time
	)
	for {
		parting := ctx.Err() != nil
		if parting && p.parting == 0 {
			return nil
		}
		c, err := readConfig(store)
		if c != last {
			last, pause, next = c, 0, time.Time{}
		}
		if err == nil && (parting || !time.Now().Before(next)) {
			if err = d.deliver(work, c); err == nil {
				pause = 0
			} else {
				pause = min(max(2*pause, p.least), p.most)
			}
			next = time.Now().Add(pause)
		}
		if parting && (err == nil || errors.Is(err, errNone)) {
			return nil
		} else if parting {
			return fmt.Errorf("notifications are left unsent, and av webhook show has more: %w", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(p.poll):
		}
	}
}

type deliverer struct {
	k        *agentvector.Kernel
	store    string
	patience time.Duration
	// at may be ahead of the file, by Events that were passed over.
	at cursor
}

// errReplaced ends a round whose webhook was changed or removed under it.
var errReplaced = errors.New("the webhook was replaced")

// deliver sends all that waits, unless another process is doing so.
func (d *deliverer) deliver(ctx context.Context, c config) error {
	lock, err := disk.LockFile(filepath.Join(d.store, lockFile))
	if errors.Is(err, disk.ErrLocked) {
		return nil
	} else if err != nil {
		return err
	}
	defer lock.Close()

	saved := readCursor(d.store, c)
	if d.at.For != saved.For || d.at.Seq <= saved.Seq {
		d.at = saved
	}
	save := func() error {
		saved = d.at
		return write(d.store, cursorFile, d.at)
	}
	err = d.at.advance(ctx, d.k, func(n news, e agentvector.Entry) error {
		if now, _ := readConfig(d.store); now != c {
			return errReplaced
		}
		words, err := newComposer(ctx, d.k)
		if err != nil {
			return err
		}
		// The hash names the Event on every node, and in no other store.
		return c.send(ctx, d.patience, "msg_"+e.Hash.String(), words.message(n, e))
	}, func() error { d.at.Problem = ""; return save() })

	d.at.Problem = ""
	switch {
	case errors.Is(err, errReplaced):
		return nil
	case ctx.Err() != nil && err != nil:
		err = errors.New("its process ended before the answer came")
	}
	if err != nil {
		d.at.Problem = err.Error()
	}
	if d.at.Problem != saved.Problem || d.at.Seq >= saved.Seq+saveEvery {
		err = errors.Join(err, save())
	}
	return err
}

// advance moves to the end of the log. For each notification it calls send, then moves past it, and then calls sent.
func (at *cursor) advance(ctx context.Context, k *agentvector.Kernel, send func(news, agentvector.Entry) error, sent func() error) error {
	head, err := k.Head(ctx)
	if err != nil {
		return err
	}
	if at.Seq > head.Seq {
		return fmt.Errorf("the webhook is at Event %d, and the log ends at %d; run av webhook set again", at.Seq, head.Seq)
	}
	for at.Seq < head.Seq {
		entries, err := k.Entries(ctx, at.Seq+1, min(at.Seq+pageSize, head.Seq))
		if err != nil {
			return err
		}
		for _, e := range entries {
			all, now := newsOf(e), e.Time.UnixMilli()
			i := slices.IndexFunc(all, func(n news) bool { return at.Told[n.topic]+quiet.Milliseconds() <= now })
			if i < 0 {
				at.Seq = e.Seq
				continue
			}
			if err := send(all[i], e); err != nil {
				return err
			}
			at.Seq = e.Seq
			at.remember(all[i].topic, now)
			if err := sent(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (at *cursor) remember(topic string, now int64) {
	if topic == "" {
		return
	}
	maps.DeleteFunc(at.Told, func(_ string, when int64) bool { return when+quiet.Milliseconds() <= now })
	if at.Told == nil || len(at.Told) >= maxTold {
		at.Told = map[string]int64{}
	}
	at.Told[topic] = now
}
