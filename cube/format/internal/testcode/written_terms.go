package testcode

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"srmlab/cube/sheet"
	"srmlab/cube/syntax"
	"srmlab/cube/value"
)

// maxFolded bounds a value that is computed from literals, in items and bytes.
const maxFolded = 100_000

// term is what an expression stands for: a literal, or the output of a row.
type term struct {
	value.Value
	// row counts from 1, and is 0 for a literal.
	row int
	// comparator is how a test means the two to be compared, as with approx(x) or sorted(f()).
	comparator string
	// isError is set for the error that a call in Go returns beside its result and, without a row, for an exception that was caught.
	isError bool
}

func (t term) isSequence() bool { return t.row == 0 && (t.Kind == value.List || t.Kind == value.Tuple) }

func (t term) field(name string) (term, bool) {
	for i := 0; t.Kind == value.Map && i+1 < len(t.Items); i += 2 {
		if t.Items[i].Text == name {
			return term{Value: t.Items[i+1]}, true
		}
	}
	return term{}, false
}

func (t term) cell() sheet.Cell {
	if t.row > 0 {
		return sheet.Cell{Kind: sheet.Reference, Text: sheet.Address(0, t.row)}
	}
	return literalCell(t.Value)
}

// weight counts a value's items and bytes.
func weight(v value.Value) int {
	n := 1 + len(v.Text)
	for _, item := range v.Items {
		n += weight(item)
	}
	return n
}

// member takes apart a.b, in any of the languages.
func member(n syntax.Node) (owner syntax.Node, name string, ok bool) {
	ok = isKind(n, "attribute", "field_access", "member_expression", "selector_expression") && len(n.Children) == 2
	return n.Child(0).Bare(), n.Child(1).Text, ok
}

// variableName takes a field of the test's own class for a variable too.
func variableName(n syntax.Node) (string, bool) {
	if owner, name, ok := member(n); ok {
		return name, owner.Text == "self" || owner.Text == "this" || owner.Text == "cls"
	}
	return n.Text, n.Kind == "identifier"
}

var sequenceKinds = map[string]value.Kind{
	"list": value.List, "array": value.List, "array_initializer": value.List, "tuple": value.Tuple, "expression_list": value.Tuple, "set": value.Set,
}

func (s *script) literal(n syntax.Node) (term, error) {
	t, err := s.term(n)
	if err == nil && t.row != 0 {
		err = unreadable(n, "is a result, where a sheet needs a literal")
	}
	return t, err
}

// term evaluates an expression, adding a row for each call of the system in it.
func (s *script) term(n syntax.Node) (t term, err error) {
	if err := s.spend(); err != nil {
		return t, err
	}
	n = n.Bare()
	if name, is := variableName(n); is {
		if t, known := s.variables[name]; known && t.isError && t.row == 0 {
			return t, unreadable(n, "is an exception, of which a sheet has only the type")
		} else if known {
			s.steps += weight(t.Value) / 16
			return t, nil
		}
	}
	if owner, name, ok := member(n); ok && name == "length" && s.variables[owner.Text].isSequence() {
		return term{Value: wholeNumber(len(s.variables[owner.Text].Items))}, nil
	}
	if v, ok := s.plain(n); ok {
		return term{Value: v}, nil
	}
	if isKind(n, "literal_element", "expression_list", "pointer_expression") && len(n.Children) == 1 || n.Field("operator").Text == "&" && n.Kind == "unary_expression" {
		return s.term(n.Child(0))
	}
	if kind, is := sequenceKinds[n.Kind]; is {
		return s.items(kind, n.Children)
	}
	switch n.Kind {
	case "cast_expression", "keyword_argument":
		return s.term(n.Field("value"))
	case "array_creation_expression":
		if n.Field("value").Kind == "" {
			return s.blankArray(n)
		}
		return s.literal(n.Field("value"))
	case "dictionary":
		if items, ok := pairs(n.Children, "pair"); ok {
			return s.items(value.Map, items)
		}
	case "subscript", "subscript_expression", "array_access", "index_expression":
		return s.element(n)
	case "composite_literal":
		return s.composite(n.Field("body"), n.Field("type"))
	case "binary_operator", "binary_expression", "unary_operator", "unary_expression":
		return s.folded(n)
	case "call", "method_invocation", "call_expression", "object_creation_expression", "new_expression":
		return s.call(n)
	}
	if owner, name, ok := member(n); ok {
		if of, err := s.term(owner); err == nil && of.row > 0 {
			return t, unfit{DroppedForeign, "it reads the field " + shortened(name)}
		} else if t, found := of.field(name); err == nil && found {
			return t, nil
		}
	}
	return t, unreadable(n, "is neither a literal nor a call of the system")
}

