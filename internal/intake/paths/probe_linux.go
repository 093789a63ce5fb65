package paths

import "golang.org/x/sys/unix"

// probe asks the kernel, in one call, whether a name is free of links as far as it exists.
func probe(name string) (linkless, exists bool) {
	fd, err := unix.Openat2(unix.AT_FDCWD, name, &unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS})
	if err != nil {
		return err == unix.ENOENT, false //nolint:errorlint // a bare Errno
	}
	return unix.Close(fd) == nil, true
}
