package lawtest

import (
	"go/ast"
	"go/constant"
	"go/types"
	"iter"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/agentvector/agentvector/fixtures"
	"github.com/agentvector/agentvector/kernel"
)

func checkCodes(r *report, pkgs []*packages.Package, suite *fixtures.Suite) string {
	expected, declared := suite.Codes(), 0
	for _, pkg := range slices.DeleteFunc(slices.Clone(pkgs), hasOtherFixtures) {
		for name := range codeNames(pkg) {
			declared++
			at, value := pkg.Fset.Position(name.Pos()), pkg.TypesInfo.Types[name].Value
			if value == nil {
				r.failf(at.Filename, at.Line, "a code's name is computed; write it as a constant, which can be searched for")
			} else if code := constant.StringVal(value); !slices.Contains(expected, code) {
				r.failf(at.Filename, at.Line, "no fixture expects the code %s; add a case to %s/ with it among its verdicts", code, folder)
			}
		}
	}
	return count(declared, "code") + ", each expected by a case"
}

// hasOtherFixtures reports whether an imported package answers for its own codes.
func hasOtherFixtures(pkg *packages.Package) bool {
	theirs, err := os.Stat(filepath.Join(pkg.Dir, folder))
	ours, _ := os.Stat(folder)
	return err == nil && !os.SameFile(theirs, ours)
}

// codeNames ranges over the first argument of each call that declares a code.
func codeNames(pkg *packages.Package) iter.Seq[ast.Expr] {
	home := reflect.TypeFor[kernel.Code]().PkgPath()
	declarers := []string{home + ".Denial", home + ".Escalation", home + ".Notice", home + ".Result"}
	return func(yield func(ast.Expr) bool) {
		for _, file := range pkg.Syntax {
			for n := range ast.Preorder(file) {
				call, ok := n.(*ast.CallExpr)
				if !ok {
					continue
				}
				fn, ok := typeutil.Callee(pkg.TypesInfo, call).(*types.Func)
				if ok && slices.Contains(declarers, fn.FullName()) && !yield(call.Args[0]) {
					return
				}
			}
		}
	}
}
