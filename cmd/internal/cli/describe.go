package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/intake/units"
	"github.com/agentvector/agentvector/kernel"
)

// Learn takes in a policy's kinds, if it is among the entries, so that arguments are shown in their units.
func (p *Printer) Learn(entries []kernel.Change) {
	for _, entry := range entries {
		if entry.Key != kernel.PolicyKey {
			continue
		}
		p.kinds, p.workspace = map[string]kernel.Kind{}, entry.Value.Get("workspace")
		if domain := domainlaws.Named(entry.Value.Get("domain").Text()); domain != nil {
			for _, kind := range domain.Kinds(entry.Value) {
				p.kinds[kind.Name] = kind
			}
		}
	}
}

// LearnFrom is Learn for the policy in force.
func (p *Printer) LearnFrom(ctx context.Context, k *agentvector.Kernel) error {
	if p.JSON {
		return nil
	}
	entries, err := k.State(ctx, kernel.PolicyKey)
	p.Learn(entries)
	return err
}

// Describe says in one line who asks for what.
func (p *Printer) Describe(actor, kind string, args kernel.Value) string {
	return strings.TrimSuffix(actor+"  "+kind+" "+p.Arguments(kind, args), " ")
}

// Arguments writes those of a kind in one line.
func (p *Printer) Arguments(kind string, args kernel.Value) string {
	if kind == kernel.InitKind || kind == kernel.ApplyKind {
		args = args.With("policy", kernel.Value{}).With("credentials", kernel.Value{})
	}
	if p.workspace.Exists() && args.Get("cwd") == p.workspace { // which a hook always states
		args = args.With("cwd", kernel.Value{})
	}
	words := entriesOf(args, new(p.kinds[kind].Args))
	// Only where it is alone can an agent's text not pose as another argument.
	for _, key := range []string{"command", "url", "path"} {
		if text := args.Get(key).Text(); len(words) == 1 && strings.HasPrefix(words[0], key+"=") && text != "" {
			words[0] = text
			break
		}
	}
	return strings.Join(words, " ")
}

// headline is Describe for a line that will be cut, so it puts first what the Kind says matters most.
func (p *Printer) headline(actor, name string, args kernel.Value) string {
	switch kind := p.kinds[name]; {
	case args.Len() == 0:
	case kind.Headline != nil:
		return actor + "  " + name + " " + kind.Headline(args)
	case kind.Leads != nil:
		return actor + "  " + name + " " + briefly(&kind, args)
	}
	return p.Describe(actor, name, args)
}

// briefly writes arguments with the Kind's Leads first, and last of all the start of each checksum.
func briefly(kind *kernel.Kind, args kernel.Value) string {
	var first, rest, checksums []string
	for _, word := range entriesOf(args, &kind.Args) {
		switch key, _, _ := strings.Cut(word, "="); {
		case slices.Contains(kind.Leads, key):
			first = append(first, word)
		case kernel.Digest.Check(args.Get(key)) == nil:
			checksums = append(checksums, key+"="+strings.TrimPrefix(args.Get(key).Text(), "sha256:")[:6]+"…")
		default:
			rest = append(rest, word)
		}
	}
	return strings.Join(slices.Concat(first, rest, checksums), " ")
}

// entriesOf writes a map as KEY=VALUE. The Shape may be nil, or no longer fit.
func entriesOf(v kernel.Value, shape *kernel.Shape) (words []string) {
	for key, entry := range v.Entries() {
		item := new(kernel.Shape)
		if shape != nil {
			if known, _ := shape.Entry(key); known != nil && known.Type == entry.Type() {
				item = known
			}
		}
		if item.Form != kernel.ContentForm { // which is only a digest
			words = append(words, word(key)+"="+show(entry, item, units.MeterOf(v, key)))
		}
	}
	return words
}

func show(v kernel.Value, shape *kernel.Shape, meter string) string {
	switch v.Type() {
	case kernel.MapType:
		return "{" + strings.Join(entriesOf(v, shape), " ") + "}"
	case kernel.ListType:
		item := new(kernel.Shape)
		if shape.Item != nil {
			item = shape.Item
		}
		var items []string
		for _, v := range v.Items() {
			items = append(items, show(v, item, ""))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case kernel.IntType:
		return units.Write(shape.Form, v.Int(), meter)
	}
	if v.Type() == kernel.StringType {
		return word(v.Text())
	}
	return v.String()
}

// word quotes an agent's text if it could pose as another argument.
func word(text string) string {
	if text == "" || strings.ContainsAny(text, " =\",[]{}") {
		return kernel.Of(text).String()
	}
	return text
}
