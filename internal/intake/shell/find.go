package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/pattern"
)

// maxFindWords bounds a find expression, which is evaluated for every file of a walk.
const maxFindWords = 512

// candidate is a file as find's tests see it. Its kind is 'f', 'd' or 'l'.
type candidate struct {
	path string
	kind byte
}

// predicate is part of a find expression. It reports what it may yield for a
// file, and notes each action that it may reach.
type predicate func(file candidate, run *findRun) (mayHold, mayFail bool)

type findRun struct {
	reached []*findAction
	pruned  bool
	unsure  int // how many enclosing conditions may have gone the other way
}

type findAction struct {
	name  string
	words []string
}

// finder parses find's expression.
type finder struct {
	*call
	words              []string
	actions            []*findAction
	maxDepth, minDepth int
	follows, prunes    bool
}

func (c *call) find() {
	f := finder{call: c, words: c.args, maxDepth: maxSteps, prunes: true}
	roots := f.roots()
	if len(f.words) > maxFindWords || slices.ContainsFunc(c.args, func(word string) bool { return strings.Contains(word, several) }) {
		c.hazard(Unreadable)
		f.words = f.words[:min(len(f.words), maxFindWords)]
	}
	expr := f.alternatives()
	for len(f.words) > 0 { // a stray ")", which find refuses
		f.words = f.words[1:]
		expr = both(expr, f.alternatives(), true)
	}
	if len(f.actions) == 0 {
		f.words = []string{"-print"}
		expr = both(expr, f.primary(), true)
	}
	c.prints = ""
	for i, root := range roots {
		c.access(List, root, nil)
		for j, action := range f.actions {
			f.act(action, root, f.selection(expr, action, root), strconv.Itoa(i)+"/"+strconv.Itoa(j))
		}
	}
}

func (f *finder) roots() []string {
	for len(f.words) > 0 && (oneOf(f.words[0], "-H", "-L", "-P", "-E", "-x", "-s", "--") || strings.HasPrefix(f.words[0], "-O")) {
		f.follows = f.follows || f.words[0] == "-L"
		f.words = f.words[1:]
	}
	var roots []string
	for len(f.words) > 0 && !strings.HasPrefix(f.words[0], "-") && !oneOf(f.words[0], "(", "!") {
		if f.mayBeKeyword(f.words[0]) {
			f.hazard(Unreadable)
		}
		roots = append(roots, f.next())
	}
	if len(roots) == 0 {
		return []string{"."}
	}
	return roots
}

// mayBeKeyword reports whether an unknown word could be part of the expression, which no word with a slash is.
func (f *finder) mayBeKeyword(word string) bool {
	return !strings.Contains(word, "/") && (mayBeOption(word) || f.becomesOption(word))
}

func (f *finder) next() string {
	if len(f.words) == 0 {
		return ""
	}
	word := f.words[0]
	f.words = f.words[1:]
	return word
}

func (f *finder) accept(words ...string) bool {
	found := len(f.words) > 0 && slices.Contains(words, f.words[0])
	if found {
		f.next()
	}
	return found
}

func (f *finder) alternatives() predicate {
	expr := f.conjunction()
	for {
		switch {
		case f.accept("-o", "-or"):
			expr = both(expr, f.conjunction(), false)
		case f.accept(","):
			expr = both(both(expr, certainly, false), f.conjunction(), true)
		default:
			return expr
		}
	}
}

func (f *finder) conjunction() predicate {
	expr := predicate(certainly)
	for len(f.words) > 0 && !oneOf(f.words[0], "-o", "-or", ",", ")") {
		if !f.accept("-a", "-and") {
			expr = both(expr, f.primary(), true)
		}
	}
	return expr
}

// both joins two predicates with "and", or else with "or".
func both(x, y predicate, and bool) predicate {
	return func(file candidate, run *findRun) (bool, bool) {
		goesOn, stops := x(file, run)
		if !and {
			goesOn, stops = stops, goesOn
		}
		if !goesOn {
			return !and, and
		}
		if stops {
			run.unsure++
			defer func() { run.unsure-- }()
		}
		holds, fails := y(file, run)
		return holds || stops && !and, fails || stops && and
	}
}

func certainly(candidate, *findRun) (bool, bool) { return true, false }

func perhaps(candidate, *findRun) (bool, bool) { return true, true }

