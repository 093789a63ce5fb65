// Package pattern matches paths and hosts against a policy's lists (SPEC 8), in
// a time that does not grow with the lists.
package pattern

import (
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
)

// Case says whether a match tells upper from lower case.
type Case bool

// What grants matches exactly. What restricts folds ASCII letters, because on
// some filesystems .ENV is .env.
const (
	Exact Case = false
	Fold  Case = true
)

// Paths is a compiled list of path patterns. A pattern covers the paths that it
// names and everything below them.
type Paths struct {
	root     *node
	patterns []string
	fold     Case
}

// none is greater than any pattern's position, so min finds the first match.
const none = 1 << 30

// node is the place reached after some components of some patterns.
type node struct {
	ends   int   // the first pattern that ends here
	deeper int   // the first pattern that goes on from here with a literal name
	star   *node // after a "**"
	loops  bool  // this is such a node, and stays live for any component
	// Edges are filed under their literal beginning or ending, whichever is
	// longer, so a name is only tried against edges that it might take.
	byStart, byEnd index
}

// CompilePaths compiles a list of patterns.
func CompilePaths(list kernel.Value, fold Case) (*Paths, *kernel.Fault) {
	p := &Paths{root: newNode(), patterns: list.Texts(), fold: fold}
	edges := map[edgeKey]*node{}
	for i, text := range p.patterns {
		parts, fault := split(text)
		if fault != nil {
			return nil, fault.In(i)
		}
		at := p.root
		for _, part := range parts {
			if at, fault = p.extend(at, part, i, edges); fault != nil {
				return nil, fault.In(i)
			}
		}
		at.ends = min(at.ends, i)
	}
	return p, nil
}

type edgeKey struct {
	from *node
	part string
}

func newNode() *node { return &node{ends: none, deeper: none} }

func split(text string) ([]string, *kernel.Fault) {
	if text == "/" {
		return nil, nil
	}
	rest, absolute := strings.CutPrefix(text, "/")
	parts := strings.Split(rest, "/")
	if !absolute && parts[0] != "**" {
		return nil, kernel.Faultf("must begin with / or **/")
	}
	if slices.ContainsFunc(parts, special) {
		return nil, kernel.Faultf("must not have an empty, . or .. component")
	}
	// A pattern covers what is below it anyway.
	for len(parts) > 0 && parts[len(parts)-1] == "**" {
		parts = parts[:len(parts)-1]
	}
	return parts, nil
}

func special(part string) bool { return part == "" || part == "." || part == ".." }

// extend returns the node after one more component of the pattern at a position.
func (p *Paths) extend(from *node, part string, position int, edges map[edgeKey]*node) (*node, *kernel.Fault) {
	if part == "**" {
		if from.loops {
			return from, nil
		}
		if from.star == nil {
			from.star = newNode()
			from.star.loops = true
		}
		return from.star, nil
	}
	g, fault := parseGlob(part, p.fold)
	if fault != nil {
		return nil, fault
	}
	if g.literal() {
		from.deeper = min(from.deeper, position)
	}
	key := edgeKey{from, part}
	if edges[key] == nil {
		edges[key] = newNode()
		e := edge{g, edges[key], g.literal()}
		if start, end := g.ends(); len(end) > len(start) {
			from.byEnd.add(end, e)
		} else {
			from.byStart.add(start, e)
		}
	}
	return edges[key], nil
}

// Match returns the first pattern that covers a path. That means something only if the path is [Clean].
func (p *Paths) Match(path string) (string, bool) {
	if i := p.Index(path); i >= 0 {
		return p.patterns[i], true
	}
	return "", false
}

// Index is Match for the pattern's position in the list, or -1.
func (p *Paths) Index(path string) int {
	if len(p.patterns) == 0 {
		return -1
	}
	var stack [2][8]*node
	live, next := enter(stack[0][:0], p.root), stack[1][:0]
	first := p.root.ends
	for start := 1; start < len(path) && len(live) > 0 && first > 0; live, next = next, live[:0] {
		end := start + 1
		for end < len(path) && path[end] != '/' {
			end++
		}
		name := path[start:end]
		head, tail := p.fold.byte(name[0]), p.fold.byte(name[len(name)-1])
		for _, n := range live {
			if n.loops {
				next = enter(next, n)
			}
			if n.byStart.edges != nil || n.byStart.has(head) || n.byEnd.has(tail) {
				next = n.follow(name, p.fold, false, next)
			}
		}
		for _, n := range next {
			first = min(first, n.ends)
		}
		start = end + 1
	}
	if first == none {
		return -1
	}
	return first
}

// Below returns the first pattern that spells out, with no wildcard, the
// directory dir and at least one name under it.
func (p *Paths) Below(dir string) (string, bool) {
	live := []*node{p.root}
	for rest := dir[1:]; rest != ""; {
		var name string
		var next []*node
		name, rest, _ = strings.Cut(rest, "/")
		for _, n := range live {
			if !n.loops {
				next = n.follow(name, p.fold, true, next)
			}
		}
		live = next
	}
	first := none
	for _, n := range live {
		if !n.loops {
			first = min(first, n.deeper)
		}
	}
	if first == none {
		return "", false
	}
	return p.patterns[first], true
}

// enter makes a node live, and with it any "**" that follows, which may match nothing.
func enter(live []*node, n *node) []*node {
	for ; n != nil && !slices.Contains(live, n); n = n.star {
		live = append(live, n)
	}
	return live
}

// follow makes live every node that one more name leads to from n.
func (n *node) follow(name string, fold Case, onlyLiteral bool, live []*node) []*node {
	for at, i := &n.byStart, 0; at != nil; i++ {
		if at.edges != nil {
			live = take(at.edges, name, i == len(name), fold, onlyLiteral, live)
		}
		if i == len(name) {
			break
		}
		at = at.child(fold.byte(name[i]))
	}
	for at, i := &n.byEnd, len(name)-1; i >= 0; i-- {
		if at = at.child(fold.byte(name[i])); at == nil {
			break
		}
		if at.edges != nil {
			live = take(at.edges, name, false, fold, onlyLiteral, live)
		}
	}
	return live
}

// take follows those edges that a name matches. A literal one is filed under
// all of its text, so it matches if that was the whole name.
func take(edges []edge, name string, whole bool, fold Case, onlyLiteral bool, live []*node) []*node {
	for i := range edges {
		if e := &edges[i]; e.literal && whole || !e.literal && !onlyLiteral && e.glob.match(name, fold) {
			live = enter(live, e.to)
		}
	}
	return live
}

// Clean reports whether a path is absolute and has no empty, "." or ".." component.
func Clean(path string) bool {
	if len(path) < 2 || path[0] != '/' || path[len(path)-1] == '/' {
		return path == "/"
	}
	for i := 1; i < len(path); i++ {
		// Only a component that begins so can be special.
		if path[i-1] == '/' && (path[i] == '/' || path[i] == '.') {
			if part, _, _ := strings.Cut(path[i:], "/"); special(part) {
				return false
			}
		}
	}
	return true
}

// Within reports whether a clean path is dir or lies below it.
func Within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || rest[0] == '/' || dir == "/")
}
