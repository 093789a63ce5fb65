package intake

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/agentvector/agentvector/internal/intake/paths"
)

func TestAStoreIsKnownByOneShortRead(t *testing.T) {
	for name, c := range map[string]struct {
		format  string
		failure error
		store   bool
		reads   int
	}{
		"a store":               {"agentvector store 1\n", nil, true, 1},
		"another's FORMAT":      {"tabs\n", nil, false, 1},
		"a long FORMAT":         {strings.Repeat("x", 1<<20), nil, false, 0},
		"a read that fails":     {"agentvector store 1\n", syscall.EMFILE, true, 1},
		"a read that is denied": {"tabs\n", syscall.EACCES, false, 1},
	} {
		dir, reads := t.TempDir(), 0
		if err := os.WriteFile(filepath.Join(dir, "FORMAT"), []byte(c.format), 0o600); err != nil {
			t.Fatal(err)
		}
		f := &finder{disk: paths.Screened(func(*os.File) error { reads++; return c.failure })}
		for _, entry := range []string{"db/a", "db/b", "agent/c"} {
			if _, store := f.inSomeStore(filepath.Join(dir, entry)); store != c.store {
				t.Errorf("with %s, %s is in a store: %t", name, entry, store)
			}
		}
		if reads != c.reads {
			t.Errorf("%s was read %d times", name, reads)
		}
	}
}
