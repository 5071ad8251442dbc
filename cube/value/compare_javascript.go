package value

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"srmlab/cube/lazy"
)

// looselyEqual is Node's assert.deepEqual: == between primitives, NaN equal to
// itself, and no regard for prototypes.
func looselyEqual(a, b Value) bool {
	switch {
	case a.isSequence():
		return b.isSequence() && slices.EqualFunc(a.Items, b.Items, looselyEqual)
	case a.paired():
		return b.paired() && slices.EqualFunc(properties(a), properties(b), func(p, q []Value) bool {
			return p[0].Text == q[0].Text && looselyEqual(p[1], q[1])
		})
	case a.Kind == Set:
		return b.Kind == Set && len(a.Items) == len(b.Items) && looselyCovers(a, b) && looselyCovers(b, a)
	case a.Kind == String && b.Kind == String:
		return a.Text == b.Text
	}
	x, okA := javaScriptNumber(a)
	y, okB := javaScriptNumber(b)
	if okA && okB {
		return x == y || a.isNaN() && b.isNaN()
	}
	return a.String() == b.String()
}

func looselyCovers(a, b Value) bool {
	for _, item := range b.Items {
		if !slices.ContainsFunc(a.Items, func(other Value) bool { return looselyEqual(other, item) }) {
			return false
		}
	}
	return true
}

// properties returns an object's pairs by name. Every name is a string.
func properties(v Value) [][]Value {
	pairs := slices.Collect(slices.Chunk(slices.Clone(v.Items), 2))
	for _, pair := range pairs {
		if pair[0].Kind != String {
			pair[0] = Of(Rule{}.normal(pair[0], true).String())
		}
	}
	slices.SortFunc(pairs, func(p, q []Value) int { return strings.Compare(p[0].Text, q[0].Text) })
	return pairs
}

var (
	javaScriptDecimal = lazy.Regexp(`^[+-]?(?:Infinity|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)$`)
	javaScriptRadix   = lazy.Regexp(`^0(?:[xX][0-9a-fA-F]+|[oO][0-7]+|[bB][01]+)$`)
)

// javaScriptNumber converts a primitive other than null, as == does.
func javaScriptNumber(v Value) (float64, bool) {
	if v.Kind != String {
		f, ok := v.withoutBooleans().Real()
		return f.Number, ok
	}
	switch text := strings.TrimSpace(v.Text); {
	case text == "":
		return 0, true
	case javaScriptDecimal().MatchString(text):
		f, _ := strconv.ParseFloat(text, 64)
		return f, true
	case javaScriptRadix().MatchString(text):
		n, _ := new(big.Int).SetString(text, 0)
		f, _ := n.Float64()
		return f, true
	}
	return math.NaN(), true
}
