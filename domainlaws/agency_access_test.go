package domainlaws_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/intake/policy"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/agency"
)

const officePolicy = `domain: agency
context:
  destinations: {partner: internal}
observation:
  readings: {review: {sources: [checker]}}
  gates: {reviewed: [{reading: review, max_age: 1h, is: [pass]}]}
access:
  resources: {crm: confidential, wiki: internal, site: public, vault: restricted}
  tools:
    make: {does: [create], resource: wiki}
    see: {does: [read], resource: wiki}
    edit: {does: [update], resource: wiki}
    drop: {does: [delete], resource: wiki}
    index: {does: [list], resource: wiki}
    rebuild: {does: [execute], resource: wiki, reversible: true}
    refund: {does: [execute], resource: wiki}
    mail: {does: [create], resource: wiki, to: partner, carries: [email]}
    crm_read: {does: [read], resource: crm}
    vault_read: {does: [read], resource: vault}
    post: {does: [create], resource: site}
  teams: {support: [ada]}
`

var officeTools = strings.Fields("make see edit drop index rebuild refund mail crm_read vault_read post mystery")

// office is a store with two agents, ada and bo, who answer to boss and are cleared for what is confidential.
type office struct {
	*testing.T
	intake   *intake.Intake
	state    kernel.State
	seq, now int64
}

func openOffice(t *testing.T, text string) *office {
	t.Helper()
	resolved, err := policy.Load(policy.Source{Text: []byte(text)})
	if err != nil {
		t.Fatal(err)
	}
	// A Monday, at noon.
	o := &office{T: t, now: time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC).UnixMilli()}
	if o.intake, err = intake.New(resolved); err != nil {
		t.Fatal(err)
	}
	if o.state, err = stateUnder(resolved); err != nil {
		t.Fatal(err)
	}
	define := func(id string) kernel.Value {
		return kernel.Map("id", id, "supervisor", "boss", "oversight", 3, "sensitivity", "confidential", "concurrency", 1000, "tools", officeTools)
	}
	o.want("allowed", steward("boss", "registry.import", "start", "proactive", "agents", []kernel.Value{define("ada"), define("bo")}))
	return o
}

func (o *office) judge(state kernel.State, a kernel.Action) (kernel.State, kernel.Event) {
	o.seq++
	a.Seq, a.Time = o.seq, o.now
	state, e, _ := kernel.Decide(state, kernel.Hash{}, a)
	return state, e
}

func (o *office) want(code string, a kernel.Action) kernel.Event {
	o.Helper()
	var e kernel.Event
	if o.state, e = o.judge(o.state, a); e.Verdicts[0].Code != code {
		o.Errorf("%s by %s with %s: got %s (%s), want %s", a.Kind, a.Actor, a.Args, e.Verdicts[0].Code, e.Verdicts[0].Reason(), code)
	}
	return e
}

// use returns an act as intake prepares it.
func (o *office) use(who, tool string, pairs ...any) kernel.Action {
	o.Helper()
	args := map[string]any{"tool": tool}
	for pair := range slices.Chunk(pairs, 2) {
		args[fmt.Sprint(pair[0])] = pair[1]
	}
	prepared, err := o.intake.Prepare(o.Context(), intake.Proposal{Actor: who, Kind: agency.ActKind, Args: args})
	if err != nil {
		o.Fatal(err)
	}
	prepared.Action.Principal = agent(who, "").Principal
	return prepared.Action
}

