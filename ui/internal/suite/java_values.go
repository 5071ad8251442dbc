package suite

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"srmlab/cube/value"
)

// A method holds 64 KB of code, a string 64 KB, and a class 65,535 constants. Past these
// budgets, in parts of values, a value is written as text for the helper parse.
const (
	javaValueParts  = 500
	javaMethodParts = 2000
	javaClassParts  = 12000
	javaStringBytes = 8000
)

func parts(v value.Value) int {
	n := 1
	if v.Kind == value.Bytes {
		n += len(v.Text)
	}
	for _, item := range v.Items {
		n += parts(item)
	}
	return n
}

// affords takes a value out of the budgets, if they allow it.
func (j *java) affords(v value.Value) bool {
	n := parts(v)
	if n > 1 && (n > javaValueParts || j.inMethod+n > javaMethodParts || j.inClass+n > javaClassParts) {
		return false
	}
	j.inMethod, j.inClass = j.inMethod+n, j.inClass+n
	return true
}

func javaChunks(s string) string {
	return listed(slices.Collect(slices.Chunk(points(s), javaStringBytes)), func(chunk []rune) string { return quotePoints(chunk, false) })
}

func javaString(s string) string {
	if len(s) > javaStringBytes {
		return `String.join("", ` + javaChunks(s) + ")"
	}
	return quote(s, false)
}

func javaFloat(v value.Value, class, suffix string) string {
	switch {
	case math.IsNaN(v.Number):
		return class + ".NaN"
	case math.IsInf(v.Number, 1):
		return class + ".POSITIVE_INFINITY"
	case math.IsInf(v.Number, -1):
		return class + ".NEGATIVE_INFINITY"
	}
	return v.String() + suffix
}

func fitsBits(v value.Value, bits int) bool {
	_, err := strconv.ParseInt(v.Text, 10, bits)
	return v.Kind == value.Int && err == nil
}

// expected spells a value that has no declared type. Its containers take one when the helpers pass or compare them.
func (j *java) expected(v value.Value) string {
	if !j.affords(v) {
		return use("parse", javaChunks(v.String()))
	}
	return j.untyped(v)
}

func (j *java) natural(v value.Value) operand {
	if !j.affords(v) {
		return operand{code: use("parse", javaChunks(v.Literal()))}
	}
	if v.Kind <= value.Bytes && v.Kind != value.Complex && v.Kind != value.Null {
		return operand{code: j.untyped(v), typ: inferred}
	}
	return operand{code: j.untyped(v)}
}

func (j *java) untyped(v value.Value) string {
	switch v.Kind {
	case value.Null:
		return "null"
	case value.Marker:
		return use("shaped", strconv.Quote(v.String()))
	case value.Complex, value.Object:
		return use("shaped", append([]string{strconv.Quote(kindNames[v.Kind])}, each(v.Items, j.untyped)...)...)
	case value.List, value.Tuple, value.Set, value.Map:
		return use(kindNames[v.Kind]+"Of", j.spread(v.Items, j.untyped))
	}
	code, _ := j.typed(v, "Object")
	return code
}

// spread spells the arguments of a method of variable arity, to which a lone null or array would be all of them.
func (j *java) spread(items []value.Value, spell func(value.Value) string) string {
	switch {
	case len(items) == 0:
		return ""
	case len(items) == 1 && items[0].Kind == value.Null:
		return "(Object) null"
	}
	return listed(items, spell)
}

var (
	javaIntegers = map[string]int{"byte": 8, "Byte": 8, "short": 16, "Short": 16, "int": 32, "Integer": 32, "long": 64, "Long": 64}
	javaMakers   = map[string]string{
		"List": "ArrayList", "ArrayList": "ArrayList", "LinkedList": "LinkedList", "Set": "LinkedHashSet", "HashSet": "HashSet", "Collection": "ArrayList",
		"Map": "LinkedHashMap", "HashMap": "HashMap",
	}
)

