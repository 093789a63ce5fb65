// Package agentfile reads an agent_registry.json, and plans the Actions that import it.
// docs/agency/registry.md describes the file.
package agentfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/agentvector/agentvector/internal/intake/redact"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/agency"
)

// File is a registry, read as far as it can be.
type File struct {
	Agents []Agent
	// Faults are those of form. Their values are left out of the Agents.
	Faults []Fault
}

// Agent is one entry of a File.
type Agent struct {
	ID string
	// Definition is as registry.import takes it.
	Definition kernel.Value
	// Phase is hibernation or decommissioned if the file says so.
	Phase string

	lines map[string]int // by place in the Definition; "" is the entry's own
}

// Fault is what is wrong at a line.
type Fault struct {
	Line   int    `json:"line"`
	Code   string `json:"code"`
	Reason string `json:"reason"`
}

// key is one that the file may have: a value for a field of a definition, or an object with more keys.
type key struct {
	name, field string
	keys        []key
}

var agentKeys = []key{
	{name: "agent_id", field: "id"},
	{name: "agent_name", field: "name"},
	{name: "gaid", field: "gaid"},
	{name: "human_supervisor_id", field: "supervisor"},
	{name: "hitl_tier_default", field: "oversight"},
	{name: "sensitivity", field: "sensitivity"},
	{name: "delegates_to", field: "delegates_to"},
	{name: "escalates_to", field: "escalates_to"},
	{name: "prompt_class_refs", field: "prompts"},
	{name: "lifecycle_stage", field: "stage"},
	{name: "status"},
	{name: "archived"},
	{name: "config_profile", keys: []key{
		{name: "tool_grants", field: "tools"},
		{name: "concurrency_limit", field: "concurrency"},
		{name: "token_budget", keys: []key{{name: "daily_limit", field: "daily_tokens"}, {name: "per_task_limit", field: "task_tokens"}}},
		{name: "execution_runtime", keys: []key{{name: "type", field: "model.runtime"}}},
		{name: "model_binding", keys: []key{
			{name: "model_id", field: "model.id"},
			{name: "provider_id", field: "model.provider"},
			{name: "temperature", field: "model.temperature"},
			{name: "max_tokens", field: "model.max_tokens"},
		}},
	}},
}

// pathTo returns the file's keys that lead to the first that fits, or "".
func pathTo(keys []key, fits func(key) bool) string {
	for _, k := range keys {
		if fits(k) {
			return k.name
		}
		if rest := pathTo(k.keys, fits); rest != "" {
			return k.name + "." + rest
		}
	}
	return ""
}

func pathOf(field string) string {
	return pathTo(agentKeys, func(k key) bool { return k.field == field })
}

// plain makes agentId and agent_id one key, since the meta-model spells them both ways.
func plain(name string) string {
	return strings.Map(func(c rune) rune {
		if c == '_' || c == '-' || c == ' ' {
			return -1
		}
		return c
	}, strings.ToLower(name))
}

// Read fails only if the file is not JSON, or has no list of agents.
func Read(file io.Reader) (*File, error) {
	root, err := parse(file)
	if err != nil {
		text, _ := redact.Text(err.Error())
		return nil, errors.New(text)
	}
	entries := entriesOf(root)
	if len(entries) == 0 {
		return nil, errors.New(`it has no agents; a registry is a list of them, or an object with that list under "agents"`)
	}
	f, verdicts := new(File), map[string]string{}
	for _, n := range entries {
		e := entry{Agent: Agent{lines: map[string]int{"": n.line}}, values: map[string]kernel.Value{}, verdicts: verdicts}
		e.read(n)
		for _, fault := range e.faults {
			fault.Reason, _ = redact.Text(cmp.Or(e.ID, "an agent") + ": " + fault.Reason)
			f.Faults = append(f.Faults, fault)
		}
		if e.ID != "" {
			f.Agents = append(f.Agents, e.Agent)
		}
	}
	return f, nil
}

// entriesOf takes a list, the list "agents", a lone agent, or an object's only list of agents.
func entriesOf(root node) []node {
	if root.kind == '[' {
		return root.children
	}
	isAgent := func(n node) bool {
		return slices.ContainsFunc(n.children, func(c node) bool { return plain(c.key) == "agentid" })
	}
	if isAgent(root) {
		return []node{root}
	}
	var lists [][]node
	for _, c := range root.children {
		if c.kind == '[' && plain(c.key) == "agents" {
			return c.children
		} else if c.kind == '[' && slices.ContainsFunc(c.children, isAgent) {
			lists = append(lists, c.children)
		}
	}
	if len(lists) != 1 {
		return nil
	}
	return lists[0]
}

// entry is an Agent that is being read.
type entry struct {
	Agent
	values map[string]kernel.Value // by field
	faults []Fault
	// verdicts remembers, for the whole file, why a name is unfit or "", since most come again and again.
	verdicts map[string]string
}

func (e *entry) fail(n node, format string, args ...any) {
	e.faults = append(e.faults, Fault{n.line, "schema", fmt.Sprintf(format, args...)})
}

