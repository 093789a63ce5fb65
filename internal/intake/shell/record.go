package shell

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// recorder gathers a Report, without repeats and within maxEffects.
type recorder struct {
	commands []*Command
	accesses []Access
	contacts []Contact
	byWords  map[string]*Command
	seen     map[string]bool
	overflow bool
}

func newRecorder() recorder {
	return recorder{byWords: map[string]*Command{}, seen: map[string]bool{}}
}

// fresh reports whether key is new, and there is room in a list of that length.
func (r *recorder) fresh(key string, length int) bool {
	if r.seen[key] {
		return false
	}
	if length >= maxEffects {
		r.overflow = true
		return false
	}
	r.seen[key] = true
	return true
}

func (r *recorder) commandFor(key string, command Command) *Command {
	if r.fresh(key, len(r.commands)) {
		r.commands = append(r.commands, &command)
		r.byWords[key] = &command
	}
	if found := r.byWords[key]; found != nil {
		return found
	}
	return &command
}

// begin records that a program or builtin runs, and makes it the current one.
func (sh *shell) begin(name string, args []string, builtin bool) {
	sh.spend(4)
	command := Command{Builtin: builtin}
	key := []string{"command", strconv.FormatBool(builtin)}
	for _, word := range append([]string{name}, args...) {
		sh.spendOn(word)
		text := fill(word, func(string) string { return "*" })
		command.Words = append(command.Words, Word{Text: text, Unknown: !known(word)})
		key = append(key, text, strconv.FormatBool(known(word)))
	}
	sh.command = sh.commandFor(strings.Join(key, "\x00"), command)
	sh.invocation = name + "\x00" + strings.Join(args, "\x00\x00")
}

func (sh shell) current() *Command {
	if sh.command != nil {
		return sh.command
	}
	sh.spendOn(sh.piece)
	return sh.commandFor("piece\x00"+sh.piece, Command{})
}

func (sh shell) hazard(kind HazardKind) {
	command := sh.current()
	if !slices.ContainsFunc(command.Hazards, func(h Hazard) bool { return h.Kind == kind }) {
		command.Hazards = append(command.Hazards, Hazard{Kind: kind, Detail: sh.piece})
	}
}

func (sh shell) recordRun(at string) {
	command := sh.current()
	if sh.fresh(fmt.Sprintf("run\x00%p\x00%s", command, at), len(command.Runs)) {
		command.Runs = append(command.Runs, at)
	}
}

func (sh shell) recordContact(contact Contact) {
	if sh.fresh(fmt.Sprint("contact\x00", contact), len(sh.contacts)) {
		sh.contacts = append(sh.contacts, contact)
	}
}

func (sh shell) recordAccess(access Access) {
	key := append([]string{"access", string(access.Op), access.Path.Real}, access.Path.Via...)
	if access.Unseen {
		key = append(key, "unseen")
	}
	if tree := access.Tree; tree != nil {
		key = append(append(key, strconv.FormatBool(tree.Follow), tree.From), tree.Names...)
		if tree.Skip != nil || tree.Shows != nil {
			// Functions cannot be compared, but equal words make equal ones.
			key = append(key, sh.invocation, sh.piece)
		}
	}
	joined := strings.Join(key, "\x00")
	if sh.spendOn(joined); sh.fresh(joined, len(sh.accesses)) {
		sh.accesses = append(sh.accesses, access)
	}
}

// report ends the analysis. If anything was left out, the whole command is Unreadable.
func (r *recorder) report(command string, cutShort bool) Report {
	report := Report{Accesses: r.accesses, Contacts: r.contacts}
	for _, c := range r.commands {
		report.Commands = append(report.Commands, *c)
	}
	if !cutShort && !r.overflow {
		return report
	}
	if len(report.Commands) < maxEffects {
		report.Commands = append(report.Commands, Command{})
	}
	last := &report.Commands[len(report.Commands)-1]
	last.Hazards = append(last.Hazards, Hazard{Kind: Unreadable, Detail: command})
	return report
}
