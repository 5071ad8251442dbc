package harness

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"runtime/debug"
	"sort"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	// A part that is longer, deeper or larger than this is replaced by its digest.
	maxText    = 4 << 20
	maxDepth   = 100
	maxIntBits = 400_000
	// A value nested deeper than this cannot be captured, within captureStack bytes of stack.
	maxNesting   = 100_000
	captureStack = 512 << 20
)

// tuple holds the results of a function that has several.
type tuple []any

var (
	tupleType = reflect.TypeOf(tuple{})
	timeType  = reflect.TypeOf(time.Time{})
)

// identity tells apart the things through which a value can reach itself.
type identity struct {
	address uintptr
	length  int
	t       reflect.Type
}

type placed struct {
	identity
	depth int
}

// encoder writes one value as srmlab's value text, and calls none of its methods.
type encoder struct {
	subjects map[reflect.Type]bool
	runes    bool
	path     map[identity]int
	// done holds the texts of the containers seen so far, which keeps shared parts cheap.
	done            map[placed]string
	cycles, nesting int
}

func capture(v reflect.Value, subjects map[reflect.Type]bool, runes bool) (text string) {
	defer debug.SetMaxStack(debug.SetMaxStack(captureStack))
	defer func() {
		if recover() != nil {
			text = "<n/a>"
		}
	}()
	e := encoder{subjects: subjects, runes: runes, path: map[identity]int{}, done: map[placed]string{}}
	return e.text(v, 0)
}

// cut replaces text by a digest under which 2.0 equals 2, as it does elsewhere.
func cut(text, what string) string {
	plain := make([]byte, 0, len(text))
	for i, quoted := 0, false; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			plain = append(plain, c)
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && strings.HasPrefix(text[i:], ".0") && (i+2 == len(text) || text[i+2] < '0' || text[i+2] > '9'):
			i++
			continue
		}
		plain = append(plain, text[i])
	}
	sum := sha256.Sum256(plain)
	return fmt.Sprintf("<cut %s %x>", what, sum[:16])
}

func bounded(text string) string {
	if len(text) > maxText {
		return cut(text, "large")
	}
	return text
}

// quote writes ASCII only, as every harness does, so that digests agree. A byte
// that is not UTF-8 becomes a lone surrogate, as in Python.
func quote(s string) string {
	out := append(make([]byte, 0, len(s)+2), '"')
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch short := strings.IndexByte("\"\\\b\f\n\r\t", s[0]); {
		case short >= 0:
			out = append(out, '\\', `"\bfnrt`[short])
		case r >= ' ' && r <= '~':
			out = append(out, s[0])
		case r == utf8.RuneError && size == 1:
			out = fmt.Appendf(out, `\udc%02x`, s[0])
		default:
			for _, unit := range utf16.Encode([]rune{r}) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
		}
		s = s[size:]
	}
	return bounded(string(append(out, '"')))
}

func bytesText(v reflect.Value) string {
	out := []byte(`b"`)
	for i := 0; i < v.Len(); i++ {
		if c := byte(v.Index(i).Uint()); c < ' ' || c > '~' || c == '"' || c == '\\' {
			out = fmt.Appendf(out, `\x%02x`, c)
		} else {
			out = append(out, c)
		}
	}
	return string(append(out, '"'))
}

