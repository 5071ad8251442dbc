package draw

import (
	"image"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Cell is a piece of text that is already safe for the terminal.
type Cell struct {
	Text  string
	Paint Paint
	Right bool
	// Own marks text that brings its own styles, and no cursor is drawn on it.
	Own bool
}

// Table is what a Grid shows.
type Table struct {
	Rows, Columns int
	// The first Labels columns cannot hold the cursor, and the first Frozen never scroll.
	Labels, Frozen int
	HeaderLines    int
	Header         func(column, line int) Cell
	At             func(row, column int) Cell
	// MaxWidth bounds a column, given the width of the grid.
	MaxWidth func(column, width int) int
	// WholeRows makes the cursor a row rather than a cell.
	WholeRows bool
}

// Grid is a scrolling table with a cursor, which reads only the cells in view.
type Grid struct {
	Table
	Row, Column int
	// Blurred hides the cursor's cell while another pane has the keys.
	Blurred bool

	top, left, page int
	widths          map[int]int
	// slots are the columns as last drawn, and measured those whose rows in view have been measured for that.
	slots    []slot
	measured map[int]bool
	// Before and After count the columns that were out of view when last drawn.
	Before, After int
}

// sampleRows decide a column's width, so that it rarely changes on scrolling.
const sampleRows = 200

// Show replaces the table and keeps the cursor within it.
func (g *Grid) Show(t Table) {
	g.Table, g.widths = t, map[int]int{}
	g.Move(0, 0)
}

// Move moves the cursor, as far as it can go.
func (g *Grid) Move(rows, columns int) {
	g.Row = max(0, min(g.Row+rows, g.Rows-1))
	g.Column = max(g.Labels, min(g.Column+columns, g.Columns-1))
}

// Page returns the number of rows in view.
func (g *Grid) Page() int { return max(1, g.page) }

func (g *Grid) width(p *Pen, column, total int) int {
	w, known := g.widths[column]
	measure := func(from, to int) {
		for row := from; row < min(to, g.Rows); row++ {
			w = max(w, p.StringWidth(g.At(row, column).Text))
		}
	}
	if !known {
		for line := range g.HeaderLines {
			w = max(w, p.StringWidth(g.Header(column, line).Text))
		}
		measure(0, sampleRows)
	}
	if !g.measured[column] {
		measure(max(g.top, sampleRows), g.top+g.page)
		measure(g.Row, g.Row+1)
	}
	g.widths[column], g.measured[column] = w, true
	return max(1, min(w, g.MaxWidth(column, total)))
}

// gap is the width of the padding and the separator around a cell.
const gap = 3

type slot struct{ column, width int }

// layOut chooses the columns in view. Frozen ones thaw when they leave no room.
func (g *Grid) layOut(p *Pen, total int) (slots []slot) {
	room, frozen := total+1, 0
	for ; frozen < min(g.Frozen, g.Columns); frozen++ {
		w := g.width(p, frozen, total)
		if frozen > 0 && room-w-gap < 12 && frozen < g.Columns-1 {
			break
		}
		slots, room = append(slots, slot{frozen, min(w, room-gap)}), room-w-gap
	}
	// Scroll no further than the cursor needs, nor so far that room is left over.
	furthest := func(last int) int {
		for used := g.width(p, last, total) + gap; last > frozen; last-- {
			if used += g.width(p, last-1, total) + gap; used > room {
				break
			}
		}
		return last
	}
	if g.left = max(g.left, frozen); frozen < g.Columns {
		g.left = min(g.left, furthest(g.Columns-1))
	}
	if g.Column >= frozen && g.Column < g.Columns {
		g.left = max(min(g.left, g.Column), furthest(g.Column))
	}
	g.Before, g.After = g.left-frozen, g.Columns-g.left
	for column := g.left; column < g.Columns && room > gap+2; column++ {
		w := g.width(p, column, total)
		slots = append(slots, slot{column, min(w, room-gap)})
		if room -= w + gap; room >= 0 {
			g.After--
		}
	}
	// Room that is left over goes to the columns that were cut, the narrowest first.
	for ; room > 0 && g.After == 0; room-- {
		narrowest := -1
		for i, s := range slots {
			if s.width < g.widths[s.column] && (narrowest < 0 || s.width < slots[narrowest].width) {
				narrowest = i
			}
		}
		if narrowest < 0 {
			break
		}
		slots[narrowest].width++
	}
	return slots
}

// View draws the header and the rows around the cursor.
func (g *Grid) View(p *Pen, width, height int) []string {
	g.page = max(1, height-g.HeaderLines)
	g.top = max(0, min(g.top, g.Row, g.Rows-g.page), g.Row-g.page+1)
	g.measured = map[int]bool{}
	slots := g.layOut(p, width)
	g.slots = slots
	var lines []string
	for line := range g.HeaderLines {
		lines = append(lines, drawRow(p, slots, width, "", func(column int) Cell {
			cell := g.Header(column, line)
			if cell.Paint += p.Bold; column == g.Column && line == 0 && !g.WholeRows && !g.Blurred {
				cell.Paint += p.Row
			}
			return cell
		}))
	}
	for row := g.top; row < min(g.Rows, g.top+g.page); row++ {
		var background Paint
		if row == g.Row {
			background = p.Row
		}
		lines = append(lines, drawRow(p, slots, width, background, func(column int) Cell {
			cell := g.At(row, column)
			if row == g.Row && !g.Blurred && !cell.Own && (column == g.Column && !g.WholeRows || column == 0 && g.WholeRows) {
				cell.Paint += p.Cursor
			}
			return cell
		}))
	}
	if lines = p.Fill(lines, width, height); len(lines) > 0 {
		p.survey.note(Widget{image.Rect(0, 0, width, height), g, !g.Blurred, lines[0]})
	}
	return lines
}

func drawRow(p *Pen, slots []slot, width int, background Paint, at func(column int) Cell) string {
	var line strings.Builder
	line.Grow(8 * max(0, width))
	separator := (background + p.Border).On("│")
	for i, s := range slots {
		if i > 0 {
			line.WriteString(separator)
			width--
		}
		cell, fit := at(s.column), p.Left
		if cell.Right {
			fit = p.Right
		}
		text := fit(cell.Text, s.width)
		if cell.Own {
			text = strings.ReplaceAll(text, ansi.ResetStyle, ansi.ResetStyle+string(background))
		}
		for _, part := range [...]string{string(background), string(cell.Paint), " ", text, " "} {
			line.WriteString(part)
		}
		if background != "" || cell.Paint != "" {
			line.WriteString(ansi.ResetStyle)
		}
		width -= s.width + 2
	}
	line.WriteString(background.On(strings.Repeat(" ", max(0, width))))
	return line.String()
}
