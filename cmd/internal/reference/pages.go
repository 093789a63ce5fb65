package reference

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/kernel"
)

// Regenerate is the command that writes the pages.
const Regenerate = "go test ./cmd/internal/reference -update"

// The pages of keys that are no Domain Law's.
const (
	topPage  = "README"
	lawsPage = "laws"
)

// pageOf returns the page that has a key at the top of a policy. A module that several
// Domain Laws share is on that of the one with the fewest, which is about little else.
func pageOf(d *kernel.Domain, name string) string {
	if slices.ContainsFunc(d.Laws, func(law *kernel.Law) bool { return law.Name == name }) {
		return lawsPage
	}
	i := slices.IndexFunc(d.Modules, func(module *kernel.Module) bool { return module.Name == name })
	if i < 0 {
		return topPage
	}
	sharing := slices.DeleteFunc(domainlaws.All(), func(other *kernel.Domain) bool { return !slices.Contains(other.Modules, d.Modules[i]) })
	return slices.MinFunc(sharing, func(a, b *kernel.Domain) int { return len(a.Modules) - len(b.Modules) }).Name
}

// page is Markdown in the making.
type page struct{ strings.Builder }

func newPage(title, lead string) *page {
	p := new(page)
	fmt.Fprintf(p, "<!-- Generated from the code. To change it, change that, and run: %s -->\n\n# %s\n\n%s\n", Regenerate, title, lead)
	return p
}

func (p *page) table(headings ...string) {
	p.WriteString("\n")
	p.row(headings...)
	p.WriteString(strings.Repeat("|---", len(headings)) + "|\n")
}

func (p *page) row(cells ...string) {
	for _, cell := range cells {
		p.WriteString(strings.TrimRight("| "+strings.ReplaceAll(cell, "|", `\|`), " ") + " ")
	}
	p.WriteString("|\n")
}

// section is one section of a policy, with its keys under each Domain Law that has it.
type section struct {
	domains []string
	under   []*key
}

// Pages returns the text of each file in docs/reference. The fixtures tell which Law or module gives a code.
func Pages(fixtures fs.FS) (map[string]string, error) {
	onPage := map[string][]*section{}
	for _, d := range domainlaws.All() {
		keys, err := keysOf(d)
		if err != nil {
			return nil, err
		}
		for _, k := range keys {
			name := pageOf(d, k.Name)
			i := slices.IndexFunc(onPage[name], func(s *section) bool { return s.under[0].Name == k.Name })
			if i < 0 {
				i, onPage[name] = len(onPage[name]), append(onPage[name], new(section))
			}
			s := onPage[name][i]
			s.domains, s.under = append(s.domains, d.Name), append(s.under, k)
		}
	}
	codes, err := codesPage(fixtures)
	pages := map[string]string{"README.md": indexPage(onPage), "codes.md": codes}
	for name, sections := range onPage {
		if name != topPage {
			pages[name+".md"] = keysPage(name, sections)
		}
	}
	return pages, err
}

func indexPage(onPage map[string][]*section) string {
	p := newPage("Reference", "These pages list every key of a policy, and [every code](codes.md) of a decision. [policy.md](../policy.md) says how to write a policy.")
	fmt.Fprintf(p, "\n## Sections\n")
	p.table("`domain`", "Its modules' sections", "Its Laws' sections")
	for _, d := range domainlaws.All() {
		var modules, laws []string
		for _, field := range d.PolicyShape().Fields {
			name := pageOf(d, field.Name)
			link := fmt.Sprintf("[`%s`](%s.md#%[1]s)", field.Name, name)
			if name == lawsPage {
				laws = append(laws, link)
			} else if name != topPage {
				modules = append(modules, link)
			}
		}
		p.row("`"+d.Name+"`", strings.Join(modules, ", "), strings.Join(laws, ", "))
	}

	fmt.Fprintf(p, "\n## Other keys\n")
	p.table("Key", "Type", "Meaning")
	for _, s := range append(onPage[topPage], &section{under: []*key{defaultsKey()}}) {
		k := s.under[0]
		p.row("`"+k.path+"`", typeOf(&k.Shape, false), k.meaning)
	}

	fmt.Fprintf(p, "\n## Types\n")
	p.table("Type", "Example", "Written")
	types := map[string]form{"reference": {"reference", "args.order", "In a tool's claim, one of its arguments, or `action.actor`"}}
	for _, f := range append(forms[:], count, onOff, text) {
		types[f.noun] = f
	}
	for _, noun := range slices.Sorted(maps.Keys(types))[1:] { // the first is of the Forms that no policy has
		p.row(noun, quoteAll(slices.DeleteFunc([]string{types[noun].example}, func(s string) bool { return s == "" }), ""), types[noun].written)
	}
	return p.String()
}

func keysPage(name string, sections []*section) string {
	title := "Keys of the Laws"
	if name != lawsPage {
		title = "Keys of `domain: " + name + "`"
	}
	p := newPage(title, "In a key, `*` is a name of your own and `[]` an item of a list. A required key is so wherever the map around it is given. "+
		"A default with no source beside it is an operator's default, and `av policy show --domain NAME` prints them all in full. "+
		"The [index](README.md) has the other sections, and says how each [type](README.md#types) is written.")
	for _, s := range sections {
		k := s.under[0]
		fmt.Fprintf(p, "\n## %s\n\n%s.", k.Name, strings.TrimSuffix(k.meaning, "."))
		if len(s.domains) > 1 || name == lawsPage {
			fmt.Fprintf(p, " It is a section of %s.", quoteAll(s.domains, " and "))
		}
		p.WriteString("\n")
		p.table("Key", "Type", "Default", "Meaning")
		s.rows(p, strings.TrimPrefix(steps(&k.Shape)+".", "."))
	}
	return p.String()
}

// steps returns the way from a value to the records that it holds.
func steps(s *kernel.Shape) (way string) {
	for ; s.Item != nil; s = s.Item {
		if s.Type == kernel.ListType {
			way += "[]"
		} else {
			way += ".*"
		}
	}
	return way
}

func (s *section) rows(p *page, prefix string) {
	for i, k := range s.under[0].keys {
		inner := &section{domains: s.domains}
		for _, outer := range s.under {
			inner.under = append(inner.under, outer.keys[i])
		}
		p.row("`"+prefix+k.Name+"`", typeOf(&k.Shape, false), inner.defaults(), k.meaning)
		inner.rows(p, prefix+k.Name+steps(&k.Shape)+".")
	}
}

// defaults names the Domain Laws only where they differ.
func (s *section) defaults() string {
	var shown []string
	having := map[string][]string{}
	for i, k := range s.under {
		usual := defaultOf(k)
		if k.Required && k.usual == nil {
			usual = "required"
		}
		if having[usual] == nil {
			shown = append(shown, usual)
		}
		having[usual] = append(having[usual], s.domains[i])
	}
	if len(shown) == 1 {
		return shown[0]
	}
	for i, usual := range shown {
		shown[i] = strings.Join(having[usual], ", ") + ": " + cmp.Or(usual, "none")
	}
	return strings.Join(shown, "<br>")
}
