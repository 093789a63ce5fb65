package agentvector

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

// Token describes a credential. Its secret is not kept.
type Token struct {
	// ID is the secret's digest, and what RevokeToken takes.
	ID    string   `json:"id"`
	Name  string   `json:"name"`
	Roles []string `json:"roles"`
	// Since is the Event that issued it.
	Since   int64     `json:"since"`
	Expires time.Time `json:"expires,omitzero"`
}

// CreateToken issues a bearer token, as the Steward, and returns its secret, which
// cannot be had again. Its holder is the actor with that name. With no role it is
// an agent, and with a ttl of 0 it lasts until it is revoked.
func (k *Kernel) CreateToken(ctx context.Context, name string, ttl time.Duration, roles ...string) (string, error) {
	in, err := k.refresh(ctx)
	if err != nil {
		return "", err
	}
	token, digest := ledger.NewToken(func(secret []byte) { rand.Read(secret) })
	if _, err := k.amend(ctx, func(actor string) (intake.Prepared, error) { return in.Issuance(actor, digest, name, roles, ttl) }); err != nil {
		return "", err
	}
	return token, nil
}

// RevokeToken ends the token with an ID, as the Steward. No later decision accepts it, on any node.
func (k *Kernel) RevokeToken(ctx context.Context, id string) (Decision, error) {
	return k.amend(ctx, func(actor string) (intake.Prepared, error) {
		// Anything else might be the secret itself, which would be recorded.
		if new(kernel.Hash).UnmarshalText([]byte(id)) != nil {
			return intake.Prepared{}, fmt.Errorf("%w: a token's ID is 64 hexadecimal digits, as Tokens gives it", ErrInvalid)
		}
		return intake.Revocation(actor, id), nil
	})
}

// Tokens returns the tokens in force, by name and then age.
func (k *Kernel) Tokens(ctx context.Context) ([]Token, error) {
	view, _, err := k.view(ctx, kernel.CredentialPrefix)
	if err != nil {
		return nil, err
	}
	var all []Token
	for key, v := range view.Scan(kernel.CredentialPrefix) {
		t := Token{ID: strings.TrimPrefix(key, kernel.CredentialPrefix), Name: v.Get("name").Text(), Roles: v.Get("roles").Texts(), Since: max(v.Get("since").Int(), 1)}
		if expires := v.Get("expires"); expires.Exists() {
			t.Expires = time.UnixMilli(min(expires.Int(), kernel.MaxTime)).UTC()
		}
		all = append(all, t)
	}
	slices.SortFunc(all, func(a, b Token) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Since, b.Since)) })
	return all, nil
}

// actor returns the name of the token's holder.
func (k *Kernel) actor(ctx context.Context) (string, error) {
	if name := k.name.Load(); name != nil {
		return *name, nil
	}
	key := ledger.CredentialKey(k.token)
	view, _, err := k.view(ctx, key)
	if err != nil {
		return "", err
	}
	holder, known := view.Principal(key)
	if !known {
		return "", ledger.ErrBadToken
	}
	k.name.Store(&holder.Name)
	return holder.Name, nil
}
