package toolcall

import (
	"fmt"
	"strings"
	"testing"
)

func TestDecodeRefusesAFloodOrAChasm(t *testing.T) {
	for want, value := range map[string]func(over int) string{
		"more than 1000000 keys": func(over int) string { return "[" + strings.Repeat("true,", maxValues-4+over) + "0]" },
		"deeper than 1000": func(over int) string {
			return strings.Repeat("[", maxDepth-1+over) + strings.Repeat("]", maxDepth-1+over)
		},
	} {
		if err := check([]byte(`{"a":`+value(0)+"}"), nil); err != nil {
			t.Error(err)
		}
		if _, err := Decode([]byte(`{"a":` + value(1) + "}")); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
