package shell

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"cmp"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
)

// archived is one member of an archive.
type archived struct {
	name   string
	target string // of a link
}

func (c *call) tar() {
	if len(c.args) > 0 && c.args[0] != "" && c.args[0][0] != '-' && known(c.args[0]) {
		c.args = c.dashed(c.args)
		c.options = nil
		c.follow(c.program, c.args)
		return
	}
	archive, _ := c.last("-f")
	archive = cmp.Or(archive, "-")
	if _, remote := remoteHost(archive); remote && !c.has("--force-local") {
		c.hazard(Unreadable)
	}
	inner := *c
	for _, dir := range c.values("-C") {
		inner.chdir(dir)
	}
	switch {
	case c.has("-c"):
		c.access(Write, unlessDash(archive), nil)
		c.pack(&inner)
	case c.has("-x") && !c.has("-O"):
		c.input(archive)
		// With -i it reads on past the end at which the listing stops.
		if c.has("--transform", "-P", "-i") || len(c.values("-C")) > 1 {
			c.hazard(Unreadable)
		}
		strip, _ := c.last("--strip-components")
		members, ok := c.listArchive(archive, listTar)
		inner.unpack(".", members, cmp.Or(strip, "0"), ok)
	case c.has("--delete"):
		c.access(Write, unlessDash(archive), nil)
	default:
		c.input(archive)
	}
}

// dashed rewrites tar's old form, "czf FILE", as ordinary flags.
func (c *call) dashed(args []string) []string {
	var words []string
	rest := args[1:]
	for _, letter := range args[0] {
		name := "-" + string(letter)
		if words = append(words, name); len(rest) > 0 && c.program.flags[name] != nil && len(c.program.flags[name].roles) > 0 {
			words, rest = append(words, rest[0]), rest[1:]
		}
	}
	return append(words, rest...)
}

// pack reads what goes into an archive. -C holds only for the names after it.
func (c *call) pack(inner *call) {
	names := c.operands
	for _, list := range c.values("-T") {
		names = slices.Concat(names, c.namesIn(list))
	}
	dir, _ := c.last("-C")
	firstDir := slices.IndexFunc(c.args, func(word string) bool { return strings.HasSuffix(word, dir) })
	if len(c.values("-C")) > 1 {
		c.hazard(Unreadable)
	}
	// So does --exclude, in recent versions.
	lastExclude := -1
	for i, word := range c.args {
		if strings.HasPrefix(word, "--exclude") {
			lastExclude = i
		}
	}
	excluded := c.exactGlobs(c.values("--exclude"))
	for _, name := range names {
		if !c.spend(len(c.args) / bytesPerStep) {
			return
		}
		at := slices.Index(c.args, name)
		tree := &Tree{Follow: c.marked("follow")}
		if at > lastExclude && lastExclude >= 0 && !c.has("--anchored") {
			tree.Skip = func(rel string, _ bool) bool {
				return excluded(path.Base(rel)) || excluded(rel) || excluded(strings.TrimSuffix(name, "/")+"/"+rel)
			}
		}
		places := []*call{inner}
		if at <= firstDir {
			places = append(places, c)
		}
		for _, from := range places {
			if from.access(Read, name, tree); c.has("--remove-files") {
				from.remove(name, tree)
			}
		}
	}
}

// zip takes the words after a final -x for globs, each of which must fit a whole path.
func (c *call) zip() {
	names, globs := c.operands, c.values("-x")
	at := slices.IndexFunc(c.args, func(word string) bool { return oneOf(word, "-x", "--exclude") })
	endsList := func(word string) bool {
		return word == "@" || !known(word) || word != c.args[at] && strings.HasPrefix(word, "-")
	}
	if at >= 0 && !slices.ContainsFunc(c.args[at:], endsList) {
		more := min(len(names), max(0, len(c.args)-at-2*len(globs)))
		names, globs = names[:len(names)-more], append(globs, names[len(names)-more:]...)
	}
	if c.has("-@") {
		if len(names) == 0 {
			names = []string{"-"}
		}
		names, c.consumes = slices.Concat(names, lines(c.stdin)), true
	}
	for i, glob := range globs {
		globs[i] = strings.TrimPrefix(glob, "./")
	}
	excluded := c.exactGlobs(globs)
	for i, name := range names {
		if i == 0 {
			c.access(Write, unlessDash(name), nil)
			continue
		}
		tree := c.tree()
		if tree != nil && len(globs) > 0 {
			tree.Skip = func(rel string, dir bool) bool { return !dir && excluded(path.Join(name, rel)) }
		}
		if c.access(Read, unlessDash(name), tree); c.has("-m") {
			c.remove(name, tree)
		}
	}
}

