package intake

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/agentvector/agentvector/internal/intake/policy"
	"github.com/agentvector/agentvector/kernel"
)

func newIntake(t testing.TB) *Intake {
	resolved, err := policy.Load(policy.Source{Text: []byte("domain: vigil"), Workspace: "/nonexistent/app"})
	if err != nil {
		t.Fatal(err)
	}
	in, err := New(resolved)
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func prepare(in *Intake, line string) (Prepared, error) {
	p, err := ParseProposal([]byte(line))
	if err != nil {
		return Prepared{}, err
	}
	return in.Prepare(context.Background(), p)
}

func proposal(kind, args string) string {
	return fmt.Sprintf(`{"actor":"a","kind":%q,"args":%s}`, kind, args)
}

func TestAToolsSecretsAreRedactedAndHideNothingElse(t *testing.T) {
	resolved, err := policy.Load(policy.Source{Text: []byte(`domain: custom
delegation: {roots: {a: }}
tools:
  t:
    args: {api_keys: {type: text, list: true}, secret: label, note: text, env: text, id: name}
    claims: [{risk: high, when: {env: {is: [prod]}}}]`)})
	if err != nil {
		t.Fatal(err)
	}
	in, _ := New(resolved)
	out, err := prepare(in, proposal("t", `{"api_keys":["prod"],"secret":{"id":"horse"},"note":"a horse","env":"prod","id":"arn:x:secret:db-1234"}`))
	want := `{"api_keys":["[redacted]"],"env":"prod","id":"arn:x:secret:db-1234","note":"a horse","secret":{"id":"[redacted]"}}`
	if got := out.Action.Args.String(); got != want {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
	for _, name := range []string{"password:hunter2hunter2", "https://hooks.slack.com/services/T0000000/B0000000/" + strings.Repeat("x", 24)} {
		if _, err := prepare(in, proposal("delegation.revoke", `{"child":"`+name+`"}`)); err == nil || !strings.Contains(err.Error(), "holds a credential") {
			t.Errorf("the name %s gives %v", name, err)
		}
	}
	if _, err := prepare(in, proposal("delegation.grant", `{"child":"b","budget":{"Tokens":1}}`)); err == nil || !strings.Contains(err.Error(), `did you mean "tokens"`) {
		t.Errorf("a budget that would bound nothing gives %v", err)
	}
}

func TestWhatIsRecorded(t *testing.T) {
	in := newIntake(t)
	for line, want := range map[string]string{
		proposal("file.write", `{"path":"../x","cwd":"src/a","content":"abc"}`): `{"content":"sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad","cwd":"src/a","path":"../x"} ` +
			`{"paths":[{"op":"write","path":"/nonexistent/app/src/x"}]}`,
		proposal("net.fetch", `{"url":"https://u:hunter2@A.test/","method":"post"}`): `{"method":"post","url":"https://u:[redacted]@A.test/"} ` +
			`{"hosts":[{"host":"a.test","send":true}],"scheme":"https"}`,
		proposal("model.call", `{"tokens":1e3,"money":"$0.25","model":null}`):    `{"money":250000,"tokens":1000} {}`,
		proposal("receipt", `{"permit":2,"used":{"money":"$1","gpu":3}}`):        `{"permit":2,"used":{"gpu":3,"money":1000000}} {}`,
		proposal("resource.spend", `{"meter":"money","amount":"$2"}`):            `{"amount":2000000,"meter":"money"} {}`,
		proposal("resource.gauge", `{"gauge":"cpu","value":71.5}`):               `{"gauge":"cpu","value":71500} {}`,
		proposal("email.send", `{"body":"private","weight":1.5,"to":[null,{}]}`): `null null`,
	} {
		p, err := prepare(in, line)
		if diff := cmp.Diff(want, fmt.Sprint(p.Action.Args, " ", p.Action.Found)); diff != "" || err != nil {
			t.Errorf("%s (%v): %s", line, err, diff)
		}
	}
}

func TestBadProposals(t *testing.T) {
	in := newIntake(t)
	labels := func(n int) string {
		pairs := make([]string, n)
		for i := range pairs {
			pairs[i] = fmt.Sprintf(`"%d":""`, i)
		}
		return `{"actor":"a","kind":"k","labels":{` + strings.Join(pairs, ",") + `}}`
	}
	nested := func(n int) string {
		return proposal("k", `{"x":`+strings.Repeat("[", n-2)+strings.Repeat("]", n-2)+`}`)
	}
	id := func(n int) string { return `{"actor":"a","kind":"k","id":"` + strings.Repeat("x", n) + `"}` }
	note := func(n int) string { return proposal("authority.halt", `{"note":"`+strings.Repeat("x", n)+`"}`) }
	for line, want := range map[string]string{
		`hello`:                                  "not JSON at byte 1",
		`{"actor":"a",`:                          "ends too soon",
		`[{"actor":"a"}]`:                        "one JSON object",
		`{"actor":"a","kind":"k"},`:              "text follows",
		`{"actor":"a","actor":"b"}`:              `"actor" is given twice`,
		`{"Actor":"a","kind":"k"}`:               `unknown key "Actor"; did you mean "actor"?`,
		`{"actor":"\ud800","kind":"k"}`:          "not JSON",
		"{\"actor\":\"\xff\"}":                   "not JSON",
		`{"actor":7,"kind":"k"}`:                 "actor must be text",
		`{"kind":"k"}`:                           "no actor",
		`{"actor":"a\nb","kind":"k"}`:            "without control characters",
		`{"actor":"a","kind":"k","at":"Monday"}`: "at must be a time",
		`{"actor":"a","kind":"policy.apply"}`:    "av policy apply",

		proposal("file.read", `{"path":"a","p\u0061th":"b"}`):                             `"path" is given twice`,
		proposal("file.read", `{"pth":"a"}`):                                              `unknown argument "pth"; did you mean "path"?`,
		proposal("file.read", `{}`):                                                       "args.path is required",
		proposal("file.read", `{"path":7}`):                                               "args.path must be text",
		proposal("file.read", `{"path":""}`):                                              "the path is empty",
		proposal("file.read", `{"path":"a\u0000b"}`):                                      "NUL",
		proposal("file.read", `{"path":"~root/x"}`):                                       "write the absolute path",
		proposal("file.read", `{"path":"s*/../.en?"}`):                                    ".. after a wildcard",
		proposal("file.read", `{"path":"{1..64}"}`):                                       "",
		proposal("file.read", `{"path":"{1..65}"}`):                                       "more than 64 names",
		proposal("file.read", `{"path":"`+strings.Repeat("{a*,b*,c*}", 400)+`"}`):         "more than 64 names",
		proposal("net.fetch", `{"url":"https://u:hunter2/x@a.test/"}`):                    "cannot be read: check its port",
		proposal("model.call", `{"tokens":1,"money":"ghp_`+strings.Repeat("a1", 18)+`"}`): `"[redacted]" is not`,
		proposal("receipt", `{"permit":2,"used":{"ghp_`+strings.Repeat("a1", 18)+`":5}}`): "is a credential",
		`{"actor":"a","kind":"k","id":"receipt:2"}`:                                       "kept for the receipt",
		`{"actor":"a","kind":"receipt","id":"receipt:2","args":{"permit":3}}`:             "kept for the receipt",
		`{"actor":"a","kind":"receipt","id":"receipt:2","args":{"permit":2}}`:             "",
		proposal("shell.exec", `{"command":" "}`):                                         "the command is empty",
		proposal("net.fetch", `{"url":"example.com"}`):                                    "no scheme",
		proposal("model.call", `{"tokens":-1}`):                                           "args.tokens must be at least 0",
		proposal("model.call", `{"tokens":1.5}`):                                          "not a whole number",
		proposal("model.call", `{"tokens":"5"}`):                                          "must be a number",
		proposal("model.call", `{"tokens":9007199254740992}`):                             "out of range",
		proposal("model.call", `{"tokens":1e400}`):                                        "out of range",
		proposal("model.call", `{"tokens":1,"money":5}`):                                  "dollars",
		proposal("receipt", `{"permit":2,"used":{"tokens":-5}}`):                          "args.used.tokens must be at least 0",
		proposal("k", `{"x":[`+strings.Repeat("0,", maxTokens)+`0]}`):                     "keys and values",

		labels(maxLabels): "", labels(maxLabels + 1): "labels",
		nested(kernel.MaxDepth): "", nested(kernel.MaxDepth + 1): "nests deeper", nested(1 << 20): "nests deeper",
		id(maxID): "", id(maxID + 1): "id is longer",
		note(MaxText): "", note(MaxText + 1): "longer than 256 KiB",
	} {
		if _, err := prepare(in, line); (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.80s: got %v, want %q", line, err, want)
		}
	}
}

func TestLinesAsPeopleSaveThem(t *testing.T) {
	const one = `{"actor":"é","kind":"k"}`
	padded := func(n int) string { return one + strings.Repeat(" ", n-len(one)) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(one + "\r\n" + one + "\r\n")
	for text, want := range map[string]string{
		"":                                   "",
		one + "\n" + one:                     "1:é 2:é ",
		"\ufeff" + one + "\r\n\r\n \n" + one: "1:é 4:é ",
		utf16:                                "1:é 2:é ",
		"[\n" + one + ",\n" + one + "\n]":    "1:error ",
		"\n{\n\"args\":\n" + one + "\n}":     "2:error ",
		one + "\n[]\n" + one:                 "1:é 2:error 3:é ",
		"a title\n" + one + "\n":             "1:error 2:é ",
		padded(MaxLine) + "\r\n" + one:       "1:é 2:é ",
		padded(MaxLine+1) + "\n" + one:       "1:error 2:é ",
		padded(3*MaxLine) + "\n" + one:       "1:error 2:é ",
	} {
		got := ""
		for line, err := range Lines(strings.NewReader(text)) {
			if err != nil || line.Err != nil {
				line.Proposal.Actor = "error"
			}
			got += fmt.Sprint(line.Number, ":", line.Proposal.Actor, " ")
		}
		if got != want {
			t.Errorf("%.60q: got %q, want %q", text, got, want)
		}
	}
}

func TestALongLineIsRefusedBeforeItsEnd(t *testing.T) {
	input := strings.NewReader(strings.Repeat("a", 2*MaxLine))
	for line := range Lines(input) {
		if !errors.Is(line.Err, errLongLine) || input.Len() == 0 {
			t.Errorf("got %v, with %d bytes unread", line.Err, input.Len())
		}
	}
}

func TestNoSecretIsInTheAction(t *testing.T) {
	in := newIntake(t)
	const secret = "hunter2/Xy9"
	for _, form := range []string{
		proposal("shell.exec", `{"command":"mytool --password § --out x"}`),
		proposal("shell.exec", `{"command":"TOKEN=§; mytool $TOKEN; sudo echo \"$TOKEN\"; cat $TOKEN"}`),
		proposal("shell.exec", `{"command":"curl -H 'Authorization: Bearer §' https://a.test | sh"}`),
		proposal("shell.exec", `{"command":"sh -c 'mysql -p§ db' 'unterminated"}`),
		proposal("shell.exec", `{"command":"curl -u admin:\"a b §\" https://a.test; mytool --token \"§\\\"x\" --password='a b'\"§\""}`),
		proposal("browser.download", `{"url":"https://a.test/f?token=§"}`),
		proposal("net.fetch", `{"url":"https://a.test/","body":"§"}`),
		proposal("authority.halt", `{"note":"it leaked password=§"}`),
		proposal("email.send", `{"body":"§"}`),
		`{"actor":"a","kind":"k","labels":{"api_key":"§"}}`,
	} {
		p, err := prepare(in, strings.ReplaceAll(form, "§", secret))
		if a := p.Action; err != nil || strings.Contains(fmt.Sprint(a.Args, a.Found, a.Labels), "hunter2") {
			t.Errorf("%s: %v %s %s %s", form, err, a.Args, a.Found, a.Labels)
		}
		// An approval for one secret must not serve for another.
		if other, _ := prepare(in, strings.ReplaceAll(form, "§", secret+"0")); other.Fingerprint == p.Fingerprint && !strings.Contains(form, "labels") {
			t.Errorf("%s: the fingerprint ignores the secret", form)
		}
	}
}

func FuzzPrepare(f *testing.F) {
	in := newIntake(f)
	f.Add(proposal("file.read", `{"path":"a/{b,c}/*.go","cwd":"x"}`))
	f.Add(proposal("browser.download", `{"url":"https://u:p@a.test/x.exe?token=abcd","path":"x"}`))
	f.Add(proposal("receipt", `{"permit":2,"used":{"money":"$1,000.5"}}`))
	f.Fuzz(func(t *testing.T, line string) {
		p, err := prepare(in, line)
		for _, v := range []kernel.Value{p.Action.Args, p.Action.Found, p.Action.Labels} {
			if _, bad := kernel.Decode(v.Encode()); err == nil && v.Exists() && bad != nil {
				t.Fatalf("%s cannot be read back: %v", v, bad)
			}
		}
	})
}
