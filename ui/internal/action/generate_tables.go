package action

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"srmlab/query"
	"srmlab/ui/internal/show"
)

// Total adds the abstractions up.
func (r Generated) Total() Growth {
	t := Growth{Abstraction: "total", Denied: map[string]int{}}
	for _, g := range r.Grown {
		t.Tests, t.Exposed = append(t.Tests, g.Tests...), append(t.Exposed, g.Exposed...)
		for sum, n := range map[*int]int{
			&t.Candidates: g.Candidates, &t.Invalid: g.Invalid, &t.Flaky: g.Flaky, &t.Branches: g.Branches, &t.Samples: g.Samples, &t.Mutants: g.Mutants, &t.Review: g.Review,
		} {
			*sum += n
		}
		for sum, n := range map[*BeforeAfter]BeforeAfter{&t.Covered: g.Covered, &t.Passing: g.Passing, &t.Detected: g.Detected, &t.Clusters: g.Clusters} {
			sum.Before, sum.After = sum.Before+n.Before, sum.After+n.After
		}
		for kind, n := range g.Denied {
			t.Denied[kind] += n
		}
	}
	return t
}

// String is the two counts, or the one if they are equal.
func (c BeforeAfter) String() string {
	if c.Before == c.After {
		return fmt.Sprint(c.After)
	}
	return fmt.Sprintf("%d → %d", c.Before, c.After)
}

// String sums the generation up.
func (r Generated) String() string {
	t := r.Total()
	text := fmt.Sprintf("kept %s of %s", show.Count(len(t.Tests), "test"), show.Count(t.Candidates, "candidate"))
	if len(r.Grown) > 1 {
		text += " in " + show.Count(len(r.Grown), "abstraction")
	}
	if r.hadNoAim() {
		return text + ": there is nothing to aim at"
	} else if len(t.Tests) == 0 && r.Request.Strategy == ByModel {
		return text + ": the replies have no sound test that is new"
	} else if len(t.Tests) == 0 {
		return text + ": none adds anything"
	}
	return text + "; " + show.Count(len(t.Exposed), "system") + " newly exposed"
}

func (r Generated) hadNoAim() bool {
	t := r.Total()
	return t.Candidates+len(t.Tests) == 0 && r.Warnings == nil && r.Request.Strategy != ByModel
}

// Findings are the totals that no table has, a line each.
func (r Generated) Findings() (lines []string) {
	t, lines := r.Total(), r.Scores.findings()
	if r.hadNoAim() {
		lines = append(lines, "no two sources pass, no branch is left and no mutant survives; add a system to tell apart, or make mutants")
	}
	if t.Mutants > 0 {
		lines = append(lines, fmt.Sprintf("mutation score: %s before, %s after (%s of %s)",
			Percent(t.Detected.Before, t.Mutants), Percent(t.Detected.After, t.Mutants), t.Detected, show.Count(t.Mutants, "mutant")))
	}
	return append(lines, "the sandbox denied: "+cmp.Or(t.Denied.String(), "nothing"))
}

// String lists the kinds with their counts.
func (d Denials) String() string {
	var kinds []string
	for _, kind := range slices.Sorted(maps.Keys(d)) {
		kinds = append(kinds, fmt.Sprintf("%s in %s", kind, show.Count(d[kind], "candidate")))
	}
	return strings.Join(kinds, ", ")
}

// Rows lists a row an abstraction, with a column for each number, for programs.
func (r Generated) Rows() Table {
	t := Table{Columns: []string{
		"abstraction", "tests", "candidates", "invalid", "flaky", "branches", "branches_before", "branches_after", "exposed", "systems", "pass_before", "pass_after",
		"clusters_before", "clusters_after", "review", "mutants", "score_before", "score_after", "exposed_systems", "failing_calls", "denied",
	}}
	for _, g := range r.Grown {
		names, calls := []string{}, []string{}
		for _, x := range g.Exposed {
			names, calls = append(names, x.System.Name), append(calls, x.Call)
		}
		score := func(detected int) any { return figure(float64(detected) / float64(g.Mutants)) }
		t.add(g.Abstraction, len(g.Tests), g.Candidates, g.Invalid, g.Flaky, g.Branches, g.Covered.Before, g.Covered.After, len(g.Exposed),
			g.Samples, g.Passing.Before, g.Passing.After, g.Clusters.Before, g.Clusters.After, g.Review, g.Mutants,
			score(g.Detected.Before), score(g.Detected.After), names, calls, g.Denied)
	}
	return r.Scores.beside(t)
}

// Overview is Rows for people, with a total.
func (r Generated) Overview() Table {
	t := Table{Title: "New tests", Columns: []string{"abstraction", "kept", "exposed", "review", "clusters", "branches", "mutation score", "candidates", "invalid", "flaky"}}
	total, all := r.Total(), r.Grown
	if len(all) > 1 {
		all = append(slices.Clip(all), total)
	}
	for _, g := range all {
		var branches, score any
		if g.Branches > 0 {
			branches = fmt.Sprintf("%s of %d", g.Covered, g.Branches)
		}
		if g.Mutants > 0 {
			score = Percent(g.Detected.Before, g.Mutants) + " → " + Percent(g.Detected.After, g.Mutants)
		}
		t.add(g.Abstraction, len(g.Tests), len(g.Exposed), g.Review, g.Clusters.String(), branches, score, g.Candidates, g.Invalid, g.Flaky)
	}
	if total.Mutants == 0 {
		return t.Without("mutation score")
	}
	return t
}

// Exposures lists the newly exposed systems.
func (r Generated) Exposures() Table {
	t := Table{Title: "Newly exposed", Columns: []string{"abstraction", "system", "shortest failing call", "expected", "got"}}
	for _, g := range r.Grown {
		for _, x := range g.Exposed {
			t.add(g.Abstraction, x.System.Label, x.Call, x.Expected, x.Got)
		}
	}
	return t
}

// Losses has a table for each k, with a row for each model.
func (r Generated) Losses() (tables []Table) {
	for _, row := range r.Loss.Rows {
		cell := func(name string) any { return row[slices.Index(r.Loss.Columns, name)] }
		model := "all samples"
		if r.Loss.Columns[0] == "model" {
			model = cmp.Or(row[0].(string), query.None)
		}
		title := fmt.Sprintf("pass@%v without generated tests, and with them", cell("k"))
		at := slices.IndexFunc(tables, func(t Table) bool { return t.Title == title })
		if cell("abstractions") == 0 {
			continue
		} else if at < 0 {
			at, tables = len(tables), append(tables, Table{Title: title, Columns: []string{"Model", "Before", "After", "Loss", "Loss in %"}})
		}
		tables[at].add(model, cell("before"), cell("after"), cell("loss"), cell("loss_percent"))
	}
	return tables
}

// Tables is the whole report for people, the totals last.
func (r Generated) Tables() []Table {
	all := slices.Concat([]Table{r.Overview(), r.Exposures()}, r.More, r.Losses())
	return slices.DeleteFunc(all, func(t Table) bool { return len(t.Rows) == 0 })
}