func TestAccessRightsAreTheIntersectionOfThePresets(t *testing.T) {
	gives := map[string]string{
		"full":       "make see edit drop index rebuild refund mail mystery",
		"read-write": "make see edit drop index mail",
		"readonly":   "see index",
		"safe":       "see index rebuild",
		"no-send":    "make see edit index",
		"no-delete":  "make see edit index rebuild refund mail",
	}
	o := openOffice(t, officePolicy)
	for forAgent, agentHas := range gives {
		for forUser, userHas := range gives {
			o.want("allowed", steward("boss", "access.limit", "agent", "ada", "resource", "wiki", "preset", forAgent))
			o.want("allowed", steward("boss", "access.limit", "user", "boss", "preset", forUser))
			for tool := range strings.FieldsSeq(gives["full"]) {
				want := "access.no_right"
				if slices.Contains(strings.Fields(agentHas), tool) && slices.Contains(strings.Fields(userHas), tool) {
					if want = "allowed"; tool == "mystery" {
						want = "authority.high_risk"
					}
				}
				if _, e := o.judge(o.state, o.use("ada", tool, "text", "")); e.Verdicts[0].Code != want {
					t.Errorf("%s under %s and %s: got %s, want %s", tool, forAgent, forUser, e.Verdicts[0].Code, want)
				}
			}
		}
	}
	o.want("allowed", steward("boss", "access.limit", "user", "boss", "preset", "full"))
	o.want("allowed", steward("boss", "access.limit", "agent", "ada", "resource", "wiki", "ops", []string{}))
	o.want("allowed", o.use("ada", "post"))
	o.want("access.no_right", o.use("ada", "see"))
	o.want("allowed", o.use("bo", "see"))
	o.want("kernel.needs_role", agent("ada", "access.limit", "agent", "ada", "resource", "wiki", "preset", "full"))
	o.want("access.bad_limit", steward("boss", "access.limit", "agent", "adda", "preset", "safe"))
	o.want("access.bad_limit", steward("boss", "access.limit", "agent", "ada", "resource", "wikki", "preset", "safe"))
	o.want("allowed", steward("boss", "access.limit", "agent", "ada", "resource", "wiki", "preset", "full"))
	for key := range o.state.Scan("agency/access/") {
		t.Errorf("%s is left after every limit was lifted", key)
	}
}

func TestAccessStopsLeaks(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3", 12)
	o := openOffice(t, "domain: agency")
	plain := kernel.Map("id", "cy", "supervisor", "boss", "oversight", 3, "tools", officeTools)
	o.want("allowed", steward("boss", "registry.import", "start", "proactive", "agents", []kernel.Value{plain}))
	for _, who := range []string{"ada", "cy"} {
		if reason := o.want("authority.high_risk", o.use(who, "mystery")).Verdicts[0].Reason(); !strings.Contains(reason, "access.tools") {
			t.Errorf("%q does not say where to declare the tool", reason)
		}
	}
	o = openOffice(t, "domain: agency\naccess: {undeclared: low}")
	o.want("allowed", o.use("ada", "mystery"))
	o.want("allowed", o.use("ada", "mystery", "text", "The build is green."))
	o.want("authority.high_risk", o.use("ada", "mystery", "text", "Ask someone@example.com."))
	o.want("authority.high_risk", o.use("ada", "mystery", "uncertain", true))
	o.want("access.secret", o.use("ada", "mystery", "text", []byte(strings.Join(strings.Split(token, ""), "\x00"))))
	if e := o.want("access.secret", o.use("ada", "mystery", "text", "use "+token)); strings.Contains(string(e.Seal()), token) {
		t.Error("the Event holds the secret")
	} else if text := e.Action.Args.Get("text").Text(); text != "[redacted]" {
		t.Errorf("the Event holds %s, by which a guess at the secret could be tested", text)
	}
	swapped := o.use("ada", "mystery", "text", token)
	for _, swapped.Found = range []kernel.Value{{}, o.use("ada", "mystery", "text", "clean").Found} {
		o.want("access.unexamined", swapped)
	}

	o = openOffice(t, officePolicy)
	o.want("access.needs", o.use("ada", "mail"))
	o.want("allowed", o.use("ada", "mail", "text", "To: someone@example.com"))
	o.want("authority.high_risk", o.use("ada", "mail", "text", "Card 4111 1111 1111 1111"))
	o.want("context.above_clearance", o.use("ada", "vault_read"))
	o.want("allowed", agent("ada", "delegation.grant", "child", "ada::1"))
	o.want("context.above_clearance", o.use("ada::1", "vault_read"))
	o.want("allowed", o.use("ada::1", "crm_read"))
	for _, tool := range []string{"mail", "post", "edit", "refund", "mystery"} {
		o.want("context.leak", o.use("ada", tool, "text", "hello"))
		o.want("allowed", o.use("bo", "post"))
	}
	o.want("allowed", steward("boss", "context.forget", "actor", "ada"))
	o.want("allowed", o.use("ada", "mail", "text", "hello"))

	o = openOffice(t, strings.Replace(officePolicy, "carries: [email]", "class: contact, purpose: sales", 1)+`sovereignty:
  classes: [contact]
  purposes: [sales]
  destinations: {partner: {region: US}}
  rules: {home: {from: [DE], except: [DE]}}
`)
	o.want("allowed", o.use("ada", "mail", "text", "hello", "region", "US"))
	o.want("sovereignty.prohibited", o.use("ada", "mail", "text", "hello", "region", "DE"))
	o.want("sovereignty.prohibited", o.use("ada", "mail", "text", "hello"))
	o.want("authority.forbidden", o.use("ada", "mystery"))
}

