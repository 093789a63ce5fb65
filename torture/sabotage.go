package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const module = "github.com/agentvector/agentvector"

// sabotage takes one safeguard out of a copy of a file in internal/ledger.
type sabotage struct {
	file, sound, broken string
	faults              string
	// noticedBy are the checks that must then fail.
	noticedBy []string
}

var sabotages = map[string]sabotage{
	"dedup": {
		"submit.go", "first, err := l.store.decided(e.id)", `first, err := l.store.decided(e.id + "?")`,
		"kill-leader,pause-leader", []string{"once", "linearizable"},
	},
	"head": {
		"replica.go", "func sameHash(a, b kernel.Hash) bool { return a == b }", "func sameHash(a, b kernel.Hash) bool { return true }",
		"fork-follower", []string{"fork-follower", "replay"},
	},
}

// build makes a binary for the nodes alone. The driver and its checks stay as they are.
func (s sabotage) build(ctx context.Context, dir string) (string, error) {
	pkg, err := exec.CommandContext(ctx, "go", "list", "-f", "{{.Dir}}", module+"/internal/ledger").Output()
	if err != nil {
		return "", fmt.Errorf("finding the source, which needs go and a clone to run in: %w", err)
	}
	original := filepath.Join(strings.TrimSpace(string(pkg)), s.file)
	patched, err := s.patch(original)
	if err != nil {
		return "", err
	}
	copied, overlay, binary := filepath.Join(dir, s.file), filepath.Join(dir, "overlay.json"), filepath.Join(dir, "sabotaged")
	replace, _ := json.Marshal(map[string]any{"Replace": map[string]string{original: copied}}) // of strings
	if err := errors.Join(os.WriteFile(copied, []byte(patched), 0o600), os.WriteFile(overlay, replace, 0o600)); err != nil {
		return "", err
	}
	if out, err := exec.CommandContext(ctx, "go", "build", "-overlay", overlay, "-o", binary, module+"/torture").CombinedOutput(); err != nil {
		return "", fmt.Errorf("building with the patch: %w\n%s", err, out)
	}
	return binary, nil
}

func (s sabotage) patch(file string) (string, error) {
	text, err := os.ReadFile(file)
	if err == nil && strings.Count(string(text), s.sound) != 1 {
		err = fmt.Errorf("the patch no longer applies: %s should have %q once; mend torture/sabotage.go", file, s.sound)
	}
	return strings.Replace(string(text), s.sound, s.broken, 1), err
}

func (s sabotage) noticed(broken findings) error {
	for _, check := range s.noticedBy {
		if broken[check] == nil {
			return fmt.Errorf("the sabotage got past the check %q", check)
		}
	}
	fmt.Println("ok: the sabotage was noticed by", strings.Join(s.noticedBy, " and "))
	return nil
}
