package testcode

import (
	"strings"

	"srmlab/cube/lazy"
	"srmlab/cube/sheet"
	"srmlab/cube/syntax"
	"srmlab/cube/value"
)

// literalReader returns the value that an expression spells, if it is a literal.
type literalReader func(syntax.Node) (value.Value, bool)

// sharedEscape matches the escapes that mean the same in all four languages.
var sharedEscape = lazy.Regexp(`\\([nrtbf\\"']|u[0-9a-fA-F]{4}|x[0-7][0-9a-fA-F])`)

func parsed(text string) (value.Value, bool) {
	v, err := value.Parse(text)
	return v, err == nil
}

// quotedLiteral reads a string in plain quotes.
func quotedLiteral(text string) (value.Value, bool) {
	if strings.Contains(sharedEscape().ReplaceAllString(text, ""), `\`) {
		return value.Value{}, false
	}
	return parsed(text)
}

// signedLiteral reads a number with a sign, given the reader of its operand.
func signedLiteral(sign string, operand syntax.Node, read literalReader) (value.Value, bool) {
	v, ok := read(operand)
	if _, number := v.Real(); !ok || !number || sign != "-" && sign != "+" {
		return v, false
	}
	return parsed(sign + v.String())
}

// collection reads elements, or keys and values in turn. One that repeats a key
// is refused, since languages differ on which keys are equal and which one stays.
func collection(kind value.Kind, items []syntax.Node, read literalReader) (value.Value, bool) {
	out, keys := value.Value{Kind: kind}, map[string]bool{}
	for i, item := range items {
		v, ok := read(item)
		if !ok {
			return out, false
		}
		if kind == value.Set || kind == value.Map && i%2 == 0 {
			key := strings.NewReplacer("true", "1", "false", "0").Replace(v.Output().Key())
			if keys[key] {
				return out, false
			}
			keys[key] = true
		}
		out.Items = append(out.Items, v)
	}
	return out, true
}

// pairs lists the keys and values of entries that are all of the given kind.
func pairs(entries []syntax.Node, kind string) (items []syntax.Node, ok bool) {
	for _, entry := range entries {
		if entry.Kind != kind || len(entry.Children) != 2 {
			return nil, false
		}
		items = append(items, entry.Children...)
	}
	return items, true
}

func literalCell(v value.Value) sheet.Cell { return sheet.Cell{Kind: sheet.Literal, Text: v.Literal()} }

// compared reads a call of the named function on literals and the literal that
// it is compared with, in either order.
func compared(a, b syntax.Node, function string, read literalReader) (c comparison, ok bool) {
	call, expected := a.Bare(), b.Bare()
	if call.Field("function").Text != function {
		call, expected = expected, call
	}
	arguments := call.Field("arguments")
	if call.Field("function").Text != function || !isKind(arguments, "argument_list", "arguments") {
		return c, false
	}
	list, ok := collection(value.List, arguments.Children, read)
	if !ok {
		return c, false
	}
	for _, v := range list.Items {
		c.arguments = append(c.arguments, literalCell(v))
	}
	c.expected, ok = read(expected)
	return c, ok
}
