package redact

import (
	"regexp"
	"strings"
	"sync"
)

// rule is a pattern that is compiled, and tried, only on text with one of its hints.
type rule struct {
	hints   []hint
	pattern func() *regexp.Regexp
}

// hint is a piece of lower-case text, with its pairs as a quick first test.
type hint struct {
	text  string
	pairs pairSet
}

// pairSet has a bit for each pair of neighbouring bytes in a text. Many pairs
// share a bit, which only costs a closer look.
type pairSet uint64

func pairsOf(text string) (set pairSet) {
	for i := 1; i < len(text); i++ {
		set |= 1 << ((text[i-1]*7 + text[i]) % 64)
	}
	return set
}

func when(hints, pattern string) *rule {
	r := &rule{pattern: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })}
	for text := range strings.FieldsSeq(hints) {
		r.hints = append(r.hints, hint{text, pairsOf(text)})
	}
	return r
}

func (r *rule) hinted(lower string, has pairSet) bool {
	for _, h := range r.hints {
		if h.pairs&^has == 0 && strings.Contains(lower, h.text) {
			return true
		}
	}
	return false
}

// tokens are credentials with a shape of their own. None can span a "/" or a ".",
// but for a JWT's dots, so a redacted path keeps its directories and its ending.
var tokens = []*rule{
	when("avk_", `avk_[A-Za-z0-9]{20,}`),
	when("akia asia", `\b(?:AKIA|ASIA)[A-Z0-9]{16}\b`),
	when("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", `(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})`),
	when("glpat-", `glpat-[\w-]{20,}`),
	when("xox xapp-", `\b(?:xox[a-z]|xapp)-[A-Za-z0-9-]{10,}`),
	when("sk-", `\bsk-(?:(?:ant|proj|svcacct|admin|or|live|test)-[\w-]{16,}|[A-Za-z0-9]{20,}[\w-]*)`),
	when("_live_ _test_ whsec_", `\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}`),
	when("aiza gocspx-", `\b(?:AIza[\w-]{30,}|GOCSPX-[\w-]{20,})`),
	when("ya29.", `\bya29\.([\w-]{20,})`),
	when("npm_ hf_ gsk_ dop_v1_ shpat_ xai-", `\b(?:(?:npm|hf|gsk|dop_v1|shpat)_|xai-)[A-Za-z0-9]{30,}`),
	when("pypi-ag", `\bpypi-Ag[\w-]{30,}`),
	when("hvs.", `\bhvs\.([\w-]{20,})`),
	when("sg.", `\bSG\.[\w-]{20,}\.([\w-]{30,})`),
	when("age-secret-key-", `AGE-SECRET-KEY-1[A-Z0-9]{50,}`),
	when("eyj", `\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}`),
}

const (
	// value is what follows a label: quoted, quoted inside quotes, or a bare word.
	value = `(?:\\"([^"\n]*?)\\"|"((?:[^"\\\n]|\\.)*)"|\$?'([^'\n]*)'|((?:[^\s"'&;|<>\\]|\\[^\s"])+))`
	// label ends the name of a variable, key or option that holds a secret.
	label = `(?:passw(?:or)?d|passphrase|[_-]pass|[_-]pwd|secret|token|credentials?|(?:api|access|secret|private|signing|account|encryption|master|license|auth)[_-]?key(?:_base)?|[_-]auth)`
	hints = "pass pwd secret token credential key auth"
	// words keeps a match within one command.
	words = `[^\n;|&]*?`
)

// labelled are secrets that only their surroundings give away.
var labelled = []*rule{
	when("key", `-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----((?:[\w+/=:,\s]|\\[nr]|-\w)+)`),
	when("://", `://[^\s/:@'"]*:([^\s/'"]+)@`),
	when("://", `://[^\s/:@'"\[]*:(\d*[^\s\d/@'"][^\s@'"]*/[^\s@'"]*)@`),
	when("://", `https?://([\w-]{16,})@`),
	when("hooks.slack.com /webhooks/ /bot", `(?:hooks\.slack\.com/\w+/|/api/webhooks/)([\w/-]{16,})|/bot(\d+:[\w-]{20,})`),
	when("authorization", `(?i)authorization\\?["']?\s*[:=]\s*\\?["']?(?:[a-z][\w-]{1,20}[ \t]+)?((?:[^\s"'\\;|&]|\\"|, *)+)`),
	when("bearer", `(?i)\bbearer\s+([\w.~+/=-]{12,})`),
	when("cookie", `(?i)\bcookie[ \t]*:[ \t]*((?:[^\s"'\\;|&]|\\"|; ?[\w.-]+=)+)`),
	when("sig key code session auth pass pwd", `(?i)[?&](?:[\w-]*signature|sig|key|code|session(?:_?id)?|auth|pass|pwd)=([^\s&"'#]+)`),
	when(hints, `(?i)`+label+`(?:_?\d+)?\\?["']?(?:=|:[ \t]*|[ \t]+=[ \t]*)`+value),
	when(hints, `(?i)`+label+`s?":\s*\[((?:\s*"(?:[^"\\\n]|\\.)*"\s*,?)+)\]`),
	when(hints, `\b(?:[A-Z0-9_]*_KEY|(?:[A-Z0-9_]*_)?(?:PASS(?:WORD|WD)?|SECRET|TOKEN|API_?KEY)(?:_[A-Z0-9_]+)?)=`+value),
	when(hints, `(?i)(?:\s--?[\w-]*?|\bset\s+[\w./:-]*?)`+label+`[ \t]+`+value),
	when("password identified", `(?i)\b(?:identified by|password)\s+'([^'\n]*)'`),
	when("curl wget http", `\s(?:-[a-zA-Z]*[uUa][ \t]*|--(?:proxy-)?user[= ]|--auth[= ])(?:"[^"\n:]*:([^"\n]+)"|'[^'\n:]*:([^'\n]+)'|"([^"\n:]+):"|'([^'\n:]+):'|([^\s:"'/]+):(?:\s|$)|(?:[^\s:"'/]*|"[^"\n:]*"|'[^'\n:]*'):`+value+`)`),
	when("curl", `\bcurl\b`+words+`\s(?:-b|--cookie|--oauth2-bearer)[ \t]+`+value),
	when("mysql mariadb", `\b(?:mysql\w*|mariadb[\w-]*)\b`+words+`\s-p`+value),
	when("sshpass login mongo", `\b(?:sshpass|login|mongo\w*)\b`+words+`\s-p[ \t]*`+value),
	when("redis-cli", `\bredis-cli\b`+words+`\s-a[ \t]+`+value),
	when("pass:", `\bpass:`+value),
	when("-stdin sudo chpasswd --with-token", `\b(?:echo|printf)[ \t]+(?:-n[ \t]+)?`+value+`[ \t]*\|`+words+`(?:--password-stdin|--with-token|sudo[ \t]+-S|chpasswd)`),
}
