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
	dir := must(os.MkdirTemp(scratch, "hook"))
	av, empty, store, workspace := filepath.Join(scratch, "av"), filepath.Join(dir, "empty"), filepath.Join(dir, "store"), filepath.Join(dir, "app")
	output(exec.Command("go", "build", "-C", "..", "-o", av, "./cmd/av"))
	check(os.WriteFile(empty+".go", []byte("package main\n\nfunc main() {}\n"), 0o600))
	output(exec.Command("go", "build", "-o", empty, empty+".go"))
	check(os.Mkdir(workspace, 0o700))
	output(exec.Command(av, "init", "--domain", "vigil", "--store", store, "--workspace", workspace))

	calls := 0
	// A host pipes the payload in, and reads until the output ends. Silence is the answer that allows.
	timed := func(program, tool, input string) func() float64 {
		return func() float64 {
			calls++
			cmd := exec.Command(program, "hook", "claude-code", "--store", store)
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
	const rounds = 501
	ms := medians(rounds, timed(empty, "", "{}"), write, command)
	if status := output(exec.Command(av, "status", "--json", "--store", store)); !strings.Contains(status, fmt.Sprintf(`"events":%d,`, 2+2*rounds)) {
		log.Panic("not every call was recorded")
	}
	row("av hook\tmedian\tof an empty Go program")
	row("an empty Go program\t%.2f ms\t", ms[0])
	for i, name := range []string{"a file write", "a shell command"} {
		row("%s\t%.2f ms\t%s", name, ms[i+1], against(ms[i+1]/ms[0], "at most 6x", ms[i+1] <= 6*ms[0]))
	}
	row("the first call, which starts the daemon\t%.0f ms\t", first)

	time.Sleep(8 * time.Second) // until the daemon has tidied up
	pid := numberAfter("pid=", filepath.Join(store, "agent", "daemon.log"))
	mb := float64(numberAfter(`VmRSS:\s*`, fmt.Sprintf("/proc/%d/status", pid))) * 1024 / 1e6
	row("the idle daemon, resident\t%.1f MB\t%s", mb, against(mb/50, "under 50 MB", mb < 50))
}

func numberAfter(label, file string) int {
	return must(strconv.Atoi(string(regexp.MustCompile(label + `(\d+)`).FindSubmatch(must(os.ReadFile(file)))[1])))
}