// archiver follows ar and jar: letters for what to do, the archive, and its members.
// The names in an archive are not listed, so extracting is unreadable.
func (c *call) archiver() {
	if len(c.operands) < 2 {
		return
	}
	letters := strings.TrimPrefix(c.operands[0], "-")
	if strings.Trim(letters, "cdfpqrstuvDM0") != "" || c.name == "ar" && strings.Contains(letters, "M") {
		c.hazard(Unreadable)
	}
	if c.access(Read, c.operands[1], nil); !strings.ContainsAny(letters, "cdqrsu") {
		return
	}
	c.access(Write, c.operands[1], nil)
	for names := c.operands[2:]; len(names) > 0; names = names[1:] {
		name := names[0]
		if name == "-C" && len(names) > 2 {
			name, names = names[1]+"/"+names[2], names[2:]
		} else if strings.IndexAny(name, "-@") == 0 {
			c.hazard(Unreadable)
		}
		c.access(Read, name, &Tree{Follow: true})
	}
}

func (c *call) unzip() {
	if len(c.operands) == 0 || c.has("-l") {
		return
	}
	dir, _ := c.last("-d")
	members, ok := c.listArchive(c.operands[0], listZip)
	if c.has("-j") {
		for i := range members {
			members[i].name = path.Base(members[i].name)
		}
	}
	c.unpack(cmp.Or(dir, "."), members, "0", ok)
}

// unpack writes an archive's members below dir.
func (c *call) unpack(dir string, members []archived, strip string, listed bool) {
	levels, err := strconv.Atoi(strip)
	if !listed || err != nil || levels < 0 {
		c.hazard(Unreadable)
		c.reach(Write, dir, nil)
		return
	}
	names := []string{}
	var links []archived
	for _, m := range members {
		parts := strings.FieldsFunc(m.name, func(r rune) bool { return r == '/' })
		if slices.Contains(parts, "..") || path.IsAbs(m.name) || !known(m.name+m.target) {
			c.hazard(Unreadable)
			continue
		}
		if m.name = path.Join(parts[min(levels, len(parts)):]...); m.name != "" && m.name != "." {
			if names = append(names, m.name); m.target != "" {
				links = append(links, m)
			}
		}
	}
	for _, top := range c.reach(Write, dir, &Tree{Names: names, Follow: true}) {
		for _, name := range names {
			c.create(path.Join(top.Real, name)).edited = true
		}
		for _, l := range links {
			// Later members can be written through a link that leads out.
			if path.IsAbs(l.target) || strings.HasPrefix(path.Join(path.Dir(l.name), l.target), "..") {
				c.hazard(Unreadable)
			}
			c.addLink(path.Join(top.Real, l.name), l.target)
		}
	}
}

// listArchive lists an archive that is on disk, and that the command has not changed.
func (c *call) listArchive(name string, list func(*metered, int64) ([]archived, error)) ([]archived, bool) {
	text := c.contentOf(name)
	if n, ok := numberOf(text, inflated); ok && n > 0 && c.program.Handler == "tar" {
		text = numbered(content, n-1)
	}
	at, ok := c.fileOf(text)
	if !ok || c.made[at] != nil || len(c.copies[path.Dir(at)]) > 0 {
		return nil, false
	}
	f, size := c.openRegular(at)
	if f == nil {
		return nil, false
	}
	defer f.Close()
	members, err := list(&metered{analysis: c.analysis, file: f}, size)
	return members, err == nil && c.visit(len(members))
}

