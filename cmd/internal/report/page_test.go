package report

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	av "github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/chromium"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

type browser struct {
	*chromium.Browser
	t *testing.T
}

func (b *browser) open(page, fragment string) {
	name := filepath.Join(b.t.TempDir(), "report.html")
	check(b.t, os.WriteFile(name, []byte(page), 0o600))
	b.Open("file://" + name + fragment)
}

// lists waits until the list is of a query, and has a status and a first Event.
func (b *browser) lists(query, status, first string) {
	b.t.Helper()
	b.Until(`location.hash.includes(%q) && $("#events").ariaBusy === "false" && $("#status").textContent === %q && ($("#list .seq")?.textContent ?? "") === %q`, query, status, first)
}

// explains waits for an Event's explanation, and returns its text.
func (b *browser) explains(seq string) string {
	b.t.Helper()
	b.Until(`$("dialog").open && $("#explained").textContent === "Event %s"`, seq)
	return b.Text("#story")
}

func (b *browser) related() any {
	return b.Eval(`$$("#story .seq").map((seq) => seq.textContent).join(" ")`)
}

func TestThePageInChromium(t *testing.T) {
	b := &browser{chromium.New(t), t}

	// A request in the first chunk is answered in the third, and the hostile Events are last.
	a := newAuthor(t, perActor)
	request := a.exec("builder", "git reset --hard")
	action := a.exec("worker", "ls").Action
	for range 2 * chunkEvents {
		a.wait(500 * time.Millisecond)
		a.decide(action)
	}
	a.answer("steward", laws.ApproveKind, request, "")          // 4100
	a.receipt(a.exec("builder", "git reset --hard"), av.Args{}) // 4101 and 4102
	a.wait(time.Hour)
	withText(a, markup, hostile) // 4103 to 4109
	a.spend(markup, 95)
	page, _ := render(t, a.bundle(2, nil))

	b.open(page, "")
	b.lists("", "1 to 50 of 4,109 Events", "2")
	b.Click("[data-turn=next]")
	b.lists("", "51 to 100 of 4,109 Events", "52")
	b.Click("[data-turn=last]")
	b.lists("", "4,060 to 4,109 of 4,109 Events", "4061")

	// Links in the summary, and the form.
	b.Click(`.tiles a[href$="deny"]`)
	b.lists("decision=deny", "3 Events", "4107")
	b.Enter("code", "resource")
	b.lists("code=resource", "1 Event", "4110")
	b.Eval("history.back()")
	b.lists("decision=deny", "3 Events", "4107")
	b.Click(`#denials a[href*="outside_scope"]`)
	b.lists("code=boundary.outside_scope", "1 Event", "4107")
	b.Click("#filter a")
	b.lists("events?", "1 to 50 of 4,109 Events", "2")
	b.Enter("text", "RESET --hard")
	b.lists("text=", "2 Events", "2")
	b.Enter("text", "(no such.*")
	b.lists("text=", "0 Events", "")
	b.Click(`#budgets a[href*="actor="]`)
	b.lists("actor=", "6 Events", "4103")
	b.Enter("since", "yesterday")
	b.lists("since=", "“yesterday” is no time. Write it as 2026-03-01 02:10, in UTC.", "")

	// The timeline has 95 columns of a minute.
	b.Drag(`[data-actor="worker"]`, 1.5/95, 2.5/95)
	b.lists("actor=worker", "1 to 50 of 240 Events", "123")
	b.Click("#spread .plot")
	b.lists("actor=worker", "2 Events", "243")
	b.Eval(`$(".lane .plot").focus()`)
	b.Press("End")
	b.Press("Enter")
	b.lists("events?since", "8 Events", "4103")

	// Explanations lead to each other, across chunks.
	b.Enter("seq", "2")
	has(t, b.explains("2"), "git reset --hard", "can destroy work", "shell.risks.destroy", "every byte agrees")
	equal(t, "what followed the request", b.related(), "4100 4101 4102")
	b.Click(`#story a[href="#e4101"]`)
	has(t, b.explains("4101"), "approval 2 was given by steward", "put by Events 2, 4100")
	equal(t, "around its use", b.related(), "2 4100 4102")
	b.Press("Escape")
	b.Until(`!$("dialog").open && location.hash.startsWith("#events?since")`)

	// Hostile text is shown, and does nothing.
	b.Click(`#list a[href="#e4106"]`)
	has(t, b.explains("4106"), spelt, "Nobody has answered it.")
	b.Click("#later")
	has(t, b.explains("4107"), spelt, "boundary.outside_scope")
	b.Click("#later")
	has(t, b.explains("4108"), "more bytes]")
	b.Click("#around")
	b.lists("at=4108", "4,102 to 4,109 of 4,109 Events", "4103")
	equal(t, "images", b.Eval("document.images.length"), 0.0)
	b.Resize(360, 700)
	equal(t, "it fits a narrow window", b.Eval("document.documentElement.scrollWidth <= innerWidth"), true)

	b.open(page, "#e1")
	has(t, b.explains("1"), "does not have that Event")
	b.open(page[:strings.LastIndex(page, "</script>")-100], "#e4110")
	has(t, b.explains("4110"), "it is damaged")
	has(t, b.Text("body > .warning"), "cut short")

	forged := calls(t, 1)
	forged.forge = func(e *kernel.Event) { e.Verdicts = []kernel.Verdict{kernel.Allowed} }
	forged.exec("a", "touch /etc/a")
	page, _ = render(t, forged.store())
	b.open(page, "#e3")
	has(t, b.explains("3"), "not verified", "replay failed", "the reducer gives deny")
	b.lists("", "3 Events", "1")
	equal(t, "Events marked in the list", b.Eval(`$$("#list .unverified").length`), 1.0)
}
