package confine

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// controlFD is the sandbox's end of its line to the confining process. Listeners
// go out on it, and the numbers of signals come in.
const controlFD = 3

// Init is a sandbox's first process. It runs the command, and returns its exit status as a shell would.
func Init(o Options) (int, error) {
	if os.Getpid() != 1 {
		return 0, errors.New("--" + InitFlag + " is for av confine's own use")
	}
	// The command may neither signal this process to its end, nor reach its descriptors.
	signal.Notify(make(chan os.Signal, 1), forwarded()...)
	syscall.CloseOnExec(controlFD)
	// The command inherits this. No shell would learn of Ctrl-Z and take the terminal back.
	signal.Ignore(syscall.SIGTSTP)
	if err := unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0); err != nil {
		return 0, err
	}
	env, err := handOver(o)
	if err != nil {
		return 0, err
	}
	// Landlock holds for one thread, and what that starts.
	runtime.LockOSThread()
	if err := restrictSockets(insideDir, os.Getenv("AV_STORE")); err != nil {
		return 0, fmt.Errorf("restricting sockets: %w", err)
	}
	cmd := exec.Command(o.Command[0], o.Command[1:]...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = append(os.Environ(), env...), os.Stdin, os.Stdout, os.Stderr
	// In a group of its own, since a signal to a group reaches its members outside too.
	_, err = unix.IoctlGetInt(0, unix.TIOCGPGRP)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Foreground: err == nil && term.IsTerminal(0)}
	if err := cmd.Start(); errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		o.Warn("av: %s is not there in the sandbox; av confine --dry-run shows what is", o.Command[0])
		return 127, nil
	} else if err != nil {
		o.Warn("av: %s", err.Error())
		return 126, nil
	}
	go func() {
		control, number := os.NewFile(controlFD, "control"), make([]byte, 1)
		for {
			if _, err := control.Read(number); err != nil {
				os.Exit(1) // the confining process is gone, and all else goes with this one
			}
			_ = syscall.Kill(-cmd.Process.Pid, syscall.Signal(number[0])) // it may have ended
		}
	}()
	return reap(cmd.Process.Pid)
}

// handOver listens in the sandbox's network, for the confining process to accept. It returns the variables that say where.
func handOver(o Options) (env []string, err error) {
	var fds []int
	if !o.OpenNetwork {
		// The proxy comes last, so that its port is none of the others.
		for _, port := range append(o.Ports, 0) {
			l, err := net.Listen("tcp", loopback(port))
			if err != nil {
				return nil, err
			}
			defer l.Close()
			f, err := l.(*net.TCPListener).File()
			if err != nil {
				return nil, err
			}
			defer f.Close()
			fds, env = append(fds, int(f.Fd())), proxyEnvironment(l.Addr().String())
		}
	}
	return env, unix.Sendmsg(controlFD, []byte{0}, unix.UnixRights(fds...), nil, 0)
}

// reap waits for the command, and for the orphans that fall to a first process.
func reap(command int) (int, error) {
	for {
		var status syscall.WaitStatus
		switch pid, err := syscall.Wait4(-1, &status, syscall.WUNTRACED, nil); {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return 0, err
		case pid != command:
		case status.Stopped():
			_ = syscall.Kill(-command, syscall.SIGCONT) // it handles Ctrl-Z itself
		case status.Signaled():
			return 128 + int(status.Signal()), nil
		default:
			return status.ExitStatus(), nil
		}
	}
}

func forwarded() []os.Signal {
	signals := []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGWINCH}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}
