//go:build !linux

package servecmd

import "syscall"

// childAttributes leave a node in the fleet's process group, the only way here for it to end with the fleet.
func childAttributes() *syscall.SysProcAttr { return nil }
