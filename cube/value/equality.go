package value

import (
	"slices"
	"strings"
)

// Key is equal for two outputs exactly when the default rule counts them as the same behaviour.
func (o Output) Key() string { return Rule{}.Key(o) }

// Key is equal for two outputs exactly when they count as the same behaviour,
// leaving tolerance aside, which Chain adds.
func (r Rule) Key(o Output) string {
	switch {
	case o.Outcome == Returned:
		// By default, only floats and objects have more than one text.
		if r.TuplesAsLists || r.IgnoreOrder || r.IgnoreSpace || strings.ContainsAny(o.Text, ".e{") {
			if v, err := Parse(o.Text); err == nil {
				return "=" + r.normal(v, !r.StrictNumbers).String()
			}
		}
		return "=" + o.Text
	case o.Outcome == OneOf:
		return r.keyOfSeveral(o)
	case o.Outcome != Exception || r.Exceptions == AllAlike:
		return string(o.Outcome)
	case r.Exceptions == ByMessage:
		return "!" + o.Text
	}
	return "!" + o.ExceptionType()
}

// Expectable returns an output as the rule would have it expected: an exception without its message, unless messages count.
func (r Rule) Expectable(o Output) Output {
	if o.Outcome == Exception && r.Exceptions != ByMessage {
		o.Text = o.ExceptionType()
	}
	return o
}

// Accepts reports whether got meets an expectation. That is equality, except that
// an expected exception may leave out its package and its message, and that an
// expected value's own comparator takes the place of the rule.
func (r Rule) Accepts(want, got Output) bool {
	switch {
	case want.Outcome == OneOf:
		// What was accepted by name holds even against a comparator, such as one that no NaN meets.
		return slices.ContainsFunc(want.Alternatives(), func(one Output) bool {
			return one.Outcome == got.Outcome && one.Text == got.Text || r.Accepts(one, got)
		})
	case want.Outcome != got.Outcome:
		return false
	case want.Outcome == Returned && want.Comparator != "":
		return want.compares(got.Text)
	case want.Outcome == Exception && r.Exceptions != AllAlike:
		message := strings.TrimPrefix(want.Text, want.ExceptionType())
		return strings.HasSuffix("."+got.ExceptionType(), "."+want.ExceptionType()) &&
			(r.Exceptions == ByType || message == "" || got.Text == got.ExceptionType()+message)
	case want.Text == got.Text || r.Key(want) == r.Key(got):
		return true
	}
	a, b := r.shape(want), r.shape(got)
	return a.numbers != nil && a.skeleton == b.skeleton && r.near(a, b)
}

// normal picks one value from each class of equal values. Whole floats become
// integers if wholes is set.
func (r Rule) normal(v Value, wholes bool) Value {
	switch v.Kind {
	case Float:
		if whole, ok := v.Integer(); ok && wholes {
			return whole
		}
		if v.Number == 0 {
			v.Number = 0 // and not -0
		}
	case String:
		if r.IgnoreSpace {
			v.Text = strings.Join(strings.Fields(v.Text), "")
		}
	case Tuple:
		if r.TuplesAsLists {
			v.Kind = List
		}
	}
	if len(v.Items) == 0 {
		return v
	}
	items := make([]Value, len(v.Items))
	for i, item := range v.Items {
		items[i] = r.normal(item, wholes)
	}
	v.Items = items
	switch {
	case v.Kind == Complex && wholes && items[1].Text == "0":
		return items[0]
	case v.Kind == Object:
		v.Text = "object"
	case v.isSequence() && r.IgnoreOrder:
		v = v.sorted()
		slices.SortFunc(v.Items, compare)
	}
	return v
}
