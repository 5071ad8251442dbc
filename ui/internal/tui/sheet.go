package tui

import (
	"fmt"
	"slices"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/query"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// sheetScreen shows one cell: an actuation sheet beside its system's source.
type sheetScreen struct {
	*app
	name  string
	where place

	m            *query.Matrix
	test, system int
	gridded
	panes panes
}

func newSheet(a *app, name string, where place) *sheetScreen {
	return &sheetScreen{app: a, name: name, where: where, gridded: gridded{grid: draw.Grid{Row: where.number - 1, Column: 2}}}
}

func (s *sheetScreen) crumb() string { return s.m.Tests[s.test].Name }

func (s *sheetScreen) shown() *query.Matrix { return s.m }

func (s *sheetScreen) refresh() bool {
	s.m = s.matrix(s.name)
	s.test = slices.IndexFunc(s.m.Tests, func(t cube.Test) bool { return t.ID == s.where.test })
	s.system = slices.IndexFunc(s.m.Systems, func(system cube.System) bool { return system.ID == s.where.system })
	return s.test >= 0 && s.system >= 0
}

func (s *sheetScreen) cell() *loadedCell { return s.panes.cells[0].loadedCell }

func (s *sheetScreen) follow() {
	// Keys wait for the first reading, since there is no grid to move in before it.
	first := s.cell() == nil && !s.panes.cells[0].reading
	if first {
		s.holding++
	}
	s.panes.cells[0].want(s.app, s.m, s.test, s.system, func(sameSystem bool) {
		if first {
			s.holding--
		}
		if !sameSystem {
			s.panes.scrolls = [2]draw.Scroll{}
		}
		s.layOut()
	})
}

func (s *sheetScreen) layOut() {
	s.grid.Show(s.cell().table(s.pen, func(y int) (draw.Cell, bool) {
		if s.prompt == nil || !s.prompt.inCell || y != s.grid.Row {
			return draw.Cell{}, false
		}
		return s.prompt.cell(s.pen), true
	}, s.oracle))
}

func (s *sheetScreen) view(width, height int) []string {
	c := s.cell()
	if c == nil || len(c.Sheet) == 0 {
		return nil
	}
	s.grid.Blurred = s.panes.focus > 0
	left := c.sourceWidth(width, width*2/5)
	if s.panes.sought != nil {
		left = c.sourceWidth(width, width*3/5)
	}
	right := width - left - 1
	details := c.details(s.pen, s.oracle, s.grid.Row, width, paneLines)
	below := max(4, min(len(details)+1, height/2), height/4)
	above := height - below
	source := s.panes.sourcePane(c, s.gutter, nil, left, above)
	table := draw.Pane{Title: "actuation sheet", Width: right, Lines: s.grid.View(s.pen, right, above-1), Focused: s.panes.focus == 0}
	if s.grid.After > 0 {
		table.Title += fmt.Sprintf(" · %d more ▸", s.grid.After)
	}
	title := fmt.Sprintf("row %d · %s", s.grid.Row+1, c.m.Tests[c.test].Calls[s.grid.Row])
	return append(s.pen.Panes(above, source, table), s.pen.Panes(below, s.panes.pane(s.pen, 1, title, details, width, below))...)
}

func (s *sheetScreen) status() (about, place string) {
	score, style := scoreText(s.pen, s.m.Score(s.m.Oracle(s.oracle), s.system))
	about = show.Text(s.m.Systems[s.system].Label) + " " + style.On(score)
	if c := s.cell(); c != nil && c.Setup.Runtime != "" {
		about += s.pen.Dim.On(" · " + show.Text(c.Setup.Runtime))
		place = show.Text(c.Setup.Limits)
	}
	return about, place
}

func (s *sheetScreen) bindings() []binding {
	return slices.Concat([]binding{
		{"enter", "whole value", "show the cell whole", s.open},
		{"e", s.hintFor("Expect", "expect"), "edit what the oracle expects on this row", func() {
			first, _ := s.m.RowsOf(s.test)
			s.grid.Column = 1
			s.editExpectation(s.m, first+s.grid.Row, "")
		}},
		s.panes.binding(),
		s.gutterBinding(&s.panes),
	}, s.unless(either(len(s.m.Systems) == 1, "there is no other system", ""),
		binding{".", "next system", "show the same test on the next system", func() { s.step(1) }},
		binding{",", "", "show the same test on the previous system", func() { s.step(-1) }},
	), s.repetitionBindings(func() int { return s.m.Repetitions }), movement(s.panes.target(&s.grid)))
}

func (s *sheetScreen) step(by int) {
	n := len(s.m.Systems)
	s.where.system = s.m.Systems[(s.system+by+n)%n].ID
	s.refresh()
}

// open shows an input under the cursor in full, or else all that the row produced.
func (s *sheetScreen) open() {
	c, y := s.cell(), s.grid.Row
	if c == nil || len(c.Sheet) == 0 {
		return
	}
	x := s.grid.Column - 2
	title, facts := sheet.Address(0, y+1), func(p *draw.Pen) []fact { return c.facts(p, s.oracle, y) }
	if arguments := c.Sheet[y].Arguments; x >= 3 && x-3 < len(arguments) {
		title = sheet.Address(x, y+1)
		facts = func(*draw.Pen) []fact { return []fact{{"argument", arguments[x-3].Text, ""}} }
	}
	s.push(&textScreen{app: s.app, title: title, whole: facts(s.pen)[0].text, render: func(p *draw.Pen, width int) []string {
		return factLines(p, facts(p), width, wholeText)
	}})
}
