package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// patience only ends a test that would otherwise hang.
const patience = time.Minute

// browser is a tab of headless Chromium, spoken to over the DevTools pipe. Whatever
// the page logs or throws, and any request of its but for its own file, fails the test.
type browser struct {
	t       *testing.T
	in, out *os.File
	replies *bufio.Reader
	session string
	lastID  int
	url     string
	loaded  bool
}

type object = map[string]any

func findChromium(t *testing.T) string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatal("CI needs Chromium on the PATH")
	}
	t.Skip("Chromium is not on the PATH")
	return ""
}

func newBrowser(t *testing.T) *browser {
	cmd := exec.Command(findChromium(t), "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--remote-debugging-pipe", "--window-size=1280,900")
	// Not t.TempDir, which fails if a child of the browser is still writing there.
	profile := must(os.MkdirTemp("", "report-chromium"))
	t.Cleanup(func() { _ = os.RemoveAll(profile) })
	if cmd.Args = append(cmd.Args, "--user-data-dir="+profile); os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	commands, in, err := os.Pipe()
	check(t, err)
	out, replies, err := os.Pipe()
	check(t, err)
	cmd.ExtraFiles = []*os.File{commands, replies}
	check(t, cmd.Start())
	commands.Close()
	replies.Close()
	t.Cleanup(func() {
		in.Close() // at which it quits
		defer time.AfterFunc(10*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		_ = cmd.Wait()
		out.Close()
	})

	b := &browser{t: t, in: in, out: out, replies: bufio.NewReader(out)}
	target := b.call("Target.createTarget", object{"url": "about:blank"})
	b.session = b.call("Target.attachToTarget", object{"targetId": target["targetId"], "flatten": true})["sessionId"].(string)
	for _, domain := range []string{"Runtime", "Log", "Network", "Page"} {
		b.call(domain+".enable", object{})
	}
	return b
}

type message struct {
	ID        int    `json:"id,omitempty"`
	SessionID string `json:"sessionId,omitempty"`
	Method    string `json:"method"`
	Params    object `json:"params"`
	Result    object `json:"result,omitempty"`
	Error     object `json:"error,omitempty"`
}

func (b *browser) call(method string, params object) object {
	b.t.Helper()
	b.lastID++
	_, err := b.in.Write(append(must(json.Marshal(message{ID: b.lastID, SessionID: b.session, Method: method, Params: params})), 0))
	check(b.t, err)
	for {
		if m := b.receive(); m.Error != nil || m.Result["exceptionDetails"] != nil {
			b.t.Fatalf("%s %v: %v %v", method, params, m.Error, m.Result)
		} else if m.ID == b.lastID {
			return m.Result
		}
	}
}

func (b *browser) receive() (m message) {
	b.t.Helper()
	check(b.t, b.out.SetReadDeadline(time.Now().Add(patience)))
	data, err := b.replies.ReadBytes(0)
	check(b.t, err)
	check(b.t, json.Unmarshal(data[:len(data)-1], &m))
	switch m.Method {
	case "Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening", "Network.webSocketCreated":
		b.t.Errorf("%s: %v", m.Method, m.Params) // the Log has violations of the Content-Security-Policy
	case "Network.requestWillBeSent":
		if url := m.Params["request"].(object)["url"]; url != b.url && url != "data:," {
			b.t.Errorf("the page asked for %s", url)
		}
	case "Page.loadEventFired":
		b.loaded = true
	}
	return m
}

func (b *browser) open(page, fragment string) {
	name := filepath.Join(b.t.TempDir(), "report.html")
	check(b.t, os.WriteFile(name, []byte(page), 0o600))
	b.url, b.loaded = "file://"+name, false
	for b.call("Page.navigate", object{"url": b.url + fragment}); !b.loaded; {
		b.receive()
	}
}

// eval returns the value of an expression, in which $ and $$ select as they do in the console.
func (b *browser) eval(format string, args ...any) any {
	b.t.Helper()
	params := object{"expression": fmt.Sprintf(format, args...), "returnByValue": true, "includeCommandLineAPI": true}
	return b.call("Runtime.evaluate", params)["result"].(object)["value"]
}

// until waits for a condition of the page.
func (b *browser) until(format string, args ...any) {
	b.t.Helper()
	for end := time.Now().Add(patience); b.eval("!!("+format+")", args...) != true; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(end) {
			b.t.Fatalf("never true: %s\nat %v, with the status %q", fmt.Sprintf(format, args...), b.eval("location.hash"), b.text("#status"))
		}
	}
}

func (b *browser) text(selector string) string {
	b.t.Helper()
	return b.eval("$(%q).textContent", selector).(string)
}

// drag presses the mouse at one share of an element's width, and lets go at another.
func (b *browser) drag(selector string, from, to float64) {
	b.t.Helper()
	box := b.eval("$(%q).scrollIntoView({block: 'center'}), $(%[1]q).getClientRects()[0].toJSON()", selector).(object)
	for i, share := range []float64{from, to, to} {
		b.call("Input.dispatchMouseEvent", object{
			"type": []string{"mousePressed", "mouseMoved", "mouseReleased"}[i], "button": "left", "clickCount": 1,
			"x": box["x"].(float64) + share*box["width"].(float64), "y": box["y"].(float64) + box["height"].(float64)/2,
		})
	}
}

func (b *browser) click(selector string) {
	b.t.Helper()
	b.drag(selector, 0.5, 0.5)
}

func (b *browser) press(key string) {
	down := object{"type": "keyDown", "key": key, "windowsVirtualKeyCode": map[string]int{"Enter": 13, "Escape": 27, "End": 35}[key]}
	if key == "Enter" {
		down["text"] = "\r"
	}
	b.call("Input.dispatchKeyEvent", down)
	b.call("Input.dispatchKeyEvent", object{"type": "keyUp", "key": key})
}

// enter types in a field, in place of what it has, and presses Enter.
func (b *browser) enter(name, text string) {
	b.eval("$('[name=%s]').focus(), $('[name=%[1]s]').select()", name)
	b.call("Input.insertText", object{"text": text})
	b.press("Enter")
}
