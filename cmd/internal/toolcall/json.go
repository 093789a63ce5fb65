package toolcall

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Decode reads a JSON object, whose numbers keep their digits. Unless the options say otherwise it refuses
// a key that is given twice, and text that is not Unicode: the guard and the tool could see different calls.
func Decode(text []byte, opts ...jsontext.Options) (map[string]any, error) {
	if _, err := jsontext.NewDecoder(bytes.NewBuffer(text), opts...).ReadValue(); errors.Is(err, jsontext.ErrDuplicateName) {
		return nil, errors.New("a key is given twice")
	} else if err != nil {
		return nil, errors.New("it is not a JSON object in valid Unicode")
	}
	in := json.NewDecoder(bytes.NewReader(text))
	in.UseNumber()
	var entries map[string]any
	if in.Decode(&entries) != nil || entries == nil || len(bytes.Trim(text[in.InputOffset():], " \t\r\n")) > 0 {
		return nil, errors.New("it is not a JSON object by itself; send one, and no batch")
	}
	return entries, nil
}

// Canonical writes decoded JSON with its keys in order and no spaces, so that equal values give equal text.
func Canonical(v any) (string, error) {
	var text strings.Builder
	out := json.NewEncoder(&text)
	out.SetEscapeHTML(false)
	err := out.Encode(v)
	return strings.TrimSuffix(text.String(), "\n"), err
}