func TestAccessRules(t *testing.T) {
	o := openOffice(t, officePolicy+`  rules:
    money: {when: {tools: [refund]}, approve_above: 100, max: 5000}
    night: {when: {tools: [rebuild]}, hours: {days: [mon], from: "22:00", until: "6:00", utc_offset: -300}}
    always: {hours: {from: "0:00", until: "24:00"}}
    team: {when: {teams: [support]}, clearance: internal, destinations: []}
    checked: {when: {resources: [site]}, text_gates: [reviewed]}
    signed: {when: {ops: [delete], agents: [bo]}, roles: [janitor]}
`)
	o.want("access.needs", o.use("ada", "refund"))
	o.want("allowed", o.use("ada", "refund", "amount", 100))
	asked := o.use("ada", "refund", "amount", 100.01)
	o.want("access.over_threshold", asked)
	o.want("allowed", steward("boss", "authority.approve", "approval", fmt.Sprint(o.seq)))
	o.want("authority.approved", asked)
	o.want("access.over_limit", o.use("ada", "refund", "amount", 5001))
	o.want("context.above_clearance", o.use("ada", "crm_read"))
	o.want("access.outside_rule", o.use("ada", "mail", "text", ""))

	post := o.use("bo", "post", "text", "News")
	o.want("observation.missing", post)
	o.want("allowed", agent("checker", "observation.report", "reading", "review", "subject", post.Args.Get("text"), "state", "pass"))
	o.want("allowed", post)
	o.want("observation.missing", o.use("bo", "post", "text", "Other news"))

	drop := o.use("bo", "drop")
	o.want("access.outside_rule", drop)
	drop.Principal.Roles = append(drop.Principal.Roles, "janitor")
	o.want("allowed", drop)

	// Monday night in that zone is 03:00 to 11:00 on Tuesday in UTC.
	noon := o.now
	for after, code := range map[int64]string{
		-8 * kernel.Hour: "access.outside_rule", 15*kernel.Hour - 1: "access.outside_rule", 15 * kernel.Hour: "allowed",
		23*kernel.Hour - 1: "allowed", 23 * kernel.Hour: "access.outside_rule", 40 * kernel.Hour: "access.outside_rule",
	} {
		o.now = noon + after
		o.want(code, o.use("bo", "rebuild"))
	}
}

