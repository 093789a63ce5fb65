// Package install puts av's hook into an agent host's settings, takes it out again, and tests that it guards.
package install

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/agentvector/agentvector/cmd/internal/hooks"
	"github.com/agentvector/agentvector/cmd/internal/install/jsonedit"
	"github.com/agentvector/agentvector/internal/intake/hostfiles"
)

const (
	// id names the hook, where a host wants a name, and the plugin.
	id = "agentvector"
	// timeout is well past av hook's own deadline, since some hosts run the tool when it expires.
	timeout = 30 * time.Second
)

// Host is a program that runs an agent.
type Host struct {
	Name, Title string

	folder, userFile string
	projectFile      string // "" if it has only the user's
	dialect          jsonedit.Dialect
	// gates are the events that can stop a call, and reports those that follow one.
	gates, reports []string
	next           string // what is left for the user to do after an install
}

const (
	claudeCode = hooks.ClaudeCode
	codex      = hooks.Codex
	gemini     = hooks.Gemini
	cursor     = hooks.Cursor
	openClaw   = hooks.OpenClaw
)

var hosts = []*Host{{
	Name: claudeCode, Title: "Claude Code",
	folder: hostfiles.Claude, userFile: "settings.json", projectFile: "settings.local.json",
	gates: []string{"PreToolUse"}, reports: []string{"PostToolUse", "PostToolUseFailure", "Stop"},
}, {
	Name: codex, Title: "Codex",
	folder: hostfiles.Codex, userFile: "hooks.json", projectFile: "hooks.json",
	gates: []string{"PreToolUse"}, reports: []string{"PostToolUse"},
	next: "Codex skips a new or changed hook until you trust it: start codex, trust the project, and trust the hooks in /hooks.",
}, {
	Name: gemini, Title: "Gemini CLI",
	folder: hostfiles.Gemini, userFile: "settings.json", projectFile: "settings.json", dialect: jsonedit.Comments,
	gates: []string{"BeforeTool"}, reports: []string{"AfterTool", "AfterModel"},
	next: "Gemini CLI loads no hooks in a folder that it does not trust: start gemini, and trust the workspace.",
}, {
	Name: cursor, Title: "Cursor",
	folder: hostfiles.Cursor, userFile: "hooks.json", projectFile: "hooks.json", dialect: jsonedit.TrailingCommas,
	gates: []string{"preToolUse", "beforeReadFile"}, reports: []string{"postToolUse", "postToolUseFailure"},
	next: "Cursor runs a project's hooks only in a workspace that you have trusted.",
}, {
	Name: openClaw, Title: "OpenClaw",
	folder: hostfiles.OpenClaw, userFile: "openclaw.json", dialect: jsonedit.JSON5,
	next: "OpenClaw loads plugins when it starts: run openclaw gateway restart.",
}}

// Named returns a host, or says which there are.
func Named(name string) (*Host, error) {
	known, err := hooks.Named(name)
	if err != nil {
		return nil, err
	}
	return hosts[slices.IndexFunc(hosts, func(h *Host) bool { return h.Name == known.Name })], nil
}

func (h *Host) answersTo(name string) bool {
	known, err := hooks.Named(name)
	return err == nil && known.Name == h.Name
}

// Settings returns the file that holds the hook for a project, or for the user if project is "".
func (h *Host) Settings(project string) string {
	if project == "" || h.projectFile == "" {
		return hostfiles.User(h.folder, h.userFile)
	}
	return filepath.Join(project, h.folder, h.projectFile)
}
