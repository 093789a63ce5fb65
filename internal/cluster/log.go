package cluster

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
)

// quietFor is how long one of Raft's messages is not repeated. It complains of a node that is down several times a second.
const quietFor = 30 * time.Second

// raftLogger passes Raft's warnings and errors on to a Logger, until the node closes its connections.
func raftLogger(running context.Context, to *slog.Logger) hclog.Logger {
	l := hclog.NewInterceptLogger(&hclog.LoggerOptions{Output: io.Discard, Level: hclog.Off})
	l.RegisterSink(&raftSink{running: running, to: to, said: map[string]time.Time{}})
	return l
}

type raftSink struct {
	running context.Context
	to      *slog.Logger
	mu      sync.Mutex
	said    map[string]time.Time
}

func (s *raftSink) Accept(_ string, level hclog.Level, message string, args ...any) {
	if level < hclog.Warn || s.running.Err() != nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.said[message]) < quietFor {
		return
	}
	if len(s.said) > 100 { // a few messages hold a number
		clear(s.said)
	}
	s.said[message] = time.Now()
	texts := make([]any, len(args))
	for i, arg := range args {
		texts[i] = fmt.Sprint(arg)
	}
	s.to.Warn("raft: "+message, texts...)
}
