package agentvector_test

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

const module = "github.com/agentvector/agentvector"

// layers is the table in docs/architecture.md. A package may import its own layer and those below.
var layers = []string{
	"cmd", "examples", ".", "replay", "fixtures", "internal/api", "internal/ledger", "internal/intake",
	"domainlaws", "modules", "laws", "kernel", "internal/seeded",
}

var pureLayers = []string{"domainlaws", "modules", "laws", "kernel"}

func layerOf(pkg string) int {
	dir := strings.TrimPrefix(strings.TrimPrefix(pkg, module), "/")
	return slices.IndexFunc(layers, func(layer string) bool {
		return dir == "" && layer == "." || dir == layer || strings.HasPrefix(dir, layer+"/")
	})
}

func load(t *testing.T, mode packages.LoadMode, patterns ...string) []*packages.Package {
	pkgs, err := packages.Load(&packages.Config{Mode: mode | packages.NeedName}, patterns...)
	if err != nil || packages.PrintErrors(pkgs) > 0 || len(pkgs) < len(patterns) {
		t.Fatalf("loading %v: %v", patterns, err)
	}
	return pkgs
}

func TestImportsPointDown(t *testing.T) {
	for _, pkg := range load(t, packages.NeedImports, "./...") {
		if layerOf(pkg.PkgPath) < 0 {
			t.Errorf("%s is in no layer", pkg.PkgPath)
		}
		for path := range pkg.Imports {
			if strings.HasPrefix(path, module) && layerOf(path) < layerOf(pkg.PkgPath) {
				t.Errorf("%s imports %s, which is above it", pkg.PkgPath, path)
			}
		}
	}
}

// pureImports are all that the core may use, and for some of them only these names.
var pureImports = map[string][]string{
	"bytes": nil, "cmp": nil, "crypto/sha256": nil, "embed": nil, "encoding/binary": nil, "encoding/hex": nil,
	"errors": nil, "iter": nil, "slices": nil, "sort": nil, "strconv": nil, "unicode/utf8": nil,
	"fmt":  {"Errorf", "Sprintf"},
	"sync": {"Pool"},
	// Not case or space, whose Unicode tables differ between languages.
	"strings": {
		"Builder", "Compare", "Contains", "ContainsAny", "Cut", "CutPrefix", "FieldsFunc", "HasPrefix", "HasSuffix",
		"IndexByte", "Join", "Map", "NewReader", "NewReplacer", "Split", "ToValidUTF8", "Trim", "TrimPrefix", "TrimRight",
	},

	"github.com/go-json-experiment/json/jsontext": nil,
	"github.com/tidwall/btree":                    nil,
	"github.com/vmihailenco/msgpack/v5":           {"Encoder", "NewEncoder"},
}

// impurities lists what in a file could make two runs, or two languages, differ.
func impurities(fset *token.FileSet, file *ast.File, info *types.Info) (found []string) {
	report := func(n ast.Node, format string, args ...any) {
		found = append(found, fmt.Sprintf("%s: %s", fset.Position(n.Pos()), fmt.Sprintf(format, args...)))
	}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ImportSpec:
			path, _ := strconv.Unquote(n.Path.Value)
			_, listed := pureImports[path]
			if own := strings.HasPrefix(path, module); !listed && (!own || !slices.Contains(pureLayers, layers[layerOf(path)])) {
				report(n, "imports %s; take time and facts from the Action", path)
			}
		case *ast.SelectorExpr:
			id, _ := n.X.(*ast.Ident)
			if pkg, ok := info.Uses[id].(*types.PkgName); ok {
				if names := pureImports[pkg.Imported().Path()]; names != nil && !slices.Contains(names, n.Sel.Name) {
					report(n, "uses %s.%s, which is not known to be pure", id.Name, n.Sel.Name)
				}
			}
		case *ast.GoStmt, *ast.SelectStmt, *ast.ChanType:
			report(n, "uses goroutines or channels; a decision runs on its caller's")
		case *ast.RangeStmt:
			if _, ok := info.TypeOf(n.X).Underlying().(*types.Map); ok {
				report(n, "ranges over a map; use a slice or a kernel.Value")
			}
		}
		if e, ok := n.(ast.Expr); ok && info.TypeOf(e) != nil {
			if basic, ok := info.TypeOf(e).Underlying().(*types.Basic); ok && basic.Info()&(types.IsFloat|types.IsComplex) != 0 {
				report(n, "uses a float; use an integer in a named unit")
			}
		}
		return true
	})
	return found
}

func TestTheCoreIsPure(t *testing.T) {
	var patterns []string
	for _, layer := range pureLayers {
		patterns = append(patterns, "./"+layer+"/...")
	}
	for _, pkg := range load(t, packages.NeedSyntax|packages.NeedTypes|packages.NeedTypesInfo, patterns...) {
		for _, file := range pkg.Syntax {
			for _, impurity := range impurities(pkg.Fset, file, pkg.TypesInfo) {
				t.Error(impurity)
			}
		}
	}
}

func TestImpuritiesAreFound(t *testing.T) {
	for source, want := range map[string]string{
		`import "time"; var _ = time.Now()`:              "imports time",
		`import "math/rand"; var _ = rand.Int()`:         "imports math/rand",
		`import "os"; var _ = os.Args`:                   "imports os",
		`import "fmt"; func f() { fmt.Println() }`:       "fmt.Println",
		`func f() { go f() }`:                            "goroutines",
		`func f(m map[int]int) { for range m {} }`:       "ranges over a map",
		`func f(n int) int { x := 0.5; return int(x) }`:  "float",
		`import "strings"; var _ = strings.ToLower("İ")`: "strings.ToLower",
	} {
		fset, info := token.NewFileSet(), &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}}
		file, err := parser.ParseFile(fset, "sample.go", "package p; "+source, 0)
		if err == nil {
			_, err = (&types.Config{Importer: importer.Default()}).Check("p", fset, []*ast.File{file}, info)
		}
		if found := impurities(fset, file, info); err != nil || !strings.Contains(strings.Join(found, "\n"), want) {
			t.Errorf("%s: found %q, want %q (%v)", source, found, want, err)
		}
	}
}
