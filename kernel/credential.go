package kernel

import "slices"

// CredentialPrefix begins the key of every credential.
const CredentialPrefix = self + "/credential/"

var (
	reservedName      = Denial("kernel.reserved_name", "ledger is kept for what the ledger itself records; choose another name or role")
	credentialTaken   = Denial("kernel.credential_taken", "that credential has been issued already; make a new one")
	unknownCredential = Denial("kernel.unknown_credential", "there is no such credential; av token list shows those in force")
	lastSteward       = Denial("kernel.last_steward", "no Steward would be left; first make another Steward's token that does not expire")
)

var (
	credentialArg = Required("credential", Name)

	issueKind = amendment{Kind{Name: IssueKind, Role: Steward, Safe: true, Fills: true, Args: Record(
		credentialArg, Required("name", Name), Required("roles", ListOf(Name).Sized(1, maxRoles)), Optional("ttl", Duration))}, issue}
	revokeKind = own(RevokeKind, Steward, revoke, credentialArg)
)

// CredentialKey returns the key of the secret whose [Value.Digest] is given.
func CredentialKey(digest string) string { return Key(self, "credential", digest) }

// Principal returns who holds the credential at a key.
func (v View) Principal(key string) (Principal, bool) {
	held := v.Get(key)
	return Principal{held.Get("name").Text(), held.Get("roles").Texts()}, held.Exists()
}

// issue is SPEC 7.5.
func issue(h *Hearing) {
	args := h.Action.Args
	key, name, roles, ttl := CredentialKey(args.Get("credential").Text()), args.Get("name"), args.Get("roles"), args.Get("ttl")
	switch {
	case h.rules == nil:
		h.Rule(noPolicy.With())
	case name.Text() == Ledger || slices.Contains(roles.Texts(), Ledger):
		h.Rule(reservedName.With())
	case h.State.Get(key).Exists():
		h.Rule(credentialTaken.With())
	default:
		h.Put(key, Map("expires", When(ttl.Exists(), h.Action.Time+ttl.Int()), "name", name, "roles", roles, "since", h.Action.Seq))
		h.Pass()
	}
}

// revoke never leaves a ledger that nobody can govern (SPEC 7.6).
func revoke(h *Hearing) {
	key := CredentialKey(h.Action.Args.Get("credential").Text())
	switch holder, known := h.State.Principal(key); {
	case h.rules == nil:
		h.Rule(noPolicy.With())
	case !known:
		h.Rule(unknownCredential.With())
	case holder.Has(Steward) && !otherSteward(h.State, key):
		h.Rule(lastSteward.With())
	default:
		h.Delete(key)
		h.Pass()
	}
}

func otherSteward(state View, except string) bool {
	for key, held := range state.Scan(CredentialPrefix) {
		if key != except && !held.Get("expires").Exists() && slices.Contains(held.Get("roles").Texts(), Steward) {
			return true
		}
	}
	return false
}
