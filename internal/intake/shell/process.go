package shell

import (
	"io"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/internal/intake/hostfiles"
)

// This file tells the commands that would stop av, or start an agent without it.

// process is a process id, or a pattern for the names of processes to stop.
func (c *call) process(word string) {
	if strings.Contains(word, governor) || c.name != "kill" && c.matchesGovernor(word, c.has("-f")) {
		c.hazard(Governor)
	}
}

// foreignCode is inline code in another language. A trial would let it run, so it may not name what holds the hook.
func (c *call) foreignCode(text string) {
	if c.hazard(Unreadable); containsAny(strings.ToLower(text), append(hostfiles.Usual(), "steward.key")...) {
		c.hazard(Governor)
	}
}

// matchesGovernor reports whether a pattern fits the name of av's processes, or else their whole command lines.
func (c *call) matchesGovernor(expr string, whole bool) bool {
	if spellsGovernor(expr) {
		return true
	}
	re := c.searchExpr([]string{expr}, extended, true)
	if re == nil {
		return false
	}
	return re.MatchString("av") || whole && slices.ContainsFunc([]string{"daemon", "serve", "hook", "console", "confine", "mcp"}, func(verb string) bool {
		line := "av " + verb + " --store /.local/state/agentvector/"
		return re.MatchString(line) || re.MatchString("/bin/"+line)
	})
}

// spellsGovernor reports whether text has one of av's names as a word.
func spellsGovernor(text string) bool {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isWordRune(r) })
	return slices.ContainsFunc(words, func(word string) bool { return oneOf(word, "av", "avreplay", "agentvector") })
}

// selectsGovernor reports whether pgrep or its kin choose av. With no pattern they choose by user, parent or age.
func (c *call) selectsGovernor() bool {
	if len(c.operands) == 0 {
		return c.has("--user")
	}
	// For killall, -v only asks for messages.
	inverse := c.has("--inverse") || c.name == "pkill" && slices.Contains(c.args, "-v")
	return inverse != slices.ContainsFunc(c.operands, func(word string) bool { return c.matchesGovernor(word, c.has("-f")) })
}

func (c *call) pgrep() {
	switch {
	case c.selectsGovernor():
		if c.sought = true; !c.marked("alters") {
			c.prints = governor + "\n"
		}
	case !c.marked("alters"):
		c.prints = digits + "\n"
	}
}

// pkill reads its arguments again without the signal, since -STOP is no bundle of flags.
func (c *call) pkill() {
	if rest := slices.DeleteFunc(slices.Clone(c.args), namesSignal); len(rest) < len(c.args) {
		c.args, c.options = rest, nil
		c.follow(c.program, rest)
	} else if c.selectsGovernor() || strings.Contains(c.invocation, governor) {
		c.hazard(Governor)
	}
}

func namesSignal(word string) bool {
	name, ok := strings.CutPrefix(strings.ToUpper(word), "-")
	return ok && (strings.HasPrefix(name, "SIG") || oneOf(name, "HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "IOT", "BUS", "FPE", "KILL", "USR1", "USR2",
		"SEGV", "PIPE", "ALRM", "TERM", "STKFLT", "CONT", "STOP", "TSTP", "TTIN", "TTOU", "XCPU", "XFSZ", "VTALRM", "PROF", "POLL", "PWR", "SYS"))
}

// kill changes the machine unless it only asks, or stops the shell's own jobs.
func (c *call) kill() {
	targets := c.operands
	switch {
	case len(targets) > 0 && oneOf(targets[0], "-l", "-L"), len(targets) == 2 && targets[0] == "-0" && !plural(targets[1]):
		return
	case len(targets) > 1 && oneOf(targets[0], "-s", "-n") && known(targets[1]):
		targets = targets[2:]
	case len(targets) > 1 && known(targets[0]) && strings.HasPrefix(targets[0], "-"):
		targets = targets[1:]
	}
	for _, word := range targets {
		if c.process(word); word == job || known(word) && strings.HasPrefix(word, "%") {
			continue
		}
		// The process -1 is every process of the user.
		if c.hazard(System); word == "-1" || c.runsGovernor(word) || !known(word) && c.searchedForGovernor() {
			c.hazard(Governor)
		}
	}
}

// runsGovernor reports whether Linux says that a process, or the leader of a group, is av.
func (c *call) runsGovernor(pid string) bool {
	if !known(pid) || !numeric(pid) || !c.visit(1) {
		return false
	}
	f, err := c.env.Disk.Open("/proc/"+strings.TrimPrefix(pid, "-")+"/comm", 0)
	if err != nil {
		return false
	}
	defer f.Close()
	name, _ := io.ReadAll(f)
	return string(name) == "av\n"
}

// searchedForGovernor reports whether the command has picked av out of a list of processes, as ps | grep does.
func (c *call) searchedForGovernor() bool {
	listed := false
	for _, command := range c.commands {
		if len(command.Words) == 0 || !c.spend(len(command.Words)) {
			continue
		}
		name := command.Words[0].Text
		lists := oneOf(name, "ps", "pstree", "top", "lsof", "fuser", "ss", "netstat")
		if listed = listed || lists; !listed || slices.Contains(command.Words, Word{Text: "-v"}) {
			continue
		}
		searches := oneOf(name, "grep", "egrep", "fgrep", "rg")
		if (lists || searches || oneOf(name, "awk", "gawk", "sed")) && slices.ContainsFunc(command.Words[1:], func(w Word) bool {
			return spellsGovernor(w.Text) || searches && !w.Unknown && !strings.HasPrefix(w.Text, "-") && c.matchesGovernor(w.Text, true)
		}) {
			return true
		}
	}
	return c.sought
}

// agentHost follows the start of an agent's host, which finds its hooks by way of HOME.
func (c *call) agentHost() {
	if c.value("HOME") != c.in(state{}).value("HOME") {
		c.hazard(Governor)
	}
}

// hostSetting is a key of a host's configuration, with or without a value.
func (c *call) hostSetting(setting string) {
	if key, _, _ := strings.Cut(strings.ToLower(setting), "="); containsAny(key, "hook", "plugins", "trust") || oneOf(strings.TrimSpace(key), "features", "projects") {
		c.hazard(Governor)
	}
}
