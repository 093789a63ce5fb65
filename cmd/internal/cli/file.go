package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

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

// IsSigningKey reports whether text has a private key for checkpoints.
func IsSigningKey(text string) bool { return strings.Contains(text, "PRIVATE+KEY+") }