var errTooLarge = errors.New("the archive is too large to list")

// metered counts what is read of an archive, after decompression too, against maxFileBytes.
type metered struct {
	*analysis
	file io.ReaderAt
	from io.Reader
}

func (m *metered) pay(n int, err error) (int, error) {
	if m.bytesRead += n; m.bytesRead > maxFileBytes {
		return 0, errTooLarge
	}
	return n, err
}

func (m *metered) ReadAt(p []byte, offset int64) (int, error) { return m.pay(m.file.ReadAt(p, offset)) }

func (m *metered) Read(p []byte) (int, error) { return m.pay(m.from.Read(p)) }

func listTar(m *metered, size int64) (members []archived, err error) {
	raw := bufio.NewReader(io.NewSectionReader(m, 0, size))
	magic, _ := raw.Peek(3)
	switch m.from = raw; {
	case strings.HasPrefix(string(magic), "\x1f\x8b"):
		if m.from, err = gzip.NewReader(raw); err != nil {
			return nil, err
		}
	case string(magic) == "BZh":
		m.from = bzip2.NewReader(raw)
	}
	for archive := tar.NewReader(m); len(members) <= maxDiskEntries; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return members, nil
		} else if err != nil {
			return nil, err
		}
		if header.Typeflag == tar.TypeLink {
			members = append(members, archived{name: header.Linkname}) // writing one name writes the other
			header.Linkname = ""
		}
		if header.Typeflag != tar.TypeXGlobalHeader {
			members = append(members, archived{header.Name, header.Linkname})
		}
	}
	return nil, errTooLarge
}

func listZip(m *metered, size int64) ([]archived, error) {
	archive, err := zip.NewReader(m, size)
	if err != nil {
		return nil, err
	}
	var members []archived
	for _, f := range archive.File {
		member := archived{name: strings.ReplaceAll(f.Name, `\`, "/")}
		if f.Mode()&fs.ModeSymlink != 0 {
			member.target = anything
		}
		members = append(members, member)
	}
	return members, nil
}

var suffixes = map[string]string{"bzip2": ".bz2", "xz": ".xz", "lzma": ".lzma", "zstd": ".zst", "lz4": ".lz4", "brotli": ".br", "compress": ".Z"}

// compress follows gzip and its kin, which replace a file with one of another suffix.
func (c *call) compress() {
	suffix := cmp.Or(suffixes[c.name], ".gz")
	if other, ok := c.last("-S"); ok {
		suffix = other
	}
	expands := c.has("-d") || strings.Contains(c.name, "un")
	if c.has("-c", "-l", "-o") {
		if expands && !c.has("-o", "-l", "-r") {
			c.inflate()
		}
		return
	}
	for _, name := range c.operands {
		if name == "-" {
			continue
		}
		if !c.has("-k") {
			c.access(Delete, name, c.tree())
		}
		result := name + suffix
		if expands {
			result = c.transform([]string{name}, func(name string) string { return strings.TrimSuffix(name, path.Ext(name)) })[0]
		}
		c.download(result)
	}
}

// inflate follows zcat and its kin, so that tar can list the archive that they print.
func (c *call) inflate() {
	if len(c.operands) > 1 {
		return
	}
	if n, ok := numberOf(c.contentOf(cmp.Or(strings.Join(c.operands, ""), "-")), content); ok {
		c.prints = numbered(inflated, n+1)
	}
}

// cpio takes the names of its files from its input.
func (c *call) cpio() {
	archive, _ := c.last("-F")
	if _, remote := remoteHost(archive); remote || c.has("-i") && !c.has("-t") {
		c.hazard(Unreadable)
	}
	if !c.has("-o", "-p") {
		c.input(archive)
		return
	}
	c.access(Write, archive, nil)
	for _, name := range lines(c.stdin) {
		if c.access(Read, name, nil); c.has("-p") && len(c.operands) > 0 {
			c.access(Write, c.operands[0]+"/"+name, nil)
		}
	}
}
