package draw

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/ui/internal/show"
)

// changedPart marks the part of a line or a string that differs, without relying on colour.
const changedPart Paint = "\x1b[1;4m"

// sign returns the mark and the paint of a diff's first side, or its second.
func (p *Pen) sign(side int) (string, Paint) {
	if side == 0 {
		return "-", p.Fail
	}
	return "+", p.Pass
}

// Sides returns a line that says which side has which sign.
func (p *Pen) Sides(names [2]string) (line string) {
	for side, name := range names {
		sign, ink := p.sign(side)
		line += " " + ink.On(sign+" "+show.Start(name, 80)) + "  "
	}
	return line
}

// Changes lays out a diff of values: a change on one line where it fits, and else on several.
func (p *Pen) Changes(diff value.Diff, width int) (lines []string) {
	for _, c := range diff.Changes {
		var path, signed, sides, note []string
		if c.Path != "" {
			path = []string{p.Accent.On(show.Text(c.Path))}
		}
		if c.Note != "" {
			note = []string{p.Dim.On("(" + c.Note + ")")}
		}
		for side, e := range []value.Excerpt{c.A, c.B} {
			if c.Kind == []value.ChangeKind{value.Added, value.Removed}[side] {
				continue
			}
			sign, ink := p.sign(side)
			text := ink.On(show.Text(e.Part))
			if e.Before+e.After != "" {
				text = show.Text(e.Before) + p.Dim.On("‹") + (ink + changedPart).On(show.Text(e.Part)) + p.Dim.On("›") + show.Text(e.After)
			}
			sides, signed = append(sides, text), append(signed, (ink+p.Bold).On(sign)+" "+text)
		}
		// On one line, a sign before a number would read as a part of it.
		text := strings.Join(sides, " → ")
		if len(sides) == 1 {
			text = string(c.Kind) + " " + text
		}
		if line := " " + strings.Join(slices.Concat(path, []string{text}, note), "  "); p.StringWidth(line) <= width {
			lines = append(lines, line)
			continue
		}
		if heading := slices.Concat(path, note); heading != nil {
			signed = slices.Insert(signed, 0, strings.Join(heading, "  "))
		}
		lines = append(lines, p.Listing(signed, width, false)...)
	}
	if diff.More > 0 {
		lines = append(lines, " "+p.Dim.On("… and "+show.Count(diff.More, "more change")))
	}
	return lines
}

// Code is two sources in colour, with their lines paired.
type Code struct {
	pen     *Pen
	names   [2]string
	lines   [2][]string
	aligned []query.Line
}

// Code highlights two sources, and the differing part of lines that are nearly the same.
func (p *Pen) Code(sources [2]query.Code, aligned []query.Line) Code {
	c := Code{pen: p, names: [2]string{sources[0].Name, sources[1].Name}, aligned: aligned}
	for side := range c.lines {
		c.lines[side] = p.Highlight(sources[side].Text, sources[side].Language)
		// A lexer may drop empty lines at the end.
		c.lines[side] = append(c.lines[side], make([]string, max(0, len(query.SourceLines(sources[side].Text))-len(c.lines[side])))...)
	}
	for _, line := range aligned {
		if line.Changed && line.A > 0 && line.B > 0 {
			p.markChange([2]*string{&c.lines[0][line.A-1], &c.lines[1][line.B-1]})
		}
	}
	return c
}

func (p *Pen) markChange(lines [2]*string) {
	a, b := []rune(ansi.Strip(*lines[0])), []rune(ansi.Strip(*lines[1]))
	start, end := 0, 0
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	for start+end < min(len(a), len(b)) && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	if shared := len([]rune(strings.TrimSpace(string(a[:start])))) + end; shared*2 < max(len(a), len(b))-start-end {
		return
	}
	for side, text := range [][]rune{a, b} {
		before, part, after := string(text[:start]), string(text[start:len(text)-end]), string(text[len(text)-end:])
		from, to := p.StringWidth(before), p.StringWidth(before+part)
		_, ink := p.sign(side)
		marked := p.Truncate(*lines[side], from, "") + ansi.ResetStyle + (ink + changedPart).On(part) + p.TruncateLeft(*lines[side], to, "")
		// The part may start or end inside a character that has several runes.
		if ansi.Strip(marked) == before+part+after {
			*lines[side] = marked
		}
	}
}

