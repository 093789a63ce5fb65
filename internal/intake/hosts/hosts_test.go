package hosts

import (
	"strings"
	"testing"
)

func TestTheRealHost(t *testing.T) {
	for url, want := range map[string]string{
		"https://Example.COM./a":                 "example.com",
		"HTTPS://example.com:8443/":              "example.com",
		"https://example.com@evil.test/":         "evil.test",
		"https://example.com:x@evil.test/":       "evil.test",
		"https://a@example.com@evil.test/":       "evil.test",
		"https://evil.test#@example.com/":        "evil.test",
		"https://evil.test?@example.com/":        "evil.test",
		"https://example.com.evil.test/":         "example.com.evil.test",
		"https://example.com/?q=a\\b":            "example.com",
		"https://ｅxample。com/":                   "example.com",
		"https://ex\u0430mple.com/":              "xn--exmple-4nf.com",
		"https://r3---sn.my_host.test/":          "r3---sn.my_host.test",
		"http://2130706433/":                     "127.0.0.1",
		"http://0x7F.1/":                         "127.0.0.1",
		"http://0177.0.0.1./":                    "127.0.0.1",
		"http://[::ffff:192.0.2.1]/":             "192.0.2.1",
		"http://[2001:DB8:0:0::1]:80/":           "2001:db8::1",
		"file:///etc/passwd":                     "",
		"javascript:alert(1)":                    "",
		"https://example.com\\@evil.test/":       "error",
		"https://exa\tmple.com/":                 "error",
		"https://example%2ecom/":                 "error",
		"https:example.com":                      "error",
		"https:///example.com":                   "error",
		"example.com/path":                       "error",
		"https://a..b/":                          "error",
		"https://a*b.test/":                      "error",
		"http://256.0.0.1/":                      "error",
		"http://1.2.3.4.5/":                      "error",
		"http://4294967296/":                     "error",
		"https://" + strings.Repeat("a.", 200):   "error",
		"https://user:hunter2@example.com:port/": "error",
	} {
		_, got, err := Parse(url)
		if err != nil {
			if got = "error"; strings.Contains(err.Error(), "hunter2") {
				t.Errorf("the error shows the password: %v", err)
			}
		}
		if got != want {
			t.Errorf("%s: got %q (%v), want %q", url, got, err, want)
		}
	}
}
