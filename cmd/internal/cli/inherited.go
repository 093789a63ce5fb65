package cli

import (
	"os"
	"runtime"
	"strconv"
	"syscall"
)

// WithholdInherited keeps the descriptors that this process was started with, but for the standard three, from those that it starts.
func WithholdInherited() error {
	dir := "/dev/fd"
	if runtime.GOOS == "linux" {
		dir = "/proc/self/fd" // a container may lack the link
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if fd, _ := strconv.Atoi(entry.Name()); fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
	return err
}
