package confine

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// canRestrictSockets reports whether Landlock has version 9, which governs connecting to a socket by its path.
func canRestrictSockets() bool {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	return errno == 0 && version >= 9
}

// restrictSockets keeps this thread from every socket that is served from outside the sandbox, but
// for those in some directories. Mounts hide only the sockets that were there at the start.
func restrictSockets(dirs ...string) error {
	if !canRestrictSockets() {
		return nil
	}
	// Any ruleset forbids moving a file to another directory, unless it says otherwise.
	rules := map[string]uint64{"/": unix.LANDLOCK_ACCESS_FS_REFER}
	for _, dir := range dirs {
		rules[dir] = unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX
	}
	attr := unix.LandlockRulesetAttr{Handled_access_fs: unix.LANDLOCK_ACCESS_FS_REFER | unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return errno
	}
	defer unix.Close(int(ruleset))
	for dir, allowed := range rules {
		fd, err := unix.Open(dir, unix.O_PATH|unix.O_CLOEXEC, 0)
		if err != nil {
			return err
		}
		defer unix.Close(fd)
		rule := unix.LandlockPathBeneathAttr{Allowed_access: allowed, Parent_fd: int32(fd)}
		if _, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0); errno != 0 {
			return errno
		}
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return errno
	}
	return nil
}
