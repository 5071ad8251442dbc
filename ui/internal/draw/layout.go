package draw

import (
	"image"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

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
