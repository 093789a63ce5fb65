package disk

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// Publish fills a draft, and gives it a name in its directory, all at once and durably.
// Whatever happens, the draft is closed and its own name is gone.
func Publish(draft *os.File, name string, fill func() error) error {
	defer os.Remove(draft.Name())
	if err := cmp.Or(fill(), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft.Name(), name); err != nil {
		return err
	}
	return SyncDir(vfs.Default, filepath.Dir(name))
}
