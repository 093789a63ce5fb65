package hooks

import (
	"github.com/agentvector/agentvector/cmd/internal/hooks/relay"
	"github.com/agentvector/agentvector/cmd/internal/toolcall"
	"github.com/agentvector/agentvector/internal/intake/spell"
)

// The hosts' names.
const (
	ClaudeCode = "claude-code"
	Codex      = "codex"
	Gemini     = "gemini"
	Cursor     = "cursor"
	OpenClaw   = "openclaw"
)

// Host is an agent host, and what a hook can do there.
type Host struct {
	// Name is what av hook takes, and the actor of the host's calls.
	Name string
	// Asks is set if an escalation can be put to the person at the host's own prompt.
	Asks bool
	// Tokens is set if the host reveals what its model uses.
	Tokens bool
	// Ends is set if a hook can end the agent's run. Elsewhere a halt only denies each call.
	Ends bool

	events map[string]phase
	tools  func() toolbox
	keys   keys
	// unchecked is set if the host does not document its tools' arguments, so that a tool with others escalates.
	unchecked bool
	reply     func(*event, answer) relay.Reply
	noted     string // what to print for an event that asks for no decision
}

// keys are the host's own names for the arguments that move or narrow a call. A tool may ignore an
// argument that it does not know, so under another host's name each is judged both with and without.
type keys struct{ workdir, place, glob, fileType string }

var hosts = []Host{{
	Name: ClaudeCode, Asks: true, Tokens: true, Ends: true, events: claudeEvents, tools: claudeTools, reply: claudeReply,
	keys: keys{place: "path", glob: "glob", fileType: "type"},
}, {
	Name: Codex, Tokens: true, events: claudeEvents, tools: codexTools, reply: codexReply,
	keys: keys{workdir: "workdir"},
}, {
	Name: Gemini, Tokens: true, Ends: true, events: geminiEvents, tools: geminiTools, reply: geminiReply,
	keys: keys{workdir: "dir_path", place: "dir_path", glob: "include_pattern"},
}, {
	Name: Cursor, events: cursorEvents, tools: cursorTools, reply: cursorReply, unchecked: true, noted: "{}\n",
	keys: keys{workdir: "working_directory", place: "path", glob: "glob", fileType: "type"},
}, {
	Name: OpenClaw, Asks: true, Tokens: true, events: openClawEvents, tools: openClawTools, reply: openClawReply, unchecked: true,
	keys: keys{workdir: "workdir", place: "path", glob: "glob"},
}}

// Names returns the hosts'.
func Names() (names []string) {
	for _, h := range hosts {
		names = append(names, h.Name)
	}
	return names
}

// Named returns a Host, or says which there are. Claude Code's name may be "claude".
func Named(name string) (*Host, error) {
	for i, h := range hosts {
		if h.Name == name || name == "claude" && h.Name == ClaudeCode {
			return &hosts[i], nil
		}
	}
	return nil, spell.Unknown("host", name, Names())
}

// say is the Reply that prints a verdict.
func say(verdict object) relay.Reply {
	return relay.Reply{Stdout: encode(verdict) + "\n"}
}

// encode writes what was decoded from JSON, or is made of the same types, with its keys in order.
func encode(v any) string {
	text, err := toolcall.Canonical(v)
	if err != nil {
		panic(err)
	}
	return text
}
