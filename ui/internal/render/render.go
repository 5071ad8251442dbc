// Package render writes the tables of actions in each format.
//
// The table format, Markdown and LaTeX are for people, and spell a cell with
// Text. CSV, JSON, Parquet and xlsx are for programs, and get its exact value.
package render

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"srmlab/ui/internal/action"
)

// Printer writes tables in one format.
type Printer struct {
	Format string
	// Colour lets the table format show heat, and Uncut lets its columns be of any width.
	Colour, Uncut bool
	// Warn, if set, is told what a format could not hold.
	Warn func(text string)
}

var extensions = map[string]string{
	".txt": "table", ".csv": "csv", ".json": "json", ".md": "markdown", ".markdown": "markdown", ".tex": "latex",
	".parquet": "parquet", ".xlsx": "xlsx", ".svg": "svg", ".html": "html", ".htm": "html",
}

// FormatOf returns the format that a file's name asks for.
func FormatOf(path string) (string, error) {
	if format := extensions[strings.ToLower(filepath.Ext(path))]; format != "" {
		return format, nil
	}
	return "", fmt.Errorf("%s: a table's file ends in .csv, .json, .parquet, .md, .tex, .xlsx or .txt", path)
}

// Write writes the tables.
func (p Printer) Write(ctx context.Context, to io.Writer, tables ...action.Table) error {
	// The buffer keeps its first error for Flush.
	w := bufio.NewWriter(to)
	var err error
	switch each := map[string]func(*bufio.Writer, action.Table){
		"table": p.printTable, "csv": printCSV, "markdown": printMarkdown, "latex": printLaTeX,
	}[p.Format]; {
	case p.Format == "json":
		printJSON(w, tables)
	case p.Format == "parquet":
		err = writeParquet(ctx, w, tables)
	case p.Format == "xlsx":
		err = p.writeWorkbook(ctx, w, tables)
	case each == nil:
		err = fmt.Errorf("this is a table, which has no %s form; choose csv, json, parquet, markdown, latex or xlsx", p.Format)
	default:
		for i, t := range tables {
			if i > 0 {
				_ = w.WriteByte('\n')
			}
			if len(tables) == 1 {
				t.Title = ""
			}
			each(w, t)
		}
	}
	if err != nil {
		return err
	}
	return w.Flush()
}
