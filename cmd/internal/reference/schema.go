package reference

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"

	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/intake/units"
	"github.com/agentvector/agentvector/kernel"
)

type object = map[string]any

// Schema returns a JSON Schema of the policies of every Domain Law, registered ones
// included. It is of draft 7, which editors know best. It checks keys and types, and
// leaves units, and whatever one key asks of another, to the loader.
func Schema() (map[string]any, error) {
	var names []string
	var cases []object
	definitions := object{}
	for _, d := range domainlaws.All() {
		keys, err := keysOf(d)
		if err != nil {
			return nil, err
		}
		for _, k := range keys {
			if k.Shape.Fields != nil {
				k.keys = append(k.keys, defaultsKey())
			}
		}
		definitions[d.Name] = place{domain: d.Name}.record(keys)
		names = append(names, d.Name)
		cases = append(cases, object{
			"if":   object{"properties": object{"domain": object{"const": d.Name}}, "required": []string{"domain"}},
			"then": place{domain: d.Name}.policy(),
		})
	}
	return object{
		"$schema":     "http://json-schema.org/draft-07/schema#",
		"$comment":    "A policy of AgentVector, as av policy schema describes it",
		"type":        "object",
		"required":    []string{"domain"},
		"properties":  object{"domain": object{"description": topMeanings.find("domain")[1], "enum": names}},
		"allOf":       cases,
		"definitions": definitions,
	}, nil
}

// place is where in a policy a value stands.
type place struct {
	domain string
	// inList is set where no default, preset or layer can supply a key that is required.
	inList bool
}

func (at place) policy() object { return object{"$ref": "#/definitions/" + at.domain} }

func (at place) record(keys []*key) object {
	properties, required := object{}, []string{}
	for _, k := range keys {
		schema := orBlank(at.value(&k.Shape, k.keys))
		schema["description"] = describe(k)
		if k.usual != nil && k.usual.Kind == yaml.ScalarNode {
			schema["default"] = k.usual.Value
			if raw := jsontext.Value(k.usual.Value); raw.IsValid() {
				schema["default"] = raw
			}
		}
		if properties[k.Name] = schema; k.Required && at.inList {
			required = append(required, k.Name)
		}
	}
	return object{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}

// orBlank also admits a key with nothing under it, as when all of that is commented out.
func orBlank(schema object) object {
	if only, ok := schema["type"].(string); ok && (only == "object" || only == "array") {
		schema["type"] = []string{only, "null"}
	}
	return schema
}

func (at place) value(s *kernel.Shape, keys []*key) object {
	switch {
	case s.Form == kernel.PolicyForm:
		return object{"allOf": []object{at.policy()}}
	case s.Type == kernel.ListType:
		at.inList = true
		return object{"type": "array", "items": at.value(s.Item, keys)}
	case s.Item != nil:
		return object{"type": "object", "additionalProperties": orBlank(at.value(s.Item, keys))}
	case s.Form == kernel.TableForm:
		return anyOf(at.record(keys), object{"type": "string", "pattern": `\n`})
	case s.Short != "":
		short, _ := s.Entry(s.Short)
		return anyOf(at.record(keys), scalar(short))
	case s.Type == kernel.MapType:
		return at.record(keys)
	}
	return scalar(s)
}

// scalar admits what an editor's YAML makes of each way to write a value. The loader takes the text as it was typed.
func scalar(s *kernel.Shape) object {
	// Validators ignore the messages, and editors show them in place of their own.
	hint := "Expected this type: " + formOf(s).noun + ", such as " + formOf(s).example
	quantity := object{"type": "string", "pattern": "[0-9]", "errorMessage": hint, "patternErrorMessage": hint}
	switch {
	case s.Choices != nil:
		return object{"enum": s.Choices}
	case s.Form == kernel.WindowForm:
		return anyOf(object{"enum": strings.Fields("total minute hour day week month hourly daily weekly monthly")}, quantity)
	case s.Type == kernel.BoolType:
		return anyOf(object{"type": "boolean"}, object{"type": "string", "pattern": "^(yes|no|on|off)$"})
	case s.Type == kernel.IntType:
		if s.Refers {
			quantity["pattern"] = `[0-9]|^args\.`
		}
		if _, err := units.Read(s.Form, "1", ""); err == nil { // it needs no unit
			quantity["type"] = []string{"number", "string"}
		} else if _, err := units.Read(s.Form, "0", ""); err == nil {
			return anyOf(quantity, object{"const": 0})
		}
		return quantity
	case s.Form == kernel.ScopeForm, s.Form == kernel.GuardForm, s.Form == kernel.PathForm:
		return object{"type": []string{"string", "number", "null"}} // YAML takes ~ for null
	case s.Type == kernel.Absent, s.Form == kernel.Plain:
		return object{"type": []string{"string", "number", "boolean"}}
	}
	return object{"type": []string{"string", "number"}}
}

func anyOf(schemas ...object) object { return object{"anyOf": schemas} }

// describe returns what an editor shows for a key: its meaning, its type and its default.
func describe(k *key) string {
	var about []string
	if k.meaning != "" {
		about = append(about, strings.TrimSuffix(k.meaning, ".")+".")
	}
	if k.keys == nil {
		kind := "Type: " + typeOf(&k.Shape, false)
		if f := formOf(&k.Shape); k.Shape.Type == kernel.IntType && f != count {
			kind += ", such as " + f.example
		}
		about = append(about, kind+".")
	}
	if usual := defaultOf(k); usual != "" {
		about = append(about, "Default: "+usual+".")
	}
	return strings.ReplaceAll(strings.Join(about, " "), "`", "")
}
