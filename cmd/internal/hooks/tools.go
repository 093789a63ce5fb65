package hooks

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/vigil"
)

// maxActions bounds the Events that one call of a tool can make.
const maxActions = 64

// action is one effect of a call. The call runs only if all of its actions may.
type action struct {
	kind string
	args agentvector.Args
}

// toolbox says what each of a host's tools would do.
type toolbox map[string]func(*event) ([]action, error)

// newToolbox takes keys that each list some names.
func newToolbox(groups toolbox) toolbox {
	tools := toolbox{}
	for names, tool := range groups {
		for name := range strings.FieldsSeq(names) {
			tools[name] = tool
		}
	}
	return tools
}

// actions returns what a call would do, which is nothing for the host's own bookkeeping.
func (e *event) actions(policy kernel.Value) ([]action, error) {
	name, tool := cmp.Or(e.mcp, e.tool), e.host.tools()[e.tool]
	if tool == nil || e.mcp != "" {
		if policy.Get("tools").Get(name).Exists() {
			return []action{{name, e.input}}, nil
		}
		return foreign(e, name)
	}
	all, err := tool(e)
	if _, lacking := errors.AsType[lacks](err); lacking && e.host.unchecked {
		return foreign(e, name)
	}
	if len(all) > maxActions {
		return nil, fmt.Errorf("it names more than %d paths or URLs; split it up", maxActions)
	}
	return all, err
}

// lacks is the error for a known tool's input that is not of the known shape.
type lacks string

func (l lacks) Error() string { return "its input has no " + string(l) }

func some(all []action, from string) ([]action, error) {
	if all == nil {
		return nil, lacks(from)
	}
	return all, nil
}

// within joins names as the system would. Cleaning them would lose what a link does to "..".
func within(dir, name string) string {
	if dir == "" || path.IsAbs(name) || name == "~" || strings.HasPrefix(name, "~/") {
		return name
	}
	return strings.TrimSuffix(dir, "/") + "/" + name
}

func optional[T string | []string](value T) any {
	if len(value) == 0 {
		return nil
	}
	return value
}

func bookkeeping(*event) ([]action, error) { return nil, nil }

// readings returns the values that some keys give an argument, and "" if the host's own key gives none.
func (e *event) readings(own string, keys ...string) []string {
	all := e.input.texts(keys...)
	if own == "" || e.input.text(own) == "" {
		all = append(all, "")
	}
	return all
}

