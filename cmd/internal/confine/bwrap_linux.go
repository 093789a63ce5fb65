package confine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"github.com/agentvector/agentvector/cmd/internal/cli"
)

var errSetUp = errors.New(`bubblewrap could not make the sandbox, and nothing was run
It needs version 0.8 or later, and user namespaces. In a container or another sandbox, run av confine outside it.
Elsewhere, see that sysctl user.max_user_namespaces is not 0, and that AppArmor lets bwrap use them`)

// bubblewrap returns the program, which runs outside and so must not be the agent's to change.
func (p *plan) bubblewrap() (string, error) {
	program, err := exec.LookPath("bwrap")
	if err != nil {
		return "", errors.New("bwrap is not on the PATH; install the package bubblewrap, as with: apt-get install bubblewrap")
	}
	if p.writes(resolved(program)) || p.writes(resolved(program+"/..")) || p.writes(program) {
		return "", fmt.Errorf("the command could change %s; put the system's bwrap first on the PATH", program)
	}
	return program, nil
}

// launch runs the sandbox until it or the context ends, and returns the command's exit status. Once the
// sandbox stands it calls serve, with a listener for each exposed port and then one for the proxy.
func (p *plan) launch(ctx context.Context, program string, mounts []string, serve func([]net.Listener)) (int, error) {
	args := []string{"--unshare-user", "--unshare-pid", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try",
		// In a namespace of its own, the command could rename what is mounted on here.
		"--disable-userns", "--cap-drop", "ALL", "--die-with-parent", "--as-pid-1", "--seccomp", "5", "--chdir", p.dir}
	inside := []string{"--args", "4", "--", p.self, "confine", "--" + InitFlag}
	if p.OpenNetwork {
		inside = append(inside, "--unfiltered-network")
	} else {
		args = append(args, "--unshare-net")
	}
	for _, port := range p.Ports {
		inside = append(inside, fmt.Sprint("--expose-port=", port))
	}
	seccomp, err := filter()
	if err != nil {
		return 0, err
	}
	if err := cli.WithholdInherited(); err != nil { // they could lead anywhere
		return 0, err
	}
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, err
	}
	control, far := os.NewFile(uintptr(pair[0]), "control"), os.NewFile(uintptr(pair[1]), "control")
	defer control.Close()
	defer far.Close()
	cmd := exec.CommandContext(ctx, program, append(append(inside, "--"), p.Command...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = os.Stdin, os.Stdout, os.Stderr, []*os.File{far}
	for _, data := range []string{strings.Join(append(args, mounts...), "\x00") + "\x00", string(seccomp)} {
		f, err := memoryFile(data)
		if err != nil {
			return 0, err
		}
		defer f.Close()
		cmd.ExtraFiles = append(cmd.ExtraFiles, f)
	}
	cmd.Env, _ = p.environment()
	// Either the command gets the terminal, or it has none and signals come by way of this process.
	interactive := hasTerminal()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: interactive, Setsid: !interactive}

	signals := make(chan os.Signal, 8)
	signal.Notify(signals, forwarded()...)
	defer close(signals)
	defer signal.Stop(signals)
	// Bubblewrap dies with the thread that started it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	terminal, _ := term.GetState(0) // there may be none
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	far.Close()
	if interactive {
		signal.Ignore(syscall.SIGTTOU)
		defer unix.IoctlSetPointerInt(0, unix.TIOCSPGRP, unix.Getpgrp()) //nolint:errcheck // the terminal may be gone
		defer func() {
			if ctx.Err() != nil && terminal != nil {
				_ = term.Restore(0, terminal) // which a command that was killed could not
			}
		}()
	}
	go func() {
		for s := range signals {
			_, _ = control.Write([]byte{byte(s.(syscall.Signal))}) // the sandbox may have ended
		}
	}()
	listeners, err := receive(pair[0], len(p.Ports)+1)
	if err != nil {
		_, _ = cmd.Process.Kill(), cmd.Wait() // it has said why
		return 0, err
	}
	for _, l := range listeners {
		defer l.Close()
	}
	serve(listeners)
	if err := cmd.Wait(); cmd.ProcessState == nil {
		return 0, err
	}
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return cmd.ProcessState.ExitCode(), nil
}

// hasTerminal reports whether this process is in a terminal's foreground, and not beside a pager that needs it too.
func hasTerminal() bool {
	group, err := unix.IoctlGetUint32(0, unix.TIOCGPGRP)
	out, _ := os.Stdout.Stat()
	return err == nil && int(group) == unix.Getpgrp() && (out == nil || out.Mode()&os.ModeNamedPipe == 0)
}

func memoryFile(data string) (*os.File, error) {
	fd, err := unix.MemfdCreate("av", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	f := os.NewFile(uintptr(fd), "memory")
	if _, err := io.WriteString(io.NewOffsetWriter(f, 0), data); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// receive takes what handOver sends.
func receive(control, most int) (listeners []net.Listener, err error) {
	rights := make([]byte, unix.CmsgSpace(4*most))
	n, size, _, _, err := unix.Recvmsg(control, make([]byte, 1), rights, unix.MSG_CMSG_CLOEXEC)
	if err != nil || n == 0 {
		return nil, errSetUp
	}
	messages, err := unix.ParseSocketControlMessage(rights[:size])
	if err != nil || len(messages) == 0 {
		return nil, err
	}
	fds, err := unix.ParseUnixRights(&messages[0])
	for _, fd := range fds {
		f := os.NewFile(uintptr(fd), "listener")
		l, err := net.FileListener(f)
		if f.Close(); err != nil {
			return nil, err
		}
		listeners = append(listeners, l)
	}
	return listeners, err
}
