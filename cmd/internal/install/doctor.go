package install

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/install/jsonedit"
)

// Level is how a Check came out.
type Level string

// The Levels. Only Fail means that the guard is not live.
const (
	OK   Level = "ok"
	Warn Level = "warn"
	Fail Level = "fail"
)

// Check is one thing that the doctor looked at.
type Check struct {
	Name   string `json:"name"`
	Level  Level  `json:"level"`
	Detail string `json:"detail"`
}

// Checks are findings, in the order in which they were made.
type Checks []Check

func (c *Checks) add(level Level, name, format string, args ...any) {
	*c = append(*c, Check{name, level, fmt.Sprintf(format, args...)})
}

func (c Checks) failed() bool {
	return slices.ContainsFunc(c, func(one Check) bool { return one.Level == Fail })
}

// Finding is the state of the hook in one settings file.
type Finding struct {
	Host     string `json:"host"`
	Settings string `json:"settings"`
	Live     bool   `json:"live"`
	Checks   Checks `json:"checks"`
	// Limits are what no hook can enforce on this host.
	Limits []string `json:"limits"`
}

// Report is what the doctor found for a store.
type Report struct {
	// Live is set if some host has the hook, and no Check failed.
	Live      bool      `json:"live"`
	Store     string    `json:"store"`
	Workspace string    `json:"workspace"`
	Checks    Checks    `json:"checks"`
	Hosts     []Finding `json:"hosts"`
}

// UserStore returns a store that the user's own settings name, or "".
func UserStore(only *Host) string {
	for _, h := range hosts {
		if k, _ := h.installedIn(h.Settings("")); k.Store != "" && (only == nil || only == h) {
			return k.Store
		}
	}
	return ""
}

// exam is the doctor's work on one file.
type exam struct {
	Checks
	*Host
	file, store string
	status      agentvector.Status
	settings    *settings
	hook        Hook
	line        string // the command for a shell, of the first gate
	runnable    bool   // what the settings hold is av hook, and nothing else
	place       [2]int // of the first gate's entry
}

// Examine tests the hooks that guard a store's workspace: one host's, or with nil every host's.
// The calls that it sends are recorded, and nothing runs them.
func Examine(ctx context.Context, store string, only *Host) (Report, error) {
	r := Report{Store: store}
	k, err := agentvector.Open(ctx, store)
	if err != nil {
		return r, err
	}
	status, err := k.Status(ctx)
	r.Workspace = status.Workspace
	var exams []*exam
	if err == nil {
		exams = r.find(status, only)
	}
	for _, e := range exams {
		if err == nil && e.settings != nil {
			err = e.inspect(ctx, k)
		}
	}
	// The hook must reach the store by itself, as it will when the doctor has gone.
	if closing := k.Close(); err != nil || closing != nil {
		return r, errors.Join(err, closing)
	}
	if status.Trial.Until != 0 {
		r.Checks.add(Fail, "trial", "a trial is on until %s, so nothing is enforced but the guard's own protection; end it with av observe --end",
			time.UnixMilli(status.Trial.Until).UTC().Format(time.RFC3339))
	}
	r.Live = !r.Checks.failed()
	for _, e := range exams {
		if e.runnable {
			e.probe(ctx)
		}
		limits := e.limits()
		live := !e.failed() && !r.Checks.failed()
		r.Hosts, r.Live = append(r.Hosts, Finding{e.Name, e.file, live, e.Checks, limits}), r.Live && live
	}
	return r, ctx.Err()
}

// find returns an exam for each file that has the hook.
func (r *Report) find(status agentvector.Status, only *Host) (exams []*exam) {
	for _, h := range hosts {
		if only != nil && only != h {
			continue
		}
		ours := false
		for _, file := range slices.Compact([]string{h.Settings(r.Workspace), h.Settings("")}) {
			e := &exam{Host: h, file: file, store: r.Store, status: status}
			s, err := readSettings(file, h.dialect)
			if err != nil {
				if strings.Contains(s.was, "hook "+h.Name) || strings.Contains(s.was, id) || only != nil {
					e.add(Fail, "settings", "%v; %s cannot load the hook until that is mended", err, h.Title)
					exams = append(exams, e)
				}
				continue
			}
			k, ok := h.installed(s)
			if !ok {
				continue
			}
			e.settings, e.hook = s, k
			switch elsewhere := k.Store != "" && !sameFile(k.Store, r.Store); {
			case elsewhere && ours:
				r.Checks.add(Warn, "twice", "%s has a hook too, so the store %s must also allow each call", file, k.Store)
				continue
			case elsewhere && h.Name == openClaw && only == nil && len(exams) > 0:
				r.Checks.add(Warn, "elsewhere", "OpenClaw is under another store; test it with av doctor openclaw --store %s", quote(k.Store))
				continue
			case ours:
				r.Checks.add(Warn, "twice", "%s has the hook too, so calls may be decided and charged twice; uninstall one of the two", file)
			}
			exams, ours = append(exams, e), !e.elsewhere()
		}
	}
	if len(exams) == 0 && only != nil {
		r.Checks.add(Fail, "installed", "%s has no hook in %s; run av install %s", only.Title, strings.Join(slices.Compact([]string{only.Settings(r.Workspace), only.Settings("")}), " or "), only.Name)
	} else if len(exams) == 0 {
		r.Checks.add(Fail, "installed", "no host has the hook, in this workspace's settings or the user's; run av install HOST")
	}
	return exams
}

