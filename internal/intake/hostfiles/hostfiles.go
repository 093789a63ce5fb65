// Package hostfiles says where the agent hosts keep the settings that load a hook, or switch it off.
package hostfiles

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentvector/agentvector/internal/intake/paths"
)

// The folders that the hosts have in a home and in a project.
const (
	Claude   = ".claude"
	Codex    = ".codex"
	Gemini   = ".gemini"
	Cursor   = ".cursor"
	OpenClaw = ".openclaw"
)

// usual are the files that the floor guards by name, wherever they are.
var usual = [][2]string{
	{Claude, "settings.json"}, {Claude, "settings.local.json"},
	{Codex, "hooks.json"}, {Codex, "config.toml"}, {Codex, ".env"},
	{Gemini, "settings.json"}, {Gemini, "trustedFolders.json"}, {Gemini, ".env"},
	{Cursor, "hooks.json"},
	{OpenClaw, "openclaw.json"}, {OpenClaw, "agentvector"}, {OpenClaw, ".env"},
}

// Usual returns the end of each guarded file's name, in lower case.
func Usual() []string {
	names := make([]string, len(usual))
	for i, u := range usual {
		names[i] = strings.ToLower(u[0] + "/" + u[1])
	}
	return names
}

// Hooks returns the files of a project into which av install writes.
func Hooks() []string {
	return []string{Claude + "/settings.local.json", Codex + "/hooks.json", Gemini + "/settings.json", Cursor + "/hooks.json"}
}

// moved returns the path in a variable, or "".
func moved(variable string) string {
	name, err := paths.Local.Expand(os.Getenv(variable))
	if err != nil || name == "" {
		return ""
	}
	name, _ = filepath.Abs(name)
	return name
}

// User returns where a file of a host's folder is for this user, in this environment.
func User(folder, name string) string {
	var home, dir, file string
	switch folder {
	case Claude:
		dir = moved("CLAUDE_CONFIG_DIR")
	case Codex:
		dir = moved("CODEX_HOME")
	case Gemini:
		if home = moved("GEMINI_CLI_HOME"); name == "trustedFolders.json" {
			file = moved("GEMINI_CLI_TRUSTED_FOLDERS_PATH")
		}
	case OpenClaw:
		if home, dir = moved("OPENCLAW_HOME"), moved("OPENCLAW_STATE_DIR"); name == "openclaw.json" {
			file = moved("OPENCLAW_CONFIG_PATH")
		}
	}
	return cmp.Or(file, filepath.Join(cmp.Or(dir, filepath.Join(cmp.Or(home, paths.Home()), folder)), name))
}

// GeminiSystem returns where the environment puts Gemini CLI's system settings and their defaults, or "".
func GeminiSystem() (settings, defaults string) {
	settings, defaults = moved("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), moved("GEMINI_CLI_SYSTEM_DEFAULTS_PATH")
	if defaults == "" && settings != "" {
		defaults = filepath.Join(filepath.Dir(settings), "system-defaults.json")
	}
	return settings, defaults
}

// Elsewhere returns the user's and the workspace's settings that a variable or a link has taken from their usual names.
func Elsewhere(workspace string) []string {
	var all []string
	if settings, defaults := GeminiSystem(); settings != "" {
		all = append(all, settings, defaults)
	} else if defaults != "" {
		all = append(all, defaults)
	}
	for _, u := range usual {
		files := []string{User(u[0], u[1])}
		if workspace != "" {
			files = append(files, filepath.Join(workspace, u[0], u[1]))
		}
		for _, file := range files {
			if target, err := Real(file); err == nil && !strings.HasSuffix(target, "/"+u[0]+"/"+u[1]) {
				all = append(all, file)
			}
		}
	}
	return all
}

// ClaudeConfig returns the file in which Claude Code keeps its account and its MCP servers.
func ClaudeConfig() string {
	return filepath.Join(cmp.Or(moved("CLAUDE_CONFIG_DIR"), paths.Home()), ".claude.json")
}

// MovedLogins returns the files with the hosts' credentials that a variable has taken from their usual places.
func MovedLogins() (all []string) {
	for _, l := range [][2]string{{Claude, ".credentials.json"}, {Claude, "backups"}, {Codex, "auth.json"}, {Gemini, "oauth_creds.json"}, {OpenClaw, "credentials"}} {
		if file := User(l[0], l[1]); file != filepath.Join(paths.Home(), l[0], l[1]) {
			all = append(all, file)
		}
	}
	if moved("CLAUDE_CONFIG_DIR") != "" {
		all = append(all, ClaudeConfig())
	}
	return all
}

// Real follows the links in an absolute name, which need not exist.
func Real(name string) (string, error) {
	r := paths.Resolver{Dir: "/"}
	found, err := r.Resolve(name)
	return found.Real, err
}
