package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// pivotScreen folds the cube onto any dimensions.
type pivotScreen struct {
	*app
	gridded
	loading
	title   string
	request action.PivotRequest
	// folded is what is shown, which a later request may be about to replace.
	folded action.Folded
	// measurements are the imported measures.
	measurements []string
	// restore, while a drill is open, puts back the settings that it changed.
	restore func()
}

func (a *app) openPivot(req action.PivotRequest, title string) *pivotScreen {
	s := &pivotScreen{app: a, title: title, request: req, folded: action.Folded{Pivot: &query.Pivot{}}}
	a.push(s)
	return s
}

// newPivot opens a first pivot of a scope, over every repetition.
func (a *app) newPivot(scope action.Scope, rows, columns query.Dimension, measure query.Measure) *pivotScreen {
	scope.Repetition = 0
	view := query.View{Rows: []query.Dimension{rows}, Columns: []query.Dimension{columns}, Measure: measure}
	if columns == query.ByEnvironment {
		scope.Environment = ""
	}
	return a.openPivot(action.PivotRequest{Scope: scope, View: view, Heat: true}, "pivot")
}

// A first pivot of a matrix has a row for each system up to this many, and else for each cluster.
const pivotedSystems = 1000

// pivot folds the systems that are on screen.
func (s *matrixScreen) pivot() {
	req := s.request()
	rows, columns, measure := query.BySystem, query.ByTest, query.Outputs
	if s.m.Repetitions > 1 {
		columns, measure = query.ByRepetition, query.PassRate
	}
	where := query.Slice{query.BySystem: req.Systems, query.ByTest: req.Tests}
	if cmp.Or(len(req.Systems), len(s.m.Systems)) > pivotedSystems {
		rows, where[query.BySystem] = query.ByCluster, nil
		for _, c := range s.columns {
			if req.Systems != nil && c.oracle == nil {
				where[query.ByCluster] = append(where[query.ByCluster], s.m.GroupOf(c.systems[0], query.ByCluster, s.oracle))
			}
		}
		where[query.ByCluster] = slices.Compact(where[query.ByCluster])
	}
	maps.DeleteFunc(where, func(_ query.Dimension, names []string) bool { return names == nil })
	s.newPivot(req.Scope, rows, columns, measure).request.Where = where
}

func (s *pivotScreen) crumb() string { return s.title }

func (s *pivotScreen) command() (string, action.Flags) { return "pivot", s.request.Flags() }

func (s *pivotScreen) content() tableQuery {
	folded := s.folded
	return func(context.Context) (action.Table, error) { return folded.Grid(), nil }
}

// follow folds again when the request or the data has changed. A request that fails gives way to the one on screen.
func (s *pivotScreen) follow() {
	if restore := s.restore; restore != nil {
		s.restore = nil
		restore()
	}
	if s.err != nil && s.folded.From.Matrices != nil {
		s.request, s.err = s.folded.Request, nil
	}
	s.request.Oracle, s.request.Equality = s.oracle, s.equality
	req, measurements, listed := s.request, s.measurements, s.folded.From.Matrices != nil
	s.load(&s.loading, fmt.Sprintf("%q", req.Flags()), func(ctx context.Context) (reply, error) {
		folded, err := s.session.Fold(ctx, req)
		// A slice may take away the column that the rows were sorted by.
		if errors.Is(err, query.ErrNoColumn) {
			req.Sort = ""
			folded, err = s.session.Fold(ctx, req)
		}
		if err == nil && !listed {
			measurements, err = s.session.Measurements(ctx, req.Scope)
		}
		return func() {
			// The cursor keeps its place among the columns, however many labels come before them.
			s.grid.Column += max(1, len(req.Rows)) - s.grid.Labels
			s.folded, s.measurements, s.request.Sort = folded, measurements, req.Sort
			s.refresh()
		}, err
	})
}

func (s *pivotScreen) refresh() bool {
	f, heat := s.folded, s.pen.Heat()
	labels, depth := max(1, len(f.Request.Rows)), max(1, len(f.Request.Columns))
	s.grid.Show(draw.Table{
		Rows: len(f.Rows), Columns: labels + len(f.Columns), Labels: labels, Frozen: labels, HeaderLines: depth,
		Header: func(x, line int) draw.Cell {
			if x < labels {
				return draw.Cell{Text: show.Text(corner(f.Request.View, x, line)), Paint: s.pen.Dim}
			}
			cell := s.label(f.Columns, x-labels, line, s.grid.MaxWidth(x, s.width))
			if cell.Right = true; len(f.Request.Columns) == 0 {
				cell.Text = show.Text(f.ColumnTitle(0))
			}
			if line == depth-1 && f.Request.Sort == f.Columns[x-labels].Title() {
				cell.Text += either(f.Request.Reverse, " ▴", " ▾")
			}
			return cell
		},
		At: func(y, x int) draw.Cell {
			if x < labels {
				return s.label(f.Rows, y, x, s.grid.MaxWidth(x, s.width))
			}
			cell := s.cell(f.At(y, x-labels), f.Request.Measure)
			if background := heat(f.Heat(y, x-labels)); background != "" {
				cell.Paint = background
			}
			return cell
		},
		MaxWidth: func(x, width int) int {
			if x < labels {
				return max(8, min(width*2/5, width*3/5/labels-3))
			}
			return max(14, min(cellText, width*3/5/max(1, len(f.Columns))-3))
		},
	})
	return true
}

