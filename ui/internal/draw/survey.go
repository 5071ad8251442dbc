package draw

import (
	"image"
	"slices"
	"strings"
	"sync"
)

// Widget is a grid or a pane, and where it lies in a view.
type Widget struct {
	image.Rectangle
	// Grid is nil for a pane.
	Grid    *Grid
	Focused bool
	// first is the widget's first line, or that of its row of panes, by which it is found.
	first string
}

// survey collects what a pen draws. A text may be laid out with the same pen meanwhile.
type survey struct {
	sync.Mutex
	on      bool
	widgets []Widget
}

func (s *survey) note(w Widget) {
	s.Lock()
	defer s.Unlock()
	if s.on {
		s.widgets = append(s.widgets, w)
	}
}

func (s *survey) turn(on bool) (widgets []Widget) {
	s.Lock()
	defer s.Unlock()
	widgets, s.widgets, s.on = s.widgets, nil, on
	return widgets
}

// Survey draws a view and returns its grids and panes. Views are composed of
// plain lines, so each widget is found again by its first.
func (p *Pen) Survey(view func() []string) (found []Widget) {
	p.survey.turn(true)
	lines := view()
	for _, w := range p.survey.turn(false) {
		for y, line := range lines {
			before, _, ok := strings.Cut(line, w.first)
			if !ok {
				continue
			}
			area := w.Add(image.Pt(p.StringWidth(before), y))
			if !slices.ContainsFunc(found, func(other Widget) bool { return other.Rectangle == area }) {
				w.Rectangle = area
				found = append(found, w)
				break
			}
		}
	}
	return found
}

// Point moves the cursor to a place in the grid as it was last drawn. A label
// picks its row and a header its column. It reports whether the place is on a
// row, and whether the cursor was there already.
func (g *Grid) Point(at image.Point) (onRow, again bool) {
	column := -1
	for _, s := range g.slots {
		if at.X >= 0 && at.X < s.width+gap {
			column = s.column
		}
		at.X -= s.width + gap
	}
	row := g.top + at.Y - g.HeaderLines
	if row >= g.Rows && at.Y >= g.HeaderLines {
		return false, false
	}
	onRow = at.Y >= g.HeaderLines
	again = onRow && row == g.Row && (g.WholeRows || column == g.Column)
	if onRow {
		g.Row = row
	}
	if column >= g.Labels && !g.WholeRows {
		g.Column = column
	}
	return onRow, again
}

// Scroll moves the view, and the cursor with it.
func (g *Grid) Scroll(rows, columns int) {
	g.top, g.left = g.top+rows, g.left+columns
	g.Move(rows, columns)
}
