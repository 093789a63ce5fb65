package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// roleVariable makes this program one of its own children, which have memory and a processor's time to themselves.
const roleVariable = "BENCH_ROLE"

var roles = map[string]func(args []string){"fill": fillRole, "hold": holdRole, "idle": serveNothing}

func child(role string, args ...string) *exec.Cmd {
	cmd := exec.Command(must(os.Executable()), args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), roleVariable+"="+role), os.Stderr
	return cmd
}

// programs is the directory that program builds into.
var programs string

// program returns the path of av or avreplay, which it builds from this checkout the first time.
func program(name string) string {
	path := filepath.Join(programs, name)
	if _, err := os.Stat(path); err != nil {
		output(exec.Command("go", "build", "-C", "..", "-o", path, "./cmd/"+name))
	}
	return path
}

func output(cmd *exec.Cmd) string {
	cmd.Stderr = os.Stderr
	return string(must(cmd.Output()))
}

func stop(processes ...*exec.Cmd) {
	for _, cmd := range processes {
		// It may have been killed already.
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	}
}

// Sorts of a process's resident memory. Its own leaves out the pages of the program's file.
const (
	resident     = "VmRSS:"
	peakResident = "VmHWM:"
	ownMemory    = "RssAnon:"
)

// megabytes returns 0 for a process that has ended.
func megabytes(pid int, sort string) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, ok := strings.Cut(string(status), sort)
	if !ok {
		return 0
	}
	return must(strconv.ParseFloat(strings.Fields(rest)[0], 64)) * 1024 / 1e6
}
