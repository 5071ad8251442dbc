package value

import (
	"math"
	"math/big"
	"slices"
	"strconv"
)

const (
	defaultTolerance  = 1e-6
	evalPlusRelative  = 1e-7
	largestExactFloat = 1 << 53
)

// tolerance lets floats differ by an absolute amount plus a share of the expected one.
type tolerance struct{ absolute, relative float64 }

// withinTolerance is the default equality, except that floats may be up to the
// argument apart and that NaN meets nothing.
func withinTolerance(want, got Value, argument string) bool {
	absolute, err := strconv.ParseFloat(argument, 64)
	if err != nil {
		absolute = defaultTolerance
	}
	return tolerance{absolute: absolute}.meets(want.sorted(), got.sorted())
}

func (t tolerance) meets(want, got Value) bool {
	if _, numeric := want.Real(); numeric {
		return t.near(want, got)
	}
	return want.Kind == got.Kind && (want.Text == got.Text || want.Kind == Object) && slices.EqualFunc(want.Items, got.Items, t.meets)
}

// near compares two numbers. Two integers are never rounded.
func (t tolerance) near(want, got Value) bool {
	a, okWant := want.Real()
	b, okGot := got.Real()
	switch {
	case !okWant || !okGot || a.isNaN() || b.isNaN():
		return false
	case want.Kind == Int && got.Kind == Int:
		return want.Text == got.Text
	case math.IsInf(a.Number, 0) || math.IsInf(b.Number, 0):
		return want.Kind == got.Kind && a.Number == b.Number
	}
	distance := a.Number - b.Number
	if math.Abs(a.Number) >= largestExactFloat {
		distance, _ = new(big.Rat).Sub(want.exact(), got.exact()).Float64()
	}
	return math.Abs(distance) <= t.absolute+t.relative*math.Abs(a.Number)
}

// exact returns an integer or a finite float without rounding.
func (v Value) exact() *big.Rat {
	if v.Kind == Float {
		return new(big.Rat).SetFloat64(v.Number)
	}
	n, _ := new(big.Int).SetString(v.Text, 10)
	return new(big.Rat).SetInt(n)
}

// evalPlusEqual is Python's ==, or else closeness of results of one type. With
// no tolerance as its argument, only a float or a sequence of floats has any.
func evalPlusEqual(want, got Value, argument string) bool {
	if pythonEqual(want, got) {
		return true
	}
	absolute, _ := strconv.ParseFloat(argument, 64)
	if absolute == 0 {
		notFloat := func(v Value) bool { return v.Kind != Float }
		if notFloat(want) && (!want.isSequence() || slices.ContainsFunc(want.Items, notFloat)) {
			return false
		}
		absolute = defaultTolerance
	}
	return want.Kind == got.Kind && tolerance{absolute, evalPlusRelative}.meets(want, got.withoutBooleans())
}

// isRoot accepts any zero of a polynomial. The argument is a pair: the
// coefficients, from the constant up, and how far from 0 the value may be.
func isRoot(_, got Value, argument string) bool {
	pair, err := Parse(argument)
	x, numeric := got.withoutBooleans().Real()
	if err != nil || len(pair.Items) != 2 || !numeric {
		return false
	}
	sum := 0.0
	for degree, item := range pair.Items[0].Items {
		coefficient, _ := item.withoutBooleans().Real()
		// The conversion keeps the product from being fused with the sum.
		sum += float64(coefficient.Number * power(x.Number, degree))
	}
	limit, _ := pair.Items[1].Real()
	return math.Abs(sum) <= limit.Number
}

// power rounds once, as C's pow does and math.Pow does not. Near a root the
// terms cancel, so their last digits decide the verdict.
func power(x float64, n int) float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return math.Pow(x, float64(n))
	}
	base, result := big.NewFloat(x), big.NewFloat(1).SetPrec(192)
	for range n {
		result.Mul(result, base)
	}
	f, _ := result.Float64()
	return f
}
