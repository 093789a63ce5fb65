package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unsafe"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/agentvector/agentvector/internal/intake/spell"
)

// Usagef returns the error for a command line that is wrong: what is wrong, and how the command is used.
func Usagef(cmd *cobra.Command, format string, args ...any) error {
	return fmt.Errorf("%w\nusage: %s\n%s --help has an example", fmt.Errorf(format, args...), cmd.UseLine(), cmd.CommandPath())
}

// Many is no limit on the number of arguments.
const Many = math.MaxInt

// Args accepts from least to most arguments. None may be empty, or a script's unset variable would choose a default.
func Args(least, most int) cobra.PositionalArgs {
	return cobra.MatchAll(AnyArgs(least, most), func(cmd *cobra.Command, args []string) error {
		if slices.Contains(args, "") {
			return Usagef(cmd, "an argument is empty")
		}
		return nil
	})
}

// AnyArgs is Args where an empty one has a meaning.
func AnyArgs(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return Usagef(cmd, "an argument is missing")
		case len(args) > most:
			return Usagef(cmd, "there are too many arguments") // unquoted, since one may be a misplaced secret
		}
		return nil
	}
}

// Group makes a command that only has others.
func Group(cmd *cobra.Command, commands ...*cobra.Command) *cobra.Command {
	cmd.AddCommand(commands...)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return nil
		}
		var known []string
		for _, sub := range cmd.Commands() {
			if sub.IsAvailableCommand() {
				known = append(known, sub.Name())
			}
		}
		return fmt.Errorf("%w\n%s --help lists the commands", spell.Unknown("command", args[0], known), cmd.CommandPath())
	}
	return cmd
}

// checkHelpTopic has the command help refuse a name that is no command's, where cobra would show the nearest group's.
func checkHelpTopic(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, args []string) error {
		if cmd, rest, _ := root.Find(args); cmd.HasSubCommands() {
			return cmd.ValidateArgs(rest)
		}
		return nil
	}
}

func flagError(cmd *cobra.Command, err error) error {
	if cmd.HasSubCommands() {
		// The flag may be right, and the command before it mistyped.
		if unknown := cmd.ValidateArgs(cmd.Flags().Args()); unknown != nil {
			return unknown
		}
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() == "" {
		var known []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if !f.Hidden {
				known = append(known, "--"+f.Name)
			}
		})
		err = spell.Unknown("flag", "--"+unknown.GetSpecifiedName(), known)
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		f, why := invalid.GetFlag(), invalid.Unwrap().Error()
		if isNumber(f) {
			why = wholeNumber
		} else if f.Value.Type() == "bool" {
			why = "it takes no value"
		}
		err = fmt.Errorf("--%s %q: %s", f.Name, invalid.GetValue(), why)
	}
	return Usagef(cmd, "%w", err)
}

const wholeNumber = "write a whole number that is in range, and not negative"

func isNumber(f *pflag.Flag) bool { return strings.Contains(f.Value.Type(), "int") }

// Takes returns what a flag's help calls its value, such as FILE. It is empty for a switch.
func Takes(f *pflag.Flag) string {
	name, _ := pflag.UnquoteUsage(f)
	return name
}

// checkValues keeps a script's unset variable from choosing a default: another store, a laxer policy, or everyone.
func checkValues(cmd *cobra.Command) (err error) {
	cmd.Flags().Visit(func(f *pflag.Flag) {
		values := []string{f.Value.String()}
		if list, ok := f.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		blank := func(value string) bool { return strings.TrimSpace(value) == "" }
		switch {
		case Takes(f) != "TEXT" && (len(values) == 0 || slices.ContainsFunc(values, blank)):
			err = fmt.Errorf("--%s is empty", f.Name)
		case isNumber(f) && strings.HasPrefix(f.Value.String(), "-"):
			err = fmt.Errorf("--%s %q: %s", f.Name, f.Value, wholeNumber)
		case Takes(f) == "SEQ" && f.Value.String() == "0":
			err = fmt.Errorf("--%s takes the number of an Event, from 1", f.Name)
		}
	})
	return err
}

// Require has a command refuse to run without some flags.
func Require(cmd *cobra.Command, names ...string) {
	before(cmd, func() error {
		for _, name := range names {
			if f := cmd.Flag(name); !f.Changed {
				return Usagef(cmd, "give --%s %s", name, Takes(f))
			}
		}
		return nil
	})
}

// Exclusive has a command refuse two flags together.
func Exclusive(cmd *cobra.Command, one, other string) {
	before(cmd, func() error {
		if err := NotBoth(cmd, one, other); err != nil {
			return Usagef(cmd, "%w", err)
		}
		return nil
	})
}

// NotBoth returns an error if a command was given two flags together.
func NotBoth(cmd *cobra.Command, one, other string) error {
	if cmd.Flags().Changed(one) && cmd.Flags().Changed(other) {
		return fmt.Errorf("give --%s or --%s, not both", one, other)
	}
	return nil
}

func before(cmd *cobra.Command, check func() error) {
	earlier := cmd.PreRunE
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		if earlier != nil {
			return cmp.Or(earlier(cmd, args), check())
		}
		return check()
	}
}

// Conceal returns a copy of an argument, and blots it out of the command
// line, which any process can read for as long as this one runs. The value
// still points into the arguments' own memory.
func Conceal(value string) string {
	secret := strings.Clone(value)
	copy(unsafe.Slice(unsafe.StringData(value), len(value)), strings.Repeat("*", len(value)))
	return secret
}
