package reference

import (
	"strings"

	"go.yaml.in/yaml/v4"
)

// briefly is as long as a default can be and still be read in a table or a tooltip.
const briefly = 250

// defaultOf says in Markdown what a key's default is, with the remark that stands beside it.
func defaultOf(k *key) (shown string) {
	if k.usual == nil {
		return ""
	}
	if k.Shape.Fields == nil { // or else each of its keys has its own
		shown = inBrief(k.usual)
	}
	if remark := strings.TrimPrefix(k.usual.LineComment, "# "); remark != "" {
		shown += " (" + remark + ")"
	}
	return strings.TrimSpace(shown)
}

func inBrief(node *yaml.Node) string {
	if whole := flow(node); len(whole) <= briefly {
		return "`" + whole + "`"
	}
	var names []string
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		names = append(names, node.Content[i].Value)
	}
	if entries := quoteAll(names, " and "); names != nil && len(entries) <= briefly {
		return "entries for " + entries
	}
	return "see `av policy show`"
}

// flow writes YAML on one line, without its comments.
func flow(node *yaml.Node) string {
	var parts []string
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 1 {
			parts[i/2] += ": " + flow(child)
		} else {
			parts = append(parts, flow(child))
		}
	}
	switch {
	case node.Kind == yaml.MappingNode:
		return "{" + strings.Join(parts, ", ") + "}"
	case node.Kind == yaml.SequenceNode:
		return "[" + strings.Join(parts, ", ") + "]"
	case node.Style == yaml.DoubleQuotedStyle:
		return `"` + node.Value + `"`
	}
	return node.Value
}
