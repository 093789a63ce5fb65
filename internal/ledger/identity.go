package ledger

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
)

const (
	tokenPrefix = "avk_"
	tokenBytes  = 24
)

// IsToken reports whether text has the form of a token.
func IsToken(text string) bool {
	return len(text) == len(tokenPrefix)+2*tokenBytes && strings.HasPrefix(text, tokenPrefix)
}

// NewToken makes a secret from random bytes, and returns it with the digest that State holds.
func NewToken(random func([]byte)) (token, digest string) {
	secret := make([]byte, tokenBytes)
	random(secret)
	token = tokenPrefix + hex.EncodeToString(secret)
	return token, kernel.Of(token).Digest()
}

// CredentialKey returns where State says who holds a token.
func CredentialKey(token string) string { return kernel.CredentialPrefix + kernel.Of(token).Digest() }

// identify gives an entry's Action its principal, and holds its actor to that.
func (d *lead) identify(e *entry, token string) error {
	a := &e.event.Action
	if !d.opts.Rehearsal && (a.Time != 0 || a.Principal.Name != "") {
		return fmt.Errorf("%w: a store takes the time from its clock and the principal from a credential; only av check honours \"at\" and \"principal\"", ErrInvalid)
	}
	if token == "" {
		if a.Principal.Name == "" {
			a.Principal = kernel.Principal{Name: a.Actor, Roles: []string{kernel.Agent}}
		}
		return nil
	}
	at, known := d.durable.Load(), false
	e.credential = CredentialKey(token)
	if a.Principal, known = at.state.At(d.now(at.head)).Principal(e.credential); !known {
		return ErrBadToken
	}
	switch p := a.Principal; {
	case slices.Equal(p.Roles, []string{kernel.Auditor}):
		return fmt.Errorf("%w: an auditor may read, and not propose", ErrForbidden)
	case a.Actor != p.Name && !p.Has(kernel.Gateway):
		return fmt.Errorf("%w: it speaks for %q alone, and the proposal names %q; only a token with the role gateway may name others", ErrForbidden, p.Name, a.Actor)
	}
	return nil
}
