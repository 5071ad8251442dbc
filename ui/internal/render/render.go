// Package render writes the tables of actions in each format.
package render

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"srmlab/cube/format"
	"srmlab/cube/value"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

// maxColumn bounds the width of a column in the table format.
const maxColumn = 60

// Write writes tables in a format.
func Write(to io.Writer, format string, tables ...action.Table) error {
	// The buffer keeps its first error for Flush.
	w := bufio.NewWriter(to)
	for i, t := range tables {
		if i > 0 {
			_ = w.WriteByte('\n')
		}
		if len(tables) == 1 {
			t.Title = ""
		}
		map[string]func(*bufio.Writer, action.Table){
			"table": printTable, "csv": printCSV, "json": printJSON, "markdown": printMarkdown, "latex": printLaTeX,
		}[format](w, t)
	}
	return w.Flush()
}

// Text spells a value of a table for people.
func Text(v any) string {
	switch v := v.(type) {
	case nil:
		return ""
	case *value.Output:
		if v == nil {
			return ""
		}
		return Text(*v)
	case value.Output:
		if v.Outcome == value.Returned || v.Outcome == value.Exception {
			return show.Output(v)
		}
		return string(v.Outcome)
	case float64:
		return fmt.Sprintf("%.4f", v)
	case action.Undefined:
		return "undefined"
	case []string:
		return strings.Join(v, ", ")
	case map[string]string:
		var pairs []string
		for _, key := range slices.Sorted(maps.Keys(v)) {
			pairs = append(pairs, key+"="+v[key])
		}
		return strings.Join(pairs, " ")
	}
	return fmt.Sprint(v)
}

// Numeric returns a value of a table as a number, if it is one.
func Numeric(v any) (float64, bool) {
	switch v := v.(type) {
	case int:
		return float64(v), true
	case int64:
		return float64(v), true
	case float64:
		return v, true
	case action.Number:
		return v.Value, true
	}
	return 0, false
}

// texts returns the header and the rows, with each cell passed through escape.
func texts(t action.Table, escape func(string) string) [][]string {
	rows := [][]string{slices.Clone(t.Columns)}
	for _, row := range t.Rows {
		cells := make([]string, len(row))
		for i, v := range row {
			cells[i] = Text(v)
		}
		rows = append(rows, cells)
	}
	for _, row := range rows {
		for i := range row {
			row[i] = escape(row[i])
		}
	}
	return rows
}

func printTable(w *bufio.Writer, t action.Table) {
	ruler := show.Ruler{Method: ansi.GraphemeWidth}
	rows := texts(t, func(s string) string { return ruler.Cut(show.Start(s, maxColumn), maxColumn) })
	widths := make([]int, len(t.Columns))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], ruler.StringWidth(cell))
		}
	}
	if t.Title != "" {
		fmt.Fprintln(w, show.Text(t.Title))
	}
	for _, row := range rows {
		for i := range row {
			row[i] = ruler.Left(row[i], widths[i])
		}
		fmt.Fprintln(w, strings.TrimRight(strings.Join(row, "  "), " "))
	}
}

func printCSV(w *bufio.Writer, t action.Table) {
	_ = csv.NewWriter(w).WriteAll(texts(t, func(s string) string { return format.GuardFormula(show.Text(s)) }))
}

func printJSON(w *bufio.Writer, t action.Table) {
	_ = w.WriteByte('[')
	for i, row := range t.Rows {
		if i > 0 {
			_ = w.WriteByte(',')
		}
		fmt.Fprint(w, "\n", Object(t.Columns, row))
	}
	fmt.Fprintln(w, "\n]")
}

// Object spells a row as JSON, with its fields in the order of the columns.
func Object(columns []string, row []any) string {
	fields := make([]string, len(row))
	for i, v := range row {
		var encoded []byte
		if s, ok := v.(string); ok {
			// Unlike encoding/json, this escapes all that a terminal acts on, and no HTML.
			encoded = []byte(value.Of(s).String())
		} else {
			encoded, _ = json.Marshal(v) // tables hold only text, numbers, lists and maps
		}
		fields[i] = value.Of(columns[i]).String() + ":" + string(encoded)
	}
	return "{" + strings.Join(fields, ",") + "}"
}

var markdownEscapes = strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", `\<`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "&", `\&`, "~", `\~`, "$", `\$`)

func printMarkdown(w *bufio.Writer, t action.Table) {
	escape := func(s string) string { return markdownEscapes.Replace(show.Text(s)) }
	if t.Title != "" {
		fmt.Fprintf(w, "### %s\n\n", escape(t.Title))
	}
	for i, row := range texts(t, escape) {
		fmt.Fprintf(w, "| %s |\n", strings.Join(row, " | "))
		if i == 0 {
			fmt.Fprintln(w, strings.Repeat("| --- ", len(row))+"|")
		}
	}
}

var latexEscapes = strings.NewReplacer(`\`, `\textbackslash{}`, "&", `\&`, "%", `\%`, "$", `\$`, "#", `\#`, "_", `\_`, "{", `\{`, "}", `\}`,
	"~", `\textasciitilde{}`, "^", `\textasciicircum{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`,
	"[", "{[}", "*", "{*}", "--", "-{}-", "×", `$\times$`)

func printLaTeX(w *bufio.Writer, t action.Table) {
	if t.Title != "" {
		fmt.Fprintln(w, "%", show.Text(t.Title))
	}
	fmt.Fprintf(w, "\\begin{tabular}{%s}\n\\hline\n", strings.Repeat("l", len(t.Columns)))
	for i, row := range texts(t, func(s string) string { return latexEscapes.Replace(show.Text(s)) }) {
		fmt.Fprintf(w, "%s \\\\\n", strings.Join(row, " & "))
		if i == 0 {
			fmt.Fprintln(w, `\hline`)
		}
	}
	fmt.Fprintln(w, "\\hline\n\\end{tabular}")
}