// typed spells a literal as the harness converts it for a parameter. It fails for the rarer types, which the helpers convert.
func (j *java) typed(v value.Value, t string) (code string, ok bool) {
	if t == "Object" {
		t = map[value.Kind]string{
			value.Null: t, value.Bool: "boolean", value.Int: "BigInteger", value.Float: "double", value.String: "String", value.Bytes: "byte[]",
			value.List: "List", value.Set: "Set", value.Map: "Map",
		}[v.Kind]
		if fitsBits(v, 32) {
			t = "int"
		} else if fitsBits(v, 64) {
			t = "long"
		}
	}
	number, numeric := v.Real()
	switch bits := javaIntegers[t]; {
	case v.Kind == value.Null:
		return "null", t != "" && (t == "String" || !javaConstant().MatchString(t))
	case bits > 0:
		return map[int]string{8: "(byte) ", 16: "(short) "}[bits] + v.Text + map[int]string{64: "L"}[bits], fitsBits(v, bits)
	case t == "BigInteger":
		return "new " + use("BigInteger", javaString(v.Text)), v.Kind == value.Int
	case strings.EqualFold(t, "double"):
		return javaFloat(number, "Double", ""), numeric
	case strings.EqualFold(t, "float"):
		size := math.Abs(number.Number)
		return javaFloat(number, "Float", "f"), numeric && (size == 0 || size > 1e-37 && size < 1e38)
	case strings.EqualFold(t, "boolean"):
		return v.Text, v.Kind == value.Bool
	case t == "String" || t == "CharSequence":
		return javaString(v.Text), v.Kind == value.String
	case t == "char" || t == "Character":
		all, quoted := points(v.Text), quote(v.Text, false)
		return "'" + strings.ReplaceAll(quoted[1:len(quoted)-1], "'", `\'`) + "'", v.Kind == value.String && len(all) == 1 && all[0] <= 0xffff
	case t == "byte[]" && v.Kind == value.Bytes:
		return "new byte[] {" + listed([]byte(v.Text), func(b byte) string { return strconv.Itoa(int(int8(b))) }) + "}", true
	}
	return j.container(v, t)
}

func (j *java) container(v value.Value, t string) (code string, ok bool) {
	ok = true
	item := func(v value.Value, t string) string {
		code, fits := j.typed(v, t)
		ok = ok && fits
		return code
	}
	if element, isArray := strings.CutSuffix(t, "[]"); isArray {
		base := strings.TrimRight(element, "[]")
		code = "new " + t + " {" + listed(v.Items, func(v value.Value) string { return item(v, element) }) + "}"
		return code, ok && v.Kind == value.List && (javaConstant().MatchString(base) || javaIntegers[base] > 0 || base == "Object" || base == "Double")
	}
	raw, arguments := typeArguments(t)
	maker := javaMakers[raw]
	switch isMap := strings.HasSuffix(maker, "Map"); {
	case maker == "" || j.javaSource.class(raw) != nil || isMap != (v.Kind == value.Map) || v.Kind < value.List || v.Kind == value.Object:
		return "", false
	case raw == "Collection" && v.Kind == value.Set || strings.ContainsAny(t, "?["):
		return "", false
	case len(v.Items) == 0:
		return "new " + own + maker + "<>()", true
	case isMap:
		entries := paired(v, func(k, v value.Value) string { return item(k, arguments[0]) + ", " + item(v, arguments[1]) })
		return use("filled", "new "+own+maker+"<>()", entries), ok && !slices.ContainsFunc(v.Items, ofKind(value.List, value.Set, value.Map))
	case len(v.Items) == 1 && (v.Items[0].Kind == value.Null || v.Items[0].Kind == value.Bytes):
		return "", false
	}
	// Left to infer the type of many elements, javac takes very long.
	witness := ""
	if slices.ContainsFunc(v.Items, func(v value.Value) bool { return v.Kind >= value.List }) || arguments[0] == "Object" {
		witness = "<" + j.qualified(arguments[0]) + ">"
	}
	items := listed(v.Items, func(v value.Value) string { return item(v, arguments[0]) })
	return "new " + own + maker + "<>(" + own + "Arrays." + witness + "asList(" + items + "))", ok
}

// typeArguments splits Map<String,List<Long>>. What a raw type lacks is Object.
func typeArguments(t string) (raw string, arguments []string) {
	raw, rest, _ := strings.Cut(t, "<")
	depth, start := 0, 0
	for i, c := range rest {
		if depth == 0 && (c == ',' || c == '>') {
			arguments, start = append(arguments, rest[start:i]), i+1
		}
		depth += map[rune]int{'<': 1, '>': -1}[c]
	}
	return raw, append(arguments, "Object", "Object")
}

// qualified marks the JDK's classes in a type, so that they are imported.
func (j *java) qualified(t string) string {
	return replaceNames(t, func(name string) string {
		if j.javaSource.class(name) != nil {
			return name
		}
		return own + name
	})
}
