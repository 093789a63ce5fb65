package intake

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/agentvector/agentvector/internal/intake/redact"
	"github.com/agentvector/agentvector/kernel"
)

// content returns an argument that is kept as a digest, which may be bytes or a string of some type.
func (f *finder) content(name string) string {
	given, text := reflect.ValueOf(f.given[name]), reflect.TypeFor[string]()
	if !given.IsValid() || !given.CanConvert(text) {
		return ""
	}
	return given.Convert(text).String()
}

// scan counts the secrets in such an argument. If there are any its digest goes, since that has no key, and would let a weak one be guessed.
func (f *finder) scan(name, text string) (digest kernel.Value, secrets int) {
	args := &f.out.Action.Args
	_, found := redact.Text(text)
	if found != nil {
		*args = args.With(name, redact.Mark)
	}
	return args.Get(name), len(found)
}

// outgoing scans the text that an act would send or write, which is not kept (AA6).
func (f *finder) outgoing() error {
	if !f.out.Action.Args.Get("text").Exists() {
		return nil
	}
	text := f.content("text")
	if len(text) > MaxText {
		return fmt.Errorf("args.text is longer than %d KiB, which is too long to scan; send it in parts", MaxText>>10)
	}
	// NULs would hide all of a text in UTF-16.
	text = strings.ReplaceAll(text, "\x00", "")
	digest, secrets := f.scan("text", text)
	personal := redact.Personal(text)
	f.extra = append(f.extra, "outgoing", kernel.Map("digest", digest,
		"personal", kernel.When(personal != nil, personal), "secret", kernel.When(secrets > 0, true)))
	return nil
}
