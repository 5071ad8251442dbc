package draw

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Search looks through a grid a part at a time, since one can have millions of cells.
type Search struct {
	grid                 *Grid
	matches              func(string) bool
	direction            int
	row, column, visited int
	// rejected is the last text that did not match, which its neighbours often repeat.
	rejected string
}

// Search starts to look for the next cell that matches, in the given direction
// and around the end, or else for the next column whose header does.
func (g *Grid) Search(matches func(string) bool, direction int) *Search {
	return &Search{grid: g, matches: matches, direction: direction, row: g.Row, column: g.Column, rejected: "\x00"}
}

// Percent says how much has been searched.
func (s *Search) Percent() int { return min(100, 100*s.visited/max(1, s.grid.Rows*s.grid.Columns)) }

// Step looks at up to n more cells, and moves the cursor to a match. The
// grid's table may be replaced between steps.
func (s *Search) Step(n int) (done, found bool) {
	g := s.grid
	cells := g.Rows * g.Columns
	for ; n > 0 && s.visited < cells+g.Columns; n-- {
		if s.visited++; s.visited > cells {
			column := around(s.column+s.direction*(s.visited-cells), g.Columns)
			if column >= g.Labels && g.HeaderLines > 0 && s.match(g.Header(column, 0)) {
				g.Column = column
				return true, true
			}
			continue
		}
		next := around(s.row*g.Columns+s.column+s.direction*s.visited, cells)
		row, column := next/g.Columns, next%g.Columns
		if (column >= g.Labels || row != s.row || s.visited > g.Columns) && s.match(g.At(row, column)) {
			if g.Row = row; column >= g.Labels {
				g.Column = column
			}
			return true, true
		}
	}
	return s.visited >= cells+g.Columns, false
}

func (s *Search) match(c Cell) bool {
	if c.Text == s.rejected {
		return false
	}
	if s.rejected = c.Text; strings.Contains(c.Text, "\x1b") {
		c.Text = ansi.Strip(c.Text)
	}
	return s.matches(c.Text)
}

func around(i, n int) int { return (i%n + n) % n }
