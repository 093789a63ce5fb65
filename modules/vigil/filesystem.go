package vigil

import (
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/laws/pattern"
)

// The FileSystem module's kinds of Action.
const (
	ReadKind   = "file.read"
	WriteKind  = "file.write"
	DeleteKind = "file.delete"
	ListKind   = "file.list"
	SearchKind = "file.search"
	PatchKind  = "file.patch"
)

var (
	pathArg = kernel.Required("path", kernel.Text)
	cwdArg  = kernel.Optional("cwd", kernel.Text)
)

// FileSystem claims on every path that an Action reaches.
var FileSystem = &kernel.Module{
	Part: kernel.Part{
		Name: "filesystem",
		Section: kernel.Record(
			kernel.Optional("runs_later", laws.Guards),
			kernel.Optional("worktrees", kernel.ListOf(kernel.Shape{Type: kernel.StringType, Form: kernel.ScopeForm})),
			kernel.Required("risks", tiers("delete", "delete_tree", "plant", "unsearched")),
		),
		Meanings: filesystemMeanings,
		Kinds: []kernel.Kind{
			{Name: ReadKind, Finds: "read", Args: kernel.Record(pathArg, cwdArg)},
			{Name: WriteKind, Finds: "write", Args: kernel.Record(pathArg, cwdArg, kernel.Optional("content", kernel.Content))},
			{Name: DeleteKind, Finds: "delete", Args: kernel.Record(pathArg, cwdArg)},
			{Name: ListKind, Finds: "list", Args: kernel.Record(pathArg, cwdArg)},
			{Name: SearchKind, Finds: "search", Args: kernel.Record(pathArg, kernel.Optional("pattern", kernel.Text), kernel.Optional("glob", kernel.Text), kernel.Optional("type", kernel.Text), cwdArg)},
			{Name: PatchKind, Finds: "patch", Args: kernel.Record(kernel.Optional("writes", someTexts), kernel.Optional("deletes", someTexts), cwdArg, kernel.Optional("content", kernel.Content))},
		},
	},
	Compile: func(p kernel.Policy) (kernel.Translator, *kernel.Fault) { return compileFiles(p) },
}

var (
	deletes     = kernel.Phrase("filesystem.delete", "would be deleted")
	deletesTree = kernel.Phrase("filesystem.delete_tree", "would be deleted with all that it holds")
	plants      = kernel.Phrase("filesystem.plant", "holds code or settings that take effect later")
	unsearched  = kernel.Phrase("filesystem.unsearched", "could not be searched in full for protected files")
)

// tiers is the Shape of a module's table of risks.
func tiers(names ...string) kernel.Shape {
	var fields []kernel.Field
	for _, name := range names {
		fields = append(fields, kernel.Required(name, laws.TierShape))
	}
	return kernel.Record(fields...)
}

type files struct {
	workspace string
	runsLater *Later
	risks     kernel.Value
	declared  map[string]bool
}

func compileFiles(p kernel.Policy) (*files, *kernel.Fault) {
	if p.Workspace != "" && !pattern.Clean(p.Workspace) {
		return nil, kernel.Faultf("needs the workspace to be a clean, absolute path")
	}
	runsLater, fault := CompileLater(p.Section, p.Workspace)
	if fault != nil {
		return nil, fault
	}
	return &files{p.Workspace, runsLater, p.Section.Get("risks"), declared(p)}, nil
}

// Translate implements kernel.Translator.
func (f *files) Translate(b *kernel.Brief) {
	paths := b.Action.Found.Get("paths")
	switch b.Action.Kind {
	case ReadKind, WriteKind, DeleteKind, ListKind, SearchKind, PatchKind:
		require(b, paths, "paths")
	}
	risk := func(name, cause, path string) {
		kernel.File(b, laws.Risk{Tier: laws.TierOf(f.risks.Get(name)), Cause: cause, What: path})
	}
	for _, found := range paths.Items() {
		var access laws.Access
		tree := readAccess(found, &access)
		// Inside the workspace, intake's search of the tree decides: a rule about
		// a file that is not there must not stop a search of the project.
		access.Whole = tree != "" && !inside(access.Path, f.workspace)
		if !f.declared[b.Action.Kind] {
			if kernel.File(b, access); tree == "partial" {
				risk("unsearched", unsearched, access.Path)
			}
		}
		if name, _ := f.planted(&access); name != "" {
			risk("plant", plants, name)
		}
		if access.Op == laws.Delete {
			risk("delete", deletes, access.Path)
			// A command's recursive delete is its own hazard, which a rule can waive.
			if tree != "" && b.Action.Kind != ExecKind {
				risk("delete_tree", deletesTree, access.Path)
			}
		}
	}
}

func readAccess(found kernel.Value, access *laws.Access) (tree string) {
	for key, v := range found.Entries() {
		switch key {
		case "op":
			access.Op = laws.Op(v.Text())
		case "path":
			access.Path = v.Text()
		case "tree":
			tree = v.Text()
		case "via":
			access.Via = v.Texts()
		}
	}
	return tree
}

func inside(path, workspace string) bool { return workspace != "" && pattern.Within(path, workspace) }

// planted returns the name by which a change reaches what runs later, and the rule.
func (f *files) planted(a *laws.Access) (name, rule string) {
	for i := -1; i < len(a.Via) && a.Op.Changes(); i++ {
		if name = a.Path; i >= 0 {
			name = a.Via[i]
		}
		if rule, ok := f.runsLater.Match(name); ok {
			return name, rule
		}
	}
	return "", ""
}

// Watch is the test by which intake searches a tree. It names the rule, if any,
// under which a policy objects to an access, and says whether that rule denies.
type Watch func(access laws.Access, tree bool) (rule string, denies bool)

// NewWatch compiles the Watch for a resolved policy.
func NewWatch(policy kernel.Value) (Watch, *kernel.Fault) {
	bounds, fault := laws.CompileBoundary(policy.Get(laws.Boundary.Name))
	if fault != nil {
		return nil, fault
	}
	f, fault := compileFiles(kernel.Policy{Section: policy.Get(FileSystem.Name), Workspace: policy.Get("workspace").Text()})
	governor, _ := pattern.CompilePaths(policy.Get(laws.Boundary.Name).Get("governor"), pattern.Fold) // Boundary has
	return func(a laws.Access, tree bool) (string, bool) {
		a.Whole = tree && !inside(a.Path, f.workspace)
		if v := bounds.Access(a); v.Decision != kernel.Allow {
			// A trial must hear of the governor's file, even if a wider rule has had its one hit.
			own, _ := governor.Match(a.Path)
			return v.Code + " " + v.Params.Get("rule").Text() + " " + own, true
		}
		_, rule := f.planted(&a)
		return rule, false
	}, fault
}

var filesystemMeanings = [][2]string{
	{"filesystem", "Judges the paths of every action"},
	{"filesystem.runs_later", "The paths that it is a `plant` to change"},
	{"filesystem.worktrees", "Copies of the project inside `runs_later`. A path in one is a `plant` only if the same path in the workspace is"},
	{"filesystem.risks", "The risk of each thing that is done to files"},
	{"filesystem.risks.delete", "Any delete, by a file action or a command"},
	{"filesystem.risks.delete_tree", "Deleting a directory and all below it, other than by a command"},
	{"filesystem.risks.plant", "Changing a path in `runs_later`"},
	{"filesystem.risks.unsearched", "Reaching a tree that is too large to search, or is on another machine"},
}
