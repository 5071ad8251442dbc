package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/lazy"
	"srmlab/query"
	"srmlab/ui/internal/action"
)

// level says how far a matrix screen has drilled.
type level int

const (
	wholeMatrix level = iota
	comparison
	oneCluster
	oneSystem
)

// matrixScreen shows an abstraction's matrix, or some of its columns.
type matrixScreen struct {
	*app
	gridded
	name, title string
	// titled is the basis of the clusters that the title names.
	titled string
	level  level
	// only lists the systems that a drill kept, or is nil for all.
	only map[cube.ID]bool
	// tests, if set, picks the tests that a drill kept.
	tests func(cube.Test) bool

	folded, differing, transposed bool
	rowFilter, columnFilter       string
	columnOrder                   columnOrder
	rowOrder                      func(a, b int) int
	ranks                         columnRanks
	clones                        columnClones
	// pinned and marked hold one system of each such column.
	pinned, marked map[cube.ID]bool
	// markedTests has names, and is shared with the screens drilled from this one.
	markedTests map[string]bool

	// The rest is derived by refresh.
	m       *query.Matrix
	notes   query.Notebook
	columns []column
	rows    []int
	// baseline is the system against which the others are marked, or -1.
	baseline int
	// telling counts the rows on which the columns differ, and tellingTests their tests.
	telling, tellingTests int
	// searched is set once the matrix has had adapters, of which the few that match should come first.
	searched bool
	// hasNames is set if some test has a name that its calls do not show.
	hasNames bool
	// context holds the rows that are shown only because they set up the state for one that differs.
	context map[int]bool
	panes   panes
}

// column is an oracle, or systems that behave alike.
type column struct {
	oracle  *query.Oracle
	systems []int
	// flaky are those of the systems that vary over repetitions.
	flaky          []int
	pinned, marked bool
}

func newMatrix(a *app, name string) *matrixScreen {
	return &matrixScreen{
		app: a, name: name, title: name, folded: true, pinned: map[cube.ID]bool{}, marked: map[cube.ID]bool{}, markedTests: map[string]bool{},
	}
}

var clusterTitle = lazy.Regexp(`^C\d+( |$)`)

// basis tells one way of clustering a matrix from another.
func basis(m *query.Matrix) string { return fmt.Sprint(m.Rule, m.AllTests-len(m.Tests)) }

func (s *matrixScreen) crumb() string {
	switch {
	case s.level == wholeMatrix && isNarrowed(s.m):
		return fmt.Sprintf("%s on %d/%d tests", s.title, len(s.m.Tests), s.m.AllTests)
	case s.level != wholeMatrix && s.titled != basis(s.m) && clusterTitle().MatchString(s.title):
		return "former " + s.title
	}
	return s.title
}

func (s *matrixScreen) shown() *query.Matrix { return s.m }

// request asks for the rows and columns on screen.
func (s *matrixScreen) request() action.MatrixRequest {
	req := action.MatrixRequest{Scope: s.scope(s.m), Clusters: s.folded && s.clones.folded == 0, Differing: s.differing}
	for _, c := range s.columns {
		if c.oracle == nil && s.clones.folded > 0 {
			req.Systems = append(req.Systems, s.m.Systems[c.systems[0]].Name)
		} else if c.oracle == nil && (s.only != nil || s.columnFilter != "") {
			for _, system := range c.systems {
				req.Systems = append(req.Systems, s.m.Systems[system].Name)
			}
		}
	}
	for _, row := range s.rows {
		if name := s.m.Tests[s.m.Rows[row].Test].Name; (s.tests != nil || s.rowFilter != "") && !slices.Contains(req.Tests, name) {
			req.Tests = append(req.Tests, name)
		}
	}
	return req
}

func (s *matrixScreen) command() (string, action.Flags) { return "matrix", s.request().Flags() }

func (s *matrixScreen) content() tableQuery { return s.gridQuery(s.request()) }

func (s *matrixScreen) gridQuery(req action.MatrixRequest) tableQuery {
	return func(ctx context.Context) (action.Table, error) {
		grids, err := s.session.Grids(ctx, req)
		if err != nil {
			return action.Table{}, err
		}
		return grids[0], nil
	}
}

func (s *matrixScreen) holds(c column, ids map[cube.ID]bool) bool {
	return len(ids) > 0 && slices.ContainsFunc(c.systems, func(system int) bool { return ids[s.m.Systems[system].ID] })
}

func (s *matrixScreen) refresh() bool { return s.reshape(func() {}) }

// reshape changes the view and derives it again, keeping the cursor on the same cell.
func (s *matrixScreen) reshape(change func()) bool {
	p, first := s.place(), s.m == nil
	y, x := s.cursor()
	change()
	s.m = s.matrix(s.name)
	s.notes = s.m.Notebook()
	if !s.searched && s.m.HasFound() {
		s.searched, s.columnOrder = true, byMatches
	}
	groups, found := s.groups()
	s.columns = append(s.oracleColumns(), groups...)
	s.chooseRows(groups)
	s.grid.Show(s.table())
	if first {
		x, s.titled = len(s.columns)-len(groups), basis(s.m)
	}
	s.goTo(p, y, x)
	return found || s.level == wholeMatrix
}

// oracleColumns are the chosen oracle and those that expect something here.
func (s *matrixScreen) oracleColumns() (columns []column) {
	for _, o := range s.m.Oracles {
		if o.Cells > 0 || o.Name == s.oracle {
			columns = append(columns, column{oracle: o})
		}
	}
	return columns
}

// groups returns the columns of systems, and whether the drill still has any system.
func (s *matrixScreen) groups() (columns []column, found bool) {
	m := s.m
	matches := action.Matcher(s.columnFilter)
	kind, clone := query.ParseClone(s.columnFilter)
	byNumbers := map[[2]int]int{}
	for i, system := range m.Systems {
		if s.only != nil && !s.only[system.ID] {
			continue
		}
		found = true
		number := m.ClusterOf(i)
		// A cluster's column has no place for a system that was only measured.
		if s.folded && number == 0 && system.Digest == "" ||
			s.columnFilter != "" && !matches(system.Label) && !matches(system.Name) && !strings.EqualFold(s.columnFilter, fmt.Sprint("C", number)) &&
				(kind == 0 || s.cloneOf(kind, i) != clone) {
			continue
		}
		// Clones need not behave alike, so a group has a column for each of its clusters.
		numbers := [2]int{number, s.cloneOf(s.clones.folded, i)}
		if _, seen := byNumbers[numbers]; !seen || !s.folded {
			byNumbers[numbers], columns = len(columns), append(columns, column{})
		}
		c := &columns[byNumbers[numbers]]
		c.systems, c.pinned, c.marked = append(c.systems, i), c.pinned || s.pinned[system.ID], c.marked || s.marked[system.ID]
		if m.Flaky(i) {
			c.flaky = append(c.flaky, i)
		}
	}
	s.sortColumns(columns)
	return columns, found
}

// openSystems shows some systems of an abstraction, as a drill from its matrix does.
func (a *app) openSystems(m *query.Matrix, title string, systems []int) {
	next := newMatrix(a, m.Name)
	next.level, next.title, next.folded, next.only = oneCluster, title, false, map[cube.ID]bool{}
	for _, system := range systems {
		next.only[m.Systems[system].ID] = true
	}
	a.push(next)
}

// newSystemMatrix shows one system of an abstraction.
func newSystemMatrix(a *app, name, title string, system cube.ID) *matrixScreen {
	s := newMatrix(a, name)
	s.level, s.title, s.folded, s.only = oneSystem, title, false, map[cube.ID]bool{system: true}
	return s
}
