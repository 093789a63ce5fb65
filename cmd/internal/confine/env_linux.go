package confine

import (
	"os"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/internal/intake/redact"
)

// environment returns the command's, and the names of the variables that are kept from it.
func (p *plan) environment() (env, withheld []string) {
	keep := slices.Concat(p.KeepEnv, p.agent.keyVars, p.agent.urlVars)
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		switch {
		case name == "AV_STORE", name == "AV_URL", name == "TMPDIR", isProxy(name) && !p.OpenNetwork:
		case name == "AV_TOKEN", !slices.Contains(keep, name) && (leadsOut(name) || isCredential(name, value)):
			withheld = append(withheld, name)
		default:
			env = append(env, entry)
		}
	}
	env = slices.Concat(env, p.gitEnvironment(), p.cacheEnv)
	tmp := "/tmp"
	if _, m := p.at(resolved(os.TempDir())); m.access == writable || m.access == private {
		tmp = os.TempDir()
	}
	return append(env, "AV_STORE="+p.store, "TMPDIR="+tmp), withheld
}

func isProxy(name string) bool {
	return slices.Contains([]string{"http_proxy", "https_proxy", "all_proxy", "no_proxy", "npm_config_proxy", "npm_config_https_proxy"}, strings.ToLower(name))
}

// leadsOut reports whether a variable names a socket that the sandbox lacks, so that a tool does without it.
func leadsOut(name string) bool {
	return slices.Contains([]string{"SSH_AUTH_SOCK", "GPG_AGENT_INFO", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "DISPLAY", "WAYLAND_DISPLAY", "DOCKER_HOST", "TMUX"}, name)
}

func isCredential(name, value string) bool {
	if strings.HasPrefix(name, "GIT_CONFIG_") { // Git does not start with one of its numbered settings missing
		return redact.Tokens(value) != value
	}
	_, secrets := redact.Text(name + "=" + value)
	return secrets != nil
}

// proxyEnvironment points tools at the proxy. The sandbox's own loopback needs none.
func proxyEnvironment(address string) []string {
	const direct = "localhost,127.0.0.1,::1"
	url := "http://" + address
	return []string{"HTTP_PROXY=" + url, "http_proxy=" + url, "HTTPS_PROXY=" + url, "https_proxy=" + url,
		"NO_PROXY=" + direct, "no_proxy=" + direct, "NODE_USE_ENV_PROXY=1"}
}
