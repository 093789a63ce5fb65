package mcpproxy

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentvector/agentvector/cmd/internal/toolcall"
	"github.com/agentvector/agentvector/kernel"
)

// The SDK's stdio transport unpacks batches, takes the last of two keys and ends
// the session at a bad line, so the client's side is read here.

const (
	maxMessage = mcp.DefaultMaxLineLength
	// tail is enough of a line's end to hold the id, which some clients write last.
	tail = 256
)

const (
	callTool     = "tools/call"
	readResource = "resources/read"
	getPrompt    = "prompts/get"
	listTools    = "tools/list"
	cancelled    = "notifications/cancelled"
)

// judged are the methods that the policy decides.
var judged = []string{callTool, readResource, getPrompt}

var errTooLong = fmt.Errorf("the message is larger than %d MiB", maxMessage>>20)

// object is decoded JSON, whose numbers keep their digits.
type object = map[string]any

// get returns the value under some keys, or the zero T.
func get[T any](v any, keys ...string) T {
	for _, key := range keys {
		entries, _ := v.(object)
		v = entries[key]
	}
	t, _ := v.(T)
	return t
}

// readLine returns the next line. Of one that is too long it returns only the two ends.
func readLine(in *bufio.Reader) (line []byte, err error) {
	for {
		part, err := in.ReadSlice('\n')
		if line = append(line, part...); len(line) > maxMessage+2*tail {
			line = append(line[:maxMessage+tail], line[len(line)-tail:]...)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case len(line) > maxMessage:
			return line, errTooLong
		case len(line) > 0:
			return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))), nil
		default:
			return nil, err
		}
	}
}

// parse reads a client's message, and refuses one that a server could read otherwise.
func parse(line []byte) (jsonrpc.Message, object, error) {
	whole, err := toolcall.Decode(line)
	if err != nil {
		return nil, nil, err
	}
	if err := checkKeys(whole, "jsonrpc", "id", "method", "params", "result", "error"); err != nil {
		return nil, nil, err
	}
	if _, valid := idOf(whole["id"]); !valid && whole["id"] != nil {
		return nil, nil, errors.New("its id is neither text nor a whole number below 2^53")
	}
	msg, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		return nil, nil, errors.New("it is not JSON-RPC 2.0")
	}
	if req, is := msg.(*jsonrpc.Request); is {
		err = checkRequest(req, whole["params"])
	}
	return msg, whole, err
}

func checkRequest(req *jsonrpc.Request, params any) error {
	method := fold(strings.TrimFunc(req.Method, func(r rune) bool { return r <= ' ' }))
	entries, isObject := params.(object)
	switch {
	case !slices.Contains(judged, method) && method != listTools:
		return nil
	case method != req.Method:
		return fmt.Errorf("its method must be written %s", method)
	case method == listTools:
		return nil
	case !req.IsCall() || !isObject:
		return fmt.Errorf("%s needs an id, and an object as its params", method)
	}
	if _, isObject := entries["arguments"].(object); !isObject && entries["arguments"] != nil {
		return errors.New("its arguments are not an object")
	}
	if err := checkKeys(entries, "name", "arguments", "uri", "_meta", "requestState", "inputResponses"); err != nil {
		return err
	}
	return checkNested(entries["arguments"], 0)
}

// checkKeys refuses keys that a reader that ignores case would take for each other, or for a known one.
func checkKeys(entries object, known ...string) error {
	spelt := map[string]string{}
	for _, key := range slices.Concat(known, slices.Sorted(maps.Keys(entries))) {
		if other, met := spelt[fold(key)]; met && other != key {
			return fmt.Errorf("the key %.64q differs from %.64q only in case", key, other)
		}
		spelt[fold(key)] = key
	}
	return nil
}

func checkNested(v any, depth int) error {
	const deepest = 100
	items, _ := v.([]any)
	if entries, is := v.(object); is {
		if err := checkKeys(entries); err != nil {
			return err
		}
		items = slices.Collect(maps.Values(entries))
	}
	if depth > deepest {
		return fmt.Errorf("its arguments nest deeper than %d", deepest)
	}
	for _, item := range items {
		if err := checkNested(item, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// fold goes through upper case because Go's JSON also takes ſ for s.
func fold(text string) string { return strings.ToLower(strings.ToUpper(text)) }

func idOf(v any) (id jsonrpc.ID, valid bool) {
	if number, is := v.(json.Number); is {
		n, err := number.Int64()
		if err != nil || n > kernel.MaxInt || n < -kernel.MaxInt {
			return id, false
		}
		v = float64(n)
	}
	id, err := jsonrpc.MakeID(v)
	return id, err == nil && id.IsValid()
}

// salvage finds out whom to tell that a message was refused: its id, and whether it was an answer to the server.
func salvage(line []byte) (id jsonrpc.ID, answer bool) {
	in := jsontext.NewDecoder(bytes.NewBuffer(line), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if open, err := in.ReadToken(); err != nil || open.Kind() != '{' {
		return id, false
	}
	for in.PeekKind() == '"' {
		token, _ := in.ReadToken()
		key := token.String()
		answer = answer || key == "result" || key == "error"
		value, err := in.ReadValue()
		if err != nil {
			break
		}
		if key == "id" {
			id = idIn(value)
		}
	}
	if at := bytes.LastIndex(line, []byte(`,"id":`)); at >= 0 && !id.IsValid() {
		id = idIn(bytes.TrimSuffix(bytes.TrimSpace(line[at+len(`,"id":`):]), []byte("}")))
	}
	return id, answer
}

func idIn(value []byte) jsonrpc.ID {
	entries, _ := toolcall.Decode(fmt.Appendf(nil, `{"id":%s}`, value))
	id, _ := idOf(entries["id"])
	return id
}

// failure is the answer to a request that could not be served.
func failure(id jsonrpc.ID, code int64, err error) *jsonrpc.Response {
	return &jsonrpc.Response{ID: id, Error: &jsonrpc.Error{Code: code, Message: "av mcp: " + err.Error()}}
}
