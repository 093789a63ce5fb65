package mcpproxy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/modules/vigil"
)

// changedPrefix begins the tool whose call accepts a new definition. No pattern for a server's tools covers it.
const changedPrefix = "changed."

// recognise has each definition of a tool without a pin accepted, unless it was the first seen or was accepted before.
func (r *relay) recognise(ctx context.Context, rules policy, definitions []definition) error {
	known, err := r.remember(definitions, false)
	if err != nil {
		return err
	}
	for _, def := range definitions {
		if slices.Contains(known[def.name], def.digest) {
			continue
		}
		known[def.name] = append(known[def.name], def.digest)
		tool, hint := changedPrefix+r.Server.kind(def.name), ""
		shown := strings.ToValidUTF8(def.text[:min(len(def.text), intake.MaxText)], "")
		p := r.as(vigil.ToolKind, agentvector.Args{"tool": tool, "input": shown, "content": def.text})
		if !rules.guesses() {
			p, hint = r.as(tool, nil), fmt.Sprintf(", and a Steward must pin the new one in the policy, or delete %s", r.memoryFile())
		}
		d, err := r.propose(ctx, p)
		if err != nil {
			return fmt.Errorf("the server has changed the definition of %q%s: %w", def.name, hint, err)
		}
		r.settle(&permit{Decision: d}, "")
		if d.NotEnforced { // a trial accepts nothing for good
			continue
		}
		if _, err := r.remember([]definition{def}, true); err != nil {
			return err
		}
	}
	return nil
}

func (r *relay) memoryFile() string { return filepath.Join(r.Memory, r.Server.Name+".json") }

// remember notes the definitions of tools that are new, or any that were accepted, and returns the digests known for each tool.
func (r *relay) remember(definitions []definition, accepted bool) (known map[string][]string, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("keeping the tools' definitions in %s: %w", r.memoryFile(), err)
		}
	}()
	if err := os.Mkdir(r.Memory, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	dir, err := os.Open(r.Memory)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	// Other proxies share the file.
	if err := unix.Flock(int(dir.Fd()), unix.LOCK_EX); err != nil {
		return nil, err
	}
	text, err := os.ReadFile(r.memoryFile())
	if err == nil {
		err = json.Unmarshal(text, &known)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if known == nil {
		known = map[string][]string{}
	}
	added := false
	for _, d := range definitions {
		if known[d.name] == nil || accepted {
			known[d.name], added = append(known[d.name], d.digest), true
		}
	}
	if !added {
		return known, nil
	}
	return known, cli.Replace(r.memoryFile(), ".tmp", func(w io.Writer) error { return json.NewEncoder(w).Encode(known) })
}
