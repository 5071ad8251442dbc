package tui

import (
	"slices"

	"srmlab/ui/internal/draw"
)

// follow keeps the panes on the cursor's cell. A comparison shows its first
// column beside the cursor's.
func (s *matrixScreen) follow() {
	s.followColumns()
	row, c := s.at()
	first := slices.IndexFunc(s.columns, func(c column) bool { return c.oracle == nil })
	if first < 0 || s.panes.hidden {
		s.panes.cells = [2]cellReader{}
		return
	}
	if c.oracle != nil {
		c = s.columns[first]
	}
	test := -1
	if row >= 0 {
		test = s.m.Rows[row].Test
	}
	systems := []int{c.systems[0]}
	if pair, _ := s.pairedSystems(); s.comparesSources() {
		systems = pair[:]
	}
	for n, system := range systems {
		s.panes.cells[n].want(s.app, s.m, test, system, func(sameSystem bool) {
			if !sameSystem {
				s.panes.scrolls[n] = draw.Scroll{}
			}
		})
	}
	if s.derives(s.name) && s.m.ParentOf(c.systems[0]) >= 0 {
		s.panes.descent.follow(s.app, s.m, c.systems[0], s.width/2)
	}
	s.followComparison()
}

func (s *matrixScreen) comparesSources() bool {
	pair, ok := s.pairedSystems()
	return ok && s.m.Systems[pair[0]].Language != "" && s.m.Systems[pair[1]].Language != ""
}

func (s *matrixScreen) previews(width, height int) []string {
	strip := s.valuesStrip(width, height)
	return append(strip, s.cellPanes(width, height-len(strip))...)
}

func (s *matrixScreen) cellPanes(width, height int) []string {
	first, second := s.panes.cells[0].loadedCell, s.panes.cells[1].loadedCell
	if first == nil {
		return s.pen.Panes(height, draw.Pane{Title: "source", Width: width})
	}
	if second != nil && s.comparesSources() {
		return s.sourcePanes([2]*loadedCell{first, second}, width, height)
	}
	if diff, ok := s.descentPane(first, width/2, height); ok {
		return s.pen.Panes(height, diff, s.sheetPane(first, width-width/2-1, height))
	}
	left := first.sourceWidth(width, width/2)
	source := s.panes.sourcePane(first, s.gutter, append(s.sourceNotes(first, left), adapterNotes(s.pen, first.m.Systems[first.system], left)...), left, height)
	return s.pen.Panes(height, source, s.sheetPane(first, width-left-1, height))
}

// sheetPane shows the cursor's test as an actuation sheet, and then its row in detail.
func (s *matrixScreen) sheetPane(c *loadedCell, width, height int) draw.Pane {
	if len(c.Sheet) == 0 {
		advice := either(len(s.m.Rows) == 0, "There is no test yet. {a} adds one.", "No row is on show. {d} and {&} choose the rows.")
		return s.panes.pane(s.pen, 1, "sheet", s.advise(advice, width), width, height)
	}
	y := len(c.Sheet) - 1
	if row, _ := s.at(); row >= 0 && s.m.Tests[s.m.Rows[row].Test].ID == c.m.Tests[c.test].ID {
		y = s.m.Rows[row].Number - 1
	}
	grid := draw.Grid{Row: y, Column: 3 + len(c.Sheet[y].Arguments), Blurred: true} // the inputs matter most
	grid.Show(c.table(s.pen, nil, s.oracle))
	details := c.details(s.pen, s.oracle, y, width, paneLines)
	if c.version == s.version {
		details = append(noteLines(s.pen, width, s.notes.Tests[c.test]), details...)
	}
	lines := grid.View(s.pen, width, min(len(c.Sheet)+1, max(3, height-1-min(len(details), height/3))))
	return s.panes.pane(s.pen, 1, c.m.Tests[c.test].Name, append(lines, details...), width, height)
}
