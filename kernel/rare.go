package kernel

import "strings"

// Rare is a prefix of keys that a Law looks for at every Action, and seldom finds. State
// keeps track of whether it has any, which spares the Law the look-up.
type Rare struct{ bit uint64 }

// rarities is filled while packages initialise, and only read afterwards.
var rarities []string

// Seldom declares a Rare prefix, in a package-level variable. Those past the 64th are simply looked up.
func Seldom(prefix string) Rare {
	if len(rarities) == 64 {
		return Rare{}
	}
	rarities = append(rarities, prefix)
	return Rare{1 << (len(rarities) - 1)}
}

// Lacks reports whether State is known to have no key with the prefix. While a decision
// is traced it is not, so that the trace shows what the Law would have read.
func (v View) Lacks(r Rare) bool { return v.state.vacant&r.bit != 0 && v.traced == nil }

// vacantAfter brings the bits up to date with the changes that led to s.
func (s State) vacantAfter(changes []Change, vacant uint64) uint64 {
	for _, c := range changes {
		for i, prefix := range rarities {
			if !strings.HasPrefix(c.Key, prefix) {
				continue
			}
			if vacant &^= 1 << i; s.count(prefix) == 0 {
				vacant |= 1 << i
			}
		}
	}
	return vacant
}
