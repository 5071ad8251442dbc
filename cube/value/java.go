package value

import (
	"fmt"
	"math"
	"math/big"
	"strings"

	"srmlab/cube/lazy"
)

// This file reads the Java expressions that only spell a literal, such as
// new ArrayList<Long>(Arrays.asList((long) 4l)).

var (
	javaPackage = lazy.Regexp(`^(?:[a-z]\w*\.)+`)
	// A cast to a class is followed by an operand, unlike (True) or (None).
	castPattern = lazy.Regexp(`^\(\s*(?:(byte|short|int|long|float|double|char|boolean)\s*\)|` +
		`(?:[a-z]\w*\.)*([A-Z]\w*)(?:<[\w\s.,<>?\[\]]*>)?(?:\[\])*\s*\))\s*[\w"'(-]`)
	typeArguments = lazy.Regexp(`^\s*(?:<[\w\s.,<>?\[\]]*>)?((?:\s*\[\])*)`)
	getBytes      = lazy.Regexp(`^\.getBytes\(\s*(?:"(?i:utf-?8)"|[\w.]*\.UTF_8)?\s*\)`)
)

var javaWidths = map[string]int{"byte": 8, "short": 16, "int": 32, "integer": 32, "long": 64}

func unqualified(name string) string { return javaPackage().ReplaceAllString(name, "") }

func (p *parser) javaGetBytes() bool {
	if !strings.HasPrefix(p.rest(), ".") {
		return false
	}
	match := getBytes().FindString(p.rest())
	p.pos += len(match)
	return match != ""
}

func (p *parser) javaCast() (kind string, ok bool) {
	match := castPattern().FindStringSubmatch(p.rest())
	if match == nil {
		return "", false
	}
	p.pos += len(match[0]) - 1
	return match[1] + match[2], true
}

// cast converts v as Java would, where that loses nothing.
func cast(kind string, v Value) (Value, error) {
	kind = strings.ToLower(kind)
	_, numeric := v.Real()
	switch bits := javaWidths[kind]; {
	case !numeric:
		return v, nil
	case kind == "double":
		v, _ = v.Real()
	case kind == "float":
		return parseFloat(v.String(), 32)
	case kind == "char":
		return v, fmt.Errorf("(char) %s is not a literal", v)
	case bits > 0:
		whole, ok := v.Integer()
		if n, _ := new(big.Int).SetString(whole.Text, 10); !ok || !fits(n, bits) {
			return v, fmt.Errorf("%s does not fit a %s", v, kind)
		}
		return whole, nil
	}
	return v, nil
}

func (p *parser) javaConstant(name string) (Value, bool) {
	class, field, _ := strings.Cut(unqualified(name), ".")
	bits := javaWidths[strings.ToLower(class)]
	switch {
	case bits > 0 && (field == "MAX_VALUE" || field == "MIN_VALUE"):
		p.javaBits = max(p.javaBits, bits, 32)
		n := int64(-1) << (bits - 1)
		if field == "MAX_VALUE" {
			n = ^n
		}
		return Value{Kind: Int, Text: fmt.Sprint(n)}, true
	case class == "Boolean":
		return boolean(field == "TRUE"), field == "TRUE" || field == "FALSE"
	case class == "Double" || class == "Float":
		f, ok := map[string]float64{"NaN": math.NaN(), "POSITIVE_INFINITY": math.Inf(1), "NEGATIVE_INFINITY": math.Inf(-1)}[field]
		return float(f), ok
	}
	return Value{}, false
}

func javaCall(name string, args []Value) (Value, error) {
	switch name := unqualified(name); {
	case name == "Arrays.asList" || name == "List.of":
		return Value{Kind: List, Items: args}, nil
	case name == "Set.of":
		return Value{Kind: Set, Items: args}, nil
	case name == "Map.of" && len(args)%2 == 0:
		return Value{Kind: Map, Items: args}, nil
	case name == "Pair.with" && len(args) == 2:
		return Value{Kind: Tuple, Items: args}, nil
	case name == "Optional.empty" && len(args) == 0:
		return Value{}, nil
	case name == "Optional.of" && len(args) == 1:
		return args[0], nil
	}
	return Value{}, fmt.Errorf("%s(…) is not a literal", name)
}

var javaCollections = map[string]Kind{
	"ArrayList": List, "LinkedList": List, "HashSet": Set, "LinkedHashSet": Set, "HashMap": Map, "LinkedHashMap": Map,
}

// javaNew reads an array or a collection, after the word new.
func (p *parser) javaNew() (Value, error) {
	class := unqualified(p.name())
	match := typeArguments().FindStringSubmatch(p.rest())
	p.pos += len(match[0])
	if dimensions := strings.Count(match[1], "["); dimensions > 0 && p.take("{") {
		return p.javaArray(class, dimensions)
	}
	if kind, ok := javaCollections[class]; ok && p.take("(") {
		args, _, err := p.items(")")
		switch {
		case err != nil || len(args) == 0:
			return Value{Kind: kind}, err
		case len(args) == 1 && args[0].Kind == kind:
			return args[0], nil
		case len(args) == 1 && args[0].Kind == List && kind == Set:
			return Value{Kind: Set, Items: distinct(args[0].Items)}, nil
		}
	}
	return Value{}, fmt.Errorf("new %s is not a literal", class)
}

func distinct(items []Value) (out []Value) {
	seen := map[string]bool{}
	for _, item := range items {
		if text := item.String(); !seen[text] {
			seen[text] = true
			out = append(out, item)
		}
	}
	return out
}

// javaArray reads an array initialiser, after its opening brace.
func (p *parser) javaArray(class string, dimensions int) (Value, error) {
	if err := p.descend(); err != nil {
		return Value{}, err
	}
	defer func() { p.depth-- }()
	out := Value{Kind: List}
	for !p.take("}") {
		var v Value
		var err error
		if dimensions > 1 && p.take("{") {
			v, err = p.javaArray(class, dimensions-1)
		} else if v, err = p.sum(); err == nil {
			v, err = cast(class, v)
		}
		if err != nil {
			return v, err
		}
		out.Items = append(out.Items, v)
		if !p.take(",") && !strings.HasPrefix(p.rest(), "}") {
			return out, p.unexpected()
		}
	}
	if class == "byte" && dimensions == 1 {
		if b, ok := out.AsBytes(); ok {
			return b, nil
		}
	}
	return out, nil
}

// AsBytes returns a list of signed or unsigned bytes as a byte string.
func (v Value) AsBytes() (Value, bool) {
	if v.Kind != List {
		return v, v.Kind == Bytes
	}
	out := make([]byte, len(v.Items))
	for i, item := range v.Items {
		f, _ := item.Real()
		if item.Kind != Int || f.Number < -128 || f.Number > 255 {
			return v, false
		}
		out[i] = byte(int(f.Number))
	}
	return Value{Kind: Bytes, Text: string(out)}, true
}
