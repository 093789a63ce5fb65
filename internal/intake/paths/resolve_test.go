package paths

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestResolve(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if err := os.MkdirAll(top+"/real/deep", 0o700); err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{
		"link": "real/deep", "dangling": top + "/real/new", "chain": "dangling", "loop": "loop", "real/up": "..",
	} {
		if err := os.Symlink(target, top+"/"+link); err != nil {
			t.Fatal(err)
		}
	}
	r := Resolver{Dir: top, Pending: func(at string) (string, bool) { return "real", at == top+"/planned" }}
	for _, c := range []struct {
		name  string
		entry bool
		want  string // the real path, then the names on the way
	}{
		{"a//b/./c/", false, "/a/b/c"},
		{"link/x", false, "/real/deep/x /link/x"},
		{"link/../x", false, "/real/x"},
		{"missing/../link", false, "/real/deep /link"},
		{"chain", false, "/real/new /chain /dangling"},
		{"real/up/real/up/x", false, "/x /real/up/real/up/x /real/up/x"},
		{"planned/deep", false, "/real/deep /planned/deep"},
		{"/proc/self/cwd/real", false, "/real /proc/self/cwd/real"},
		{"link", true, "/link"},
		{"link/", true, "/real/deep /link"},
		{"link/x", true, "/real/deep/x /link/x"},
		{"loop", true, "/loop"},
		{strings.Repeat("../", 50) + "..", false, "/"},
		{strings.Repeat("/", MaxLength), false, "/"},
		{strings.Repeat("/", MaxLength+1), false, "error"},
		{"loop", false, "error"},
		{"", false, "error"},
		{"a\x00b", false, "error"},
		{"/dev/fd/3/x", false, "error"},
	} {
		r := r
		if !strings.HasPrefix(c.name, "planned") {
			r.Pending = nil
		}
		resolve := r.Resolve
		if c.entry {
			resolve = r.Entry
		}
		p, err := resolve(c.name)
		got := strings.ReplaceAll(strings.Join(append([]string{p.Real}, p.Via...), " "), top, "")
		if err != nil {
			got = "error"
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%.40q (%v): %s", c.name, err, diff)
		}
	}
}
