package disk

import (
	"errors"
	"os"
	"syscall"
)

// LockFile opens a file, which it makes if need be, and locks it until every copy of its descriptor is closed.
// The error is ErrLocked if another holds the lock.
func LockFile(name string) (*os.File, error) { return locked(name, os.O_RDWR|os.O_CREATE) }

func locked(name string, flag int) (*os.File, error) {
	f, err := os.OpenFile(name, flag, 0o600)
	if err != nil {
		return nil, err
	}
	if err = syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		err = ErrLocked
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}