func (f *finder) primary() predicate {
	switch word := f.next(); word {
	case "!", "-not":
		inner := f.primary()
		return func(file candidate, run *findRun) (bool, bool) {
			holds, fails := inner(file, run)
			return fails, holds
		}
	case "(":
		inner := f.alternatives()
		f.accept(")")
		return inner
	case "-name", "-iname", "-path", "-ipath", "-wholename", "-iwholename":
		return f.nameTest(word, f.next())
	case "-type":
		return f.typeTest(f.next())
	case "-prune":
		return func(_ candidate, run *findRun) (bool, bool) {
			run.pruned = run.pruned || run.unsure == 0
			return true, false
		}
	case "-exec", "-execdir", "-ok", "-okdir":
		return f.action(word, f.commandWords())
	case "-print", "-print0", "-ls", "-delete":
		f.prunes = f.prunes && word != "-delete"
		return f.action(word, nil)
	case "-printf":
		return f.action(word, []string{f.next()})
	case "-fprint", "-fprint0", "-fls", "-fprintf":
		if f.download(f.next()); word == "-fprintf" {
			f.next()
		}
		return f.action("-fprint", nil)
	default:
		return f.otherTest(word)
	}
}

func (f *finder) otherTest(word string) predicate {
	switch {
	case word == "-maxdepth" || word == "-mindepth":
		if n, err := strconv.Atoi(f.next()); err == nil && word == "-maxdepth" {
			f.maxDepth = n
		} else if err == nil {
			f.minDepth = n
		}
		return certainly
	case oneOf(word, "-depth", "-d", "-follow", "-xdev", "-mount", "-noleaf", "-daystart", "-true"):
		f.follows = f.follows || word == "-follow"
		f.prunes = f.prunes && !oneOf(word, "-depth", "-d")
		return certainly
	case word == "-files0-from" || f.mayBeKeyword(word) || strings.HasPrefix(word, "-") && wild(word):
		f.hazard(Unreadable)
	case strings.HasPrefix(word, "-newer"), oneOf(word, "-amin", "-anewer", "-atime", "-cmin", "-cnewer", "-context", "-ctime",
		"-fstype", "-gid", "-group", "-ilname", "-inum", "-iregex", "-links", "-lname", "-mmin", "-mtime", "-perm", "-regex",
		"-regextype", "-samefile", "-size", "-uid", "-used", "-user", "-xtype"):
		f.next()
	}
	return perhaps
}

func (f *finder) nameTest(test, glob string) predicate {
	mode := pattern.EntireString
	if strings.HasPrefix(test, "-i") {
		mode |= pattern.NoGlobCase
	}
	re := f.compile(strings.ReplaceAll(glob, "(", `\(`), mode)
	if re == nil || strings.Contains(glob, `\(`) {
		return perhaps
	}
	whole := !oneOf(test, "-name", "-iname")
	return func(file candidate, _ *findRun) (bool, bool) {
		name := file.path
		if !whole {
			name = path.Base(name)
		}
		fits := re.MatchString(name)
		return fits, !fits
	}
}

func (f *finder) typeTest(kinds string) predicate {
	if !oneOf(kinds, "f", "d", "l") {
		return perhaps
	}
	return func(file candidate, _ *findRun) (bool, bool) {
		return file.kind == kinds[0], file.kind != kinds[0]
	}
}

// commandWords takes the words of an -exec. One that is unknown may be the ";" that ends it.
func (f *finder) commandWords() []string {
	var words []string
	for len(f.words) > 0 {
		word := f.next()
		if word == ";" || word == "+" && len(words) > 0 && strings.Contains(words[len(words)-1], "{}") {
			break
		}
		if mayBeOption(word) && !strings.Contains(word, "/") && len(f.words) > 1 {
			f.hazard(Unreadable)
		}
		words = append(words, word)
	}
	return words
}

func (f *finder) action(name string, words []string) predicate {
	action := &findAction{name, words}
	f.actions = append(f.actions, action)
	return func(_ candidate, run *findRun) (bool, bool) {
		run.reached = append(run.reached, action)
		return true, words != nil || name == "-delete"
	}
}

