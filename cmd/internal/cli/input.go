package cli

import (
	"context"
	"errors"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/agentvector/agentvector/internal/intake/textfile"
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

// ReadText is Read for a small text.
func (app *App) ReadText(name string) (string, error) {
	text, err := app.ReadWhole(name, maxText, textfile.Read)
	return string(text), err
}

// ReadWhole is Read with [textfile.Read] or [textfile.ReadAll].
func (app *App) ReadWhole(name string, limit int64, read func(io.Reader, int64) ([]byte, error)) (data []byte, err error) {
	err = app.Read(name, func(r io.Reader) (err error) {
		data, err = read(r, limit)
		return textfile.Named(name, err)
	})
	return data, err
}