// corner names the dimensions above the labels of the rows.
func corner(view query.View, x, line int) string {
	var parts []string
	if x < len(view.Rows) && line >= len(view.Columns)-1 {
		parts = append(parts, string(view.Rows[x]))
	}
	if x >= len(view.Rows)-1 && line < len(view.Columns) {
		parts = append(parts, "╲ "+string(view.Columns[line]))
	}
	return strings.Join(parts, " ")
}

// label spells one member of a heading, dimly where it only repeats the one before.
func (s *pivotScreen) label(headings []query.Heading, at, depth, width int) draw.Cell {
	members := headings[at].Members
	switch {
	case members == nil && depth == 0:
		return draw.Cell{Text: headings[at].Title(), Paint: s.pen.Bold}
	case members == nil:
		return draw.Cell{}
	}
	cell := draw.Cell{Text: middleCut(s.pen, members[depth].Label, width)}
	if at > 0 && slices.Equal(headings[at-1].Members[:depth+1], members[:depth+1]) {
		cell.Paint = s.pen.Dim
	}
	return cell
}

func (s *pivotScreen) cell(g *query.Group, measure query.Measure) draw.Cell {
	if g == nil {
		return draw.Cell{}
	}
	cell := draw.Cell{Text: show.Start(g.Text, cellText), Right: true}
	switch judging := measure == query.Outputs || measure == query.PassRate; {
	case g.Mixed:
		cell.Paint = s.pen.Warn
	case g.Judged == 0 && measure == query.PassRate:
		cell.Text, cell.Paint = "·", s.pen.Dim
	case judging && g.Passed < g.Judged:
		cell.Text, cell.Paint = "✗ "+cell.Text, s.pen.Fail
	case judging && g.Judged > 0:
		cell.Paint = s.pen.Pass
	}
	return cell
}

func (s *pivotScreen) view(width, height int) []string {
	if s.err != nil {
		return s.failed(s.err, width)
	}
	if len(s.folded.Rows) == 0 && !s.busy() {
		return s.advise("No cell has this measure here. {m} chooses another, and {x} takes a slice away.", width)
	}
	return s.grid.View(s.pen, width, height)
}

func (s *pivotScreen) status() (about, place string) {
	req := s.folded.Request
	var merged []string
	for _, d := range []query.Dimension{query.ByAbstraction, query.BySystem, query.ByTest, query.ByRepetition} {
		several := d != query.ByAbstraction || len(s.folded.From.Matrices) > 1 && req.Abstraction == ""
		if d == query.ByRepetition {
			several = slices.ContainsFunc(s.folded.From.Matrices, func(m *query.Matrix) bool { return m.Repetitions > 1 })
		}
		if several && !req.Uses(d) && (d != query.BySystem || req.Measure != query.SystemCount) {
			merged = append(merged, string(d)+"s")
		}
	}
	if about = show.Text(req.Describe()); merged != nil {
		about += ", over all " + strings.Replace(strings.Join(merged, " and "), " and ", ", ", max(0, len(merged)-2))
	}
	if req.Tests != "" || len(req.Only) > 0 {
		about += " · " + s.pen.Accent.On("only "+show.Text(cmp.Or(req.Tests, show.Count(len(req.Only), "test"))))
	}
	for _, d := range s.sliced() {
		about += " · " + s.pen.Accent.On(show.Start(string(d)+"="+strings.Join(req.Where[d], "|"), cellText))
	}
	return about, gridPlace(&s.grid)
}

// sliced lists the dimensions whose slice keeps something out.
func (s *pivotScreen) sliced() (all []query.Dimension) {
	for _, d := range query.Dimensions(s.folded.From.Matrices) {
		trivial := d == query.ByAbstraction && s.request.Abstraction != "" || !slices.ContainsFunc(s.folded.From.Matrices, func(m *query.Matrix) bool {
			return (d != query.ByRepetition || m.Repetitions > 1) && (d != query.ByEnvironment || len(m.Environments) > 1)
		})
		if s.folded.Request.Where[d] != nil && !trivial {
			all = append(all, d)
		}
	}
	return all
}
