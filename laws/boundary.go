package laws

import (
	"slices"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws/pattern"
)

// Boundary is Law 0: which paths and hosts an Action may reach (SPEC 9).
var Boundary = &kernel.Law{
	Part: kernel.Part{Name: boundaryName, Meanings: boundaryMeanings, Section: kernel.Record(
		kernel.Optional("read", Scopes),
		kernel.Optional("write", Scopes),
		kernel.Optional("delete", Scopes),
		kernel.Optional("protect", Guards),
		kernel.Optional("secrets", Guards),
		kernel.Optional("not_secrets", Guards.That(kernel.Grants)),
		kernel.Optional("read_only", Guards),
		kernel.Optional("governor", Guards),
		kernel.Optional("hosts", Hosts),
		kernel.Optional("blocked_hosts", Hosts.That(kernel.Restricts)),
		kernel.Required("other_hosts", kernel.OneOf("escalate", "deny").That(kernel.Restricts)),
	).That(kernel.Restricts)},
	Compile: func(p kernel.Policy) (kernel.Judge, *kernel.Fault) { return CompileBoundary(p.Section) },
}

const boundaryName = "boundary"

// The Shapes of lists of patterns.
var (
	Scopes = kernel.ListOf(kernel.Shape{Type: kernel.StringType, Form: kernel.ScopeForm}).That(kernel.Grants)
	Guards = kernel.ListOf(kernel.Shape{Type: kernel.StringType, Form: kernel.GuardForm}).That(kernel.Restricts)
	Hosts  = kernel.ListOf(kernel.Shape{Type: kernel.StringType, Form: kernel.HostForm}).That(kernel.Grants)
)

var (
	protectedPath = kernel.Denial("boundary.protected_path",
		"cannot {op} {path}: the rule {rule} protects it; leave it out, or ask a Steward to change the policy")
	readOnly = kernel.Denial("boundary.read_only",
		"cannot {op} {path}: the rule {rule} makes it read-only; ask a Steward to make the change")
	holdsProtected = kernel.Denial("boundary.holds_protected",
		"cannot {op} all of {path}: it holds {rule}, which is protected; name a narrower directory")
	outsideScope = kernel.Denial("boundary.outside_scope",
		"{path} is outside every {scope} scope; stay inside one, or ask a Steward to add it to boundary.{scope}")
	badAccess = kernel.Denial("boundary.bad_access",
		"\"{op} {path}\" is not an operation on a resolved path; propose it through intake")
	badHost = kernel.Denial("boundary.bad_host",
		"\"{host}\" is not a host's one plain spelling; name the host without a secret in it, through intake")
	blockedHost = kernel.Denial("boundary.blocked_host",
		"{host} is blocked by the rule {rule}; do without it")
	deniedHost = kernel.Denial("boundary.denied_host",
		"{host} is not a listed host; use one that is, or ask a Steward to add it to boundary.hosts")
	unlistedHost = kernel.Escalation("boundary.unlisted_host",
		"{host} is not in boundary.hosts, so a Steward must approve")
)

// Op is what an Action does to a path.
type Op string

// The operations. List looks at names and metadata, never at content.
const (
	List   Op = "list"
	Read   Op = "read"
	Write  Op = "write"
	Delete Op = "delete"
)

// Changes reports whether the operation alters what is on disk.
func (op Op) Changes() bool { return op == Write || op == Delete }

// Access claims an operation on a path, which has no link in it.
type Access struct {
	Op   Op
	Path string
	// Via holds other names by which the path was reached.
	Via []string
	// Whole claims everything below the path, whatever is there.
	Whole bool
}

// Reach claims a connection to a host.
type Reach struct{ Host string }

// Law implements kernel.Claim.
func (Access) Law() string { return boundaryName }

// Law implements kernel.Claim.
func (Reach) Law() string { return boundaryName }

// Bounds is the Boundary Law under one policy.
type Bounds struct {
	read, write, delete           *pattern.Paths
	protect, notSecrets, readOnly *pattern.Paths
	hosts, blocked                pattern.Hosts
	otherHost                     *kernel.Code

	// guarded is compiled from guards: protect up to the position protected, then
	// secrets up to the position secret, then read_only.
	guarded           *pattern.Paths
	guards            []string
	protected, secret int
}

