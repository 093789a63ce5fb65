package agentvector_test

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// stated has, by how a row of docs/limits.md begins, the constants whose values it gives.
var stated = map[string]string{
	"A policy, or":               "internal/intake/policy:MaxSize",
	"A policy's layers":          "internal/intake/policy:maxLayers internal/intake/paths:MaxLength",
	"A case":                     "cmd/internal/cases:maxSteps",
	"A release, a world":         "internal/intake:maxDocument internal/intake:maxEntries",
	"A release's weather":        "internal/intake/weather:maxMessages",
	"Nesting in YAML":            "internal/intake/textfile:maxDepth",
	"A plan, a manuscript":       "cmd/internal/cli:maxText internal/intake/prose:maxManuscript",
	"A plan's parts":             "internal/intake/plan:MaxItems,maxHavens internal/intake/plan:maxValues",
	"A manuscript's":             "internal/intake/prose:maxParts",
	"A telemetry log":            "cmd/internal/av/flightcmd:maxLog",
	"Crew history":               "internal/intake/roster:maxFile,maxRow,maxTitle",
	"A registry":                 "internal/intake/agentfile:maxSize,maxAgents,maxValues",
	"A fixture file":             "fixtures:maxLine fixtures:maxUnpacked",
	"A TLS":                      "internal/service:maxPEM",
	"A host's settings":          "cmd/internal/install:maxFile",
	"A bundle's frame":           "replay:maxFrame,maxMarkFrame",
	"A line":                     "internal/intake:MaxLine kernel:MaxDepth internal/intake:maxTokens",
	"An argument":                "internal/intake:MaxText",
	"A map":                      "internal/intake:maxEntries",
	"A path":                     "internal/intake/paths:MaxLength,maxLinks",
	"A glob":                     "internal/intake:maxAlternatives,maxStars",
	"An actor":                   "kernel:MaxName internal/intake:maxID",
	"Labels":                     "internal/intake:maxLabels kernel:MaxName",
	"What intake finds for one":  "internal/intake:maxFound",
	"Entries searched":           "internal/intake:maxVisited",
	"A command":                  "internal/intake/shell:maxCommand",
	"Nesting of blocks":          "internal/intake/shell:maxNesting",
	"Words in":                   "internal/intake/shell:maxWords",
	"Commands,":                  "internal/intake/shell:maxEffects",
	"Steps of":                   "internal/intake/shell:maxSteps",
	"Names looked":               "internal/intake/shell:maxDiskEntries",
	"Bytes read":                 "internal/intake/shell:maxFileBytes",
	"Names in Git":               "internal/intake/shell:maxTracked",
	"Ways through":               "internal/intake/shell:maxStates",
	"Matches of":                 "internal/intake/shell:maxMatches",
	"A hook's payload":           "cmd/internal/hooks/relay:MaxPayload cmd/internal/hooks:maxActions",
	"The JSON of":                "cmd/internal/toolcall:maxValues,maxDepth",
	"One Event's":                "kernel:MaxEntries",
	"MCP requests":               "cmd/internal/mcpproxy:maxOpen",
	"A request's body":           ".:maxBody",
	"A batch":                    "internal/service:maxBatch",
	"What intake finds for them": "internal/service:maxFound",
	"Requests under way":         "internal/service:maxRequests",
	"Their bodies":               "internal/service:smallBody,maxBytes",
	"Connections":                "internal/service:maxConns",
}

func TestTheStatedLimitsAreTheConstants(t *testing.T) {
	page, err := os.ReadFile("docs/limits.md")
	if err != nil {
		t.Fatal(err)
	}
	figure := regexp.MustCompile(`\d+(,\d{3})*( [KMG]iB)?`)
	for start, places := range stated {
		row := regexp.MustCompile(`(?m)^\| ` + regexp.QuoteMeta(start) + `.*`).FindString(string(page))
		for place := range strings.FieldsSeq(places) {
			dir, names, _ := strings.Cut(place, ":")
			for name := range strings.SplitSeq(names, ",") {
				if want := spelt(constantIn(t, dir, name)); !slices.Contains(figure.FindAllString(row, -1), want) {
					t.Errorf("%s in %s is %s, and the row %q is %q", name, dir, want, start, row)
				}
			}
		}
	}
}

// constantIn reads the source, since most limits are not exported.
func constantIn(t *testing.T, dir, name string) int64 {
	declared := regexp.MustCompile(`(?m)^(?:const |\t)` + name + ` += ([^/\n]+)`)
	files, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	for _, file := range files {
		code, _ := os.ReadFile(file)
		if m := declared.FindSubmatch(code); m != nil && !strings.HasSuffix(file, "_test.go") {
			if v, err := types.Eval(token.NewFileSet(), nil, token.NoPos, string(m[1])); err == nil {
				n, _ := constant.Int64Val(v.Value)
				return n
			}
		}
	}
	t.Fatalf("%s has no constant %s that is written as a number", dir, name)
	return 0
}

func spelt(n int64) string {
	for i, unit := range []string{"GiB", "MiB", "KiB"} {
		if size := int64(1) << (30 - 10*i); n >= 16<<10 && n%size == 0 {
			return fmt.Sprint(n/size, " ", unit)
		}
	}
	return message.NewPrinter(language.English).Sprint(n)
}
