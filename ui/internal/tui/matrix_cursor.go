package tui

import (
	"slices"

	"srmlab/cube"
)

// place is where the cursor is, in terms that outlive a change of the data.
type place struct {
	test   cube.ID
	number int
	oracle string
	system cube.ID
}

// cursor returns the indexes of the cursor in rows and columns.
func (s *matrixScreen) cursor() (row, col int) {
	if s.transposed {
		return s.grid.Column - s.grid.Labels, s.grid.Row
	}
	return s.grid.Row, s.grid.Column - s.grid.Labels
}

// at returns the matrix row under the cursor, or -1, and its column.
func (s *matrixScreen) at() (row int, c column) {
	y, x := s.cursor()
	if row = -1; y < len(s.rows) {
		row = s.rows[y]
	}
	if x < len(s.columns) {
		c = s.columns[x]
	}
	return row, c
}

func (s *matrixScreen) place() (p place) {
	if s.m == nil {
		return p
	}
	row, c := s.at()
	if row >= 0 {
		p.test, p.number = s.m.Tests[s.m.Rows[row].Test].ID, s.m.Rows[row].Number
	}
	if c.oracle != nil {
		p.oracle = c.oracle.Name
	} else if c.systems != nil {
		p.system = s.m.Systems[c.systems[0]].ID
	}
	return p
}

// goTo moves the cursor to as much of a place as is in view. A row number of 0
// means the test's last.
func (s *matrixScreen) goTo(p place, y, x int) {
	for i, row := range s.rows {
		if r := s.m.Rows[row]; s.m.Tests[r.Test].ID == p.test && (p.number == 0 || r.Number == p.number) {
			y = i
		}
	}
	if at := slices.IndexFunc(s.columns, func(c column) bool {
		return c.oracle != nil && c.oracle.Name == p.oracle || slices.ContainsFunc(c.systems, func(system int) bool { return s.m.Systems[system].ID == p.system })
	}); at >= 0 {
		x = at
	}
	if s.transposed {
		y, x = x, y
	}
	s.grid.Row, s.grid.Column = y, x+s.grid.Labels
	s.grid.Move(0, 0)
}

func (s *matrixScreen) jump(p place) {
	y, x := s.cursor()
	s.goTo(p, y, x)
}

func (s *matrixScreen) jumpToTest(name string) {
	at := slices.IndexFunc(s.rows, func(row int) bool { return s.m.Tests[s.m.Rows[row].Test].Name == name })
	if at < 0 {
		s.tell("%s is not among the rows on show", name)
		return
	}
	s.jump(place{test: s.m.Tests[s.m.Rows[s.rows[at]].Test].ID})
}

// startAt moves to the first row of a test, with as many of the later rows in view as fit.
func (s *matrixScreen) startAt(test cube.ID) {
	if y := slices.IndexFunc(s.rows, func(row int) bool { return s.m.Tests[s.m.Rows[row].Test].ID == test }); y >= 0 {
		_, x := s.cursor()
		s.goTo(place{}, len(s.rows)-1, x)
		s.view(s.width, s.bodyHeight()) // a grid scrolls when it is drawn
		s.goTo(place{}, y, x)
	}
}
