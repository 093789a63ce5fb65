package install

import (
	"os"
	"os/exec"
	"testing"
)

// TestPlugin runs plugin/plugin.test.js on the files that an install writes.
func TestPlugin(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil && os.Getenv("CI") == "" {
		t.Skip("node is not installed")
	}
	_, workspace := machine(t)
	put(t, host(t, openClaw), sample, workspace)
	if out, err := exec.Command("node", "plugin/plugin.test.js", pluginDir()).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
