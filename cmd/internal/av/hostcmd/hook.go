package hostcmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/cmd/internal/hooks"
	"github.com/agentvector/agentvector/cmd/internal/hooks/relay"
)

func (a app) hook() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook HOST",
		Short: "Decide a tool call for an agent host, which runs this itself",
		Long: `Read one event from an agent host on standard input, and answer as that host expects.
HOST is claude-code, codex, gemini, cursor or openclaw. av install adds this to the host's settings.

It starts the store's daemon if there is none. Without --store or $AV_STORE, it uses the store
of the directory that the event names. Any failure exits with status 2, which blocks the tool.`,
		Example: `  echo '{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"sudo id"}}' | av hook claude-code --store DIR`,
		Args:    cobra.ArbitraryArgs, // since a wrong number must block the tool too
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || cli.IsTerminal(os.Stdin) {
				return deliver(hooks.Failure("", nil, fmt.Errorf("usage: %s, with the host's event on standard input", cmd.UseLine())))
			}
			host, err := hooks.Named(args[0])
			if err != nil {
				return deliver(hooks.Failure(args[0], nil, err))
			}
			var reply relay.Reply
			payload, err := relay.Input(host.Name)
			if err == nil {
				reply, err = a.relay(cmd.Context(), host.Name, payload)
			}
			if err != nil {
				reply = hooks.Failure(host.Name, payload, err)
			}
			return deliver(reply)
		},
	}
	// Any other status would let the tool run.
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return deliver(hooks.Failure("", nil, err)) })
	return cmd
}

func deliver(reply relay.Reply) error {
	if status := reply.Deliver(); status != 0 {
		return cli.Exit(status)
	}
	return nil
}

func (a app) relay(ctx context.Context, host string, payload []byte) (relay.Reply, error) {
	store := a.Named()
	if store == "" {
		var err error
		if store, err = storeFor(host, payload); err != nil {
			return relay.Reply{}, err
		}
	}
	return hooks.Relay(ctx, store, host, payload)
}

// storeFor finds the store of the directory that an agent works in. A host may run its hooks anywhere.
func storeFor(host string, payload []byte) (store string, err error) {
	places, err := hooks.Places(host, payload)
	if err != nil {
		return "", err
	}
	err = errors.New("the host's payload names no directory, so the hook needs --store")
	for _, dir := range places {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir = resolved
		}
		if store, err = cli.StoreAround(dir); err == nil {
			break
		}
	}
	return store, err
}
