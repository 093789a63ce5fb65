package paths

import (
	"fmt"
	"strings"
)

const (
	// EveryHome is the pattern under which a policy keeps what restricts "~" for all users.
	EveryHome = "/home/*"
	// SomeHome is a made-up home that EveryHome covers. It stands for one that is elsewhere, or cannot be seen.
	SomeHome = "/home/~"
)

// Home returns the home of this process's user, or "" if there is none.
func Home() string { return Local.Home() }

// Expand replaces a leading "~" with the home directory, for names that no shell will see.
func (d Disk) Expand(name string) (string, error) {
	if !strings.HasPrefix(name, "~") {
		return name, nil
	}
	if name != "~" && name[1] != '/' {
		return "", fmt.Errorf("%q may mean a user's home or a file: write the absolute path, or begin with ./", name)
	}
	home := d.Home()
	if home == "" {
		return "", fmt.Errorf("%q needs a home directory: set HOME", name)
	}
	return home + name[1:], nil
}
