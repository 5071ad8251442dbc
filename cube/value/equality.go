package value

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Key is equal for two outputs exactly when the default rule counts them as the same behaviour.
func (o Output) Key() string { return Rule{}.Key(o) }

// Accepts reports whether got meets the expectation o under the default rule.
func (o Output) Accepts(got Output) bool { return Rule{}.Accepts(o, got) }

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
	case o.Outcome != Exception || r.Exceptions == AllAlike:
		return string(o.Outcome)
	case r.Exceptions == ByMessage:
		return "!" + o.Text
	}
	return "!" + o.ExceptionType()
}

// Accepts reports whether got meets an expectation. That is equality, except that
// an expected exception may leave out its package and its message, and that an
// expected value's own comparator takes the place of the rule.
func (r Rule) Accepts(want, got Output) bool {
	switch {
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
	return a.numbers != nil && a.skeleton == b.skeleton && r.near(a.numbers, b.numbers)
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

// shape is a value with its finite numbers taken out, so that values of one
// skeleton can be compared number by number.
type shape struct {
	skeleton string
	numbers  []Value
}

// shape has no numbers where tolerance cannot apply.
func (r Rule) shape(o Output) (s shape) {
	if r.Tolerance == 0 || o.Outcome != Returned {
		return s
	}
	v, err := Parse(o.Text)
	if err != nil {
		return s
	}
	var hollow func(Value) Value
	hollow = func(v Value) Value {
		if v.Kind == Int || v.Kind == Float && !math.IsNaN(v.Number) && !math.IsInf(v.Number, 0) {
			if s.numbers = append(s.numbers, v); r.StrictNumbers && v.Kind == Float {
				return float(0)
			}
			return Value{Kind: Int, Text: "0"}
		}
		for i, item := range v.Items {
			v.Items[i] = hollow(item)
		}
		return v
	}
	s.skeleton = hollow(r.byMagnitude(r.normal(v, false).sorted())).Literal()
	return s
}

// byMagnitude puts the integers and floats of each unordered part into one order,
// so that near numbers have the same place.
func (r Rule) byMagnitude(v Value) Value {
	for i, item := range v.Items {
		v.Items[i] = r.byMagnitude(item)
	}
	if v.Kind == Set || v.isSequence() && r.IgnoreOrder {
		slices.SortStableFunc(v.Items, compareMagnitudes)
	}
	return v
}

func compareMagnitudes(a, b Value) int {
	x, okA := a.Real()
	y, okB := b.Real()
	if okA && okB {
		return cmp.Compare(x.Number, y.Number)
	}
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), strings.Compare(a.Text, b.Text), slices.CompareFunc(a.Items, b.Items, compareMagnitudes))
}

func (r Rule) near(a, b []Value) bool {
	return slices.EqualFunc(a, b, tolerance{absolute: r.Tolerance}.near)
}

// Chain groups the distinct outputs of one row under the rule's tolerance, and
// returns for each the index of one in its group. Tolerance is not transitive, so
// neighbours are chained, though never so far that two different integers meet.
func (r Rule) Chain(outputs []Output) []int {
	type member struct {
		shape
		index int
		first float64
	}
	var members []member
	groups, integers := make([]int, len(outputs)), make([][]string, len(outputs))
	for i, o := range outputs {
		groups[i] = i
		if s := r.shape(o); s.numbers != nil {
			first, _ := s.numbers[0].Real()
			members = append(members, member{s, i, first.Number})
			for _, n := range s.numbers {
				integers[i] = append(integers[i], n.Text)
			}
		}
	}
	root := func(i int) int {
		for groups[i] != i {
			groups[i] = groups[groups[i]]
			i = groups[i]
		}
		return i
	}
	slices.SortFunc(members, func(a, b member) int {
		return cmp.Or(strings.Compare(a.skeleton, b.skeleton), cmp.Compare(a.first, b.first), strings.Compare(outputs[a.index].Text, outputs[b.index].Text))
	})
	for i, a := range members {
		// The slack is for integers that were rounded to floats.
		reach := a.first + r.Tolerance + math.Abs(a.first)*0x1p-50
		for _, b := range members[i+1:] {
			if b.skeleton != a.skeleton || b.first > reach {
				break
			}
			if x, y := root(a.index), root(b.index); x != y && r.near(a.numbers, b.numbers) && mergeIntegers(integers[x], integers[y]) {
				groups[y] = x
			}
		}
	}
	for i := range groups {
		groups[i] = root(i)
	}
	return groups
}

// mergeIntegers adds to a group's integers, which are empty where it has only floats, those of another, if they agree.
func mergeIntegers(into, other []string) bool {
	if !slices.EqualFunc(into, other, func(a, b string) bool { return a == b || a == "" || b == "" }) {
		return false
	}
	for i, text := range other {
		into[i] = cmp.Or(into[i], text)
	}
	return true
}
