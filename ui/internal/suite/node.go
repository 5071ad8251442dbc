package suite

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"srmlab/cube/lazy"
	"srmlab/cube/syntax"
	"srmlab/cube/value"
)

var (
	nodeAsync = lazy.Regexp(`\b(async|Promise|promises)\b`)
	// nodeExotic finds what equals a plain number or array for srmlab, and not for node:assert.
	nodeExotic = lazy.Regexp(`\bBigInt\b|\b\d+n\b|\dArray\b|\bnew (Number|String|Boolean)\b|\bextends Array\b|\.(match|exec)\(`)
)

type node struct {
	*writer
	outline
	async, exotic bool
}

func newNode(w *writer) dialect {
	if w.Source == "" {
		return &node{writer: w, outline: w.assumed("constructor")}
	}
	n := &node{w, outline{module: &namespace{}}, nodeAsync().MatchString(w.Source), nodeExotic().MatchString(w.Source)}
	root, _ := syntax.Parse("javascript", w.Source) // the language is known
	n.read(root)
	n.module.members = slices.DeleteFunc(n.module.members, func(name string) bool { return n.outline.class(name) != nil })
	return n
}

// read finds what the top level declares or exports.
func (n *node) read(block syntax.Node) {
	for _, x := range block.Children {
		switch left := x.Field("left"); x.Kind {
		case "class_declaration", "function_declaration", "generator_function_declaration", "method_definition":
			n.define(x.Field("name").Text, x)
		case "variable_declarator":
			n.define(x.Field("name").Text, x.Field("value"))
		case "pair":
			n.define(x.Field("key").Text, x.Field("value"))
		case "class", "function", "function_expression":
			n.define(cmp.Or(x.Field("name").Text, "exports"), x)
		case "assignment_expression":
			owner, member, extends := strings.Cut(left.Text, ".prototype.")
			switch {
			case extends:
				c := n.classNamed(owner)
				c.members = append(c.members, member)
			case left.Text == "module.exports":
				n.read(x)
			default:
				n.define(cmp.Or(left.Field("property").Text, left.Text), x.Field("right"))
			}
		case "expression_statement", "lexical_declaration", "variable_declaration", "object":
			n.read(x)
		}
	}
}

func (n *node) classNamed(name string) *namespace {
	if n.outline.class(name) == nil {
		n.classes = append(n.classes, &namespace{name: name})
	}
	return n.outline.class(name)
}

func (n *node) define(name string, x syntax.Node) {
	var assigned []string
	for below := range x.All() {
		if left := below.Field("left"); below.Kind == "assignment_expression" && left.Field("object").Text == "this" {
			assigned = append(assigned, left.Field("property").Text)
		}
	}
	if !strings.HasPrefix(x.Kind, "class") && (assigned == nil || name != capital(name)) {
		n.module.members = append(n.module.members, name)
		return
	}
	c := n.classNamed(name)
	for _, m := range x.Field("body").Children {
		if member := m.Field("name"); m.Kind == "method_definition" && (member.Start == m.Start || strings.HasPrefix(m.Text, "async ")) {
			c.members = append(c.members, member.Text)
		} else if m.Kind == "method_definition" || m.Kind == "field_definition" {
			assigned = append(assigned, cmp.Or(member.Text, m.Field("property").Text))
		}
	}
	c.borrowed = append(c.borrowed, assigned...)
	if heritage := x.Child(len(x.Children) - 2); heritage.Kind == "class_heritage" {
		parent := cmp.Or(n.outline.class(heritage.Child(0).Text), &namespace{open: true})
		c.members, c.borrowed, c.open = append(c.members, parent.members...), append(c.borrowed, parent.borrowed...), parent.open
	}
}

func (n *node) member(owner, name string) string {
	if !isIdentifier(name) {
		return owner + "[" + quote(name, false) + "]"
	}
	return owner + "." + name
}

func (n *node) create(class string, operations []string, arguments []*operand) operand {
	c := n.subject(class, operations)
	if c == n.module {
		return operand{code: "subject", typ: c, module: true}
	}
	n.underTest(c.name)
	return n.construct(c.name, arguments)
}

func (n *node) construct(class string, arguments []*operand) operand {
	if c := n.outline.class(class); c != nil {
		return operand{code: "new " + n.member("subject", class) + "(" + n.naturally(arguments) + ")", typ: c}
	}
	return operand{code: "new (" + use("find", "subject", quote(class, false)) + ")(" + n.naturally(arguments) + ")"}
}

func (n *node) send(target *operand, operation string, arguments []*operand) operand {
	x := n.settled(target)
	owner, _ := x.typ.(*namespace)
	var code string
	switch passed := n.naturally(arguments); {
	case x.module:
		code = n.member(x.code, cmp.Or(spelling(owner.members, operation), operation)) + "(" + passed + ")"
	case owner != nil && slices.Contains(owner.members, spelling(owner.all(), operation)):
		code = n.member(x.code, spelling(owner.all(), operation)) + "(" + passed + ")"
	default:
		code = use("call", x.code, strings.TrimSuffix(quote(operation, false)+", "+passed, ", "))
	}
	if n.async {
		code = "await " + code
	}
	return operand{code: code}
}