// diffContext is the number of equal lines that stay around a change when the rest is folded.
const diffContext = 3

// eachLine calls line for each line, or gap for each run of equal lines that is folded.
func eachLine(lines []query.Line, fold bool, line func(query.Line), gap func(text string)) {
	for i := 0; i < len(lines); {
		end := i
		for end < len(lines) && !lines[end].Changed {
			end++
		}
		from, to := i+min(i, 1)*diffContext, end-min(len(lines)-end, 1)*diffContext
		for end = max(end, i+1); i < end; i++ {
			if fold && i == from && to-from > 1 {
				gap("… " + show.Count(to-from, "equal line"))
				i = to - 1
			} else {
				line(lines[i])
			}
		}
	}
}

// folded returns one line of a source behind a gutter, on as many lines as it needs.
func (c Code) folded(side, number int, changed bool, gutter string, width int) []string {
	p, mark := c.pen, " "
	if sign, ink := p.sign(side); changed {
		mark = (ink + p.Bold).On(sign)
	}
	lines := p.Listing(c.lines[side][number-1:number], width-len(gutter)-1, false)
	for i := range lines {
		lines[i], gutter = p.Dim.On(gutter)+mark+lines[i], strings.Repeat(" ", len(gutter))
	}
	return lines
}

func (c Code) number(n int) string {
	digits := len(fmt.Sprint(max(len(c.lines[0]), len(c.lines[1]))))
	if n == 0 {
		return strings.Repeat(" ", digits+1)
	}
	return fmt.Sprintf(" %*d", digits, n)
}

// unified lays the sources out as one text.
func (c Code) unified(width int, fold bool) (lines []string) {
	eachLine(query.Unify(c.aligned), fold, func(line query.Line) {
		side, number := 0, line.A
		if line.A == 0 {
			side, number = 1, line.B
		}
		lines = append(lines, c.folded(side, number, line.Changed, c.number(line.A)+c.number(line.B)+" ", width)...)
	}, func(text string) { lines = append(lines, " "+c.pen.Dim.On(text)) })
	return lines
}

// Split lays the sources out as two blocks of equal height, with paired lines level.
func (c Code) Split(widths [2]int, fold bool) (blocks [2][]string) {
	eachLine(c.aligned, fold, func(line query.Line) {
		for side, number := range []int{line.A, line.B} {
			if number > 0 {
				blocks[side] = append(blocks[side], c.folded(side, number, line.Changed, c.number(number), widths[side])...)
			}
		}
		for side := range blocks {
			blocks[side] = append(blocks[side], make([]string, max(0, len(blocks[1-side])-len(blocks[side])))...)
		}
	}, func(text string) {
		for side := range blocks {
			blocks[side] = append(blocks[side], " "+c.pen.Dim.On(text))
		}
	})
	return blocks
}

// wideDiff is the width from which two sources are read better side by side.
const wideDiff = 120

// SideBySide reports whether a width has room for both sources.
func SideBySide(width int) bool { return width >= wideDiff }

// Page lays the sources out under their names, side by side or as one text.
func (c Code) Page(width int, split, fold bool) []string {
	p, names := c.pen, c.names
	if !split {
		return append([]string{p.Sides(names)}, c.unified(width, fold)...)
	}
	blocks := c.Split([2]int{width / 2, width - width/2 - 1}, fold)
	lines := make([]string, 1+len(blocks[0]))
	for side, name := range names {
		sign, ink := p.sign(side)
		blocks[side] = append([]string{" " + ink.On(sign+" "+show.Start(name, width))}, blocks[side]...)
	}
	for y := range lines {
		lines[y] = p.Left(blocks[0][y], width/2) + p.Border.On("│") + blocks[1][y]
	}
	return lines
}
