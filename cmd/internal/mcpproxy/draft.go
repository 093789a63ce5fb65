package mcpproxy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/cmd/internal/toolcall"
	"github.com/agentvector/agentvector/internal/intake/redact"
	"github.com/agentvector/agentvector/kernel"
)

const preamble = `# A draft for the MCP server %[1]s, for use with: av mcp --name %[1]s
#
# Read it before you trust it. Each risk and type is a guess from what the server
# says of itself, and each line that begins with "It says" is the server's own text.
#
#   risk    low runs, medium runs with a notice, high waits for approval, forbidden is denied
#   path    is held to the boundary, for its access. One on another machine should be text.
#   %[2]s is filled in by av mcp, so that a tool whose definition changes waits for approval
#
# A tool that is left out is a tool.call, which waits for approval.
domain: vigil
`

// Draft returns a policy that declares and pins each of a server's tools.
func Draft(ctx context.Context, s Server) (string, error) {
	list, err := s.list(ctx)
	if err != nil {
		return "", err
	}
	if len(list) == 0 {
		return "", errors.New("the server lists no tools")
	}
	named := byName(list)
	// Checking each tool by itself is slow, so that is for when the whole is not valid.
	for _, careful := range []bool{false, true} {
		var declared, leftOut strings.Builder
		for _, name := range slices.Sorted(maps.Keys(named)) {
			text, err := s.declare(named[name])
			if err == nil && careful && validate("domain: vigil\ntools:\n"+text) != nil {
				err = errors.New("a policy cannot hold its names")
			}
			if err != nil {
				fmt.Fprintf(&leftOut, "\n# %s is left out, because %v.\n", comment(strconv.Quote(name)), err)
			} else {
				declared.WriteString("\n" + text)
			}
		}
		draft := fmt.Sprintf(preamble, s.Name, pinArgument)
		if declared.Len() > 0 {
			draft += "tools:" + declared.String()
		}
		draft += leftOut.String()
		if err = validate(draft); err == nil {
			return draft, nil
		}
	}
	return "", fmt.Errorf("the server's tools make no valid policy: %w", err)
}

func validate(draft string) error {
	_, err := agentvector.Policy{YAML: draft, Workspace: os.TempDir()}.Validate()
	return err
}

// tap keeps the last result as it came, since the SDK's types drop what they do not know, and a digest must not.
type tap struct {
	mcp.Connection
	last atomic.Pointer[json.RawMessage]
}

func (t *tap) Connect(context.Context) (mcp.Connection, error) { return t, nil }

func (t *tap) Read(ctx context.Context) (jsonrpc.Message, error) {
	msg, err := t.Connection.Read(ctx)
	if response, is := msg.(*jsonrpc.Response); is {
		t.last.Store(&response.Result)
	}
	return msg, err
}

func (s Server) list(ctx context.Context) ([]definition, error) {
	conn, err := s.connect(ctx)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithTimeout(ctx, 5*patience) // a launcher may have to download the server
	defer stop()
	t := &tap{Connection: conn}
	client := mcp.NewClient(&mcp.Implementation{Name: "av", Version: agentvector.Version()}, &mcp.ClientOptions{Capabilities: new(mcp.ClientCapabilities)})
	session, err := client.Connect(ctx, t, nil)
	if err != nil {
		return nil, fmt.Errorf("the server did not start a session: %w", err)
	}
	defer session.Close()
	return readList(func(cursor string) (json.RawMessage, error) {
		if _, err := session.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor}); err != nil {
			return nil, err
		}
		return *t.last.Load(), nil
	})
}

// declare writes the entry in tools for the definitions of one name.
func (s Server) declare(definitions []definition) (string, error) {
	d := definitions[0]
	schema := get[object](d.fields, "inputSchema")
	properties := get[object](schema, "properties")
	switch kind := s.kind(d.name); {
	case len(definitions) > 1:
		return "", errors.New("the server lists it twice")
	case d.name == "" || !kernel.ValidName(kind) || redact.InName(kind) || reserved(d.name):
		return "", errors.New("a kind cannot have its name")
	case properties[pinArgument] != nil:
		return "", errors.New("it has an argument named " + pinArgument)
	case len(properties) == 0 && (get[bool](schema, "additionalProperties") || get[object](schema, "additionalProperties") != nil || choiceOf(schema) != nil || schema["$ref"] != nil || schema["allOf"] != nil):
		return "", errors.New("its schema does not list its arguments")
	}

	// A tool's name chooses between the two cautious risks. Its hints can only raise that.
	hints, why := get[object](d.fields, "annotations"), ""
	switch {
	case !toolcall.Reads(d.name):
		why = "its name does not say that it only reads"
	case hints["destructiveHint"] == true || hints["readOnlyHint"] == false:
		why = "the server says that it changes things"
	}
	changes := why != ""
	if !changes && hints["openWorldHint"] == true {
		why = "the server says that it reaches the outside world"
	}
	local := !s.remote() && !slices.ContainsFunc(slices.Collect(maps.Keys(properties)), func(key string) bool { return toolcall.Has(key, "owner bucket") })

	var args, claims strings.Builder
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		arg := argumentOf(d.name, name, properties[name], local, changes)
		arg.optional = arg.optional || !slices.Contains(get[[]any](schema, "required"), any(name))
		fmt.Fprintf(&args, "      %s: %s\n", scalar(name), arg)
		if arg.opaque && why == "" {
			why = "an argument may hold a command or a path that its type does not show"
		}
		if arg.access == "write" && why == "" {
			why = "an argument says where to write"
		}
		if arg.access != "" && arg.optional {
			fmt.Fprintf(&claims, "      - {risk: high, because: the server chooses the path, when: {%s: {given: false}}}\n", scalar(name))
		}
	}

	var out strings.Builder
	if says := comment(get[string](d.fields, "description")); says != "" {
		fmt.Fprintf(&out, "  # It says: %s\n", says)
	}
	fmt.Fprintf(&out, "  %s:\n", scalar(s.kind(d.name)))
	if why == "" {
		out.WriteString("    risk: medium # its name says that it only reads\n")
	} else {
		fmt.Fprintf(&out, "    risk: high # %s\n", why)
	}
	fmt.Fprintf(&out, "    args:\n%s      %s: digest\n    claims:\n%s", &args, pinArgument, &claims)
	fmt.Fprintf(&out, "      - risk: high\n        because: its definition has changed\n        when: {%s: {not: [%q]}}\n", pinArgument, d.digest)
	return out.String(), nil
}

// scalar writes text so that YAML reads it as that text.
func scalar(text string) string {
	plain := text != "" && unicode.IsLetter(rune(text[0])) && !slices.Contains(strings.Fields("null true false yes no on off y n"), strings.ToLower(text))
	if plain && !strings.ContainsFunc(text, func(r rune) bool { return !alphanumeric(r) && !strings.ContainsRune("._-", r) }) {
		return text
	}
	return strconv.QuoteToASCII(text)
}

// comment makes text one short line that neither YAML nor a terminal acts on.
func comment(text string) string {
	text = strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, redact.Tokens(text))
	return cli.Cut(strings.Join(strings.Fields(text), " "), 300)
}
