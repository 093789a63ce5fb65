package cmd_test

import (
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/agentvector/agentvector/cmd/internal/av"
	"github.com/agentvector/agentvector/cmd/internal/avreplay"
	"github.com/agentvector/agentvector/cmd/internal/cli"
)

var programs = map[string]func() *cli.App{"av": av.New, "avreplay": avreplay.New}

// helpWidth is the longest line of a command's description.
const helpWidth = 110

func eachCommand(visit func(*cobra.Command)) {
	var walk func(*cobra.Command)
	walk = func(cmd *cobra.Command) {
		visit(cmd)
		for _, sub := range cmd.Commands() {
			walk(sub)
		}
	}
	walk(av.New().Root)
	walk(avreplay.New().Root)
}

// parse takes a command line as far as a new program would before running it.
func parse(words ...string) (*cobra.Command, error) {
	root := programs[words[0]]().Root
	cmd, _, err := root.Find(words[1:])
	if err != nil {
		return nil, err
	}
	if !cmd.HasSubCommands() {
		cmd.RunE = func(*cobra.Command, []string) error { return nil }
	}
	root.SetArgs(words[1:])
	return cmd, root.Execute()
}

// TestEveryCommandKeepsTheRules holds both programs to the rules in docs/cli.md.
func TestEveryCommandKeepsTheRules(t *testing.T) {
	manual, err := os.ReadFile("../docs/cli.md")
	check(t, err)
	eachCommand(func(cmd *cobra.Command) {
		t.Run(cmd.CommandPath(), func(t *testing.T) {
			if !regexp.MustCompile(`^[A-Z].{0,85}[^.]$`).MatchString(cmd.Short) {
				t.Errorf("its summary must be one short line with a capital and no full stop: %q", cmd.Short)
			}
			for line := range strings.SplitSeq(cmd.Long, "\n") {
				if len(line) > helpWidth {
					t.Errorf("this line of its help is over %d bytes: %s", helpWidth, line)
				}
			}
			if cmd.Args == nil || cmd.RunE == nil || cmd.HasParent() && cmd.PersistentPreRunE != nil {
				t.Fatal("it needs Args and RunE, and must leave PersistentPreRunE to the root")
			}
			checkRefusals(t, cmd)
			if !cmd.HasSubCommands() && !cmd.Hidden {
				checkExamples(t, cmd)
				row := "(?m)^\\| (.*, )?`" + cmd.Parent().CommandPath() + " ([^|]*`)?" + cmd.Name() + "[ `]"
				if !regexp.MustCompile(row).Match(manual) {
					t.Error("the table in docs/cli.md lacks it")
				}
			}
		})
	})
}

func checkRefusals(t *testing.T, cmd *cobra.Command) {
	path := strings.Fields(cmd.CommandPath())
	refusals := map[string][]string{`unknown flag "--stoer"; did you mean "--store"?`: {"--stoer"}}
	if cmd.HasSubCommands() {
		refusals[`unknown command "zzz"`] = []string{"zzz", "--policy", "p.yaml"}
	} else {
		args := []string{"--store", ""}
		for len(args) < 5 && cmd.ValidateArgs(args[2:]) != nil {
			args = append(args, "x")
		}
		refusals["--store is empty"] = args
	}
	for want, args := range refusals {
		_, err := parse(slices.Concat(path, args)...)
		if cmd.Name() == "hook" { // whose host takes any other status for an allow
			if !errors.Is(err, cli.Denied) {
				t.Errorf("with %q it gives %v, want the exit status 2", args, err)
			}
		} else if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), cmd.CommandPath()+" --help") {
			t.Errorf("with %q it gives %v, want %s and a pointer to its help", args, err, want)
		}
	}
}

// checkExamples parses each example, and runs none.
func checkExamples(t *testing.T, cmd *cobra.Command) {
	script, err := syntax.NewParser().Parse(strings.NewReader(cmd.Example), "")
	check(t, err)
	shown := false
	for node := range syntax.Preorder(script) {
		if call, ok := node.(*syntax.CallExpr); ok && programs[call.Args[0].Lit()] != nil {
			words, err := expand.Fields(nil, call.Args...)
			check(t, err)
			found, err := parse(words...)
			if err != nil {
				t.Fatalf("its example %q is refused: %v", words, err)
			}
			shown = shown || found.CommandPath() == cmd.CommandPath()
		}
	}
	if !shown {
		t.Error("its help has no example of it")
	}
}

