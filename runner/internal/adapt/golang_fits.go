package adapt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"srmlab/cube/lazy"
	"srmlab/runner/internal/code"
)

var (
	// goPlain matches types, and lists of them, that are made only of what the language itself declares.
	goPlain = lazy.Regexp(`^(\b(any|bool|string|byte|rune|u?int(8|16|32|64)?|float(32|64)|map)\b|struct\{\}|[\[\], ])+$`)
	goArray = lazy.Regexp(`^\[[\w. ]+\](byte|uint8)$`)

	goIntegers = strings.Fields("int int64 uint64 uint int32 rune uint32 int16 uint16 int8 uint8 byte")
	goFloats   = []string{"float64", "float32"}
	goKinds    = map[kind]string{boolKind: "bool", intKind: "int", doubleKind: "float64", stringKind: "string", bytesKind: "[]byte"}

	// goConversions lose nothing, and apply to arguments and results alike.
	goConversions = map[[2]string]string{
		{"string", "[]byte"}: "[]byte(§)", {"[]byte", "string"}: "string(§)", {"string", "[]rune"}: "[]rune(§)", {"[]rune", "string"}: "string(§)",
		{"rune", "string"}: "string(§)", {"string", "io.Reader"}: "strings.NewReader(§)", {"[]byte", "io.Reader"}: "bytes.NewReader(§)",
	}
)

// spelled returns a type of the interface in Go.
func (g golang) spelled(s shape) string {
	item := func(i int) string {
		if i < len(s.items) {
			return g.spelled(s.items[i])
		}
		return "any"
	}
	key := item(0)
	if strings.ContainsRune(key, '[') {
		key = "any" // a slice or a map is no key
	}
	switch {
	case s.kind == charKind:
		return "rune"
	case s.kind == selfKind:
		return "*" + g.class()
	case s.kind == setKind:
		return "map[" + key + "]struct{}"
	case s.kind == mapKind:
		return "map[" + key + "]" + item(1)
	case s.family() == listKind:
		return "[]" + item(0)
	}
	return cmp.Or(goKinds[s.family()], "any")
}

// goResults splits a result that has two parts. One with more has neither.
func goResults(t code.Type) (first, second string) {
	list, several := strings.CutPrefix(string(t), "(")
	if !several {
		return list, ""
	}
	if parts := splitArguments(strings.TrimSuffix(list, ")")); len(parts) == 2 {
		return parts[0], strings.TrimSpace(parts[1])
	}
	return "", "?"
}

// goAsserted takes a value out of an interface, in which the harness puts an int, a float64 or a []any.
func goAsserted(value, to string) string {
	element, isSlice := strings.CutPrefix(to, "[]")
	switch {
	case to == "any":
		return value
	case to == "rune":
		return "[]rune(" + value + ".(string))[0]"
	case to != "int" && slices.Contains(goIntegers, to):
		return fmt.Sprintf("%s(%s.(int))", to, value)
	case isSlice && element != "any" && element != "byte":
		return fmt.Sprintf("func() (all %s) { for _, item := range %s.([]any) { all = append(all, %s) }; return }()", to, value, goAsserted("item", element))
	}
	return fmt.Sprintf("%s.(%s)", value, to)
}

// goConvert turns a value of one type into one that can be assigned to the other.
func goConvert(from, to string) (fit, bool) {
	from, to = strings.ReplaceAll(from, "uint8", "byte"), strings.ReplaceAll(to, "uint8", "byte")
	fromElement, fromSlice := strings.CutPrefix(from, "[]")
	toElement, toSlice := strings.CutPrefix(to, "[]")
	as := fit{distance: converted, code: goConversions[[2]string{from, to}], shown: "§ as " + to}
	integer := slices.Contains(goIntegers, from)
	switch {
	case from == to:
		return fit{}, true
	case to == "any":
		return fit{distance: widened}, true
	case as.code != "":
		return as, true
	case !goPlain().MatchString(to):
	case from == "any":
		return fit{distance: narrowed, code: goAsserted(hole, to), far: true}, true
	case integer && (slices.Contains(goIntegers[:2], to) || to == "float64"), from == "float32" && to == "float64":
		return fit{distance: widened, code: to + "(§)"}, true
	case integer && slices.Contains(goIntegers, to), (integer || from == "float64") && slices.Contains(goFloats, to):
		as.code = to + "(§)"
		return as, true
	case goArray().MatchString(from) && to == "[]byte":
		as.code = `fmt.Appendf([]byte{}, "%s", §)` // an array that a call returns cannot be sliced
		return as, true
	case goArray().MatchString(from) && to == "string": // a digest, most likely
		return fit{distance: converted, code: `fmt.Sprintf("%x", §)`, shown: "§ as hex"}, true
	case fromSlice && toSlice && goPlain().MatchString(from):
		item, fits := goConvert(fromElement, toElement)
		as.code, as.far = fmt.Sprintf("_each(§, func(item %s) %s { return %s })", fromElement, toElement, item.apply("item")), item.far
		return as, fits
	}
	return fit{}, false
}

