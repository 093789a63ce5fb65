package confine

import (
	"cmp"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/agentvector/agentvector/cmd/internal/hooks"
	"github.com/agentvector/agentvector/internal/intake/hostfiles"
	"github.com/agentvector/agentvector/internal/intake/hosts"
)

// agent is what an agent host needs beyond a policy's boundary. Paths that
// begin with ~ are in the home, and relative ones in the state directory.
type agent struct {
	name     string
	programs []string
	folder   string // the state directory's usual name
	// logins are protected by the policy, and opened for this agent alone.
	logins []string
	// settings can switch the hook off, so they can be neither changed nor made, even one that is a login too.
	settings []string
	// code would run in the agent's next session, which may not be confined. It cannot be changed or made either.
	code []string
	// configs name programs too, but the agent must write them. It gets a copy of each that exists, and can make none.
	configs []string
	// scratch holds code that sessions outside are using, or copies of a config. The sandbox has its own, which is empty.
	scratch []string
	hosts   []string
	urlVars []string
	keyVars []string
}

func agents() []agent {
	return []agent{{
		name: hooks.ClaudeCode, programs: []string{"claude", "claude-code"}, folder: hostfiles.Claude,
		logins: []string{".credentials.json"}, settings: []string{"settings.json", "settings.local.json"},
		code:    []string{"hooks", "plugins", "skills", "agents", "commands", "local", "scripts"},
		configs: []string{hostfiles.ClaudeConfig(), ".config.json"}, scratch: []string{"shell-snapshots", "session-env", "backups"},
		hosts:   []string{"api.anthropic.com", "console.anthropic.com", "platform.claude.com", "claude.ai"},
		urlVars: []string{"ANTHROPIC_BASE_URL"}, keyVars: []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"},
	}, {
		name: hooks.Codex, programs: []string{"codex"}, folder: hostfiles.Codex,
		logins: []string{"auth.json"}, settings: []string{"hooks.json", "config.toml", ".env"}, code: []string{"hooks", "plugins", "rules"},
		scratch: []string{"shell_snapshots"},
		hosts:   []string{"api.openai.com", "auth.openai.com", "chatgpt.com"},
		urlVars: []string{"OPENAI_BASE_URL"}, keyVars: []string{"OPENAI_API_KEY", "CODEX_API_KEY"},
	}, {
		name: hooks.Gemini, programs: []string{"gemini", "gemini-cli"}, folder: hostfiles.Gemini,
		logins: []string{"oauth_creds.json", ".env"}, settings: []string{"settings.json", "trustedFolders.json", ".env"},
		code:    []string{"hooks", "extensions", "commands", "policies"},
		hosts:   []string{"generativelanguage.googleapis.com", "cloudcode-pa.googleapis.com", "oauth2.googleapis.com"},
		urlVars: []string{"GOOGLE_GEMINI_BASE_URL"}, keyVars: []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"},
	}, {
		name: hooks.Cursor, programs: []string{"cursor-agent"}, folder: hostfiles.Cursor,
		logins: []string{"~/.config/cursor/auth.json"}, settings: []string{"hooks.json"}, code: []string{"hooks", "mcp.json", "extensions"},
		hosts: []string{"*.cursor.sh"}, keyVars: []string{"CURSOR_API_KEY"},
	}, {
		name: hooks.OpenClaw, programs: []string{"openclaw"}, folder: hostfiles.OpenClaw,
		logins: []string{"credentials", ".env"}, settings: []string{"openclaw.json", "agentvector", ".env"}, code: []string{"hooks", "extensions"},
		hosts:   []string{"api.anthropic.com", "api.openai.com", "generativelanguage.googleapis.com", "openrouter.ai"},
		keyVars: []string{"ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY", "OPENROUTER_API_KEY"},
	}}
}

// chooseAgent returns the one that will run. Any other command gets the zero agent, which is given nothing.
func chooseAgent(o Options) (agent, error) {
	all := agents()
	if o.Agent != "" {
		host, err := hooks.Named(o.Agent)
		if err != nil {
			return agent{}, err
		}
		return all[slices.IndexFunc(all, func(a agent) bool { return a.name == host.Name })], nil
	}
	for _, word := range o.Command {
		if strings.HasPrefix(word, "-") || strings.Contains(word, "=") {
			continue
		}
		program, _, _ := strings.Cut(filepath.Base(word), "@")
		if i := slices.IndexFunc(all, func(a agent) bool { return slices.Contains(a.programs, program) }); i >= 0 {
			return all[i], nil
		}
		if !slices.Contains([]string{"npx", "bunx", "env", "nice", "nohup"}, program) {
			break
		}
	}
	return agent{}, nil
}

func (a agent) path(home, name string) string {
	if rest, ok := strings.CutPrefix(name, "~"); ok {
		return filepath.Join(home, rest)
	}
	if filepath.IsAbs(name) {
		return name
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
