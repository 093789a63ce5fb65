// Package toolcall is what hooks and the MCP proxy share, to read a call of a tool. It describes
// one that nobody has declared as the arguments of Vigil's tool.call. What it finds there are
// guesses from names and shapes, which can only add restrictions.
package toolcall

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/intake/redact"
	"github.com/agentvector/agentvector/kernel"
)

const (
	// maxInput is about as much as a Steward will read.
	maxInput = 8 << 10
	// maxPaths is the most that either list of a tool.call holds.
	maxPaths = 1000
	// maxDirs bounds the working directories of one call, from each of which all of it is judged.
	maxDirs = 16
)

// Args returns the arguments of the tool.call for a tool's input, which is decoded JSON.
// The first of dirs is the working directory, and a relative path is judged from each of the others too.
func Args(tool string, input any, dirs ...string) (agentvector.Args, error) {
	whole, err := Canonical(input)
	if err != nil {
		return nil, err
	}
	input = marked(input, false)
	args := agentvector.Args{"tool": tool, "input": brief(input), "content": whole}
	var cwd string
	if len(dirs) > 0 {
		cwd, dirs = dirs[0], dirs[1:]
	}
	if cwd != "" {
		args["cwd"] = cwd
	}
	var g guess
	g.look("", input)
	switch {
	case len(g.dirs) > maxDirs:
		return nil, fmt.Errorf("its arguments name more than %d working directories; split the call up", maxDirs)
	case g.commands.Len() > intake.MaxText:
		return nil, fmt.Errorf("its commands are longer than %d KiB; split the call up", intake.MaxText>>10)
	}
	paths := g.spellings(slices.Concat(dirs, g.dirs))
	if len(paths) > maxPaths {
		return nil, fmt.Errorf("its arguments name more than %d paths; split the call up", maxPaths)
	}
	if len(paths) > 0 {
		args["reads"] = paths
		if g.saves || !Reads(tool[strings.LastIndexByte(tool, '.')+1:]) {
			args["writes"] = paths
		}
	}
	if command := g.script(); command != "" {
		args["command"] = command
	}
	return args, nil
}

// brief shortens the longest values first, so that padding in one cannot push another out of the Steward's sight.
func brief(input any) string {
	var text string
	for most := maxInput; most >= 16; most /= 4 {
		if text, _ = Canonical(shorten(input, most)); len(text) <= maxInput {
			return text
		}
	}
	return excerpt(text, maxInput)
}

func shorten(v any, most int) any {
	switch v := v.(type) {
	case string:
		return excerpt(v, most)
	case []any:
		items := make([]any, 0, min(len(v), most)+1)
		for _, item := range v[:min(len(v), most)] {
			items = append(items, shorten(item, most))
		}
		if len(v) > most {
			items = append(items, fmt.Sprintf("… and %d more", len(v)-most))
		}
		return items
	case map[string]any:
		entries := make(map[string]any, len(v))
		for key, entry := range v {
			entries[key] = shorten(entry, most)
		}
		return entries
	}
	return v
}

// excerpt redacts before it cuts, since half a secret has no shape to be known by,
// and before JSON escapes the quotes and line ends around one.
func excerpt(text string, most int) string {
	size := len(text)
	if text, _ = redact.Text(text[:min(size, most+maxInput)]); len(text) <= most && size <= most+maxInput {
		return text
	}
	return fmt.Sprintf("%s… (%d bytes)", strings.ToValidUTF8(text[:min(len(text), most)], ""), size)
}

// Policy returns the one in force, which says what tools are declared.
func Policy(ctx context.Context, k *agentvector.Kernel) (kernel.Value, error) {
	entries, err := k.State(ctx, kernel.PolicyKey)
	if err != nil || len(entries) == 0 {
		return kernel.Value{}, cmp.Or(err, errors.New("the store has no policy"))
	}
	return entries[0].Value, nil
}
