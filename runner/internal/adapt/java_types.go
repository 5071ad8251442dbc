package adapt

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"srmlab/runner/internal/code"
)

const (
	javaObject code.Type = "java.lang.Object"
	javaString code.Type = "java.lang.String"
	javaNumber code.Type = "java.lang.Number"
	javaList   code.Type = "java.util.List"
	javaSet    code.Type = "java.util.Set"
	javaMap    code.Type = "java.util.Map"
	javaItems  code.Type = "java.util.Collection"
	javaEach   code.Type = "java.lang.Iterable"
)

var javaBoxes = map[code.Type]code.Type{
	"boolean": "java.lang.Boolean", "char": "java.lang.Character", "byte": "java.lang.Byte", "short": "java.lang.Short",
	"int": "java.lang.Integer", "long": "java.lang.Long", "float": "java.lang.Float", "double": "java.lang.Double",
}

// javaNumbers are in the order in which they widen.
var javaNumbers = []code.Type{"byte", "short", "int", "long", "float", "double"}

// javaParents stands in for the JDK where that is not in the corpus.
var javaParents = map[code.Type][]code.Type{
	javaString: {"java.lang.CharSequence", "java.lang.Comparable"}, "java.lang.StringBuilder": {"java.lang.CharSequence"}, "java.lang.StringBuffer": {"java.lang.CharSequence"},
	"java.math.BigInteger": {javaNumber, "java.lang.Comparable"}, "java.math.BigDecimal": {javaNumber, "java.lang.Comparable"},
	javaItems: {javaEach}, javaList: {javaItems}, javaSet: {javaItems}, "java.util.Queue": {javaItems}, "java.util.Deque": {"java.util.Queue"},
	"java.util.ArrayList": {javaList}, "java.util.LinkedList": {javaList}, "java.util.HashSet": {javaSet}, "java.util.SortedSet": {javaSet},
	"java.util.HashMap": {javaMap}, "java.util.LinkedHashMap": {javaMap}, "java.util.SortedMap": {javaMap},
}

func isPrimitive(t code.Type) bool { return javaBoxes[t] != "" }

func boxed(t code.Type) code.Type { return cmp.Or(javaBoxes[t], t) }

func unboxed(t code.Type) code.Type {
	for primitive, box := range javaBoxes {
		if box == t {
			return primitive
		}
	}
	return t
}

// extends reports whether a value of one type, boxed if need be, is also of another.
func (j java) extends(t, parent code.Type) bool {
	element, isArray := strings.CutSuffix(string(t), "[]")
	switch t = boxed(t); {
	case t == parent || parent == javaObject:
		return true
	case isArray:
		parentElement, too := strings.CutSuffix(string(parent), "[]")
		return too && !isPrimitive(code.Type(element)) && j.extends(code.Type(element), code.Type(parentElement))
	case unboxed(t) != t:
		return parent == "java.lang.Comparable" || parent == javaNumber && slices.Contains(javaNumbers, unboxed(t))
	}
	unit, _ := j.world.Lookup(j.unit, t)
	return slices.Contains(unit.Supertypes, parent) ||
		slices.ContainsFunc(slices.Concat(javaParents[t], unit.Supertypes), func(p code.Type) bool {
			return p == parent || javaParents[p] != nil && j.extends(p, parent)
		})
}

// erased returns the class that a type of the interface means. A name that is not found means any object.
func (j java) erased(s shape) code.Type {
	switch s.kind {
	case selfKind:
		return j.self
	case arrayKind:
		return code.Type(j.spelled(s))
	case boolKind, byteKind, shortKind, intKind, longKind, floatKind, doubleKind, charKind:
		if unicode.IsUpper(rune(simple(s.name)[0])) {
			return boxed(code.Type(s.kind))
		}
		return code.Type(s.kind)
	case otherKind:
		for _, prefix := range []string{"", "java.lang.", "java.util.", "java.math.", "java.time.", "java.io."} {
			name := code.Type(prefix + s.name)
			if unit, found := j.world.Lookup(j.unit, name); found && unit.Public && javaName().MatchString(string(name)) || javaParents[name] != nil {
				return name
			}
		}
	}
	return cmp.Or(map[kind]code.Type{
		stringKind: javaString, bytesKind: "byte[]", listKind: javaList, setKind: javaSet, mapKind: javaMap, anyListKind: javaItems,
	}[s.kind], javaObject)
}

// spelled keeps the arguments of collections, by which the harness converts their elements.
func (j java) spelled(s shape) string {
	switch {
	case s.kind == selfKind:
		return j.class
	case s.kind == arrayKind:
		item := s.items[0]
		if item.kind != arrayKind {
			item.items = nil
		}
		return j.spelled(item) + "[]"
	case len(s.items) == 2 && s.kind == mapKind, len(s.items) == 1 && (s.kind == listKind || s.kind == setKind || s.kind == anyListKind):
		var items []string
		for _, item := range s.items {
			items = append(items, string(boxed(code.Type(j.spelled(item)))))
		}
		return string(j.erased(s)) + "<" + strings.Join(items, ", ") + ">"
	}
	return string(j.erased(s))
}
