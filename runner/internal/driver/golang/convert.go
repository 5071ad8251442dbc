package harness

import (
	"encoding/hex"
	"encoding/json"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"
)

var bigType = reflect.TypeOf(big.Int{})

// literal is a value of the protocol before it has a Go type.
type literal struct {
	// kind is the protocol's tag, or else null, bool, string or list.
	kind    string
	text    string
	integer *big.Int
	float   float64
	// items alternate between keys and values in a map or an object.
	items []*literal
}

func parseLiteral(text string) *literal {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var x any
	must(decoder.Decode(&x))
	return fromJSON(x)
}

// fromJSON trusts the form of what srmlab wrote.
func fromJSON(x any) *literal {
	l := &literal{kind: "null"}
	switch x := x.(type) {
	case bool:
		l.kind, l.text = "bool", strconv.FormatBool(x)
	case string:
		l.kind, l.text = "string", x
	case json.Number:
		n, _ := x.Int64()
		l.kind, l.integer = "int", big.NewInt(n)
	case []any:
		l.kind = "list"
		for _, item := range x {
			l.items = append(l.items, fromJSON(item))
		}
	case map[string]any:
		for tag, body := range x {
			l = fromJSON(body)
			l.kind = tag
		}
		switch l.kind {
		case "int":
			l.integer, _ = new(big.Int).SetString(l.text, 16)
		case "float":
			l.float, _ = strconv.ParseFloat(l.text, 64)
		case "bytes":
			data, _ := hex.DecodeString(l.text)
			l.text = string(data)
		}
	}
	return l
}

// as returns the cell's value for a parameter. That is the same object each
// time, unless the parameter's type demands a copy.
func (s *slot) as(t reflect.Type) reflect.Value {
	if s.literal != nil {
		v := s.literal.as(t)
		if v.Kind() >= reflect.Array { // a number stays free to take another type
			s.literal, s.value = nil, v
		}
		return v
	}
	v := s.value
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	switch {
	case !v.IsValid():
	case v.Type().AssignableTo(t):
		return v
	case v.CanAddr() && v.Addr().Type().AssignableTo(t):
		return v.Addr()
	case v.Kind() == reflect.Pointer && !v.IsNil() && v.Type().Elem().AssignableTo(t):
		return v.Elem()
	}
	return fromValue(v, 0).as(t)
}

// fromValue forgets a value's Go type, so that it can take another.
func fromValue(v reflect.Value, depth int) *literal {
	switch kind := v.Kind(); {
	case !v.IsValid():
		return &literal{kind: "null"}
	case depth > maxDepth:
		return &literal{kind: "cycle"}
	case kind == reflect.Interface || kind == reflect.Pointer:
		return fromValue(v.Elem(), depth+1)
	case kind == reflect.Bool:
		return fromJSON(v.Bool())
	case kind == reflect.String:
		return fromJSON(v.String())
	case v.CanInt():
		return &literal{kind: "int", integer: big.NewInt(v.Int())}
	case v.CanUint():
		return &literal{kind: "int", integer: new(big.Int).SetUint64(v.Uint())}
	case v.CanFloat():
		return &literal{kind: "float", float: v.Float()}
	case v.Type() == bigType:
		return &literal{kind: "int", integer: bigInt(v)}
	case kind == reflect.Slice || kind == reflect.Array:
		l := &literal{kind: "list"}
		for i := 0; i < v.Len(); i++ {
			l.items = append(l.items, fromValue(v.Index(i), depth+1))
		}
		return l
	case kind == reflect.Map:
		l := &literal{kind: "map"}
		for entries := v.MapRange(); entries.Next(); {
			l.items = append(l.items, fromValue(entries.Key(), depth+1), fromValue(entries.Value(), depth+1))
		}
		return l
	}
	return &literal{kind: v.Type().String()}
}

// as builds a new value of a type, or fails if the literal does not fit it exactly.
func (l *literal) as(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	if !l.fill(v) {
		fail("mismatch", "this %s does not fit %s", l.kind, t)
	}
	return v
}

