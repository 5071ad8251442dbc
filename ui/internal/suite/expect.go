package suite

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"srmlab/cube/value"
)

// wanted is an expected value, with its comparison in the simplest terms that mean the same.
type wanted struct {
	value.Value
	// how is a helper's name, or "" for the default equality.
	how string
	// more has the helper's arguments after the value.
	more []value.Value
}

// plain reports whether a result of the very type of the value meets it just when they are equal.
func (w wanted) plain() bool {
	return slices.Contains([]string{"", "pythonic", "loosely", "printed"}, w.how)
}

func mayThrow(want value.Output) bool {
	return slices.ContainsFunc(want.Alternatives(), func(o value.Output) bool { return o.Outcome == value.Exception })
}

func isNaN(v value.Value) bool { return v.Kind == value.Float && math.IsNaN(v.Number) }

func float(f float64) value.Value { return value.Value{Kind: value.Float, Number: f} }

func (w *writer) assertion(x operand, want value.Output) string {
	if want.Outcome == value.Returned {
		if all := w.reduce(want); len(all) == 1 {
			if line := w.plainly(x, all[0]); line != "" {
				return line
			}
		}
	}
	return w.check(x, w.matcher(want))
}

// matcher spells an expectation for the helper check.
func (w *writer) matcher(want value.Output) string {
	var all []string
	for _, one := range want.Alternatives() {
		switch one.Outcome {
		case value.Exception:
			all = append(all, w.exception(one))
		case value.Returned:
			// What was accepted by name holds even against its comparator.
			if want.Outcome == value.OneOf && !w.Rule.Accepts(one, one) {
				all = append(all, each(w.reduce(value.Output{Outcome: value.Returned, Text: one.Text}), w.spell)...)
			}
			all = append(all, each(w.reduce(one), w.spell)...)
		case value.Missing, value.Skipped:
			w.cannot("it expects what the reference returns, and that has not run; srmlab run does it")
		default:
			w.cannot("it expects a %s, which no test can observe", one.Outcome)
		}
	}
	if len(all) == 1 {
		return all[0]
	}
	return use("either", all...)
}

func (w *writer) exception(want value.Output) string {
	kind, message, _ := strings.Cut(want.Text, ": ")
	switch {
	case w.Rule.Exceptions == value.AllAlike:
		kind = ""
	case w.Rule.Exceptions == value.ByMessage && message != "":
		kind = want.Text
	}
	return use("raised", w.expected(value.Of(kind)))
}

func (w *writer) spell(want wanted) string {
	switch want.how {
	case "":
		return w.expected(want.Value)
	case "anything":
		return use(want.how)
	}
	return use(want.how, each(append([]value.Value{want.Value}, want.more...), w.expected)...)
}

// reduce returns the comparisons of which a result must meet one. There is none if nothing meets the expectation.
func (w *writer) reduce(want value.Output) []wanted {
	v, err := value.Parse(want.Text)
	name, argument, _ := strings.Cut(want.Comparator, ":")
	switch name {
	case "any":
		return []wanted{{how: "anything"}}
	case "not-none":
		present := want.Text != "null" && want.Text != "false"
		return []wanted{{Value: value.Value{Kind: value.Bool, Text: strconv.FormatBool(present)}, how: "present"}}
	case "root":
		if pair, err := value.Parse(argument); err == nil && len(pair.Items) == 2 {
			limit, _ := pair.Items[1].Real()
			return []wanted{{pair.Items[0], "rootOf", []value.Value{limit}}}
		}
		return nil
	}
	if err != nil || v.Holds(func(v value.Value) bool {
		return v.Kind == value.Marker && v.String() != value.Instance && !strings.HasPrefix(v.Text, "cycle ")
	}) {
		w.cannot("an expectation was cut or could not be captured")
		return nil
	}
	if v.Holds(isNaN) && slices.Contains([]string{"python", "tolerance", "evalplus", "set"}, name) {
		return nil
	}
	// An object of the system's class has fields like any other in a sheet that made no instance.
	if v.Holds(func(v value.Value) bool { return v.Kind == value.Marker && v.String() == value.Instance }) {
		return []wanted{{v, "like", []value.Value{value.Of("instances," + w.options().String()), float(w.Rule.Tolerance)}}}
	}
	amount, err := strconv.ParseFloat(argument, 64)
	switch name {
	case "":
		return []wanted{w.underRule(v)}
	case "python":
		return []wanted{{Value: v, how: "pythonic"}}
	case "javascript":
		return []wanted{{Value: v, how: "loosely"}}
	case "go":
		return []wanted{{Value: v, how: "printed"}}
	case "tolerance":
		if err != nil {
			amount = 1e-6
		}
		return []wanted{{v, "near", []value.Value{float(amount)}}}
	case "evalplus":
		return []wanted{evalPlus(v, amount)}
	case "also":
		return append(w.reduce(value.Output{Text: want.Text, Comparator: "evalplus"}), w.reduce(value.Output{Text: argument, Comparator: "python"})...)
	case "set":
		if ofKind(value.String, value.List, value.Tuple, value.Set, value.Map)(v) {
			return []wanted{{Value: v, how: "elementsOf"}}
		}
	}
	return []wanted{{Value: v}}
}

// options has those of the rule that the helper like takes by name.
func (w *writer) options() value.Rule {
	return value.Rule{StrictNumbers: w.Rule.StrictNumbers, TuplesAsLists: w.Rule.TuplesAsLists, IgnoreOrder: w.Rule.IgnoreOrder, IgnoreSpace: w.Rule.IgnoreSpace}
}

func (w *writer) underRule(v value.Value) wanted {
	switch options, tolerance := w.options(), float(w.Rule.Tolerance); {
	case !options.IsDefault():
		return wanted{v, "like", []value.Value{value.Of(options.String()), tolerance}}
	case w.Rule.Tolerance > 0 && v.Holds(ofKind(value.Int, value.Float)):
		return wanted{v, "near", []value.Value{tolerance}}
	}
	return wanted{Value: v}
}

// evalPlus settles whether EvalPlus would allow a tolerance, which depends on the expected value alone.
func evalPlus(v value.Value, tolerance float64) wanted {
	floats := v.Kind == value.Float || ofKind(value.List, value.Tuple)(v) && len(v.Items) > 0 &&
		!slices.ContainsFunc(v.Items, func(item value.Value) bool { return item.Kind != value.Float })
	if tolerance == 0 && floats {
		tolerance = 1e-6
	}
	if tolerance == 0 || v.Holds(ofKind(value.Bool)) {
		return wanted{Value: v, how: "pythonic"}
	}
	return wanted{v, "evalplus", []value.Value{float(tolerance)}}
}

var kindNames = map[value.Kind]string{
	value.Complex: "complex", value.List: "list", value.Tuple: "tuple", value.Set: "set", value.Map: "map", value.Object: "object",
}

// shaped spells an expected value for which the language has no literal.
func (w *writer) shaped(v value.Value) string {
	if v.Kind == value.Marker {
		return use("shaped", strconv.Quote(v.String()))
	}
	return use("shaped", append([]string{strconv.Quote(kindNames[v.Kind])}, each(v.Items, w.expected)...)...)
}
