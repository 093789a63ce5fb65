package laws

import (
	"slices"

	"github.com/agentvector/agentvector/kernel"
)

var (
	names     = kernel.ListOf(kernel.Name)
	roles     = kernel.ListOf(kernel.Role)
	someNames = names.Sized(1, 0)
)

// ByKey indexes a map of the policy, whose own Get takes longer the longer it is. An empty one gives nil.
func ByKey(entries kernel.Value) (index map[string]kernel.Value) {
	for key, v := range entries.Entries() {
		if index == nil {
			index = make(map[string]kernel.Value, entries.Len())
		}
		index[key] = v
	}
	return index
}

// setOf indexes a list of strings.
func setOf(texts []string) map[string]bool {
	set := make(map[string]bool, len(texts))
	for _, text := range texts {
		set[text] = true
	}
	return set
}

// pairOf returns the items of a list of two.
func pairOf(list kernel.Value) (first, second kernel.Value) {
	for i, item := range list.Items() {
		if i > 0 {
			return first, item
		}
		first = item
	}
	return first, second
}

func anyText(list kernel.Value, test func(string) bool) bool {
	for _, item := range list.Items() {
		if test(item.Text()) {
			return true
		}
	}
	return false
}

func listed(list kernel.Value, text string) bool {
	return anyText(list, func(item string) bool { return item == text })
}

// checkAmong refuses the first item of a list that is not known, since a rule about it would be silently idle.
func checkAmong(list kernel.Value, known func(string) bool, what string) *kernel.Fault {
	for i, text := range list.Texts() {
		if !known(text) {
			return kernel.Faultf("has %q, which is not %s", text, what).In(i)
		}
	}
	return nil
}

// entitled reports whether the principal is a Steward, or has one of the roles.
func entitled(p kernel.Principal, enough []string) bool {
	return p.Has(kernel.Steward) || slices.ContainsFunc(enough, p.Has)
}

// expiry returns the time at which an Action's ttl ends, if it has one.
func expiry(a *kernel.Action) kernel.Value {
	ttl := a.Args.Get("ttl")
	return kernel.When(ttl.Exists(), a.Time+ttl.Int())
}

// filling marks a safe kind that can add entries without end.
func filling(kind kernel.Kind) kernel.Kind {
	kind.Safe, kind.Fills = true, true
	return kind
}

// settle gives a Verdict, unless it is a plain allow, and then passes.
func settle(h *kernel.Hearing, v kernel.Verdict) {
	object(h, v, "")
	h.Pass()
}

// object gives a Verdict for a module, unless it is a plain allow.
func object(h *kernel.Hearing, v kernel.Verdict, module string) {
	if v.Decision != kernel.Allow || v.IsNotice() {
		h.Rule(v.For(module))
	}
}

// remove deletes an entry, or gives the Verdict for one that is not there.
func remove(h *kernel.Hearing, key string, absent kernel.Verdict) kernel.Verdict {
	if !h.State.Get(key).Exists() {
		return absent
	}
	h.Delete(key)
	return kernel.Allowed
}
