package mcpproxy

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentvector/agentvector/cmd/internal/toolcall"
)

const (
	// listLife is how long a list counts if the server says that it will announce changes.
	listLife = time.Minute
	// maxTools also ends a list whose pages go round in a circle.
	maxTools = 10_000
)

// definition is what a server says of one tool.
type definition struct {
	name   string
	fields object
	text   string // canonical
	digest string
}

func digest(text []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(text)) }

// readPage reads one result of tools/list.
func readPage(result json.RawMessage) (page []definition, cursor string, err error) {
	entries, err := toolcall.Decode(result, jsontext.AllowInvalidUTF8(true))
	if err == nil {
		err = checkKeys(entries, "tools")
	}
	if err != nil {
		return nil, "", fmt.Errorf("the server's list of tools was refused: %w", err)
	}
	for _, item := range get[[]any](entries, "tools") {
		d := definition{name: get[string](item, "name"), fields: get[object](item)}
		delete(d.fields, "_meta") // which is not for the model, and may differ each time
		if d.text, err = toolcall.Canonical(d.fields); err != nil {
			return nil, "", err
		}
		d.digest = digest([]byte(d.text))
		page = append(page, d)
	}
	return page, get[string](entries, "nextCursor"), nil
}

// readList reads every page of a server's tools.
func readList(fetch func(cursor string) (json.RawMessage, error)) (all []definition, err error) {
	for pages, cursor := 0, ""; pages < maxTools && len(all) <= maxTools; pages++ {
		result, err := fetch(cursor)
		if err != nil {
			return nil, fmt.Errorf("the server did not list its tools: %w", err)
		}
		var page []definition
		if page, cursor, err = readPage(result); err != nil {
			return nil, err
		}
		if all = append(all, page...); cursor == "" {
			return all, nil
		}
	}
	return nil, errors.New("the server's list of tools does not end")
}

func byName(list []definition) map[string][]definition {
	named := map[string][]definition{}
	for _, d := range list {
		named[d.name] = append(named[d.name], d)
	}
	return named
}

// catalog is what the server has told the proxy of its tools, and what it has shown the client.
// Both count, since a server could tell the two apart.
type catalog struct {
	fetching sync.Mutex

	mu             sync.Mutex
	listed, shown  map[string][]definition
	asked, changed time.Time
	announces      bool
}

func (c *catalog) outdate() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.changed = time.Now()
}

// overhear notes what an answer to the client says about tools.
func (r *relay) overhear(x *exchange, response *jsonrpc.Response) error {
	c := &r.catalog
	switch {
	case response.Error != nil:
	case x.Method == "initialize":
		result, _ := toolcall.Decode(response.Result)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.announces, c.changed = get[bool](result, "capabilities", "tools", "listChanged"), time.Now()
	case x.Method == listTools:
		page, _, err := readPage(response.Result)
		if err != nil {
			return err
		}
		if _, err := r.remember(page, false); err != nil { // each call tries again, and is blocked by a failure
			r.Warn("av mcp: %v", err)
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.shown == nil {
			c.shown = map[string][]definition{}
		}
		maps.Copy(c.shown, byName(page))
		c.changed = time.Now()
	}
	return nil
}

// definitions returns those of a tool, the server's current one first.
func (r *relay) definitions(ctx context.Context, x *exchange, name string) ([]definition, error) {
	c, arrived := &r.catalog, time.Now()
	c.fetching.Lock()
	defer c.fetching.Unlock()
	c.mu.Lock()
	fresh := c.asked.After(arrived) || c.announces && c.asked.After(c.changed) && time.Since(c.asked) < listLife && c.listed[name] != nil
	c.mu.Unlock()
	if !fresh {
		if err := r.fetch(ctx, x); err != nil {
			return nil, err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.listed[name] == nil {
		// A lenient server might take it for a tool that the policy has rules for.
		return nil, invalidf("the server lists no tool named %q", name)
	}
	return slices.Concat(c.listed[name], c.shown[name]), nil
}

// fetch asks for the server's tools, in the protocol of the call that needs them.
func (r *relay) fetch(ctx context.Context, x *exchange) error {
	params, meta, asked := object{}, object{}, time.Now()
	for _, key := range []string{mcp.MetaKeyProtocolVersion, mcp.MetaKeyClientCapabilities, mcp.MetaKeyClientInfo} {
		if value := get[any](x.params, "_meta", key); value != nil {
			meta[key], params["_meta"] = value, meta
		}
	}
	list, err := readList(func(cursor string) (json.RawMessage, error) {
		if cursor != "" {
			params["cursor"] = cursor
		}
		return r.ask(ctx, listTools, params)
	})
	if err != nil {
		return err
	}
	if _, err := r.remember(list, false); err != nil {
		r.Warn("av mcp: %v", err)
	}
	r.catalog.mu.Lock()
	defer r.catalog.mu.Unlock()
	r.catalog.listed, r.catalog.asked = byName(list), asked
	return nil
}
