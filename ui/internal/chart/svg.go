package chart

import (
	"fmt"
	"html"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"srmlab/ui/internal/show"
)

// Sizes in pixels. A letter is wider than most are, since the viewer chooses the font.
const (
	letter, plotWidth, margin  = 7.8, 440.0, 16.0
	rowHeight, histogramHeight = 26.0, 96.0
	longestLabel, longestTitle = 44, 110
	textInk, dimInk, ruleInk   = "#1f2430", "#5f6879", "#d5d9e0"
	// seriesInks are Okabe and Ito's, which the colour-blind can tell apart.
	seriesInks = "#0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00"
)

// canvas writes colours as attributes and roles as classes, so that a page can restyle them.
type canvas struct {
	*Chart
	strings.Builder
	// left is where the plot starts.
	left float64
}

// fitted makes text legal in XML, and cuts it.
func fitted(text string, limit int) string {
	text = strings.NewReplacer("\ufffe", `\ufffe`, "\uffff", `\uffff`).Replace(show.Start(text, limit))
	return show.Ruler{Method: ansi.GraphemeWidth}.Cut(text, limit)
}

func extent(text string, limit int) float64 {
	return letter * float64(ansi.StringWidth(fitted(text, limit)))
}

// SVG paints the chart as a document of its own, which can also stand in a page.
func (c *Chart) SVG() string {
	var labels, series, texts float64
	for _, r := range c.rows {
		labels, series, texts = max(labels, extent(r.Label, longestLabel)), max(series, extent(r.Series, longestLabel)), max(texts, extent(r.Text, longestLabel))
	}
	step := rowHeight
	if c.Kind == Histogram {
		step, labels, series, texts = histogramHeight, max(labels, series, texts), letter*float64(len(strconv.Itoa(c.tallest))), 0
	}
	v := &canvas{Chart: c, left: margin + labels + min(series, 10) + series + 10}
	const top = 44.0
	bottom := top + step*float64(len(c.rows)) + 4
	width := max(v.left+plotWidth+max(texts, 16)+8, margin+1.1*extent(c.Title, longestTitle)) + margin
	height := bottom + 52 + 17*float64(len(c.notes()))
	fmt.Fprintf(v, `<svg xmlns="http://www.w3.org/2000/svg" class="chart" role="img" width="%.0f" height="%.0f" viewBox="0 0 %.0[1]f %.0[2]f"`+
		` font-family="Helvetica, Arial, sans-serif" font-size="13">`+"\n", width, height)
	fmt.Fprintf(v, "<title>%s</title>\n", html.EscapeString(fitted(c.Title, longestTitle)))
	fmt.Fprintf(v, `<rect class="paper" width="%.0f" height="%.0f" fill="#fff"/>`+"\n", width, height)
	v.text(margin, 22, fitted(c.Title, longestTitle), textInk, ` font-size="14" font-weight="bold"`)
	for _, t := range c.scale.ticks(int(plotWidth) / 8) {
		x := v.left + t.share*plotWidth
		v.stroke(ruleInk, 1, x, top, x, bottom+4)
		v.text(x, bottom+14, t.text, dimInk, centred)
	}
	for i, r := range c.rows {
		y := top + step*float64(i)
		if c.Kind == Histogram {
			v.histogram(r, y)
			continue
		}
		y += step / 2
		v.text(margin, y, fitted(c.label(i), longestLabel), textInk, "")
		v.text(v.left-8, y, fitted(r.Series, longestLabel), dimInk, flushRight)
		v.text(v.mark(r, y)+8, y, fitted(r.Text, longestLabel), textInk, "")
	}
	v.stroke(dimInk, 1, v.left, bottom, v.left+plotWidth, bottom)
	v.text(v.left+plotWidth/2, bottom+34, fitted(c.Axis, 60), textInk, centred)
	for i, note := range c.notes() {
		v.text(margin, bottom+54+17*float64(i), fitted(note, longestTitle), dimInk, ` font-size="11"`)
	}
	return v.String() + "</svg>\n"
}

