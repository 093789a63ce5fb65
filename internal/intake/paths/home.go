package paths

import (
	"os"
	"os/user"
	"path"
)

// Home returns the directory that a shell would give for "~", or "" if there is none.
func Home() string {
	home := os.Getenv("HOME")
	if home == "" {
		if u, err := user.Current(); err == nil {
			home = u.HomeDir
		}
	}
	if !path.IsAbs(home) {
		return ""
	}
	return path.Clean(home)
}
