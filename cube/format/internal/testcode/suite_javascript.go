package testcode

import (
	"slices"
	"strings"

	"srmlab/cube/syntax"
	"srmlab/cube/value"
)

// readJavaScript reads a test function that the last statement calls, or else
// statements at the top level.
func (s *Suite) readJavaScript() error {
	root, err := syntax.Parse("javascript", s.Harness)
	if err != nil {
		return err
	}
	if s.Broken = root.Broken; s.Broken {
		s.addScript("the tests", s.Harness)
		return nil
	}
	statements, candidate := inlined(root.Children), s.Entry
	statements = slices.DeleteFunc(statements, func(n syntax.Node) bool { return n.Kind == "empty_statement" })
	variables := boundNames(statements, map[string]string{"variable_declarator": "name", "assignment_expression": "left", "function_declaration": "name"})
	delete(variables, "assert")
	for _, n := range statements {
		if alias := n.Child(0); alias.Kind == "variable_declarator" && alias.Field("value").Text == s.Entry {
			candidate = alias.Field("name").Text
			delete(variables, candidate)
		}
	}
	s.addBody(body{
		statements: statements,
		variables:  variables,
		compare:    func(n syntax.Node) (comparison, bool) { return javaScriptComparison(n, candidate) },
		asserts: func(n syntax.Node) bool {
			return !isKind(n, "lexical_declaration", "variable_declaration", "function_declaration", "class_declaration") &&
				(mentions(n, candidate) || holds(n, func(n syntax.Node) bool { return n.Text == "assert" || n.Kind == "throw_statement" }))
		},
		script: func(needed []syntax.Node) string {
			code := "(() => {\n"
			for _, n := range needed {
				code += "  " + strings.TrimSuffix(n.Text, ";") + ";\n"
			}
			return code + "})();\n"
		},
	})
	return nil
}

// inlined puts the body of the function that the last statement calls in the place of both.
func inlined(statements []syntax.Node) []syntax.Node {
	last := len(statements) - 1
	if last < 1 {
		return statements
	}
	call, function := statements[last].Child(0), statements[last-1]
	name := function.Field("name").Text
	if declarator := function.Child(0); declarator.Kind == "variable_declarator" {
		name, function = declarator.Field("name").Text, declarator.Field("value")
	}
	inner := function.Field("body")
	if call.Text != name+"()" || !isFunction(function) || inner.Kind != "statement_block" || strings.HasPrefix(function.Text, "async") {
		return statements
	}
	return slices.Concat(statements[:last-1], inner.Children)
}

func javaScriptComparison(statement syntax.Node, candidate string) (c comparison, ok bool) {
	call := statement.Child(0)
	if statement.Kind != "expression_statement" || call.Kind != "call_expression" {
		return c, false
	}
	arguments := call.Field("arguments")
	a, b := arguments.Child(0).Bare(), arguments.Child(1)
	// A sheet has one null for both null and undefined, which only loose equality cannot tell apart.
	nullish := func(n syntax.Node) bool { return isKind(n, "undefined", "null") }
	switch call.Field("function").Text {
	case "assert.deepEqual":
		c, ok = compared(a, b, candidate, javaScriptLiteral)
		c.comparator = "javascript"
		return c, ok && !holds(a, func(n syntax.Node) bool { return n.Kind == "undefined" })
	case "console.assert", "assert", "assert.ok":
		if a.Kind != "binary_expression" || a.Field("operator").Text != "===" || holds(a, nullish) {
			return c, false
		}
		left, leftJSON := stringified(a.Field("left"))
		right, rightJSON := stringified(a.Field("right"))
		c, ok = compared(left, right, candidate, javaScriptLiteral)
		// The text of an object depends on the order of its keys, and === on a collection is identity.
		return c, ok && leftJSON == rightJSON && !hasMap(c.expected) && (leftJSON || c.expected.Kind != value.List)
	}
	return c, false
}

// stringified returns the argument of JSON.stringify, or else n.
func stringified(n syntax.Node) (syntax.Node, bool) {
	if arguments := n.Field("arguments").Children; n.Field("function").Text == "JSON.stringify" && len(arguments) == 1 {
		return arguments[0], true
	}
	return n, false
}

func hasMap(v value.Value) bool { return v.Kind == value.Map || slices.ContainsFunc(v.Items, hasMap) }

func javaScriptLiteral(n syntax.Node) (value.Value, bool) {
	switch n = n.Bare(); n.Kind {
	case "true", "false", "null":
		return parsed(n.Text)
	case "undefined":
		return value.Value{}, true
	case "number":
		v, ok := parsed(n.Text)
		if v.Kind == value.Int && len(v.Text) > 15 {
			v, _ = v.Real() // every number is a double
		}
		return v, ok
	case "unary_expression":
		if n.Text != "-0" { // which is no integer
			return signedLiteral(n.Field("operator").Text, n.Field("argument"), javaScriptLiteral)
		}
		return parsed("-0.0")
	case "string":
		return quotedLiteral(n.Text)
	case "property_identifier":
		return value.Of(n.Text), true
	case "array":
		return collection(value.List, n.Children, javaScriptLiteral)
	case "object":
		items, ok := pairs(n.Children, "pair")
		for i := 0; i < len(items); i += 2 {
			if key := &items[i]; key.Kind == "number" && strings.Trim(key.Text, "0123456789") == "" {
				key.Kind = "property_identifier"
			} else if !isKind(*key, "string", "property_identifier") {
				ok = false
			}
		}
		if ok {
			return collection(value.Map, items, javaScriptLiteral)
		}
	}
	return value.Value{}, false
}
