package tui

import (
	"cmp"
	"slices"

	"srmlab/query"
	"srmlab/ui/internal/action"
)

func (s *overview) bindings() []binding {
	all := extent{s.app, "", s.wholeScope}
	var cursor *query.Matrix
	if len(s.rows) > 0 {
		cursor = s.rows[s.grid.Row].Matrix
	}
	bindings := slices.Concat([]binding{heading("Explore")}, s.unless(either(len(s.rows) == 0, "no abstraction matches the filter", ""),
		binding{"enter", "open its matrix", "open the abstraction's matrix", func() { s.push(newMatrix(s.app, cursor.Name)) }},
		s.foundBinding(cursor),
	), []binding{
		{"/ &", "filter", "filter by name", func() { s.filterBy("filter", &s.filter) }},
		{"s", "sort", "sort the abstractions", s.sort},
	}, s.repetitionBindings(s.repetitions), []binding{
		heading("Judge, in every abstraction"),
		{"O", "oracles", oraclesHelp, s.oracleMenu},
		all.reviewBinding(),
		heading("Grow, in every abstraction"),
		{"r", s.hintFor("Run", "run"), runHelp, func() { s.run("", 1, action.Added{}, nil) }},
		{"R", "", repeatHelp, func() { s.run("", s.repetitions()+1, action.Added{}, nil) }},
		{"x", "", "remove the systems that fail, repeat a source or lack a tag", func() { s.offer("Remove", s.selections(s.wholeScope())...) }},
	}, all.generationBindings(s.cursorName), []binding{
		heading("Analyse, in every abstraction"),
		{"p", "pivot", "pivot the cube", s.pivot},
		{"i", "statistics", "show statistics and charts, compare groups, write a report", s.offerStatistics},
	}, all.analysisBindings(), []binding{
		{"= X", "", "diff two repetitions, environments or cubes", func() { s.offer("Diff", s.runChoices(s.matrices, s.wholeScope)...) }},
		{"c", "", "list the groups of clones", func() { s.openClones("") }},
		heading("Find faults, in every abstraction"),
	}, s.coverageBindings(), []binding{
		{"M", "", mutantsHelp, func() { s.openMutants(s.wholeScope(), nil) }},
		{"F", "", "repair: look for one-edit patches of all systems that fail", func() { s.repair(s.wholeScope(), nil) }},
	})
	if len(s.matrices) == 0 {
		// Two columns of a file can be compared without a cube.
		for i, b := range bindings {
			if b.keys != "i" {
				s.unless("the cube is empty; "+s.keyFor("I")+" imports files", bindings[i:i+1]...)
			}
			bindings[i].hint = ""
		}
	}
	return append(bindings, movement(&s.grid)...)
}

func (s *overview) foremost() string { return either(s.missing > 0, "r ", "") + "enter f / s K S p" }

func (s *overview) cursorName() string {
	if len(s.rows) == 0 {
		return ""
	}
	return s.rows[s.grid.Row].Name
}

func (s *overview) pivot() {
	columns := query.ByCluster
	if slices.Contains(query.Tags(s.matrices), "model") {
		columns = "model"
	} else if s.repetitions() > 1 {
		columns = query.ByRepetition
	}
	s.newPivot(s.wholeScope(), query.ByAbstraction, columns, query.PassRate)
}

func (s *overview) sort() {
	by := func(order func(a, b query.Summary) int) func() {
		return func() {
			s.order, s.rows = order, nil
			s.refresh()
		}
	}
	passRate := func(a query.Summary) float64 { return float64(a.Tally[query.Pass]) / float64(max(1, samples(a.Tally))) }
	s.offer("Sort by",
		binding{"d", "", "disagreement, most first", by(nil)},
		binding{"n", "", "name", by(func(a, b query.Summary) int { return cmp.Compare(a.Name, b.Name) })},
		binding{"p", "", "pass rate, lowest first", by(func(a, b query.Summary) int { return cmp.Compare(passRate(a), passRate(b)) })},
		binding{"c", "", "clusters, most first", by(func(a, b query.Summary) int { return len(b.Clusters) - len(a.Clusters) })})
}
