package value

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxDepth bounds the nesting of a literal. Harnesses cut deeper values.
const maxDepth = 256

// Parse reads canonical text, or a literal as Python, Java or a spreadsheet
// spells it. It folds +, -, * and ** on integers, and evaluates nothing else.
func Parse(text string) (Value, error) {
	p := parser{text: text}
	v, err := p.sum()
	if p.space(); err == nil && p.pos < len(p.text) {
		err = p.unexpected()
	}
	return v, err
}

type parser struct {
	text  string
	pos   int
	depth int
	// javaBits is the width of the Java integers seen so far. Arithmetic on them
	// wraps, so a result that does not fit is not a literal.
	javaBits int
}

func (p *parser) rest() string { return p.text[p.pos:] }

func (p *parser) space() {
	if p.pos < len(p.text) && p.text[p.pos] > ' ' && p.text[p.pos] < utf8.RuneSelf {
		return
	}
	p.pos = len(p.text) - len(strings.TrimLeftFunc(p.rest(), unicode.IsSpace))
}

func (p *parser) take(token string) bool {
	p.space()
	if strings.HasPrefix(p.rest(), token) {
		p.pos += len(token)
		return true
	}
	return false
}

func (p *parser) unexpected() error {
	if p.pos >= len(p.text) {
		return errors.New("the value ends too early")
	}
	r, _ := utf8.DecodeRuneInString(p.rest())
	return fmt.Errorf("unexpected %q at character %d", r, utf8.RuneCountInString(p.text[:p.pos])+1)
}

// descend counts one level of nesting; the caller undoes it with p.depth--.
func (p *parser) descend() error {
	if p.depth++; p.depth > maxDepth {
		return fmt.Errorf("the value is nested more than %d deep", maxDepth)
	}
	return nil
}

func (p *parser) atom() (Value, error) {
	p.space()
	r, _ := utf8.DecodeRuneInString(p.rest())
	switch {
	case closingQuotes[r] != "":
		s, err := p.quoted(false)
		if err == nil && p.javaGetBytes() {
			return Value{Kind: Bytes, Text: s}, nil
		}
		return Of(s), err
	case r >= '0' && r <= '9' || r == '.':
		return p.number()
	case p.take("["):
		items, _, err := p.items("]")
		return Value{Kind: List, Items: items}, err
	case p.take("{"):
		return p.braces()
	case r == '(':
		return p.parentheses()
	case p.take("<"):
		return p.marker()
	}
	return p.named()
}

// items reads values up to end, and reports whether it saw a comma.
func (p *parser) items(end string) (items []Value, comma bool, err error) {
	for !p.take(end) {
		v, err := p.sum()
		if err != nil {
			return nil, false, err
		}
		items = append(items, v)
		if p.take(",") {
			comma = true
		} else if !strings.HasPrefix(p.rest(), end) {
			return nil, false, p.unexpected()
		}
	}
	return items, comma, nil
}

func (p *parser) parentheses() (Value, error) {
	if kind, ok := p.javaCast(); ok {
		v, err := p.signed()
		if err != nil {
			return v, err
		}
		return cast(kind, v)
	}
	p.pos++
	items, comma, err := p.items(")")
	if len(items) == 1 && !comma {
		return items[0], err
	}
	return Value{Kind: Tuple, Items: items}, err
}

// braces reads a map or a set, after its opening brace.
func (p *parser) braces() (Value, error) {
	out := Value{Kind: Map}
	for !p.take("}") {
		key, err := p.sum()
		if err != nil {
			return out, err
		}
		colon := p.take(":")
		if len(out.Items) == 0 && !colon {
			out.Kind = Set
		}
		if colon != (out.Kind == Map) {
			return out, p.unexpected()
		}
		out.Items = append(out.Items, key)
		if colon {
			v, err := p.sum()
			if err != nil {
				return out, err
			}
			out.Items = append(out.Items, v)
		}
		if !p.take(",") && !strings.HasPrefix(p.rest(), "}") {
			return out, p.unexpected()
		}
	}
	return out, nil
}

func (p *parser) marker() (Value, error) {
	words, _, closed := strings.Cut(p.rest(), ">")
	first, _, _ := strings.Cut(words, " ")
	known := first == "cut" || first == "cycle" || words == "instance" || words == "n/a"
	if !closed || !known || strings.ContainsFunc(words, func(r rune) bool { return r < ' ' || r > '~' }) {
		p.pos--
		return Value{}, p.unexpected()
	}
	p.pos += len(words) + 1
	return Value{Kind: Marker, Text: words}, nil
}

func (p *parser) name() string {
	p.space()
	end := strings.IndexFunc(p.rest(), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.' && r != '$'
	})
	if end < 0 {
		end = len(p.rest())
	}
	p.pos += end
	return p.text[p.pos-end : p.pos]
}

// named reads whatever starts with a word: a keyword, bytes, an object or a
// constructor call.
func (p *parser) named() (Value, error) {
	start := p.pos
	name := p.name()
	next, _ := utf8.DecodeRuneInString(p.rest())
	switch {
	case name == "":
		return Value{}, p.unexpected()
	case name == "b" && closingQuotes[next] != "":
		s, err := p.quoted(true)
		return Value{Kind: Bytes, Text: s}, err
	case next == '{':
		p.pos++
		v, err := p.braces()
		if err == nil && v.Kind != Map {
			err = fmt.Errorf("the fields of %s need names", name)
		}
		return Value{Kind: Object, Text: name, Items: v.Items}, err
	case name == "new":
		return p.javaNew()
	case p.take("("):
		args, _, err := p.items(")")
		if err != nil {
			return Value{}, err
		}
		return call(name, args)
	}
	if v, ok := keyword(name); ok {
		return v, nil
	}
	if v, ok := p.javaConstant(name); ok {
		return v, nil
	}
	p.pos = start
	return Value{}, fmt.Errorf("%s is not a literal", name)
}

func keyword(name string) (Value, bool) {
	switch strings.ToLower(name) {
	case "null", "none":
		return Value{}, true
	case "true":
		return boolean(true), true
	case "false":
		return boolean(false), true
	case "nan", "math.nan":
		return float(math.NaN()), true
	case "inf", "infinity", "math.inf":
		return float(math.Inf(1)), true
	}
	return Value{}, false
}

// call evaluates the constructors that only spell a literal.
func call(name string, args []Value) (Value, error) {
	switch {
	case (name == "set" || name == "frozenset") && len(args) == 0:
		return Value{Kind: Set}, nil
	case name == "complex" && len(args) == 2:
		re, okRe := args[0].Real()
		im, okIm := args[1].Real()
		if okRe && okIm {
			return Value{Kind: Complex, Items: []Value{re, im}}, nil
		}
	case name == "float" && len(args) == 1 && args[0].Kind == String:
		if v, err := Parse(args[0].Text); err == nil {
			if f, ok := v.Real(); ok {
				return f, nil
			}
		}
	}
	return javaCall(name, args)
}
