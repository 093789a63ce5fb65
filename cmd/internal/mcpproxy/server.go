package mcpproxy

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Server says how to reach an MCP server: by its Command, or at its URL.
type Server struct {
	// Name is the SERVER in the kinds mcp.SERVER.TOOL.
	Name    string
	Command []string
	URL     string
	Header  http.Header
}

const maxName = 64

// Checked returns the Server with a Name, or what is wrong with it.
func (s Server) Checked() (Server, error) {
	u, err := url.Parse(s.URL)
	switch {
	case s.URL == "":
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return s, errors.New("the server's URL must begin with https:// or http://")
	case u.User != nil:
		return s, errors.New("the server's URL holds a user or a password; give an Authorization header with --header-env or --header-file")
	case u.Scheme == "http" && len(s.Header) > 0 && s.remote():
		return s, errors.New("the headers would cross the network in the clear; use https://")
	}
	// What a server calls itself is its own claim, and would let it choose its rules.
	if s.Name == "" && s.URL != "" {
		s.Name = nameFrom(u.Hostname())
	} else if s.Name == "" {
		s.Name = commandName(s.Command)
	}
	if s.Name == "" || len(s.Name) > maxName || strings.ContainsFunc(s.Name, func(r rune) bool { return !alphanumeric(r) && r != '-' && r != '_' }) {
		return s, fmt.Errorf("give the server a --name of 1 to %d letters, digits, - and _", maxName)
	}
	return s, nil
}

func (s Server) kind(tool string) string { return "mcp." + s.Name + "." + tool }

// remote reports whether the server is on another machine.
func (s Server) remote() bool {
	u, err := url.Parse(s.URL)
	if s.URL == "" || err != nil {
		return false
	}
	address, _ := netip.ParseAddr(u.Hostname())
	return u.Hostname() != "localhost" && !address.IsLoopback()
}

// commandName finds the program or package behind the launchers.
func commandName(command []string) string {
	launchers := strings.Fields("env npx bunx pnpm yarn npm dlx exec node bun deno tsx uv uvx pipx python go run tool docker podman java sh bash")
	for _, word := range command {
		launcher := slices.Contains(launchers, strings.TrimRight(filepath.Base(word), "0123456789."))
		if launcher || strings.HasPrefix(word, "-") || strings.Contains(word, "=") || word == strings.ToUpper(word) {
			continue
		}
		for _, part := range slices.Backward(strings.Split(word, "/")) {
			if end := strings.IndexAny(part, "@:."); end > 0 {
				part = part[:end]
			}
			if name := nameFrom(part); name != "" {
				return name
			}
		}
	}
	return ""
}

// nameFrom drops the words that every server has.
func nameFrom(text string) string {
	common := strings.Fields("mcp server index main cli dist build bin src lib api www")
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !alphanumeric(r) })
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return slices.Contains(common, word) }), "-")
}

func alphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// dirs returns the working directory, and then those that the command names.
func (s Server) dirs() []string {
	here, _ := os.Getwd() // without one, intake starts from the workspace
	dirs := []string{here}
	for _, word := range s.Command {
		if _, value, isOption := strings.Cut(word, "="); isOption {
			word = value
		}
		if dir, err := filepath.Abs(expand(word)); err == nil && isDir(word) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func (s Server) connect(ctx context.Context) (mcp.Connection, error) {
	if s.URL != "" {
		return dial(ctx, s)
	}
	cmd := exec.Command(s.Command[0], s.Command[1:]...)
	cmd.Stderr = os.Stderr
	// With the proxy's token, the server could write the receipts for its own calls.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "AV_TOKEN=") })
	conn, err := (&mcp.CommandTransport{Command: cmd}).Connect(ctx)
	if err != nil {
		return nil, fmt.Errorf("starting the server: %w", err)
	}
	return conn, nil
}
