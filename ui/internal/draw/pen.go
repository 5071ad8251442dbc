// Package draw holds the workbench's widgets. Each turns data into lines of an
// exact width, at a cost that depends on the screen and not on the data.
package draw

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"srmlab/themes"
	"srmlab/ui/internal/show"
)

// Paint is the escape sequence that starts a style. Styles are rendered to
// Paints once, since a frame has a thousand cells.
type Paint string

func paint(style lipgloss.Style) Paint {
	start, _, _ := strings.Cut(style.Render("x"), "x")
	return Paint(start)
}

// On returns text in the style.
func (p Paint) On(text string) string {
	if p == "" || text == "" {
		return text
	}
	return string(p) + text + ansi.ResetStyle
}

// Pen is a theme and a way to measure text. It belongs to one terminal.
type Pen struct {
	show.Ruler
	Palette                                             themes.Palette
	Bold, Dim, Border, Accent, Oracle, Pass, Fail, Warn Paint
	Row, Cursor                                         Paint
}

// NewPen prepares a palette.
func NewPen(palette themes.Palette, ruler show.Ruler) *Pen {
	plain := lipgloss.NewStyle()
	ink := func(colour string) Paint { return paint(plain.Foreground(lipgloss.Color(colour))) }
	return &Pen{
		Ruler: ruler, Palette: palette, Bold: paint(plain.Bold(true)),
		Dim: ink(palette.Dim), Border: ink(palette.Border), Accent: ink(palette.Accent), Oracle: ink(palette.Oracle),
		Pass: ink(palette.Pass), Fail: ink(palette.Fail), Warn: ink(palette.Warn),
		Row: paint(plain.Background(lipgloss.Color(palette.Row))), Cursor: paint(plain.Reverse(true).Bold(true)),
	}
}

// Fill cuts or pads lines to a block of exactly width by height.
func (p *Pen) Fill(lines []string, width, height int) []string {
	block := make([]string, max(height, 0))
	for i := range block {
		if i < len(lines) {
			block[i] = lines[i]
		}
		block[i] = p.Left(block[i], width)
	}
	return block
}

// Ends returns a line with text at both ends, of which the right gives way.
func (p *Pen) Ends(left, right string, width int) string {
	room := width - p.StringWidth(left) - 2
	if room < 8 {
		return p.Left(left, width)
	}
	return left + "  " + p.Right(right, room)
}

// Pane is a titled block of the screen.
type Pane struct {
	Title   string
	Focused bool
	Width   int
	Lines   []string
}

// Panes draws panes side by side under one rule that carries their titles.
func (p *Pen) Panes(height int, panes ...Pane) []string {
	lines := make([]string, max(height, 1))
	for i, pane := range panes {
		if i > 0 {
			lines[0] += p.Border.On("┬")
			for y := 1; y < height; y++ {
				lines[y] += p.Border.On("│")
			}
		}
		style := p.Dim
		if pane.Focused {
			style = p.Accent + p.Bold
		}
		title := p.Cut(pane.Title, pane.Width-4)
		lines[0] += p.Border.On("─ ") + style.On(title) + p.Border.On(" "+strings.Repeat("─", max(0, pane.Width-3-p.StringWidth(title))))
		for y, line := range p.Fill(pane.Lines, pane.Width, height-1) {
			lines[y+1] += line
		}
	}
	return lines
}

// Overlay draws a box over the middle of a block.
func (p *Pen) Overlay(block []string, width int, content []string) []string {
	for i, line := range content {
		content[i] = p.Cut(line, width-4)
	}
	frame := lipgloss.NewStyle().Border(lipgloss.RoundedBorder()).BorderForeground(lipgloss.Color(p.Palette.Accent)).Padding(0, 1)
	box := strings.Split(frame.Render(strings.Join(content, "\n")), "\n")
	top := max(0, (len(block)-len(box))/2)
	for i, line := range box[:min(len(box), len(block))] {
		size := p.StringWidth(line)
		left := max(0, (width-size)/2)
		before := p.Left(p.Truncate(block[top+i], left, ""), left)
		block[top+i] = p.Left(before+ansi.ResetStyle+line+p.TruncateLeft(block[top+i], left+size, ""), width)
	}
	return block
}

// Share is a part of a bar.
type Share struct {
	Count int
	Glyph string
	Paint Paint
}

// Bar divides width cells among shares. A share above zero gets a cell if it can.
func Bar(width int, shares ...Share) string {
	total, later := 0, 0
	for _, s := range shares {
		total, later = total+s.Count, later+min(s.Count, 1)
	}
	var bar strings.Builder
	for _, s := range shares {
		if s.Count > 0 {
			later--
			cells := max(0, min(max(1, (2*width*s.Count+total)/(2*total)), width-later))
			bar.WriteString(s.Paint.On(strings.Repeat(s.Glyph, cells)))
			width, total = width-cells, total-s.Count
		}
	}
	return bar.String()
}
