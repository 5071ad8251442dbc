package render

import (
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
func (p Printer) Write(_ context.Context, to io.Writer, tables ...action.Table) error {
	switch p.Format {
	case "table", "csv", "json", "markdown", "latex":
		return Write(to, p.Format, tables...)
	}
	return fmt.Errorf("this is a table, which has no %s form; choose csv, json, parquet, markdown, latex or xlsx", p.Format)
}
