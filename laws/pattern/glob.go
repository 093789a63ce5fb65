package pattern

import (
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
)

// glob is the pattern for one component: literal bytes, and two wildcards whose
// bytes no UTF-8 holds.
type glob string

const (
	anyRun   = 0xff // *
	anyOne   = 0xfe // ?
	specials = `\*?[]{}`
)

// Escape returns the pattern that names exactly this path.
func Escape(path string) string {
	var out strings.Builder
	for i := range len(path) {
		if strings.IndexByte(specials, path[i]) >= 0 {
			out.WriteByte('\\')
		}
		out.WriteByte(path[i])
	}
	return out.String()
}

// Literal returns the name that a component stands for, if it has no wildcard.
func Literal(part string) (string, bool) {
	g, fault := parseGlob(part, Exact)
	return string(g), fault == nil && g.literal()
}

// Stem returns the directory that a pattern spells before its first wildcard, or "" for the root.
func Stem(pattern string) (dir string) {
	parts, _ := split(pattern)
	for _, part := range parts {
		name, literal := Literal(part)
		if !literal {
			break
		}
		dir += "/" + name
	}
	return dir
}

func parseGlob(part string, fold Case) (glob, *kernel.Fault) {
	var g []byte
	for i := 0; i < len(part); i++ {
		switch c := part[i]; c {
		case '*':
			if len(g) > 0 && g[len(g)-1] == anyRun {
				return "", kernel.Faultf("may use ** only as a whole component, as in **/*.pem")
			}
			g = append(g, anyRun)
		case '?':
			g = append(g, anyOne)
		case '[', ']', '{', '}':
			return "", kernel.Faultf(`has %c, but the wildcards are *, ? and **: list each choice, or write \%[1]c for the character itself`, c)
		case '\\':
			if i++; i == len(part) || strings.IndexByte(specials, part[i]) < 0 {
				return "", kernel.Faultf(`has a \ that escapes none of %s: separate components with /`, specials)
			}
			g = append(g, part[i])
		default:
			g = append(g, fold.table()[c])
		}
	}
	return glob(g), nil
}

// exact and folded say what each byte counts as.
var exact, folded = func() (exact, folded [256]byte) {
	for c := range exact {
		if exact[c], folded[c] = byte(c), byte(c); 'A' <= c && c <= 'Z' {
			folded[c] += 'a' - 'A'
		}
	}
	return exact, folded
}()

func (fold Case) table() *[256]byte {
	if fold {
		return &folded
	}
	return &exact
}

func (g glob) literal() bool {
	return !slices.ContainsFunc([]byte(g), func(c byte) bool { return c >= anyOne })
}

// spell returns the node to which the glob leads from another, which some runs in the same component have led to.
func (g glob) spell(at *node, runs int) *node {
	for _, c := range []byte(g) {
		switch c {
		case anyRun:
			at, runs = at.branch(&at.run, runs > 0), runs+1
		case anyOne:
			at = at.branch(&at.one, false)
		default:
			at = at.extend(c)
		}
	}
	return at
}
