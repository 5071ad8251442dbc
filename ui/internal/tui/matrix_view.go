package tui

import (
	"slices"

	"srmlab/ui/internal/draw"
)

// cellText bounds the cells of a value that a grid looks at.
const cellText = 48

// wideScreen is the width from which the names of tests have a column.
const wideScreen = 120

func (s *matrixScreen) table() draw.Table {
	if s.transposed {
		return s.transposedTable()
	}
	labels := 1
	if s.hasNames && s.width >= wideScreen {
		labels = 2
	}
	frozen := slices.IndexFunc(s.columns, func(c column) bool { return c.oracle == nil && !c.pinned })
	if frozen < 0 {
		frozen = len(s.columns)
	}
	return draw.Table{
		Rows: len(s.rows), Columns: labels + len(s.columns), Labels: labels, Frozen: labels + frozen, HeaderLines: s.headingLines(),
		Header: func(x, line int) draw.Cell {
			switch {
			case x >= labels:
				return s.heading(s.columns[x-labels], line)
			case line < s.headingLines()-1:
				return draw.Cell{}
			}
			return draw.Cell{Text: []string{"test", "call"}[x+2-labels], Paint: s.pen.Dim}
		},
		At: func(y, x int) draw.Cell {
			switch {
			case x >= labels:
				return s.cell(s.rows[y], s.columns[x-labels])
			case x == labels-1:
				return s.callLabel(y)
			}
			return s.testLabel(y)
		},
		MaxWidth: func(x, width int) int {
			switch {
			case x == labels-1:
				return max(min(width/3, 40), min(width/2, width-16*len(s.columns)))
			case x < labels:
				return width / 7
			case !s.folded || s.clones.folded > 0:
				return max(12, width/10, min(cellText, width*3/5/len(s.columns)-2))
			}
			return max(9, width/12, min(cellText, width*3/5/len(s.columns)-2))
		},
	}
}

func (s *matrixScreen) transposedTable() draw.Table {
	labels := s.headingLines()
	return draw.Table{
		Rows: len(s.columns), Columns: labels + len(s.rows), Labels: labels, Frozen: labels, HeaderLines: 1,
		Header: func(x, _ int) draw.Cell {
			if x < labels {
				return draw.Cell{}
			}
			row := s.m.Rows[s.rows[x-labels]]
			return draw.Cell{Text: s.testMark(row.Test) + shortCall(row.Call, 16), Right: true}
		},
		At: func(y, x int) draw.Cell {
			if x >= labels {
				return s.cell(s.rows[x-labels], s.columns[y])
			}
			cell := s.heading(s.columns[y], x)
			cell.Right = false
			return cell
		},
		MaxWidth: func(_, width int) int { return max(16, width/8) },
	}
}

func (s *matrixScreen) cell(row int, c column) draw.Cell {
	if c.oracle == nil {
		cell := outputCell(s.pen, s.m, s.m.Oracle(s.oracle), row, c.systems[0], s.baseline)
		if s.killsShown() {
			cell = s.killCell(row, c.systems[0])
		}
		if slices.ContainsFunc(c.flaky, func(system int) bool { return s.m.Varies(row, system) }) {
			cell.Text = "~" + cell.Text
		}
		return cell
	}
	if at, cursor := s.at(); s.prompt != nil && s.prompt.inCell && at == row && cursor.oracle == c.oracle {
		return s.prompt.cell(s.pen)
	}
	return expectedCell(s.pen, c.oracle.Expected[row])
}

func (s *matrixScreen) view(width, height int) []string {
	if s.grid.Labels != s.table().Labels {
		s.refresh() // the window has grown or shrunk past wideScreen
	}
	if s.withoutPanes() != "" {
		s.panes.focus = 0
	}
	s.grid.Blurred = s.panes.focus > 0
	if s.panes.hidden || s.withoutPanes() != "" {
		return s.gridView(width, height)
	}
	below := max(height*2/5, min(height*2/3, height-s.grid.Rows-s.grid.HeaderLines-len(s.advice(width))))
	if s.level == oneSystem {
		below = max(below, height*3/5)
	}
	return append(s.gridView(width, height-below), s.previews(width, below)...)
}

// gridView has the advice below the rows, of which it may push some out of view.
func (s *matrixScreen) gridView(width, height int) []string {
	advice := s.advice(width)
	above := max(min(height, s.grid.HeaderLines+1), min(height-len(advice), s.grid.HeaderLines+s.grid.Rows))
	if advice == nil {
		above = height
	}
	return s.pen.Fill(append(s.grid.View(s.pen, width, above), advice...), width, height)
}

// advice says what to do about a matrix that has nothing to show.
func (s *matrixScreen) advice(width int) []string {
	var text string
	switch {
	case len(s.m.Rows) == 0 && len(s.m.Systems) == 0:
		text = "There is no test yet, and no system. {a} adds a test, {A} adds a system, and {I} imports files."
	case len(s.m.Rows) == 0:
		text = "There is no test yet. {a} adds one, and {S} generates some."
	case len(s.m.Systems) == 0:
		text = "There is no system yet. {A} adds one, and {ctrl+f} searches a corpus for some."
	case s.columnFilter != "" && s.columns[len(s.columns)-1].oracle != nil:
		text = "No system matches the filter. {*} changes it."
	case len(s.rows) == 0 && s.rowFilter != "":
		text = "No row matches the filter. {&} changes it."
	case ignoredRows(s.m) == len(s.m.Rows):
		text = "The equality ignores every row. {%} changes it."
	case len(s.m.Clusters) == 0 && s.m.Missing() > 0 && s.running == nil:
		text = "Nothing has run yet. {r} runs every test on every system."
	case len(s.rows) == 0:
		text = "These columns agree on every row. {d} shows all rows."
	default:
		return nil
	}
	return s.advise(text, width)
}
