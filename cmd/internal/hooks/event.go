package hooks

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentvector/agentvector/cmd/internal/hooks/relay"
	"github.com/agentvector/agentvector/cmd/internal/toolcall"
	"github.com/agentvector/agentvector/internal/intake/redact"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// phase is when a host sends an event.
type phase int

const (
	before   phase = iota + 1 // a tool is about to run
	after                     // it has run
	modelled                  // the model has answered
	stopping                  // the agent has finished its turn
)

// event is a payload, in the terms that all hosts share.
type event struct {
	host  *Host
	via   string // the host whose settings named the hook, which Cursor makes another
	name  string
	phase phase
	raw   object

	session, call string
	agent         string // the sub-agent, if any
	delegates     bool   // the policy tells sub-agents from their host
	cwd           string
	tool          string
	input         object
	mcp           string // the tool's name as mcp.SERVER.TOOL, if it is a server's
	attended      bool   // the host would put a question to a person
	outcome       string // after a tool: ok, failed, or empty if it was stopped
}

// read understands a payload.
func read(name string, payload []byte) (*event, error) {
	host, err := Named(name)
	if err != nil {
		return nil, err
	}
	if len(payload) > relay.MaxPayload {
		return nil, relay.ErrTooLarge
	}
	raw, err := decode(bytes.TrimPrefix(payload, []byte("\ufeff")))
	if err != nil {
		return nil, fmt.Errorf("the host's payload was refused: %w", err)
	}
	e := &event{
		host: host, via: host.Name, raw: raw, name: raw.text("hook_event_name", "hook"), session: raw.text("session_id"),
		call: raw.text("tool_use_id"), cwd: raw.text("cwd"), tool: raw.text("tool_name"),
	}
	if host.Name == ClaudeCode && raw["cursor_version"] != nil { // Cursor runs Claude Code's hooks too
		e.host, _ = Named(Cursor)
	}
	if e.phase = e.host.events[e.name]; e.phase == 0 {
		return nil, fmt.Errorf("%q is not an event that av handles for %s", e.name, e.host.Name)
	}
	input := raw["tool_input"]
	switch e.host.Name {
	case ClaudeCode, Codex:
		e.readClaude()
	case Gemini:
		e.readGemini()
	case Cursor:
		input = e.readCursor()
	case OpenClaw:
		input = e.readOpenClaw()
	}
	if e.tool == "" && (e.phase == before || e.phase == after) {
		return nil, errors.New("the host's payload names no tool")
	}
	e.input = arguments(input)
	return e, nil
}

// Places returns the directories that a payload says the agent works in, the likeliest first.
func Places(host string, payload []byte) ([]string, error) {
	e, err := read(host, payload)
	if err != nil {
		return nil, err
	}
	places := append([]string{e.cwd}, e.raw.texts("workspace_roots")...)
	return slices.DeleteFunc(places, func(dir string) bool { return !strings.HasPrefix(dir, "/") }), nil
}

func (e *event) actor() string {
	if e.agent == "" || !e.delegates {
		return e.host.Name
	}
	return e.host.Name + laws.ChildMark + asName(strings.ReplaceAll(e.agent, ":", "-"))
}

func (e *event) labels() map[string]string {
	labels := map[string]string{}
	for key, value := range map[string]string{"session": e.session, "call": e.call, "tool": e.tool} {
		if value != "" {
			labels[key] = asName(value)
		}
	}
	return labels
}

// asName returns a text if it can be stored as a name, and otherwise its digest.
func asName(text string) string {
	if len(text) > 200 || !kernel.ValidName(text) || redact.InName(text) {
		return digest(text)
	}
	return text
}

// mcpName is what a server's tool is called in a policy. A server's name has no dot, so that mcp.a.* covers no other server.
func mcpName(server, tool string) string {
	return "mcp." + cmp.Or(strings.ReplaceAll(server, ".", "_"), "_") + "." + tool
}

// object is a JSON object whose numbers are exact.
type object map[string]any

// decode forgives invalid UTF-8, which a tool's output may hold.
func decode(text []byte) (object, error) {
	return toolcall.Decode(text, jsontext.AllowInvalidUTF8(true))
}

// arguments returns a tool's input as an object, which some hosts send as JSON in a string, and some tools lack.
func arguments(input any) object {
	switch input := input.(type) {
	case nil:
		return object{}
	case map[string]any:
		return input
	case string:
		if o, err := decode([]byte(input)); err == nil {
			return o
		}
	}
	return object{"input": input}
}

// text returns the first text that one of the keys has.
func (o object) text(keys ...string) string {
	for _, key := range keys {
		if text, _ := o[key].(string); text != "" {
			return text
		}
	}
	return ""
}

// texts returns every text that the keys have, alone or in a list, once each.
func (o object) texts(keys ...string) (all []string) {
	seen := map[string]bool{"": true}
	for _, key := range keys {
		items, isList := o[key].([]any)
		if !isList {
			items = []any{o[key]}
		}
		for _, item := range items {
			if text, _ := item.(string); !seen[text] {
				seen[text], all = true, append(all, text)
			}
		}
	}
	return all
}

func (o object) in(key string) object {
	inner, _ := o[key].(map[string]any)
	return inner
}

// set reports whether a key has any value but those that mean no.
func (o object) set(key string) bool { return o[key] != nil && o[key] != false && o[key] != "" }

// count adds up the whole numbers at some keys.
func (o object) count(keys ...string) (sum int64) {
	for _, key := range keys {
		number, _ := o[key].(json.Number)
		n, _ := number.Int64()
		sum = min(sum+min(max(n, 0), kernel.MaxInt), kernel.MaxInt)
	}
	return sum
}