var namedNumbers = map[string]string{
	`float("inf")`: "Infinity", `float("-inf")`: "-Infinity", `float("nan")`: "NaN", "math.inf": "Infinity", "math.nan": "NaN", "NaN": "NaN", "Infinity": "Infinity",
	"sys.maxsize": "9223372036854775807", "Number.MAX_SAFE_INTEGER": "9007199254740991", "math.MaxInt64": "9223372036854775807", "math.MaxInt32": "2147483647",
	"Number.MIN_SAFE_INTEGER": "-9007199254740991", "math.MinInt64": "-9223372036854775808", "math.MinInt32": "-2147483648",
	"math.MaxInt": "9223372036854775807", "math.MinInt": "-9223372036854775808",
	"Collections.emptyList()": "[]", "list()": "[]", "dict()": "{}",
}

// plain reads a literal with the language's own reader.
func (s *script) plain(n syntax.Node) (value.Value, bool) {
	if len(n.Text) < 30 {
		if text, known := namedNumbers[strings.ReplaceAll(n.Text, "'", `"`)]; known {
			return parsed(text)
		}
	}
	switch {
	case s.language == "python":
		return pythonLiteral(n)
	case s.language == "javascript":
		return javaScriptLiteral(n)
	case s.language == "go" && n.Kind != "composite_literal":
		return goLiteral(n, syntax.Node{Kind: "interface_type"}, false)
	// By itself, Java's {1, 2} would read as a set.
	case s.language == "java" && !isKind(n, "identifier", "array_initializer") && (n.Kind != "method_invocation" || n.Field("object").Kind != ""):
		return javaLiteral(n)
	}
	return value.Value{}, false
}

func (s *script) items(kind value.Kind, items []syntax.Node) (t term, err error) {
	t.Kind = kind
	for _, n := range items {
		item, err := s.literal(n)
		if err != nil {
			return t, err
		}
		t.Items = append(t.Items, item.Value)
	}
	return t, nil
}

// blankArray reads Java's new int[3].
func (s *script) blankArray(n syntax.Node) (term, error) {
	size := s.number(n.Field("dimensions").Child(0), -1)
	if !(size >= 0 && size < maxFolded/8) || size > 0 && len(n.Children) > 2 || n.Field("type").Text == "char" && size > 0 {
		return term{}, unreadable(n, "is not a short array of numbers, booleans or nulls")
	}
	zero, _ := parsed(cmp.Or(map[string]string{"integral_type": "0", "floating_point_type": "0.0", "boolean_type": "false"}[n.Field("type").Kind], "null"))
	s.steps += int(size) / 16
	return term{Value: value.Value{Kind: value.List, Items: slices.Repeat([]value.Value{zero}, int(size))}}, nil
}