// CompileBoundary compiles a policy's boundary section.
func CompileBoundary(section kernel.Value) (*Bounds, *kernel.Fault) {
	b := &Bounds{otherHost: unlistedHost}
	if section.Get("other_hosts").Text() == "deny" {
		b.otherHost = deniedHost
	}
	var fault *kernel.Fault
	for _, list := range []struct {
		key  string
		into **pattern.Paths
		fold pattern.Case
	}{
		{"read", &b.read, pattern.Exact},
		{"write", &b.write, pattern.Exact},
		{"delete", &b.delete, pattern.Exact},
		{"protect", &b.protect, pattern.Fold},
		{"secrets", new(*pattern.Paths), pattern.Fold}, // only to find its faults
		{"not_secrets", &b.notSecrets, pattern.Exact},
		{"read_only", &b.readOnly, pattern.Fold},
		{"governor", new(*pattern.Paths), pattern.Fold}, // which Authority reads
	} {
		if *list.into, fault = pattern.CompilePaths(section.Get(list.key), list.fold); fault != nil {
			return nil, fault.In(list.key)
		}
	}
	b.protected = section.Get("protect").Len()
	b.secret = b.protected + section.Get("secrets").Len()
	b.guards = slices.Concat(section.Get("protect").Texts(), section.Get("secrets").Texts(), section.Get("read_only").Texts())
	if b.guarded, fault = pattern.CompilePaths(kernel.Of(b.guards), pattern.Fold); fault != nil {
		return nil, fault
	}
	if b.hosts, fault = pattern.CompileHosts(section.Get("hosts")); fault != nil {
		return nil, fault.In("hosts")
	}
	if b.blocked, fault = pattern.CompileHosts(section.Get("blocked_hosts")); fault != nil {
		return nil, fault.In("blocked_hosts")
	}
	return b, nil
}

// Judge implements kernel.Judge.
func (b *Bounds) Judge(h *kernel.Hearing) {
	for access, module := range kernel.Claims[Access](h) {
		object(h, b.Access(access), module)
	}
	for reach, module := range kernel.Claims[Reach](h) {
		object(h, b.reach(reach.Host), module)
	}
	if kernel.Claimed[Access](h) || kernel.Claimed[Reach](h) {
		h.Pass()
	}
}

// Access judges one Claim on a path (SPEC 9.2).
func (b *Bounds) Access(a Access) kernel.Verdict {
	op := string(a.Op)
	scope, scopeName := b.scope(a.Op)
	for i := -1; i < len(a.Via); i++ {
		name := a.Path
		if i >= 0 {
			name = a.Via[i]
		}
		if scope == nil || !pattern.Clean(name) {
			return badAccess.With(op, name)
		}
		if code, rule := b.guard(a.Op, name); code != nil {
			return code.With(op, name, rule)
		}
	}
	if _, ok := scope.Match(a.Path); !ok {
		return outsideScope.With(a.Path, scopeName)
	}
	if a.Whole && a.Op != List {
		rule, holds := b.protect.Below(a.Path)
		if !holds && a.Op.Changes() {
			rule, holds = b.readOnly.Below(a.Path)
		}
		if holds {
			return holdsProtected.With(op, a.Path, rule)
		}
	}
	return kernel.Allowed
}

func (b *Bounds) scope(op Op) (*pattern.Paths, string) {
	switch op {
	case List, Read:
		return b.read, "read"
	case Write:
		return b.write, "write"
	case Delete:
		return b.delete, "delete"
	}
	return nil, ""
}

// guard finds the rule, if any, that keeps an operation from a name. That a
// secret exists is no secret, so it can be listed.
func (b *Bounds) guard(op Op, name string) (*kernel.Code, string) {
	switch i := b.guarded.Index(name); {
	case i < 0:
		return nil, "" // as most are, for the price of one match
	case i < b.protected:
		return protectedPath, b.guards[i]
	case i < b.secret && op != List && b.notSecrets.Index(name) < 0:
		return protectedPath, b.guards[i]
	}
	if op.Changes() {
		if rule, ok := b.readOnly.Match(name); ok {
			return readOnly, rule
		}
	}
	return nil, ""
}

func (b *Bounds) reach(host string) kernel.Verdict {
	if !pattern.Canonical(host) {
		return badHost.With(host)
	}
	if rule, ok := b.blocked.Match(host); ok {
		return blockedHost.With(host, rule)
	}
	if _, ok := b.hosts.Match(host); !ok {
		return b.otherHost.With(host)
	}
	return kernel.Allowed
}

var boundaryMeanings = [][2]string{
	{"boundary", "The paths and hosts that an agent may touch"},
	{"boundary.read", "Where reading is allowed"},
	{"boundary.write", "Where writing is allowed"},
	{"boundary.delete", "Where deleting is allowed. Moving a file deletes it from where it was."},
	{"boundary.protect", "Never read, written, deleted or listed. It always covers the stores, and their keys and backups."},
	{"boundary.secrets", "Never read, written or deleted, but may be listed"},
	{"boundary.not_secrets", "Exceptions to `secrets`, and not to `protect`"},
	{"boundary.read_only", "Never written or deleted. It always covers the policy, `av` and the hosts' hook settings."},
	{"boundary.governor", "What stays enforced in a trial. It restricts nothing by itself, and always covers the guard's own files."},
	{"boundary.hosts", "The hosts that may be contacted"},
	{"boundary.blocked_hosts", "Denied, even if in `hosts`"},
	{"boundary.other_hosts", "The decision for a host that neither list has"},
}