const centred, flushRight = ` text-anchor="middle"`, ` text-anchor="end"`

func roleOf(ink string) string {
	return map[string]string{textInk: "ink", dimInk: "dim", ruleInk: "rule"}[ink]
}

// text puts the middle of a line at y.
func (v *canvas) text(x, y float64, text, ink, attributes string) {
	if text != "" {
		fmt.Fprintf(v, `<text class="%s" x="%.1f" y="%.1f" fill="%s"%s>%s</text>`+"\n", roleOf(ink), x, y+4.5, ink, attributes, html.EscapeString(text))
	}
}

func (v *canvas) stroke(ink string, width, x1, y1, x2, y2 float64) {
	fmt.Fprintf(v, `<line class="%s" x1="%.1f" y1="%.1f" x2="%.1f" y2="%.1f" stroke="%s" stroke-width="%g"/>`+"\n", roleOf(ink), x1, y1, x2, y2, ink, width)
}

func (r row) colour() string {
	inks := strings.Fields(seriesInks)
	return inks[r.ink%len(inks)]
}

func (v *canvas) block(r row, x1, x2, y, height float64, attributes string) {
	fmt.Fprintf(v, `<rect class="mark" x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"%s/>`+"\n", min(x1, x2), y, max(x1-x2, x2-x1), height, r.colour(), attributes)
}

func (v *canvas) x(value float64) float64 { return v.left + v.scale.share(value)*plotWidth }

// whisker runs from one value to another, where it ends in a cap.
func (v *canvas) whisker(from, to, y float64) {
	v.stroke(textInk, 1, v.x(from), y, v.x(to), y)
	v.stroke(textInk, 1, v.x(to), y-4, v.x(to), y+4)
}

// mark draws a bar or a box, and returns where its text can start.
func (v *canvas) mark(r row, y float64) (end float64) {
	switch {
	case !r.defined():
		return v.left
	case v.Kind == Box:
		v.block(r, v.x(r.q25), v.x(r.q75), y-8, 16, fmt.Sprintf(` fill-opacity="0.4" stroke="%s"`, r.colour()))
		v.whisker(r.q25, r.Low, y)
		v.whisker(r.q75, r.High, y)
		v.stroke(textInk, 2, v.x(r.Value), y-8, v.x(r.Value), y+8)
		for _, outlier := range r.outliers {
			fmt.Fprintf(v, `<circle cx="%.1f" cy="%.1f" r="2.2" fill="%s"/>`+"\n", v.x(outlier), y, r.colour())
		}
		return v.left + plotWidth
	}
	v.block(r, v.x(0), v.x(r.Value), y-9, 18, ` fill-opacity="0.8"`)
	if end = v.x(max(0, r.Value)); r.spans() {
		v.whisker(r.Value, r.Low, y)
		v.whisker(r.Value, r.High, y)
		end = max(end, v.x(r.High))
	}
	return end
}

func (v *canvas) histogram(r row, top float64) {
	const tall = histogramHeight - 20
	base, wide := top+histogramHeight, plotWidth/float64(v.bins)
	v.text(margin, base-tall, fitted(strings.TrimSpace(r.Label+" "+r.Series), longestLabel), textInk, "")
	v.text(margin, base-tall+17, r.Text, dimInk, "")
	v.text(v.left-6, base-tall, strconv.Itoa(v.tallest), dimInk, flushRight)
	v.text(v.left-6, base-2, "0", dimInk, flushRight)
	v.stroke(ruleInk, 1, v.left, base-tall, v.left+plotWidth, base-tall)
	v.stroke(ruleInk, 1, v.left, base, v.left+plotWidth, base)
	for i, count := range r.counts {
		if height := max(1, tall*float64(count)/float64(max(1, v.tallest))); count > 0 {
			v.block(r, v.left+wide*float64(i)+0.5, v.left+wide*float64(i+1)-0.5, base-height, height, ` fill-opacity="0.8"`)
		}
	}
}
