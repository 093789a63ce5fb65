package confine

import (
	"encoding/binary"
	"fmt"
	"runtime"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// filter returns a seccomp program against what no namespace covers: typing
// into the terminal, the session's keyring, and a virtual machine's line to its host.
func filter() ([]byte, error) {
	arch, ok := map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}[runtime.GOARCH]
	if !ok {
		return nil, fmt.Errorf("it needs amd64 or arm64, and this machine is %s", runtime.GOARCH)
	}
	// Places in struct seccomp_data. Those of arguments are the low halves, which are all that the kernel reads of these.
	const number, architecture, first, second = 0, 4, 16, 24
	const x32 = 0x40000000
	load := func(offset uint32) bpf.Instruction { return bpf.LoadAbsolute{Off: offset, Size: 4} }
	fails := func(errno unix.Errno) bpf.Instruction {
		return bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(errno)}
	}
	// Another instruction set numbers its calls differently.
	program := []bpf.Instruction{
		load(architecture), bpf.JumpIf{Cond: bpf.JumpEqual, Val: arch, SkipTrue: 1}, bpf.RetConstant{Val: unix.SECCOMP_RET_KILL_PROCESS},
		load(number), bpf.JumpIf{Cond: bpf.JumpLessThan, Val: x32, SkipTrue: 1}, fails(unix.ENOSYS),
	}
	// io_uring would make sockets out of this filter's sight.
	for _, call := range []uint32{unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_IO_URING_SETUP} {
		program = append(program, bpf.JumpIf{Cond: bpf.JumpNotEqual, Val: call, SkipTrue: 1}, fails(unix.ENOSYS))
	}
	for _, rule := range []struct{ call, argument, value uint32 }{
		{unix.SYS_IOCTL, second, unix.TIOCSTI}, {unix.SYS_IOCTL, second, unix.TIOCLINUX}, {unix.SYS_SOCKET, first, unix.AF_VSOCK},
	} {
		program = append(program, load(number), bpf.JumpIf{Cond: bpf.JumpNotEqual, Val: rule.call, SkipTrue: 3},
			load(rule.argument), bpf.JumpIf{Cond: bpf.JumpNotEqual, Val: rule.value, SkipTrue: 1}, fails(unix.EPERM))
	}
	raw, err := bpf.Assemble(append(program, bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}))
	if err != nil {
		return nil, err
	}
	return binary.Append(nil, binary.NativeEndian, raw)
}
