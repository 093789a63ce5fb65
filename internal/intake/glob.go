package intake

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/agentvector/agentvector/internal/intake/paths"
	"github.com/agentvector/agentvector/internal/intake/shell"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/laws/pattern"
)

const (
	wildcards = "*?["
	// maxAlternatives and maxStars bound what multiplies the cost of a match.
	maxAlternatives = 64
	maxStars        = 4
)

// glob covers what a file action's path would match, since some tools expand one.
func (f *finder) glob(r paths.Resolver, op laws.Op, name string) error {
	word := &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: name}}}
	syntax.SplitBraces(word)
	count := 0
	for alternative, err := range expand.BracesSeq(nil, word) {
		if count++; err != nil || count > maxAlternatives {
			return fmt.Errorf("the path's braces give more than %d names", maxAlternatives)
		}
		text, err := f.disk.Expand(alternative.Lit())
		switch {
		case err != nil:
		case strings.ContainsAny(text, wildcards):
			err = errors.Join(f.matches(r, op, text), f.matchesBelow(r, op, text))
		case text != name && text != "":
			_, err = f.named(r, op, text)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// matchesBelow covers a name such as app/[id]/*.go, whose wildcards are in part a real directory's name.
func (f *finder) matchesBelow(r paths.Resolver, op laws.Op, name string) error {
	for end := strings.LastIndexByte(name, '/'); end > 0 && strings.ContainsAny(name[:end], wildcards); end = strings.LastIndexByte(name[:end], '/') {
		if dir, err := r.Resolve(name[:end]); err == nil && (dir.Info != nil || f.disk.Blind()) && strings.ContainsAny(name[end:], wildcards) {
			return f.matches(paths.Resolver{Disk: f.disk, Dir: dir.Real}, op, "."+name[end:])
		}
	}
	return nil
}

// class is a bracket with a named class in it, which is taken for any character.
var class = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[[^\[\]/]*(?:\[:\w+:\][^\[\]/]*)+\]`) })

// matches searches for what a name with wildcards, and no alternatives, stands for.
func (f *finder) matches(r paths.Resolver, op laws.Op, name string) error {
	base, glob := doublestar.SplitPattern(strings.NewReplacer("{", `\{`, "}", `\}`).Replace(class().ReplaceAllString(name, "?")))
	parts := slices.DeleteFunc(strings.Split(glob, "/"), func(part string) bool { return part == "" || part == "." })
	switch glob = strings.Join(parts, "/"); {
	case !doublestar.ValidatePattern(glob):
		return nil // then it is only a name
	case slices.Contains(parts, ".."):
		return errors.New("the path has .. after a wildcard; write it without")
	case strings.Count(glob, "**") > maxStars:
		return fmt.Errorf("the path has more than %d of **", maxStars)
	}
	top, err := r.Resolve(base)
	if err != nil {
		return err
	}
	// Deleting a directory that matches deletes what it holds.
	if op == laws.Delete {
		glob += "/**"
	}
	unbounded := strings.Contains(glob, "**")
	literal, others := f.out.Target, false
	tree := &shell.Tree{Follow: op != laws.Delete, Skip: func(rel string, dir bool) bool {
		if dir {
			return !unbounded && strings.Count(rel, "/") >= len(parts)-1
		}
		f.visited += len(glob) * len(rel) / 256 // what a match may cost
		// Some tools that read ignore case.
		matched := doublestar.MatchUnvalidated(glob, rel) || op == laws.Read && doublestar.MatchUnvalidated(strings.ToLower(glob), strings.ToLower(rel))
		others = others || matched && !pattern.Within(path.Join(top.Real, rel), literal.Path)
		return !matched
	}}
	// Deleting by wildcard is deleting a tree, unless the name is a file's and matches nothing else.
	whole := op == laws.Delete && literal.Info == nil
	if err := f.search(op, top, tree, whole); err != nil {
		return err
	}
	if op == laws.Delete && !whole && others {
		f.addPath(op, top, "searched")
	}
	return nil
}
