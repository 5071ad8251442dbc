package value

import (
	"math"
	"slices"
)

// pythonEqual is Python's == on built-in values.
func pythonEqual(a, b Value) bool {
	if a.isSequence() {
		// Item by item, so that long lists that differ early cost little.
		return a.Kind == b.Kind && slices.EqualFunc(a.Items, b.Items, pythonEqual)
	}
	return !a.Holds(Value.isNaN) && pythonKey(a) == pythonKey(b)
}

// pythonKey is equal for values that a Python set would hold once.
func pythonKey(v Value) string { return Rule{}.normal(v.withoutBooleans(), true).String() }

func (v Value) isNaN() bool { return v.Kind == Float && math.IsNaN(v.Number) }

// withoutBooleans replaces true by 1 and false by 0.
func (v Value) withoutBooleans() Value {
	switch {
	case v.Kind == Bool && v.Text == "true":
		return Value{Kind: Int, Text: "1"}
	case v.Kind == Bool:
		return Value{Kind: Int, Text: "0"}
	case len(v.Items) > 0:
		items := make([]Value, len(v.Items))
		for i, item := range v.Items {
			items[i] = item.withoutBooleans()
		}
		v.Items = items
	}
	return v
}

// sameElements is set(want) == set(got).
func sameElements(want, got Value, _ string) bool {
	a, okWant := pythonSet(want)
	b, okGot := pythonSet(got)
	return okWant && okGot && slices.Equal(a, b) && !want.Holds(Value.isNaN)
}

// pythonSet returns the distinct keys of what iterating over v yields.
func pythonSet(v Value) (keys []string, iterable bool) {
	switch v.Kind {
	case List, Tuple, Set, Map:
		for i, item := range v.Items {
			if v.Kind != Map || i%2 == 0 {
				keys = append(keys, pythonKey(item))
			}
		}
	case String:
		for _, r := range v.Text {
			keys = append(keys, Of(string(r)).String())
		}
	default:
		return nil, false
	}
	slices.Sort(keys)
	return slices.Compact(keys), true
}

// samePresence asks only whether there is a result, such as a regular
// expression's match. A boolean answers that question directly.
func samePresence(want, got Value, _ string) bool {
	present := func(v Value) bool { return v.Kind != Null && (v.Kind != Bool || v.Text == "true") }
	return present(want) == present(got)
}

// alsoAccepted is the evalplus comparator with one further right answer.
func alsoAccepted(want, got Value, argument string) bool {
	other, err := Parse(argument)
	return err == nil && pythonEqual(other, got) || evalPlusEqual(want, got, "")
}
