package hostcmd

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/net/http/httpguts"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/cmd/internal/mcpproxy"
	"github.com/agentvector/agentvector/internal/intake/policy"
	"github.com/agentvector/agentvector/kernel"
)

func (a app) mcp() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp [--draft] (--server-url URL | -- SERVER…)",
		Short: "Govern an MCP server's tools, as a proxy",
		Long: `Stand in for an MCP server on standard input and output, and decide each tool call,
resource read and prompt before the server sees it. Everything else passes through.`,
		Example: `  av mcp -- npx -y @modelcontextprotocol/server-filesystem .
  av mcp --server-url https://example.com/mcp --header-env Authorization=EXAMPLE_AUTH
  av mcp --draft -- npx -y @modelcontextprotocol/server-filesystem . > policy.yaml`,
		Args:              cli.AnyArgs(0, cli.Many),
		ValidArgsFunction: cli.Files(),
	}
	var (
		server            mcpproxy.Server
		actor, headerFile string
		headerVariables   []string
		draft             bool
	)
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	flags.StringVar(&server.URL, "server-url", "", "reach the MCP server at `URL`, over HTTP")
	flags.StringArrayVar(&headerVariables, "header-env", nil, "send a header whose value is in the environment, given as `HEADER=VARIABLE`")
	flags.StringVar(&headerFile, "header-file", "", "send the headers in `FILE`, one \"Name: value\" a line")
	flags.StringVar(&server.Name, "name", "", "the server's `NAME` in the kinds mcp.NAME.TOOL (default from its command or host)")
	flags.StringVar(&actor, "actor", "", "propose as this `ACTOR` (default mcp, or the token's holder)")
	flags.BoolVar(&draft, "draft", false, "print a policy for the server's tools, and exit")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		switch server.Command = args; {
		case len(args) == 0 && server.URL == "":
			return cli.Usagef(cmd, "give the MCP server's command after --, or its --server-url")
		case len(args) > 0 && server.URL != "":
			return cli.Usagef(cmd, "give the MCP server's command or its --server-url, not both")
		case len(args) > 0 && (headerFile != "" || headerVariables != nil):
			return errors.New("headers are for a server at a --server-url")
		case actor != "" && !kernel.ValidName(actor):
			return errors.New("the actor must be " + kernel.NameRule)
		}
		server.URL = cli.Conceal(server.URL) // its path or query may be a secret
		if server.Header, err = a.readHeaders(headerFile, headerVariables); err != nil {
			return err
		}
		if server, err = server.Checked(); err != nil {
			return err
		}
		if draft {
			text, err := mcpproxy.Draft(cmd.Context(), server)
			if err == nil {
				a.Done(map[string]string{"policy": text}, "%s", cli.Styled(strings.TrimSuffix(text, "\n")))
			}
			return err
		}
		service, err := a.Service()
		if err != nil {
			return err
		}
		if service.Token == "" {
			actor = cmp.Or(actor, "mcp")
		}
		return a.Open(cmd.Context(), func(k *agentvector.Kernel) error {
			memory, err := a.mcpMemory(service)
			if err != nil {
				return err
			}
			if store, err := a.Here(); err == nil && service.URLs == nil {
				defer a.Notify(cmd.Context(), k, store)()
			}
			// A client that goes away must not end the process before its receipts are recorded.
			// Nor may Ctrl-Z in the host suspend it: it may hold the store, which av approve then needs.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE, syscall.SIGTSTP)
			warn := func(format string, args ...any) { fmt.Fprintln(os.Stderr, cli.Clean(fmt.Sprintf(format, args...))) }
			return mcpproxy.Proxy{Kernel: k, Server: server, Actor: actor, Memory: memory, Warn: warn}.Run(cmd.Context(), os.Stdin, os.Stdout)
		})
	}
	return cmd
}

// mcpMemory is in the store, or for a service among the stores. Every policy protects both.
func (a app) mcpMemory(service agentvector.Service) (string, error) {
	if service.URLs == nil {
		dir, err := a.Here()
		return filepath.Join(dir, "mcp"), err
	}
	stores, err := policy.Stores()
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(strings.Join(service.URLs, ",")))
	return filepath.Join(stores, fmt.Sprintf("mcp-%x", sum[:8])), os.MkdirAll(stores, 0o700)
}

// readHeaders never quotes what it refuses, which may be a secret in the wrong place.
func (a app) readHeaders(file string, variables []string) (http.Header, error) {
	header := http.Header{}
	add := func(name, value string) bool {
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		header.Add(name, value)
		return value != "" && httpguts.ValidHeaderFieldName(name) && httpguts.ValidHeaderFieldValue(value)
	}
	for i, pair := range variables {
		if name, variable, _ := strings.Cut(pair, "="); !add(name, os.Getenv(variable)) {
			return nil, fmt.Errorf("--header-env number %d must be HEADER=VARIABLE, where the variable is set to one line of text", i+1)
		}
	}
	if file == "" {
		return header, nil
	}
	text, err := a.ReadText(file)
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		if name, value, _ := strings.Cut(line, ":"); line != "" && line[0] != '#' && !add(name, value) {
			return nil, fmt.Errorf("%s:%d: a header is written \"Name: value\"", file, i+1)
		}
	}
	return header, nil
}
