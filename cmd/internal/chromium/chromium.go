// Package chromium drives a headless browser, for the tests of the report and the console.
package chromium

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// patience only ends a test that would otherwise hang.
const patience = time.Minute

// Browser is a tab of headless Chromium, spoken to over the DevTools pipe. Whatever
// the page logs or throws, and any request of its but to its own address, fails the test.
type Browser struct {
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

// New starts a Browser, which ends with the test.
func New(t *testing.T) *Browser {
	cmd := exec.Command(findChromium(t), "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--remote-debugging-pipe", "--window-size=1280,900")
	// Not t.TempDir, which fails if a child of the browser is still writing there.
	profile, err := os.MkdirTemp("", "av-chromium")
	check(t, err)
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

	b := &Browser{t: t, in: in, out: out, replies: bufio.NewReader(out)}
	target := b.Call("Target.createTarget", object{"url": "about:blank"})
	b.session = b.Call("Target.attachToTarget", object{"targetId": target["targetId"], "flatten": true})["sessionId"].(string)
	for _, domain := range []string{"Runtime", "Log", "Network", "Page"} {
		b.Call(domain+".enable", object{})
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

// Call makes a call of the DevTools protocol, and returns its result.
func (b *Browser) Call(method string, params map[string]any) map[string]any {
	b.t.Helper()
	b.lastID++
	data, err := json.Marshal(message{ID: b.lastID, SessionID: b.session, Method: method, Params: params})
	check(b.t, err)
	_, err = b.in.Write(append(data, 0))
	check(b.t, err)
	for {
		if m := b.receive(); m.Error != nil || m.Result["exceptionDetails"] != nil {
			b.t.Fatalf("%s %v: %v %v", method, params, m.Error, m.Result)
		} else if m.ID == b.lastID {
			return m.Result
		}
	}
}

func (b *Browser) receive() (m message) {
	b.t.Helper()
	check(b.t, b.out.SetReadDeadline(time.Now().Add(patience)))
	data, err := b.replies.ReadBytes(0)
	check(b.t, err)
	check(b.t, json.Unmarshal(data[:len(data)-1], &m))
	switch m.Method {
	case "Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening", "Network.webSocketCreated":
		b.t.Errorf("%s: %v", m.Method, m.Params) // the Log has violations of the Content-Security-Policy
	case "Network.requestWillBeSent":
		if url := m.Params["request"].(object)["url"].(string); !strings.HasPrefix(url, b.url) && url != "data:," {
			b.t.Errorf("the page asked for %s", url)
		}
	case "Page.loadEventFired":
		b.loaded = true
	}
	return m
}

// Open loads a page. From then on it may ask only for URLs that begin with its own, less the fragment.
func (b *Browser) Open(url string) {
	b.t.Helper()
	b.url, _, _ = strings.Cut(url, "#")
	b.loaded = false
	for b.Call("Page.navigate", object{"url": url}); !b.loaded; {
		b.receive()
	}
}

// Eval returns the value of an expression, in which $ and $$ select as they do in the console.
func (b *Browser) Eval(format string, args ...any) any {
	b.t.Helper()
	params := object{"expression": fmt.Sprintf(format, args...), "returnByValue": true, "includeCommandLineAPI": true}
	return b.Call("Runtime.evaluate", params)["result"].(object)["value"]
}

// Until waits for a condition of the page.
func (b *Browser) Until(format string, args ...any) {
	b.t.Helper()
	for end := time.Now().Add(patience); b.Eval("!!("+format+")", args...) != true; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(end) {
			b.t.Fatalf("never true: %s\nat %v, with the status %q", fmt.Sprintf(format, args...), b.Eval("location.hash"), b.Eval(`$("#status")?.textContent`))
		}
	}
}

// Text returns an element's.
func (b *Browser) Text(selector string) string {
	b.t.Helper()
	return b.Eval("$(%q).textContent", selector).(string)
}

// Drag presses the mouse at one share of an element's width, and lets go at another.
func (b *Browser) Drag(selector string, from, to float64) {
	b.t.Helper()
	box := b.Eval("$(%q).scrollIntoView({block: 'center'}), $(%[1]q).getClientRects()[0].toJSON()", selector).(object)
	for i, share := range []float64{from, to, to} {
		b.Call("Input.dispatchMouseEvent", object{
			"type": []string{"mousePressed", "mouseMoved", "mouseReleased"}[i], "button": "left", "clickCount": 1,
			"x": box["x"].(float64) + share*box["width"].(float64), "y": box["y"].(float64) + box["height"].(float64)/2,
		})
	}
}

// Click clicks the middle of an element.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	b.Drag(selector, 0.5, 0.5)
}

// Control is the modifier of that name, for Press.
const Control = 2

// Press presses a key and lets it go.
func (b *Browser) Press(key string, modifiers ...int) {
	b.t.Helper()
	down := object{"type": "keyDown", "key": key, "windowsVirtualKeyCode": map[string]int{"Tab": 9, "Enter": 13, "Escape": 27, "End": 35}[key]}
	switch {
	case modifiers != nil:
		down["modifiers"] = modifiers[0]
	case key == "Enter":
		down["text"] = "\r"
	case len(key) == 1:
		down["text"] = key
	}
	b.Call("Input.dispatchKeyEvent", down)
	b.Call("Input.dispatchKeyEvent", object{"type": "keyUp", "key": key})
}

// Resize sets the size of the window, in CSS pixels.
func (b *Browser) Resize(width, height int) {
	b.t.Helper()
	b.Call("Emulation.setDeviceMetricsOverride", object{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false})
}

// Enter types in a field, in place of what it has, and presses Enter.
func (b *Browser) Enter(name, text string) {
	b.Eval("$('[name=%s]').focus(), $('[name=%[1]s]').select()", name)
	b.Call("Input.insertText", object{"text": text})
	b.Press("Enter")
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
