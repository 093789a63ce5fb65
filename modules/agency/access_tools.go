package agency

import (
	"cmp"
	"slices"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

var accessToolShape = kernel.Record(
	kernel.Required("does", operations.Sized(1, 0)),
	kernel.Required("resource", kernel.Name),
	kernel.Optional("reversible", kernel.Flag),
	kernel.Optional("to", kernel.Name),
	kernel.Optional("carries", kernel.ListOf(kernel.OneOf("card", "email", "iban", "phone", "ssn")).That(kernel.Grants)),
	kernel.Optional("class", kernel.Name),
	kernel.Optional("purpose", kernel.Name),
)

var (
	textUnexamined = kernel.Denial("access.unexamined",
		"the text was not scanned for secrets and personal data; propose the act through av or its libraries, which scan it")
	textHasSecret = kernel.Denial("access.secret",
		"the text for {tool} holds what looks like a key or a password; take it out, and refer to the secret by name")
	sendsPersonal  = kernel.Phrase("access.personal", "is a sort of personal data in the text to be sent")
	toolUndeclared = kernel.Phrase("access.undeclared", "is a tool that might read or send anything (say what it does under access.tools in the policy)")
)

// accessTool is what the policy says that a tool does.
type accessTool struct {
	name           string
	needs          rights
	resource, tier string // empty unless the tool is declared
	to             string
	class, purpose string
	carries        []string
}

func (t *accessTool) declared() bool            { return t.resource != "" }
func (t *accessTool) isOn(resource string) bool { return !t.declared() || t.resource == resource }

// toolNamed assumes the worst of a tool that is not declared (AA4).
func (m *access) toolNamed(name string) accessTool {
	if tool, declared := m.tools[name]; declared {
		return tool
	}
	return accessTool{name: name, needs: allRights, to: name}
}

func readAccessTools(p kernel.Policy, resources map[string]kernel.Value) (map[string]accessTool, *kernel.Fault) {
	tools := map[string]accessTool{}
	for name, v := range p.Section.Get("tools").Entries() {
		t := accessTool{
			name: name, needs: operationsIn(v.Get("does")), resource: v.Get("resource").Text(), to: v.Get("to").Text(),
			class: v.Get("class").Text(), purpose: v.Get("purpose").Text(), carries: v.Get("carries").Texts(),
		}
		if t.tier = resources[t.resource].Text(); t.tier == "" {
			return nil, kernel.Faultf("is %q, which is not in access.resources; add it there, with its tier", t.resource).In("tools", name, "resource")
		}
		if t.needs&mayExecute != 0 && !v.Get("reversible").Bool() {
			t.needs |= mayCommit
		}
		if t.to != "" {
			t.needs |= maySend
		}
		if fault := checkSending(p, name, v); fault != nil {
			return nil, fault.In("tools", name)
		}
		tools[name] = t
	}
	return tools, nil
}

// checkSending keeps a tool from sending unseen by Sovereignty, and from seeming to be seen when it is not (AA2).
func checkSending(p kernel.Policy, name string, tool kernel.Value) *kernel.Fault {
	section, classed := p.Whole.Get(laws.Sovereignty.Name), cmp.Or(tool.Get("class"), tool.Get("purpose")).Exists()
	switch sends := tool.Get("to").Exists(); {
	case !sends && (classed || tool.Get("carries").Exists()):
		return kernel.Faultf("has carries, class or purpose, which are about what is sent; add to, with the destination")
	case !sends:
	case !section.Exists():
		if classed {
			p.ClaimsOn(laws.Sovereignty, "tools", name)
		}
	case !section.Get("destinations").Get(tool.Get("to").Text()).Exists():
		return kernel.Faultf("must be in sovereignty.destinations").In("to")
	case !slices.Contains(section.Get("classes").List(), tool.Get("class")):
		return kernel.Faultf("sends data, so it needs a class that is in sovereignty.classes")
	case !slices.Contains(section.Get("purposes").List(), tool.Get("purpose")):
		return kernel.Faultf("sends data, so it needs a purpose that is in sovereignty.purposes")
	}
	return nil
}

// checkText judges what intake found in the text, of which only the digest is here (AA6).
func (m *access) checkText(u *toolUse) {
	switch text, found := u.arg("text"), u.Action.Found.Get("outgoing"); {
	case !text.Exists():
		if u.tool.declared() && u.tool.to != "" {
			u.given("text", u.tool.name)
		}
	case found.Get("digest") != text:
		u.Refuse(textUnexamined.With())
	case found.Get("secret").Bool():
		u.Refuse(textHasSecret.With(u.tool.name))
	case u.tool.to != "":
		for _, sort := range found.Get("personal").Texts() {
			if !slices.Contains(u.tool.carries, sort) {
				kernel.File(u.Brief, laws.Risk{Tier: m.personal, Cause: sendsPersonal, What: sort})
			}
		}
	}
}

// claimFlows tells the Laws where data comes from and goes to (AA7).
func (m *access) claimFlows(u *toolUse) {
	t := &u.tool
	if !t.declared() {
		// What it returns marks nobody, and so could leave through any other tool.
		kernel.File(u.Brief, laws.Risk{Tier: m.undeclared, Cause: toolUndeclared, What: t.name})
		kernel.File(u.Brief, laws.Disclose{To: t.name})
		return
	}
	if t.needs&(mayRead|mayList|mayExecute) != 0 {
		kernel.File(u.Brief, laws.Retrieve{Tier: t.tier, Source: t.resource})
	}
	// Writing to a more open resource would let another agent read it there, and send it on.
	if t.needs&(mayCreate|mayUpdate|mayExecute) != 0 {
		kernel.File(u.Brief, laws.Disclose{To: t.resource, Accepts: t.tier})
	}
	if t.to != "" {
		kernel.File(u.Brief, laws.Disclose{To: t.to})
	}
	if t.class != "" {
		kernel.File(u.Brief, laws.Transfer{Class: t.class, Subject: u.arg("subject").Text(), Region: u.arg("region").Text(), Destination: t.to, Purpose: t.purpose})
	}
}
