package testcode

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"srmlab/cube/syntax"
	"srmlab/cube/value"
)

// readGo reads a table of {actual: candidate(...), expected: ...}, whose two sides the harness prints with %v.
func (s *Suite) readGo() error {
	root, err := syntax.Parse("go", "package p\n"+s.Harness+"\n")
	if err != nil {
		return err
	}
	for row := range root.All() {
		items, ok := pairs(row.Children, "keyed_element")
		if !ok || len(items) != 4 || items[0].Text != "actual" || items[2].Text != "expected" {
			continue
		}
		actual, expected := goElement(items[1]), goElement(items[3])
		if c, ok := s.goComparison(actual, expected); ok && s.addCall(c) {
			continue
		}
		code := fmt.Sprintf(`fmt.Sprintf("%%v", %s) == fmt.Sprintf("%%v", %s)`, actual.Text, expected.Text)
		s.addScript(actual.Text+" == "+expected.Text, fmt.Sprintf("func() bool { candidate := %s; _ = candidate; return %s }()", s.Entry, code))
	}
	if len(s.Tests) == 0 || root.Broken {
		return errors.New("Go tests must be a table of {actual: ..., expected: ...} in valid Go, as MultiPL-E's are") //nolint:staticcheck // a proper name
	}
	return nil
}

func goElement(n syntax.Node) syntax.Node {
	if n.Kind == "literal_element" {
		n = n.Child(0)
	}
	return n.Bare()
}

func (s *Suite) goComparison(call, expected syntax.Node) (c comparison, ok bool) {
	arguments := call.Field("arguments").Children
	if function := call.Field("function").Text; function != "candidate" && function != s.Entry || len(arguments) != len(s.signature.parameters) {
		return c, false
	}
	for i, argument := range arguments {
		v, ok := goLiteral(argument, s.signature.declared(i), true)
		if !ok {
			return c, false
		}
		c.arguments = append(c.arguments, literalCell(v))
	}
	c.comparator = "go"
	c.expected, ok = goLiteral(expected, syntax.Node{Kind: "interface_type"}, false)
	return c, ok
}

// goLiteral reads a literal where the declared type is wanted. An argument must
// be exact: a driver has only the declared type from which to rebuild it.
func goLiteral(n, declared syntax.Node, exact bool) (value.Value, bool) {
	open := declared.Kind == "interface_type" || declared.Text == "any"
	switch n = goElement(n); n.Kind {
	case "nil":
		return value.Value{}, open
	case "true", "false":
		v, _ := parsed(n.Text)
		return v, open || declared.Text == "bool"
	case "interpreted_string_literal", "raw_string_literal":
		text, err := strconv.Unquote(n.Text)
		return value.Of(text), err == nil && utf8.ValidString(text) && (open || declared.Text == "string")
	case "int_literal", "float_literal":
		v, ok := parsed(n.Text)
		switch {
		case !ok:
		case declared.Text == "float64":
			return v.Real()
		case declared.Text == "int" || declared.Text == "int64":
			return v.Integer()
		}
		return v, ok && open
	case "unary_expression":
		return signedLiteral(n.Field("operator").Text, n.Field("operand"), func(n syntax.Node) (value.Value, bool) { return goLiteral(n, declared, exact) })
	case "composite_literal":
		own := n.Field("type")
		if open && !exact || strings.Join(strings.Fields(own.Text), "") == strings.Join(strings.Fields(declared.Text), "") {
			return goLiteral(n.Field("body"), own, exact)
		}
	case "literal_value":
		return goComposite(n.Children, declared, exact)
	}
	return value.Value{}, false
}

func goComposite(items []syntax.Node, declared syntax.Node, exact bool) (value.Value, bool) {
	kind, types, ok := value.List, []syntax.Node{declared.Field("element")}, declared.Kind == "slice_type"
	if declared.Kind == "map_type" {
		kind, types = value.Map, []syntax.Node{declared.Field("key"), declared.Field("value")}
		items, ok = pairs(items, "keyed_element")
	}
	if !ok {
		return value.Value{}, false
	}
	read := 0
	return collection(kind, items, func(n syntax.Node) (value.Value, bool) {
		read++
		return goLiteral(n, types[(read-1)%len(types)], exact)
	})
}
