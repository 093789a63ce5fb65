package kernel

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// MarshalJSON writes v with its keys in order, and the absent Value as null.
func (v Value) MarshalJSON() ([]byte, error) { return v.appendJSON(nil), nil }

// String returns v as JSON.
func (v Value) String() string { return string(v.appendJSON(nil)) }

func (v Value) appendJSON(out []byte) []byte {
	switch v.Type() {
	case BoolType:
		return strconv.AppendBool(out, v.Bool())
	case IntType:
		return strconv.AppendInt(out, v.Int(), 10)
	case StringType:
		out, _ = jsontext.AppendQuote(out, v.Text()) // fails only on what is not UTF-8
		return out
	case ListType:
		out = append(out, '[')
		for i, item := range v.Items() {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.appendJSON(out)
		}
		return append(out, ']')
	case MapType:
		out = append(out, '{')
		start := len(out)
		for key, value := range v.Entries() {
			if len(out) > start {
				out = append(out, ',')
			}
			out, _ = jsontext.AppendQuote(out, key)
			out = value.appendJSON(append(out, ':'))
		}
		return append(out, '}')
	}
	return append(out, "null"...)
}

// UnmarshalJSON reads the JSON form of a Value (SPEC 1.2). It refuses what two
// languages could read differently: fractions, unsafe integers, null, repeated
// keys and lone surrogates.
func (v *Value) UnmarshalJSON(data []byte) error {
	dec := jsontext.NewDecoder(strings.NewReader(string(data)))
	value, err := readJSON(dec)
	if err != nil {
		return err
	}
	if strings.Trim(string(data[dec.InputOffset():]), " \t\r\n") != "" {
		return errors.New("text follows the value")
	}
	*v = value
	return nil
}

func readJSON(dec *jsontext.Decoder) (Value, error) {
	token, err := dec.ReadToken()
	if err != nil {
		return Value{}, err
	}
	if dec.StackDepth() > MaxDepth {
		return Value{}, fmt.Errorf("nested deeper than %d", MaxDepth)
	}
	switch kind := token.Kind(); kind {
	case 't', 'f':
		return Of(token.Bool()), nil
	case '"':
		return Of(token.String()), nil
	case '0':
		n, err := strconv.ParseInt(token.String(), 10, 64)
		if err != nil || n > MaxInt || n < -MaxInt {
			return Value{}, fmt.Errorf("%s is not an integer within ±%d", token, int64(MaxInt))
		}
		return Of(n), nil
	case '[', '{':
		var items []Value
		for next := dec.PeekKind(); next != ']' && next != '}'; next = dec.PeekKind() {
			item, err := readJSON(dec)
			if err != nil {
				return Value{}, err
			}
			items = append(items, item)
		}
		if _, err := dec.ReadToken(); err != nil {
			return Value{}, err
		}
		if kind == '[' {
			return Of(items), nil
		}
		pairs := make([]any, 0, len(items))
		for i := 0; i < len(items); i += 2 {
			pairs = append(pairs, items[i].Text(), items[i+1])
		}
		return Map(pairs...), nil
	}
	return Value{}, errors.New("null is not a value")
}
