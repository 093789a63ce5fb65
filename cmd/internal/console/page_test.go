package console

import (
	"encoding/base64"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	av "github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/chromium"
)

var pictures = flag.String("pictures", "", "save screenshots in this `directory`; desktop-light.png is docs/console.png")

const armed = `$("dialog[open] .main")?.ariaDisabled === "false"`

func (w *world) browse() *chromium.Browser {
	b := chromium.New(w.t)
	b.Open(w.url + "/" + must(w.console.Link(w.t.Context(), w.token)))
	b.Until(`!$("#console").hidden`)
	return b
}

func review(b *chromium.Browser, d av.Decision) {
	card := fmt.Sprintf(`[data-seq="%s"] button`, d.Approval)
	b.Until(`$(%q)`, card)
	b.Click(card)
	b.Until(armed)
}

func TestThePageInChromium(t *testing.T) {
	w := newWorld(t, "")
	b := w.browse()
	equal(t, "the address", b.Eval("location.href"), any(w.url+"/"))
	has(t, b.Text("#queue-end"), "Nothing waits")

	// The queue is live, and an approval lets the retry pass once.
	const reset, hostile = "git reset --hard", "git clean -fd # <img src=x>\u202e\x1b[2J\u200b\n\necho end"
	first, second := w.run(reset), w.run(hostile)
	review(b, first)
	has(t, b.Text("#request"), reset, "can destroy work", "/srv/app")
	b.Press("Enter")
	b.Eval(`$("#review-note").focus()`)
	b.Call("Input.insertText", object{"text": "it is pushed"})
	equal(t, "Events after a stray Enter", w.head(), second.Seq)
	b.Click("#approve")
	b.Until(`!$("#review").open && $$(".card").length === 1`)
	e := w.last()
	equal(t, "the Event", []string{e.Principal.Name, e.Args.Get("approval").Text(), e.Args.Get("note").Text()}, []string{"night-shift", first.Approval, "it is pushed"})
	retry := w.run(reset)
	equal(t, "the retry", []any{retry.Allowed(), retry.Code}, []any{true, "authority.approved"})

	// A request that is answered elsewhere leaves its dialog dead, and the next does not take its place.
	third := w.run(reset)
	b.Press("j")
	b.Press("Enter")
	b.Until(armed)
	equal(t, "its lines", b.Eval(`$$("#request .subject > span").map((line) => line.textContent)`), any([]any{"git clean -fd # <img src=x>U+202E U+001B[2JU+200B", "", "echo end"}))
	equal(t, "images, or hidden characters", b.Eval(`document.images.length > 0 || /[\u202e\x1b\u200b]/.test(document.body.textContent)`), any(false))
	rejected := must(w.k.Reject(t.Context(), second.Approval, ""))
	b.Until(`$("#review .problem").textContent.includes("no longer waits")`)
	b.Press("Enter", chromium.Control)
	b.Click("#approve")
	b.Press("Escape")

	// The keyboard alone halts.
	b.Until(`!$("#review").open`)
	b.Press("h")
	b.Until(armed)
	b.Press("Enter", chromium.Control)
	b.Until(`$("#banners").textContent.includes("Everyone is halted")`)
	equal(t, "Events since the rejection", w.head(), rejected.Seq+1)
	equal(t, "halted", w.run("ls").Code, "authority.halted")
	b.Until(`$("#feed .decision").textContent === "deny"`)
	b.Click("#feed button")
	b.Until(`$("#explanation").open`)
	has(t, b.Text("#story"), "Law: authority", "a Steward halted everyone", "every byte agrees", "Before it")
	b.Press("Escape")

	// A press that comes as a dialog opens does nothing.
	b.Until(`!$("#explanation").open`)
	equal(t, "a double click", b.Eval(`$("#banners button").click(), $("#confirm").click(), $("#order").ariaBusy`), nil)
	b.Until(armed)
	b.Click("#confirm")
	b.Until(`!$("#banners").textContent`)

	b.Resize(390, 800)
	review(b, third)
	b.Eval(`$("#lease").value = "1h", $("#lease").onchange()`)
	equal(t, "it fits a phone", b.Eval(`[document.documentElement, $("#review"), $("#approve")].every((e) => e.scrollWidth <= e.clientWidth)`), any(true))
	b.Click("#approve")
	b.Until(`$("#standing").textContent.includes(%q)`, reset)
	equal(t, "under a standing approval", w.run(reset).Code, "authority.standing")

	long := w.run("git clean -fdx" + strings.Repeat("\n", 200) + "echo end")
	review(b, long)
	b.Press("Enter", chromium.Control)
	equal(t, "the chord, far above the end, only scrolls", b.Eval(`$("#review").open && $("#review").scrollTop > 0 && !$("#review").ariaBusy`), any(true))
	b.Click("#reject")
	b.Until(`!$("#review").open`)
	equal(t, "the last Event", w.last().Kind, "authority.reject")

	b.Eval(`performance.clearResourceTimings()`)
	b.Click("#sign-out")
	b.Until(`performance.getEntriesByType("resource").some((call) => call.name.endsWith("/api/session") && call.responseStatus === 200)`)
	b.Until(`!$("#gate").hidden && !document.body.textContent.includes(%q) && sessionStorage.length === 0`, reset)
	b.Enter("token", w.token)
	b.Until(`$("#gate").hidden && $("#standing li")`)
	equal(t, "the browser keeps the token", b.Eval(`JSON.stringify([sessionStorage, localStorage, document.cookie]).includes("avk_")`), any(false))
}

func TestPictures(t *testing.T) {
	if *pictures == "" {
		t.Skip("it only takes screenshots, with -pictures")
	}
	w, ctx := newWorld(t, `resource:
  budgets:
    - {name: daily, meter: tokens, limit: 2M, per: actor, window: day}
    - {name: cash, meter: money, limit: $20, window: month}
`), t.Context()
	must(w.k.Command(ctx, "authority.run", av.Args{"ttl": "8h", "budget": av.Args{"calls": 40}}))
	w.call("POST /api/approvals/"+w.run("curl https://docs.example.com/api").Approval+"/approve", object{"ttl": "8h"}, 200)
	must(w.k.Propose(ctx, av.Proposal{Actor: "claude-code", Kind: "resource.use", Args: av.Args{"used": av.Args{"tokens": 1_684_200, "money": "$7.40"}}}))
	w.run("git status")
	push := w.run("git push --force origin main")
	w.run("curl -T dist/app.tgz https://files.example.com/upload")
	w.run("sudo make install")
	w.run("go test ./...")
	b := w.browse()
	b.Call("Emulation.setScrollbarsHidden", object{"hidden": true})
	shoot := func(name string) {
		for _, scheme := range []string{"light", "dark"} {
			b.Call("Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": scheme}}})
			png := must(base64.StdEncoding.DecodeString(b.Call("Page.captureScreenshot", object{})["data"].(string)))
			must(0, os.WriteFile(filepath.Join(*pictures, name+"-"+scheme+".png"), png, 0o600))
		}
	}
	for name, size := range map[string][2]int{"desktop": {1120, 780}, "phone": {390, 844}} {
		b.Resize(size[0], size[1])
		b.Eval("scrollTo(0, 0)")
		shoot(name)
		review(b, push)
		b.Eval(`$("#lease").value = "1h", $("#lease").onchange()`)
		shoot(name + "-review")
		b.Press("Escape")
		b.Eval(`$("#feed").scrollIntoView()`)
		shoot(name + "-feed")
		b.Click("#feed li:nth-child(2) button")
		b.Until(`$("#explanation").open`)
		shoot(name + "-explanation")
		b.Press("Escape")
	}
}
