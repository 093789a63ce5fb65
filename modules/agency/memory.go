package agency

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

const memoryName = "memory"

// The kinds of the module memory (AM1).
const (
	memoryWriteKind     = "memory.write"
	memoryReadKind      = "memory.read"
	memoryClaimKind     = "memory.claim"
	memoryVerifyKind    = "memory.verify"
	memoryDeprecateKind = "memory.deprecate"
	memoryDeleteKind    = "memory.delete"
	memoryResolveKind   = "memory.resolve"
	memoryAssignKind    = "memory.assign"
)

var (
	memoryClass   = kernel.OneOf("M1", "M2", "M3", "M4", "M5")
	memoryVersion = kernel.Required("version", kernel.Count)
	memoryProof   = kernel.Required("proof", kernel.Name)
	memoryDid     = kernel.Optional("did", kernel.Count.Sized(1, 0))
)

// whichMemory returns the arguments that name a memory, and some more.
func whichMemory(more ...kernel.Field) []kernel.Field {
	return append([]kernel.Field{kernel.Required("class", memoryClass), kernel.Required("key", kernel.Name), kernel.Optional("owner", kernel.Name)}, more...)
}

// alike returns the Shape of a map whose keys all hold the same.
func alike(field func(string, kernel.Shape) kernel.Field, shape kernel.Shape, keys ...string) kernel.Shape {
	fields := make([]kernel.Field, len(keys))
	for i, key := range keys {
		fields[i] = field(key, shape)
	}
	return kernel.Record(fields...)
}

// Memory governs what agents remember, and what they say that they have done.
var Memory = &kernel.Module{
	Part: kernel.Part{
		Name: memoryName,
		Section: kernel.Record(
			kernel.Required("roles", kernel.MapOf(alike(kernel.Optional, kernel.ListOf(memoryClass).That(kernel.Grants),
				"read", "write", "edit", "delete", "verify")).That(kernel.Grants)),
			kernel.Required("default_role", kernel.Name),
			kernel.Required("default_tier", kernel.Name),
			kernel.Required("max_new", kernel.Count.That(kernel.Bounds)),
			kernel.Required("max_bytes", alike(kernel.Required, kernel.Count.That(kernel.Bounds), memoryClass.Choices...)),
			kernel.Optional("read_only", kernel.Flag.That(kernel.Restricts)),
		),
		Defaults: memoryDefaults,
		Meanings: memoryMeanings,
		Kinds: []kernel.Kind{
			{Name: memoryWriteKind, Finds: "memory", Cites: citation, Args: deedArgs(whichMemory(kernel.Required("content", kernel.Content), kernel.Optional("version", kernel.Count), kernel.Optional("tier", kernel.Name),
				kernel.Optional("status", kernel.OneOf("open", "blocked", "done")), kernel.Optional("proof", kernel.Name), memoryDid)...)},
			{Name: memoryReadKind, Args: deedArgs(whichMemory(kernel.Optional("content", kernel.Content))...)},
			{Name: memoryVerifyKind, Cites: citation, Args: kernel.Record(whichMemory(memoryVersion, memoryProof, memoryDid)...)},
			{Name: memoryDeprecateKind, Cites: citation, Args: kernel.Record(whichMemory(memoryVersion, memoryProof, memoryDid)...)},
			{Name: memoryDeleteKind, Args: kernel.Record(whichMemory(memoryVersion)...)},
			{Name: memoryResolveKind, Cites: citation, Args: kernel.Record(whichMemory(memoryVersion,
				kernel.Required("keep", kernel.Record(kernel.Required("class", memoryClass), kernel.Required("key", kernel.Name))), memoryDid)...)},
			{Name: memoryClaimKind, Cites: citation, Args: kernel.Record(kernel.Required("did", memoryDid.Shape), kernel.Optional("kind", kernel.Name), kernel.Optional("tool", kernel.Name))},
			{Name: memoryAssignKind, Args: kernel.Record(kernel.Required("agent", kernel.Name), kernel.Required("role", kernel.Name))},
		},
	},
	Compile: func(p kernel.Policy) (kernel.Translator, *kernel.Fault) {
		m := readMemory(p.Whole)
		if !m.roles[m.defaultRole].Exists() {
			return nil, kernel.Faultf("must be one of memory.roles").In("default_role")
		}
		return m, nil
	},
}

