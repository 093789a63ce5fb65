package console

import (
	"slices"
	"strings"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/cmd/internal/explain"
	"github.com/agentvector/agentvector/internal/intake/redact"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// A list shows briefText characters of each text, and briefFacts lines of each request.
const (
	briefText  = 240
	briefFacts = 4
)

// request is what an approval would let happen. Its texts are the agent's, and the page spells out what they hide.
type request struct {
	Seq     int64  `json:"seq"`
	Actor   string `json:"actor"`
	Kind    string `json:"kind"`
	Asked   int64  `json:"asked"`
	Expires int64  `json:"expires"`
	// Subject is a tool's input, the command, the URL or the path, or else all of the arguments.
	Subject string         `json:"subject"`
	Facts   []explain.Fact `json:"facts"`
	// More counts the Facts that were left out.
	More int `json:"more"`
	// Like is what a standing approval would cover. It is empty if none could.
	Like   []like `json:"like"`
	Erased bool   `json:"erased"`
}

type like struct {
	Code  string `json:"code"`
	Cause string `json:"cause,omitempty"`
	What  string `json:"what"`
}

// requestOf cuts nothing short: the Steward answers for all of it.
func requestOf(words *cli.Printer, e agentvector.Entry, expires int64) request {
	r := request{Seq: e.Seq, Actor: e.Actor, Kind: e.Kind, Asked: e.Time.UnixMilli(), Expires: expires, Like: likesOf(e), Erased: e.ErasedBy != 0}
	add := func(label, text string) {
		if text != "" {
			r.Facts = append(r.Facts, explain.Fact{Label: label, Text: text})
		}
	}
	if r.Erased {
		add("why", "what it asks for was "+e.Reason+", so reject it")
	}
	for _, v := range escalations(e) {
		add("why", v.Reason())
	}

	rest := e.Args.With("cwd", kernel.Value{})
	for _, key := range []string{"input", "command", "url", "path"} {
		if r.Subject = rest.Get(key).Text(); r.Subject != "" {
			rest = rest.With(key, kernel.Value{})
			break
		}
	}
	if r.Subject == "" {
		r.Subject = words.Arguments(e.Kind, rest)
	} else {
		add("with", words.Arguments(e.Kind, rest))
	}
	r.Facts = append(r.Facts, explain.Effects(words, e.Kind, e.Args, e.Found)...)
	return r
}

func (r request) brief() request {
	if r.Like = nil; len(r.Facts) > briefFacts+1 {
		r.More = len(r.Facts) - briefFacts
	}
	r.Subject, r.Facts = cli.Cut(r.Subject, briefText), r.Facts[:len(r.Facts)-r.More]
	for i := range r.Facts {
		r.Facts[i].Text = cli.Cut(r.Facts[i].Text, briefText)
	}
	return r
}

// escalations are the reasons why an Event waits.
func escalations(e agentvector.Entry) []kernel.Verdict {
	wait, _ := laws.Wait(e.Verdicts)
	return slices.DeleteFunc(slices.Clone(e.Verdicts), func(v kernel.Verdict) bool { return v.Decision != kernel.Escalate || v == wait })
}

// likesOf returns patterns that fit just an Event's escalations, or none unless each has one (SPEC 11.10).
func likesOf(e agentvector.Entry) (all []like) {
	const most, leastStem = 16, 3
	for _, v := range escalations(e) {
		pattern := laws.Like(v)
		l := like{pattern.Get("code").Text(), pattern.Get("cause").Text(), pattern.Get("what").Text()}
		// An agent's own * would widen the pattern, and a redacted word would stand for any secret.
		if !laws.Fits(v, pattern) || len(l.What) < leastStem || strings.Contains(l.What, "*") || strings.Contains(l.What, redact.Mark) {
			return nil
		}
		if !slices.Contains(all, l) {
			all = append(all, l)
		}
		if len(all) > most {
			return nil
		}
	}
	return all
}