func (e *entry) read(n node) {
	if n.kind != '{' {
		e.fail(n, "must be an object")
		return
	}
	e.object(n, agentKeys)
	for _, field := range []string{"id", "supervisor"} {
		if e.lines[field] == 0 {
			e.fail(n, "%s is required", pathOf(field))
		}
	}
	var pairs, model []any
	for field, v := range e.values {
		if name, ofModel := strings.CutPrefix(field, "model."); ofModel {
			model = append(model, name, v)
		} else {
			pairs = append(pairs, field, v)
		}
	}
	e.ID, e.Definition = e.values["id"].Text(), kernel.Map(append(pairs, "model", kernel.Map(model...))...)
	if e.Definition.Size() > batchSize {
		e.fail(n, "is larger than %d KiB; share its delegates among several agents", batchSize>>10)
	}
}

func (e *entry) object(n node, keys []key) {
	names, given := make([]string, len(keys)), make([]bool, len(keys))
	for i, k := range keys {
		names[i] = plain(k.name)
	}
	var unknown []node
	for _, c := range n.children {
		i := slices.Index(names, plain(c.key))
		if i < 0 {
			unknown = append(unknown, c)
			continue
		}
		switch k := keys[i]; {
		case given[i]:
			e.fail(c, "%s is given twice", k.name)
		case c.kind == 'n', c.kind == '"' && strings.TrimSpace(c.text) == "":
		case k.keys != nil && c.kind != '{':
			e.fail(c, "%s must be an object", k.name)
		case k.keys != nil:
			e.object(c, k.keys)
		default:
			e.value(c, k)
		}
		given[i] = true
	}
	// A limit that is misspelt or misplaced would be no limit.
	for _, c := range unknown {
		name := plain(c.key)
		for i, known := range names {
			if slack := len(known) / 6; !given[i] && slack > 0 && len(name) <= len(known)+slack && levenshtein.ComputeDistance(name, known) <= min(slack, 2) {
				e.fail(c, "%q is not a known key; did you mean %s?", c.key, keys[i].name)
			}
		}
		if slices.Contains(limitKeys, name) && c.kind != 'n' {
			e.fail(c, "%s belongs at %s", c.key, pathTo(agentKeys, func(k key) bool { return plain(k.name) == name }))
		}
	}
}

var limitKeys = []string{"tokenbudget", "dailylimit", "pertasklimit", "concurrencylimit", "toolgrants", "hitltierdefault"}

func (e *entry) value(n node, k key) {
	word := strings.ToLower(strings.TrimSpace(n.text))
	switch status := k.name == "status"; {
	case k.name == "archived" && word == "true", k.field == "stage" && word == "retirement",
		status && slices.Contains([]string{"retired", agency.Decommissioned, "archived"}, word):
		e.Phase = agency.Decommissioned
	case status && slices.Contains([]string{"inactive", "disabled", "suspended", "paused", agency.Hibernation}, word):
		e.Phase = cmp.Or(e.Phase, agency.Hibernation)
	case k.name == "archived" && word != "false":
		e.fail(n, "archived must be true or false")
	}
	if k.field == "" {
		return
	}
	shape := &agency.Definition
	for step := range strings.SplitSeq(k.field, ".") {
		shape, _ = shape.Entry(step)
	}
	if e.lines[k.field] = n.line; shape.Type != kernel.ListType {
		e.values[k.field] = e.scalar(n, k, shape)
		return
	}
	items := n.children
	if n.kind != '[' {
		items = []node{n}
	}
	if shape.Max > 0 && int64(len(items)) > shape.Max {
		e.fail(n, "%s must hold at most %d", k.name, shape.Max)
		return
	}
	var list []kernel.Value
	for _, item := range items {
		if item.kind == 'n' {
			continue
		}
		if v := e.scalar(item, k, shape.Item); v.Exists() {
			if k.field == "delegates_to" {
				e.lines[k.field+"."+strconv.Itoa(len(list))] = item.line
			}
			list = append(list, v)
		}
	}
	e.values[k.field] = kernel.Of(list)
}

// scalar never quotes a value, which could be a secret.
func (e *entry) scalar(n node, k key, shape *kernel.Shape) kernel.Value {
	text, problem := strings.TrimSpace(n.text), ""
	v := kernel.Of(text)
	switch {
	case shape.Type == kernel.IntType:
		v, problem = number(text, shape)
	case n.kind != '"':
		problem = "must be text"
	default:
		problem = e.unfit(text)
	}
	if problem != "" {
		e.fail(n, "%s %s", k.name, problem)
		return kernel.Value{}
	}
	return v
}

func (e *entry) unfit(name string) string {
	problem, known := e.verdicts[name]
	switch {
	case known:
	case !kernel.ValidName(name):
		problem = "must be " + kernel.NameRule
	case redact.InName(name):
		problem = "holds a credential, and a name is stored as it is"
	}
	e.verdicts[name] = problem
	return problem
}

// number takes 5e5 and 2.0 for whole numbers, and a decimal to the nearest millionth.
func number(text string, shape *kernel.Shape) (v kernel.Value, problem string) {
	x, err := strconv.ParseFloat(text, 64)
	if shape.Form == kernel.NumberForm {
		x = math.Round(x * 1e6)
	}
	switch {
	case err != nil || math.IsNaN(x) || math.Abs(x) > kernel.MaxInt:
		return v, "must be a number, and less than 2^53"
	case x != math.Trunc(x):
		return v, "must be a whole number"
	}
	v = kernel.Of(int64(x))
	if fault := shape.Check(v); fault != nil {
		problem = fault.Problem
	}
	return v, problem
}
