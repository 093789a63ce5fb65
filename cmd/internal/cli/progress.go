package cli

import (
	"fmt"
	"os"
	"time"
)

// Progress is shown once work has taken quietFor: in place on a terminal, and otherwise as a line now and then.
const (
	quietFor    = 2 * time.Second
	redrawEvery = 200 * time.Millisecond
	reportEvery = 5 * time.Second
)

// Progress returns a function that says on standard error how many Events have been read.
func (p *Printer) Progress(doing string) func(done, total int64) {
	next, terminal := time.Now().Add(quietFor), IsTerminal(os.Stderr) && os.Getenv("TERM") != "dumb"
	return func(done, total int64) {
		now := time.Now()
		if now.Before(next) || total < 1 {
			return
		}
		line := fmt.Sprintf("%s: %d%%, %d of %d Events", doing, 100*done/total, done, total)
		if terminal {
			next, p.stdout.overdrawn = now.Add(redrawEvery), true
			fmt.Fprint(os.Stderr, wipeLine+line)
		} else {
			next = now.Add(reportEvery)
			fmt.Fprintln(os.Stderr, line)
		}
	}
}

const wipeLine = "\r\x1b[K"

// screen is standard output, which wipes a line of progress away before it writes.
type screen struct {
	*os.File
	overdrawn bool
}

func (s *screen) Write(text []byte) (int, error) {
	s.wipe()
	return s.File.Write(text)
}

func (s *screen) wipe() {
	if s.overdrawn {
		s.overdrawn = false
		fmt.Fprint(os.Stderr, wipeLine)
	}
}
