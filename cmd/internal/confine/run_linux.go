package confine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/hooks"
	"github.com/agentvector/agentvector/cmd/internal/toolcall"
	"github.com/agentvector/agentvector/cmd/internal/webhook"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/ledger"
)

// insideDir is where a sandbox has the store's socket. It is laid out as
// package api does for a store whose own path is too long for one.
const insideDir = "/tmp/av-socket-confined"

func withPlan(ctx context.Context, store string, o Options, use func(api.Backend, *plan) error) error {
	conn, err := api.Attach(ctx, store, ledger.Options{Domains: domainlaws.All(), Release: agentvector.Version()})
	if err != nil {
		return err
	}
	defer conn.Close()
	policy, err := toolcall.Policy(ctx, kernelOf(conn))
	if err != nil {
		return err
	}
	p, err := newPlan(store, policy, o)
	if err == nil {
		err = use(conn, p)
	}
	if err != nil {
		return fmt.Errorf("cannot confine: %w", err)
	}
	return nil
}

// Describe returns what Run would do, and does none of it.
func Describe(ctx context.Context, store string, o Options) (lines []Line, err error) {
	err = withPlan(ctx, store, o, func(_ api.Backend, p *plan) error {
		if !canRestrictSockets() {
			p.note("sockets", "this kernel's Landlock is older than version 9, so one that is made later in a visible directory can be reached")
		}
		lines = p.lines()
		return nil
	})
	return lines, err
}

// Run runs a command under the policy of a store that api.Locate returned, and returns its exit status.
func Run(ctx context.Context, store string, o Options) (status int, err error) {
	// In a pipeline Ctrl-Z comes here. It would stop the store and the watch, and leave the command running.
	suspend := make(chan os.Signal, 1)
	signal.Notify(suspend, syscall.SIGTSTP)
	defer signal.Stop(suspend)
	err = withPlan(ctx, store, o, func(b api.Backend, p *plan) (err error) {
		stop := webhook.Start(ctx, kernelOf(b), p.store)
		status, err = p.run(ctx, b)
		if unsent := stop(); unsent != nil {
			p.Warn("av: %s", unsent.Error())
		}
		return err
	})
	return status, err
}

func (p *plan) run(interrupted context.Context, b api.Backend) (int, error) {
	// Once the command runs, what a signal means is for it to say.
	ctx, cancel := context.WithCancel(context.WithoutCancel(interrupted))
	var watching sync.WaitGroup
	defer cancel()
	program, err := p.bubblewrap()
	if err != nil {
		return 0, err
	}
	release, err := p.prepare()
	if err != nil {
		return 0, err
	}
	defer release()
	// Every policy protects such a name.
	dir, err := os.MkdirTemp("/tmp", "av-socket-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)

	sandbox := &vouching{Backend: b, digest: p.policy.Digest(), rules: pathRules(p.policy)}
	// Code that cannot be read could send what it likes anywhere.
	sandbox.lapsed.Store(p.OpenNetwork)
	calls := http.NewServeMux()
	api.Routes(calls, &restricted{Backend: sandbox})
	for name, handler := range map[string]http.Handler{"av.sock": calls, "hook.sock": hooks.NewGuard(p.screened(sandbox))} {
		l, err := net.Listen("unix", filepath.Join(dir, name))
		if err != nil {
			return 0, err
		}
		server := api.NewServer(handler)
		defer api.Shutdown(server)
		go server.Serve(l) //nolint:errcheck // it ends with Shutdown
	}
	masks, err := p.masks(dir)
	w := &watch{kernel: kernelOf(b), sandbox: sandbox, plan: p}
	defer w.stop()
	if err := errors.Join(err, w.start(), copyDefinitions(p.store, dir), w.report(ctx), interrupted.Err()); err != nil {
		return 0, err
	}
	web := &http.Server{Handler: newProxy(sandbox, p.agent), ReadHeaderTimeout: connectFor, ErrorLog: log.New(io.Discard, "", 0)}
	defer web.Close()
	var breach error
	status, err := p.launch(ctx, program, p.arguments(masks, p.storeArguments(dir)), func(listeners []net.Listener) {
		for i, l := range listeners {
			if i < len(p.Ports) {
				go forward(ctx, l)
			} else {
				go web.Serve(l) //nolint:errcheck // it ends with Close
			}
		}
		watching.Go(func() {
			breach = w.run(ctx)
			cancel()
		})
	})
	cancel()
	watching.Wait()
	if p.setAside(); err == nil {
		for _, path := range p.planted() {
			p.Warn("av: %s appeared during the run, and may run later outside the sandbox; look at it first", path)
		}
	}
	return status, cmp.Or(err, breach)
}

// storeArguments put in the hidden store what leads a client to the sockets in dir.
func (p *plan) storeArguments(dir string) []string {
	return []string{
		"--tmpfs", insideDir,
		"--ro-bind", dir + "/av.sock", insideDir + "/av.sock",
		"--symlink", p.store, insideDir + "/store",
		"--remount-ro", insideDir,
		"--ro-bind", p.store + "/FORMAT", p.store + "/FORMAT",
		"--symlink", insideDir + "/av.sock", p.store + "/av.sock",
		"--ro-bind", dir + "/hook.sock", hooks.Socket(p.store),
		"--bind", dir + definitions, p.store + definitions,
	}
}

// definitions is where av mcp remembers, in a store, the tools that it has seen.
const definitions = "/mcp"

// copyDefinitions gives a sandbox its own copy of them, so that it changes nothing in the store.
func copyDefinitions(store, dir string) error {
	if !exists(store + definitions) {
		return os.Mkdir(dir+definitions, 0o700)
	}
	return os.CopyFS(dir+definitions, os.DirFS(store+definitions))
}
