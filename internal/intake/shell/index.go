package shell

import (
	"crypto/sha1"
	"encoding/binary"
	"fmt"
	"path"
	"strings"
)

// gitIndex holds the files that a repository tracks, by their path from its top.
// A directory above one has the zero entry.
type gitIndex map[string]indexEntry

// indexEntry is the fixed part of an entry: what lstat said, and the hash of the content.
type indexEntry string

func (e indexEntry) number(offset int) uint32 {
	return binary.BigEndian.Uint32([]byte(e[offset : offset+4]))
}

// index returns nil if a repository's index cannot be read.
func (sh shell) index(repo repository) gitIndex {
	if index, ok := sh.indexes[repo.dir]; ok {
		return index
	}
	index := gitIndex{}
	if file := repo.dir + "/index"; repo.dir != "" && sh.onDisk(file) {
		data, _ := sh.readFile(file)
		index = parseIndex(data)
	}
	sh.indexes[repo.dir] = index
	return index
}

// parseIndex reads versions 2 to 4 of gitformat-index(5), with SHA-1 hashes.
func parseIndex(data string) gitIndex {
	const headerSize, entrySize, extendedFlag, lengthMask = 12, 62, 0x4000, 0xfff
	if len(data) < headerSize || data[:7] != "DIRC\x00\x00\x00" || data[7] < 2 || data[7] > 4 {
		return nil
	}
	index, rest, name := gitIndex{}, data[headerSize:], ""
	for range binary.BigEndian.Uint32([]byte(data[8:headerSize])) {
		if len(rest) < entrySize+2 {
			return nil
		}
		flags, start := binary.BigEndian.Uint16([]byte(rest[entrySize-2:entrySize])), entrySize
		if flags&extendedFlag != 0 {
			start += 2
		}
		end := prefix(rest[start:])
		size := (start + len(end) + 8) &^ 7
		if data[7] < 4 {
			name = end
		} else {
			// A name is the one before it, less so many bytes, and then its own end.
			drop := 0
			for more := true; more && start < len(rest) && drop <= len(name); start++ {
				if drop, more = drop<<7|int(rest[start]&0x7f), rest[start] >= 0x80; more {
					drop++
				}
			}
			if drop > len(name) {
				return nil
			}
			end = prefix(rest[start:])
			name, size = name[:len(name)-drop]+end, start+len(end)+1
		}
		// A split index leaves names empty.
		if name == "" || len(name) != int(flags&lengthMask) || size > len(rest) || len(index) > maxTracked {
			return nil
		}
		index[name], rest = indexEntry(rest[:entrySize]), rest[size:]
		for dir := path.Dir(name); dir != "." && dir != "/" && !index.holds(dir); dir = path.Dir(dir) {
			index[dir] = ""
		}
	}
	return index
}

func (index gitIndex) holds(name string) bool {
	_, ok := index[name]
	return ok
}

// differs reports whether the file at a real path may be other than its entry says.
func (a *analysis) differs(at string, e indexEntry) bool {
	const seconds, nanoseconds, size, hash = 8, 12, 36, 40
	info, err := a.env.Disk.Lstat(at)
	if e == "" || err != nil || uint32(info.Size()) != e.number(size) {
		return true
	}
	if t := info.ModTime(); uint32(t.Unix()) == e.number(seconds) && uint32(t.Nanosecond()) == e.number(nanoseconds) {
		return false
	}
	text, ok := a.readFile(at)
	sum := sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(text), text))
	return !ok || !strings.HasPrefix(string(e[hash:]), string(sum[:]))
}
