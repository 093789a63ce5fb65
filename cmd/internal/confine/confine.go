// Package confine runs a command inside a policy's boundary, which bubblewrap
// enforces. The confining process stays outside, and is the sandbox's only way to
// the store and the network. docs/confine.md says what is enforced.
package confine

// Options say what to run, and what to let through beyond the policy.
type Options struct {
	Command []string
	// Agent is the host whose state, login and model are let through, or "" to go by the command.
	Agent string
	// KeepEnv names variables that are passed on although they look like credentials.
	KeepEnv []string
	// Ports are those on this machine's loopback that the sandbox may reach.
	Ports []uint
	// OpenNetwork leaves the network as it is outside.
	OpenNetwork bool
	// Warn tells the user something while the command runs.
	Warn func(format string, args ...any)
}

// InitFlag makes av confine the first process of a sandbox, which calls Init.
const InitFlag = "as-init"

// Line is one thing that a sandbox would do.
type Line struct {
	Access string `json:"access"`
	What   string `json:"what"`
	Why    string `json:"why"`
}
