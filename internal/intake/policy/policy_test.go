package policy

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/agentvector/agentvector/internal/intake/paths"
	"github.com/agentvector/agentvector/kernel"
)

func load(t *testing.T, text string) kernel.Value {
	t.Helper()
	t.Setenv("HOME", "/nonexistent/me")
	policy, err := Load(Source{Text: []byte(text), Fallback: "/nonexistent/app", Store: "/nonexistent/store"})
	if err != nil {
		t.Fatal(err)
	}
	return policy
}

const sample = `domain: vigil
boundary:
  write: [/nonexistent/cache]
  protect: ["**/secrets/**"]
  hosts: [example.com, "*.example.org"]
resource:
  budgets:
    - {name: daily, meter: tokens, limit: 500000, per: actor, window: day}
    - {name: cash, meter: money, limit: $2.50, window: 90m}
  gauges:
    - {name: cpu, halted: 95.5}
authority:
  approval_ttl: 30m
  kinds: {file.delete: high}
`

func TestListsAddAndOtherKeysReplace(t *testing.T) {
	defaults, policy := load(t, "domain: vigil"), load(t, sample)
	section := func(p kernel.Value, name, key string) kernel.Value { return p.Get(name).Get(key) }
	want := append(section(defaults, "boundary", "hosts").Texts(), "example.com", "*.example.org")
	if diff := cmp.Diff(want, section(policy, "boundary", "hosts").Texts()); diff != "" {
		t.Error(diff)
	}
	if got, want := policy.Get("authority").String(), `{"approval_ttl":1800000,"breaker":{"failures":5,"window":600000},"kinds":{"file.delete":"high"},"max_waiting":10000}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := section(policy, "resource", "budgets").String(), `[{"limit":500000,"meter":"tokens","name":"daily","per":"actor","window":"day"},`+
		`{"limit":2500000,"meter":"money","name":"cash","window":5400000}]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDefaultsFalseKeepsTheGovernorAndWhatIsLeftOut(t *testing.T) {
	boundary := load(t, "domain: vigil\nboundary: {defaults: false, protect: [], read_only: [], hosts: [example.com]}").Get("boundary")
	if diff := cmp.Diff([]string{"example.com"}, boundary.Get("hosts").Texts()); diff != "" {
		t.Error(diff)
	}
	if protect := boundary.Get("protect").Texts(); !slices.Contains(protect, "/nonexistent/store") || slices.Contains(protect, "**/.ssh") {
		t.Errorf("protect is %q", protect)
	}
	if !slices.Contains(boundary.Get("read_only").Texts(), "**/.claude/settings.json") || !slices.Contains(boundary.Get("secrets").Texts(), "**/.env") {
		t.Errorf("boundary is %s", boundary)
	}
}

func TestPatternsAreResolved(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		err = os.Symlink("/nonexistent/real", top+"/link")
	}
	if err != nil {
		t.Fatal(err)
	}
	boundary := load(t, `domain: vigil
workspace: /nonexistent/[app]
boundary:
  defaults: false
  write: [build/, ~, $HOME/cache, ../other, `+top+`/link/*.log]
  secrets: ["*.pem", conf/prod.yaml, ./top, `+top+`/link/key]
`).Get("boundary")
	got := append(boundary.Get("write").Texts(), boundary.Get("secrets").Texts()...)
	want := []string{
		`/nonexistent/\[app\]/build`, "/nonexistent/me", "/nonexistent/me/cache", "/nonexistent/other", "/nonexistent/real/*.log",
		`/nonexistent/\[app\]/**/*.pem`, `/nonexistent/\[app\]/conf/prod.yaml`, `/nonexistent/\[app\]/top`, top + "/link/key", "/nonexistent/real/key",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAsPeopleSaveIt(t *testing.T) {
	want := load(t, sample)
	shown, err := Show(want)
	if err != nil {
		t.Fatal(err)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for name, text := range map[string]string{
		"as shown":        string(shown),
		"CRLF":            strings.ReplaceAll(sample, "\n", "\r\n"),
		"byte-order mark": "\ufeff" + sample,
		"UTF-16":          utf16,
		"blank lines":     "\n# a title\n---\n" + strings.ReplaceAll(sample, "\n", "  \n\n") + "shell:\n---\n",
		"other spellings": strings.NewReplacer("vigil", "Vigil", "tokens", "Tokens", "500000", "500k", "day}", "Daily}", "30m", "30 minutes",
			"high", "HIGH", "example.com", "Example.COM.", "$2.50", "2.5 USD", "95.5", "203.9 F").Replace(sample),
	} {
		if got := load(t, text); got != want {
			t.Errorf("%s: %s", name, cmp.Diff(want.String(), got.String()))
		}
	}
}

// Each of these would be a rule that looks right and matches nothing.
func TestPastedRulesAreRefusedUnlessQuoted(t *testing.T) {
	const protect, match = "domain: vigil\nboundary:\n  protect:\n  - %s", "domain: vigil\nshell:\n  commands:\n  - {risk: high, match: %s}"
	for _, c := range [][3]string{
		{protect, "“keys”", "curly quote"}, {protect, "keys, notes", "an item of its own"}, {protect, "keys; notes", "an item of its own"},
		{protect, "keys\n    - notes", "an item of its own"}, {match, "“make deploy”", "curly quote"}, {match, "git push –force", "long dash"},
	} {
		if _, err := Load(Source{Text: fmt.Appendf(nil, c[0], c[1]), Workspace: "/ws"}); !strings.Contains(fmt.Sprint(err), c[2]) {
			t.Errorf("%s gives %v, want %q", c[1], err, c[2])
		}
		meant := load(t, fmt.Sprintf(c[0], `"`+c[1]+`"`))
		if shown, _ := Show(meant); load(t, string(shown)) != meant {
			t.Errorf("%s is shown as another policy", c[1])
		}
	}
	for _, pasted := range []string{"make\u00a0deploy", "'make\u00a0deploy'", "make\tdeploy"} {
		if load(t, fmt.Sprintf(match, pasted)) != load(t, fmt.Sprintf(match, "make deploy")) {
			t.Errorf("%q is another rule", pasted)
		}
	}
	for size, refused := range map[int]bool{paths.MaxLength: false, paths.MaxLength + 1: true} {
		_, err := Load(Source{Text: fmt.Appendf(nil, protect, `"**/`+strings.Repeat("a", size-3)+`"`), Workspace: "/ws"})
		if (err != nil) != refused {
			t.Errorf("a pattern of %d bytes gives %v", size, err)
		}
	}
}

func TestABadPolicyIsRefusedWithLineAndCause(t *testing.T) {
	const head = "domain: vigil\n"
	const budgets = head + "resource:\n  budgets:\n    - {name: a, meter: tokens, limit: 1}\n"
	for text, want := range map[string]string{
		"":                                     `p.yaml:1: a policy is keys and values`,
		"workspace: /a":                        `p.yaml:1: the key "domain" is missing`,
		"domain: vigl":                         `p.yaml:1: unknown domain "vigl"; did you mean "vigil"?`,
		head + "boundary:\n  protcet: [a]":     `p.yaml:3: boundary: unknown key "protcet"; did you mean "protect"?`,
		head + "Boundary: {}\nshel: {}":        `p.yaml:3: unknown key "shel"; did you mean "shell"?`,
		head + "shell: {}\nshell: {}":          `p.yaml:3: the key "shell" is given twice`,
		head + "---\n" + head:                  `p.yaml:3: a second document`,
		head + "boundary:\n\twrite: [a]":       `p.yaml:3: not valid YAML`,
		head + "boundary:\n  hosts: [*.a.b]":   `in quotes`,
		head + "boundary:\n  read: &x [a]":     `p.yaml:3: anchors, aliases and tags`,
		head + "boundary:\n  protect: a, b":    `p.yaml:3: boundary.protect: must be a list`,
		head + "boundary:\n  protect: [$X/a]":  `begins with something other than`,
		head + "boundary:\n  protect: [\"\"]":  `a pattern is empty`,
		head + "boundary:\n  defaults: maybe":  `p.yaml:3: boundary.defaults: must be true or false`,
		head + "authority: {approval_ttl: 60}": `p.yaml:2: authority.approval_ttl: "60" is not a duration`,
		head + "authority: {approval_ttl: 0s}": `p.yaml:2: authority.approval_ttl must be at least 1`,

		head + "boundary:\n  hosts:\n    - https://example.com":                  `p.yaml:4: boundary.hosts: "https`,
		head + "boundary:\n  protect:\n    - a\n    - '*.{pem,key}'":             `p.yaml:5: boundary.protect has {`,
		head + "authority:\n  kinds:\n    receipt: high":                         `p.yaml:4: authority.kinds.receipt is not a kind`,
		head + "shell:\n  commands:\n    - {match: /bin/rm, risk: high}":         `p.yaml:4: shell.commands.match must name the program alone`,
		head + "shell:\n  risks: {destroy: hihg}":                                `unknown choice "hihg"; did you mean "high"?`,
		head + "resource:\n  gauges:\n    - {name: g, degraded: 20, halted: 10}": `p.yaml:4: resource.gauges.halted comes before a milder mode`,
		"domain: flight\nresource: {gauges: [{name: battery, halted: 9}]}":       `to change a default one, say defaults: false`,
		budgets + "    - {name: a, meter: calls, limit: 1}":                      `p.yaml:5: resource.budgets.name is already`,
		budgets + "    - {name: b, meter: calls}":                                `p.yaml:5: resource.budgets.limit is required`,
		budgets + "    - {name: b, meter: calls, limit: -1}":                     `p.yaml:5: resource.budgets.limit must be at least 0`,
		budgets + "    - {name: b, meter: money, limit: 5}":                      `p.yaml:5: resource.budgets.limit: "5" is not an amount of dollars`,
		budgets + "    - {name: b, meter: usd, limit: $5}":                       `only the meter money counts`,
		budgets + "    - {name: b, meter: token, limit: 5}":                      `p.yaml:5: resource.budgets.meter: nothing charges "token"; did you mean "tokens"?`,
		head + "boundary: " + strings.Repeat("[", 100000):                        `p.yaml:2: not valid YAML`,
		head + strings.Repeat("#", MaxSize):                                      `larger than 4 MiB`,
	} {
		_, err := Load(Source{Text: []byte(text), File: "p.yaml", Fallback: "/nonexistent/app"})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.90q:\n got %.300v\nwant %s", text, err, want)
		}
	}
}
