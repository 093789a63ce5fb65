package toolcall

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	// maxValues keeps one call of tiny values from taking a gigabyte, and the time of a daemon that others share.
	maxValues = 1_000_000
	// maxDepth is as deep as the MCP library reads.
	maxDepth = 1000
)

// ErrTooMany comes from Decode, for JSON that may well be sound.
var ErrTooMany = fmt.Errorf("it holds more than %d keys and values", maxValues)

// Decode reads a JSON object, whose numbers keep their digits. Unless the options say otherwise it refuses
// a key that is given twice, and text that is not Unicode: the guard and the tool could see different calls.
func Decode(text []byte, opts ...jsontext.Options) (map[string]any, error) {
	if err := check(text, opts); err != nil {
		return nil, err
	}
	in := json.NewDecoder(bytes.NewReader(text))
	in.UseNumber()
	var entries map[string]any
	if in.Decode(&entries) != nil || entries == nil || len(bytes.Trim(text[in.InputOffset():], " \t\r\n")) > 0 {
		return nil, errors.New("it is not a JSON object by itself; send one, and no batch")
	}
	return entries, nil
}

// check walks the first value, and keeps none of it.
func check(text []byte, opts []jsontext.Options) error {
	in := jsontext.NewDecoder(bytes.NewBuffer(text), opts...)
	for count := 0; count == 0 || in.StackDepth() > 0; {
		token, err := in.ReadToken()
		if kind := token.Kind(); kind != '}' && kind != ']' {
			count++
		}
		switch {
		case errors.Is(err, jsontext.ErrDuplicateName):
			return errors.New("a key is given twice")
		case err != nil:
			return errors.New("it is not a JSON object in valid Unicode")
		case count > maxValues:
			return ErrTooMany
		case in.StackDepth() > maxDepth:
			return fmt.Errorf("it nests deeper than %d", maxDepth)
		}
	}
	return nil
}

// Canonical writes decoded JSON with its keys in order and no spaces, so that equal values give equal text.
func Canonical(v any) (string, error) {
	var text strings.Builder
	out := json.NewEncoder(&text)
	out.SetEscapeHTML(false)
	err := out.Encode(v)
	return strings.TrimSuffix(text.String(), "\n"), err
}
