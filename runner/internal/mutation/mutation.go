// Package mutation makes single, minimal edits to source code, for mutants and for patches.
//
// A language is a table of its grammar's words and its operators. One walk over the tree offers
// each node to every family of operators, which proposes edits to the mutator. Edits are built
// to be valid, with parentheses where precedence needs them, so that nothing is parsed twice.
package mutation

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"srmlab/cube/syntax"
)

// Mutation replaces the bytes from Start to End of a source with Text.
type Mutation struct {
	Operator   string
	Start, End int
	Text       string
	// Line is that of Start, from 1.
	Line int
	// A test reaches the mutation only if it runs a line from ReachFrom to ReachTo. Both
	// are 0 where that is not certain, as outside a function.
	ReachFrom, ReachTo int
	// Change shows the edit with enough around it to be read, on one line: a < b → a <= b.
	Change string
	// Cost is the higher, the less natural the edit is as a fix.
	Cost int
}

// Apply returns the mutated source.
func (m Mutation) Apply(source string) string { return source[:m.Start] + m.Text + source[m.End:] }

// Of returns a source's distinct mutations, in the order of the source, by the operators that names
// select: basic, pit, all, or an operator's own name. No name means all. None gives the source itself or
// a syntax error. Of a source that has a syntax error, only the statements without one are mutated.
func Of(language, source string, names ...string) ([]Mutation, error) {
	selected, err := choose(names)
	if err != nil {
		return nil, err
	}
	lang := languages()[language]
	if lang == nil {
		return nil, fmt.Errorf("%s cannot be mutated; Python, Java, JavaScript and Go can", language)
	}
	if class := syntax.ImportedClass(language, source); class != "" {
		return nil, fmt.Errorf("it has no source, since it stands for the compiled class %s", class)
	}
	tree, err := syntax.Parse(language, source)
	if err != nil {
		return nil, err
	}
	m := newMutator(lang, source, selected)
	root := m.link(tree, absent, 0)
	m.declare(root)
	m.visit(root)
	return slices.SortedFunc(maps.Values(m.found), func(a, b Mutation) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.Cost, b.Cost), cmp.Compare(a.End, b.End), cmp.Compare(a.Text, b.Text))
	}), nil
}

func (m *mutator) visit(n *node) {
	if m.exempt(n) {
		return
	}
	if !n.Broken {
		m.binaries(n)
		m.assignment(n)
		m.unary(n)
		m.condition(n)
		m.constant(n)
		m.variable(n)
		m.call(n)
		m.returns(n)
		m.statement(n)
		m.reorder(n)
	}
	for _, kid := range n.kids {
		m.visit(kid)
	}
}

// exempt reports whether nothing at or below a node is mutated.
func (m *mutator) exempt(n *node) bool {
	switch {
	case n.Broken:
		return n.Kind == "ERROR" || m.isStatement(n) && !n.holds(m.blocks)
	case n.Kind == "expression_statement":
		return m.isDocstring(n)
	case m.name == "javascript" && n.is("call_expression") && (n.kid(0).Text == "require" || n.kid(0).is("import")):
		return true
	case n.Kind == "switch_label", n.fills("value") && n.parent.is("expression_case"):
		return true // A changed label is mostly the twin of another, which does not compile.
	}
	return m.inert[n.Kind] || n.fills("type") || n.fills("result")
}

// isDocstring takes in JavaScript's directives too.
func (m *mutator) isDocstring(n *node) bool {
	return n.Kind == "expression_statement" && len(n.kids) == 1 && m.literals[n.kid(0).Kind] == text
}
