package report

import (
	"bufio"
	"cmp"
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/klauspost/compress/zlib"

	"github.com/agentvector/agentvector/cmd/internal/explain"
)

const (
	// A chunk ends at chunkEvents or chunkBytes, so that a browser opens one without a pause.
	chunkEvents = 2048
	chunkBytes  = 2 << 20
	// indexedActors bounds a chunk's index. One with more is opened for any actor.
	indexedActors = 256
	// block is how many Events share a number in index.Answers.
	block = 1024
)

// chunker writes Events as web/chunks.js reads them. A chunk is two elements that no browser runs:
// its rows, which filters go through, and its explanations, which are wanted one at a time.
type chunker struct {
	out           *bufio.Writer
	zip           *zlib.Writer
	rows, stories packer
	explainer     explain.Explainer

	index         index
	lastTime      int64
	actors, codes map[string]bool
	answers       map[int64]bool
}

// index lets the page pass over a chunk without opening it.
type index struct {
	First   int64    `json:"first"`
	Count   int64    `json:"count"`
	Since   int64    `json:"since"`
	Until   int64    `json:"until"`
	Decided counts   `json:"decided"`
	Actors  []string `json:"actors,omitempty"`
	// Codes has the Laws too.
	Codes []string `json:"codes"`
	// Answers are the blocks of the Events that these follow up.
	Answers []int64 `json:"answers"`
}

func newChunker(w io.Writer) *chunker {
	return &chunker{
		out: bufio.NewWriter(w), zip: zlib.NewWriter(nil), explainer: explain.Explainer{Show: func(text string) string { return shown(text, usualText) }},
		rows: packer{known: map[string]int64{}}, stories: packer{known: map[string]int64{}},
		actors: map[string]bool{}, codes: map[string]bool{}, answers: map[int64]bool{},
	}
}

func (c *chunker) add(r *row, s story) error {
	if c.index.Count%chunkEvents == 0 || c.rows.size()+c.stories.size() > chunkBytes || r.seq != c.index.First+c.index.Count {
		if err := c.flush(); err != nil {
			return err
		}
		c.index, c.lastTime = index{First: r.seq, Since: r.time}, 0
	}
	c.index.Count++
	c.index.Decided[r.decision]++
	c.index.Since, c.index.Until = min(c.index.Since, r.time), max(c.index.Until, r.time)
	c.actors[strings.Clone(r.actor)], c.codes[strings.Clone(r.code)], c.codes[strings.Clone(r.law)] = true, true, true

	var back int64
	if r.followsUp != 0 {
		back, c.answers[r.followsUp/block] = r.seq-r.followsUp, true
	}
	c.rows.number(r.time-c.lastTime, int64(r.decision), back)
	c.rows.text(r.actor, r.kind, r.args, r.law, r.code, r.reason, r.labels)
	c.lastTime = r.time

	lines := c.explainer.Explain(s.Story, s.replayed)
	c.stories.number(int64(len(lines)))
	for _, l := range lines {
		c.stories.text(l.Tag, l.Key, l.Text)
		c.stories.number(int64(len(l.Events)))
		// The Event that set the policy is the same for all, and the writers of an entry are near each other.
		var last int64
		for _, seq := range l.Events {
			c.stories.number(seq - last)
			last = seq
		}
	}
	return nil
}

// flush writes the chunk, if one has begun.
func (c *chunker) flush() error {
	if c.index.Count == 0 {
		return nil
	}
	c.index.Codes, c.index.Answers = slices.Sorted(maps.Keys(c.codes)), slices.Sorted(maps.Keys(c.answers))
	if len(c.actors) <= indexedActors {
		c.index.Actors = slices.Sorted(maps.Keys(c.actors))
	}
	index, err := json.Marshal(c.index)
	if err != nil {
		return err
	}
	// Inside single quotes, JSON's own need no escape.
	attribute := strings.ReplaceAll(html.EscapeString(string(index)), "&#34;", `"`)
	if err := c.element(fmt.Sprintf(" data-index='%s'", attribute), &c.rows); err != nil {
		return err
	}
	if err := c.element("", &c.stories); err != nil {
		return err
	}
	clear(c.actors)
	clear(c.codes)
	clear(c.answers)
	return c.out.Flush()
}

func (c *chunker) element(attributes string, p *packer) error {
	fmt.Fprintf(c.out, `<script type="application/octet-stream"%s>`, attributes)
	text := base64.NewEncoder(base64.StdEncoding, c.out)
	c.zip.Reset(text)
	if err := cmp.Or(p.drain(c.zip), c.zip.Close(), text.Close()); err != nil {
		return err
	}
	_, err := c.out.WriteString("</script>\n")
	return err
}