// selection is the set of files below root for which an action may be reached.
func (f *finder) selection(expr predicate, action *findAction, root string) pathSet {
	minDepth, maxDepth, prunes := f.minDepth, f.maxDepth, f.prunes
	evaluate := func(rel string, kind byte) *findRun {
		var run findRun
		if rel == "." {
			expr(candidate{root, kind}, &run)
		} else {
			expr(candidate{strings.TrimSuffix(root, "/") + "/" + rel, kind}, &run)
		}
		return &run
	}
	depth := func(rel string) int {
		if rel == "." {
			return 0
		}
		return strings.Count(rel, "/") + 1
	}
	return pathSet{
		has: func(rel string, dir bool) bool {
			kinds := "fl"
			if dir {
				kinds = "dl"
			}
			return minDepth <= depth(rel) && depth(rel) <= maxDepth && slices.ContainsFunc([]byte(kinds), func(kind byte) bool {
				return slices.Contains(evaluate(rel, kind).reached, action)
			})
		},
		prune: func(rel string) bool {
			return depth(rel) >= maxDepth || prunes && depth(rel) >= minDepth && evaluate(rel, 'd').pruned
		},
		follow:  !f.onlyPlain(),
		through: f.follows,
	}
}

// onlyPlain reports whether the expression plainly leaves out links.
func (f *finder) onlyPlain() bool {
	at := slices.Index(f.args, "-type")
	return at >= 0 && at+1 < len(f.args) && oneOf(f.args[at+1], "f", "d") && (at == 0 || !oneOf(f.args[at-1], "!", "-not", "(")) &&
		!slices.ContainsFunc(f.args, func(word string) bool { return oneOf(word, "-o", "-or", ",") }) &&
		!slices.ContainsFunc(f.args[:at], func(word string) bool {
			return oneOf(word, "-exec", "-execdir", "-ok", "-okdir", "-print", "-print0", "(")
		})
}

func (f *finder) act(action *findAction, root string, set pathSet, key string) {
	listing := f.listBelow(root, set, key)
	file := strings.TrimSuffix(listing, "\n")
	switch action.name {
	case "-fprint":
	case "-print", "-print0":
		f.prints += listing
	case "-delete":
		f.hazard(Destroy)
		f.remove(file, nil)
	case "-ls":
		f.prints += anything
	case "-printf":
		f.prints += f.formatted(action.words[0], file)
	case "-execdir", "-okdir":
		f.prints += f.inEachDirectory(action.words, file)
	default:
		inner := f.shell
		inner.bulk = wild(file) && slices.Contains(action.words, "{}")
		f.prints += inner.spawn(substituted(action.words, "{}", file))
	}
	f.prints = bounded(f.prints)
}

// formatted is what -printf prints, for a path, a part of one, or a path after its size or time.
func (f *finder) formatted(format, file string) string {
	switch format {
	case `%p\n`, `%p\0`:
		return file + "\n"
	case `%f\n`, `%f\0`:
		return f.transform([]string{file}, path.Base)[0] + "\n"
	case `%s\n`:
		return digits + "\n"
	}
	for _, gap := range []string{" ", "\t"} {
		if tag, ok := strings.CutSuffix(strings.Replace(format, `\t`, "\t", 1), gap+`%p\n`); ok && f.setOf(file) != nil && oneOf(tag, "%s", "%k", "%T@", "%A@", "%C@", "%Ts", "%T+") {
			return label + gap + file + "\n"
		}
	}
	return anything
}

// inEachDirectory follows -execdir, once for each directory that holds a file.
func (f *finder) inEachDirectory(words []string, file string) string {
	files, ok := []string{file}, known(file)
	if f.setOf(file) != nil {
		files, ok = f.instances(file)
		if slices.Contains(words, "{}") {
			// The set as a whole carries the hazards of acting on many files.
			f.spawn(substituted(words, "{}", file))
		}
	}
	if !ok {
		f.hazard(Unreadable)
	}
	for _, name := range files {
		inner := f.shell
		inner.chdir(path.Dir(name))
		inner.spawn(substituted(words, "{}", "./"+path.Base(name)))
	}
	return anything
}

func substituted(words []string, marker, value string) []string {
	replaced := make([]string, len(words))
	for i, word := range words {
		if replaced[i] = anything; strings.Count(word, marker)*len(value) <= maxCommand {
			replaced[i] = strings.ReplaceAll(word, marker, value)
		}
	}
	return replaced
}
