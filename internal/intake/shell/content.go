package shell

import (
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// openRegular opens a real path if it is a regular file: a FIFO or a device could hang.
func (a *analysis) openRegular(at string) (*os.File, int64) {
	if info, err := a.env.Disk.Stat(at); !a.visit(1) || err != nil || !info.Mode().IsRegular() || strings.HasPrefix(at, "/proc/") {
		return nil, 0
	}
	f, err := a.env.Disk.Open(at, syscall.O_NONBLOCK)
	if err != nil {
		return nil, 0
	}
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		f.Close()
		return nil, 0
	}
	return f, info.Size()
}

func (a *analysis) readFile(at string) (text string, ok bool) {
	f, size := a.openRegular(at)
	if f == nil {
		return "", false
	}
	defer f.Close()
	if size > int64(maxFileBytes-a.bytesRead) {
		return "", false
	}
	a.bytesRead += int(size)
	data, err := io.ReadAll(io.LimitReader(f, size))
	return string(data), err == nil
}

// onDisk reports whether anything may be at a real path before the command begins.
func (a *analysis) onDisk(at string) bool {
	_, err := a.env.Disk.Lstat(at)
	return err == nil || a.blind()
}

// contentOf is the value that reading a name yields.
func (sh shell) contentOf(name string) string {
	if text, ok := sh.pipes[name]; ok {
		return text
	}
	switch name {
	case "-", "/dev/stdin", "/dev/fd/0":
		return sh.stdin
	case "/dev/null":
		return ""
	}
	found, ok := sh.resolve(name, true)
	if !ok || len(found) != 1 {
		return anything
	}
	key := "content" + found[0].Real
	if sh.memo[key] == "" {
		sh.memo[key] = numbered(content, len(sh.files))
		sh.files = append(sh.files, found[0].Real)
	}
	return sh.memo[key]
}

// fileOf returns the real path of the file whose content a value is.
func (a *analysis) fileOf(value string) (string, bool) {
	if n, ok := numberOf(value, content); ok && n < len(a.files) {
		return a.files[n], true
	}
	return "", false
}

// store notes the text that may now be in a file.
func (sh shell) store(name, text string, appends bool) {
	found, _ := sh.resolve(sample(name), true)
	for _, p := range found {
		file := sh.create(p.Real)
		sh.spend(len(file.texts))
		file.replaced = file.replaced || !appends
		// What is appended joins text that is not followed.
		if file.edited = file.edited || appends; !slices.Contains(file.texts, text) {
			file.texts = append(file.texts, text)
		}
	}
}

// pipeWith names a process substitution that yields text.
func (a *analysis) pipeWith(text string) string {
	key := "pipe" + text
	if a.spendOn(text); a.memo[key] == "" {
		a.memo[key] = "/dev/fd/" + strconv.Itoa(63+len(a.memo))
	}
	a.pipes[a.memo[key]] = text
	return a.memo[key]
}

func (a *analysis) noteInput(fd, at string) {
	if a.spend(len(a.inputs[fd])) && !slices.Contains(a.inputs[fd], at) {
		a.inputs[fd] = append(a.inputs[fd], at)
	}
}

// duplicate follows fd<&source.
func (a *analysis) duplicate(fd, source string) {
	if !known(source) {
		a.noteInput(fd, anything)
	}
	for _, at := range a.inputs[source] {
		a.noteInput(fd, at)
	}
}
