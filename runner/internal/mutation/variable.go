package mutation

import (
	"path"
	"slices"
	"sort"
	"strings"

	"srmlab/cube/lazy"
)

// maxChoices bounds the variables and the numbers that are tried in one place.
const maxChoices = 10

// variable is a name that a scope declares.
type variable struct {
	name, scope *node
	// It can be used from this offset on.
	from int
	// declared is its type and value its first value, if the declaration has them.
	declared, value *node
	// reads counts the places that use its value.
	reads int
}

// isFixed reports whether a variable cannot be assigned to.
func (v *variable) isFixed() bool {
	by := v.name.parent
	return by.is("const_spec") || strings.HasPrefix(by.Text, "final ") ||
		by.is("variable_declarator") && (strings.HasPrefix(by.parent.Text, "const ") || strings.HasPrefix(by.parent.Text, "final "))
}

// isBlank reports whether Java's compiler checks that a variable is assigned to before each use.
func (v *variable) isBlank() bool {
	return v != nil && v.value == absent && v.name.parent.parent.is("local_variable_declaration")
}

type scoped struct {
	scope *node
	name  string
}

// names is what a source declares.
type names struct {
	byScope  map[*node][]*variable
	byName   map[scoped]*variable
	declares map[*node]bool
	// free counts the uses of names that no scope declares, such as packages.
	free    map[string]int
	imports set
	numbers map[*node][]int64
	kinds   map[*node]kind
}

func newNames() names {
	return names{map[*node][]*variable{}, map[scoped]*variable{}, map[*node]bool{}, map[string]int{}, set{}, map[*node][]int64{}, map[*node]kind{}}
}

func (m *mutator) scopeOf(n *node) *node {
	for n = n.parent; n != absent && !m.scopes[n.Kind] && !m.functions[n.Kind]; {
		n = n.parent
	}
	return n
}

var patternKinds = words(`pattern_list tuple_pattern list_pattern list_splat_pattern dictionary_splat_pattern array_pattern object_pattern
	rest_pattern expression_list as_pattern_target`)

// declaration returns the node that declares an identifier, or absent.
func (m *mutator) declaration(n *node) *node {
	for patternKinds[n.parent.Kind] {
		n = n.parent
	}
	p := n.parent
	switch {
	case n.is("as_pattern_target"),
		p.is("parameters", "lambda_parameters", "formal_parameters", "inferred_parameters", "var_spec", "const_spec", "parameter_declaration", "variadic_parameter_declaration") &&
			!n.fills("value"),
		p.is("typed_parameter", "default_parameter", "typed_default_parameter", "assignment_pattern", "named_expression") && n.index == 0,
		p.is("variable_declarator", "formal_parameter", "catch_formal_parameter", "enhanced_for_statement", "resource", "instanceof_expression") && n.fills("name"),
		p.is("assignment", "for_statement", "for_in_clause", "for_in_statement", "short_var_declaration", "range_clause", "receive_statement") && n.fills("left"),
		n.fills("parameter", "parameters", "alias"):
		return p
	}
	return absent
}

// declare finds the variables of a source, and then counts their uses.
func (m *mutator) declare(root *node) {
	root.each(func(n *node) {
		if value, ok := m.number(n); ok && n == n.bare() {
			if in := n.within(m.functions); len(m.numbers[in]) < maxChoices && !slices.Contains(m.numbers[in], value) {
				m.numbers[in] = append(m.numbers[in], value)
			}
		}
		if n.is("import_spec") {
			m.imports[path.Base(strings.Trim(n.kid(0).Text, "\"`"))] = true
		}
		if !n.is("identifier", "shorthand_property_identifier_pattern") {
			return
		}
		by := m.declaration(n)
		key := scoped{m.scopeOf(n), n.Text}
		if by == absent || n.Text == "_" || m.byName[key] != nil {
			return
		}
		v := &variable{name: n, scope: key.scope, from: by.End, declared: by.field("type"), value: absent}
		switch {
		case by.is("for_in_clause"):
			v.from = key.scope.Start
		case by.field("body") != absent:
			v.from = by.field("body").Start
		case by.is("variable_declarator") && by.field("dimensions") == absent && !by.parent.is("spread_parameter"):
			v.declared = by.parent.field("type")
		case by.is("variadic_parameter_declaration"):
			v.declared = absent
		}
		if value := by.field("value", "right"); n.clothed().parent == by && by.field("body") == absent && !by.is("for_in_clause", "range_clause") {
			v.value = value
		}
		m.declares[n], m.byName[key], m.byScope[key.scope] = true, v, append(m.byScope[key.scope], v)
	})
	root.each(func(n *node) {
		if n.is("package_identifier") || m.isUse(n) && !m.isTarget(n) {
			if v := m.lookup(n); v != nil {
				v.reads++
			} else {
				m.free[n.Text]++
			}
		}
	})
}

