package shell

import (
	"slices"
	"strings"
)

// forgeRepository is OWNER/NAME on GitHub, HOST/OWNER/NAME, or a URL.
func (c *call) forgeRepository(word string) {
	if host, ok := remoteHost(word); ok {
		c.host(host)
	} else if strings.Count(word, "/") > 1 || wild(word) {
		c.url(word)
	}
}

// forgeAPI follows gh api, whose fields only ask something if they make up a GET or a GraphQL query.
func (c *call) forgeAPI() {
	method, _ := c.last("-X")
	fields := slices.Concat(c.values("-f"), c.values("-F"))
	asks := strings.EqualFold(method, "GET") || slices.Equal(c.operands, []string{"graphql"}) && !strings.Contains(strings.Join(fields, " "), "mutation")
	c.contact("github.com", c.sends() || len(fields) > 0 && (!asks || slices.ContainsFunc(fields, wild)))
}
