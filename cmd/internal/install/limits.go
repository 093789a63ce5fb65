package install

import (
	"fmt"
	"slices"

	"github.com/agentvector/agentvector/cmd/internal/hooks"
)

// limits returns what no hook can enforce on the host, and warns of each budget that is therefore never charged.
func (e *exam) limits() []string {
	facts, err := hooks.Named(e.Name)
	if err != nil {
		panic(err) // a test holds the two lists of hosts together
	}
	var all []string
	uncharged := []string{"money"}
	if facts.Tokens {
		all = append(all, "No money is charged, and tokens only once they are spent: one reply can pass a budget.")
	} else {
		uncharged = append(uncharged, "tokens")
		all = append(all, "Budgets on tokens and money are not enforced: the host reveals neither.")
	}
	warned := map[string]bool{}
	for _, b := range e.status.Budgets {
		if slices.Contains(uncharged, b.Meter) && !warned[b.Name+" "+b.Meter] {
			warned[b.Name+" "+b.Meter] = true
			e.add(Warn, "budget", "%s spends nothing from the budget %s, which is on %s", e.Title, b.Name, b.Meter)
		}
	}
	if !facts.Ends {
		all = append(all, "A halt or a deadline denies each call, but cannot end the run.")
	}
	if !facts.Asks {
		all = append(all, "The host cannot ask you: an escalation is denied until av approve, and the agent must retry.")
	}
	if e.file != e.Settings("") {
		all = append(all, "These settings are the project's: started in another directory, the host may not load them.")
	}
	late := fmt.Sprintf("If the hook hangs for %v, the tool runs.", timeout)
	switch e.Name {
	case claudeCode:
		all = append(all, "If the hook hangs, a version before 2.1.295 runs the tool.", "Files attached with @ reach no hook.",
			"The flags --bare, --safe-mode, --settings and --setting-sources can start it without the hook.")
	case codex:
		all = append(all, late, "A new or changed hook is skipped until you trust it in /hooks; whether that trust is current cannot be checked.",
			"Hosted web search, and what is typed into a running shell, reach no hook.", "A command's own working directory may be withheld.")
	case gemini:
		all = append(all, late, "No hook loads in a folder that is not trusted.", "Sub-agents cannot be told from their parent.")
	case cursor:
		all = append(all, "A project's hooks run only in a trusted workspace, which cannot be checked.",
			"An allowed call may skip Cursor's own prompt.", "MCP tools come without their server's name.")
	case openClaw:
		all = append(all, "The plugin loads when the gateway starts; whether the running one has it cannot be checked.",
			"Another profile (--profile, --dev) has other settings, without the plugin.")
	}
	return append(all, "A hook cannot see what a script does once it runs; av confine can limit that.")
}
