package cli

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Files has the shell complete an argument as a file with one of some extensions, or with none as any file.
func Files(extensions ...string) cobra.CompletionFunc {
	if extensions == nil {
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	}
	return cobra.FixedCompletions(extensions, cobra.ShellCompDirectiveFilterFileExt)
}

// YAMLFiles is Files for a policy, or any other file in YAML.
var YAMLFiles = Files("yaml", "yml")

// Choices has the shell complete a flag as one of some words.
func Choices(cmd *cobra.Command, flag string, words ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)) // fails only for a flag that does not exist
}

// completeFiles has the shell offer files only where the help says FILE or DIR, or a command asks for them.
func completeFiles(cmd *cobra.Command) {
	cmd.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	if cmd.ValidArgsFunction == nil && cmd.ValidArgs == nil && (strings.Contains(cmd.Use, "FILE") || strings.Contains(cmd.Use, "DIR")) && cmd.ValidateArgs([]string{"file"}) == nil {
		cmd.ValidArgsFunction = Files()
	}
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		switch takes := Takes(f); {
		case strings.HasSuffix(takes, "FILE"):
			_ = cmd.RegisterFlagCompletionFunc(f.Name, Files()) // fails only if it has one already
		case takes == "DIR":
			_ = cmd.RegisterFlagCompletionFunc(f.Name, cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
		}
	})
	for _, sub := range cmd.Commands() {
		completeFiles(sub)
	}
}
