package servecmd

import "syscall"

// childAttributes keep the terminal's signals from a node, which the fleet stops in
// turn, and end it if the fleet is killed.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
}
