package render

import (
	"bufio"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"srmlab/cube/format"
	"srmlab/cube/value"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

func printCSV(w *bufio.Writer, t action.Table) {
	out, fields := csv.NewWriter(w), distinct(t.Columns, asIs)
	write := func() {
		// Readers skip an empty line.
		if len(fields) == 1 && fields[0] == "" {
			out.Flush()
			fmt.Fprintln(w, `""`)
		} else {
			_ = out.Write(fields)
		}
	}
	for x, name := range fields {
		fields[x] = format.GuardFormula(show.Text(name))
	}
	write()
	for _, row := range t.Rows {
		for x := range fields {
			v := exact(at(row, x))
			if f, ok := v.(float64); ok {
				fields[x] = digits(f)
			} else {
				fields[x] = format.GuardFormula(show.Text(Text(v)))
			}
		}
		write()
	}
	out.Flush()
}

// printJSON writes one array, however many tables there are.
func printJSON(w *bufio.Writer, tables []action.Table) {
	separator := ""
	_ = w.WriteByte('[')
	for _, t := range tables {
		keys := jsonKeys(t.Columns)
		for _, row := range t.Rows {
			fmt.Fprint(w, separator, "\n", object(keys, row))
			separator = ","
		}
	}
	fmt.Fprintln(w, "\n]")
}

// Object spells a row as JSON, with its fields in the order of the columns.
func Object(columns []string, row []any) string { return object(jsonKeys(columns), row) }

func jsonKeys(columns []string) []string {
	keys := distinct(columns, asIs)
	for i, name := range keys {
		keys[i] = jsonText(name)
	}
	return keys
}

func object(keys []string, row []any) string {
	fields := make([]string, len(keys))
	for x, key := range keys {
		fields[x] = key + ":" + jsonText(at(row, x))
	}
	return "{" + strings.Join(fields, ",") + "}"
}

func jsonText(v any) string {
	switch v := v.(type) {
	case string:
		// Unlike encoding/json, this escapes all that a terminal acts on, and no HTML.
		return value.Of(v).String()
	case action.Whole, value.Output, *value.Output:
		return jsonText(exact(v))
	}
	encoded, err := json.Marshal(v)
	if err != nil {
		// JSON has no NaN or infinity, and null would say that the value is absent.
		return jsonText(exactText(exact(v)))
	}
	return string(encoded)
}

// writeParquet writes one table, with the rows of all and the columns of any.
func writeParquet(ctx context.Context, to io.Writer, tables []action.Table) error {
	var names []string
	var rows [][]any
	for _, t := range tables {
		places := make([]int, len(t.Columns))
		for x, name := range distinct(t.Columns, asIs) {
			if places[x] = -1; len(tables) > 1 {
				places[x] = slices.Index(names, name)
			}
			if places[x] < 0 {
				places[x], names = len(names), append(names, name)
			}
		}
		for _, row := range t.Rows {
			placed := make([]any, len(names))
			for x, place := range places {
				placed[place] = exact(at(row, x))
			}
			rows = append(rows, placed)
		}
	}
	for i, name := range names {
		names[i] = show.Text(name)
	}
	// DuckDB, which writes the file, takes names in any letter case for one.
	return format.WriteParquet(ctx, to, distinct(names, strings.ToLower), rows, exactText)
}
