package vigil

import (
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/laws/pattern"
)

// The Browser module's kinds of Action.
const (
	FetchKind    = "net.fetch"
	NavigateKind = "browser.navigate"
	SubmitKind   = "browser.submit"
	DownloadKind = "browser.download"
	// ConnectKind is the address that an allowed request's host has resolved to.
	ConnectKind = "net.connect"
)

var urlArg = kernel.Required("url", kernel.Text)

// Browser claims on every host that an Action contacts, and the risk of what
// it sends there or brings back.
var Browser = &kernel.Module{
	Part: kernel.Part{
		Name: "browser",
		Section: kernel.Record(
			kernel.Optional("send_to", laws.Hosts),
			kernel.Optional("program_endings", kernel.ListOf(kernel.Name).That(kernel.Restricts)),
			kernel.Required("risks", tiers("send", "download", "download_program")),
		),
		Meanings: browserMeanings,
		Kinds: []kernel.Kind{
			{Name: FetchKind, Finds: "request", Args: kernel.Record(urlArg, kernel.Optional("method", kernel.Name), kernel.Optional("body", kernel.Content))},
			{Name: ConnectKind, Finds: "address", Args: kernel.Record(kernel.Required("host", kernel.Name), kernel.Required("address", kernel.Name))},
			{Name: NavigateKind, Finds: "request", Args: kernel.Record(urlArg)},
			{Name: SubmitKind, Finds: "submission", Args: kernel.Record(urlArg, kernel.Optional("body", kernel.Content))},
			{Name: DownloadKind, Finds: "download", Args: kernel.Record(urlArg, kernel.Optional("path", kernel.Text), cwdArg)},
		},
	},
	Compile: compileBrowser,
}

var (
	sends            = kernel.Phrase("browser.send", "would be sent data")
	downloads        = kernel.Phrase("browser.download", "is downloaded")
	downloadsProgram = kernel.Phrase("browser.download_program", "is a program being downloaded")

	badScheme = kernel.Denial("browser.scheme",
		"{scheme}: URLs are not governed, so they are denied; use https:, or a file action")
)

type browser struct {
	sendTo   pattern.Hosts
	endings  []string
	risks    kernel.Value
	declared map[string]bool
}

func compileBrowser(p kernel.Policy) (kernel.Translator, *kernel.Fault) {
	sendTo, fault := pattern.CompileHosts(p.Section.Get("send_to"))
	if fault != nil {
		return nil, fault.In("send_to")
	}
	return &browser{sendTo, p.Section.Get("program_endings").Texts(), p.Section.Get("risks"), declared(p)}, nil
}

// Translate implements kernel.Translator.
func (w *browser) Translate(b *kernel.Brief) {
	found := b.Action.Found
	risk := func(name, cause, what string) {
		kernel.File(b, laws.Risk{Tier: laws.TierOf(w.risks.Get(name)), Cause: cause, What: what})
	}
	switch b.Action.Kind {
	case FetchKind, NavigateKind, SubmitKind, DownloadKind:
		switch scheme := found.Get("scheme").Text(); scheme {
		case "", "http", "https", "ws", "wss":
			require(b, found.Get("hosts"), "hosts")
		default:
			b.Refuse(badScheme.With(scheme))
		}
	case ConnectKind:
		kernel.File(b, laws.Risk{Tier: laws.Low})
	}
	for _, contact := range found.Get("hosts").Items() {
		host := contact.Get("host").Text()
		if !w.declared[b.Action.Kind] {
			kernel.File(b, laws.Reach{Host: host})
		}
		if _, trusted := w.sendTo.Match(host); contact.Get("send").Bool() && !trusted {
			risk("send", sends, host)
		}
	}
	if b.Action.Kind == DownloadKind {
		url := b.Action.Args.Get("url").Text()
		if slices.ContainsFunc(found.Get("names").Texts(), w.isProgram) {
			risk("download_program", downloadsProgram, url)
		} else {
			risk("download", downloads, url)
		}
	}
}

func (w *browser) isProgram(name string) bool {
	return slices.ContainsFunc(w.endings, func(ending string) bool { return strings.HasSuffix(kernel.Fold(name), kernel.Fold(ending)) })
}

var browserMeanings = [][2]string{
	{"browser", "Judges the hosts of every action, and downloads"},
	{"browser.send_to", "The hosts that may be sent data without the risk `send`. They must be in `boundary.hosts` too."},
	{"browser.program_endings", "The endings of a name that make a download a program"},
	{"browser.risks", "The risk of each thing that is done on the network"},
	{"browser.risks.send", "Sending data to a host"},
	{"browser.risks.download", "A download"},
	{"browser.risks.download_program", "A download of a program"},
}
