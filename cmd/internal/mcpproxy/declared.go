package mcpproxy

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/toolcall"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/modules/tools"
)

// pinArgument is filled in by the proxy, with the digest of the tool's definition.
const pinArgument = "mcp_definition"

// pinsOf returns the digests that a declared tool expects.
func pinsOf(declared kernel.Value) (pins []string) {
	for _, claim := range declared.Get("claims").Items() {
		pins = append(pins, claim.Get("when").Get(pinArgument).Get("not").Texts()...)
	}
	return pins
}

// convert gives a call's arguments the types that the policy declares. Intake refuses what still does not fit.
func convert(declared kernel.Value, input object, digest string) (agentvector.Args, error) {
	if _, given := input[pinArgument]; given {
		return nil, invalidf("the argument %s is not the caller's to give; leave it out", pinArgument)
	}
	args := maps.Clone(input)
	for _, arg := range tools.Arguments(declared) {
		var err error
		items, isList := input[arg.Name].([]any)
		switch {
		case arg.Name == pinArgument && digest != "":
			args[arg.Name] = digest
		case input[arg.Name] == nil:
		case isList && declared.Get("args").Get(arg.Name).Get("list").Bool():
			items = slices.Clone(items)
			for i := 0; i < len(items) && err == nil; i++ {
				items[i], err = convertOne(arg, items[i])
			}
			args[arg.Name] = items
		default:
			args[arg.Name], err = convertOne(arg, input[arg.Name])
		}
		if err != nil {
			return nil, invalidf("the argument %s %w", arg.Name, err)
		}
	}
	return args, nil
}

func convertOne(arg tools.Argument, v any) (any, error) {
	text, isText := v.(string)
	number, _ := v.(json.Number)
	_, notWhole := number.Int64()
	switch {
	case isText && arg.Type == tools.PathType:
		if err := checkPath(text); err != nil {
			return nil, err
		}
		// Intake takes a delete to remove the link, and some servers remove what it leads to.
		if info, err := os.Lstat(strings.TrimRight(text, "/")); err == nil && arg.Access == laws.Delete && info.Mode()&fs.ModeSymlink != 0 {
			return nil, errors.New("is a link, and servers disagree on whether it or its target is meant")
		}
	case isText:
	case notWhole == nil && (arg.Type == "name" || arg.Type == "text"):
		return number.String(), nil
	case arg.Type == "text" && arg.Judged:
		return nil, errors.New("must be text, since the policy tests its value") // or ["prod"] would slip past a rule about prod
	case arg.Type == "text" || arg.Type == "content":
		return toolcall.Canonical(v)
	}
	return v, nil
}

// checkPath refuses a path that the server could resolve otherwise than intake does.
func checkPath(name string) error {
	switch {
	case !strings.HasPrefix(name, "/"):
		return errors.New("must be an absolute path, since only the server knows where any other starts")
	case slices.Contains(strings.Split(name, "/"), ".."):
		return errors.New("must be a path without .., which servers resolve in different ways")
	case toolcall.Trim(name) != name:
		return errors.New("must not end in a space or a quote, which some servers drop")
	}
	return nil
}