func TestAFlagMeansOneThing(t *testing.T) {
	type meaning struct{ command, takes, short string }
	first := map[string]meaning{}
	eachCommand(func(cmd *cobra.Command) {
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			m := meaning{cmd.CommandPath(), cli.Takes(f), f.Shorthand}
			if f.Name == "at" { // a moment, which a log can also give by an Event
				m.takes = strings.NewReplacer("SEQ|TIME", "TIME", "SEQ", "TIME").Replace(m.takes)
			}
			if m.takes != strings.ToUpper(m.takes) || strings.ToLower(f.Name) != f.Name || strings.HasSuffix(f.Usage, ".") {
				t.Errorf("%s --%s: its help must name its value as a `WORD`, and end with no full stop", m.command, f.Name)
			}
			if instead := map[string]string{"output": "out", "ttl": "for", "plan": "dry-run", "format": "json", "limit": "last", "comment": "note"}[f.Name]; instead != "" {
				t.Errorf("%s --%s: other commands call that --%s", m.command, f.Name, instead)
			}
			if was, seen := first[f.Name]; !seen {
				first[f.Name] = m
			} else if was.takes != m.takes || was.short != m.short {
				t.Errorf("--%s differs between two commands: %+v and %+v", f.Name, was, m)
			}
		})
	})
}

func TestCommandsLeaveThePlumbingToCLI(t *testing.T) {
	sources, err := doublestar.FilepathGlob("internal/{av,avreplay}/**/*.go", doublestar.WithFailOnPatternNotExist())
	check(t, err)
	instead := map[string]string{
		"fmt.Print": "App.Linef or App.Object", "os.Exit(": "an error, or a cli.Exit", "os.Open(": "App.Read, which takes -",
		".MarkFlag": "cli.Require or cli.Exclusive", "Flags().Duration": "cli.DurationVar",
	}
	for _, name := range sources {
		text, err := os.ReadFile(name)
		check(t, err)
		for banned, better := range instead {
			if strings.Contains(string(text), banned) {
				t.Errorf("%s has %s; use %s", name, banned, better)
			}
		}
	}
}

// TestTheDocsNameRealCommands covers the commands that TestDocs does not run.
func TestTheDocsNameRealCommands(t *testing.T) {
	pages, err := doublestar.FilepathGlob("../{README.md,SECURITY.md,docs/**/*.md}")
	check(t, err)
	var (
		mention = regexp.MustCompile("(?m)(?:^|\\$ |\\| |`)(av|avreplay) ([^`|;&#\n]*)")
		quoted  = regexp.MustCompile(`'[^']*'|"[^"]*"| -- .*`)
		flag    = regexp.MustCompile(`--([a-z-]+)`)
		name    = regexp.MustCompile(`^[a-z]+$`)
		roots   = map[string]*cobra.Command{"av": av.New().Root, "avreplay": avreplay.New().Root}
	)
	for _, page := range pages {
		text, err := os.ReadFile(page)
		check(t, err)
		for _, m := range mention.FindAllStringSubmatch(string(text), -1) {
			line := quoted.ReplaceAllString(m[2], " x")
			cmd, rest, _ := roots[m[1]].Find(strings.Fields(line))
			if cmd.HasSubCommands() && len(rest) > 0 && name.MatchString(rest[0]) && rest[0] != "completion" && rest[0] != "help" {
				t.Errorf("%s: %s %s: there is no such command", page, m[1], m[2])
			}
			for _, f := range flag.FindAllStringSubmatch(line, -1) {
				if cmd.Flag(f[1]) == nil && f[1] != "help" && f[1] != "version" {
					t.Errorf("%s: %s %s: there is no such flag as %s", page, m[1], m[2], f[0])
				}
			}
		}
	}
}
