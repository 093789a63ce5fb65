// Package domainlaws declares the Domain Laws: which Laws each composes, with
// which modules and which default policy.
package domainlaws

import "github.com/agentvector/agentvector/kernel"

// All returns every Domain Law of this release.
func All() []*kernel.Domain { return []*kernel.Domain{Vigil} }

// Named returns the Domain Law with that name, or nil.
func Named(name string) *kernel.Domain {
	for _, d := range All() {
		if d.Name == name {
			return d
		}
	}
	return nil
}
