package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/cedar-policy/cedar-go"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"

	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/intake/policy"
	"github.com/agentvector/agentvector/kernel"
)

// vigil is the whole Domain Law: every module and Law is asked, the governor's
// rules stay, and a denial carries its Verdicts. With defaults it also keeps
// Vigil's own lists, which the peers are not given.
func vigil(defaults bool) engine {
	return func(r rules, paths []string) func(int) bool {
		protect := append([]string{}, r.dirs...)
		for _, ending := range r.endings {
			protect = append(protect, "**/*"+ending)
		}
		text := fmt.Sprintf("domain: vigil\nboundary: {defaults: %t, write: [/ws], protect: %s, secrets: []}\nfilesystem: {defaults: %[1]t, runs_later: []}",
			defaults, must(json.Marshal(protect)))
		resolved := must(policy.Load(policy.Source{Text: []byte(text), Workspace: "/ws"}))
		state := must(kernel.NewState(domainlaws.Vigil).Apply([]kernel.Change{{Key: kernel.PolicyKey, Value: resolved}}))
		in := must(intake.New(resolved))
		var actions []kernel.Action
		for _, path := range paths {
			actions = append(actions, must(in.Prepare(ctx, intake.Proposal{Actor: "agent", Kind: "file.write", Args: map[string]any{"path": path}})).Action)
		}
		return func(i int) bool {
			t, rejection := kernel.Reduce(state, actions[i])
			return rejection == nil && t.Decision == kernel.Allow
		}
	}
}

// opa uses a prepared query on parsed input, and the built-ins that its rule index covers.
func opa(r rules, paths []string) func(int) bool {
	query := must(rego.New(rego.Query("data.av.allow"), rego.Module("av.rego", fmt.Sprintf(`package av
default allow := false
allow if {
	input.kind == "file.write"
	startswith(input.path, "/ws/")
	not protected
}
protected if strings.any_prefix_match(input.path, %s)
protected if strings.any_suffix_match(input.path, %s)
`, must(json.Marshal(r.dirs)), must(json.Marshal(r.endings))))).PrepareForEval(ctx))
	var inputs []rego.EvalOption
	for _, path := range paths {
		inputs = append(inputs, rego.EvalParsedInput(must(ast.InterfaceToValue(map[string]any{"kind": "file.write", "path": path}))))
	}
	return func(i int) bool { return must(query.Eval(ctx, inputs[i])).Allowed() }
}

// cedarGo uses one forbid with all the patterns, which is faster than one for each.
func cedarGo(r rules, paths []string) func(int) bool {
	var terms []string
	for i := range r.dirs {
		terms = append(terms, fmt.Sprintf(`context.path like "%s*"`, r.dirs[i]), fmt.Sprintf(`context.path like "*%s"`, r.endings[i]))
	}
	policies := must(cedar.NewPolicySetFromBytes("av.cedar", fmt.Appendf(nil, `
permit (principal, action == Action::"file.write", resource) when { context.path like "/ws/*" };
forbid (principal, action, resource) when { %s };`, strings.Join(terms, " || "))))
	var requests []cedar.Request
	for _, path := range paths {
		requests = append(requests, cedar.Request{
			Principal: cedar.NewEntityUID("Agent", "agent"), Action: cedar.NewEntityUID("Action", "file.write"),
			Resource: cedar.NewEntityUID("Host", "local"), Context: cedar.NewRecord(cedar.RecordMap{"path": cedar.String(path)}),
		})
	}
	entities := cedar.EntityMap{}
	return func(i int) bool {
		decision, _ := cedar.Authorize(policies, entities, requests[i])
		return decision == cedar.Allow
	}
}
