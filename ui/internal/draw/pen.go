// Package draw holds the workbench's widgets. Each turns data into lines of an
// exact width, at a cost that depends on the screen and not on the data.
package draw

import (
	"image"
	"strings"
	"unicode/utf8"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"srmlab/themes"
	"srmlab/ui/internal/show"
)

// Paint is the escape sequence that starts a style. Styles are rendered to
// Paints once, since a frame has a thousand cells.
type Paint string

// Underline is the same in every theme.
const Underline Paint = "\x1b[4m"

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
	// Focus is for the title of the pane that has the keys, and Match for what a search found.
	Focus, Match Paint

	narrowSigns bool
	survey      *survey
}

// NewPen prepares a palette. Without colours, it tells things apart by weight, underlining and reversal.
func NewPen(palette themes.Palette, ruler show.Ruler) *Pen {
	const bold, faint, reverse Paint = "\x1b[1m", "\x1b[2m", "\x1b[7m"
	p := &Pen{
		Ruler: ruler, Palette: palette, Bold: bold, Cursor: reverse + bold, Match: Underline + bold,
		narrowSigns: ruler.StringWidth(signs) == utf8.RuneCountInString(signs), survey: &survey{},
	}
	if p.Colourless() {
		p.Dim, p.Border, p.Accent, p.Fail, p.Row, p.Focus = faint, faint, bold, bold, Underline, p.Cursor
		return p
	}
	ink := func(colour string) Paint { return paint(lipgloss.NewStyle().Foreground(lipgloss.Color(colour))) }
	p.Dim, p.Border, p.Accent, p.Oracle = ink(palette.Dim), ink(palette.Border), ink(palette.Accent), ink(palette.Oracle)
	p.Pass, p.Fail, p.Warn = ink(palette.Pass), ink(palette.Fail), ink(palette.Warn)
	p.Row, p.Focus, p.Match = paint(lipgloss.NewStyle().Background(lipgloss.Color(palette.Row))), p.Accent+bold, p.Accent+p.Match
	return p
}

// Colourless reports whether the palette has no colours.
func (p *Pen) Colourless() bool { return p.Palette.Text == "" }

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
			style = p.Focus
		}
		title := p.Cut(pane.Title, pane.Width-4)
		lines[0] += p.Border.On("─ ") + style.On(title) + p.Border.On(" "+strings.Repeat("─", max(0, pane.Width-3-p.StringWidth(title))))
		for y, line := range p.Fill(pane.Lines, pane.Width, height-1) {
			lines[y+1] += line
		}
	}
	left := 0
	for _, pane := range panes {
		p.survey.note(Widget{image.Rect(left, 0, left+pane.Width, height), nil, pane.Focused, lines[0]})
		left += pane.Width + 1
	}
	return lines
}

// Box returns where Overlay puts content, without the border, in a block of a size.
func (p *Pen) Box(content []string, width, height int) image.Rectangle {
	inner := 0
	for _, line := range content {
		inner = max(inner, min(p.StringWidth(line), width-4))
	}
	return image.Rect(0, 0, inner, len(content)).Add(image.Pt((width-inner)/2, max(1, (height-len(content))/2)))
}

// Overlay draws a box over the middle of a block.
func (p *Pen) Overlay(block []string, width int, content []string) []string {
	area := p.Box(content, width, len(block))
	rule, side := strings.Repeat("─", area.Dx()+2), p.Accent.On("│")
	box := []string{p.Accent.On("╭" + rule + "╮")}
	for _, line := range content {
		box = append(box, side+" "+p.Left(line, area.Dx())+" "+side)
	}
	left, right := area.Min.X-2, area.Max.X+2
	for i, line := range append(box, p.Accent.On("╰"+rule+"╯")) {
		if y := area.Min.Y - 1 + i; y < len(block) {
			before := p.Left(p.Truncate(block[y], left, ""), left)
			block[y] = p.Left(before+ansi.ResetStyle+line+p.TruncateLeft(block[y], right, ""), width)
		}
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