const memoryDefaults = `
memory:
  default_role: reader
  default_tier: internal
  max_new: 10000
  max_bytes: {M1: 65536, M2: 65536, M3: 4096, M4: 4096, M5: 1024}
  roles:
    reader:
      read: [M1, M2, M3, M4, M5]
    author:
      read: [M1, M2, M3, M4, M5]
      write: [M2, M3, M4, M5]
      edit: [M2, M3, M4, M5]
    reviewer:
      read: [M1, M2, M3, M4, M5]
      verify: [M2, M3, M4, M5]
    admin:
      read: [M1, M2, M3, M4, M5]
      write: [M1, M2, M3, M4, M5]
      edit: [M1, M2, M3, M4, M5]
      delete: [M1, M2, M3, M4, M5]
      verify: [M1, M2, M3, M4, M5]
`

var (
	unknownMemoryRole = kernel.Denial("memory.unknown_role",
		"{role} is not one of memory.roles; check its spelling")
	privateMemory = kernel.Denial("memory.private",
		"that memory is private to {owner}; leave out owner to use the shared one")
	memoryReadOnly = kernel.Denial("memory.read_only",
		"memory is read-only under this policy, so nothing was saved; say so, and do not claim otherwise")
	noMemoryPrivilege = kernel.Denial("memory.no_privilege",
		"the role {role} may not {privilege} memories of the class {class}; ask a person for another role, with memory.assign")
	alteredMemory = kernel.Denial("memory.altered",
		"that content is not the current version of {memory}; do not use it, and have your store checked")
	recalledMemory = kernel.Result("memory.recalled",
		"{memory} is at version {version}, is {stage}, and has the digest {digest}")

	governingMemory = kernel.Phrase("memory.governance", "governs the agents themselves, and an agent would change it")
	settledMemory   = kernel.Phrase("memory.settled", "has been verified, and an agent would replace or delete it")
)

type memory struct {
	organisation
	marks                    laws.Marks
	roles                    map[string]kernel.Value
	defaultRole, defaultTier string
	maxNew                   int64
	maxBytes                 kernel.Value
	readOnly                 bool
}

func readMemory(policy kernel.Value) *memory {
	s := policy.Get(memoryName)
	return &memory{
		readOrganisation(policy), laws.MarksOf(policy), laws.ByKey(s.Get("roles")), s.Get("default_role").Text(), s.Get("default_tier").Text(),
		s.Get("max_new").Int(), s.Get("max_bytes"), s.Get("read_only").Bool(),
	}
}

// Translate implements kernel.Translator.
func (m *memory) Translate(b *kernel.Brief) {
	switch args := b.Action.Args; b.Action.Kind {
	case memoryAssignKind:
		m.assign(b)
	case memoryClaimKind:
		checkReceipt(b, m.callerOf(b), func(deed kernel.Value) bool {
			return deed.Get("kind").Text() == cmp.Or(args.Get("kind").Text(), ActKind) && deed.Get("tool") == args.Get("tool")
		})
	case memoryReadKind:
		if r, ok := m.open(b); ok && args.Get("content").Exists() && args.Get("content") != r.value.Get("digest") {
			b.Refuse(alteredMemory.With(r.String()))
		}
	case memoryWriteKind, memoryVerifyKind, memoryDeprecateKind, memoryDeleteKind, memoryResolveKind:
		if r, ok := m.open(b); ok {
			r.change()
		}
	}
}

// Resolve implements kernel.Resolver. Only a reader who is allowed learns of the memory (AM6).
func (m *memory) Resolve(o *kernel.Outcome) {
	if o.Action.Kind == memoryReadKind {
		r := RecollectionOf(o.State, o.Action.Args)
		o.Tell(recalledMemory.With(r.String(), r.Version(), r.Stage(), r.value.Get("digest")))
	}
}

func seatKey(agent string) string { return kernel.Key(Name, memoryName, "agent", agent) }

func (m *memory) roleOf(state kernel.View, agent string) string {
	return cmp.Or(state.Get(seatKey(agent)).Get("role").Text(), m.defaultRole)
}

