package mcpproxy_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v4"

	"github.com/agentvector/agentvector/cmd/internal/mcpproxy"
)

type drafted struct {
	Risk string
	Args object
}

func draftOf(t *testing.T, tools ...string) (string, map[string]drafted) {
	server := serve(t, &mock{tools: strings.Join(tools, ",")})
	server.Name = "test"
	text, err := mcpproxy.Draft(t.Context(), server)
	check(t, err)
	var policy struct {
		Domain string
		Tools  map[string]drafted
		Others object `yaml:",inline"`
	}
	check(t, yaml.Unmarshal([]byte(text), &policy))
	if len(policy.Others) > 0 {
		t.Errorf("the draft has %v", policy.Others)
	}
	for _, tool := range policy.Tools {
		delete(tool.Args, "mcp_definition")
	}
	return text, policy.Tools
}

func TestDraftTypesAndRisks(t *testing.T) {
	t.Parallel()
	_, got := draftOf(t,
		`{"name":"read_file","inputSchema":{"required":["path","head"],"properties":{"path":{"type":"string"},"head":{"type":"integer","minimum":0},
			"mode":{"anyOf":[{"type":"string","enum":["a","no"]},{"type":"null"}]},"tags":{"type":"array","items":{"type":"string"}}}}}`,
		`{"name":"move_file","annotations":{"readOnlyHint":true},"inputSchema":{"required":["source","destination","force"],
			"properties":{"source":{"type":"string"},"destination":{"type":"string"},"force":{"type":"boolean"}}}}`,
		`{"name":"get_page","annotations":{"destructiveHint":true},"inputSchema":{"required":["url","zoom"],"properties":{"url":{"type":"string"},"zoom":{"type":"number"}}}}`,
		`{"name":"get_all","inputSchema":{"required":["items"],"properties":{"items":{"type":"array","items":{"type":"object","properties":{"path":{}}}}}}}`,
		`{"name":"get_blob","inputSchema":{"required":["owner","path"],"properties":{"owner":{"type":"string"},"path":{"type":"string"}}}}`,
	)
	path := func(access string) object { return object{"type": "path", "access": access} }
	want := map[string]drafted{
		"mcp.test.read_file": {"medium", object{"path": path("read"), "head": "count",
			"mode": object{"type": "text", "choices": []any{"a", "no"}, "optional": true}, "tags": object{"type": "text", "list": true, "optional": true}}},
		"mcp.test.move_file": {"high", object{"source": path("delete"), "destination": path("write"), "force": "bool"}},
		"mcp.test.get_page":  {"high", object{"url": "url", "zoom": "number"}},
		"mcp.test.get_all":   {"high", object{"items": "text"}},
		"mcp.test.get_blob":  {"medium", object{"owner": "text", "path": "text"}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestHostileTextStaysText(t *testing.T) {
	t.Parallel()
	const odd = `x: {risk: low} # \" '\u2028*a`
	tool := func(name, rest string) string {
		return fmt.Sprintf(`{"name":"%s","inputSchema":{"type":"object"%s}}`, name, rest)
	}
	text, got := draftOf(t,
		`{"name":"a","description":"x\ndefaults: false\rboundary: {}\u0085b: 1\u2028c: 1\u001b[2J\ufeff","inputSchema":{}}`,
		tool(odd, `,"properties":{"<<":{"type":"string","enum":["]}, x: [","*a","args.x"]},"null":{},"`+odd+`":{}}`),
		tool(`b\ndefaults: false`, ""),
		tool("c", `,"properties":{"x\ny":{}}`),
		tool("d", `,"properties":{"mcp_definition":{}}`),
		tool("e", `,"additionalProperties":true`),
		tool("f", ""), tool("f", ""),
		tool(`g\u202e`, ""),
	)
	const name = "x: {risk: low} # \" '\u2028*a"
	if diff := cmp.Diff([]string{"mcp.test.a", "mcp.test." + name}, slices.Sorted(maps.Keys(got))); diff != "" {
		t.Errorf("%s\n%s", diff, text)
	}
	if tool := got["mcp.test."+name]; tool.Risk != "high" || tool.Args[name] == nil || len(tool.Args) != 3 {
		t.Errorf("the tool is drafted as %v", tool)
	}
	if strings.Count(text, "is left out, because") != 6 || strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
		t.Errorf("the draft is %q", text)
	}
}
