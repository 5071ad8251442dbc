package tui

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// pivotScreen folds the cube onto any two dimensions.
type pivotScreen struct {
	*app
	title   string
	spec    query.View
	measure query.Measure

	pivot *query.Pivot
	// from are the matrices that it was folded from.
	from   []*query.Matrix
	folded string // describes what pivot was folded from
	grid   draw.Grid
	finder finder
}

func (a *app) openPivot(view query.View, measure query.Measure, title string) {
	a.push(&pivotScreen{app: a, title: title, spec: view, measure: measure, pivot: &query.Pivot{}})
}

func (s *pivotScreen) crumb() string { return s.title }

func (s *pivotScreen) refresh() bool {
	s.spec.Oracle = s.oracle
	p := s.pivot
	s.grid.Show(draw.Table{
		Rows: len(p.Rows), Columns: 1 + len(p.Columns), Labels: 1, Frozen: 1, HeaderLines: 1,
		Header: func(x, _ int) draw.Cell {
			if x == 0 {
				return draw.Cell{Text: fmt.Sprintf("%s ╲ %s", s.spec.Rows, s.spec.Columns), Paint: s.pen.Dim}
			}
			return draw.Cell{Text: middleCut(s.pen, p.Columns[x-1].Label, s.grid.MaxWidth(x, s.width)), Right: true}
		},
		At: func(y, x int) draw.Cell {
			if x == 0 {
				return draw.Cell{Text: middleCut(s.pen, p.Rows[y].Label, s.width*2/5)}
			}
			return s.cell(p.At(y, x-1))
		},
		MaxWidth: func(x, width int) int {
			if x == 0 {
				return width * 2 / 5
			}
			return max(14, min(cellText, width*3/5/max(1, len(p.Columns))-3))
		},
	})
	return true
}

// follow folds again when the view or the data has changed.
func (s *pivotScreen) follow() {
	now := fmt.Sprint(s.spec, s.version)
	if s.folded == now {
		return
	}
	s.folded = now
	matrices, spec := s.matrices, s.spec
	s.hold(func(ctx context.Context) reply {
		var err error
		if spec.Rows == query.ByEnvironment || spec.Columns == query.ByEnvironment || spec.Where[query.ByEnvironment] != "" {
			matrices, err = s.session.Everywhere(ctx, action.Scope{Abstraction: spec.Where[query.ByAbstraction]})
		}
		p := query.Fold(matrices, spec)
		return func() {
			if err != nil {
				s.fail("%v", err)
			}
			if s.folded == now {
				s.pivot, s.from = p, matrices
				s.refresh()
			}
		}
	})
}

func (s *pivotScreen) cell(g *query.Group) draw.Cell {
	cell := draw.Cell{Text: show.Start(g.Text(s.measure), cellText), Right: true}
	switch {
	case g == nil:
	case s.measure == query.ClusterCount && g.Clusters > 1, s.measure == query.Outputs && g.Outputs > 1:
		cell.Paint = s.pen.Warn
	case s.measure == query.ClusterCount:
	case g.Judged == 0 && s.measure == query.PassRate:
		cell.Text, cell.Paint = "·", s.pen.Dim
	case g.Passed < g.Judged:
		cell.Text, cell.Paint = "✗ "+cell.Text, s.pen.Fail
	case g.Judged > 0:
		cell.Paint = s.pen.Pass
	}
	return cell
}

func (s *pivotScreen) view(width, height int) []string { return s.grid.View(s.pen, width, height) }

func (s *pivotScreen) status() (about, place string) {
	var merged []string
	for _, d := range query.Dimensions() {
		if d != s.spec.Rows && d != s.spec.Columns && s.spec.Where[d] == "" && d != query.ByEnvironment {
			merged = append(merged, string(d)+"s")
		}
	}
	about = map[query.Measure]string{
		query.Outputs: "output", query.PassRate: "whole tests that pass, of those judged", query.ClusterCount: "distinct behaviours",
	}[s.measure]
	if merged != nil {
		about += ", over all " + strings.Join(merged, " and ")
	}
	if s.grid.After > 0 {
		place = fmt.Sprintf("%d more ▸  ", s.grid.After)
	}
	return about, place + fmt.Sprintf("%d/%d", min(s.grid.Row+1, s.grid.Rows), s.grid.Rows)
}

