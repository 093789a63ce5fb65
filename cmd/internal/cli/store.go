package cli

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/internal/intake/policy"
)

// Named returns the store that a flag or the environment names, if any.
func (app *App) Named() string { return cmp.Or(app.store, os.Getenv("AV_STORE")) }

// NewStore returns the directory for a workspace's new store.
func (app *App) NewStore(workspace string) (string, error) {
	if dir := app.Named(); dir != "" {
		return dir, nil
	}
	return defaultStore(workspace)
}

// Store returns the directory of the store to use: the one named, or else that
// of the nearest workspace around the current directory.
func (app *App) Store() (string, error) {
	if dir := app.Named(); dir != "" {
		return dir, nil
	}
	here, err := Here()
	if err != nil {
		return "", err
	}
	return StoreAround(here)
}

// StoreAround returns the store of the nearest workspace around a directory, given by its real name.
func StoreAround(here string) (_ string, err error) {
	for workspace := here; err == nil; workspace = filepath.Dir(workspace) {
		var dir string
		if dir, err = defaultStore(workspace); err != nil {
			break
		}
		if _, missing := os.Stat(dir); missing == nil {
			return dir, nil
		}
		if workspace == "/" {
			err = fmt.Errorf("%w for %s; make one with av init, or name one with --store", agentvector.ErrNoStore, here)
		}
	}
	return "", err
}

// Here returns the real name of the current directory.
func Here() (string, error) {
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(here)
}

// defaultStore is outside the workspace, where no search or clean-up of it reaches.
func defaultStore(workspace string) (string, error) {
	stores, err := policy.Stores()
	sum := sha256.Sum256([]byte(workspace))
	return filepath.Join(stores, fmt.Sprintf("%.24s-%x", filepath.Base(workspace), sum[:6])), err
}
