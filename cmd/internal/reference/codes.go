package reference

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/fixtures"
	"github.com/agentvector/agentvector/kernel"
)

func codesPage(files fs.FS) (string, error) {
	suite, err := fixtures.Load(files)
	if err != nil {
		return "", err
	}
	laws, modules := map[string][]string{}, map[string][]string{}
	for _, verdict := range suite.Verdicts() {
		code := verdict.Get("code").Text()
		laws[code] = append(laws[code], verdict.Get("law").Text())
		modules[code] = append(modules[code], verdict.Get("module").Text())
	}

	p := newPage("Codes", "A code is the permanent name of one reason for a decision, so programs can match on it. "+
		"Its params are in the Verdict, and fill the braces in its sentence, whose wording may change. A code that allows is a notice.\n\n"+
		"*From* is the Law or module that gives it. Where a module gives it *through* a Law, that Law made the comparison.")
	family := ""
	for _, code := range kernel.Codes() {
		prefix, _, _ := strings.Cut(code.Name, ".")
		if prefix != family {
			family = prefix
			fmt.Fprintf(p, "\n## %s\n", family)
			p.table("Code", "From", "Decision", "Params", "Sentence")
		}
		from := prefix
		if prefix == code.Name {
			from = "any Law"
		} else if !isLaw(prefix) {
			from = strings.Join(distinct(modules[code.Name]), ", ")
			if judges := slices.DeleteFunc(distinct(laws[code.Name]), func(name string) bool { return !isLaw(name) }); len(judges) > 0 {
				from += ", through " + strings.Join(judges, " or ")
			}
		}
		sentence := strings.NewReplacer("*", `\*`, "<", `\<`).Replace(code.Sentence())
		p.row("`"+code.Name+"`", from, code.Decision.String(), quoteAll(code.Params, ", "), sentence)
	}
	return p.String(), nil
}

// isLaw takes the reducer for a Law too, as a Verdict does.
func isLaw(name string) bool {
	return name == "kernel" || slices.ContainsFunc(domainlaws.All(), func(d *kernel.Domain) bool { return pageOf(d, name) == lawsPage })
}

func distinct(names []string) []string {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool { return name == "" })
}