// workdirs are where a command or a patch may start from.
func (e *event) workdirs(own string) (dirs []string) {
	for _, dir := range e.readings(own, "workdir", "working_directory", "dir_path", "directory", "cwd") {
		if dir != "" {
			dir = within(e.cwd, dir)
		}
		if dir = cmp.Or(dir, e.cwd); !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func runShell(e *event) (all []action, err error) {
	var commands []string
	for _, key := range []string{"command", "cmd"} {
		command := e.input.text(key)
		if items, isList := e.input[key].([]any); isList {
			var words []string
			for _, item := range items {
				words = append(words, fmt.Sprint(item))
			}
			if command, err = intake.CommandLine(words); err != nil {
				return nil, errors.New("its command holds a NUL byte")
			}
		}
		if command != "" && !slices.Contains(commands, command) {
			commands = append(commands, command)
		}
	}
	for _, dir := range e.workdirs(e.host.keys.workdir) {
		for _, command := range commands {
			all = append(all, action{vigil.ExecKind, agentvector.Args{"command": command, "cwd": optional(dir)}})
		}
	}
	return some(all, "command")
}

// onFile leaves out a cwd that plays no part, so that an approval outlasts a change of directory.
func (e *event) onFile(kind, name string) action {
	args := agentvector.Args{"path": name}
	if !path.IsAbs(name) {
		args["cwd"] = optional(e.cwd)
	}
	return action{kind, args}
}

// paths returns the names under every key that a host might use, since a call may hold two and use either.
func (e *event) paths() []string {
	return e.spellings(e.input.texts("file_path", "path", "notebook_path", "filePath", "absolute_path", "file", "dir_path",
		"target_file", "target_notebook", "target_directory"))
}

// places is paths for a tool that looks in the current directory by default.
func (e *event) places() []string {
	if e.input.text(e.host.keys.place) == "" {
		return append(e.paths(), ".")
	}
	return e.paths()
}

func (e *event) onFiles(kind string, names []string) ([]action, error) {
	var all []action
	for _, name := range names {
		all = append(all, e.onFile(kind, name))
	}
	return some(all, "path")
}

func readFile(e *event) ([]action, error)   { return e.onFiles(vigil.ReadKind, e.paths()) }
func deleteFile(e *event) ([]action, error) { return e.onFiles(vigil.DeleteKind, e.paths()) }
func listFiles(e *event) ([]action, error)  { return e.onFiles(vigil.ListKind, e.places()) }

// writeFile gives the content of a whole file, or else all of an edit, so that an approval is for no other change.
func writeFile(e *event) ([]action, error) {
	content, whole := e.input["content"].(string)
	if !whole || len(e.input) > 2 {
		content = encode(e.input)
	}
	all, err := e.onFiles(vigil.WriteKind, e.paths())
	for _, a := range all {
		a.args["content"] = content
	}
	return all, err
}

// globFiles lists the directory in which a pattern's wildcards begin.
func globFiles(e *event) ([]action, error) {
	var names []string
	for _, pattern := range e.readings("pattern", "pattern", "glob_pattern") {
		for _, name := range e.places() {
			if base, _ := doublestar.SplitPattern(pattern); base != "." {
				name = within(name, base)
			}
			names = append(names, name)
		}
	}
	return e.onFiles(vigil.ListKind, names)
}

func searchFiles(e *event) (all []action, err error) {
	pattern := e.input.text("pattern")
	switch {
	case e.input.set("multiline"):
		pattern = "" // a match may span lines, so any file may have one
	case e.input.set("fixed_strings") || e.input.set("literal"):
		pattern = regexp.QuoteMeta(pattern) + "|" + pattern // not every host's search heeds these
	}
	// Hosts differ on whether one string can hold several globs, so each reading is judged.
	globs := e.readings(e.host.keys.glob, "glob", "include", "include_pattern")
	for _, list := range globs {
		for word := range strings.FieldsSeq(list) {
			parts := []string{word}
			if !strings.Contains(word, "{") || !strings.Contains(word, "}") {
				parts = strings.Split(word, ",")
			}
			for _, glob := range parts {
				if glob != list && glob != "" {
					globs = append(globs, glob)
				}
			}
		}
	}
	var fileType string
	if e.input.set("no_ignore") {
		globs = []string{"*"} // which overrides the files that say what to ignore
	} else if key := e.host.keys.fileType; key != "" {
		fileType = e.input.text(key)
	}
	for _, name := range e.places() {
		for i := 0; i < len(globs) && len(all) <= maxActions; i++ {
			a := e.onFile(vigil.SearchKind, name)
			a.args["pattern"], a.args["glob"], a.args["type"] = optional(pattern), optional(globs[i]), optional(fileType)
			all = append(all, a)
		}
	}
	return some(all, "path")
}

func fetching(url string) action { return action{vigil.FetchKind, agentvector.Args{"url": url}} }

func fetch(e *event) (all []action, err error) {
	for _, url := range e.input.texts("url", "urls") {
		all = append(all, fetching(url))
	}
	return some(all, "url")
}

func searchWeb(e *event) ([]action, error) {
	query := e.input.text("query", "search_term")
	if query == "" {
		return nil, lacks("query")
	}
	return []action{{vigil.WebSearchKind, agentvector.Args{"query": query}}}, nil
}

func applyPatch(e *event) (all []action, err error) {
	for _, text := range e.input.texts("command", "input", "patch") {
		writes, deletes := patched(text)
		if writes == nil && deletes == nil {
			continue
		}
		for _, dir := range e.workdirs("") { // no host documents one for a patch
			all = append(all, action{vigil.PatchKind, agentvector.Args{
				"writes": optional(e.spellings(writes)), "deletes": optional(e.spellings(deletes)), "cwd": optional(dir), "content": text,
			}})
		}
	}
	return some(all, "patch that names a file")
}

// patched finds every file that a patch names. Hosts forgive stray space, so a header counts wherever it stands.
func patched(text string) (writes, deletes []string) {
	for line := range strings.Lines(text) {
		header, name, _ := strings.Cut(line, ":")
		name = strings.TrimSpace(name)
		switch strings.TrimSpace(header) {
		case "*** Add File", "*** Update File":
			writes = append(writes, name)
		case "*** Delete File":
			deletes = append(deletes, name)
		case "*** Move to":
			if writes != nil {
				deletes = append(deletes, writes[len(writes)-1])
			}
			writes = append(writes, name)
		}
	}
	return writes, deletes
}
