package mcpproxy

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/net/http/httpguts"

	"github.com/agentvector/agentvector/cmd/internal/toolcall"
)

const versionHeader = "Mcp-Protocol-Version"

// learn notes what an answer means for later headers.
func (c *httpConn) learn(method string, response *jsonrpc.Response) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch method {
	case "initialize":
		result, _ := toolcall.Decode(response.Result)
		c.version = get[string](result, "protocolVersion")
	case listTools:
		page, _, _ := readPage(response.Result) // the relay refuses a bad one
		for _, d := range page {
			c.schemas[d.name] = get[object](d.fields, "inputSchema")
		}
	}
}

// header returns what goes with a message. All of it comes from the body that was judged.
func (c *httpConn) header(method string, params object) http.Header {
	c.mu.Lock()
	defer c.mu.Unlock()
	if version := get[string](params, "_meta", mcp.MetaKeyProtocolVersion); version != "" || method == "initialize" {
		c.version = version
	}
	header := http.Header{}
	if c.version != "" {
		header.Set(versionHeader, c.version)
	}
	if c.version < stateless || method == "" {
		return header
	}
	header.Set("Mcp-Method", method)
	switch name := get[string](params, "name"); method {
	case readResource:
		header.Set("Mcp-Name", headerValue(get[string](params, "uri")))
	case callTool:
		mirror(header, c.schemas[name], params["arguments"])
		fallthrough
	case getPrompt:
		header.Set("Mcp-Name", headerValue(name))
	}
	return header
}

// mirror copies the arguments that a schema marks with x-mcp-header.
func mirror(header http.Header, schema, value any) {
	for name, property := range get[object](schema, "properties") {
		mirror(header, property, get[any](value, name))
	}
	name := get[string](schema, "x-mcp-header")
	if !httpguts.ValidHeaderFieldName(name) {
		return
	}
	switch value := value.(type) {
	case string, bool:
		header.Set("Mcp-Param-"+name, headerValue(fmt.Sprint(value)))
	case json.Number:
		n, _ := value.Float64()
		header.Set("Mcp-Param-"+name, strconv.FormatFloat(n, 'f', -1, 64))
	}
}

func headerValue(text string) string {
	const opening, closing = "=?base64?", "?="
	odd := strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
	if odd || strings.TrimSpace(text) != text || strings.HasPrefix(text, opening) && strings.HasSuffix(text, closing) {
		return opening + base64.StdEncoding.EncodeToString([]byte(text)) + closing
	}
	return text
}
