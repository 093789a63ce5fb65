package domainlaws_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/kernel"
)

func audited(events ...kernel.Event) (tables []kernel.Table, rows []string) {
	audit := domainlaws.Vigil.Audit()
	for i, e := range events {
		e.Action.Seq = int64(i + 1)
		audit.See(&e)
	}
	tables = audit.Tables()
	for _, table := range tables {
		for _, r := range table.Rows {
			rows = append(rows, fmt.Sprintf("%s: %s, %s, %s/%s/%s, %d %d", table.Title, r[0].Text, r[1].Text, r[2].Text, r[3].Text, r[4].Text, r[5].Event, r[6].Event))
		}
	}
	return tables, rows
}

func ran(d kernel.Decision, cause, command, found string) kernel.Event {
	return kernel.Event{
		Action:   kernel.Action{Kind: "shell.exec", Args: kernel.Map("command", command), Found: parse("%s", found)},
		Verdicts: []kernel.Verdict{{Decision: d, Params: kernel.Map("cause", cause)}},
	}
}

func TestVigilsAuditListsWhatWasAskedOfTheWorld(t *testing.T) {
	_, got := audited(
		ran(kernel.Allow, "", "rm -rf a a", `{"commands":[{"hazards":[{"kind":"destroy"}]}],"paths":[{"op":"delete","path":"/a"},{"op":"delete","path":"/a"}]}`),
		ran(kernel.Escalate, "shell.rule", "release", `{}`),
		ran(kernel.Allow, "", "release", `{}`),
		ran(kernel.Allow, "shell.workspace_code", "go test", `{"paths":[{"op":"read","path":"/b"}],"hosts":[{"host":"go.dev"}]}`),
		ran(kernel.Deny, "", "curl", `{"hosts":[{"host":"go.dev","send":true}]}`),
		kernel.Event{Erased: &kernel.Erasure{By: 7}, Verdicts: []kernel.Verdict{kernel.Allowed}},
	)
	want := []string{
		"Risky commands: release, matches a rule in shell.commands, 1/1/0, 3 3",
		"Risky commands: rm -rf a a, can destroy work, 1/0/0, 1 1",
		"Files changed: /a, delete, 1/0/0, 1 1",
		"Hosts contacted: go.dev, fetch, 1/0/0, 4 4",
		"Hosts contacted: go.dev, send data, 0/0/1, 0 5",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestVigilsAuditSaysWhatItLeavesOut(t *testing.T) {
	for hosts, want := range map[int]string{100: "at the top.", 101: "100 of 101.", 4096: "100 of 4096.", 4097: "may be too low."} {
		events := []kernel.Event{ran(kernel.Allow, "", "", `{"hosts":[{"host":"reached"}]}`)}
		for i := range hosts - 1 {
			events = append(events, ran(kernel.Deny, "", "", fmt.Sprintf(`{"hosts":[{"host":"h%d"}]}`, i)))
		}
		// No flood of denials pushes out what was allowed.
		if tables, rows := audited(events...); len(rows) != 100 || !strings.Contains(rows[0], "reached") || !strings.HasSuffix(tables[2].Note, want) {
			t.Errorf("of %d hosts it lists %d, first %q, and notes %q", hosts, len(rows), rows[0], tables[2].Note)
		}
	}
}
