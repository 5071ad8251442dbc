// Package draw holds the workbench's widgets. Each turns data into lines of an
// exact width, at a cost that depends on the screen and not on the data.
package draw

import (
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
	// Key is for the name of a key that can be pressed.
	Key Paint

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
		p.Dim, p.Border, p.Accent, p.Fail, p.Row, p.Focus, p.Key = faint, faint, bold, bold, Underline, p.Cursor, bold
		return p
	}
	ink := func(colour string) Paint { return paint(lipgloss.NewStyle().Foreground(lipgloss.Color(colour))) }
	p.Dim, p.Border, p.Accent, p.Oracle = ink(palette.Dim), ink(palette.Border), ink(palette.Accent), ink(palette.Oracle)
	p.Pass, p.Fail, p.Warn = ink(palette.Pass), ink(palette.Fail), ink(palette.Warn)
	p.Row, p.Focus, p.Match = paint(lipgloss.NewStyle().Background(lipgloss.Color(palette.Row))), p.Accent+bold, p.Accent+p.Match
	p.Key = p.Accent + bold
	return p
}

// Colourless reports whether the palette has no colours.
func (p *Pen) Colourless() bool { return p.Palette.Text == "" }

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
