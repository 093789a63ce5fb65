package reference

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/intake/policy"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// validator returns what checks a policy's text by the schema, as an editor would.
func validator(t *testing.T) func(text string) error {
	asJSON := func(v any) any {
		text, err := json.Marshal(v)
		check(t, err)
		parsed, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		check(t, err)
		return parsed
	}
	schema, err := Schema()
	check(t, err)
	compiler := jsonschema.NewCompiler()
	check(t, compiler.AddResource("policy.json", asJSON(schema)))
	compiled, err := compiler.Compile("policy.json")
	check(t, err)
	return func(text string) error {
		var tree any
		check(t, yaml.Load([]byte(text), &tree))
		return compiled.Validate(asJSON(tree))
	}
}

func load(text, file string) (kernel.Value, error) {
	return policy.Load(policy.Source{Text: []byte(text), File: file, Fallback: "/srv/app"})
}

func TestTheSchemaPassesWhatWeShip(t *testing.T) {
	t.Parallel()
	validate, policies := validator(t), map[string]string{}
	files, err := doublestar.FilepathGlob(root + "/{README.md,docs/**/*.md,examples/**/*.yaml}")
	check(t, err)
	fenced := regexp.MustCompile("(?ms)^```yaml\n(.*?)^```$")
	whole := regexp.MustCompile(`(?m)^domain: (\w+)`)
	for _, file := range files {
		text, err := os.ReadFile(file)
		check(t, err)
		if strings.HasSuffix(file, ".yaml") && whole.Match(text) {
			policies[file] = string(text)
		}
		for i, block := range fenced.FindAllStringSubmatch(string(text), -1) {
			if domain := whole.FindStringSubmatch(block[1]); domain != nil && domainlaws.Named(domain[1]) != nil {
				policies[fmt.Sprint(file, ", block ", i+1)] = block[1]
			}
		}
	}
	if len(policies) < 2*len(domainlaws.All()) {
		t.Errorf("found only %d policies", len(policies))
	}
	for _, d := range domainlaws.All() {
		for i, text := range d.DefaultTexts() {
			policies[fmt.Sprint("the defaults of ", d.Name, ", text ", i)] = "domain: " + d.Name + "\n" + text
		}
		for _, preset := range d.Presets {
			policies["the preset "+preset.Name] = "domain: " + d.Name + "\n" + preset.YAML
		}
		// What av policy show prints has every default, and the layer above.
		example := root + "/examples/" + strings.Replace(d.Name, "custom", "retrieval", 1) + "/policy.yaml"
		resolved, err := load("domain: "+d.Name+"\nextends: "+example, "")
		check(t, err)
		shown, err := policy.Show(resolved)
		check(t, err)
		policies["a layer under "+example+", as shown"] = string(shown)
	}
	for name, text := range policies {
		if err := validate(text); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestTheSchemaAndTheLoaderAgree(t *testing.T) {
	t.Parallel()
	validate := validator(t)
	for text, valid := range map[string]bool{
		"domain: vigil\nboundary:\nresource:\n  budgets:":                                         true,
		"domain: vigil\nboundary: {defaults: no, read: [~]}":                                      true,
		"domain: custom\npresets: [gdpr]\nsovereignty: {purposes: [support]}":                     true,
		"domain: custom\ntools:\n  ping:\n  pay: {args: {sum: money}}":                            true,
		"domain: flight\nbase: {min_height: 0}":                                                   true,
		"domain: vigil\nresource: {budgets: [{name: a, meter: calls, limit: 5k, window: daily}]}": true,

		"boundary: {}":                                                false,
		"domain: vigl":                                                false,
		"domain: vigil\nfrontier: {}":                                 false,
		"domain: vigil\nspatial: {}":                                  false,
		"domain: vigil\npresets: [gdpr]":                              false,
		"domain: custom\npresets: [gdrp]":                             false,
		"domain: flight\nbase: {weights_in: lb}":                      false,
		"domain: dispatch\nbase: {max_height: 400 ft}":                false,
		"domain: flight\nbase: {max_height: 400}":                     false,
		"domain: vigil\nauthority: {approval_ttl: 30}":                false,
		"domain: vigil\nshell: {risks: {defaults: false}}":            false,
		"domain: vigil\nresource: {budgets: [{name: a, limit: 500}]}": false,
	} {
		_, loaded := load(text, "")
		if checked := validate(text); (checked == nil) != valid || (loaded == nil) != valid {
			t.Errorf("%s\nshould be valid: %v\nthe schema says: %v\nthe loader says: %v", text, valid, checked, loaded)
		}
	}
}

// sample returns a value for a Shape, in YAML, with the keys that a list's item must have.
func sample(s *kernel.Shape, keys []*key) string {
	switch {
	case s.Type == kernel.ListType:
		return "[" + sample(s.Item, keys) + "]"
	case s.Item != nil:
		return "{a: " + sample(s.Item, keys) + "}"
	case s.Type == kernel.MapType:
		return "{" + required(keys, nil) + "}"
	case s.Choices != nil:
		return s.Choices[0]
	}
	return formOf(s).example
}

func required(keys []*key, except *key) (entries string) {
	for _, k := range keys {
		if k.Required && k != except {
			entries += k.Name + ": " + sample(&k.Shape, k.keys) + ", "
		}
	}
	return entries
}

// policyWith returns a policy that has a value at the end of a way of keys.
func policyWith(d *kernel.Domain, way []*key, value string) string {
	for i, k := range slices.Backward(way[:len(way)-1]) {
		steps := strings.NewReplacer("[]", "[", ".*", "{a: ").Replace(steps(&k.Shape))
		value = steps + "{" + required(k.keys, way[i+1]) + way[i+1].Name + ": " + value + "}"
		for _, opened := range slices.Backward([]byte(steps)) {
			value += map[byte]string{'[': "]", '{': "}"}[opened]
		}
	}
	return "domain: " + d.Name + "\n" + way[0].Name + ": " + value
}

// The loader names a key with a colon after it where it cannot read the value. It then never comes to what one key asks of another.
func TestEachSortOfKeyIsReadAlikeByBoth(t *testing.T) {
	t.Parallel()
	validate, tried := validator(t), map[string]bool{}
	eachKey(t, func(d *kernel.Domain, way []*key) {
		k := way[len(way)-1]
		s := &k.Shape
		sort := fmt.Sprint(s.Type, s.Form, s.Item == nil, s.Choices == nil, s.Refers, s.Short != "")
		if tried[sort] || pageOf(d, way[0].Name) == topPage || s.Form == kernel.PolicyForm {
			return
		}
		tried[sort] = true
		wrong := []string{"{unheard_of: [[1]]}", "[[[1]]]"}
		if s.Type != kernel.StringType && s.Form != kernel.OperandForm && s.Short == "" || s.Choices != nil {
			wrong = append(wrong, "word")
		}
		unread := regexp.MustCompile(`[ .]` + k.Name + `(\.\w+)*: `)
		for i, value := range append([]string{sample(s, k.keys)}, wrong...) {
			text := policyWith(d, way, value)
			_, loaded := load(text, "")
			if checked := validate(text); (checked != nil) != (i > 0) || unread.MatchString(fmt.Sprint(loaded)) != (i > 0) {
				t.Errorf("%s\nshould be read: %v\nthe schema says: %v\nthe loader says: %v", text, i == 0, checked, loaded)
			}
		}
	})
}

func TestADomainLawOfYourOwnIsDescribed(t *testing.T) {
	own := &kernel.Law{Part: kernel.Part{
		Name:     "quiet",
		Section:  kernel.Record(kernel.Optional("from", kernel.Duration), kernel.Optional("until", kernel.Duration)),
		Meanings: [][2]string{{"quiet.until", "When it ends"}},
	}}
	keys, err := keysOf(&kernel.Domain{Name: "office", Laws: []*kernel.Law{laws.Spatial, own}, Defaults: "quiet: {from: 2h}"})
	check(t, err)
	var got []string
	for _, k := range keys[slices.IndexFunc(keys, func(k *key) bool { return k.Name == "quiet" })].keys {
		got = append(got, describe(k))
	}
	// Spatial's meaning for any key named "from" is not for this one.
	want := []string{"Type: duration, such as 30m. Default: 2h.", "When it ends. Type: duration, such as 30m."}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
