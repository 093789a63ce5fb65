package kernel

import (
	"errors"
	"fmt"
	"slices"
)

// Roles that every Domain Law has.
const (
	Agent   = "agent"
	Steward = "steward"
	// Auditor may read everything. Alone, it may propose nothing.
	Auditor = "auditor"
	// Gateway may name any actor, where another credential speaks only for itself.
	Gateway = "gateway"
	// Ledger is held by no credential: it marks what the ledger itself records.
	Ledger = "ledger"
)

// Principal is who is asking, as a credential shows it.
type Principal struct {
	Name  string   `json:"name"`
	Roles []string `json:"roles"`
}

// Has reports whether p holds the role.
func (p Principal) Has(role string) bool { return slices.Contains(p.Roles, role) }

// Action is a proposal after intake, stamped by the ledger. It holds everything
// that a decision depends on, apart from State.
type Action struct {
	ID    string // the idempotency key, which may be empty
	Actor string
	Kind  string
	// Args are the arguments, with secrets redacted and content as digests.
	Args Value
	// Found is what intake learned from the world: real paths, hosts, commands.
	Found  Value
	Labels Value
	// Digest is keyed, and covers the actor, kind and unredacted arguments.
	Digest [16]byte

	Seq       int64
	Time      int64 // milliseconds since 1970, UTC
	Principal Principal
	// Salt keeps an Event's body from being guessed from its digest.
	Salt [16]byte
}

// Check reports whether the Action can be recorded (SPEC 3.1). What cannot is an
// error to its caller, not a decision.
func (a *Action) Check() error {
	for _, name := range [...]struct {
		of, is   string
		optional bool
	}{{"id", a.ID, true}, {"actor", a.Actor, false}, {"kind", a.Kind, false}, {"principal", a.Principal.Name, false}} {
		if !ValidName(name.is) && (name.is != "" || !name.optional) {
			return fmt.Errorf("the %s must be %s", name.of, NameRule)
		}
	}
	if slices.ContainsFunc(a.Principal.Roles, func(role string) bool { return !ValidName(role) }) {
		return fmt.Errorf("a role must be %s", NameRule)
	}
	for _, v := range [...]Value{a.Args, a.Found, a.Labels} {
		if orEmpty(v).Type() != MapType {
			return errors.New("arguments, findings and labels must be maps")
		}
	}
	if a.Seq < 1 || a.Seq > MaxInt {
		return errors.New("the seq must be a positive integer")
	}
	if a.Time < 0 || a.Time > MaxTime {
		return errors.New("the time must lie in the years 1970 to 9999")
	}
	return nil
}

// emptyMap stands for absent arguments, findings, labels and params.
var emptyMap = Map()

func orEmpty(v Value) Value {
	if !v.Exists() {
		return emptyMap
	}
	return v
}
