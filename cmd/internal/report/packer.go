package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"
)

// packer makes lines of text: first a JSON list of numbers, and then each distinct text once. Among the
// numbers, a text is 0 when it is the next new one, and otherwise its line. Text that is fit to show has no line break.
type packer struct {
	numbers, texts []byte
	known          map[string]int64
}

func (p *packer) size() int { return len(p.numbers) + len(p.texts) }

func (p *packer) number(numbers ...int64) {
	for _, n := range numbers {
		p.numbers = append(strconv.AppendInt(p.numbers, n, 10), ',')
	}
}

func (p *packer) text(texts ...string) {
	for _, text := range texts {
		at := p.known[text]
		if p.number(at); at == 0 {
			p.known[strings.Clone(text)] = int64(len(p.known) + 1)
			p.texts = append(append(p.texts, '\n'), text...)
		}
	}
}

func (p *packer) drain(w io.Writer) error {
	_, err := fmt.Fprintf(w, "[%s]%s", p.numbers[:len(p.numbers)-1], p.texts)
	p.numbers, p.texts = p.numbers[:0], p.texts[:0]
	clear(p.known)
	return err
}
