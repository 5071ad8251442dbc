package tui

import (
	"cmp"
	"context"
	"slices"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/ui/internal/action"
)

// scopedList is a table about one abstraction or, without a name, about all.
type scopedList struct {
	*tableScreen
	name string
}

func (s scopedList) listed() action.Scope {
	if s.name == "" {
		return s.wholeScope()
	}
	return s.scope(s.matrix(s.name))
}

// tidy leaves out columns, and the abstraction if there is only the one.
func (s scopedList) tidy(t action.Table, columns ...string) action.Table {
	if s.name != "" {
		columns = append(columns, "abstraction")
	}
	return t.Without(columns...)
}

func (s scopedList) matrixOf(row []any) *query.Matrix {
	return s.matrix(cmp.Or(s.name, s.text(row, "abstraction")))
}

// rankScreen lists systems, the best first.
type rankScreen struct {
	scopedList
	passing, allAdapters bool
}

func (a *app) openRanking(name string) {
	s := &rankScreen{scopedList: scopedList{&tableScreen{app: a, title: "ranking"}, name}}
	s.empty, s.open = "There is no system to rank. {p} switches between those that pass and all, and {I} imports some.", s.openSystem
	s.request = func() (string, action.Flags, tableQuery) {
		req := s.rankRequest()
		return "rank", req.Flags(), s.list(req, true)
	}
	a.push(s)
}

func (s *rankScreen) rankRequest() action.RankRequest {
	return action.RankRequest{Scope: s.listed(), By: s.criteria, Passing: s.passing, AllAdapters: s.allAdapters}
}

func (s *rankScreen) list(req action.RankRequest, forPeople bool) tableQuery {
	return func(ctx context.Context) (action.Table, error) {
		r, err := s.session.Rank(ctx, req)
		if err != nil || !forPeople {
			return r.Table(false), err
		}
		if r.By.Has(query.Passed) {
			return s.tidy(r.Table(true), "verdict"), nil
		}
		return s.tidy(r.Table(true)), nil
	}
}

func (s *rankScreen) content() tableQuery { return s.list(s.rankRequest(), false) }

func (s *rankScreen) bindings() []binding {
	s.keys = s.rankKeys()
	return s.tableScreen.bindings()
}

func (s *rankScreen) rankKeys() []binding {
	return []binding{
		{"b #", "criteria", "choose the criteria, their priorities and directions", func() { s.push(newCriteriaScreen(s.app, s.ranking(), s.rankRequest)) }},
		{"e", "", "type the criteria, as in passed,complexity+lines,time", s.typeCriteria},
		{"p", either(s.passing, "all", "passing only"), "list only the systems that pass, or all", func() { s.passing = !s.passing }},
		{"a", "", "list every adapter of a found class, or only its best", func() {
			s.allAdapters = !s.allAdapters
			s.tell("a class that a search found is listed by %s", either(s.allAdapters, "all its adapters", "its best adapter"))
		}},
		{"C", "", measureHelp, func() { s.measureCoverage(s.name, func() {}) }},
	}
}

// ranking returns the criteria in force.
func (s *rankScreen) ranking() query.Criteria {
	switch {
	case s.criteria != nil:
		return s.criteria
	case s.name != "":
		return query.DefaultCriteria([]*query.Matrix{s.matrix(s.name)})
	}
	return query.DefaultCriteria(s.matrices)
}

func (s *rankScreen) typeCriteria() {
	s.ask(&prompt{
		label: "rank by", about: "a comma before a lower priority, + between equal ones, :min or :max",
		submit: func(text string) {
			if err := s.criteria.UnmarshalText([]byte(text)); err != nil {
				s.fail("%v", err)
			} else {
				s.prompt = nil
			}
		},
	}, s.ranking().String())
}

func (s *rankScreen) openSystem(row []any) {
	m, name := s.matrixOf(row), s.text(row, "system")
	if at := slices.IndexFunc(m.Systems, func(system cube.System) bool { return system.Name == name }); at >= 0 {
		s.push(newSystemMatrix(s.app, m.Name, m.Systems[at].Label, m.Systems[at].ID))
	}
}
