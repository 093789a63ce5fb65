package shell

import (
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestTableLoads(t *testing.T) {
	table, err := loadTable()
	check(t, err)
	for name, load := range table.programs {
		programs, err := load()
		if check(t, err); programs[name] == nil {
			t.Errorf("%s begins a line, but is no program", name)
		}
		for other := range programs {
			if table.programs[other] == nil {
				t.Fatalf("%s is not found without decoding its file", other)
			}
		}
		if name != strings.ToLower(name) {
			t.Errorf("%s can never be found, since names are looked up in lower case", name)
		}
	}
	for _, owner := range table.arguments {
		if table.find(strings.Fields(owner)[0]) == nil {
			t.Errorf("%q is no known command", owner)
		}
	}
}

func TestEveryWordIsUsedAndDocumented(t *testing.T) {
	var text strings.Builder
	check(t, fs.WalkDir(tableFiles, ".", func(name string, _ fs.DirEntry, err error) error {
		data, _ := fs.ReadFile(tableFiles, name)
		text.Write(data)
		return err
	}))
	manual, err := os.ReadFile("../../../docs/shell-table.md")
	check(t, err)
	for _, word := range slices.Concat(slices.Collect(maps.Keys(roles)), marks) {
		if !regexp.MustCompile(`[ "]` + word + `\b`).MatchString(text.String()) {
			t.Errorf("no entry uses %s", word)
		}
		if !strings.Contains(string(manual), "`"+word+"`") {
			t.Errorf("docs/shell-table.md does not explain %s", word)
		}
	}
	for name := range handlers {
		if !strings.Contains(text.String(), "handler: "+name) {
			t.Errorf("no entry uses the handler %s", name)
		}
	}
}

func TestBadTableIsRefused(t *testing.T) {
	for entry, want := range map[string]string{
		"a: {operand: read}":                   "operand",
		"a: {operands: reed}":                  `unknown effect "reed"`,
		"a: {operands: 'read..., write...'}":   "only one operand may repeat",
		"a: {does: read}":                      "needs a value",
		"a: {flags: {o: write}}":               "lacks its dash",
		"a: {flags: {-o: write, -o -p: read}}": "is repeated",
		"a: {handler: none}":                   "unknown handler",
		"a: {prints: much}":                    "unknown output",
		"a: {syntax: odd}":                     "unknown syntax",
		"a: {commands: {b: {does: odd}}}":      `a: b: unknown effect "odd"`,
		"a: {}\nb a: {}":                       "described twice",
		"a:":                                   "no entry",
	} {
		table, err := readTable(fstest.MapFS{"table/programs/x.yaml": {Data: []byte(entry)}, "table/settings.yaml": {Data: []byte("{}")}})
		if err == nil {
			_, err = table.programs["a"]()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", entry, err, want)
		}
	}
}
