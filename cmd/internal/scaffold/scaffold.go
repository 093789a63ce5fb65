// Package scaffold writes a working Law, module or Domain Law into a user's Go module.
package scaffold

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"text/template"
)

//go:embed templates
var templates embed.FS

// Kinds are what can be scaffolded.
var Kinds = []string{"law", "module", "domain"}

// Plan is a scaffold, as its templates see it.
type Plan struct {
	// Name is the folder's. ID is the Domain Law's, and begins each code.
	Name, ID string
	// Package and Import are its name and path in Go.
	Package, Import string
	// Law and Module name those parts. A scaffold has one of them, or both.
	Law, Module string
	// Tidy is set if go.mod replaces AgentVector, so that go.sum needs its dependencies.
	Tidy bool
}

// New plans a scaffold of one of the Kinds, in the current directory.
func New(ctx context.Context, kind, name string) (Plan, error) {
	p := Plan{Name: name, ID: strings.ReplaceAll(name, "-", "_"), Package: strings.NewReplacer("-", "", "_", "").Replace(name)}
	switch kind {
	case "law":
		p.Law = p.ID
	case "module":
		p.Module = p.ID
	default:
		p.Law, p.Module = "cooldown", "messages"
	}
	if why := p.objection(); why != "" {
		return p, fmt.Errorf("the name %q %s", name, why)
	}
	here, tidy, err := importPath(ctx)
	p.Import, p.Tidy = path.Join(here, name), tidy
	return p, err
}

// Program returns the name of the scaffold's av.
func (p Plan) Program() string { return "av-" + p.Name }

// files lists the Plan's files. Each has a template of the same base name.
func (p Plan) files() (names []string) {
	if p.Law != "" {
		names = append(names, "law.go", "fixtures/law.json")
	}
	if p.Module != "" {
		names = append(names, "module.go", "fixtures/module.json")
	}
	return append(names, "domain.go", "SPEC.md", "valid_test.go", "policy.yaml", "proposals.jsonl", p.Program()+"/main.go")
}

// Write makes the Plan's folder, which must not exist, and returns the files in it.
func (p Plan) Write() (written []string, err error) {
	// Go and JSON are both full of double braces.
	all, err := template.New("").Delims("«", "»").ParseFS(templates, "templates/*.tmpl")
	if err != nil {
		return nil, err
	}
	if err := os.Mkdir(p.Name, 0o777); errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%s is here already, and is left as it is; choose another name, or move it", p.Name)
	} else if err != nil {
		return nil, err
	}
	for _, file := range p.files() {
		var text bytes.Buffer
		name := filepath.Join(p.Name, file)
		err := errors.Join(all.ExecuteTemplate(&text, path.Base(file)+".tmpl", p), os.MkdirAll(filepath.Dir(name), 0o777))
		if err == nil {
			err = os.WriteFile(name, text.Bytes(), 0o666)
		}
		if err != nil {
			return nil, errors.Join(err, os.RemoveAll(p.Name))
		}
		written = append(written, name)
	}
	return written, nil
}
