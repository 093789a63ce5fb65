package hooks

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/cmd/internal/hooks/relay"
	"github.com/agentvector/agentvector/internal/api"
)

const (
	// LockFlag tells av daemon that its lock is open as the descriptor 3.
	LockFlag = "locked"
	// pause is the time between looks for a daemon that is starting or leaving.
	pause = 10 * time.Millisecond
	// maxCutOffs allows for daemons that leave as a hook comes, and not for one that the payload kills.
	maxCutOffs = 3
)

// Relay has a store's daemon answer a payload, and starts one if none does.
func Relay(ctx context.Context, store, host string, payload []byte) (relay.Reply, error) {
	program := relay.Program()
	var started <-chan error
	for cutOffs := 0; relay.Left() > 0; {
		reply, err := relay.Call(store, host, program, payload)
		if errors.Is(err, relay.ErrCutOff) && cutOffs < maxCutOffs {
			cutOffs++
		} else if !errors.Is(err, relay.ErrAbsent) {
			return reply, err
		}
		if started == nil {
			if started, err = start(store); err == nil {
				program = "" // or two builds could send away each other's daemons for ever
			} else if !errors.Is(err, errRunning) {
				return reply, err
			}
		}
		select {
		case <-ctx.Done():
			return reply, ctx.Err()
		case err := <-started:
			if started = nil; err != nil {
				return reply, err
			}
		case <-time.After(pause):
		}
	}
	return relay.Reply{}, fmt.Errorf("%w from the daemon of %s", relay.ErrLate, store)
}

// start starts a daemon that shares nothing with the hook, and hands it the lock, so that of many
// hooks only one does so. The channel says how the daemon ended.
func start(store string) (<-chan error, error) {
	store, err := api.Locate(store)
	if err != nil {
		return nil, err
	}
	held, err := lock(store)
	if err != nil {
		return nil, err
	}
	defer held.Close()
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	log, err := logFile(store).open()
	if err != nil {
		return nil, err
	}
	logged, _ := log.Seek(0, io.SeekEnd)
	// A host waits until every pipe that it gave the hook is closed.
	_ = cli.WithholdInherited()
	cmd := exec.Command(self, "daemon", "--store", store, "--"+LockFlag)
	cmd.Dir, cmd.Env, cmd.Stderr, cmd.ExtraFiles = "/", daemonEnv(), log, []*os.File{held}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(fmt.Errorf("starting the daemon: %w", err), log.Close())
	}
	ended := make(chan error, 1)
	go func() {
		defer log.Close()
		err := cmd.Wait()
		if err != nil {
			said, _ := io.ReadAll(io.NewSectionReader(log, logged, 500))
			err = fmt.Errorf("the daemon ended with %w: %s (see %s)", err, strings.TrimSpace(string(said)), log.Name())
		}
		ended <- err
	}()
	return ended, nil
}

// daemonEnv leaves out the agent's keys, and keeps what finding stores and reaching a webhook need.
func daemonEnv() []string {
	kept := strings.Fields("HOME TMPDIR XDG_STATE_HOME TZ SSL_CERT_FILE SSL_CERT_DIR HTTP_PROXY HTTPS_PROXY NO_PROXY")
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !slices.Contains(kept, strings.ToUpper(name))
	})
}

// Evict ends a store's daemon, and keeps another from starting until release is called.
// It reports whether there was one.
func Evict(ctx context.Context, store string) (release func(), found bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, 3*api.Patience)
	defer cancel()
	for ; ; found = true {
		held, err := lock(store)
		if err == nil {
			return func() { held.Close() }, found, nil
		} else if !errors.Is(err, errRunning) {
			return nil, found, err
		}
		if fd, err := relay.Dial(store); err == nil {
			_, _ = relay.Post(fd, stopPath, "", nil) // the lock shows whether it has left
			syscall.Close(fd)
		}
		select {
		case <-ctx.Done():
			return nil, true, fmt.Errorf("the hooks' daemon has not left; its pid is in %s/%s/daemon.log: %w", store, relay.Dir, ctx.Err())
		case <-time.After(pause):
		}
	}
}
