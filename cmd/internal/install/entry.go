package install

import (
	"slices"

	"github.com/agentvector/agentvector/cmd/internal/install/jsonedit"
)

// handler is a command in a host's settings.
type handler struct {
	Name       string `json:"name,omitempty"`
	Type       string `json:"type,omitempty"`
	Command    string `json:"command"`
	Timeout    int64  `json:"timeout"`
	OnFailure  string `json:"onFailure,omitempty"`
	FailClosed bool   `json:"failClosed,omitzero"`
}

// group is how every host but Cursor lists handlers.
type group struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

func (h *Host) events() []string { return slices.Concat(h.gates, h.reports) }

// handler fails closed only at a gate. After a call there is nothing to stop, and a Stop that blocks keeps the agent going.
//
// Claude Code could run av without a shell, but then only its newest versions block when av is missing.
func (h *Host) handler(k Hook, event string) handler {
	gate := slices.Contains(h.gates, event)
	entry := handler{Type: "command", Command: k.line(h), Timeout: int64(timeout.Seconds())}
	if gate && h.Name != cursor {
		entry.Command += orBlock
	}
	switch {
	case h.Name == claudeCode && gate:
		entry.OnFailure = "block"
	case h.Name == gemini:
		entry.Name, entry.Timeout = id, timeout.Milliseconds()
	case h.Name == cursor:
		entry.Type, entry.FailClosed = "", gate
	}
	return entry
}

// entry is a handler of ours that a file holds.
type entry struct {
	Hook
	node, group *jsonedit.Node // the same, for Cursor
	place       [2]int         // of the group, and in it
}

func (h *Host) entries(root *jsonedit.Node, event string) (found []entry) {
	for i, group := range root.Get("hooks", event).Elements() {
		handlers := group.Get("hooks").Elements()
		if h.Name == cursor {
			handlers = []*jsonedit.Node{group}
		}
		for j, node := range handlers {
			command := node.Get("command").Text()
			words := firstCommand(command)
			if args := node.Get("args"); args != nil {
				words = append([]string{command}, texts(args.Value())...)
			}
			if k, ok := hookIn(words, h); ok {
				found = append(found, entry{k, node, group, [2]int{i, j}})
			}
		}
	}
	return found
}

// seesAll reports whether the host runs the entry for every tool.
func (e entry) seesAll() bool {
	return slices.Contains([]string{"", "*", ".*"}, e.group.Get("matcher").Text())
}

// outermost is what to remove with the entry: its group, unless that has other hooks.
func (e entry) outermost() *jsonedit.Node {
	if len(e.group.Get("hooks").Elements()) > 1 {
		return e.node
	}
	return e.group
}

// addEntries leaves one entry for each event. One that is there keeps its place, by which Codex knows it and the hooks after it.
func (h *Host) addEntries(s *settings, k Hook) {
	if h.Name == cursor && s.Root.Get("version") == nil {
		s.undo.Version, s.undo.HadHooks = true, s.Root.Get("hooks") != nil
		s.put(1, "version")
	}
	for _, event := range h.events() {
		want := h.handler(k, event)
		for i := range slices.Backward(h.entries(s.Root, event)) {
			if e := h.entries(s.Root, event)[i]; i > 0 || !e.seesAll() {
				s.Remove(e.outermost())
			}
		}
		switch found := h.entries(s.Root, event); {
		case len(found) > 0:
			s.Set(found[0].node, want)
		case h.Name == cursor:
			s.append(want, "hooks", event)
		case h.Name == gemini && event != "AfterModel":
			s.append(group{".*", []handler{want}}, "hooks", event)
		default:
			s.append(group{"", []handler{want}}, "hooks", event)
		}
	}
}

func (h *Host) removeEntries(s *settings) {
	for _, event := range slices.Backward(h.events()) {
		for i := range slices.Backward(h.entries(s.Root, event)) {
			s.Remove(h.entries(s.Root, event)[i].outermost())
			s.prune("hooks", event)
		}
	}
	// Hooks that were added since, to a file that had none, need the version too.
	needed := s.Root.Get("hooks") != nil && !s.undo.HadHooks
	if version := s.Root.Get("version"); s.undo.Version && version != nil && !needed {
		s.Remove(version)
		s.prune()
	}
}

// texts returns the strings in a list.
func texts(list any) (all []string) {
	items, _ := list.([]any)
	for _, item := range items {
		if text, ok := item.(string); ok {
			all = append(all, text)
		}
	}
	return all
}