func TestAccessRefusesAPolicyThatWouldNotBind(t *testing.T) {
	for rule, want := range map[string]string{
		"{when: {teams: [billing]}, preset: safe}":                   "not in access.teams",
		"{when: {resources: [wik]}, preset: safe}":                   "not in access.resources",
		"{gates: [revued]}":                                          "not in observation.gates",
		"{clearance: secret}":                                        "not one of context.tiers",
		"{when: {agents: [ada]}}":                                    "restricts nothing",
		`{hours: {from: "8:00", until: "8:00"}}`:                     "begins when it ends",
		"{preset: SAFE}\nsovereignty: {classes: [a], purposes: [b]}": "sovereignty.destinations",
	} {
		if _, err := policy.Load(policy.Source{Text: []byte(officePolicy + "  rules:\n    r: " + rule)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", rule, err, want)
		}
	}
}

func TestARegulatedCapabilityChangesOnlyAtAnAudit(t *testing.T) {
	o := openOffice(t, officePolicy)
	digest := "sha256:" + strings.Repeat("0", 64)
	register := func(version int, regulated bool) kernel.Action {
		return steward("boss", "capability.register", "name", "pay", "version", version, "digest", digest, "locality", "cloud", "offline", false,
			"tools", []string{"refund"}, "regulated", kernel.When(regulated, kernel.Map("norm", "N-1", "regulator", "board", "certificate", "C-7")))
	}
	publish := func(by string, version int, audited bool) kernel.Action {
		return steward(by, "capability.publish", "name", "pay", "version", version, "audit", kernel.When(audited, digest))
	}
	pay := o.use("ada", "refund", "capability", "pay")
	o.want("access.wrong_maturity", pay)
	o.want("allowed", register(1, true))
	o.want("access.wrong_maturity", pay)
	o.want("agency.needs_human", agent("ada", "capability.publish", "name", "pay", "version", 1, "audit", digest))
	o.want("access.needs_audit", publish("boss", 1, true))
	o.want("access.needs_audit", publish("auditor", 1, false))
	o.want("allowed", publish("auditor", 1, true))
	o.want("access.regulated", pay)
	o.want("access.regulated_tool", o.use("ada", "refund"))
	o.want("access.outside_capability", o.use("ada", "see", "capability", "pay"))

	o.want("access.old_version", register(1, false))
	o.want("allowed", register(2, false))
	o.want("access.needs_audit", publish("auditor", 2, false))
	o.want("access.old_version", publish("auditor", 1, true))
	o.want("access.regulated", pay)
	o.want("allowed", publish("auditor", 2, true))
	o.want("allowed", pay)
	o.want("allowed", o.use("ada", "refund"))
	o.want("allowed", steward("boss", "capability.deprecate", "name", "pay"))
	o.want("access.wrong_maturity", pay)
	o.want("access.wrong_maturity", publish("boss", 2, false))
}

func TestAccessLayersExtendEachOther(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"org.yaml":  officePolicy + "  rules: {money: {max: 100}}\n",
		"team.yaml": "domain: agency\nextends: org.yaml\naccess: {teams: {support: [bo]}, rules: {money: {max: 50}, team: {when: {teams: [support]}, preset: safe}}}",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for section, binds := range map[string]bool{
		"{rules: {own: {when: {agents: [ada]}, tools: [see]}}}": true,
		"{rules: {money: {max: 75}}}":                           false,
		"{rules: {money: {when: {agents: [bo]}}}}":              false,
		"{rules: {team: {preset: full}}}":                       false,
		"{tools: {refund: {reversible: true}}}":                 false,
		"{tools: {mystery: {does: [read], resource: site}}}":    false,
		"{personal: low}":                                       false,
	} {
		_, err := policy.Load(policy.Source{File: filepath.Join(dir, "agent.yaml"), Text: []byte("domain: agency\nextends: team.yaml\naccess: " + section)})
		if (err == nil) != binds || err != nil && !strings.Contains(err.Error(), "layer above") {
			t.Errorf("%s: got %v", section, err)
		}
	}
}

// officeWords are what a generated policy may say under each key.
var officeWords = map[string][]string{
	"agents": {"ada", "bo"}, "support": {"ada", "bo"}, "principals": {"ada", "bo"}, "teams": {"support"}, "users": {"boss", "clerk"},
	"tools": officeTools, "resources": {"crm", "wiki", "site"}, "resource": {"crm", "wiki", "site"}, "roles": {kernel.Agent, "janitor"},
	"to": {"partner", "press"}, "destinations": {"partner", "press"}, "gates": {"reviewed"}, "text_gates": {"reviewed"},
}

// redraw changes one place at or below a value of the section, in any direction. It follows the Shape, so it covers new keys too.
func redraw(t *rapid.T, key string, shape *kernel.Shape, v kernel.Value) kernel.Value {
	words := officeWords[key]
	switch {
	case v.Exists() && key != "access" && pick(t, "drop", 0, 1, 2, 3, 4, 5, 6, 7) == 0:
		return kernel.Value{}
	case shape.Type == kernel.MapType:
		keys := shape.Keys()
		if key == "rules" {
			keys = []string{"a", "b"}
		} else if shape.Item != nil {
			keys = words
		}
		inner := pick(t, key, keys...)
		item, _ := shape.Entry(inner)
		v = cmp.Or(v, kernel.Map())
		for _, f := range shape.Fields {
			if f.Required && !v.Get(f.Name).Exists() {
				v = v.With(f.Name, redraw(t, f.Name, &f.Shape, kernel.Value{}))
			}
		}
		return v.With(inner, redraw(t, inner, item, v.Get(inner)))
	case shape.Type == kernel.ListType:
		if item := redraw(t, key, shape.Item, kernel.Value{}); !slices.Contains(v.List(), item) {
			return kernel.Of(append(v.List(), item))
		}
		return kernel.Of(v.List()[1:])
	case shape.Choices != nil:
		return kernel.Of(pick(t, key, shape.Choices...))
	case shape.Type == kernel.BoolType:
		return kernel.Of(coin.Draw(t, key))
	case shape.Type == kernel.IntType:
		return kernel.Of(pick(t, key, 0, 600, 6*kernel.Hour, 18*kernel.Hour))
	case words == nil:
		words = []string{"public", "internal", "confidential", "restricted"}
	}
	return kernel.Of(pick(t, key, words...))
}

// Whatever a team and then an agent write, if Protocol accepts it, no act is decided more freely than in the layer above.
func TestALowerLayerOfAccessOnlyRestricts(t *testing.T) {
	o := openOffice(t, officePolicy)
	var acts []kernel.Action
	for i, tool := range officeTools {
		acts = append(acts, o.use([]string{"ada", "bo"}[i%2], tool, "amount", 30, "text", "Call +1 202 555 0100"))
	}
	acts = append(acts, o.use("ada", "mail", "amount", 0, "text", "someone@example.com"))
	strictness := map[kernel.Decision]int{kernel.Allow: 0, kernel.Escalate: 1, kernel.Deny: 2}
	decisions := func(state kernel.State) (all []int) {
		for _, a := range acts {
			_, e := o.judge(state, a)
			all = append(all, strictness[e.Decision()])
		}
		return all
	}
	base, refused, tightened := decisions(o.state), 0, 0
	rapid.Check(t, func(t *rapid.T) {
		upper, above := o.intake.Policy, base
		rules, _ := agency.Access.Section.Entry("rules")
		term := pick(t, "term", rules.Item.Fields[1:]...)
		for step := range 6 {
			// One term is rewritten again and again, or a change to one that is there would be rare.
			section := upper.Get("access")
			if step < 4 {
				value := redraw(t, term.Name, &term.Shape, section.Get("rules").Get("a").Get(term.Name))
				section = section.With("rules", kernel.Map("a", kernel.Map(term.Name, value)))
			} else {
				section = redraw(t, "access", &agency.Access.Section, section)
			}
			lower := upper.With("access", section)
			state, e := o.judge(o.state, steward("boss", kernel.ApplyKind, "policy", lower.With("protocol", kernel.Map("above", upper))))
			if e.Verdicts[0].Code == "protocol.loosens" {
				refused++
			}
			if e.Decision() != kernel.Allow {
				continue
			}
			below := decisions(state)
			for i := range acts {
				if below[i] < above[i] {
					t.Fatalf("%s is freer under %s than under %s", acts[i].Args, lower.Get("access"), upper.Get("access"))
				}
			}
			if !slices.Equal(above, below) {
				tightened++
			}
			upper, above = lower, below
		}
	})
	if t.Logf("%d layers refused, and %d changed a decision", refused, tightened); refused == 0 || tightened == 0 {
		t.Error("the layers showed nothing")
	}
}
