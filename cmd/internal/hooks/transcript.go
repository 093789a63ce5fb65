package hooks

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"strconv"
	"syscall"
	"time"

	"github.com/agentvector/agentvector"
)

const (
	// maxReading bounds what one event reads of a transcript, and so the longest line that is counted.
	maxReading = 8 << 20
	// backlog is how far back a transcript is charged when it is first seen. A resumed session's past is not this run's.
	backlog = time.Hour
)

// bookmark is how far a transcript has been charged.
type bookmark struct {
	Offset int64     `json:"offset"`
	Since  time.Time `json:"since"`
	// Total is what has been counted of Subject: Claude Code's last message, or all of a session of Codex's.
	Subject string `json:"subject"`
	Total   int64  `json:"total"`
}

// usage reads a line of a transcript for a running total of tokens, and what that is the total of.
type usage func(line object, transcript string) (subject string, total int64)

// claudeUsage finds a message's tokens, which each of its lines repeats.
func claudeUsage(line object, _ string) (string, int64) {
	message := line.in("message")
	return message.text("id"), message.in("usage").count("input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
}

// codexUsage finds a session's tokens, whose input includes what was cached.
func codexUsage(line object, transcript string) (string, int64) {
	payload := line.in("payload")
	if payload.text("type") != "token_count" {
		return "", 0
	}
	return transcript, payload.in("info").in("total_token_usage").count("input_tokens", "output_tokens")
}

// chargeTranscript charges the lines that have been added to a transcript. Their ids follow from
// what they say, so a line that is read again, or copied to another transcript, costs nothing more.
func (g *Guard) chargeTranscript(ctx context.Context, e *event, name string, usage usage) error {
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil //nolint:nilerr // a host may write it late, or never
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	g.metering.Lock()
	defer g.metering.Unlock()
	key := digest("transcript", name)
	mark := recall[bookmark](&g.notes, key)
	if mark.Offset == info.Size() {
		return nil
	}
	if mark.Since.IsZero() || mark.Offset > info.Size() {
		mark = bookmark{Since: time.Now().Add(-backlog)}
	}
	var uses []agentvector.Proposal
	lines := bufio.NewReader(io.NewSectionReader(file, mark.Offset, maxReading))
	for {
		text, err := lines.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if err != nil && len(text) < maxReading {
			break // the rest of this line is for next time
		}
		if mark.Offset += int64(len(text)); !bytes.Contains(text, []byte(`usage"`)) {
			continue
		}
		line, _ := decode(text) // one that cannot be read has no usage
		subject, total := usage(line, name)
		if subject == "" || total == 0 {
			continue
		}
		if subject != mark.Subject {
			mark.Subject, mark.Total = subject, 0
		}
		if at, err := time.Parse(time.RFC3339, line.text("timestamp")); err != nil || at.After(mark.Since) {
			uses = append(uses, e.using(digest(subject, strconv.FormatInt(total, 10)), total-mark.Total)...)
		}
		mark.Total = max(mark.Total, total)
	}
	if err := g.record(ctx, uses); err != nil {
		return err
	}
	return update(&g.notes, key, func(bookmark) bookmark { return mark })
}
