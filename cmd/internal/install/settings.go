package install

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/agentvector/agentvector/cmd/internal/install/jsonedit"
	"github.com/agentvector/agentvector/internal/intake/policy"
)

// undo is what uninstall cannot tell from the file. It has none of the file's values, which may be secrets.
type undo struct {
	// Made are the file and the directories that install made, innermost first.
	Made []string `json:"made,omitempty"`
	// Blank is the file, if it had only spaces in it.
	Blank *string `json:"blank,omitzero"`
	// Empty are the objects and arrays that were there with nothing in them, as they were written.
	Empty map[string]string `json:"empty,omitempty"`
	// Version is set if install gave a file of Cursor's its version, and HadHooks if that had hooks without one.
	Version  bool `json:"version,omitzero"`
	HadHooks bool `json:"had_hooks,omitzero"`
}

// undoFile is beside the stores, where the agent cannot reach, and outlasts any one of them.
func undoFile(settings string) (string, error) {
	stores, err := policy.Stores()
	sum := sha256.Sum256([]byte(settings))
	return filepath.Join(stores, fmt.Sprintf("install-%x.json", sum[:8])), err
}

// settings is a host's file, as it is being edited.
type settings struct {
	*jsonedit.Doc
	path, was string
	exists    bool
	undo      undo
	shape     error           // a key holds what the host does not expect there
	made      map[string]bool // the objects and arrays that this edit added
}

func isBlank(text string) bool { return strings.Trim(text, "\ufeff \t\r\n") == "" }

func readSettings(path string, dialect jsonedit.Dialect) (*settings, error) {
	text, err := readFile(path)
	s := &settings{path: path, was: text, exists: err == nil, made: map[string]bool{}}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return s, err
	}
	if isBlank(text) {
		text += "{}\n"
	}
	if s.Doc, err = jsonedit.Parse(text, dialect); err != nil {
		return s, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// recall reads what install noted. Without it, uninstall still removes the hook, and leaves the file.
func (s *settings) recall() {
	if name, err := undoFile(s.path); err == nil {
		if text, err := os.ReadFile(name); err == nil && json.Unmarshal(text, &s.undo) != nil {
			s.undo = undo{}
		}
	}
}

// reach returns the object or array under some keys, and makes what is missing on the way.
func (s *settings) reach(array bool, keys ...string) *jsonedit.Node {
	for depth := 0; depth <= len(keys) && s.shape == nil; depth++ {
		place, empty, kind := strings.Join(keys[:depth], "."), any(map[string]any{}), "an object"
		wantArray := array && depth == len(keys)
		if wantArray {
			empty, kind = []any{}, "a list"
		}
		if s.Root.Get(keys[:depth]...) == nil {
			s.Add(s.Root.Get(keys[:depth-1]...), keys[depth-1], empty)
			s.made[place] = true
		}
		n := s.Root.Get(keys[:depth]...)
		if wantArray && !n.IsArray() || !wantArray && !n.IsObject() {
			s.shape = fmt.Errorf("%s is not %s", place, kind)
		} else if blank := s.Blank(n); blank != "" && !s.made[place] {
			if s.undo.Empty == nil {
				s.undo.Empty = map[string]string{}
			}
			s.undo.Empty[place] = blank
		}
	}
	if s.shape != nil {
		return nil
	}
	return s.Root.Get(keys...)
}

func (s *settings) append(value any, keys ...string) {
	if list := s.reach(true, keys...); list != nil {
		s.Add(list, "", value)
	}
}

func (s *settings) put(value any, keys ...string) {
	if n := s.Root.Get(keys...); n != nil {
		s.Set(n, value)
	} else if object := s.reach(false, keys[:len(keys)-1]...); object != nil {
		s.Add(object, keys[len(keys)-1], value)
	}
}

// prune removes what a removal has left empty, from some keys upwards, unless it was there before the install.
func (s *settings) prune(keys ...string) {
	for depth := len(keys); depth >= 0; depth-- {
		n := s.Root.Get(keys[:depth]...)
		switch was := s.undo.Empty[strings.Join(keys[:depth], ".")]; {
		case s.Blank(n) == "":
			return
		case was != "" || depth == 0:
			s.Rewrite(n, cmp.Or(was, "{}"))
			return
		}
		s.Remove(n)
	}
}

func (s *settings) edited() (string, error) {
	text, err := s.Text()
	if err = cmp.Or(s.shape, err); err != nil {
		return "", fmt.Errorf("%s: %w", s.path, err)
	}
	return text, nil
}

// save refuses to lose what the host has written since the file was read.
func (s *settings) save(text string, mode fs.FileMode) error {
	if now, _ := readFile(s.path); now != s.was && now != text {
		return fmt.Errorf("%s changed while av was editing it; try again", s.path)
	}
	return writeFile(s.path, text, mode)
}
