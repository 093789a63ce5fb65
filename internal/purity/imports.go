package purity

import (
	"go/parser"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"
)

const module = "github.com/agentvector/agentvector"

// Core lists the folders of AgentVector that are pure, and that a Law may import.
var Core = []string{"domainlaws", "internal/audits", "modules", "laws", "kernel"}

// allowed are all the other imports that a Law may have, and for some of them only these names.
var allowed = map[string][]string{
	"bytes": nil, "cmp": nil, "crypto/sha256": nil, "embed": nil, "encoding/binary": nil, "encoding/hex": nil,
	"errors": nil, "iter": nil, "math/bits": nil, "slices": nil, "sort": nil, "strconv": nil, "unicode/utf8": nil,
	"fmt":      {"Errorf", "Sprintf"},
	"maps":     {"Clone", "Copy", "Equal"},
	"math/big": {"Int", "NewInt", "NewRat", "Rat"},
	"sync":     {"Pool"},
	// Not case or space, whose Unicode tables differ between languages.
	"strings": {
		"Builder", "Clone", "Compare", "Contains", "ContainsAny", "ContainsFunc", "ContainsRune", "Count", "Cut",
		"CutPrefix", "CutSuffix", "FieldsFunc", "HasPrefix", "HasSuffix", "Index", "IndexAny", "IndexByte", "IndexFunc",
		"IndexRune", "Join", "LastIndex", "LastIndexAny", "LastIndexByte", "Map", "NewReader", "NewReplacer", "Repeat",
		"Replace", "ReplaceAll", "Split", "SplitAfter", "SplitN", "SplitSeq", "ToValidUTF8", "Trim", "TrimLeft",
		"TrimPrefix", "TrimRight", "TrimSuffix",
	},

	"github.com/go-json-experiment/json/jsontext": nil,
	"github.com/tidwall/rtree":                    {"RTreeGN"},
}

// advice says what to do without a package, or without the rest of one.
var advice = map[string]string{
	"C":            "write it in Go, or have the caller put the result in the Action",
	"unsafe":       "use plain Go, which behaves the same on every machine",
	"time":         "take the time from Action.Time, in milliseconds",
	"math":         "use integers, and math/big for large ones",
	"math/big":     "use big.Int or big.Rat",
	"math/rand":    "a decision must follow from the Action and State alone",
	"math/rand/v2": "a decision must follow from the Action and State alone",
	"maps":         "the order of a map is random, so use a slice or a kernel.Value",
	"fmt":          "to show something, put it in a Verdict's params",
	"strings":      "work on bytes, since Unicode's tables differ between releases and languages",
	"sync":         "keep what changes in State, with Hearing.Put",
}

func adviceOn(path string) string {
	if text, ok := advice[path]; ok {
		return text
	}
	return "take facts from the Action, and settings from the policy"
}

// followImports checks the imports of the roots, and of their authors' other
// packages that they lead to. It returns those whose source is to be checked.
func (r *Report) followImports(queue []*packages.Package) (own []string) {
	for i := 0; i < len(queue); i++ {
		pkg, cgo := queue[i], false
		for _, name := range pkg.GoFiles {
			file, err := parser.ParseFile(r.fset, name, nil, parser.ImportsOnly)
			if err != nil {
				continue // loading the source reports it
			}
			for _, spec := range file.Imports {
				path, _ := strconv.Unquote(spec.Path.Value)
				cgo = cgo || path == "C"
				_, listed := allowed[path]
				rest, ours := strings.CutPrefix(path+"/", module+"/")
				inCore := slices.ContainsFunc(Core, func(folder string) bool { return strings.HasPrefix(rest, folder+"/") })
				switch imported := pkg.Imports[path]; {
				case listed, ours && inCore:
				case ours:
					r.addf(spec.Pos(), "imports %s, which is outside the pure core; use it from main or a test", path)
				case imported == nil || imported.Module == nil:
					r.addf(spec.Pos(), "imports %s; %s", path, adviceOn(path))
				case !imported.Module.Main:
					r.addf(spec.Pos(), "imports %s, which is not known to be pure; copy what you need into your module, where it is checked", path)
				case !slices.Contains(queue, imported):
					queue = append(queue, imported)
				}
			}
		}
		if !cgo { // or the findings would be in what cgo generates
			own = append(own, pkg.PkgPath)
		}
	}
	return own
}
