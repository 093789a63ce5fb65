package hooks

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/agentvector/agentvector/cmd/internal/hooks/relay"
	"github.com/agentvector/agentvector/internal/ledger/disk"
)

// maxLog bounds the daemon's log, and the older one that is kept beside it.
const maxLog = 1 << 20

var errRunning = errors.New("a daemon is running on this store already; av stop ends it")

// lock takes the lock that a store's one daemon holds. It lasts until every copy of the file is closed.
func lock(store string) (*os.File, error) {
	dir := filepath.Join(store, relay.Dir)
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	file, err := disk.LockFile(filepath.Join(dir, "daemon.lock"))
	if errors.Is(err, disk.ErrLocked) {
		return nil, errRunning
	}
	return file, err
}

// logFile writes the log of a store's daemon.
type logFile string

func (store logFile) open() (*os.File, error) {
	name := filepath.Join(string(store), relay.Dir, "daemon.log")
	if info, err := os.Stat(name); err == nil && info.Size() > maxLog {
		if err := os.Rename(name, name+".old"); err != nil {
			return nil, err
		}
	}
	return os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
}

func (store logFile) Write(line []byte) (int, error) {
	file, err := store.open()
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return file.Write(line)
}
