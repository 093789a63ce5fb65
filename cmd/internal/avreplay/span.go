package avreplay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/replay"
)

func parseSeq(text string) (int64, error) {
	seq, err := strconv.ParseInt(strings.TrimPrefix(strings.TrimSpace(text), "#"), 10, 64)
	if err != nil || seq < 0 {
		return 0, fmt.Errorf("%q is not an Event's number, which avreplay log shows at the start of each line", text)
	}
	return seq, nil
}

// moment is a place in the log, and the time by which entries of State have expired there.
type moment struct{ seq, now int64 }

// momentOf reads SEQ or TIME, or gives the head for neither. A time means the last Event up to then.
func momentOf(ctx context.Context, log *replay.Log, text string) (m moment, err error) {
	if m.seq, err = parseSeq(cmp.Or(text, fmt.Sprint(log.Head.Seq))); err == nil {
		return m, nil
	}
	t, err := cli.ParseTime(text, false)
	if err != nil {
		return m, fmt.Errorf("%w; or give an Event's number", err)
	}
	if m.now = t.UnixMilli(); m.now < log.Base.Time {
		return m, fmt.Errorf("this bundle begins after that, at %s", cli.Stamp(log.Base.Time))
	}
	m.seq, err = log.SeqAt(ctx, t)
	return m, err
}

// span is the flags that pick a range of the log.
type span struct {
	from, to     int64
	since, until string
}

func addSpanFlags(cmd *cobra.Command) *span {
	s := new(span)
	cmd.Flags().Int64Var(&s.from, "from", 0, "begin with Event `SEQ`")
	cmd.Flags().Int64Var(&s.to, "to", 0, "end with Event `SEQ`")
	cmd.Flags().StringVar(&s.since, "since", "", "begin at this `TIME`: RFC 3339, 2026-03-01 02:10 in UTC, or 90m for so long ago")
	cmd.Flags().StringVar(&s.until, "until", "", "end at this `TIME`")
	return s
}

// times returns the first and last milliseconds.
func (s *span) times() (since, until int64, _ error) {
	since, until = 0, kernel.MaxTime
	if s.since != "" {
		t, err := cli.ParseTime(s.since, false)
		if since = t.UnixMilli(); err != nil {
			return 0, 0, fmt.Errorf("--since: %w", err)
		}
	}
	if s.until != "" {
		t, err := cli.ParseTime(s.until, true)
		if until = t.UnixMilli(); err != nil {
			return 0, 0, fmt.Errorf("--until: %w", err)
		}
	}
	if since > until || s.to != 0 && s.from > s.to {
		return 0, 0, errors.New("the range ends before it begins")
	}
	return since, until, nil
}

// in returns the first and last of a log's Events in the span. If it has none, the first is the greater.
func (s *span) in(ctx context.Context, log *replay.Log) (from, to int64, err error) {
	since, until, err := s.times()
	from, to = max(s.from, log.Base.Seq+1), min(cmp.Or(s.to, log.Head.Seq), log.Head.Seq)
	var seq int64
	if err == nil && s.since != "" {
		seq, err = log.SeqAt(ctx, time.UnixMilli(since-1))
		from = max(from, seq+1)
	}
	if err == nil && s.until != "" {
		seq, err = log.SeqAt(ctx, time.UnixMilli(until))
		to = min(to, seq)
	}
	return from, to, err
}
