// Package vigil holds the Governance modules for agents with a shell, files and
// a browser. docs/spec/vigil.md is their contract.
//
// Each module reads one part of what intake found, whatever the Action's kind.
// So a path meets the same rule whether a file action or a command reaches it.
package vigil

import "github.com/agentvector/agentvector/kernel"

// unexamined keeps an Action whose findings are missing from passing as harmless.
var unexamined = kernel.Denial("vigil.unexamined",
	"the action carries no {findings} from intake, so its effects are unknown; propose it through av or the Go package")

// require refuses the Action unless intake found something under the key.
func require(b *kernel.Brief, found kernel.Value, key string) {
	if found.Type() != kernel.ListType || found.Len() == 0 {
		b.Refuse(unexamined.With(key))
	}
}
