package kernel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Code is one permanent reason for a Verdict. Declare each in a package-level
// variable, and never rename or reuse it.
//
// Its sentence names the params in braces, and is never hashed, so it can be
// improved. A suffix picks how a param is shown:
//
//   - time, date, duration, span, level, number, length, feet, miles or speed, for an integer;
//   - asof, for an Event's number, which is nothing for 0;
//   - phrase, for a name given to [Phrase], and list, for names;
//   - amount, which also reads the param "meter", and typed, which reads "type";
//   - up and down, which round in the param "unit", and sum, for a list of [name, amount] in it.
type Code struct {
	Name     string
	Decision Decision
	Params   []string // in the order that With takes them
	sentence string
	result   bool
	keys     []paramKey // in the order of a map's keys
}

type paramKey struct {
	name     Value
	position int
}

// Filled while packages initialise, and only read afterwards.
var (
	codes   []*Code
	phrases = map[string]string{}
)

// Denial declares a Code that denies.
func Denial(name, sentence string) *Code { return declare(name, Deny, sentence) }

// Escalation declares a Code that asks for approval. An approval lifts only
// the very Verdicts that it listed, so its params must not drift with time.
func Escalation(name, sentence string) *Code { return declare(name, Escalate, sentence) }

// Notice declares a Code that allows, and tells the Steward.
func Notice(name, sentence string) *Code { return declare(name, Allow, sentence) }

// Result declares a notice that is for the proposer alone, such as what a Resolver worked out.
func Result(name, sentence string) *Code {
	c := Notice(name, sentence)
	c.result = true
	return c
}

// Phrase declares the words shown for a permanent name, and returns the name.
func Phrase(name, words string) string {
	phrases[name] = words
	return name
}

// PhraseOf returns the words for a permanent name, or else the name.
func PhraseOf(name string) string { return cmp.Or(phrases[name], name) }

// Codes returns every declared Code, ordered by name.
func Codes() []*Code { return slices.Clone(codes) }

func findCode(name string) (int, bool) {
	return slices.BinarySearchFunc(codes, name, func(c *Code, name string) int { return strings.Compare(c.Name, name) })
}

func declare(name string, decision Decision, sentence string) *Code {
	c := &Code{Name: name, Decision: decision, sentence: sentence}
	fill(sentence, func(param, _ string) string {
		if !slices.Contains(c.Params, param) {
			c.Params = append(c.Params, param)
		}
		return ""
	})
	for _, param := range slices.Sorted(slices.Values(c.Params)) {
		c.keys = append(c.keys, paramKey{Of(param), slices.Index(c.Params, param)})
	}
	i, taken := findCode(name)
	if taken {
		panic("kernel: code " + name + " is declared twice")
	}
	codes = slices.Insert(codes, i, c)
	return c
}

// Sentence returns the Code's sentence, with each param's name in braces.
func (c *Code) Sentence() string {
	return fill(c.sentence, func(param, _ string) string { return "{" + param + "}" })
}

// With returns a Verdict whose params, in the order that the sentence first
// names them, have these values.
func (c *Code) With(values ...any) Verdict {
	if len(values) != len(c.Params) {
		panic(fmt.Sprintf("kernel: code %s takes %d params", c.Name, len(c.Params)))
	}
	var room scratch
	b := appendLength(room[:0], MapType, len(values))
	for _, key := range c.keys {
		b = appendAny(append(b, key.name.enc...), values[key.position])
	}
	return Verdict{Decision: c.Decision, Code: c.Name, Params: Value{string(b)}}
}

// Reason says in a sentence what the Verdict means and what to do next. It may
// quote the agent's text, so escape it for wherever it is shown.
func (v Verdict) Reason() string {
	i, known := findCode(v.Code)
	if !known {
		return v.Code + " " + v.Params.String()
	}
	if len(codes[i].Params) == 0 {
		return codes[i].sentence
	}
	return fill(codes[i].sentence, func(param, style string) string {
		switch value := v.Params.Get(param); {
		case styles[style] != nil:
			return styles[style](value.Int())
		case style == "up", style == "down":
			return FormatIn(value.Int(), v.Params.Get("unit").Text(), style == "up")
		case style == "sum":
			return formatSum(value, v.Params.Get("unit").Text())
		case style == "list":
			return strings.Join(value.Texts(), ", ")
		case style == "typed":
			return formatTyped(value.Int(), v.Params.Get("type").Text())
		case style == "amount":
			return FormatAmount(value.Int(), v.Params.Get("meter").Text())
		case style == "phrase" && value.Type() == StringType:
			return PhraseOf(value.Text())
		case value.Type() == StringType:
			return value.Text()
		default:
			return value.String()
		}
	})
}

func fill(sentence string, show func(param, style string) string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(sentence, "{")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		var slot string
		slot, sentence, _ = strings.Cut(after, "}")
		param, style, _ := strings.Cut(slot, ":")
		out.WriteString(show(param, style))
	}
}
