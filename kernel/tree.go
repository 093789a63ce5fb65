package kernel

import (
	"slices"
	"sort"
)

const (
	// A change copies one leaf, and one list of children at each level above it.
	maxLeaf     = 16
	maxChildren = 32
	// maxPacked keeps a large Value, such as the policy, from being copied with its neighbours.
	maxPacked = 512
)

// tree is an immutable B+tree from keys to Values. A node holds its keys and
// Values in one string. So among millions of entries, a look-up misses the cache
// a few times and not once for each comparison, and the collector has little to
// follow. Nodes split when full and go when empty, and are never merged.
type tree struct {
	// A leaf has its keys and then their Values. Any other node has a key for
	// each child: the least that may be under it, which for the first means nothing.
	packed   packed
	children []*tree
	large    []Value // a leaf's Values that are not packed, by position, if it has any
	size     int     // entries in all
}

func (t *tree) entry(i int) Change {
	if t.large != nil && t.large[i].Exists() {
		return Change{t.packed.at(i), t.large[i]}
	}
	return Change{t.packed.at(i), Value{t.packed.at(t.size + i)}}
}

// child returns the position of the child under which a key belongs.
func (t *tree) child(key string) int {
	return sort.Search(len(t.children)-1, func(i int) bool { return t.packed.at(i+1) > key })
}

// position returns how many of a leaf's keys come before a key.
func (t *tree) position(key string) int {
	return sort.Search(t.size, func(i int) bool { return t.packed.at(i) >= key })
}

func (t *tree) get(key string) Value {
	for t.children != nil {
		t = t.children[t.child(key)]
	}
	if i := t.position(key); i < t.size && t.packed.at(i) == key {
		return t.entry(i).Value
	}
	return Value{}
}

// before returns how many keys come before a key.
func (t *tree) before(key string) (n int) {
	for t.children != nil {
		i := t.child(key)
		for _, earlier := range t.children[:i] {
			n += earlier.size
		}
		t = t.children[i]
	}
	return n + t.position(key)
}

// ascend visits the entries from a key on, and reports whether it was never told to stop.
func (t *tree) ascend(from string, visit func(string, Value) bool) bool {
	if t.children != nil {
		return !slices.ContainsFunc(t.children[t.child(from):], func(child *tree) bool { return !child.ascend(from, visit) })
	}
	for i := t.position(from); i < t.size; i++ {
		if e := t.entry(i); !visit(e.Key, e.Value) {
			return false
		}
	}
	return true
}

// with returns the tree after some changes, which are in key order with no key twice.
func (t *tree) with(changes []Change) *tree {
	if len(changes) == 0 {
		return t
	}
	nodes := t.rewrite(changes, make([]*tree, 0, 2))
	for len(nodes) > 1 {
		least := make([]string, len(nodes))
		for i, node := range nodes {
			least[i] = node.packed.at(0)
		}
		nodes = branches(least, nodes, nil)
	}
	if len(nodes) == 0 {
		return new(tree)
	}
	for t = nodes[0]; len(t.children) == 1; {
		t = t.children[0]
	}
	return t
}

// rewrite appends the nodes that take the place of this one: none if it is left
// empty, and several if it overflows. Each but the first begins with its least key.
func (t *tree) rewrite(changes []Change, out []*tree) []*tree {
	if t.children == nil {
		return t.rewriteLeaf(changes, out)
	}
	var (
		children = make([]*tree, 0, len(t.children))
		least    = make([]string, 0, maxChildren+1)
		done     int
		reshaped bool
		size     = t.size
	)
	keep := func(upTo int) {
		for children = append(children, t.children[done:upTo]...); done < upTo; done++ {
			least = append(least, t.packed.at(done))
		}
	}
	for len(changes) > 0 {
		i := t.child(changes[0].Key)
		n := sort.Search(len(changes), func(j int) bool { return i+1 < len(t.children) && changes[j].Key >= t.packed.at(i+1) })
		keep(i)
		first := len(children)
		children = t.children[i].rewrite(changes[:n], children)
		for j, node := range children[first:] {
			if size += node.size; j == 0 {
				least = append(least, t.packed.at(i))
			} else {
				least = append(least, node.packed.at(0))
			}
		}
		size, reshaped = size-t.children[i].size, reshaped || len(children) != first+1
		changes, done = changes[n:], i+1
	}
	if !reshaped { // as is usual, and then the keys need not even be read
		return append(out, &tree{packed: t.packed, children: append(children, t.children[done:]...), size: size})
	}
	keep(len(t.children))
	return branches(least, children, out)
}

func (t *tree) rewriteLeaf(changes []Change, out []*tree) []*tree {
	if leaf := t.spliced(changes); leaf != nil {
		return append(out, leaf)
	}
	entries, i := make([]Change, 0, maxLeaf+4), 0
	for _, c := range changes {
		for ; i < t.size && t.packed.at(i) <= c.Key; i++ {
			if e := t.entry(i); e.Key != c.Key {
				entries = append(entries, e)
			}
		}
		if c.Value.Exists() {
			entries = append(entries, c)
		}
	}
	for ; i < t.size; i++ {
		entries = append(entries, t.entry(i))
	}
	for len(entries) > 0 {
		var texts [2 * maxLeaf]string
		leaf := &tree{size: share(len(entries), maxLeaf)}
		for i, e := range entries[:leaf.size] {
			if texts[i] = e.Key; e.Value.Size() <= maxPacked {
				texts[leaf.size+i] = e.Value.enc
				continue
			}
			if leaf.large == nil {
				leaf.large = make([]Value, leaf.size)
			}
			leaf.large[i] = e.Value
		}
		leaf.packed = pack(texts[:2*leaf.size])
		out, entries = append(out, leaf), entries[leaf.size:]
	}
	return out
}

// spliced returns the leaf after one change to it, in the usual case that it is still one leaf and wholly packed.
func (t *tree) spliced(changes []Change) *tree {
	c := changes[0]
	if len(changes) > 1 || t.size == 0 || t.large != nil || c.Value.Size() > maxPacked {
		return nil
	}
	i := t.position(c.Key)
	j, size := i, t.size
	if i < t.size && t.packed.at(i) == c.Key {
		j, size = i+1, size-1
	}
	if c.Value.Exists() {
		size++
	}
	if size == 0 || size > maxLeaf {
		return nil
	}
	return &tree{packed: t.packed.splice(t.size, i, j, c), size: size}
}

// branches appends as many nodes as it takes to hold these children.
func branches(least []string, children, out []*tree) []*tree {
	for len(children) > 0 {
		n := share(len(children), maxChildren)
		node := &tree{packed: pack(least[:n]), children: slices.Clone(children[:n])}
		for _, child := range node.children {
			node.size += child.size
		}
		out, least, children = append(out, node), least[n:], children[n:]
	}
	return out
}

// share returns how many of n items go into the next of the fewest nodes that hold them evenly.
func share(n, most int) int { return n / ((n + most - 1) / most) }
