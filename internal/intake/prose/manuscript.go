package prose

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// maxManuscript is several of the longest novels.
	maxManuscript = 16 << 20
	// maxParts bounds its lines and its passages, each of which costs far more than its bytes.
	maxParts = 500_000
	// maxMissed bounds the bytes hashed for passages that begin as the manuscript does and go on otherwise.
	maxMissed = 512 << 20
)

// Manuscript is a text or Markdown file, in which recorded passages can be found.
type Manuscript struct {
	text     string  // clean
	lines    []int   // where each begins in the text
	headings []bool  // by line
	plain    []byte  // its plain form
	from     []int32 // where each byte of that is from in the text
}

// Stretch is a part of a Manuscript: one recorded passage, a heading, or text that is neither.
type Stretch struct {
	FirstLine, LastLine int
	Words               int64
	// Text is without Markdown's marks.
	Text string
	// Digest is the passage's, if it is one.
	Digest  string
	Heading bool
}

// ReadManuscript takes a file's text, as package textfile reads it.
func ReadManuscript(text string) (*Manuscript, error) {
	if len(text) > maxManuscript {
		return nil, fmt.Errorf("it is larger than %d MiB; check it a part at a time", maxManuscript>>20)
	}
	for _, magic := range []string{"%PDF-", `{\rtf`} {
		if strings.HasPrefix(text, magic) {
			return nil, errors.New("it is a word processor's file or a PDF; export it as plain text or Markdown, in UTF-8")
		}
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n").Replace(text)
	if strings.Count(text, "\n") > maxParts {
		return nil, fmt.Errorf("it has more than %d lines; check it a part at a time", maxParts)
	}
	m := &Manuscript{}
	for line := range strings.SplitSeq(text, "\n") {
		title := strings.TrimLeft(line, "#")
		m.headings = append(m.headings, title != line && strings.HasPrefix(title, " "))
	}
	m.text = clean(text)
	begins := 0
	for line := range strings.SplitSeq(m.text, "\n") {
		m.lines, begins = append(m.lines, begins), begins+len(line)+1
	}
	m.from = make([]int32, 0, len(m.text))
	m.plain = plain(m.text, func(size, from int) {
		for range size {
			m.from = append(m.from, int32(from)) //nolint:gosec // maxManuscript bounds it
		}
	})
	if countWords(m.text) == 0 {
		return nil, errors.New("it has no words")
	}
	return m, nil
}

// Match divides the Manuscript into Stretches, taking the longest passage wherever one begins.
// It leaves out what has no word, such as a rule between scenes.
func (m *Manuscript) Match(prints []Print) ([]Stretch, error) {
	x := newIndex(prints)
	var all []Stretch
	done := 0 // in the text
	for at := 0; at < len(m.plain); at++ {
		if m.plain[at] == ' ' || !m.parts(at) {
			continue
		}
		digest, size := x.longest(m, at)
		switch {
		case x.missed > maxMissed:
			return nil, fmt.Errorf("by line %d it has repeated the opening of recorded passages too often to be searched; check it a part at a time", m.lineAt(int(m.from[at])))
		case size == 0:
			continue
		case len(all) >= maxParts:
			return nil, fmt.Errorf("it has more than %d passages; check it a part at a time", maxParts)
		}
		start, last := int(m.from[at]), int(m.from[at+size-1])
		_, width := utf8.DecodeRuneInString(m.text[last:])
		passage := m.stretch(start, last+width)
		passage.Digest = digest
		all = append(m.unmatched(all, done, start), passage)
		done, at = last+width, at+size-1
	}
	return m.unmatched(all, done, len(m.text)), nil
}

// parts reports whether a passage could begin or end at a place in the plain form, which is not within a word.
func (m *Manuscript) parts(at int) bool {
	if at == 0 || at == len(m.plain) {
		return true
	} else if !utf8.RuneStart(m.plain[at]) || m.from[at] == m.from[at-1] && m.plain[at-1] != ' ' {
		return false
	}
	before, _ := utf8.DecodeLastRune(m.plain[:at])
	after, _ := utf8.DecodeRune(m.plain[at:])
	return classOf(before) != spaced || classOf(after) != spaced
}

// breaks reports whether a line ends at a place in the plain form.
func (m *Manuscript) breaks(at int) bool {
	if at > 0 && m.plain[at-1] == ' ' {
		at--
	}
	return at == 0 || at == len(m.plain) || m.lineAt(int(m.from[at-1])) != m.lineAt(int(m.from[at]))
}

func (m *Manuscript) lineAt(offset int) int {
	line, _ := slices.BinarySearch(m.lines, offset+1)
	return line
}

func (m *Manuscript) stretch(start, end int) Stretch {
	return Stretch{FirstLine: m.lineAt(start), LastLine: m.lineAt(end - 1), Words: countWords(m.text[start:end]), Text: m.text[start:end]}
}

// unmatched appends what lies between two passages: each heading, and the text from one heading to the next.
func (m *Manuscript) unmatched(all []Stretch, start, end int) []Stretch {
	first, last, heading := -1, 0, false
	flush := func() {
		if first >= 0 {
			s := m.stretch(first, last)
			s.Heading = heading
			all, first = append(all, s), -1
		}
	}
	for line := range strings.SplitSeq(m.text[start:end], "\n") {
		if countWords(line) > 0 {
			if is := m.headings[m.lineAt(start)-1]; is || heading {
				flush()
				heading = is
			}
			if last = start + len(line); first < 0 {
				first = start
			}
		}
		start += len(line) + 1
	}
	flush()
	return all
}

// index finds passages by how they begin, so the work at each place does not grow with their number.
type index struct {
	digests map[string]bool
	sizes   map[string][]int // by opening, in rising order
	short   []int            // the sizes of those that are less than an opening
	missed  int
}

func newIndex(prints []Print) *index {
	x := &index{digests: map[string]bool{}, sizes: map[string][]int{}}
	for _, p := range prints {
		if x.digests[p.Digest] = true; p.Size >= openingSize {
			x.sizes[p.Opening] = append(x.sizes[p.Opening], int(min(p.Size, maxManuscript*4)))
		} else if p.Size > 0 {
			x.short = append(x.short, int(p.Size))
		}
	}
	for opening, sizes := range x.sizes {
		x.sizes[opening] = slices.Compact(slices.Sorted(slices.Values(sizes)))
	}
	x.short = slices.Compact(slices.Sorted(slices.Values(x.short)))
	return x
}

func (x *index) longest(m *Manuscript, at int) (digest string, size int) {
	rest := m.plain[at:]
	if digest, size = x.try(rest, x.sizes[openingOf(rest)], func(size int) bool { return m.parts(at + size) }); size > 0 || x.short == nil || !m.breaks(at) {
		return digest, size
	}
	// A few words turn up anywhere by chance, so they must be lines of their own.
	before := x.missed
	digest, size = x.try(rest, x.short, func(size int) bool { return m.breaks(at + size) })
	x.missed = before
	return digest, size
}

// try hashes the text once, however many sizes there are.
func (x *index) try(text []byte, sizes []int, mayEnd func(size int) bool) (digest string, longest int) {
	if sizes == nil {
		return "", 0
	}
	hash, hashed := sha256.New(), 0
	for _, size := range sizes {
		if x.missed += sha256.BlockSize; size > len(text) {
			break
		} else if mayEnd(size) {
			hash.Write(text[hashed:size])
			hashed = size
			if sum := digestOf(hash.Sum(nil)); x.digests[sum] {
				digest, longest = sum, size
			}
		}
	}
	x.missed += hashed - longest
	return digest, longest
}
