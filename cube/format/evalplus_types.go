package format

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"srmlab/cube/format/internal/mask"
	"srmlab/cube/value"
)

// restoreTypes gives the inputs back the tuples, sets and complex numbers that
// JSON lost. The calls in the problem's assertions show where they belong.
func restoreTypes(p *problem, inputs []value.Value) {
	var assertions string
	if json.Unmarshal(p.fields["assertion"], &assertions) != nil {
		return
	}
	var shown [][]value.Value // the examples of each argument
	for _, call := range literalCalls(assertions, p.entry) {
		for i, argument := range call {
			if i == len(shown) {
				shown = append(shown, nil)
			}
			shown[i] = append(shown[i], argument)
		}
	}
	var spelled []*value.Value
	for i, examples := range shown {
		shape := shapeOf(examples, false)
		for _, input := range inputs {
			if i >= len(input.Items) {
				continue
			}
			shape.restore(&input.Items[i])
			if input.Items[i].Kind == value.String && shape.numeric() {
				spelled = append(spelled, &input.Items[i])
			}
		}
	}
	restoreNumbers(spelled)
}

// literalCalls returns the arguments of each call to name that has only literals.
func literalCalls(code, name string) (calls [][]value.Value) {
	hidden := mask.Code("python", code)
	for _, at := range regexp.MustCompile(`\b`+regexp.QuoteMeta(name)+`\s*\(`).FindAllStringIndex(hidden, -1) {
		if end := mask.ClosingBracket(hidden, at[1]-1); end >= 0 {
			if arguments, err := value.Parse("[" + code[at[1]:end] + "]"); err == nil {
				calls = append(calls, arguments.Items)
			}
		}
	}
	return calls
}

// argumentShape is what the examples hold at one depth of an argument.
type argumentShape struct {
	kinds map[value.Kind]bool
	inner *argumentShape // of the elements, and of a map's values
}

// shapeOf summarises examples. Tuples that stand among plain values inside
// another tuple make a tree, whose shape goes on to any depth.
func shapeOf(examples []value.Value, inTuple bool) *argumentShape {
	s := &argumentShape{kinds: map[value.Kind]bool{}}
	var elements []value.Value
	for _, example := range examples {
		s.kinds[example.Kind] = true
		for i, item := range example.Items {
			if example.Kind != value.Map || i%2 == 1 {
				elements = append(elements, item)
			}
		}
	}
	tuples := s.kinds[value.Tuple] && !s.kinds[value.List]
	switch {
	case inTuple && tuples && len(s.kinds) > 1:
		s.inner = s
	case len(elements) > 0:
		s.inner = shapeOf(elements, tuples)
	}
	return s
}

func (s *argumentShape) numeric() bool {
	return !s.kinds[value.String] && (s.kinds[value.Int] || s.kinds[value.Float] || s.kinds[value.Complex])
}

func (s *argumentShape) restore(v *value.Value) {
	if s == nil {
		return
	}
	for i := range v.Items {
		if v.Kind != value.Map || i%2 == 1 {
			s.inner.restore(&v.Items[i])
		}
	}
	switch {
	case v.Kind != value.List || s.kinds[value.List]:
	case s.kinds[value.Tuple]:
		v.Kind = value.Tuple
	case s.kinds[value.Map] && len(v.Items) == 0:
		v.Kind = value.Map
	case s.kinds[value.Set] && !slices.ContainsFunc(v.Items, unhashable):
		v.Kind = value.Set
	}
}

func unhashable(v value.Value) bool {
	return v.Holds(func(part value.Value) bool { return part.Kind == value.List || part.Kind == value.Map })
}

// restoreNumbers reads the strings that stand where the examples have numbers.
// Only complex numbers force that spelling, so without one they stay strings.
func restoreNumbers(spelled []*value.Value) {
	numbers := make([]value.Value, len(spelled))
	for i, text := range spelled {
		numbers[i] = spelledNumber(*text)
	}
	if slices.ContainsFunc(numbers, func(v value.Value) bool { return v.Kind == value.Complex }) {
		for i, number := range numbers {
			*spelled[i] = number
		}
	}
}

// spelledNumber undoes Python's str on a number, or else returns the string.
func spelledNumber(text value.Value) value.Value {
	float := func(f float64) value.Value { return value.Value{Kind: value.Float, Number: f} }
	if f, err := strconv.ParseFloat(text.Text, 64); err == nil {
		return float(f)
	}
	if c, err := strconv.ParseComplex(strings.Replace(text.Text, "j", "i", 1), 128); err == nil && strings.Contains(text.Text, "j") {
		return value.Value{Kind: value.Complex, Items: []value.Value{float(real(c)), float(imag(c))}}
	}
	return text
}
