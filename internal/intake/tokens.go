package intake

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/intake/redact"
	"github.com/agentvector/agentvector/internal/intake/spell"
	"github.com/agentvector/agentvector/kernel"
)

// Roles returns those that mean something under the policy: the kernel's, and any that it names.
func (in *Intake) Roles() []string {
	roles := map[string]bool{kernel.Agent: true, kernel.Steward: true, kernel.Auditor: true, kernel.Gateway: true}
	for _, kind := range in.kinds {
		roles[kind.Role] = true
	}
	var collect func(kernel.Value, *kernel.Shape)
	collect = func(v kernel.Value, shape *kernel.Shape) {
		if shape.IsRole {
			roles[v.Text()] = true
		}
		for key, entry := range v.Entries() {
			if item, _ := shape.Entry(key); item != nil {
				collect(entry, item)
			}
		}
		for _, item := range v.Items() {
			if shape.Item != nil {
				collect(item, shape.Item)
			}
		}
	}
	collect(in.Policy, new(domainlaws.Named(in.Policy.Get("domain").Text()).PolicyShape()))
	delete(roles, "")
	return slices.Sorted(maps.Keys(roles))
}

// Issuance prepares the Action that issues a credential. A ttl of 0 is for ever.
func (in *Intake) Issuance(actor, digest, name string, roles []string, ttl time.Duration) (Prepared, error) {
	if !kernel.ValidName(name) || redact.InName(name) {
		return Prepared{}, fmt.Errorf("a token's name must be %s, and no secret", kernel.NameRule)
	}
	if ttl != 0 && ttl < time.Millisecond {
		return Prepared{}, fmt.Errorf("a token cannot last for %s", ttl)
	}
	known := in.Roles()
	for _, role := range roles {
		if !slices.Contains(known, role) {
			return Prepared{}, redacted(spell.Unknown("role", role, known))
		}
	}
	if slices.Contains(roles, kernel.Gateway) && slices.Contains(roles, kernel.Steward) {
		return Prepared{}, errors.New("a gateway cannot be a Steward, or so would everyone behind it be; make two tokens")
	}
	if roles = slices.Compact(slices.Sorted(slices.Values(roles))); len(roles) == 0 {
		roles = []string{kernel.Agent}
	}
	return own(actor, kernel.IssueKind, kernel.Map("credential", digest, "name", name, "roles", roles, "ttl", kernel.When(ttl != 0, ttl.Milliseconds()))), nil
}

// Revocation prepares the Action that revokes a credential.
func Revocation(actor, digest string) Prepared {
	return own(actor, kernel.RevokeKind, kernel.Map("credential", digest))
}

func own(actor, kind string, args kernel.Value) Prepared {
	return Prepared{Action: kernel.Action{Actor: actor, Kind: kind, Args: args}, Fingerprint: fingerprint(Proposal{Actor: actor, Kind: kind}, args)}
}
