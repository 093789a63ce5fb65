package confine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/internal/intake/hosts"
)

// agent is what an agent host needs beyond a policy's boundary. Paths that
// begin with ~ are in the home, and the others in the state directory.
type agent struct {
	name     string
	programs []string
	state    string
	stateVar string // moves the state directory
	// logins are protected by the policy, and opened for this agent alone.
	logins []string
	// settings can switch the hook off, so they can be neither changed nor made.
	settings []string
	// code would run in the agent's next session, which may not be confined.
	code    []string
	hosts   []string
	urlVars []string
	keyVars []string
}

func agents() []agent {
	return []agent{{
		name: "claude-code", programs: []string{"claude", "claude-code"}, state: "~/.claude", stateVar: "CLAUDE_CONFIG_DIR",
		logins: []string{".credentials.json", "~/.claude.json"}, settings: []string{"settings.json", "settings.local.json"},
		code:    []string{"hooks", "plugins", "skills", "agents", "commands", "local"},
		hosts:   []string{"api.anthropic.com", "console.anthropic.com", "platform.claude.com", "claude.ai"},
		urlVars: []string{"ANTHROPIC_BASE_URL"}, keyVars: []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"},
	}, {
		name: "codex", programs: []string{"codex"}, state: "~/.codex", stateVar: "CODEX_HOME",
		logins: []string{"auth.json"}, settings: []string{"hooks.json", "config.toml"}, code: []string{"hooks", "plugins", "rules"},
		hosts:   []string{"api.openai.com", "auth.openai.com", "chatgpt.com"},
		urlVars: []string{"OPENAI_BASE_URL"}, keyVars: []string{"OPENAI_API_KEY", "CODEX_API_KEY"},
	}, {
		name: "gemini", programs: []string{"gemini", "gemini-cli"}, state: "~/.gemini",
		logins: []string{"oauth_creds.json", ".env"}, settings: []string{"settings.json", "trustedFolders.json"},
		code:    []string{"hooks", "extensions", "commands", "policies"},
		hosts:   []string{"generativelanguage.googleapis.com", "cloudcode-pa.googleapis.com", "oauth2.googleapis.com"},
		urlVars: []string{"GOOGLE_GEMINI_BASE_URL"}, keyVars: []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"},
	}, {
		name: "cursor", programs: []string{"cursor-agent"}, state: "~/.cursor",
		logins: []string{"~/.config/cursor/auth.json"}, settings: []string{"hooks.json"}, code: []string{"hooks", "mcp.json", "extensions"},
		hosts: []string{"*.cursor.sh"}, keyVars: []string{"CURSOR_API_KEY"},
	}, {
		name: "openclaw", programs: []string{"openclaw"}, state: "~/.openclaw", stateVar: "OPENCLAW_STATE_DIR",
		logins: []string{"credentials", ".env"}, settings: []string{"openclaw.json", "agentvector"}, code: []string{"hooks", "extensions"},
		hosts:   []string{"api.anthropic.com", "api.openai.com", "generativelanguage.googleapis.com", "openrouter.ai"},
		keyVars: []string{"ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY", "OPENROUTER_API_KEY"},
	}}
}

// chooseAgents returns the agents to provide for, and whether that is the one that will run.
// A command that is none of them may start any, and gets what each needs but its login.
func chooseAgents(o Options) (chosen []agent, known bool, err error) {
	all := agents()
	if o.Agent == "none" {
		return nil, false, nil
	}
	if o.Agent != "" {
		if all = slices.DeleteFunc(all, func(a agent) bool { return a.name != o.Agent }); len(all) == 0 {
			return nil, false, fmt.Errorf("%q is no agent; --agent takes claude-code, codex, gemini, cursor, openclaw or none", o.Agent)
		}
		return all, true, nil
	}
	for _, word := range o.Command {
		program, _, _ := strings.Cut(filepath.Base(word), "@")
		if i := slices.IndexFunc(all, func(a agent) bool { return slices.Contains(a.programs, program) }); i >= 0 {
			return all[i : i+1], true, nil
		}
		if !slices.Contains([]string{"npx", "bunx", "env", "nice", "nohup"}, program) && !strings.HasPrefix(word, "-") && !strings.Contains(word, "=") {
			break
		}
	}
	return all, false, nil
}

func (a agent) path(home, name string) string {
	if rest, ok := strings.CutPrefix(name, "~"); ok {
		return filepath.Join(home, rest)
	}
	if moved := os.Getenv(a.stateVar); filepath.IsAbs(moved) {
		return filepath.Join(moved, name)
	}
	return filepath.Join(a.path(home, a.state), name)
}

// modelHosts includes a gateway that the user has pointed the agent at.
func (a agent) modelHosts() []string {
	all := slices.Clone(a.hosts)
	for _, name := range a.urlVars {
		if _, host, err := hosts.Parse(os.Getenv(name)); err == nil && host != "" {
			all = append(all, host)
		}
	}
	return all
}