func (n *node) script(code string) operand {
	return operand{code: use("holds", "subject", quote(code, false))}
}

func (n *node) natural(v value.Value) operand {
	if v.Holds(ofKind(value.Complex)) {
		return n.cannot("JavaScript has no complex numbers")
	}
	return operand{code: n.literal(v, func(v value.Value) string { return n.natural(v).code })}
}

func (n *node) literal(v value.Value, item func(value.Value) string) string {
	switch v.Kind {
	case value.Int:
		if f, _ := strconv.ParseFloat(v.Text, 64); math.Abs(f) >= 1<<53 {
			return v.Text + "n"
		}
	case value.String:
		return quote(v.Text, false)
	case value.Bytes:
		return "new Uint8Array([" + listed([]byte(v.Text), func(b byte) string { return strconv.Itoa(int(b)) }) + "])"
	case value.List, value.Tuple:
		return "[" + listed(v.Items, item) + "]"
	case value.Set:
		return "new Set([" + listed(v.Items, item) + "])"
	case value.Map, value.Object:
		if slices.ContainsFunc(keys(v), func(key value.Value) bool { return key.Kind != value.String }) {
			return "new Map([" + paired(v, func(k, v value.Value) string { return "[" + item(k) + ", " + item(v) + "]" }) + "])"
		}
		return "{" + paired(v, func(k, v value.Value) string {
			if k.Text == "__proto__" { // which would set the prototype
				return "[" + item(k) + "]: " + item(v)
			}
			return item(k) + ": " + item(v)
		}) + "}"
	}
	return v.String()
}

func (n *node) expected(v value.Value) string {
	if whole, ok := v.Integer(); ok && v.Kind == value.Float {
		return use("shaped", `"float"`, whole.Text)
	}
	if ofKind(value.Complex, value.Tuple, value.Object, value.Marker)(v) {
		return n.shaped(v)
	}
	return n.literal(v, n.expected)
}

func (n *node) declare(name string, x operand) string { return "const " + name + " = " + x.code + ";" }
func (n *node) statement(code string) string          { return code + ";" }

func (n *node) attempt(x operand) string {
	if n.async {
		return "await " + use("eventually", "async () => "+x.code)
	}
	return use("attempt", "() => "+x.code)
}

func (n *node) result(name string, x operand) operand {
	return operand{code: name + ".get()", typ: x.typ}
}

func (n *node) plainly(x operand, want wanted) string {
	// To srmlab, undefined is null, -0 is 0, and a Map may equal a plain object.
	ambiguous := func(v value.Value) bool {
		number, numeric := v.Real()
		return numeric && (number.Number == 0 && want.how == "" || math.Abs(number.Number) >= 1<<53) ||
			!numeric && !ofKind(value.Bool, value.String, value.List)(v)
	}
	switch {
	case want.Holds(ambiguous) || n.exotic && ofKind(value.Int, value.Float, value.List)(want.Value):
	case want.how == "loosely" && want.Kind == value.List:
		return "assert.deepEqual(" + x.code + ", " + n.natural(want.Value).code + ");"
	case want.how == "":
		return "assert.deepStrictEqual(" + x.code + ", " + n.natural(want.Value).code + ");"
	}
	return ""
}

func (n *node) check(x operand, want string) string { return use("check", x.code, want) + ";" }

func (n *node) function(name string, lines []string, reason string) string {
	title, async := quote(fmt.Sprintf("%.200s", name), false), ""
	if reason != "" {
		return "test(" + title + ", { skip: " + quote(reason, false) + " });\n"
	}
	if n.async {
		async = "async "
	}
	return "test(" + title + ", { timeout }, " + own + "fresh(" + async + "(subject) => {\n" + indented(lines, "  ") + "}));\n"
}

func (n *node) files(functions []string) (Written, error) {
	stem := strings.ToLower(n.stem)
	// Node would run a file whose name starts with test- or ends in _test, and this does neither.
	source := stem + "_system.js"
	n.library.define("subjects", "function subjects() {\n  return ["+listed(n.subjects, func(s string) string { return quote(s, false) })+"];\n}")
	tests, helpers, imports := n.library.link(strings.Join(functions, "\n"), nil)
	text := n.header("//", source, n.supply) + "\nconst assert = require(\"node:assert\");\nconst { test } = require(\"node:test\");\n"
	for _, module := range imports {
		text += fmt.Sprintf("const %s = require(%q);\n", module.name, module.path)
	}
	text += fmt.Sprintf("\nconst source = require.resolve(%q);\nconst timeout = %d;\n\n", "./"+source, max(1, n.wallLimit().Milliseconds()))
	text += tests + "\n" + strings.Join(helpers, "\n\n") + "\n"
	return Written{Tests: File{cmp.Or(n.file, stem+".test.js"), text}, Source: File{source, n.Source}, Supply: n.supply}, nil
}
