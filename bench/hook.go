package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// hook times whole calls of av hook, through a running daemon, beside the start of an empty Go program.
func hook(scratch string) {
	av, empty, store, workspace := program("av"), filepath.Join(scratch, "empty"), filepath.Join(scratch, "store"), filepath.Join(scratch, "app")
	check(os.WriteFile(empty+".go", []byte("package main\n\nfunc main() {}\n"), 0o600))
	output(exec.Command("go", "build", "-o", empty, empty+".go"))
	check(os.Mkdir(workspace, 0o700))
	output(exec.Command(av, "init", "--domain", "vigil", "--store", store, "--workspace", workspace))

	calls := 0
	// A host pipes the payload in, and reads until the output ends. Silence is the answer that allows.
	timed := func(path, tool, input string) func() float64 {
		return func() float64 {
			calls++
			cmd := exec.Command(path, "hook", "claude-code", "--store", store)
			cmd.Stdin = strings.NewReader(fmt.Sprintf(
				`{"session_id":"s","cwd":%q,"hook_event_name":"PreToolUse","tool_use_id":"%d","tool_name":%q,"tool_input":%s}`, workspace, calls, tool, input))
			start := time.Now()
			if out := output(cmd); out != "" {
				log.Panic("the call was not allowed: ", out)
			}
			return time.Since(start).Seconds() * 1000
		}
	}
	write := timed(av, "Write", `{"file_path":"main.go","content":"package main"}`)
	command := timed(av, "Bash", `{"command":"go test ./... 2>&1 | tail -n 20"}`)
	first := write()
	defer output(exec.Command(av, "stop", "--store", store))
	rounds := unlessShort(501, 51)
	ms := medians(rounds, timed(empty, "", "{}"), write, command)
	if status := output(exec.Command(av, "status", "--json", "--store", store)); !strings.Contains(status, fmt.Sprintf(`"events":%d,`, 2+2*rounds)) {
		log.Panic("not every call was recorded")
	}
	row("av hook\tmedian\tof an empty Go program")
	row("an empty Go program\t%.2f ms\t", ms[0])
	for i, name := range []string{"a file write", "a shell command"} {
		row("%s\t%.2f ms\t%s", name, ms[i+1], atMost(ms[i+1]/ms[0], 5))
	}
	row("the first call, which starts the daemon\t%.0f ms\t", first)
	slower := max(ms[1], ms[2])
	hookRow.set(slower <= 5*ms[0], "%.2f ms beside %.2f ms: %.1f×", slower, ms[0], slower/ms[0])

	time.Sleep(unlessShort(8*time.Second, 0)) // until the daemon has tidied up
	logged := regexp.MustCompile(`pid=(\d+)`).FindSubmatch(must(os.ReadFile(filepath.Join(store, "agent", "daemon.log"))))
	pid := must(strconv.Atoi(string(logged[1])))
	if size := megabytes(pid, resident); size == 0 {
		row("the idle daemon\thad grown, and has left\t")
	} else {
		row("the idle daemon\t%.1f MB resident, %.1f MB its own\t", size, megabytes(pid, ownMemory))
	}
}
