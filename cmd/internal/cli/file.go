package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/agentvector/agentvector/internal/ledger/disk"
)

// Replace writes a file whole and durably, for its owner alone. Until then it has a hidden name with that extension.
func Replace(name, extension string, write func(io.Writer) error) error {
	draft, err := os.CreateTemp(filepath.Dir(name), ".*"+extension)
	if err != nil {
		return fmt.Errorf("writing in %s: %w", filepath.Dir(name), errors.Unwrap(err))
	}
	w := bufio.NewWriter(draft)
	return disk.Publish(draft, name, func() error { return cmp.Or(write(w), w.Flush()) })
}

// maxText is years of checkpoints, at one an hour.
const maxText = 16 << 20

// ReadText returns a small file's text, without the byte-order mark that an editor or PowerShell may have given it.
func ReadText(name string) (string, error) {
	f, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), maxText+1))
	if err == nil && len(text) > maxText {
		err = &fs.PathError{Op: "read", Path: name, Err: fmt.Errorf("it is larger than %d MiB", maxText>>20)}
	}
	return string(text), err
}

// IsSigningKey reports whether text has a private key for checkpoints.
func IsSigningKey(text string) bool { return strings.Contains(text, "PRIVATE+KEY+") }
