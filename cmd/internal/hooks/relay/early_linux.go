package relay

import (
	"strconv"
	"syscall"
)

// init answers the installed command, "av hook HOST --store DIR", before the rest of av is
// initialised. Whatever goes wrong is left for the ordinary command to mend or explain.
func init() {
	args := arguments()
	if len(args) != 5 || args[1] != "hook" || args[3] != "--store" || !plain(args[2]) || args[4] == "" {
		return
	}
	host, store := args[2], args[4]
	fd, err := Dial(store)
	if err != nil {
		return
	}
	defer syscall.Close(fd)
	if payload, err := Input(host); err == nil {
		if reply, err := Post(fd, "/hook/"+host, Program(), payload); err == nil {
			syscall.Exit(reply.Deliver())
		}
	}
}

// arguments returns what os.Args will be, unless that is too long for a hook's.
func arguments() (args []string) {
	fd, err := syscall.Open("/proc/self/cmdline", syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer syscall.Close(fd)
	text, err := readAll(fd, 16<<10)
	start := 0
	for i := 0; err == nil && i < len(text); i++ {
		if text[i] == 0 {
			args, start = append(args, string(text[start:i])), i+1
		}
	}
	return args
}

// plain reports whether a word is no flag, and can stand in a URL.
func plain(word string) bool {
	for i, c := range word {
		if (c < 'a' || c > 'z') && (c != '-' || i == 0) {
			return false
		}
	}
	return word != ""
}

// Program tells this process's executable from any other, and from a later one at the same path.
func Program() string {
	var s syscall.Stat_t
	if syscall.Stat("/proc/self/exe", &s) != nil {
		return ""
	}
	return strconv.FormatInt(s.Size, 10) + "@" + strconv.FormatInt(s.Mtim.Nano(), 10)
}
