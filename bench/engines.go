package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/ext"
	"github.com/cedar-policy/cedar-go"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/metrics"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage/inmem"

	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/intake/policy"
	"github.com/agentvector/agentvector/kernel"
)

// form is one way to give an engine the rules. It compiles them, and returns what
// builds the input for a path. Only the function that this returns is timed.
type form struct {
	name    string
	compile func(rules) func(path string) (allowed func() bool)
}

// peers are timed in whichever of their forms is the fastest at each size. In the
// form "sets", the policy's author has cut the path up, and indexed the rules by hand.
var peers = []struct {
	name  string
	lead  float64 // how many times as fast Reduce should be
	forms []form
}{
	{"OPA", 15, []form{{"regex", opa(regoRegex)}, {"sets", opa(regoSets)}}},
	{"cedar-go", 1, []form{{"like", cedarGo}}},
	{"cel-go", 1, []form{{"terms", celGo(celTerms)}, {"regex", celGo(celRegex)}, {"sets", celGo(celSets)}}},
}

func list(items []string) string { return string(must(json.Marshal(items))) }

func anyOf(terms ...[]string) string { return strings.Join(slices.Concat(terms...), " || ") }

func (r rules) innerRegex() string { return "^/ws/[^/]+/(?:" + strings.Join(r.inner, "|") + ")/" }

func (r rules) keysRegex() string { return "/(?:" + strings.Join(r.keys, "|") + ")-[^/]*$" }

// vigil is the whole Domain Law: every module and Law is asked, the governor's
// rules stay, and a denial carries its Verdicts. With defaults it also keeps
// Vigil's own lists, which the peers are not given.
func vigil(defaults bool) form {
	return form{"Reduce", func(r rules) func(string) func() bool {
		protect := slices.Concat(each("/ws/%s/**", r.dirs), each("**/*.%s", r.endings), each("/ws/*/%s/**", r.inner), each("/ws/**/%s-*.pem", r.keys))
		secrets := "secrets: []"
		if defaults {
			secrets = `not_secrets: ["**/*.pem"]` // or Vigil's own list would deny every one
		}
		text := fmt.Sprintf("domain: vigil\nboundary: {defaults: %t, write: [/ws], protect: %s, %s}\nfilesystem: {defaults: %[1]t, runs_later: []}",
			defaults, list(protect), secrets)
		resolved := must(policy.Load(policy.Source{Text: []byte(text), Workspace: "/ws"}))
		state := must(kernel.NewState(domainlaws.Vigil).Apply([]kernel.Change{{Key: kernel.PolicyKey, Value: resolved}}))
		in := must(intake.New(resolved))
		return func(path string) func() bool {
			action := must(in.Prepare(ctx, intake.Proposal{Actor: "agent", Kind: "file.write", Args: map[string]any{"path": path}})).Action
			return func() bool {
				t, rejection := kernel.Reduce(state, action)
				return rejection == nil && t.Decision == kernel.Allow
			}
		}
	}}
}

// opa uses a prepared query on parsed input, with one transaction and no metrics. Its
// rule index covers beginnings and endings. It does not cover a glob with **.
func opa(globs func(rules) string) func(rules) func(string) func() bool {
	return func(r rules) func(string) func() bool {
		store := inmem.New()
		query := must(rego.New(rego.Store(store), rego.Query("data.av.allow"), rego.Module("av.rego", fmt.Sprintf(`package av
allow if {
	input.kind == "file.write"
	startswith(input.path, "/ws/")
	not protected
}
protected if strings.any_prefix_match(input.path, %s)
protected if strings.any_suffix_match(input.path, %s)
%s`, list(each("/ws/%s/", r.dirs)), list(each(".%s", r.endings)), globs(r)))).PrepareForEval(ctx))
		txn := must(store.NewTransaction(ctx))
		return func(path string) func() bool {
			input := must(ast.InterfaceToValue(map[string]any{"kind": "file.write", "path": path}))
			options := []rego.EvalOption{rego.EvalParsedInput(input), rego.EvalTransaction(txn), rego.EvalMetrics(metrics.NoOp())}
			return func() bool { return must(query.Eval(ctx, options...)).Allowed() }
		}
	}
}

