package hooks

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"time"
)

const (
	// noteLife outlasts any call, and a weekend's pause in a session.
	noteLife = 4 * 24 * time.Hour
	// sweepEvery is how many notes are written between looks for old ones.
	sweepEvery = 4096
)

// notes are what a Guard remembers from one event to the next. With a directory, they outlast
// the process. They are not synced: to lose one costs a receipt, and never allows anything.
type notes struct {
	mu      sync.Mutex
	dir     string
	held    map[string]note // if there is no directory
	written int
}

type note struct {
	text []byte
	at   time.Time
}

// recall returns a note, or the zero value if there is none that can be read.
func recall[T any](n *notes, key string) (value T) {
	n.mu.Lock()
	defer n.mu.Unlock()
	_ = json.Unmarshal(n.get(key), &value)
	return value
}

// update replaces a note with what change makes of it. An empty list is no note.
func update[T any](n *notes, key string, change func(T) T) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	var value T
	_ = json.Unmarshal(n.get(key), &value) // as for recall
	text := encode(change(value))
	if text == "null" || text == "[]" {
		return n.remove(key)
	}
	if n.written++; n.written%sweepEvery == 0 {
		n.sweep()
	}
	if n.dir != "" {
		return os.WriteFile(filepath.Join(n.dir, key), []byte(text), 0o600)
	}
	if n.held == nil {
		n.held = map[string]note{}
	}
	n.held[key] = note{[]byte(text), time.Now()}
	return nil
}

func (n *notes) get(key string) []byte {
	if n.dir == "" {
		return n.held[key].text
	}
	text, _ := os.ReadFile(filepath.Join(n.dir, key))
	return text
}

func (n *notes) remove(key string) error {
	if delete(n.held, key); n.dir == "" {
		return nil
	}
	if err := os.Remove(filepath.Join(n.dir, key)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// sweep drops the notes of calls that never ran, and of sessions that have ended.
func (n *notes) sweep() {
	maps.DeleteFunc(n.held, func(_ string, old note) bool { return time.Since(old.at) > noteLife })
	files, _ := os.ReadDir(n.dir) // only litter is at stake
	for _, file := range files {
		if info, err := file.Info(); err == nil && time.Since(info.ModTime()) > noteLife {
			_ = n.remove(file.Name())
		}
	}
}
