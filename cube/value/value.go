// Package value models what code returns, independently of its language.
//
// A Value is a tree with one canonical text, of which JSON is a subset. Parse
// reads that text and the literal spellings of Python, Java and spreadsheets.
// An Output is what one call produced: a value, or a way of failing to return
// one. A Rule is the project's only equality.
package value

import (
	"slices"
)

// Kind tells the variants of a Value apart.
type Kind uint8

// The kinds of value, in canonical order.
const (
	Null Kind = iota
	Bool
	Int
	Float
	Complex
	String
	Bytes
	List
	Tuple
	Set
	Map
	Object
	// Marker stands for something that has no literal, such as an instance
	// under test, a cycle or a value that was cut.
	Marker
)

// Value is a language-neutral value. The zero Value is null.
type Value struct {
	Kind Kind
	// Text holds "true" or "false", an integer's decimal digits, a string's or
	// byte string's content, an object's type name, or a marker's words.
	Text string
	// Number is the value of a Float.
	Number float64
	// Items holds elements, a complex number's two parts, or keys and values in
	// turn. They keep the order in which they were written, because a subject
	// can observe the order of a map that it is given.
	Items []Value
}

// Instance is the canonical text of a handle for an instance under test.
const Instance = "<instance>"

// Unserialisable is the canonical text of a value that could not be captured.
const Unserialisable = "<n/a>"

// Of returns the string s as a Value.
func Of(s string) Value { return Value{Kind: String, Text: s} }

// Holds reports whether the value, or any part of it, is of some sort.
func (v Value) Holds(is func(Value) bool) bool {
	return is(v) || slices.ContainsFunc(v.Items, func(item Value) bool { return item.Holds(is) })
}

func float(f float64) Value { return Value{Kind: Float, Number: f} }

func boolean(b bool) Value {
	if b {
		return Value{Kind: Bool, Text: "true"}
	}
	return Value{Kind: Bool, Text: "false"}
}
