package api

import (
	"context"
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/agentvector/agentvector/internal/ledger"
)

const (
	socketName = "av.sock"
	// maxAddress is the longest socket address that both Linux and macOS take.
	maxAddress = 103
	// A store whose path is longer keeps a link to a socket in a private directory here.
	spareDir    = "/tmp"
	sparePrefix = "av-socket-"
)

// Locate returns the one name of a store's directory, by which every process finds the same socket.
func Locate(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if err := ledger.CheckFormat(vfs.Default, dir); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// listen opens the store's socket. The caller holds the store's lock, so any
// socket that is there already is dead.
func listen(dir string) (net.Listener, error) {
	if err := removeSocket(dir); err != nil {
		return nil, err
	}
	address := filepath.Join(dir, socketName)
	if len(address) > maxAddress {
		spare, err := os.MkdirTemp(spareDir, sparePrefix)
		if err != nil {
			return nil, err
		}
		if err := errors.Join(os.Symlink(dir, filepath.Join(spare, "store")), os.Symlink(filepath.Join(spare, socketName), address)); err != nil {
			return nil, errors.Join(err, os.RemoveAll(spare))
		}
		address = filepath.Join(spare, socketName)
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: address})
	if err != nil {
		return nil, err
	}
	// The server may close it late, when the name is already the next holder's.
	listener.SetUnlinkOnClose(false)
	if err := os.Chmod(address, 0o600); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

// linked returns the socket that a store links to, if it does so.
func linked(dir string) (string, bool) {
	target, err := os.Readlink(filepath.Join(dir, socketName))
	return target, err == nil && filepath.Dir(filepath.Dir(target)) == spareDir &&
		strings.HasPrefix(filepath.Base(filepath.Dir(target)), sparePrefix)
}

func removeSocket(dir string) error {
	if target, ok := linked(dir); ok && ownedWith(filepath.Dir(target), dir) {
		_ = os.RemoveAll(filepath.Dir(target)) // only litter is at stake
	}
	if err := os.Remove(filepath.Join(dir, socketName)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// ownedWith reports whether the spare directory was made for this store. A
// copy of a live store has the same link, and must not answer for the original.
func ownedWith(spare, dir string) bool {
	store, err := os.Stat(dir)
	if err != nil {
		return false
	}
	owner, err := os.Stat(filepath.Join(spare, "store"))
	return err == nil && os.SameFile(store, owner)
}

func dial(ctx context.Context, dir string) (net.Conn, error) {
	address := filepath.Join(dir, socketName)
	if target, ok := linked(dir); ok {
		if address = target; !ownedWith(filepath.Dir(target), dir) {
			return nil, &net.OpError{Op: "dial", Net: "unix", Err: fs.ErrNotExist}
		}
	}
	return new(net.Dialer).DialContext(ctx, "unix", address)
}