func (e *exam) elsewhere() bool { return !sameFile(e.hook.Store, e.store) }

func sameFile(a, b string) bool {
	first, err1 := os.Stat(a)
	second, err2 := os.Stat(b)
	return err1 == nil && err2 == nil && os.SameFile(first, second)
}

// again is the command that mends an install.
func (e *exam) again() string {
	if e.projectFile != "" && e.file == e.Settings("") {
		return "av install " + e.Name + " --user"
	}
	return "av install " + e.Name
}

// inspect makes the checks that run nothing.
func (e *exam) inspect(ctx context.Context, k *agentvector.Kernel) error {
	if e.Name == openClaw {
		e.inspectPlugin()
	} else {
		e.inspectEntries()
	}
	if e.hook.Program != "" && e.elsewhere() {
		e.add(Fail, "settings", "the hook does not name this store, but %q; run %s", e.hook.Store, e.again())
		e.runnable = false
	}
	if !e.failed() {
		e.add(OK, "settings", "the hook is there for every event and every tool")
	}
	if strings.HasPrefix(e.settings.was, "\ufeff") {
		e.add(Warn, "settings", "the file begins with a byte-order mark, which %s may not accept; save it without one", e.Title)
	}
	before := len(e.Checks)
	if e.switches(); len(e.Checks) == before {
		e.add(OK, "switches", "no setting or variable turns hooks off")
	}

	open, err := e.unprotected(ctx, k, e.hook.Program, e.status.Workspace)
	if err != nil {
		return err
	}
	if len(open) > 0 {
		e.add(Fail, "protection", "%s, so the agent might switch the guard off; run %s", exposed(open), e.again())
	} else {
		e.add(OK, "protection", "the policy keeps the agent from av and from the settings")
	}
	// A project's settings may come from anyone, so only a program that the Steward has vouched for is run.
	if self, _ := os.Executable(); e.runnable && !sameFile(self, e.hook.Program) {
		if _, err := os.Stat(e.hook.Program); err != nil {
			e.add(Fail, "program", "%s is gone; run %s", e.hook.Program, e.again())
			e.runnable = false
		} else if !vouched(ctx, k, e.hook.Program) {
			e.add(Fail, "program", "%s is neither this av nor one that the policy names, so it was not run; run %s", e.hook.Program, e.again())
			e.runnable = false
		} else {
			e.add(Warn, "program", "the hook runs %s, which is not this av", e.hook.Program)
		}
	}
	return nil
}

func (e *exam) inspectEntries() {
	for i, event := range e.events() {
		found := e.entries(e.settings.Root, event)
		if len(found) == 0 {
			e.add(Fail, "settings", "%s has no hook; run %s", event, e.again())
			continue
		}
		first := found[0]
		if i == 0 {
			command := first.node.Get("command").Text()
			if e.place = first.place; strings.TrimSuffix(command, orBlock) == e.hook.line(e.Host) {
				e.line, e.runnable = command, true
			}
		}
		if keys := differences(first.node, e.handler(e.hook, event)); len(keys) > 0 {
			e.add(Fail, "settings", "the hook for %s differs in %s from what install writes; run %s", event, strings.Join(keys, ", "), e.again())
		} else if !first.seesAll() {
			e.add(Fail, "settings", "the hook for %s has a matcher, and so misses some tools; run %s", event, e.again())
		} else if len(found) > 1 {
			e.add(Warn, "settings", "%s has the hook %d times; run %s", event, len(found), e.again())
		}
	}
	if e.Name == cursor && e.settings.Root.Get("version") == nil {
		e.add(Fail, "settings", "the file has no version; run %s", e.again())
	}
}

// differences returns the keys of a handler that may weaken it. A longer timeout and a message do not.
func differences(have *jsonedit.Node, want handler) (keys []string) {
	got, _ := have.Value().(map[string]any)
	wanted, _ := jsonedit.Plain(want).(map[string]any)
	if longer, _ := got["timeout"].(float64); longer > float64(want.Timeout) {
		wanted["timeout"] = longer
	}
	delete(got, "statusMessage")
	delete(got, "description")
	both := maps.Clone(wanted)
	maps.Copy(both, got)
	for _, key := range slices.Sorted(maps.Keys(both)) {
		if !reflect.DeepEqual(got[key], wanted[key]) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (e *exam) inspectPlugin() {
	config, _ := readPluginConfig()
	files := pluginFiles(e.Host, e.hook, config.Workspace)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if text, _ := readFile(name); text != files[name] {
			e.add(Fail, "settings", "%s is missing, or not what this av writes; run %s", name, e.again())
		}
	}
	if !e.failed() {
		e.runnable = true
	}
	if stray := strayWorkspace(e.settings.Root.Value(), e.status.Workspace); stray != "" {
		e.add(Warn, "workspace", "%s", stray)
	}
}
