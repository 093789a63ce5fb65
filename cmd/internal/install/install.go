package install

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// Result is what an install or an uninstall did.
type Result struct {
	Host     string `json:"host"`
	Settings string `json:"settings"`
	Changed  bool   `json:"changed"`
	Store    string `json:"store,omitempty"`
	// Notes are for the user to act on.
	Notes []string `json:"notes"`
}

// Plan is an install that has been worked out, of which nothing is written yet.
type Plan struct {
	settings *settings
	text     string
	mode     fs.FileMode
	beside   map[string]string // the text of other files: the plugin, or a .gitignore
	result   Result
}

// installed returns the hook that a file holds.
func (h *Host) installed(s *settings) (Hook, bool) {
	if h.Name == openClaw {
		return installedPlugin(s)
	}
	for _, event := range h.events() {
		if found := h.entries(s.Root, event); len(found) > 0 {
			return found[0].Hook, true
		}
	}
	return Hook{}, false
}

func (h *Host) installedIn(file string) (Hook, bool) {
	s, err := readSettings(file, h.dialect)
	if err != nil {
		return Hook{}, false
	}
	return h.installed(s)
}

func untouched(err error) error {
	return fmt.Errorf("%w\nNothing was changed. Mend the file, and try again", err)
}

// Plan works out how to install a hook for a workspace, in its own settings or the user's.
func (h *Host) Plan(k Hook, workspace string, user bool) (*Plan, error) {
	if err := k.check(); err != nil {
		return nil, err
	}
	file, other, mode := h.Settings(workspace), h.Settings(""), fs.FileMode(0o644)
	if user || file == other {
		file, other, mode = other, file, 0o600
	}
	s, err := readSettings(file, h.dialect)
	if err != nil {
		return nil, untouched(err)
	}
	p := &Plan{settings: s, mode: mode, result: Result{Host: h.Name, Settings: file, Store: k.Store}}
	note := func(format string, args ...any) {
		p.result.Notes = append(p.result.Notes, fmt.Sprintf(format, args...))
	}
	old, again := h.installed(s)
	if again {
		s.recall()
	} else if s.undo.Made = missing(file); s.exists && isBlank(s.was) {
		s.undo.Blank = &s.was
	}
	if h.Name == openClaw {
		addPlugin(s)
		p.beside = pluginFiles(h, k, workspace)
	} else {
		h.addEntries(s, k)
	}
	if p.text, err = s.edited(); err != nil {
		return nil, untouched(err)
	}

	if old.Store != "" && old.Store != k.Store {
		note("The hook used the store %s until now.", old.Store)
	}
	if _, twice := h.installedIn(other); twice && other != file {
		note("%s has the hook too, so calls in this workspace may be decided twice. Uninstall one of the two.", other)
	}
	switch {
	case h.Name == openClaw:
		if stray := strayWorkspace(s.Root.Value(), workspace); stray != "" {
			note("%s.", stray)
		}
	case file == h.Settings(""):
		note("This store now decides for %s in every directory, and its workspace is still %s.", h.Title, workspace)
	default:
		note("Start %s in %s. The file names paths on this machine, so keep it out of version control.", h.Title, workspace)
		if name, text := ignoreFile(file); inRepository(workspace) && len(missing(name)) > 0 {
			p.beside = map[string]string{name: text}
		}
	}
	if h.next != "" && (h.Name != cursor || !user) {
		note("%s", h.next)
	}
	return p, nil
}

// Apply writes what differs. The settings come last, so that they never name a plugin that is not whole.
func (p *Plan) Apply() (Result, error) {
	s := p.settings
	for _, name := range slices.Sorted(maps.Keys(p.beside)) {
		if now, _ := readFile(name); now != p.beside[name] {
			if err := writeFile(name, p.beside[name], p.mode); err != nil {
				return p.result, err
			}
			p.result.Changed = true
		}
	}
	if p.text == s.was {
		return p.result, nil
	}
	record, err := undoFile(s.path)
	if err != nil {
		return p.result, err
	}
	text, err := json.Marshal(s.undo, json.Deterministic(true))
	if err == nil {
		err = writeFile(record, string(text)+"\n", 0o600)
	}
	if err == nil {
		err = s.save(p.text, p.mode)
	}
	p.result.Changed = true
	return p.result, err
}

// Project returns the nearest directory, from dir upwards, whose own settings have the hook. With none, it returns dir.
func (h *Host) Project(dir string) string {
	for at := dir; at != filepath.Dir(at); at = filepath.Dir(at) {
		if file := h.Settings(at); file != h.Settings("") {
			if _, ok := h.installedIn(file); ok {
				return at
			}
		}
	}
	return dir
}

// Uninstall takes the hook out of a project's settings, or the user's if project is "".
func (h *Host) Uninstall(project string) (Result, error) {
	r := Result{Host: h.Name, Settings: h.Settings(project)}
	s, err := readSettings(r.Settings, h.dialect)
	if err != nil {
		return r, untouched(err)
	}
	if user := h.Settings(""); user != r.Settings {
		if _, ok := h.installedIn(user); ok {
			r.Notes = append(r.Notes, fmt.Sprintf("%s has the hook. Remove it with: av uninstall %s --user", user, h.Name))
		}
	}
	k, ok := h.installed(s)
	if !ok {
		return r, nil
	}
	r.Store, r.Changed = k.Store, true
	if s.recall(); h.Name == openClaw {
		removePlugin(s)
		r.Notes = append(r.Notes, "OpenClaw blocks every call until it restarts: run openclaw gateway restart.")
	} else {
		h.removeEntries(s)
	}
	text, err := s.edited()
	if err != nil {
		return r, untouched(err)
	}
	if blank := s.undo.Blank; blank != nil && text == *blank+"{}\n" {
		text = *blank
	}
	if s.exists && text != s.was {
		err = s.save(text, 0o600)
	}
	if err == nil && h.Name == openClaw {
		err = removePluginFiles()
	}
	if name, ours := ignoreFile(s.path); err == nil {
		if now, _ := readFile(name); now == ours {
			err = remove(name)
		}
	}
	if err != nil {
		return r, err
	}
	if strings.TrimSpace(text) == "{}" {
		for _, name := range s.undo.Made {
			_ = os.Remove(name) // a directory stays if anything else is in it by now
		}
	}
	record, err := undoFile(s.path)
	if err == nil {
		err = remove(record)
	}
	return r, err
}

// ignoreFile keeps Git from a project's settings, which a commit would hand to teammates, and a stash or a clean would remove.
func ignoreFile(settings string) (name, text string) {
	return filepath.Join(filepath.Dir(settings), ".gitignore"),
		"# From av install. The hook names paths on this machine.\n/" + filepath.Base(settings) + "\n/.gitignore\n"
}

func inRepository(dir string) bool {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
		return true
	}
	return dir != filepath.Dir(dir) && inRepository(filepath.Dir(dir))
}

func remove(name string) error {
	if err := os.Remove(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
