package confine

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/agentvector/agentvector/internal/intake/hostfiles"
	"github.com/agentvector/agentvector/internal/intake/hosts"
)

// agent is what an agent host needs beyond a policy's boundary. Paths that
// begin with ~ are in the home, and the others in the state directory.
type agent struct {
	name     string
	programs []string
	folder   string // the state directory's usual name
	// logins are protected by the policy, and opened for this agent alone.
	logins []string
	// settings can switch the hook off, so they can be neither changed nor made, even one that is a login too.
	settings []string
	// code would run in the agent's next session, which may not be confined. It cannot be changed or made either.
	code    []string
	hosts   []string
	urlVars []string
	keyVars []string
}

func agents() []agent {
	return []agent{{
		name: "claude-code", programs: []string{"claude", "claude-code"}, folder: hostfiles.Claude,
		logins: []string{".credentials.json", "~/.claude.json"}, settings: []string{"settings.json", "settings.local.json"},
		code:    []string{"hooks", "plugins", "skills", "agents", "commands", "local"},
		hosts:   []string{"api.anthropic.com", "console.anthropic.com", "platform.claude.com", "claude.ai"},
		urlVars: []string{"ANTHROPIC_BASE_URL"}, keyVars: []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"},
	}, {
		name: "codex", programs: []string{"codex"}, folder: hostfiles.Codex,
		logins: []string{"auth.json"}, settings: []string{"hooks.json", "config.toml", ".env"}, code: []string{"hooks", "plugins", "rules"},
		hosts:   []string{"api.openai.com", "auth.openai.com", "chatgpt.com"},
		urlVars: []string{"OPENAI_BASE_URL"}, keyVars: []string{"OPENAI_API_KEY", "CODEX_API_KEY"},
	}, {
		name: "gemini", programs: []string{"gemini", "gemini-cli"}, folder: hostfiles.Gemini,
		logins: []string{"oauth_creds.json", ".env"}, settings: []string{"settings.json", "trustedFolders.json", ".env"},
		code:    []string{"hooks", "extensions", "commands", "policies"},
		hosts:   []string{"generativelanguage.googleapis.com", "cloudcode-pa.googleapis.com", "oauth2.googleapis.com"},
		urlVars: []string{"GOOGLE_GEMINI_BASE_URL"}, keyVars: []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"},
	}, {
		name: "cursor", programs: []string{"cursor-agent"}, folder: hostfiles.Cursor,
		logins: []string{"~/.config/cursor/auth.json"}, settings: []string{"hooks.json"}, code: []string{"hooks", "mcp.json", "extensions"},
		hosts: []string{"*.cursor.sh"}, keyVars: []string{"CURSOR_API_KEY"},
	}, {
		name: "openclaw", programs: []string{"openclaw"}, folder: hostfiles.OpenClaw,
		logins: []string{"credentials", ".env"}, settings: []string{"openclaw.json", "agentvector", ".env"}, code: []string{"hooks", "extensions"},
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
	return hostfiles.User(a.folder, name)
}

// gateways returns each HOST:PORT that the user has pointed the agent at. The host's other ports are not the model's.
func (a agent) gateways() (all []string) {
	for _, name := range a.urlVars {
		if u, host, err := hosts.Parse(os.Getenv(name)); err == nil && host != "" {
			all = append(all, net.JoinHostPort(host, cmp.Or(u.Port(), usualPort(u.Scheme))))
		}
	}
	return all
}

// localPorts returns those of the gateways that a client looks for on the sandbox's own loopback, past the proxy.
func (a agent) localPorts() (ports []uint) {
	for _, gateway := range a.gateways() {
		host, text, _ := net.SplitHostPort(gateway)
		if port, err := strconv.ParseUint(text, 10, 16); err == nil && port >= 1024 && (host == "localhost" || host == "127.0.0.1") {
			ports = append(ports, uint(port))
		}
	}
	return ports
}
