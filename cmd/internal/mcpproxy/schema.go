package mcpproxy

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/cmd/internal/toolcall"
	"github.com/agentvector/agentvector/internal/intake/redact"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/tools"
)

// argument is a draft's declaration of one property of an input schema.
type argument struct {
	of, access     string
	list, optional bool
	choices        []string
	// opaque is set if it may hold a command or a path that the boundary is not shown.
	opaque bool
}

func (a argument) String() string {
	fields := []string{"type: " + a.of}
	if a.access != "" {
		fields = append(fields, "access: "+a.access)
	}
	if a.choices != nil {
		fields = append(fields, "choices: ["+strings.Join(a.choices, ", ")+"]")
	}
	if a.list {
		fields = append(fields, "list: true")
	}
	if a.optional {
		fields = append(fields, "optional: true")
	}
	if len(fields) == 1 {
		return a.of
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

// argumentOf guesses a declaration. The tool's paths are on this machine if it is local, and it may change them if it changes.
func argumentOf(tool, name string, schema any, local, changes bool) argument {
	a := argument{of: "text"}
	var of string
	of, schema, a.optional = typeOf(schema)
	if items, _, nullable := typeOf(get[any](schema, "items")); of == "array" && !nullable && items != "" && items != "object" && items != "array" {
		a.list = true
		of, schema, _ = typeOf(get[any](schema, "items"))
	}
	format := get[string](schema, "format")
	moves := toolcall.Has(tool, "move rename copy mv cp") && toolcall.Has(tool, "file files dir directory folder path mv cp")
	from := toolcall.Has(name, "source src from old")
	changes = changes || toolcall.IsOutput(name)
	isPath := toolcall.IsPath(name) || strings.HasSuffix(format, "path") || moves && (from || toolcall.Has(name, "destination dest dst target to new"))
	least, _ := get[json.Number](schema, "minimum").Float64()
	switch {
	case of == "boolean":
		a.of = "bool"
	case of == "integer" && get[any](schema, "minimum") != nil && least >= 0:
		a.of = "count"
	case of == "integer" || of == "number":
		if !toolcall.Has(name, "id ids time timestamp at since until before after") { // which outgrow the type number
			a.of = "number"
		}
	case of != "string":
		a.opaque = isPath || hides(name, schema)
	case get[[]any](schema, "enum") != nil:
		a.choices = choices(name, get[[]any](schema, "enum"))
	case toolcall.IsURL(name) && !toolcall.Has(name, "endpoint") || format == "url" || format == "uri" && !toolcall.Has(name, "uri"):
		a.of = tools.URLType
	case isPath && local:
		a.of, a.access = tools.PathType, accessOf(tool, from, changes)
	case toolcall.Has(name, "content contents data blob") && len(toolcall.Words(name)) == 1:
		a.of = "content"
	default:
		a.opaque = toolcall.IsCommand(name) || local && toolcall.Has(name, "uri cwd source src target")
	}
	// A list that is required may still be empty.
	a.optional = a.optional || a.list && a.access == "" && a.of != tools.URLType
	return a
}

func accessOf(tool string, source, changes bool) string {
	switch {
	case !changes && toolcall.Has(tool, "list ls tree stat info"):
		return "list"
	case !changes, source && toolcall.Has(tool, "copy cp"):
		return "read"
	case toolcall.Has(tool, "delete remove rm rmdir unlink"), source && toolcall.Has(tool, "move rename mv"):
		return "delete"
	}
	return "write"
}

func choiceOf(schema any) []any {
	return slices.Concat(get[[]any](schema, "anyOf"), get[[]any](schema, "oneOf"))
}

// typeOf returns a schema's one type besides null, or "", and the part of the schema that describes it.
func typeOf(schema any) (of string, part any, nullable bool) {
	var types []string
	part = schema
	options := choiceOf(schema)
	if options == nil {
		options = []any{schema}
	}
	for _, option := range options {
		names := get[[]any](option, "type")
		if names == nil {
			names = []any{get[any](option, "type")}
		}
		for _, name := range names {
			if name == "null" {
				nullable = true
			} else {
				types, part = append(types, get[string](name)), option
			}
		}
	}
	if len(types) != 1 {
		return "", schema, nullable
	}
	return types[0], part, nullable
}

// hides reports whether a nested schema has, or may have, a path, a URL or a command in it.
func hides(key string, schema any) bool {
	if toolcall.IsPath(key) || toolcall.IsURL(key) || toolcall.IsCommand(key) || key == "$ref" {
		return true
	}
	for key, entry := range get[object](schema) {
		if hides(key, entry) {
			return true
		}
	}
	return slices.ContainsFunc(get[[]any](schema), func(item any) bool { return hides("", item) })
}

// choices returns an enum as a policy writes it, or nil if a policy cannot hold it.
func choices(name string, enum []any) (all []string) {
	const most = 256
	for _, item := range enum {
		text := get[string](item)
		if item == nil {
			continue
		}
		if len(enum) > most || redact.Labels(name) || !kernel.ValidName(text) || redact.InName(text) {
			return nil
		}
		all = append(all, scalar(text))
	}
	return all
}
