package tui

import (
	"slices"
	"strconv"

	"srmlab/query"
	"srmlab/ui/internal/action"
)

var qualityMeanings = map[query.Quality]string{
	query.Passed: "share of the judged tests passed", query.Lines: "size, in lines of code", query.Paths: "cyclomatic complexity",
	query.LineCoverage: "share of lines reached", query.BranchCoverage: "share of branches taken",
	query.Time: "time of all tests together", query.Retrieved: "found: place in the retrieval", query.Distance: "found: the adapter's misfit",
}

// criteriaScreen has a row a quality. Each key changes the workbench's criteria at once.
type criteriaScreen struct {
	*tableScreen
	// choices are in the order of query.Qualities, so that the cursor stays on its row.
	choices []criterionChoice
}

type criterionChoice struct {
	query.Criterion
	// priority is 1 for the highest, and 0 if the criterion is left out.
	priority int
}

func newCriteriaScreen(a *app, by query.Criteria, ranking func() action.RankRequest) *criteriaScreen {
	s := &criteriaScreen{tableScreen: &tableScreen{app: a, title: "criteria"}}
	s.request = func() (string, action.Flags, tableQuery) { return "rank", ranking().Flags(), nil }
	for _, q := range query.Qualities() {
		choice := criterionChoice{Criterion: query.Criterion{Quality: q}}
		for i, level := range by {
			if at := slices.IndexFunc(level, func(c query.Criterion) bool { return c.Quality == q }); at >= 0 {
				choice = criterionChoice{level[at], i + 1}
			}
		}
		s.choices = append(s.choices, choice)
	}
	return s
}

// follow has nothing to ask of the cube.
func (s *criteriaScreen) follow() {}

func (s *criteriaScreen) refresh() bool {
	s.table = action.Table{Columns: []string{"criterion", "priority", "best", "meaning"}}
	s.table.Caption = "by " + s.picked().String() + " · equal priorities form Pareto fronts"
	for _, c := range s.choices {
		priority, best := "·", "least"
		if c.priority > 0 {
			priority = strconv.Itoa(c.priority)
		}
		if c.WantsMost() {
			best = "most"
		}
		s.table.Rows = append(s.table.Rows, []any{string(c.Quality), priority, best, qualityMeanings[c.Quality]})
	}
	return s.tableScreen.refresh()
}

func (s *criteriaScreen) lowest() (priority int) {
	for _, c := range s.choices {
		priority = max(priority, c.priority)
	}
	return priority
}

func (s *criteriaScreen) picked() query.Criteria {
	by := make(query.Criteria, s.lowest())
	for _, c := range s.choices {
		if c.priority > 0 {
			by[c.priority-1] = append(by[c.priority-1], c.Criterion)
		}
	}
	return slices.DeleteFunc(by, func(level []query.Criterion) bool { return level == nil })
}

func (s *criteriaScreen) bindings() []binding {
	edit := func(change func(*criterionChoice)) func() {
		return func() {
			c := &s.choices[s.grid.Row]
			old := *c
			if change(c); s.lowest() == 0 {
				*c = old
				s.tell("a ranking needs a criterion; pick another first")
			}
			s.criteria, s.still.remark = s.picked(), "its priority goes no further"
			s.refresh()
		}
	}
	return append([]binding{
		{"enter", "rank", "go back to the ranking", s.back},
		{"space", "pick", "take the criterion in, or leave it out", edit(func(c *criterionChoice) {
			if c.priority > 0 {
				c.priority = 0
			} else {
				c.priority = s.lowest() + 1
			}
		})},
		{"+", "higher", "raise its priority", edit(s.raise)},
		{"-", "lower", "lower its priority", edit(s.lower)},
		{"r", "reverse", "reverse its direction", edit(func(c *criterionChoice) { c.Reversed = !c.Reversed })},
	}, movement(&s.grid)...)
}

func (s *criteriaScreen) raise(c *criterionChoice) {
	switch {
	case c.priority == 0:
		c.priority = s.lowest()
	case c.priority > 1:
		c.priority--
	case len(s.picked()[0]) > 1:
		for i := range s.choices {
			if other := &s.choices[i]; other != c && other.priority > 0 {
				other.priority++
			}
		}
	}
}

func (s *criteriaScreen) lower(c *criterionChoice) {
	if c.priority > 0 && slices.ContainsFunc(s.choices, func(other criterionChoice) bool { return other != *c && other.priority >= c.priority }) {
		c.priority++
	}
}
