package base

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/internal/intake/policy"
	"github.com/agentvector/agentvector/internal/intake/textfile"
	"github.com/agentvector/agentvector/kernel"
)

// TheStore is the Source of what was read from a store or a service.
const TheStore = "the store"

type otherDomain struct{ source, has, needs string }

func (e *otherDomain) Error() string {
	return fmt.Sprintf("%s has the domain %s, and this needs domain: %s, as from av init --domain %[3]s", e.source, e.has, e.needs)
}

func ofDomain(resolved kernel.Value, domain *kernel.Domain, source string) error {
	if has := resolved.Get("domain").Text(); has != domain.Name {
		return &otherDomain{source, has, domain.Name}
	}
	return nil
}

// Absent reports whether an error says that there is no store, or none of the Domain Law that is needed.
func Absent(err error) bool {
	_, other := errors.AsType[*otherDomain](err)
	return other || errors.Is(err, agentvector.ErrNoStore)
}

// Entries returns a store's policy, which must be of a Domain Law, and its entries of State with some prefixes.
func Entries(ctx context.Context, k *agentvector.Kernel, domain *kernel.Domain, prefixes ...string) ([]kernel.Change, error) {
	entries, err := k.State(ctx, kernel.PolicyKey)
	if err = cmp.Or(err, ofDomain(kernel.ViewOf(entries, 0).Get(kernel.PolicyKey), domain, TheStore)); err != nil {
		return nil, err
	}
	for _, prefix := range prefixes {
		more, err := k.State(ctx, prefix)
		if err != nil {
			return nil, forAuditors(err)
		}
		entries = append(entries, slices.DeleteFunc(more, func(c kernel.Change) bool { return c.Key == kernel.PolicyKey })...)
	}
	return entries, nil
}

func forAuditors(err error) error {
	if errors.Is(err, agentvector.ErrForbidden) {
		return fmt.Errorf("%w; this reads State, so make the token with --role auditor beside its other role", err)
	}
	return err
}

// View is Entries, as they are now.
func View(ctx context.Context, k *agentvector.Kernel, domain *kernel.Domain, prefixes ...string) (kernel.View, error) {
	entries, err := Entries(ctx, k, domain, prefixes...)
	return kernel.ViewOf(entries, time.Now().UnixMilli()), err
}

// Resolve returns the policy in a file, which must be of a Domain Law, or with no file that one's default.
func (a *App) Resolve(domain *kernel.Domain, file string) (resolved, places kernel.Value, err error) {
	src := policy.Source{File: file, Text: []byte("domain: " + domain.Name)}
	if file != "" {
		src.Text, err = a.ReadWhole(file, policy.MaxSize, textfile.ReadAll)
	}
	// With a workspace, another domain's policy gets as far as being told so.
	if err == nil {
		src.Fallback, err = cli.Here()
	}
	if err != nil {
		return resolved, places, err
	}
	resolved, places, err = policy.Resolve(src)
	return resolved, places, cmp.Or(err, ofDomain(resolved, domain, file))
}
