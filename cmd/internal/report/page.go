package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"regexp"
	"slices"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/theme"
	"github.com/agentvector/agentvector/kernel"
)

var (
	//go:embed web/page.html
	pageText string
	//go:embed web/page.css
	ownStyle string
	//go:embed web/*.js
	scripts embed.FS
)

// pageEnd follows the chunks. By it the script knows a whole file from one that was cut short.
const pageEnd = "<template id=\"end\"></template>\n</body>\n</html>\n"

type page struct {
	Policy string
	Style  template.CSS
	Script template.JS

	Name, Domain, Version string
	Proof                 proof
	Events, From, To      int64
	Since, Until          string
	Tiles                 []cell

	Start, Width, Columns int64
	Ticks                 []tick
	Doubted               *stretch

	Timeline                     timelineView
	Budgets                      budgetsView
	Denials, Escalations, Orders table
	Approvals, Audits            []table
	Figures                      []*figure
	Codes                        []string
}

// writePage writes all that comes before the chunks.
func writePage(w io.Writer, name string, proof proof, sum *summary) error {
	script, err := joinScripts()
	if err != nil {
		return err
	}
	style := theme.CSS + ownStyle
	p := page{
		Policy: fmt.Sprintf("default-src 'none'; script-src %s; style-src %s; img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'",
			hashSource(script), hashSource(style)),
		Style: template.CSS(style), Script: template.JS(script),
		Name: shown(name, briefText), Version: agentvector.Version(), Proof: proof, Events: sum.decided.total(),
	}
	if p.Events > 0 {
		p.summarise(sum)
	}
	// A plot needs the page's axis as well as its own part.
	t, err := template.New("page").Funcs(template.FuncMap{"page": func() *page { return &p }}).Parse(pageText)
	if err != nil {
		return err
	}
	return t.Execute(w, &p)
}

func (p *page) summarise(sum *summary) {
	a := sum.axis
	p.Domain, p.From, p.To = shown(sum.audit.name, briefText), sum.first.seq, sum.last.seq
	p.Since, p.Until = stamp(a.first), stamp(a.last)
	p.Start, p.Width, p.Columns, p.Ticks = a.start(), a.width, a.columns(), a.ticks()
	if sum.doubted != nil {
		p.Doubted = a.from(*sum.doubted)
	}

	actors := number(int64(len(sum.timeline.actors)))
	if sum.timeline.forgot {
		actors = "over " + number(keptActors)
	}
	p.Tiles = slices.Concat([]cell{{Text: "Events", Link: number(p.Events), Href: filter()}}, sum.decided.cells(""), []cell{{Text: "actors", Link: actors, Href: "#timeline"}})

	p.Timeline, p.Budgets = sum.timeline.view(a), sum.budgets.view(a)
	p.Denials, p.Escalations = sum.causes.table(kernel.Deny, sum.decided[kernel.Deny]), sum.causes.table(kernel.Escalate, sum.decided[kernel.Escalate])
	p.Denials.Empty, p.Escalations.Empty, p.Escalations.Title = "Nothing was denied.", "Nothing was escalated.", "Escalations by Law"
	p.Figures = sum.audit.figures(sum.policy)
	p.Approvals, p.Orders, p.Audits, p.Codes = sum.approvals.tables(a.last), sum.orders.table(), sum.audit.tables(), sum.causes.codes()
	p.Audits = append(sum.manuscript.tables(), p.Audits...)
}

var imports = regexp.MustCompile(`(?m)^import .*\n`)

// joinScripts makes one module of them all, since a file on disk may import none. So their names must differ,
// and only start.js, which comes last, may do anything as it loads.
func joinScripts() (string, error) {
	names, err := fs.Glob(scripts, "web/*.js")
	var all []byte
	for _, name := range names {
		text, err := scripts.ReadFile(name)
		if err != nil {
			return "", err
		}
		all = append(all, imports.ReplaceAll(text, nil)...)
	}
	return string(all), err
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
