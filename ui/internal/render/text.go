package render

import (
	"bufio"
	"fmt"
	"math"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

// maxColumn bounds the width of a column in the table format.
const maxColumn = 60

// texts returns the header and the rows, with each cell passed through escape.
func texts(t action.Table, escape func(cell any) string) [][]string {
	rows := make([][]string, 1+len(t.Rows))
	for y := range rows {
		rows[y] = make([]string, len(t.Columns))
		for x, name := range t.Columns {
			if y == 0 {
				rows[y][x] = escape(name)
			} else {
				rows[y][x] = escape(at(t.Rows[y-1], x))
			}
		}
	}
	return rows
}

// heatSteps are backgrounds on which black text is readable, as a terminal's
// colours and as a spreadsheet's.
var heatSteps = []struct {
	indexed ansi.IndexedColor
	rgb     string
}{{195, "E8F1FB"}, {189, "CFE2F7"}, {153, "B3D2F2"}, {117, "94C0ED"}, {75, "74ADE7"}}

// heatStep returns a cell's index in heatSteps, or -1.
func heatStep(v any) int {
	if n, ok := v.(action.Number); ok && n.Heat > 0 {
		return int(math.Ceil(min(n.Heat, 1)*float64(len(heatSteps)))) - 1
	}
	return -1
}

func (p Printer) printTable(w *bufio.Writer, t action.Table) {
	ruler := show.Ruler{Method: ansi.GraphemeWidth}
	rows := texts(t, func(v any) string {
		_, whole := v.(action.Whole)
		if _, numeric := Numeric(v); whole || numeric || p.Uncut {
			return show.Text(Text(v))
		}
		return ruler.Cut(show.Start(Text(v), maxColumn), maxColumn)
	})
	// One huge cell sticks out, rather than padding every row to its width.
	const maxPadded = 4 * maxColumn
	widths, right := make([]int, len(t.Columns)), numericColumns(t)
	for _, row := range rows {
		for x, cell := range row {
			if width := ruler.StringWidth(cell); width <= maxPadded {
				widths[x] = max(widths[x], width)
			}
		}
	}
	if t.Title != "" {
		fmt.Fprintln(w, show.Text(t.Title))
	}
	for y, row := range rows {
		for x, cell := range row {
			padding := strings.Repeat(" ", max(0, widths[x]-ruler.StringWidth(cell)))
			if row[x] = cell + padding; right[x] {
				row[x] = padding + cell
			}
			if !p.Colour || y == 0 {
				continue
			}
			if step := heatStep(at(t.Rows[y-1], x)); step >= 0 {
				row[x] = ansi.Style{}.ForegroundColor(ansi.IndexedColor(16)).BackgroundColor(heatSteps[step].indexed).Styled(row[x])
			}
		}
		fmt.Fprintln(w, strings.TrimRight(strings.Join(row, "  "), " "))
	}
}

var markdownEscapes = strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", `\<`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "&", `\&`, "~", `\~`, "$", `\$`)

func printMarkdown(w *bufio.Writer, t action.Table) {
	escape := func(v any) string { return markdownEscapes.Replace(show.Text(Text(v))) }
	if t.Title != "" {
		fmt.Fprintf(w, "### %s\n\n", escape(t.Title))
	}
	for y, row := range texts(t, escape) {
		fmt.Fprintf(w, "| %s |\n", strings.Join(row, " | "))
		if y == 0 {
			fmt.Fprintln(w, alignments(t, "| --- ", "| ---: ")+"|")
		}
	}
}

// alignments spells for each column how it is aligned.
func alignments(t action.Table, left, right string) string {
	var all strings.Builder
	for _, numeric := range numericColumns(t) {
		if numeric {
			all.WriteString(right)
		} else {
			all.WriteString(left)
		}
	}
	return all.String()
}
