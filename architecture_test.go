package agentvector_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/agentvector/agentvector/internal/purity"
)

const module = "github.com/agentvector/agentvector"

// layers is the table in docs/architecture.md. A package may import its own layer and those below.
var layers = []string{
	"cmd", "torture", "examples", "internal/service", ".", "replay", "lawtest", "fixtures", "internal/cluster", "internal/api", "internal/ledger", "internal/intake", "internal/history",
	"domainlaws", "internal/audits", "modules", "laws", "kernel", "internal/purity", "internal/seeded",
}

func layerOf(pkg string) int {
	dir := strings.TrimPrefix(strings.TrimPrefix(pkg, module), "/")
	return slices.IndexFunc(layers, func(layer string) bool {
		return dir == "" && layer == "." || dir == layer || strings.HasPrefix(dir, layer+"/")
	})
}

func TestImportsPointDown(t *testing.T) {
	pkgs, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedImports}, "./...")
	if err != nil || packages.PrintErrors(pkgs) > 0 || len(pkgs) == 0 {
		t.Fatalf("loading the packages: %v", err)
	}
	for _, pkg := range pkgs {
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

func TestAnEmbedderDoesNotLinkRaft(t *testing.T) {
	pkgs, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps}, ".")
	if err != nil || len(pkgs) == 0 {
		t.Fatalf("loading the package: %v", err)
	}
	for pkg := range packages.Postorder(pkgs) {
		if strings.Contains(pkg.PkgPath, "hashicorp") {
			t.Errorf("the root package depends on %s", pkg.PkgPath)
		}
	}
}

func TestTheCoreIsPure(t *testing.T) {
	var patterns []string
	for _, layer := range purity.Core {
		patterns = append(patterns, "./"+layer+"/...")
	}
	report, err := purity.Check(".", patterns...)
	if err != nil || len(report.Packages) < len(patterns) {
		t.Fatalf("loading %v: %v", patterns, err)
	}
	for _, finding := range report.Findings {
		t.Error(finding)
	}
}
