package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/internal/intake/hosts"
)

func (sh shell) contact(host string, send bool) {
	canonical, err := hosts.Canonical(host)
	if err != nil || !known(host) {
		sh.hazard(Unreadable)
		return
	}
	sh.recordContact(Contact{Host: canonical, Send: send})
}

// url contacts a URL's host. Unknown text in its path may be local data.
func (c *call) url(raw string) { c.fetch(raw, c.sends()) }

func (c *call) fetch(raw string, send bool) {
	scheme, rest, ok := strings.Cut(raw, "://")
	if !ok || strings.Contains(scheme, "/") {
		scheme, rest = "http", raw
	}
	if file, ok := strings.CutPrefix(strings.ToLower(prefix(raw)), "file:"); ok {
		c.localURL(raw[len(prefix(raw))-len(file):], send)
		return
	}
	authority := rest
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		authority = rest[:end]
	}
	if host, port, ok := strings.Cut(authority, ":"); ok && numeric(port) {
		authority = host
	}
	_, host, err := hosts.Parse(scheme + "://" + authority)
	if err != nil || host == "" || strings.Contains(raw, several) {
		c.hazard(Unreadable)
		return
	}
	c.recordContact(Contact{Host: host, Send: send || wild(rest)})
}

// localURL follows what comes after "file:".
func (c *call) localURL(rest string, send bool) {
	if name, ok := strings.CutPrefix(rest, "//"); ok {
		rest = name[max(0, strings.IndexByte(name, '/')):]
	}
	if strings.ContainsAny(rest, "%{[?#") {
		c.hazard(Unreadable)
	}
	if c.access(Read, rest, nil); send {
		c.access(Write, rest, nil)
	}
}

func (c *call) sends() bool { return c.marked("send") || c.sending }

// host contacts [user@]host[:port].
func (c *call) host(word string) {
	if word == "" || word[0] == '+' {
		return // an option of dig
	}
	if strings.Contains(word, "://") {
		c.url(word)
		return
	}
	word = word[strings.LastIndexByte(word, '@')+1:]
	if strings.Count(word, ":") == 1 || strings.Contains(word, "]:") {
		word = word[:strings.LastIndexByte(word, ':')]
	}
	c.contact(word, c.sends())
}

// remoteHost returns the host of a word such as user@host:path, as scp, rsync and Git read it.
func remoteHost(word string) (host string, ok bool) {
	if strings.Contains(word, "://") {
		return word, true
	}
	host, _, ok = strings.Cut(word, ":")
	return host, ok && host != "" && !strings.Contains(host, "/")
}

// dependency is what a package manager is asked for: a name, a URL or a path.
func (c *call) dependency(word string) {
	if _, at, ok := strings.Cut(word, "@"); ok && strings.Contains(at, "://") && !strings.Contains(word[:len(word)-len(at)], "://") {
		word = strings.TrimSpace(at)
	}
	scheme, rest, _ := strings.Cut(word, ":")
	switch {
	case wild(word):
		c.hazard(Unreadable)
	case strings.Contains(word, "://"):
		c.fetch(strings.TrimPrefix(word, "git+"), false)
	case oneOf(scheme, "github", "gitlab"):
		c.contact(scheme+".com", false)
	case scheme == "bitbucket":
		c.contact("bitbucket.org", false)
	case strings.HasPrefix(word, "git@"):
		c.host(scheme)
	case oneOf(scheme, "file", "link"):
		c.sourceCode(rest)
	case strings.HasPrefix(word, ".") || strings.HasPrefix(word, "/"):
		name, _, _ := strings.Cut(word, "[")
		c.sourceCode(name)
	}
}

// data is a request's body or header, which may name a file after @ or <.
func (c *call) data(value string) {
	if mayBeOption(value) {
		c.hazard(Unreadable)
	}
	c.sending = c.sending || wild(value)
	if at := strings.IndexAny(value, "@<"); at >= 0 && !strings.ContainsAny(value[:at], ` :{"`) {
		file, _, _ := strings.Cut(value[at+1:], ";")
		c.sending = true
		c.access(Read, unlessDash(strings.Trim(file, `"`)), nil)
	}
}

func (c *call) method(method string) {
	c.sending = c.sending || !oneOf(strings.ToUpper(method), "GET", "HEAD", "OPTIONS")
}

// download writes a file whose content nobody has seen.
func (c *call) download(name string) {
	if name = unlessDash(name); name != "" {
		c.access(Write, name, nil)
		c.store(name, anything, false)
	}
}

// remoteName is the name under which a URL is saved.
func remoteName(raw string) string {
	raw, _, _ = strings.Cut(raw, "?")
	raw, _, _ = strings.Cut(raw, "#")
	if strings.HasSuffix(raw, "/") || !strings.Contains(strings.Replace(raw, "://", "", 1), "/") {
		return "index.html"
	}
	return path.Base(raw)
}

func (c *call) curl() {
	dir, _ := c.last("--output-dir")
	for _, name := range c.values("-o") {
		if strings.Contains(name, "#") {
			c.hazard(Unreadable) // it takes part of the URL
		}
		if dir != "" {
			name = dir + "/" + name
		}
		c.download(name)
	}
	if slices.ContainsFunc(c.values("-w"), func(format string) bool { return strings.Contains(format, "%output") || wild(format) }) {
		c.hazard(Unreadable)
	}
	for _, raw := range append(c.values("--url"), c.operands...) {
		if c.url(raw); c.has("-O") {
			c.download(cmp.Or(dir, ".") + "/" + remoteName(raw))
		}
	}
}

func (c *call) wget() {
	dir, _ := c.last("-P")
	for _, raw := range c.operands {
		if c.url(raw); !c.has("-O", "--spider") {
			c.download(cmp.Or(dir, ".") + "/" + remoteName(raw))
		}
	}
}

// urls is a list of them, as in GOPROXY.
func (c *call) urls(list string) {
	for _, raw := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == '|' || r == ' ' }) {
		if !oneOf(raw, "direct", "off") && c.spendOn(raw) {
			c.url(raw)
		}
	}
}

// lookupName is an operand of a DNS client: a name, a server, or a kind of record.
func (c *call) lookupName(word string) {
	if !known(word) || !oneOf(strings.ToUpper(word), "A", "AAAA", "ANY", "CAA", "CNAME", "IN", "MX", "NS", "PTR", "SOA", "SRV", "TXT") {
		c.host(word)
	}
}

// endpoint is a path within a service, or a whole URL.
func (c *call) endpoint(word string) {
	if strings.Contains(word, "://") || mayBeOption(word) {
		c.url(word)
	}
}

// finger is a user, who may be asked after at another host.
func (c *call) finger(word string) {
	if strings.Contains(word, "@") || wild(word) {
		c.host(word)
	}
}
