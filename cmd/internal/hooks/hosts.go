package hooks

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/agentvector/agentvector/cmd/internal/hooks/relay"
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
	// unchecked is set if the host does not document its tools' arguments, so that a tool with others escalates.
	unchecked bool
	reply     func(*event, answer) relay.Reply
	noted     string // what to print for an event that asks for no decision
}

// Hosts are those that av hook knows.
var Hosts = []Host{
	{Name: claudeName, Asks: true, Tokens: true, Ends: true, events: claudeEvents, tools: claudeTools, reply: claudeReply},
	{Name: codexName, Tokens: true, events: claudeEvents, tools: codexTools, reply: codexReply},
	{Name: geminiName, Tokens: true, Ends: true, events: geminiEvents, tools: geminiTools, reply: geminiReply},
	{Name: cursorName, events: cursorEvents, tools: cursorTools, reply: cursorReply, unchecked: true, noted: "{}\n"},
	{Name: openClawName, Asks: true, Tokens: true, events: openClawEvents, tools: openClawTools, reply: openClawReply, unchecked: true},
}

// Named returns the Host with a name. Claude Code's may be "claude".
func Named(name string) (*Host, error) {
	var names []string
	for i := range Hosts {
		if Hosts[i].Name == name || name == "claude" && Hosts[i].Name == claudeName {
			return &Hosts[i], nil
		}
		names = append(names, Hosts[i].Name)
	}
	return nil, fmt.Errorf("%q is not a host; the hosts are %s", name, strings.Join(names, ", "))
}

// say is the Reply that prints a verdict.
func say(verdict object) relay.Reply {
	return relay.Reply{Stdout: encode(verdict) + "\n"}
}

// encode writes what was decoded from JSON, or is made of the same types, with its keys in order.
func encode(v any) string {
	var out strings.Builder
	e := json.NewEncoder(&out)
	e.SetEscapeHTML(false)
	if err := e.Encode(v); err != nil {
		panic(err)
	}
	return strings.TrimSuffix(out.String(), "\n")
}
