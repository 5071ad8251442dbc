package tui

import (
	"context"
	"slices"

	"srmlab/query"
	"srmlab/ui/internal/action"
)

func (s *pivotScreen) statisticsBindings() []binding {
	return []binding{
		{"b", "bars", "draw the pivot as a chart of bars", s.openBars},
		{"i", "statistics", "show statistics of each column, with box plots and histograms", func() {
			req := s.numeric()
			s.openStatistics(action.Sampling{Scope: req.Scope, Measure: req.Measure, Aggregate: req.Aggregate, Where: req.Where, Per: req.Rows, By: req.Columns})
		}},
	}
}

// numeric is the pivot's request, with the pass rate in place of a measure that is no number.
func (s *pivotScreen) numeric() action.PivotRequest {
	req := s.request
	if req.Measure == query.Outputs {
		req.Measure = query.PassRate
	}
	return req
}

func (s *overview) offerStatistics() {
	req := action.Sampling{Scope: s.wholeScope(), Measure: query.ClusterCount}
	if slices.Contains(query.Tags(s.matrices), "model") {
		req.By = []query.Dimension{"model"}
	}
	s.offer("Statistics",
		binding{"s", "", "describe a measure, such as clusters by model", func() { s.openStatistics(req) }},
		binding{"c", "", "compare two models, environments or other groups", func() {
			s.compareGroups(action.Sampling{Scope: req.Scope, Measure: "pass@1"})
		}},
		binding{"f", "", "compare two columns of a file", s.compareFile},
		binding{"h", "", "write the HTML report", func() { s.exportWith(s.reportExporters()[0]) }})
}

func (s *pivotScreen) openBars() {
	req, next := s.numeric(), s.newFigure("bars")
	next.zoomed = true
	next.describe = func() (string, action.Flags, figureQuery) {
		req.Oracle, req.Equality = s.oracle, s.equality
		now := req
		return "pivot", now.Flags(), func(ctx context.Context) (action.Figure, error) {
			folded, err := s.session.Fold(ctx, now)
			if err != nil {
				return action.Figure{}, err
			}
			return folded.Figure()
		}
	}
	next.keys = []binding{s.measureKey(req.Scope, &req.Measure, &req.Aggregate)}
	s.push(next)
}

// samplingKeys choose what is measured, for which unit and in which groups.
func (a *app) samplingKeys(req *action.Sampling) []binding {
	choose := func(title string, into *[]query.Dimension, others ...binding) func() {
		return func() { a.chooseDimension(title, func(d query.Dimension) { *into = []query.Dimension{d} }, others...) }
	}
	return []binding{
		a.measureKey(req.Scope, &req.Measure, &req.Aggregate),
		{"b", "group by", "make a row for each member of a dimension", choose("Group by", &req.By, binding{"-", "", "nothing", func() { req.By = nil }})},
		{"p", "per", "take one value for each abstraction, system or test", choose("One value for each", &req.Per)},
	}
}

func (a *app) openStatistics(req action.Sampling) {
	s := a.newFigure("statistics")
	s.describe = func() (string, action.Flags, figureQuery) {
		req.Oracle, req.Equality = a.oracle, a.equality
		now := req
		return "stats", now.Flags(), func(ctx context.Context) (action.Figure, error) { return a.session.Statistics(ctx, now) }
	}
	s.keys = append(a.samplingKeys(&req), binding{"=", "compare", "compare two groups on this measure", func() {
		pooled := req
		pooled.By = nil
		a.compareGroups(pooled)
	}})
	a.push(s)
}
