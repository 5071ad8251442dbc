package chart

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// Picture is a chart in lines of text. A screen that lacks room scrolls the body between the others.
type Picture struct{ Title, Body, Axis []string }

// String joins all its lines.
func (p Picture) String() string {
	var text strings.Builder
	for _, line := range slices.Concat(p.Title, p.Body, p.Axis) {
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return text.String()
}

// terminal paints one chart at one width: labels, then the plot, then a text for each row.
type terminal struct {
	*Chart
	pen                  *draw.Pen
	labels, series, plot int
}

// Lines paints the chart within a width. It spreads out if its body and axis
// then fit the height. A pen without paints gives plain text.
func (c *Chart) Lines(pen *draw.Pen, width, height int) (p Picture) {
	t, texts := terminal{Chart: c, pen: pen}, 0
	measure := func(text string) int { return pen.StringWidth(show.Start(text, width)) }
	for _, r := range c.rows {
		t.labels, t.series, texts = max(t.labels, measure(r.Label)), max(t.series, measure(r.Series)), max(texts, measure(r.Text))
	}
	if t.series = min(t.series, width/5); c.Kind == Histogram {
		t.labels, t.series, texts = max(t.labels, texts), len(strconv.Itoa(c.tallest)), 0
	}
	t.labels = min(t.labels, width*2/5-t.series)
	if t.plot = max(4, width-t.gutter()-min(texts, width/4)-3); c.Kind == Histogram && t.plot >= c.bins {
		t.plot = min(t.plot/c.bins, 12) * c.bins
	}
	p.Title, p.Axis = []string{pen.Bold.On(pen.Cut(show.Start(c.Title, width), width))}, t.axis(width)
	room := (height - len(p.Axis)) / max(1, len(c.rows))
	for i, r := range c.rows {
		label, series, text := t.name(c.label(i), t.labels), t.name(r.Series, t.series), " "+show.Start(r.Text, width)
		switch {
		case c.Kind == Histogram:
			p.Body = append(p.Body, t.histogram(r, max(2, min(room, 10)))...)
		case !r.defined():
			p.Body = append(p.Body, t.line(label, series, pen.Dim.On(text)))
		case c.Kind == Box:
			top, middle, bottom := t.box(r, room >= 3)
			if room >= 3 {
				p.Body = append(p.Body, t.line("", "", top), t.line(label, series, middle+text), t.line("", "", bottom))
			} else {
				p.Body = append(p.Body, t.line(label, series, middle+text))
			}
		case r.spans() && room >= 2:
			p.Body = append(p.Body, t.line(label, series, t.bar(r)+text), t.line("", "", pen.Dim.On(string(t.whiskers(r)))))
		default:
			p.Body = append(p.Body, t.line(label, series, t.bar(r)+text))
		}
	}
	if c.Kind == Bars && c.legend != "" && room < 2 {
		p.Axis = slices.Delete(p.Axis, 2, 3) // no whisker is drawn
	}
	for i, line := range p.Body {
		p.Body[i] = pen.Cut(line, width)
	}
	return p
}

// gutter is the width of what comes before the line at the left of the plot.
func (t terminal) gutter() int { return 1 + t.labels + min(1, t.series) + t.series + 1 }

// name cuts the middle out of a long one, since the names of models often differ at their ends.
func (t terminal) name(text string, width int) string {
	text = show.Start(text, 200)
	if over := t.pen.StringWidth(text) - width; over > 0 && width > 3 {
		return t.pen.Truncate(text, width/3, "") + "…" + t.pen.TruncateLeft(text, width/3+over+1, "")
	}
	return text
}

func (t terminal) line(label, series, plot string) string {
	if label = " " + t.pen.Left(label, t.labels); t.series > 0 {
		label += " " + t.pen.Dim.On(t.pen.Right(series, t.series))
	}
	return label + " " + t.pen.Border.On("│") + plot
}

func (t terminal) ink(r row) draw.Paint {
	inks := []draw.Paint{t.pen.Accent, t.pen.Warn, t.pen.Oracle, t.pen.Pass}
	return inks[r.ink%len(inks)]
}

// cell is the column of the plot in which a share of the scale lies.
func (t terminal) cell(share float64) int { return min(t.plot-1, int(share*float64(t.plot)+1e-9)) }

func (t terminal) at(v float64) int { return t.cell(t.scale.share(v)) }

func (t terminal) blank() []rune { return []rune(strings.Repeat(" ", t.plot)) }

func fill(line []rune, from, to int, first, between, last rune) {
	for x := from; x <= to; x++ {
		line[x] = between
	}
	line[from], line[to] = first, last
}

// bar is exact to an eighth of a cell to the right of zero, and to a cell on its left.
func (t terminal) bar(r row) string {
	zero := int(math.Round(t.scale.share(0) * float64(t.plot)))
	eighths := int(math.Round(t.scale.share(r.Value)*float64(8*t.plot))) - 8*zero
	if r.Value < 0 {
		cells := min(zero, max(1, (4-eighths)/8))
		return strings.Repeat(" ", zero-cells) + t.ink(r).On(strings.Repeat("█", cells))
	}
	if eighths = max(eighths, 0); r.Value > 0 {
		eighths = max(eighths, 1)
	}
	return strings.Repeat(" ", zero) + t.ink(r).On(strings.Repeat("█", eighths/8)+[]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8])
}

