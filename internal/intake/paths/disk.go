package paths

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"os/user"
	"path"
	"strings"
	"syscall"
)

// Disk is the machine that an action will run on: its files, its users and its
// environment. Intake reaches them in no other way.
type Disk struct {
	blind bool
	admit func(*os.File) error
}

var (
	// Local is the machine of this process.
	Local = Disk{}
	// Remote is any other. Nothing of it can be seen, and no question about it touches this one.
	Remote = Disk{blind: true}
)

// Screened is Local, but for the content of the files that admit refuses once they are open.
func Screened(admit func(*os.File) error) Disk { return Disk{admit: admit} }

// ErrUnseen answers every question about a file on a Remote disk. It does not mean that the file is absent.
var ErrUnseen = errors.New("the file is on another machine")

// Blind reports whether the disk cannot be seen.
func (d Disk) Blind() bool { return d.blind }

func see[T any](d Disk, look func(string) (T, error), name string) (none T, err error) {
	if d.Blind() {
		return none, ErrUnseen
	}
	return look(name)
}

// Stat is [os.Stat].
func (d Disk) Stat(name string) (fs.FileInfo, error) { return see(d, os.Stat, name) }

// Lstat is [os.Lstat].
func (d Disk) Lstat(name string) (fs.FileInfo, error) { return see(d, os.Lstat, name) }

// Readlink is [os.Readlink].
func (d Disk) Readlink(name string) (string, error) { return see(d, os.Readlink, name) }

// ReadDir is [os.ReadDir].
func (d Disk) ReadDir(name string) ([]fs.DirEntry, error) { return see(d, os.ReadDir, name) }

// ReadFile is [os.ReadFile].
func (d Disk) ReadFile(name string) ([]byte, error) {
	f, err := d.Open(name, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(f)
}

// Open opens a file for reading, with further flags of open(2).
func (d Disk) Open(name string, flags int) (*os.File, error) {
	f, err := see(d, func(name string) (*os.File, error) { return os.OpenFile(name, os.O_RDONLY|flags, 0) }, name)
	if err == nil && d.admit != nil {
		if err := d.admit(f); err != nil {
			return nil, errors.Join(err, f.Close())
		}
	}
	return f, err
}

// Permits reports whether access(2) surely grants a mode.
func (d Disk) Permits(name string, mode uint32) bool {
	return !d.Blind() && syscall.Access(name, mode) == nil
}

// probe reports whether a name is known to be free of links as far as it exists, and whether it does.
func (d Disk) probe(name string) (linkless, exists bool) {
	if d.Blind() {
		return !strings.HasPrefix(name, oldRun), false
	}
	return probe(name)
}

// Home returns the directory that a shell would give for "~", or "" if there is none.
func (d Disk) Home() string {
	if d.Blind() {
		return SomeHome
	}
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

// HomeOf returns the directory that a shell would give for "~name".
func (d Disk) HomeOf(name string) (string, error) {
	u, err := see(d, user.Lookup, name)
	if err != nil {
		return "", err
	}
	return u.HomeDir, nil
}

// Temp returns the directory for temporary files.
func (d Disk) Temp() string {
	if d.Blind() {
		return "/tmp"
	}
	return os.TempDir()
}
