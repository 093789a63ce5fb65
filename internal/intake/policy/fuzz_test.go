package policy

import (
	"os"
	"path/filepath"
	"testing"
)

// SPEC 7.1: a policy that loads is shown as a text that loads to the same policy.
func FuzzLoad(f *testing.F) {
	dir := f.TempDir()
	f.Setenv("HOME", dir)
	examples, _ := filepath.Glob("../../../examples/*/policy.yaml") // the pattern is sound
	if examples == nil {
		f.Fatal("there are no examples")
	}
	for _, name := range examples {
		text, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(text)
	}
	if err := os.WriteFile(filepath.Join(dir, "upper.yaml"), []byte("domain: custom\ntools: {pay: {args: {sum: money}}}"), 0o600); err != nil {
		f.Fatal(err)
	}
	f.Add([]byte(sample))
	f.Add([]byte("domain: custom\nextends: upper.yaml\npresets: [ccpa]\ntools: {pay: {risk: high}}"))
	f.Add([]byte("domain: custom\nspatial: {maps: {sky: {mast: {keep: out, ceiling: 400 ft, circle: {center: {lat: 47.4, lon: 8.5}, radius: 1 km}}}}}"))
	f.Fuzz(func(t *testing.T, text []byte) {
		// No other file may be read, however the key is spelled.
		if root, err := parse("p.yaml", text); err == nil && entry(root, "extends") != nil && entry(root, "extends").Value != "upper.yaml" {
			return
		}
		policy, err := Load(Source{Text: text, File: filepath.Join(dir, "policy.yaml"), Fallback: filepath.Join(dir, "app")})
		if err != nil {
			return
		}
		shown, err := Show(policy)
		if again, bad := Load(Source{Text: shown}); err != nil || bad != nil || again != policy {
			t.Fatalf("what is shown reads back differently (%v, %v):\n%s", err, bad, shown)
		}
	})
}