func (l *literal) fill(v reflect.Value) bool {
	t, kind := v.Type(), v.Kind()
	switch {
	case l.kind == "null":
		return kind == reflect.Interface || kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map || kind == reflect.Func
	case kind == reflect.Interface:
		natural := l.naturalType()
		if natural == nil || !natural.AssignableTo(t) {
			return false
		}
		v.Set(l.as(natural))
	case kind == reflect.Pointer:
		v.Set(l.as(t.Elem()).Addr())
	case kind == reflect.Bool && l.kind == "bool":
		v.SetBool(l.text == "true")
	case kind == reflect.String && (l.kind == "string" || l.kind == "bytes"):
		v.SetString(l.text)
	case kind == reflect.Slice && (l.kind == "string" || l.kind == "bytes") && reflect.TypeOf("").ConvertibleTo(t):
		v.Set(reflect.ValueOf(l.text).Convert(t))
	case v.CanComplex() && l.kind == "complex":
		v.SetComplex(complex(l.items[0].real(), l.items[1].real()))
	case v.CanFloat() && (l.kind == "float" || l.kind == "int"):
		v.SetFloat(l.real())
	case v.CanInt() || v.CanUint() || t == bigType:
		return l.fillInteger(v)
	case l.kind == "list" || l.kind == "tuple" || l.kind == "set":
		return l.fillItems(v)
	case l.kind == "map" || l.kind == "object":
		return l.fillPairs(v)
	default:
		return false
	}
	return true
}

// naturalType is what the literal becomes in an interface.
func (l *literal) naturalType() reflect.Type {
	switch l.kind {
	case "int":
		if !l.integer.IsInt64() {
			return reflect.PointerTo(bigType)
		}
	case "map", "object":
		for i := 0; i < len(l.items); i += 2 {
			if l.items[i].kind != "string" {
				return reflect.TypeOf(map[any]any{})
			}
		}
		return reflect.TypeOf(map[string]any{})
	}
	return reflect.TypeOf(naturalValues[l.kind])
}

var naturalValues = map[string]any{
	"bool": false, "int": 0, "float": 0.0, "complex": 0i, "string": "", "bytes": []byte{},
	"list": []any{}, "tuple": []any{}, "set": map[any]struct{}{},
}

func (l *literal) real() float64 {
	if l.kind != "int" {
		return l.float
	}
	x, _ := new(big.Float).SetInt(l.integer).Float64()
	return x
}

func (l *literal) fillInteger(v reflect.Value) bool {
	n := l.integer
	switch {
	case l.kind == "float" && l.float == math.Trunc(l.float):
		n, _ = big.NewFloat(l.float).Int(nil) // nil for an infinity
	case l.kind == "string" && utf8.RuneCountInString(l.text) == 1 && (v.Kind() == reflect.Int32 || v.Kind() == reflect.Uint8):
		n = big.NewInt(int64([]rune(l.text)[0]))
	}
	switch {
	case n == nil:
		return false
	case v.Type() == bigType:
		v.Set(reflect.ValueOf(new(big.Int).Set(n)).Elem())
	case v.CanInt() && n.IsInt64() && !v.OverflowInt(n.Int64()):
		v.SetInt(n.Int64())
	case v.CanUint() && n.IsUint64() && !v.OverflowUint(n.Uint64()):
		v.SetUint(n.Uint64())
	default:
		return false
	}
	return true
}

func isSet(t reflect.Type) bool { return t.Elem().Kind() == reflect.Struct && t.Elem().NumField() == 0 }

func (l *literal) fillItems(v reflect.Value) bool {
	t, n := v.Type(), len(l.items)
	switch kind := v.Kind(); {
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(t, n, n))
	case kind == reflect.Map && (isSet(t) || l.kind == "set" && t.Elem().Kind() == reflect.Bool):
		v.Set(reflect.MakeMap(t))
		member := reflect.New(t.Elem()).Elem()
		if !isSet(t) {
			member.SetBool(true)
		}
		for _, item := range l.items {
			v.SetMapIndex(item.as(t.Key()), member)
		}
		return true
	case kind == reflect.Struct && v.NumField() == n:
		for i, item := range l.items {
			field(v, i).Set(item.as(t.Field(i).Type))
		}
		return true
	case kind != reflect.Array || v.Len() != n:
		return false
	}
	for i, item := range l.items {
		v.Index(i).Set(item.as(t.Elem()))
	}
	return true
}

func (l *literal) fillPairs(v reflect.Value) bool {
	t := v.Type()
	switch v.Kind() {
	case reflect.Map:
		v.Set(reflect.MakeMap(t))
		for i := 0; i < len(l.items); i += 2 {
			v.SetMapIndex(l.items[i].as(t.Key()), l.items[i+1].as(t.Elem()))
		}
	case reflect.Struct:
		for i := 0; i < len(l.items); i += 2 {
			key := folded(l.items[i].text)
			found, ok := t.FieldByNameFunc(func(name string) bool { return folded(name) == key })
			if !ok || len(found.Index) > 1 {
				return false
			}
			field(v, found.Index[0]).Set(l.items[i+1].as(found.Type))
		}
	default:
		return false
	}
	return true
}
