package hooks

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"mvdan.cc/sh/v3/syntax"

	"github.com/agentvector/agentvector"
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

// workdir is where a command or a patch starts from.
func (e *event) workdir() string {
	if dir := e.input.text("workdir", "working_directory", "dir_path", "directory", "cwd"); dir != "" {
		return within(e.cwd, dir)
	}
	return e.cwd
}

func runShell(e *event) ([]action, error) {
	command := e.input.text("command", "cmd")
	if words, isList := e.input["command"].([]any); isList {
		for _, word := range words {
			quoted, err := syntax.Quote(fmt.Sprint(word), syntax.LangBash)
			if err != nil {
				return nil, errors.New("its command holds a NUL byte")
			}
			command += quoted + " "
		}
	}
	if command == "" {
		return nil, lacks("command")
	}
	all := []action{{vigil.ExecKind, agentvector.Args{"command": command, "cwd": optional(e.workdir())}}}
	// Codex applies a patch that is given to its shell in this way.
	if strings.HasPrefix(strings.TrimSpace(command), "apply_patch") {
		if patch, found := e.patching(command); found {
			all = append(all, patch)
		}
	}
	return all, nil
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
	if names := e.paths(); names != nil {
		return names
	}
	return []string{"."}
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
	names := e.places()
	if base, _ := doublestar.SplitPattern(e.input.text("pattern", "glob_pattern")); base != "." {
		for i := range names {
			names[i] = within(names[i], base)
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
		pattern = regexp.QuoteMeta(pattern)
	}
	// Hosts differ on whether one string can hold several globs, so each reading is judged.
	globs := e.input.texts("glob", "include", "include_pattern")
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
	switch {
	case e.input.set("no_ignore"):
		globs = []string{"*"} // which overrides the files that say what to ignore
	case globs == nil:
		globs = []string{""}
	}
	for _, name := range e.places() {
		for i := 0; i < len(globs) && len(all) <= maxActions; i++ {
			a := e.onFile(vigil.SearchKind, name)
			a.args["pattern"], a.args["glob"] = optional(pattern), optional(globs[i])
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
		if patch, found := e.patching(text); found {
			all = append(all, patch)
		}
	}
	return some(all, "patch that names a file")
}

// patching finds every file that a patch names. Hosts forgive stray space, so a header counts wherever it stands.
func (e *event) patching(text string) (a action, found bool) {
	var writes, deletes []string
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
	args := agentvector.Args{"writes": optional(e.spellings(writes)), "deletes": optional(e.spellings(deletes)), "cwd": optional(e.workdir()), "content": text}
	return action{vigil.PatchKind, args}, writes != nil || deletes != nil
}
