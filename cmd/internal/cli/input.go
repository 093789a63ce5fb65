package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Standard is the name of standard input or output, in a file's place.
const Standard = "-"

// IsTerminal reports whether a person is at a file.
func IsTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// Read hands a call a file, or standard input. A signal ends the wait for either.
func (app *App) Read(name string, read func(io.Reader) error) error {
	if name != Standard {
		f, err := os.Open(name)
		if err != nil {
			return err
		}
		defer f.Close()
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			return read(f)
		}
		return read(interruptible(app.Root.Context(), f))
	}
	if app.readStdin {
		return errors.New("only one input can come from standard input; name a file for the other")
	}
	if app.readStdin = true; IsTerminal(os.Stdin) {
		app.Warnf("Reading standard input. Ctrl-D ends it.")
	}
	return read(interruptible(app.Root.Context(), os.Stdin))
}

func interruptible(ctx context.Context, input io.Reader) io.Reader {
	r, w := io.Pipe()
	context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(w, input)
		w.CloseWithError(err)
	}()
	return r
}

// maxText is years of checkpoints, at one an hour.
const maxText = 16 << 20

// ReadText is Read for a small text, without the byte-order mark that an editor or PowerShell may have given it.
func (app *App) ReadText(name string) (string, error) {
	var text []byte
	err := app.Read(name, func(r io.Reader) (err error) {
		text, err = io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxText+1))
		return err
	})
	if err == nil && len(text) > maxText {
		err = &fs.PathError{Op: "read", Path: name, Err: fmt.Errorf("it is larger than %d MiB", maxText>>20)}
	}
	return string(text), err
}
