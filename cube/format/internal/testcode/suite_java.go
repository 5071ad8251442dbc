package testcode

import (
	"errors"
	"slices"
	"strings"

	"srmlab/cube/syntax"
	"srmlab/cube/value"
)

// readJava reads tests that close the prompt's method and add a main to its class.
func (s *Suite) readJava() error {
	program := s.Prompt + "\n" + s.Harness
	root, err := syntax.Parse("java", program)
	if err != nil {
		return err
	}
	class, _ := root.Find(func(n syntax.Node) bool {
		return n.Kind == "class_body" && n.Start < len(s.Prompt) && n.End > len(s.Prompt)
	})
	at := slices.IndexFunc(class.Children, func(n syntax.Node) bool {
		return n.Kind == "method_declaration" && n.Field("name").Text == "main" && n.Start > len(s.Prompt)
	})
	if at < 0 {
		return errors.New("Java tests must close the prompt's method and add a main to its class, as MultiPL-E's do") //nolint:staticcheck // a proper name
	}
	block := class.Children[at].Field("body")
	// An empty main stays, so that a completion with its own is refused as the harness refuses it.
	s.Closing = program[len(s.Prompt):block.Start] + "{}" + program[block.End:]
	if s.Broken = block.Broken; s.Broken {
		s.addScript("main", block.Text)
		return nil
	}
	s.addBody(body{
		statements: block.Children,
		variables:  boundNames(block.Children, map[string]string{"variable_declarator": "name"}),
		compare:    s.javaComparison,
		asserts: func(n syntax.Node) bool {
			return holds(n, func(n syntax.Node) bool { return isKind(n, "assert_statement", "throw_statement") })
		},
		script: joined,
	})
	return nil
}

func (s *Suite) javaComparison(statement syntax.Node) (c comparison, ok bool) {
	test, result := statement.Child(0).Bare(), s.signature.result
	var call, expected syntax.Node
	switch primitive := isJavaPrimitive(result); {
	case statement.Kind != "assert_statement":
		return c, false
	case primitive && test.Kind == "binary_expression" && test.Field("operator").Text == "==":
		call, expected = test.Field("left").Bare(), test.Field("right")
	case !primitive && test.Field("name").Text == "equals" && len(test.Field("arguments").Children) == 1:
		call, expected = test.Field("object").Bare(), test.Field("arguments").Child(0)
	}
	arguments := call.Field("arguments").Children
	if call.Kind != "method_invocation" || call.Field("name").Text != s.Entry || call.Field("object").Kind != "" || len(arguments) != len(s.signature.parameters) {
		return c, false
	}
	for i, argument := range arguments {
		v, ok := javaLiteral(argument)
		cell, declared := literalCell(v), s.signature.declared(i)
		if holds(declared, func(n syntax.Node) bool { return n.Text == "Object" }) {
			cell.Java = argument.Bare().Text // only the spelling says which classes are meant
		} else {
			ok = ok && isJavaOf(argument, declared)
		}
		if !ok {
			return c, false
		}
		c.arguments = append(c.arguments, cell)
	}
	c.expected, ok = javaLiteral(expected)
	return c, ok && isJavaOf(expected, result)
}

func javaLiteral(n syntax.Node) (value.Value, bool) {
	if holds(n, func(n syntax.Node) bool {
		if n.Kind == "string_literal" {
			_, plain := quotedLiteral(n.Text)
			return !plain
		}
		return n.Kind == "binary_expression"
	}) {
		return value.Value{}, false
	}
	return parsed(n.Text)
}

func isJavaPrimitive(declared syntax.Node) bool {
	return isKind(declared, "integral_type", "floating_point_type", "boolean_type")
}

// isJavaOf reports whether a literal has the declared type. A value forgets the
// difference between 1 and 1L, or x and Optional.of(x), but equals and the
// compiler do not.
func isJavaOf(n, declared syntax.Node) bool {
	n = n.Bare()
	if declared.Kind != "generic_type" {
		actual := javaScalar(n)
		widens := map[string][]string{"long": {"int"}, "float": {"int", "long"}, "double": {"int", "long"}}
		return actual != "" && (actual == unboxed(declared.Text) || slices.Contains(widens[declared.Text], actual))
	}
	class, inner := declared.Child(0).Text, declared.Child(1).Children
	items := n.Field("arguments").Children
	if n.Kind == "cast_expression" {
		return isJavaOf(n.Field("value"), declared)
	}
	if n.Kind == "object_creation_expression" {
		created := n.Field("type").Child(0).Text
		fits := created == class || strings.HasSuffix(created, class) && slices.Contains([]string{"List", "Set", "Map"}, class)
		return fits && (len(items) == 0 || len(items) == 1 && areJavaOf(items[0].Bare().Field("arguments").Children, inner) && items[0].Bare().Kind == "method_invocation")
	}
	maker := n.Field("object").Text
	return n.Kind == "method_invocation" && (maker == class || maker == "Arrays" && class == "List") && areJavaOf(items, inner)
}

// areJavaOf checks items against the types, which repeat.
func areJavaOf(items, types []syntax.Node) bool {
	for i, item := range items {
		if len(types) == 0 || !isJavaOf(item, types[i%len(types)]) {
			return false
		}
	}
	return true
}

func unboxed(name string) string {
	if name == "Integer" {
		return "int"
	}
	return strings.ToLower(name)
}

// javaScalar returns the unboxed type of a number, boolean or string, or else "".
func javaScalar(n syntax.Node) string {
	switch n = n.Bare(); n.Kind {
	case "cast_expression":
		return unboxed(n.Field("type").Text)
	case "unary_expression":
		return javaScalar(n.Field("operand"))
	case "true", "false":
		return "boolean"
	case "string_literal":
		return "string"
	case "decimal_integer_literal":
		if strings.ContainsAny(n.Text, "lL") {
			return "long"
		}
		return "int"
	case "decimal_floating_point_literal":
		if strings.ContainsAny(n.Text, "fF") {
			return "float"
		}
		return "double"
	}
	return ""
}
