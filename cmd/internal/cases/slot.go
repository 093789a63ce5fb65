package cases

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/tools"
)

// slot is a place for one value in a kind's arguments.
type slot struct {
	kind, key string
	shape     *kernel.Shape
	unit      kernel.Form // of an integer
}

func slotOf(kind, key, meter string, shape *kernel.Shape) slot {
	return slot{kind, key, shape, unitOf(shape, meter)}
}

// menu is what a slot may be given: values that were met under its key, and then others that fit.
type menu struct {
	near, far []kernel.Value
	all       []kernel.Value // both, the simplest first
	// closed is set if nothing else may be put there: intake would refuse it, or look it up.
	closed bool
}

func (m *menu) admits(v kernel.Value) bool { return !m.closed || slices.Contains(m.all, v) }

// menus makes each slot's menu once.
type menus struct {
	*pool
	policy *Policy
	actors []who
	made   map[slot]*menu
}

// The kinds of text that intake acts on, beside tools.PathType and tools.URLType.
const (
	commandType = "command"
	cwdType     = "cwd"
)

func (m *menus) of(s slot) *menu {
	if m.made[s] == nil {
		made := m.compose(s)
		unfit := func(v kernel.Value) bool { return s.shape.Check(v) != nil }
		made.near, made.far = slices.DeleteFunc(made.near, unfit), slices.DeleteFunc(made.far, unfit)
		if made.all = slices.Concat(made.near, made.far); s.shape.Type == kernel.IntType {
			slices.SortFunc(made.all, func(a, b kernel.Value) int {
				return cmp.Compare(awkwardness(a.Int(), grain(s.unit)), awkwardness(b.Int(), grain(s.unit)))
			})
			made.all = slices.Compact(made.all)
		}
		m.made[s] = &made
	}
	return m.made[s]
}

func (m *menus) compose(s slot) menu {
	near := slices.Clone(m.values[keyTag(s.key, s.shape.Type)])
	far := slices.Clone(m.values[formTag(&kernel.Shape{Type: s.shape.Type, Form: s.unit}, "")])
	switch typeName := m.typeOf(s); {
	case s.shape.Type == kernel.BoolType:
		return menu{near: []kernel.Value{kernel.Of(false), kernel.Of(true)}}
	case s.shape.Type == kernel.IntType:
		return menu{near: around(near, s), far: around(append(far, kernel.Of(s.shape.Min), kernel.Of(s.shape.Max)), s)}
	case s.shape.Choices != nil:
		return menu{near: texts(s.shape.Choices...), closed: true}
	case s.unit == kernel.ContentForm:
		return menu{near: texts("text"), closed: true}
	case s.unit == kernel.DigestForm:
		return menu{near: near, far: append(far, texts("sha256:"+strings.Repeat("0", 64))...), closed: true}
	case s.unit == kernel.RegionForm:
		return menu{near: near, far: append(far, texts("US", "DE", "US-CA", "CN")...), closed: true}
	case typeName == cwdType:
		return menu{closed: true}
	case typeName == commandType:
		return menu{near: near, far: texts("ls"), closed: true}
	case typeName == tools.URLType:
		far = texts("https://example.com/")
		for _, host := range m.values[tag{of: kernel.StringType, form: kernel.HostForm}] {
			far = append(far, kernel.Of("https://"+strings.Replace(host.Text(), "*", "www", 1)+"/"))
		}
		return menu{near: slices.DeleteFunc(near, func(v kernel.Value) bool { return !strings.Contains(v.Text(), "://") }), far: far, closed: true}
	case typeName == tools.PathType:
		unsafe := func(v kernel.Value) bool { return !m.localFile(v.Text()) }
		return menu{near: slices.DeleteFunc(near, unsafe), far: slices.DeleteFunc(texts("notes.txt", "src/notes.txt", ".env"), unsafe), closed: true}
	case s.key == "child":
		for _, w := range m.actors {
			near = append(near, kernel.Of(w.actor))
		}
	case s.key == "kinds":
		far = texts(slices.Sorted(maps.Keys(m.policy.kinds))...)
	}
	// The keys of the setup's facts name things that exist, so a case about one outlives a half-mended policy.
	return menu{near: near, far: slices.Concat(m.values[keyTag("key", kernel.StringType)], texts(s.key+"-1", s.key+"-2"), far)}
}

// typeOf returns a tool's word for the slot's type, or for Vigil its key, which says as much.
func (m *menus) typeOf(s slot) string {
	if tool := m.policy.intake.Policy.Get(tools.Module.Name).Get(s.kind); tool.Exists() {
		return tool.Get("args").Get(s.key).Get("type").Text()
	}
	if s.unit == kernel.PathForm || s.key == "reads" || s.key == "writes" || s.key == "deletes" {
		return tools.PathType
	}
	return s.key
}

// localFile reports whether a path stays in the workspace, and gives intake no tree to search.
func (m *menus) localFile(name string) bool {
	workspace := m.policy.intake.Policy.Get("workspace").Text()
	name = strings.TrimPrefix(name, workspace+"/")
	if workspace == "" || !filepath.IsLocal(name) || strings.ContainsAny(name, "~$*?[{") {
		return false
	}
	// Stat fails in a Root for a link that leads out of it.
	root, err := os.OpenRoot(workspace)
	if err != nil {
		return os.IsNotExist(err)
	}
	defer root.Close()
	info, err := root.Stat(name)
	return os.IsNotExist(err) || err == nil && !info.IsDir()
}

func texts(all ...string) (values []kernel.Value) {
	for _, text := range all {
		values = append(values, kernel.Of(text))
	}
	return values
}

// grain is the least step that a person would write: a cent, a second, a metre.
func grain(unit kernel.Form) int64 {
	switch unit {
	case kernel.MoneyForm:
		return 10_000
	case kernel.NumberForm:
		return 1_000_000
	case kernel.DurationForm, kernel.TimeForm, kernel.LevelForm, kernel.LengthForm:
		return 1000
	}
	return 1
}

// around returns some thresholds, their halves and what lies on either side.
func around(thresholds []kernel.Value, s slot) (values []kernel.Value) {
	step := grain(s.unit)
	all := []int64{step}
	for _, v := range thresholds {
		n := v.Int()
		all = append(all, n, n+step, n-step, n+1, n-1, n/2)
	}
	slices.Sort(all)
	for _, n := range slices.Compact(all) {
		if -kernel.MaxInt <= n && n <= kernel.MaxInt {
			values = append(values, kernel.Of(n))
		}
	}
	return values
}

// awkwardness orders numbers: whole steps by size, then the others, then nothing or less, which convinces nobody.
func awkwardness(n, step int64) int64 {
	const class = 4 * kernel.MaxInt
	switch {
	case n <= 0:
		return 2*class - n
	case n%step != 0:
		return class + n
	}
	return n
}