func (s *pivotScreen) bindings() []binding {
	return slices.Concat([]binding{
		{"enter", "drill", "open what is behind the cell", s.drill},
		{"r", "rows", "the next dimension down the rows", func() { s.turn(&s.spec.Rows, s.spec.Columns) }},
		{"c", "columns", "the next dimension across the columns", func() { s.turn(&s.spec.Columns, s.spec.Rows) }},
		{"m", "measure", "the next measure: output, pass rate, clusters", func() {
			all := query.Measures()
			s.measure = all[(slices.Index(all, s.measure)+1)%len(all)]
			s.refresh()
		}},
		{"T", "transpose", "transpose", func() {
			s.spec.Rows, s.spec.Columns = s.spec.Columns, s.spec.Rows
			s.grid.Row, s.grid.Column = s.grid.Column-1, s.grid.Row+1
		}},
	}, s.finder.bindings(s.app, &s.grid), movement(&s.grid))
}

// turn puts the next free dimension on an axis.
func (s *pivotScreen) turn(axis *query.Dimension, other query.Dimension) {
	all := query.Dimensions()
	several := slices.ContainsFunc(s.matrices, func(m *query.Matrix) bool { return len(m.Environments) > 1 })
	for step := 1; step < len(all); step++ {
		if d := all[(slices.Index(all, *axis)+step)%len(all)]; d != other && s.spec.Where[d] == "" && (d != query.ByEnvironment || several) {
			*axis, s.grid.Row, s.grid.Column = d, 0, 0
			return
		}
	}
	s.tell("every other dimension is in use or fixed; esc goes back, and T transposes")
}

func (s *pivotScreen) drill() {
	y, x := s.grid.Row, s.grid.Column-1
	if s.pivot.At(y, x) == nil {
		s.tell("there is no cell here")
		return
	}
	matrices, spec, row, column := s.from, s.spec, s.pivot.Rows[y], s.pivot.Columns[x]
	s.hold(func(context.Context) reply {
		next, free := query.Drill(matrices, spec, row, column)
		return func() { s.openBehind(next, free, row.Label+" · "+column.Label) }
	})
}

// openBehind opens a sheet or a matrix where the cells are one, and otherwise a further pivot.
func (s *pivotScreen) openBehind(view query.View, free []query.Dimension, title string) {
	wholeMatrix := slices.Equal(free, []query.Dimension{query.BySystem, query.ByTest})
	if len(free) > 0 && !wholeMatrix {
		measure := s.measure
		if len(free) == 1 {
			measure = query.Outputs
		}
		s.openPivot(view, measure, title)
		return
	}
	name := view.Where[query.ByAbstraction]
	if environment := view.Where[query.ByEnvironment]; environment != s.matrix(name).Environment {
		s.environments[name] = environment
		s.change(name, func(context.Context) error { return nil }, func() {
			if s.matrix(name).Environment == environment {
				s.openBehind(view, free, title)
			}
		})
		return
	}
	s.repetition, _ = strconv.Atoi(view.Where[query.ByRepetition])
	s.app.refresh()
	if wholeMatrix {
		s.push(newMatrix(s.app, name))
		return
	}
	m := s.matrix(name)
	test := m.Tests[slices.IndexFunc(m.Tests, func(t cube.Test) bool { return t.Name == view.Where[query.ByTest] })]
	system := m.Systems[slices.IndexFunc(m.Systems, func(system cube.System) bool { return system.Name == view.Where[query.BySystem] })]
	s.push(newSheet(s.app, name, place{test: test.ID, number: len(test.Calls), system: system.ID}))
}