// composite reads Go's slices and maps, and a struct as a map of its fields.
func (s *script) composite(body, declared syntax.Node) (t term, err error) {
	if body = goElement(body); body.Kind != "literal_value" {
		return s.literal(body)
	}
	if s.isClass(declared.Text) && len(body.Children) == 0 {
		return s.add(sheet.Row{Operation: sheet.Create, Target: s.subject()}, nil)
	}
	if named, known := s.types[declared.Text]; known {
		declared = named
	}
	var names []string
	types := map[string]syntax.Node{}
	for _, field := range declared.Child(0).Children {
		for _, name := range field.Children {
			if name.Kind == "field_identifier" {
				names, types[name.Text] = append(names, name.Text), field.Field("type")
			}
		}
	}
	if t.Kind = value.Map; isKind(declared, "slice_type", "array_type", "implicit_length_array_type") {
		t.Kind = value.List
	}
	for i, n := range body.Children {
		key, of, keyed := term{}, declared.Field("element"), n.Kind == "keyed_element"
		switch {
		case t.Kind == value.List && !keyed:
		case declared.Kind == "map_type" && keyed:
			key, err = s.literal(n.Child(0))
			of, n = declared.Field("value"), n.Child(1)
		case declared.Kind == "struct_type" && keyed:
			key.Value, of, n = value.Of(n.Child(0).Text), types[n.Child(0).Text], n.Child(1)
		case declared.Kind == "struct_type" && i < len(names):
			key.Value, of = value.Of(names[i]), types[names[i]]
		default:
			err = unreadable(body, "is not a literal")
		}
		if err != nil {
			return t, err
		}
		item, err := s.composite(n, of)
		if err != nil {
			return t, err
		}
		if t.Kind == value.Map {
			t.Items = append(t.Items, key.Value)
		}
		t.Items = append(t.Items, item.Value)
	}
	for _, name := range names {
		if _, given := t.field(name); !given && declared.Kind == "struct_type" {
			t.Items = append(t.Items, value.Of(name), goZero(types[name]))
		}
	}
	return t, nil
}

// folded computes what tests write in place of a long literal, such as 2**31 - 1 and "a" * 100.
func (s *script) folded(n syntax.Node) (term, error) {
	operator, a := n.Field("operator").Text, term{Value: value.Value{Kind: value.Int, Text: "0"}}
	b, err := s.literal(n.Child(len(n.Children) - 1))
	if len(n.Children) == 2 && err == nil {
		a, err = s.literal(n.Child(0))
	}
	if err != nil {
		return a, err
	}
	s.steps += (weight(a.Value) + weight(b.Value)) / 16
	x, _ := new(big.Int).SetString(a.Text, 10)
	y, _ := new(big.Int).SetString(b.Text, 10)
	realA, numberA := a.Real()
	realB, numberB := b.Real()
	whole, repeats := a.Kind == value.Int && b.Kind == value.Int, a.Kind == value.String || a.isSequence()
	switch {
	case whole && operator == "+":
		a.Text = x.Add(x, y).String()
	case whole && operator == "-":
		a.Text = x.Sub(x, y).String()
	case whole && operator == "*" && x.BitLen()+y.BitLen() < maxFolded:
		a.Text = x.Mul(x, y).String()
	case whole && operator == "**" && y.Sign() >= 0 && y.BitLen() < 16 && x.BitLen()*int(y.Int64()) < maxFolded:
		a.Text = x.Exp(x, y, nil).String()
	case numberA && numberB && (!whole || s.language == "python" || s.language == "javascript") && len(operator) == 1 && strings.Contains("+-*/", operator):
		p, q := realA.Number, realB.Number
		a.Value = value.Value{Kind: value.Float, Number: map[string]float64{"+": p + q, "-": p - q, "*": p * q, "/": p / q}[operator]}
	case repeats && operator == "+" && a.Kind == b.Kind && weight(a.Value)+weight(b.Value) < maxFolded:
		a.Text, a.Items = a.Text+b.Text, slices.Concat(a.Items, b.Items)
	case repeats && operator == "*" && b.Kind == value.Int && y.Sign() >= 0 && y.BitLen() < 20 && weight(a.Value)*int(y.Int64()) < maxFolded:
		a.Text, a.Items = strings.Repeat(a.Text, int(y.Int64())), slices.Repeat(a.Items, int(y.Int64()))
	default:
		return a, unreadable(n, "is not a literal")
	}
	s.steps += weight(a.Value) / 16
	return a, nil
}
