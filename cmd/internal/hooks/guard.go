// Package hooks governs the agent hosts that call a program around each use of a tool.
// A Guard turns their payloads into Actions, and its Decisions into what each host obeys.
// docs/hooks.md has the mapping.
package hooks

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/cmd/internal/hooks/relay"
	"github.com/agentvector/agentvector/cmd/internal/toolcall"
	"github.com/agentvector/agentvector/internal/intake/redact"
	"github.com/agentvector/agentvector/kernel"
)

// patience ends before the relay's, so that the host hears the cause.
const patience = (relay.Patience - 1) * time.Second

// Socket returns the path at which a store's hooks look for their Guard.
func Socket(store string) string { return filepath.Join(store, relay.Dir, relay.SocketName) }

// Guard serves POST /hook/HOST, whose body is the host's payload. It answers with an encoded relay.Reply.
type Guard struct {
	k     *agentvector.Kernel
	log   *slog.Logger
	store string // to name in advice, if av would not find it by itself

	notes    notes
	overlaps overlaps
	monitor  monitor
	granted  sync.Map   // the sub-agents whose grant is settled
	metering sync.Mutex // held while tokens are counted
}

// NewGuard returns a Guard that decides with a Kernel, and keeps what it knows of calls under way in memory.
func NewGuard(k *agentvector.Kernel) *Guard {
	return &Guard{k: k, log: slog.New(slog.DiscardHandler)}
}

// ServeHTTP implements http.Handler.
func (g *Guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name, found := strings.CutPrefix(r.URL.Path, "/hook/")
	if !found || r.Method != http.MethodPost {
		http.NotFound(w, r)
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), patience)
	defer cancel()
	var reply relay.Reply
	payload, err := io.ReadAll(io.LimitReader(r.Body, relay.MaxPayload+1))
	if err == nil {
		reply, err = g.handle(ctx, name, payload)
	}
	if err != nil {
		reply = Failure(name, payload, err)
		g.log.Error("no decision", "host", name, "error", explain(err))
	}
	_, _ = w.Write(reply.Encode()) // a hook that gets no answer blocks
}

func (g *Guard) handle(ctx context.Context, name string, payload []byte) (reply relay.Reply, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			g.log.Error("panic", "stack", string(debug.Stack()))
			err = fmt.Errorf("av has a bug: %v", fault)
		}
	}()
	e, err := read(name, payload)
	if err != nil {
		return reply, err
	}
	if e.phase != before { // what has happened is recorded even if the hook is gone
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), patience)
		defer cancel()
	}
	policy, err := toolcall.Policy(ctx, g.k)
	if err != nil {
		return reply, err
	}
	e.delegates = policy.Get("delegation").Exists()
	if err := g.admit(ctx, e); err != nil {
		return reply, err
	}
	// Tokens come first, so that a budget that they exhaust stops this very call.
	if err := g.charge(ctx, e); err != nil {
		return reply, err
	}
	switch e.phase {
	case before:
		a, err := g.decide(ctx, e, policy)
		return e.host.reply(e, a), err
	case after:
		err = g.settle(ctx, e)
	}
	return relay.Reply{Stdout: e.host.noted}, err
}

// Failure is the Reply to a payload that could not be handled.
func Failure(host string, payload []byte, err error) relay.Reply {
	if e, unread := read(host, payload); unread == nil && e.phase == stopping {
		// To block this event would keep the agent from ever stopping.
		return relay.Reply{Stderr: "av could not count the last tokens: " + explain(err) + "\n"}
	}
	return relay.Block(host, explain(err))
}

func explain(err error) string {
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Sprintf("there was no decision in %s, so the machine is overloaded or the call reaches too many files", patience)
	}
	text, _ := redact.Text(err.Error())
	return cli.Clean(kernel.Clip(text, 1000))
}

// digest names a list of texts, in a form that is safe in an id or a file's name.
func digest(texts ...string) string {
	sum := sha256.New()
	for _, text := range texts {
		fmt.Fprintf(sum, "%d:%s", len(text), text)
	}
	return fmt.Sprintf("%.16x", sum.Sum(nil))
}
