package value

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// String returns the canonical text, in which sets and maps are ordered.
func (v Value) String() string { return v.sorted().text(",", ":") }

// Literal returns the text of v with spaces for reading, and with sets and
// maps in the order in which they were written.
func (v Value) Literal() string { return v.text(", ", ": ") }

func (v Value) text(comma, colon string) string {
	w := writer{comma: comma, colon: colon}
	w.value(v)
	return w.String()
}

type writer struct {
	strings.Builder
	comma, colon string
}

func (w *writer) value(v Value) {
	switch v.Kind {
	case Null:
		w.WriteString("null")
	case Bool, Int:
		w.WriteString(v.Text)
	case Float:
		w.WriteString(formatFloat(v.Number))
	case Complex:
		w.items("complex(", v, ")")
	case String:
		w.quoted(v.Text)
	case Bytes:
		w.bytes(v.Text)
	case List:
		w.items("[", v, "]")
	case Tuple:
		if len(v.Items) == 1 {
			w.items("(", v, ",)")
		} else {
			w.items("(", v, ")")
		}
	case Set:
		if len(v.Items) == 0 {
			w.WriteString("set()")
		} else {
			w.items("{", v, "}")
		}
	case Map, Object:
		w.items(v.Text+"{", v, "}")
	case Marker:
		w.WriteString("<" + v.Text + ">")
	}
}

func (w *writer) items(open string, v Value, end string) {
	w.WriteString(open)
	for i, item := range v.Items {
		switch {
		case v.paired() && i%2 == 1:
			w.WriteString(w.colon)
		case i > 0:
			w.WriteString(w.comma)
		}
		w.value(item)
	}
	w.WriteString(end)
}

var shortEscapes = map[rune]string{'"': `\"`, '\\': `\\`, '\n': `\n`, '\r': `\r`, '\t': `\t`, '\b': `\b`, '\f': `\f`}

// quoted writes a JSON string that is safe to print on a terminal.
func (w *writer) quoted(s string) {
	w.WriteByte('"')
	for len(s) > 0 {
		r, size := decodeRune(s)
		s = s[size:]
		switch {
		case r >= ' ' && r < 0x7f && r != '"' && r != '\\':
			w.WriteByte(byte(r))
		case shortEscapes[r] != "":
			w.WriteString(shortEscapes[r])
		case unicode.In(r, unicode.Cc, unicode.Cs, unicode.Zl, unicode.Zp, unicode.Bidi_Control):
			fmt.Fprintf(w, `\u%04x`, r)
		default:
			w.WriteRune(r)
		}
	}
	w.WriteByte('"')
}

func (w *writer) bytes(s string) {
	w.WriteString(`b"`)
	for _, c := range []byte(s) {
		if c < ' ' || c >= 0x7f || c == '"' || c == '\\' {
			fmt.Fprintf(w, `\x%02x`, c)
		} else {
			w.WriteByte(c)
		}
	}
	w.WriteByte('"')
}

// decodeRune also decodes the lone surrogates that Python, Java and JavaScript
// strings can hold, which a Value keeps in their three-byte form.
func decodeRune(s string) (rune, int) {
	if len(s) >= 3 && s[0] == 0xed && s[1]&0xe0 == 0xa0 && s[2]&0xc0 == 0x80 {
		return 0xd000 | rune(s[1]&0x3f)<<6 | rune(s[2]&0x3f), 3
	}
	return utf8.DecodeRuneInString(s)
}

// formatFloat gives the shortest text that reads back as f and not as an integer.
func formatFloat(f float64) string {
	switch abs := math.Abs(f); {
	case math.IsNaN(f):
		return "NaN"
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	case abs != 0 && (abs < 1e-4 || abs >= 1e16):
		return strconv.FormatFloat(f, 'e', -1, 64)
	}
	s := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(s, ".") {
		s += ".0"
	}
	return s
}

func (v Value) paired() bool { return v.Kind == Map || v.Kind == Object }

// sorted returns a copy of v whose sets and maps are in canonical order.
func (v Value) sorted() Value {
	if len(v.Items) == 0 {
		return v
	}
	items := make([]Value, len(v.Items))
	for i, item := range v.Items {
		items[i] = item.sorted()
	}
	switch {
	case v.Kind == Set:
		slices.SortFunc(items, compare)
	case v.paired():
		pairs := slices.Collect(slices.Chunk(items, 2))
		slices.SortFunc(pairs, func(a, b []Value) int { return slices.CompareFunc(a, b, compare) })
		items = slices.Concat(pairs...)
	}
	v.Items = items
	return v
}

// compare orders values by kind, then by content.
func compare(a, b Value) int {
	switch {
	case a.Kind != b.Kind:
		return cmp.Compare(a.Kind, b.Kind)
	case a.Kind == Int:
		return compareDigits(a.Text, b.Text)
	case a.Kind == Float:
		return cmp.Or(cmp.Compare(a.Number, b.Number), strings.Compare(formatFloat(a.Number), formatFloat(b.Number)))
	}
	return cmp.Or(strings.Compare(a.Text, b.Text), slices.CompareFunc(a.Items, b.Items, compare))
}

func compareDigits(a, b string) int {
	switch negA, negB := a[0] == '-', b[0] == '-'; {
	case negA && negB:
		a, b = b, a
	case negA:
		return -1
	case negB:
		return 1
	}
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}

// JSON returns the nearest JSON text, for formats that hold nothing else:
// tuples and sets become arrays, bytes become arrays of signed numbers, and
// what JSON cannot spell becomes a string.
func (v Value) JSON() string { return v.sorted().asJSON().text(",", ":") }

func (v Value) asJSON() Value {
	switch v.Kind {
	case Complex, Marker:
		return Of(v.String())
	case Float:
		if math.IsNaN(v.Number) || math.IsInf(v.Number, 0) {
			return Of(v.String())
		}
	case Bytes:
		list := Value{Kind: List}
		for _, c := range []byte(v.Text) {
			list.Items = append(list.Items, Value{Kind: Int, Text: strconv.Itoa(int(int8(c)))})
		}
		return list
	case List, Tuple, Set, Map, Object:
		out := Value{Kind: List, Items: make([]Value, len(v.Items))}
		if v.paired() {
			out.Kind = Map
		}
		for i, item := range v.Items {
			if v.paired() && i%2 == 0 && item.Kind != String {
				item = Of(item.String())
			}
			out.Items[i] = item.asJSON()
		}
		return out
	}
	return v
}