func (t terminal) whiskers(r row) []rune {
	line := t.blank()
	fill(line, t.at(r.Low), t.at(r.High), '├', '─', '┤')
	return line
}

// box is an outline if it is tall, and otherwise shaded.
func (t terminal) box(r row, tall bool) (top, middle, bottom string) {
	above, line, below := t.blank(), t.whiskers(r), t.blank()
	from, to, median := t.at(r.q25), t.at(r.q75), t.at(r.Value)
	for _, v := range r.outliers {
		if line[t.at(v)] == ' ' {
			line[t.at(v)] = '•'
		}
	}
	if fill(line, from, to, '▒', '▒', '▒'); tall && to > from {
		left, right := '│', '│'
		if t.at(r.Low) < from {
			left = '┤'
		}
		if t.at(r.High) > to {
			right = '├'
		}
		fill(above, from, to, '┌', '─', '┐')
		fill(line, from, to, left, ' ', right)
		fill(below, from, to, '└', '─', '┘')
		switch above[median], below[median] = '┰', '┸'; median {
		case from:
			above[median], below[median] = '┎', '┖'
		case to:
			above[median], below[median] = '┒', '┚'
		}
	}
	line[median] = '┃'
	return t.ink(r).On(string(above)), t.ink(r).On(string(line)), t.ink(r).On(string(below))
}

// histogram shows a count above zero as at least an eighth of a line.
func (t terminal) histogram(r row, height int) []string {
	lines, blocks := make([]string, height), []rune(" ▁▂▃▄▅▆▇█")
	for y := range lines {
		line := t.blank()
		for x := range line {
			from := x * t.bins / t.plot
			count := slices.Max(r.counts[from:max(from+1, (x+1)*t.bins/t.plot)])
			// The top eighth stays free, to part one histogram from the next.
			eighths := int(math.Ceil(float64(count*(8*height-1)) / float64(max(1, t.tallest))))
			if wide := t.plot / t.bins; wide < 4 || x%wide < wide-1 {
				line[x] = blocks[max(0, min(8, eighths-8*(height-1-y)))]
			}
		}
		var label, count string
		switch y {
		case 0:
			label, count = t.name(strings.TrimSpace(r.Label+" "+r.Series), t.labels), strconv.Itoa(t.tallest)
		case 1:
			label = t.pen.Dim.On(r.Text)
		}
		if y == height-1 {
			count = "0"
		}
		lines[y] = t.line(label, count, t.ink(r).On(string(line)))
	}
	return lines
}

func (t terminal) axis(width int) []string {
	rule, numbers := []rune("└"+strings.Repeat("─", t.plot)), ""
	for _, tick := range t.scale.ticks(t.plot) {
		x := 1 + t.cell(tick.share)
		start := min(t.gutter()+x-len(tick.text)/2, width-len(tick.text))
		if rule[x] = '┬'; start > len(numbers) {
			numbers += strings.Repeat(" ", start-len(numbers)) + tick.text
		}
	}
	lines, notes := []string{t.pen.Cut(strings.Repeat(" ", t.gutter())+t.pen.Border.On(string(rule)), width), numbers}, t.notes()
	// What the scale measures goes before its numbers, or else on a line of its own.
	axis := " " + show.Start(t.Axis, width)
	if size := t.pen.StringWidth(axis); size+1 <= len(numbers)-len(strings.TrimLeft(numbers, " ")) {
		lines[1] = t.pen.Dim.On(axis) + numbers[size:]
	} else {
		notes = append(notes, "scale:"+axis)
	}
	for _, note := range notes {
		lines = append(lines, t.pen.Dim.On(t.pen.Cut(" "+note, width)))
	}
	return lines
}
