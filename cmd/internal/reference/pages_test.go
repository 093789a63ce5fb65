package reference

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/fixtures"
	"github.com/agentvector/agentvector/kernel"
)

var update = flag.Bool("update", false, "write the pages in docs/reference")

const root = "../../.."

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestThePagesAreCurrent(t *testing.T) {
	want, err := Pages(fixtures.Files)
	check(t, err)
	dir := filepath.Join(root, "docs", "reference")
	if *update {
		check(t, os.RemoveAll(dir))
		check(t, os.Mkdir(dir, 0o755))
		for name, text := range want {
			check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
		}
	}
	files, err := os.ReadDir(dir)
	check(t, err)
	got := map[string]string{}
	for _, file := range files {
		text, err := os.ReadFile(filepath.Join(dir, file.Name()))
		check(t, err)
		got[file.Name()] = string(text)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("docs/reference is stale; run: %s\n(-want +got)\n%s", Regenerate, diff)
	}
}

// eachKey calls visit with every key of every Domain Law, after the keys that lead to it.
func eachKey(t *testing.T, visit func(d *kernel.Domain, way []*key)) {
	var walk func(d *kernel.Domain, way, keys []*key)
	walk = func(d *kernel.Domain, way, keys []*key) {
		for _, k := range keys {
			visit(d, append(way, k))
			walk(d, append(way, k), k.keys)
		}
	}
	for _, d := range domainlaws.All() {
		keys, err := keysOf(d)
		check(t, err)
		walk(d, nil, keys)
	}
}

func TestEveryKeyHasAMeaningAndEveryMeaningAKey(t *testing.T) {
	used := map[[2]string]bool{}
	eachKey(t, func(d *kernel.Domain, way []*key) {
		k := way[len(way)-1]
		if used[meaningsOf(d, way[0].Name).find(k.path)] = true; k.meaning == "" {
			t.Errorf("%s: say what %s means, in the Meanings of its Law or module", d.Name, k.path)
		}
		shape := &k.Shape
		for shape.Item != nil {
			shape = shape.Item
		}
		if shape.Form != kernel.Plain && (int(shape.Form) >= len(forms) || forms[shape.Form].noun == "") {
			t.Errorf("say how the Form of %s is written, in forms.go", k.path)
		}
	})
	for _, d := range domainlaws.All() {
		for _, part := range d.Parts() {
			for _, pair := range part.Meanings {
				if !used[pair] {
					t.Errorf("%s: %s has a meaning for %s, which is no key", d.Name, part.Name, pair[0])
				}
			}
		}
	}
}
