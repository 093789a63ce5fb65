package intake

import (
	"bytes"
	"strings"
)

// someStore is a made-up directory that every policy with a boundary protects. A policy names only the
// store that it was applied in, so this stands for one that was moved or copied, or that a node has joined with.
const someStore = "/agentvector-store"

// maxFormat is more than a store's FORMAT holds.
const maxFormat = 256

// inSomeStore returns the name under someStore of a path that is in a store.
func (f *finder) inSomeStore(name string) (string, bool) {
	at := 0
	for part := range strings.SplitSeq(name, "/") {
		if storesHave(part) && f.isStore(name[:at]) {
			return someStore + "/" + name[at:], true
		}
		at += len(part) + 1
	}
	return "", false
}

// storesHave reports whether a store could have an entry of a name, so that few paths cost a look
// at the disk. Its keys are left out, since the floor protects those by name.
func storesHave(name string) bool {
	if end := strings.IndexAny(name, ".-"); end >= 0 {
		name = name[:end]
	}
	for _, own := range [...]string{"FORMAT", "db", "raft", "agent", "mcp", "webhook", "av"} {
		if len(name) == len(own) && strings.EqualFold(name, own) {
			return true
		}
	}
	return false
}

// isStore takes a directory's name with its last slash. It looks once, since a search asks for each entry.
func (f *finder) isStore(dir string) bool {
	is, known := f.stores[dir]
	if !known {
		if is = f.marksStore(dir + "FORMAT"); f.stores == nil {
			f.stores = map[string]bool{}
		}
		f.stores[dir] = is
	}
	return is
}

// marksStore takes a file that fails to be read for a store's, unless the agent could not read it either.
func (f *finder) marksStore(name string) bool {
	if info, err := f.disk.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > maxFormat {
		return false
	}
	text, err := f.readContent(name)
	return err != nil && !unreachable(err) || bytes.HasPrefix(text, []byte("agentvector store "))
}