// assign is AM2.
func (m *memory) assign(b *kernel.Brief) {
	if !m.byHuman(b) {
		return
	}
	agent, role := b.Action.Args.Get("agent").Text(), b.Action.Args.Get("role").Text()
	if !profileOf(b.State, agent).Exists() {
		b.Refuse(unregistered.With(agent))
	}
	if !m.roles[role].Exists() {
		b.Refuse(unknownMemoryRole.With(role))
	}
	b.Put(seatKey(agent), kernel.Map("role", role))
}

// open is AM3. It reports whether the kind's own clause is to be taken.
func (m *memory) open(b *kernel.Brief) (revision, bool) {
	kind := b.Action.Kind
	r := revision{Recollection: RecollectionOf(b.State, b.Action.Args), b: b, m: m, who: m.callerOf(b)}
	if !r.who.human && !r.privileged() {
		return r, false
	}
	var ok bool
	if r.next, ok = memoryStages.Advance(b, r.value); !ok {
		return r, false
	}
	// To change a memory is to have seen it.
	if r.held() && (!r.who.human || kind == memoryReadKind) {
		r.retrieve(r.Recollection)
	}
	switch {
	case r.who.human, kind == memoryReadKind:
	case r.Class == "M1":
		r.ask(governingMemory, r.String())
	case r.Stage() == memoryVerified && (kind == memoryWriteKind || kind == memoryDeleteKind):
		r.ask(settledMemory, r.String())
	}
	return r, true
}

// privileged is steps 1 to 3 of AM3.
func (r revision) privileged() bool {
	kind, owner := r.b.Action.Kind, r.b.Action.Args.Get("owner").Text()
	switch role, privilege := r.m.roleOf(r.b.State, r.who.name), r.privilege(kind); {
	case owner != "" && owner != r.who.name:
		r.b.Refuse(privateMemory.With(owner))
	case r.m.readOnly && kind != memoryReadKind:
		r.b.Refuse(memoryReadOnly.With())
	case !slices.Contains(r.m.roles[role].Get(privilege).Texts(), r.Class):
		r.b.Refuse(noMemoryPrivilege.With(role, privilege, r.Class))
	default:
		return true
	}
	return false
}

// MemoryAccess returns the role and the privilege under which an Action reached for a memory, given the
// State before it. A human's role is "human". It gives nothing for an Action that is not about one memory.
func MemoryAccess(state kernel.View, a *kernel.Action) (role, privilege string) {
	policy := state.Get(kernel.PolicyKey)
	if _, about := memoryStages.Steps[a.Kind]; !about || policy.Get("domain").Text() != Name {
		return "", ""
	}
	m := readMemory(policy)
	role = humanRole
	if who := m.callerOf(&kernel.Brief{Action: *a, State: state}); !who.human {
		role = m.roleOf(state, who.name)
	}
	return role, RecollectionOf(state, a.Args).privilege(a.Kind)
}

// BearsOnMemory reports whether MemoryAccess may read the entry at a key, other than the policy.
func BearsOnMemory(key string) bool {
	return slices.ContainsFunc([]string{AgentPrefix, seatKey(""), laws.FactPrefix, laws.Delegation.Name + "/grant/"},
		func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

var memoryMeanings = [][2]string{
	{"memory", "What agents may remember, by class"},
	{"memory.roles", "The privileges of each role that `memory.assign` can give"},
	{"memory.roles.read", "The classes that it may read"},
	{"memory.roles.write", "The classes that it may add to"},
	{"memory.roles.edit", "The classes in which it may replace a memory, or deprecate a candidate"},
	{"memory.roles.delete", "The classes that it may delete from"},
	{"memory.roles.verify", "The classes in which it may verify, resolve a conflict, or deprecate what is verified"},
	{"memory.default_role", "The role of an agent that has been assigned none"},
	{"memory.default_tier", "The tier of a new memory that is given none"},
	{"memory.max_new", "How many keys an agent may add, until it is assigned a role again"},
	{"memory.max_bytes", "The longest content in each class"},
	{"memory.max_bytes.M1", "Of identity and governance"},
	{"memory.max_bytes.M2", "Of project decisions"},
	{"memory.max_bytes.M3", "Of shared working notes and handoffs"},
	{"memory.max_bytes.M4", "Of lessons"},
	{"memory.max_bytes.M5", "Of pointers to documents"},
	{"memory.read_only", "No agent may change any memory"},
}
