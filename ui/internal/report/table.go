package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/render"
	"srmlab/ui/internal/show"
)

const (
	// maxCell bounds the text of a cell, in characters.
	maxCell = 160
	// heatSteps is the number of heat classes in the style sheet.
	heatSteps = 6
)

type table struct {
	Caption, LeftOut string
	Head             []cell
	Rows             [][]cell
}

type cell struct {
	Text, Class string
	// Link is the id of a part of the page.
	Link string
}

// cut makes control characters visible, and marks where a long text ends.
func cut(text string, limit int) string {
	return show.Ruler{Method: ansi.GraphemeWidth}.Cut(show.Start(text, limit), limit)
}

func tableOf(from action.Table, limit int) table {
	t, width := table{Caption: cut(from.Caption, 4*maxCell)}, min(len(from.Columns), maxTableWidth)
	for _, name := range from.Columns[:width] {
		t.Head = append(t.Head, cell{Text: cut(name, maxCell)})
	}
	for _, row := range from.Rows[:min(len(from.Rows), limit)] {
		cells := make([]cell, width)
		for x, v := range row[:width] {
			cells[x].Text = cut(render.Text(v), maxCell)
			if _, numeric := render.Numeric(v); numeric || v == (action.Undefined{}) {
				cells[x].Class, t.Head[x].Class = "n", "n"
			}
			if n, is := v.(action.Number); is && n.Heat > 0 {
				cells[x].Class += fmt.Sprint(" h", math.Round(n.Heat*heatSteps))
			}
		}
		t.Rows = append(t.Rows, cells)
	}
	t.LeftOut = leftOut(part{len(t.Rows), len(from.Rows), "rows"}, part{width, len(from.Columns), "columns"})
	return t
}

// part is how many of some things are shown.
type part struct {
	shown, all int
	things     string
}

func leftOut(parts ...part) string {
	var texts []string
	for _, p := range parts {
		if p.shown < p.all {
			texts = append(texts, fmt.Sprintf("%d of %d %s", p.all-p.shown, p.all, p.things))
		}
	}
	if texts == nil {
		return ""
	}
	return "Left out: " + strings.Join(texts, ", ") + "."
}
