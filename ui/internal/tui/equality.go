package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

func (a *app) equalityMenu() {
	option := func(key string, on bool, help string, run func()) binding {
		if on {
			return binding{key, "", "[x] " + help, run}
		}
		return binding{key, "", "[ ] " + help, run}
	}
	with := func(change func(*value.Rule)) func() {
		return func() {
			rule := a.equality
			change(&rule)
			a.setEquality(rule)
		}
	}
	r := a.equality
	exceptions := func(key string, how value.Exceptions, help string) binding {
		return option(key, r.Exceptions == how, help, with(func(next *value.Rule) {
			if next.Exceptions = how; r.Exceptions == how {
				next.Exceptions = value.ByType
			}
		}))
	}
	choices := []binding{
		option("f", r.Tolerance > 0, "floats may differ by "+cmp.Or(toleranceText(r), "a tolerance"), a.askTolerance),
		option("n", r.StrictNumbers, "strict numbers: 2 is not 2.0", with(func(r *value.Rule) { r.StrictNumbers = !r.StrictNumbers })),
		option("t", r.TuplesAsLists, "tuples are lists", with(func(r *value.Rule) { r.TuplesAsLists = !r.TuplesAsLists })),
		option("o", r.IgnoreOrder, "ignore the order in lists and tuples", with(func(r *value.Rule) { r.IgnoreOrder = !r.IgnoreOrder })),
		option("s", r.IgnoreSpace, "ignore white space in strings", with(func(r *value.Rule) { r.IgnoreSpace = !r.IgnoreSpace })),
		exceptions("m", value.ByMessage, "exceptions differ by message too"),
		exceptions("a", value.AllAlike, "exceptions are all alike"),
		option("r", false, "ignore rows by call or number", a.askIgnoredRows),
	}
	if s, ok := a.top().(*matrixScreen); ok {
		if row, _ := s.at(); row >= 0 {
			choices = append(choices, option("i", false, "ignore this row, "+a.pen.Cut(show.Text(s.m.Rows[row].Call), 30), func() {
				a.ignoreRows(action.RowName(s.m, s.m.Rows[row]))
			}))
		}
	}
	for i, pattern := range r.IgnoreRows {
		choices = append(choices, option(digit(i), true, "ignore "+pattern, with(func(r *value.Rule) {
			r.IgnoreRows = slices.Delete(slices.Clone(r.IgnoreRows), i, i+1)
		})))
	}
	a.offer("Equality, in every abstraction", append(choices, binding{"d", "", "back to the default", func() { a.setEquality(value.Rule{}) }})...)
}

func toleranceText(r value.Rule) string {
	if r.Tolerance == 0 {
		return ""
	}
	return strings.TrimPrefix(value.Rule{Tolerance: r.Tolerance}.String(), "tolerance=")
}

func (a *app) askTolerance() {
	about := "how far a float may be from another number; 0 for not at all. Integers always compare exactly"
	a.ask(&prompt{label: "tolerance", placeholder: "1e-6", about: about, submit: func(text string) {
		// A comma would start another option, and is more likely a decimal one.
		parsed, err := value.ParseRule("tolerance=" + strings.ReplaceAll(text, ",", "."))
		if err != nil {
			a.fail("%v", err)
			return
		}
		rule := a.equality
		rule.Tolerance = parsed.Tolerance
		a.setEquality(rule)
	}}, toleranceText(a.equality))
}

func (a *app) askIgnoredRows() {
	about := "a part of a call, a pattern with * and ?, a number for that row of every test, or TEST@ROW"
	a.ask(&prompt{label: "ignore rows", about: about, submit: func(pattern string) {
		if pattern == "" {
			a.prompt = nil
			return
		}
		matrices, asking := a.matrices, a.prompt
		a.await(true, func(context.Context) reply {
			rows := action.RowsLike(matrices, pattern)
			return func() {
				switch {
				case a.prompt != asking:
				case rows == 0:
					a.fail("no row matches %s", pattern)
				default:
					a.ignoreRows(pattern)
				}
			}
		})
	}}, "")
}

func (a *app) ignoreRows(pattern string) {
	rule := a.equality
	if !slices.Contains(rule.IgnoreRows, pattern) {
		rule.IgnoreRows = append(slices.Clone(rule.IgnoreRows), pattern)
	}
	a.setEquality(rule)
}

func (a *app) setEquality(rule value.Rule) {
	// The count is of the abstraction in view, or else of all.
	name := ""
	if m := a.nearestMatrix(); m != nil {
		name = m.Name
	}
	count := func() (n int) {
		for _, m := range a.matrices {
			if name == "" || m.Name == name {
				n += len(m.InRepetition(a.repetition).Clusters)
			}
		}
		return n
	}
	before := count()
	a.equality, a.prompt = rule, nil
	a.rejudge(func() { a.tell("%s, under the equality %s", clusterChange(before, count()), rule) })
}

// equalityText fits the rule into a quarter of the header: whole, in brief, or as many options as there is room for.
func (a *app) equalityText() string {
	r, room := a.equality, max(14, a.width/4)
	if whole := show.Text(r.String()); a.pen.StringWidth(whole) <= room {
		return whole
	}
	var words []string
	for _, option := range []struct {
		on   bool
		word string
	}{
		{r.Tolerance > 0, "±" + toleranceText(r)}, {r.StrictNumbers, "strict"}, {r.TuplesAsLists, "tuples"},
		{r.IgnoreOrder, "any-order"}, {r.IgnoreSpace, "no-space"}, {r.Exceptions != value.ByType, "!" + string(r.Exceptions)},
		{len(r.IgnoreRows) > 0, "ignore-rows"},
	} {
		if option.on {
			words = append(words, option.word)
		}
	}
	text := strings.Join(words, " ")
	for n := len(words) - 1; n > 0 && a.pen.StringWidth(text) > room; n-- {
		text = fmt.Sprintf("%s +%d", strings.Join(words[:n], " "), len(words)-n)
	}
	return text
}

func ignoredRows(m *query.Matrix) (n int) {
	for i := 0; i < len(m.Rows) && len(m.Rule.IgnoreRows) > 0; i++ {
		if m.Rows[i].Ignored {
			n++
		}
	}
	return n
}
