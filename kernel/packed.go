package kernel

import (
	"encoding/binary"
	"strings"
)

// packed is a list of strings: where each begins, and where the last ends, in four bytes each, and then the strings.
type packed string

// offsets is room on the stack for those of any node.
type offsets [4 * (max(2*maxLeaf, maxChildren) + 1)]byte

func pack(texts []string) packed {
	var room offsets
	heads, at := room[:0], 4*(len(texts)+1)
	for _, text := range texts {
		heads, at = binary.LittleEndian.AppendUint32(heads, uint32(at)), at+len(text)
	}
	var b strings.Builder
	b.Grow(at)
	b.Write(binary.LittleEndian.AppendUint32(heads, uint32(at)))
	for _, text := range texts {
		b.WriteString(text)
	}
	return packed(b.String())
}

func (p packed) offset(i int) int {
	b := p[4*i : 4*i+4]
	return int(b[0]) | int(b[1])<<8 | int(b[2])<<16 | int(b[3])<<24
}

func (p packed) at(i int) string { return p.between(i, i+1) }

func (p packed) between(from, to int) string { return string(p[p.offset(from):p.offset(to)]) }

// splice is for a leaf's n keys and n Values. It gives what pack would, with the entries
// from i up to j replaced by a change's if it puts one, and copies the others in three pieces.
func (p packed) splice(n, i, j int, c Change) packed {
	size, key, value := n-(j-i), "", c.Value.enc
	if c.Value.Exists() {
		size, key = size+1, c.Key
	}
	var room offsets
	heads, at := room[:0], 4*(2*size+1)
	for _, piece := range [...]struct {
		from, to int
		then     string
	}{{0, i, key}, {j, n + i, value}, {n + j, 2 * n, ""}} {
		shift := at - p.offset(piece.from)
		for k := piece.from; k < piece.to; k++ {
			heads = binary.LittleEndian.AppendUint32(heads, uint32(p.offset(k)+shift))
		}
		if at = p.offset(piece.to) + shift; c.Value.Exists() && len(heads) < 4*2*size {
			heads, at = binary.LittleEndian.AppendUint32(heads, uint32(at)), at+len(piece.then)
		}
	}
	heads = binary.LittleEndian.AppendUint32(heads, uint32(at))
	return packed(string(heads) + p.between(0, i) + key + p.between(j, n+i) + value + p.between(n+j, 2*n))
}
