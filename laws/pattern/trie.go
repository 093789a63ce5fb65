package pattern

import "unicode/utf8"

// none is greater than any pattern's position, so min finds the first match.
const none = 1 << 30

// node is the place reached after some bytes and wildcards of some patterns. Patterns share
// all that they begin with, so a path meets only those that it has matched so far.
type node struct {
	slots    *[256]uint8 // for each byte, its child's position from 1; nil in a chain
	children []*node
	only     byte // the byte of a chain's one child
	forks    bool // a pattern ends here, or goes on with a wildcard
	// later marks the node after a component's second *, or a pattern's second **, and so on.
	later bool

	// After ?, after *, and after **, which takes in any text and leaves the next slash.
	one, run, depth *node
	ends            int // the first pattern that ends here
	deeper          int // the first pattern that goes on from here with a literal name
}

func newNode() *node { return &node{ends: none, deeper: none} }

func (n *node) child(c byte) *node {
	switch {
	case n.slots != nil && n.slots[c] != 0:
		return n.children[n.slots[c]-1]
	case n.only == c && len(n.children) == 1:
		return n.children[0]
	}
	return nil
}

// extend returns the node after one more byte, and makes it if need be.
func (n *node) extend(c byte) *node {
	if n.child(c) == nil {
		if len(n.children) == 1 && n.slots == nil {
			n.slots = new([256]uint8)
			n.slots[n.only] = 1
		}
		// UTF-8 leaves some bytes unused, so a position always fits.
		if n.only, n.children = c, append(n.children, newNode()); n.slots != nil {
			n.slots[c] = uint8(len(n.children))
		}
	}
	return n.child(c)
}

// branch is extend for a wildcard.
func (n *node) branch(wildcard **node, later bool) *node {
	if n.forks = true; *wildcard == nil {
		*wildcard = newNode()
		if (*wildcard).later = later; wildcard != &n.one {
			(*wildcard).slots = new([256]uint8) // which stretch looks every byte up in
		}
	}
	return *wildcard
}

// search is one path on its way through the nodes.
type search struct {
	path  string
	as    *[256]byte // what each byte counts as
	first int
	tried map[*node]int // for a node that is marked later, the first position that it has not been tried at
}

// walk follows the path from a position, and from a node that what is before it has reached.
func (s *search) walk(n *node, at int) {
	for path := s.path; n != nil; n, at = n.child(s.as[path[at]]), at+1 {
		if n.forks {
			s.fork(n, at)
		}
		if at == len(path) {
			return
		}
	}
}

func (s *search) fork(n *node, at int) {
	path := s.path
	if at == len(path) || path[at] == '/' {
		if s.first = min(s.first, n.ends); n.depth != nil && !s.covered(n.depth, at) {
			s.stretch(n.depth, at, len(path))
		}
	} else if n.one != nil {
		_, width := utf8.DecodeRuneInString(path[at:])
		s.walk(n.one, at+width)
	}
	if n.run != nil && !s.covered(n.run, at) {
		end := at
		for end < len(path) && path[end] != '/' {
			end++
		}
		s.stretch(n.run, at, end)
	}
}

// stretch lets a * or ** take in each length in turn, up to a position.
func (s *search) stretch(after *node, at, end int) {
	if after.later {
		if s.tried == nil {
			s.tried = map[*node]int{}
		}
		s.tried[after] = end + 1
	}
	path, as, slots := s.path, s.as, after.slots
	for ; at < end; at++ {
		if after.forks && utf8.RuneStart(path[at]) {
			s.walk(after, at)
		} else if slot := slots[as[path[at]]]; slot != 0 {
			// Most tries end at their second byte, and are not worth a call.
			if n := after.children[slot-1]; n.forks || at+1 < len(path) && n.child(as[path[at+1]]) != nil {
				s.walk(n, at+1)
			}
		}
	}
	if after.forks || end < len(path) {
		s.walk(after, end)
	}
}

// covered reports whether a wildcard has been tried at a position already. The wildcards
// before a later one lead to it at rising positions, and its first try takes in the rest.
// So each passes over the path once, however many a pattern has.
func (s *search) covered(after *node, at int) bool { return after.later && at < s.tried[after] }