func (m *mutator) numbersNear(n *node) []int64 { return m.numbers[n.within(m.functions)] }

// find returns the variable that a name means at a node.
func (m *mutator) find(name string, at *node) *variable {
	for scope := m.scopeOf(at); scope != absent; scope = m.scopeOf(scope) {
		if v := m.byName[scoped{scope, name}]; v != nil && (!m.typed || v.from <= at.Start || v.name == at || scope.is("class_body", "source_file")) {
			return v
		}
	}
	return nil
}

func (m *mutator) lookup(n *node) *variable { return m.find(n.Text, n) }

// kindOfVariable trusts a first value to tell the kind even where a variable may change it, but for a null.
func (m *mutator) kindOfVariable(v *variable) kind {
	if k := m.spelled(v.declared); k != unknown {
		return k
	}
	if k := m.kindOf(v.value); k != null {
		return k
	}
	return unknown
}

// isUse reports whether a node is a name that stands for a variable or a package.
func (m *mutator) isUse(n *node) bool {
	return n.is("identifier") && !m.declares[n] && (!memberKinds[n.parent.Kind] || n.index == 0) && !n.fills("name") && !m.isKey(n) &&
		!n.parent.is("labeled_statement", "break_statement", "continue_statement") &&
		(m.declaration(n) == absent || m.declaration(n).is("assignment"))
}

// isTarget reports whether a node is assigned to.
func (m *mutator) isTarget(n *node) bool {
	for patternKinds[n.parent.Kind] || n.parent.is("parenthesized_expression") {
		n = n.parent
	}
	return stepKinds[n.parent.Kind] || n.fills("left") && !binaryKinds[n.parent.Kind] && !n.parent.is("instanceof_expression")
}

// variable tries the variables that were declared most recently in the place of one.
func (m *mutator) variable(n *node) {
	if m.selected["variable"] == 0 || !m.isUse(n) || n.fills("function") {
		return
	}
	own := m.lookup(n)
	if own == nil || n.Text == "self" {
		return
	}
	want, function, tried := m.kindOfVariable(own), n.within(m.functions), 0
	for scope := m.scopeOf(n); scope != absent; scope = m.scopeOf(scope) {
		all := m.byScope[scope]
		all = all[:sort.Search(len(all), func(i int) bool { return all[i].from > n.Start })]
		for _, v := range slices.Backward(all[max(0, len(all)-4*maxChoices):]) {
			k := m.kindOfVariable(v)
			if v == own || v.name.Text == "self" || k == "function" || scope.is("class_definition") || m.find(v.name.Text, n) != v {
				continue
			}
			// A variable from further out may be final, or not static; assigning to it would make a local one in Python.
			if outer := v.name.within(m.functions) != function; outer && (m.isTarget(n) || m.name == "java" && v.scope != own.scope) {
				continue
			}
			if m.isTarget(n) && (v.isFixed() || own.isBlank()) || v.isBlank() {
				continue
			}
			if m.typed && k != want || !m.typed && k != unknown && want != unknown && k.numeric() != want.numeric() {
				continue
			}
			if tried++; tried > maxChoices {
				return
			}
			cost := costName
			if k != want || m.isTarget(n) {
				cost = costShape
			}
			if pairs := binaryKinds[n.parent.Kind] || assignmentKinds[n.parent.Kind]; pairs && n.parent.kid(1-n.index).Text == v.name.Text {
				cost = costGiveUp // As in a - a, this mostly cancels something out.
			}
			m.propose("variable", cost, n, edit{n.Start, n.End, v.name.Text})
		}
		if scope == function && m.name == "java" && function.is("lambda_expression") {
			return
		}
	}
}

var identifier = lazy.Regexp(`[\pL_][\pL\pN_]*`)

// orphans reports whether an edit takes the last use from a local variable or an import, which Go refuses.
func (m *mutator) orphans(n *node, e edit) bool {
	if m.name != "go" {
		return false
	}
	lost := map[string]int{}
	n.each(func(use *node) {
		if e.start <= use.Start && use.End <= e.end && (use.is("package_identifier") || m.isUse(use) && !m.isTarget(use)) {
			lost[use.Text]++
		}
	})
	if len(lost) == 0 {
		return false
	}
	for _, name := range identifier().FindAllString(e.text, -1) {
		delete(lost, name)
	}
	for name, count := range lost {
		if v := m.find(name, n); v != nil {
			if v.reads <= count && !m.functions[v.scope.Kind] && !v.scope.is("source_file") {
				return true
			}
		} else if m.imports[name] && m.free[name] <= count {
			return true
		}
	}
	return false
}
