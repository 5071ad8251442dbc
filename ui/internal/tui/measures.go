package tui

import (
	"cmp"
	"context"
	"slices"

	"srmlab/query"
	"srmlab/ui/internal/action"
)

// chooseDimension offers those of the cube, after any other choices.
func (a *app) chooseDimension(title string, chosen func(query.Dimension), others ...binding) {
	keys := map[query.Dimension]string{query.ByTestTag: "T", query.ByClone1: "1", query.ByClone2: "2"}
	var choices []binding
	for _, d := range query.Dimensions(a.matrices) {
		choices = append(choices, binding{keys[d], "", string(d), func() { chosen(d) }})
	}
	a.offer(title, lettered(append(choices, others...))...)
}

func (a *app) offerMeasures(measure *query.Measure, aggregate *query.Aggregate, imported []string) {
	set := func(m query.Measure) func() { return func() { *measure = m } }
	choices := []binding{
		{"r", "", "pass rate", set(query.PassRate)},
		{"1", "", "pass@1", set("pass@1")},
		{"p", "", "pass@k, for another k", func() {
			a.ask(&prompt{label: "k", about: "how many samples are drawn", submit: func(text string) {
				if m := query.Measure("pass@" + text); m.K() == 0 {
					a.fail("%s is not a whole number from 1", text)
				} else {
					a.prompt, *measure = nil, m
				}
			}}, "")
		}},
		{"o", "", "output", set(query.Outputs)},
		{"c", "", "clusters", set(query.ClusterCount)},
		{"s", "", "systems", set(query.SystemCount)},
		{"u", "", "outcomes, counted", set(query.Outcomes)},
		{"e", "", "one outcome, such as exception", func() {
			outcomes := query.OutcomeMeasures()
			a.chooseName("Outcome", action.Names(outcomes), func(at int) { set(outcomes[at])() })
		}},
		{"f", "", "flaky tests", set(query.Flaky)},
		{"t", "", "time", set("time")},
		{"m", "", "memory", set("memory")},
		{"l", "", "lines of code", set(query.LinesOfCode)},
		{"x", "", "cyclomatic complexity", set(query.Complexity)},
	}
	if names := imported; len(names) > 0 {
		choices = append(choices, binding{"i", "", "coverage, or an imported measurement", func() {
			a.chooseName("Measurement", names, func(at int) { set(query.Measure(names[at]))() })
		}})
	}
	if measure.IsReading() {
		all := query.Aggregates()
		choices = append(choices, binding{"a", "", "merge by something other than the " + string(cmp.Or(*aggregate, all[0])), func() {
			a.chooseName("Merge by", action.Names(all), func(at int) { *aggregate = all[at] })
		}})
	}
	a.offer("Measure", choices...)
}

// measureKey offers the pivot's measures, but for the one that is no number.
func (a *app) measureKey(scope action.Scope, measure *query.Measure, aggregate *query.Aggregate) binding {
	return binding{"m", "measure", "choose the measure", func() {
		from := a.top()
		a.await(true, func(ctx context.Context) reply {
			imported, err := a.session.Measurements(ctx, scope)
			return func() {
				if err != nil {
					a.fail("%v", err)
				} else if a.top() == from && a.prompt == nil {
					a.offerMeasures(measure, aggregate, imported)
					a.menu.choices = slices.DeleteFunc(a.menu.choices, func(b binding) bool { return b.help == string(query.Outputs) })
				}
			}
		})
	}}
}
