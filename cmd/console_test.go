package cmd_test

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// startConsole returns the line that av console --json prints.
func startConsole(t *testing.T, flags ...string) (line map[string]any) {
	cmd := exec.Command("av", append([]string{"console", "--json"}, flags...)...)
	out, err := cmd.StdoutPipe()
	check(t, err)
	cmd.Stderr = os.Stderr
	check(t, cmd.Start())
	t.Cleanup(func() {
		check(t, cmd.Process.Signal(os.Interrupt))
		check(t, cmd.Wait())
	})
	check(t, json.NewDecoder(out).Decode(&line))
	return line
}

func TestTheConsoleGivesALinkOnlyIfAsked(t *testing.T) {
	newStore(t)
	if line := startConsole(t); len(line) != 2 || !strings.HasPrefix(line["url"].(string), "http://127.0.0.1:") || strings.Contains(line["url"].(string), "#") {
		t.Errorf("it prints %v", line)
	}

	lender := httptest.NewTLSServer(nil) // of a certificate, and of a client that trusts it
	defer lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	check(t, err)
	file := filepath.Join(t.TempDir(), "both.pem")
	check(t, os.WriteFile(file, append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))
	line := startConsole(t, "--link", "--listen", "127.0.0.1:0", "--tls-cert", file, "--tls-key", file)
	url, secret, _ := strings.Cut(line["link"].(string), "#link=")
	if !strings.HasPrefix(url, "https://127.0.0.1:") {
		t.Fatalf("it prints %v", line)
	}
	for _, want := range []int{http.StatusOK, http.StatusUnauthorized} {
		answer, err := lender.Client().Post(url+"api/session", "application/json", strings.NewReader(`{"link":"`+secret+`"}`))
		check(t, err)
		if answer.Body.Close(); answer.StatusCode != want {
			t.Errorf("the link gives %s, want %d", answer.Status, want)
		}
	}
}

func TestEachLongCommandDeliversTheWebhook(t *testing.T) {
	newStore(t)
	reasons := make(chan string, 100)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var m struct{ Data struct{ Reason string } }
		if json.NewDecoder(r.Body).Decode(&m) == nil {
			reasons <- m.Data.Reason
		}
	}))
	defer receiver.Close()
	run(t, "av", "webhook", "set", receiver.URL)
	for _, name := range []string{"serve", "console", "daemon"} {
		run(t, "av", "halt", name)
		cmd := exec.CommandContext(t.Context(), "av", name)
		check(t, cmd.Start())
		// The one before may come again.
		for reason := ""; reason != "steward halted "+name; {
			select {
			case reason = <-reasons:
			case <-time.After(time.Minute):
				t.Fatalf("av %s sent nothing", name)
			}
		}
		check(t, cmd.Process.Signal(os.Interrupt))
		check(t, cmd.Wait())
	}
}