func floatText(x float64, bits int) string {
	switch size := math.Abs(x); {
	case math.IsInf(x, 1):
		return "Infinity"
	case math.IsInf(x, -1):
		return "-Infinity"
	case math.IsNaN(x) || size >= 1e16 || size < 1e-4 && x != 0:
		return strconv.FormatFloat(x, 'e', -1, bits)
	}
	text := strconv.FormatFloat(x, 'f', -1, bits)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

// bigInt reads a big.Int, which reflection will not hand over from an unexported field.
func bigInt(v reflect.Value) *big.Int {
	magnitude := v.FieldByName("abs")
	words := make([]big.Word, magnitude.Len())
	for i := range words {
		words[i] = big.Word(magnitude.Index(i).Uint())
	}
	n := new(big.Int).SetBits(words)
	if v.FieldByName("neg").Bool() {
		n.Neg(n)
	}
	return n
}

func (e *encoder) text(v reflect.Value, depth int) string {
	switch kind := v.Kind(); {
	case !v.IsValid():
		return "null"
	case kind == reflect.Interface:
		return e.text(v.Elem(), depth)
	case len(e.subjects) > 1 && v.Type().PkgPath() != "" && e.subjects[reflect.PointerTo(v.Type())], v.Type() == moduleType:
		return "<instance>"
	case kind == reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case kind == reflect.Int32 && e.runes:
		return quote(string(rune(v.Int())))
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		return floatText(v.Float(), v.Type().Bits())
	case v.CanComplex():
		bits := v.Type().Bits() / 2
		return "complex(" + floatText(real(v.Complex()), bits) + "," + floatText(imag(v.Complex()), bits) + ")"
	case kind == reflect.String:
		return quote(v.String())
	case kind == reflect.Func || kind == reflect.Chan || kind == reflect.UnsafePointer:
		return opaque(v)
	case v.Type() == bigType:
		n := bigInt(v)
		if n.BitLen() > maxIntBits {
			return cut(n.Text(16), "int")
		}
		return n.String()
	case v.Type() == timeType && v.CanInterface():
		return `Time{"text":` + quote(v.Interface().(time.Time).Format(time.RFC3339Nano)) + "}"
	case kind == reflect.Struct || kind == reflect.Array:
		return e.container(v, depth)
	}
	return e.shared(v, depth)
}

func opaque(v reflect.Value) string {
	switch {
	case v.IsNil():
		return "null"
	case v.Kind() == reflect.Func:
		return "function{}"
	case v.Kind() == reflect.Chan:
		return "chan{}"
	}
	return "Pointer{}"
}

// shared encodes a pointer, slice or map.
func (e *encoder) shared(v reflect.Value, depth int) (text string) {
	id := identity{address: v.Pointer(), t: v.Type()}
	if v.Kind() == reflect.Slice {
		id.length = v.Len()
	}
	if above, inside := e.path[id]; inside {
		e.cycles++
		if above == depth { // a pointer to itself
			above--
		}
		return fmt.Sprintf("<cycle %d>", depth-above)
	}
	if text, known := e.done[placed{id, depth}]; known {
		return text
	}
	if e.nesting++; e.nesting > maxNesting {
		panic("too deep")
	}
	cycles := e.cycles
	e.path[id] = depth
	if v.Kind() == reflect.Pointer {
		text = e.text(v.Elem(), depth)
	} else {
		text = e.container(v, depth)
	}
	delete(e.path, id)
	e.nesting--
	if cycles == e.cycles {
		e.done[placed{id, depth}] = text
	}
	return text
}

func (e *encoder) container(v reflect.Value, depth int) (text string) {
	switch {
	case v.Kind() == reflect.Struct:
		text = e.object(v, depth+1)
	case v.Kind() == reflect.Map:
		text = e.entries(v, depth+1)
	case v.Type().Elem().Kind() == reflect.Uint8:
		text = bytesText(v)
	case v.Type() == tupleType:
		text = "(" + e.items(v, depth+1) + ")"
	default:
		text = "[" + e.items(v, depth+1) + "]"
	}
	if depth > 0 && depth%maxDepth == 0 { // cutting again and again keeps a long chain linear
		return cut(text, "deep")
	}
	return bounded(text)
}

func (e *encoder) items(v reflect.Value, depth int) string {
	var out strings.Builder
	for i := 0; i < v.Len(); i++ {
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString(e.text(v.Index(i), depth))
	}
	return out.String()
}

func braced(parts []string) string {
	sort.Strings(parts)
	return "{" + strings.Join(parts, ",") + "}"
}

func (e *encoder) entries(v reflect.Value, depth int) string {
	set := isSet(v.Type())
	if set && v.Len() == 0 {
		return "set()"
	}
	var parts []string
	for entries := v.MapRange(); entries.Next(); {
		part := e.text(entries.Key(), depth)
		if !set {
			part += ":" + e.text(entries.Value(), depth)
		}
		parts = append(parts, part)
	}
	return braced(parts)
}

func (e *encoder) object(v reflect.Value, depth int) string {
	var parts []string
	for i := 0; i < v.NumField(); i++ {
		if name := v.Type().Field(i).Name; name != "_" {
			parts = append(parts, quote(name)+":"+e.text(v.Field(i), depth))
		}
	}
	name := strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf {
			return '_'
		}
		return r
	}, typeName(v.Type()))
	if name == "" {
		name = "struct"
	}
	return name + braced(parts)
}
