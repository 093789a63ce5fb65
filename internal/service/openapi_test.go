package service

import (
	"bytes"
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"
)

// described is openapi.yaml, with a router over its operations.
type described struct {
	paths    map[string]map[string]operation
	mux      *http.ServeMux
	mu       sync.Mutex
	compiler *jsonschema.Compiler
}

type operation struct {
	Security    *[]map[string][]string
	Parameters  []struct{ Name, In string }
	RequestBody *struct{}
	Responses   map[string]struct {
		Ref     string `json:"$ref"`
		Content map[string]any
	}
}

var description = sync.OnceValue(func() *described {
	var document any
	if err := yaml.Unmarshal(openAPI, &document); err != nil {
		panic(err)
	}
	text, _ := json.Marshal(document)
	var parsed struct {
		Paths map[string]map[string]operation
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil || json.Unmarshal(text, &parsed) != nil {
		panic(err)
	}
	d := &described{paths: parsed.Paths, mux: http.NewServeMux(), compiler: jsonschema.NewCompiler()}
	d.compiler.AssertFormat()
	if err := d.compiler.AddResource("openapi.json", document); err != nil {
		panic(err)
	}
	for path, methods := range d.paths {
		for method := range methods {
			d.mux.Handle(strings.ToUpper(method)+" "+path, http.NotFoundHandler())
		}
	}
	return d
})

var pointer = strings.NewReplacer("/", "~1", "{", "%7B", "}", "%7D").Replace

func (d *described) validate(at, media, text string) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	schema, err := d.compiler.Compile("openapi.json" + at + "/content/" + pointer(media) + "/schema")
	if err != nil {
		return err
	}
	if !strings.HasSuffix(media, "json") {
		return schema.Validate(text)
	}
	v, err := jsonschema.UnmarshalJSON(strings.NewReader(strings.TrimPrefix(text, "\ufeff")))
	if err != nil {
		return err
	}
	return schema.Validate(v)
}

// conforms holds every exchange of these tests to openapi.yaml.
func conforms(r reply, sent string) error {
	d := description()
	_, pattern := d.mux.Handler(r.Request)
	method, path, _ := strings.Cut(pattern, " ")
	op, known := d.paths[path][strings.ToLower(method)]
	if !known {
		return fmt.Errorf("%s is not described", r.Request.URL)
	}
	at := "#/paths/" + pointer(path) + "/" + strings.ToLower(method)
	for name := range r.Request.URL.Query() {
		if !slices.Contains(op.Parameters, struct{ Name, In string }{name, "query"}) {
			return fmt.Errorf("%s: the parameter %s is not described", pattern, name)
		}
	}
	// What is accepted whole must be described. A batch may hold items that are refused.
	if r.StatusCode == http.StatusOK && sent != "" && !strings.Contains(r.text, `"error"`) {
		if err := d.validate(at+"/requestBody", "application/json", sent); err != nil {
			return fmt.Errorf("%s: the request: %w", pattern, err)
		}
	}
	status := "default"
	if r.StatusCode == http.StatusOK {
		status = "200"
	}
	if at += "/responses/" + status; op.Responses[status].Ref != "" {
		at = op.Responses[status].Ref
	}
	media, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	texts := []string{r.text}
	if media == "application/x-ndjson" {
		texts = slices.Collect(strings.Lines(r.text))
	}
	for _, text := range texts {
		if err := d.validate(at, media, text); err != nil {
			return fmt.Errorf("%s answered %d with %.400s: %w", pattern, r.StatusCode, text, err)
		}
	}
	return nil
}

func TestOpenAPIHasEveryRouteAndWhoMayCallIt(t *testing.T) {
	who := map[access]string{anyone: "anyone", proposer: "a token", holder: "a token", reader: "[map[token:[steward]] map[token:[auditor]]]"}
	who[watcher] = who[reader]
	served, described := map[string]string{}, map[string]string{}
	for _, rt := range public {
		served[rt.pattern] = who[rt.access]
	}
	for path, methods := range description().paths {
		for method, op := range methods {
			switch pattern := strings.ToUpper(method) + " " + path; {
			case op.Security == nil:
				described[pattern] = "a token"
			case len(*op.Security) == 0:
				described[pattern] = "anyone"
			default:
				described[pattern] = fmt.Sprint(*op.Security)
			}
		}
	}
	if diff := cmp.Diff(served, described); diff != "" {
		t.Error(diff)
	}
}

func TestOpenAPICanRefuseAnAnswer(t *testing.T) {
	s := serve(t)
	good := s.decide(s.token("a"), spend("x", 1))
	for _, edit := range [][2]string{{`"seq"`, `"number"`}, {`"allow"`, `"permit"`}, {`{"seq"`, `{"extra":1,"seq"`}} {
		bad := good
		if bad.text = strings.Replace(good.text, edit[0], edit[1], 1); conforms(bad, "") == nil {
			t.Errorf("%s passes", bad.text)
		}
	}
}