func regoRegex(r rules) string {
	return fmt.Sprintf(`protected if regex.match(%q, input.path)
protected if {
	endswith(input.path, ".pem")
	regex.match(%q, input.path)
}`, r.innerRegex(), r.keysRegex())
}

func regoSets(r rules) string {
	return fmt.Sprintf(`protected if split(input.path, "/")[3] in {%s}
protected if {
	endswith(input.path, ".pem")
	parts := split(input.path, "/")
	split(parts[count(parts) - 1], "-")[0] in {%s}
}`, strings.Join(each("%q", r.inner), ","), strings.Join(each("%q", r.keys), ","))
}

// cedarGo uses one forbid with all the patterns, which is faster than one for each.
// Cedar cannot cut a string up, and its * also matches a slash, so the globs are
// only near enough to answer these questions.
func cedarGo(r rules) func(string) func() bool {
	policies := must(cedar.NewPolicySetFromBytes("av.cedar", fmt.Appendf(nil, `
permit (principal, action == Action::"file.write", resource) when { context.path like "/ws/*" };
forbid (principal, action, resource) when { %s || (context.path like "*.pem" && (%s)) };`,
		anyOf(each(`context.path like "/ws/%s/*"`, r.dirs), each(`context.path like "*.%s"`, r.endings),
			each(`(context.path like "/ws/*/%s/*" && !(context.path like "/ws/*/*/%[1]s/*"))`, r.inner)),
		anyOf(each(`context.path like "*/%s-*"`, r.keys)))))
	entities := cedar.EntityMap{}
	return func(path string) func() bool {
		request := cedar.Request{
			Principal: cedar.NewEntityUID("Agent", "agent"), Action: cedar.NewEntityUID("Action", "file.write"),
			Resource: cedar.NewEntityUID("Host", "local"), Context: cedar.NewRecord(cedar.RecordMap{"path": cedar.String(path)}),
		}
		return func() bool {
			decision, _ := cedar.Authorize(policies, entities, request)
			return decision == cedar.Allow
		}
	}
}

// celGo uses a checked program, with its constants folded and its regular
// expressions compiled, on an activation whose values are CEL's own already.
func celGo(protected func(rules) string) func(rules) func(string) func() bool {
	return func(r rules) func(string) func() bool {
		env := must(cel.NewEnv(cel.Variable("kind", cel.StringType), cel.Variable("path", cel.StringType),
			ext.Strings(), ext.Bindings(), cel.ParserExpressionSizeLimit(-1)))
		checked, issues := env.Compile(`kind == "file.write" && path.startsWith("/ws/") && !(` + protected(r) + ")")
		check(issues.Err())
		program := must(env.Program(checked, cel.EvalOptions(cel.OptOptimize)))
		return func(path string) func() bool {
			input := must(cel.NewActivation(map[string]any{"kind": types.String("file.write"), "path": types.String(path)}))
			return func() bool {
				answer, _, err := program.Eval(input)
				check(err)
				return answer == types.True
			}
		}
	}
}

func celTerms(r rules) string {
	return fmt.Sprintf(`%s || path.endsWith(".pem") && path.matches(%q)`,
		anyOf(each(`path.startsWith("/ws/%s/")`, r.dirs), each(`path.endsWith(".%s")`, r.endings),
			each(`path.contains("/%s/") && path.split("/")[3] == "%[1]s"`, r.inner)), r.keysRegex())
}

func celRegex(r rules) string {
	return fmt.Sprintf(`path.matches(%q) || path.matches(%q) || path.endsWith(".pem") && path.matches(%q)`,
		"^/ws/(?:"+strings.Join(r.dirs, "|")+")/|"+r.innerRegex(), `\.(?:`+strings.Join(r.endings, "|")+")$", r.keysRegex())
}

func celSets(r rules) string {
	return fmt.Sprintf(`cel.bind(parts, path.split("/"), parts[2] in %s || parts[3] in %s ||
		cel.bind(dots, path.split("."), dots[size(dots) - 1] in %s) ||
		path.endsWith(".pem") && parts[size(parts) - 1].split("-")[0] in %s)`, list(r.dirs), list(r.inner), list(r.endings), list(r.keys))
}
