package cli

import (
	"testing"

	"github.com/agentvector/agentvector/kernel"
)

func TestAnAgentsTextPosesAsNothingElse(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Clean("echo a\u00a0# ; rm b"), `echo a\u00a0# ; rm b`},
		{Clean("rm a\u3164 b\U000e0100"), `rm a\u3164 b\U000e0100`},
		{Clean("Zoë 山田 ❤\ufe0f"), "Zoë 山田 ❤\ufe0f"},
		{new(Printer).Arguments("pay", kernel.Map("used", kernel.Map("a=1} b={c", 2))), `used={"a=1} b={c"=2}`},
		{Quote("my flights/a;b"), `'my flights/a;b'`},
	} {
		if c.got != c.want {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
}
