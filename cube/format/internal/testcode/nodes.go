package testcode

import (
	"slices"
	"strings"

	"srmlab/cube/syntax"
)

// boundNames returns the identifiers in the given field of each kind of node.
func boundNames(statements []syntax.Node, fields map[string]string) map[string]bool {
	names := map[string]bool{}
	for n := range (syntax.Node{Children: statements}).All() {
		if field, binds := fields[n.Kind]; binds {
			for part := range n.Field(field).All() {
				if part.Kind == "identifier" {
					names[part.Text] = true
				}
			}
		}
	}
	return names
}

func holds(n syntax.Node, matches func(syntax.Node) bool) bool {
	_, found := n.Find(matches)
	return found
}

func mentions(n syntax.Node, name string) bool {
	return holds(n, func(n syntax.Node) bool { return n.Kind == "identifier" && n.Text == name })
}

func isKind(n syntax.Node, kinds ...string) bool { return slices.Contains(kinds, n.Kind) }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func joined(statements []syntax.Node) string {
	lines := make([]string, len(statements))
	for i, statement := range statements {
		lines[i] = statement.Text
	}
	return strings.Join(lines, "\n")
}