func (g golang) arguments(from shape, to code.Type) []fit {
	wanted, variadic := strings.CutPrefix(string(to), spread)
	switch {
	case from.kind != selfKind:
	case g.unit.Kind == code.Class && wanted == g.self:
		return []fit{{distance: widened, code: "*§.target"}}
	case g.unit.Kind != code.Module && (strings.TrimPrefix(wanted, "*") == g.self || wanted == "any"):
		return []fit{{distance: widened, code: "§.target", far: wanted == "any"}}
	default:
		return nil
	}
	if f, fits := goConvert(g.spelled(from), "[]"+wanted); fits && variadic && from.family() == listKind {
		f.code, f.shown = f.apply(hole)+spread, hole+spread
		return []fit{f}
	} else if f, fits := goConvert(g.spelled(from), wanted); fits {
		return []fit{f}
	}
	return nil
}

func (golang) spare(p code.Parameter, _ shape, making bool) []fit {
	switch t := string(p.Type); {
	case t == "bool":
		return constants("false", "true")
	case slices.Contains(goIntegers, t):
		return spareNumber(making)
	case t == "context.Context":
		return constants("context.Background()")
	case t == "[]byte" || strings.HasPrefix(t, "*"): // a buffer to append to, or options
		return constants("nil")
	}
	return nil
}

func (g golang) result(from code.Type, to shape) (fit, bool) {
	f, _ := g.returned(from, to)
	return f, f.distance >= 0
}

// returned gives the fit of a result, with a negative distance if there is none, and the type that the adapter's method declares.
func (g golang) returned(from code.Type, to shape) (f fit, declared string) {
	first, second := goResults(from)
	wanted, instance := g.spelled(to), first == g.unit.Name() && second == ""
	unwrap := fit{code: map[string]string{"": hole, "error": "_must(§)", "bool": "_first(§)"}[second]}
	switch {
	case first == "void" && to.kind == voidKind:
		return fit{}, ""
	case first == "void":
		return fit{distance: mismatched, loose: true, far: true}, ""
	case from == "error" && to.kind == voidKind:
		return fit{code: "_check(§)"}, ""
	case to.kind == voidKind && second == "error":
		return fit{distance: discarded, code: unwrap.code}, ""
	case to.kind == voidKind:
		return fit{distance: discarded}, ""
	case to.kind == selfKind && instance:
		return fit{distance: widened, code: "_around(§)"}, wanted
	case to.kind == selfKind || unwrap.code == "":
		return fit{distance: -1}, ""
	case from == "error" && wanted == "bool":
		return fit{distance: converted, code: "§ == nil", shown: "§ == nil"}, wanted
	case second == "bool" && wanted == "bool" && first != "bool":
		return fit{distance: converted, code: "_ok(§)", shown: "§ is ok"}, wanted
	}
	f, fits := goConvert(first, wanted)
	switch {
	case !fits || from == "error":
		return fit{distance: mismatched, code: unwrap.code, loose: true, far: true}, "any"
	case first == "any" && wanted != "any": // whatever it holds is judged as it is
		f, wanted = fit{distance: widened}, "any"
	case wanted == "any":
		f.distance *= converted // a method that could hold anything is the closer one
	}
	if second == "bool" && wanted == "any" {
		unwrap.code = "_found(§)"
	}
	f.code = f.apply(unwrap.code)
	return f, wanted
}
