package cmd_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestADamagedStoreNeverPassesForWhole(t *testing.T) {
	newStore(t)
	decide := exec.Command("av", "decide")
	decide.Stdin = strings.NewReader(strings.Repeat(proposal, 8))
	check(t, decide.Run())
	logs, err := filepath.Glob(filepath.Join(os.Getenv("AV_STORE"), "db", "*.log"))
	check(t, err)
	newest := logs[len(logs)-1]
	data, err := os.ReadFile(newest)
	check(t, err)
	data[len(data)/2] ^= 1
	check(t, os.WriteFile(newest, data, 0o600))

	backup := filepath.Join(t.TempDir(), "left.avbackup")
	for want, args := range map[string][]string{
		"later ones are lost": {"backup", backup},
		"nothing was signed":  {"checkpoint"},
		"cannot be read past": {"agency", "offline"},
	} {
		if out, err := exec.Command("av", args...).CombinedOutput(); err == nil || !strings.Contains(string(out), want) {
			t.Errorf("av %s: %v, want a failure that says %q:\n%s", args, err, want, out)
		}
	}
	run(t, "av", "restore", backup, "--store", filepath.Join(t.TempDir(), "store"))
}
