package value

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// maxFoldedBits bounds the integers that arithmetic in a literal may produce.
// Harnesses cut larger ones.
const maxFoldedBits = 400_000

var errArithmetic = errors.New("only +, -, * and ** on integers are worked out in a literal")

func (p *parser) sum() (Value, error) {
	v, err := p.product()
	for err == nil && (p.take("+") || p.take("-")) {
		v, err = p.fold(v, p.text[p.pos-1], p.product)
	}
	return v, err
}

func (p *parser) product() (Value, error) {
	v, err := p.signed()
	for err == nil && p.take("*") {
		v, err = p.fold(v, '*', p.signed)
	}
	return v, err
}

func (p *parser) signed() (Value, error) {
	if err := p.descend(); err != nil {
		return Value{}, err
	}
	defer func() { p.depth-- }()
	if negative := p.take("-") || p.take("−"); negative || p.take("+") {
		v, err := p.signed()
		if err != nil {
			return v, err
		}
		if _, ok := v.Real(); !ok && v.Kind != Complex {
			return v, errArithmetic
		}
		if negative {
			v = v.negated()
		}
		return v, nil
	}
	v, err := p.atom()
	if err == nil && p.take("**") {
		return p.fold(v, '^', p.signed)
	}
	return v, err
}

func (v Value) negated() Value {
	switch {
	case v.Kind == Complex:
		v.Items = []Value{v.Items[0].negated(), v.Items[1].negated()}
	case v.Kind == Float:
		v.Number = -v.Number
	case v.Text[0] == '-':
		v.Text = v.Text[1:]
	case v.Text != "0":
		v.Text = "-" + v.Text
	}
	return v
}

// fold applies op to left and the operand that next reads.
func (p *parser) fold(left Value, op byte, next func() (Value, error)) (Value, error) {
	right, err := next()
	if err != nil {
		return right, err
	}
	if re, ok := left.Real(); ok && right.Kind == Complex && right.Items[0].Number == 0 && (op == '+' || op == '-') {
		if op == '-' {
			right = right.negated()
		}
		return Value{Kind: Complex, Items: []Value{re, right.Items[1]}}, nil
	}
	if left.Kind != Int || right.Kind != Int {
		return left, errArithmetic
	}
	tooLarge := fmt.Errorf("arithmetic in a literal is limited to %d bits", maxFoldedBits)
	if len(left.Text)+len(right.Text) > maxFoldedBits/3 {
		return left, tooLarge
	}
	a, _ := new(big.Int).SetString(left.Text, 10)
	b, _ := new(big.Int).SetString(right.Text, 10)
	switch op {
	case '+':
		a.Add(a, b)
	case '-':
		a.Sub(a, b)
	case '*':
		a.Mul(a, b)
	default:
		if b.Sign() < 0 {
			return left, errArithmetic
		}
		if b.BitLen() > 31 || int64(a.BitLen()-1)*b.Int64() > maxFoldedBits {
			return left, tooLarge
		}
		a.Exp(a, b, nil)
	}
	if p.javaBits > 0 && !fits(a, p.javaBits) {
		return left, errors.New("this overflows in Java")
	}
	return Value{Kind: Int, Text: a.String()}, nil
}

// fits reports whether n is a signed integer of the given width.
func fits(n *big.Int, bits int) bool {
	if n.Sign() < 0 {
		n = new(big.Int).Not(n)
	}
	return n.BitLen() < bits
}

func (p *parser) digits(allowed string) {
	for p.pos < len(p.text) && strings.IndexByte(allowed, p.text[p.pos]) >= 0 {
		p.pos++
	}
}

// suffix consumes the next byte if it is one of allowed.
func (p *parser) suffix(allowed string) bool {
	if p.pos < len(p.text) && strings.IndexByte(allowed, p.text[p.pos]) >= 0 {
		p.pos++
		return true
	}
	return false
}

func (p *parser) number() (Value, error) {
	const decimal = "0123456789_"
	start := p.pos
	if p.suffix("0") && p.suffix("xXbBoO") {
		p.digits(decimal + "abcdefABCDEF")
		n, ok := new(big.Int).SetString(p.text[start:p.pos], 0)
		if !ok {
			return Value{}, fmt.Errorf("%s is not a number", p.text[start:p.pos])
		}
		p.suffix("lL")
		return Value{Kind: Int, Text: n.String()}, nil
	}
	p.digits(decimal)
	whole := p.pos
	if p.suffix(".") {
		p.digits(decimal)
	}
	if p.suffix("eE") {
		p.suffix("+-")
		p.digits(decimal)
	}
	isInt := p.pos == whole
	text := strings.ReplaceAll(p.text[start:p.pos], "_", "")
	switch {
	case p.suffix("fF"):
		return parseFloat(text, 32)
	case p.suffix("jJ"):
		im, err := parseFloat(text, 64)
		return Value{Kind: Complex, Items: []Value{float(0), im}}, err
	case p.suffix("dD") || !isInt:
		return parseFloat(text, 64)
	case len(text) > 1 && text[0] == '0':
		return Value{}, fmt.Errorf("%s has a leading zero; drop it, or put quotes around text", text)
	case p.suffix("lL"):
		p.javaBits = 64
	}
	return Value{Kind: Int, Text: text}, nil
}

// parseFloat reads a 32-bit float as its shortest decimal, which is how Java prints it.
func parseFloat(text string, bits int) (Value, error) {
	f, err := strconv.ParseFloat(text, bits)
	if errors.Is(err, strconv.ErrSyntax) {
		return Value{}, fmt.Errorf("%s is not a number", text)
	}
	if bits == 32 {
		f, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'g', -1, 32), 64)
	}
	return float(f), nil
}

// Real returns the float nearest to v, if v is an integer or a float.
func (v Value) Real() (Value, bool) {
	if v.Kind == Int {
		f, _ := strconv.ParseFloat(v.Text, 64)
		return float(f), true
	}
	return v, v.Kind == Float
}
