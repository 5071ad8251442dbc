package format

import (
	"errors"
	"fmt"
	"strings"

	"srmlab/cube/sheet"
)

// draft is a sheet's cells as a file had them, before their types are known.
type draft struct {
	file  file
	name  string
	table [][]string
	// lines numbers the rows as the file does, where titles and gaps count.
	lines []int
	// leftOut names the columns that are read as no part of the sheet, and might be.
	leftOut []string
}

// layOut finds the calls in a table as people save it: below any title, under
// a header or without one, and beside a column of remarks.
func (d *draft) layOut(records []record) {
	var columns []int
	if at := findHeader(records); at >= 0 {
		columns, d.leftOut = headerColumns(records[at], records)
		records = records[at+1:]
	} else {
		records = records[titleRows(records):]
	}
	remarks := -1
	if len(records) > 0 && columns == nil && strings.EqualFold(records[0].field(1), sheet.Create) {
		if remarks = records[0].column(remarkHeaders...); remarks > 2 {
			d.leftOut = append(d.leftOut, records[0].field(remarks))
		}
	}
	for _, r := range records {
		if r.filled() == 1 && isRemark(r.field(0)) || strings.HasPrefix(r.field(0), "# ") {
			continue
		}
		row := r.fields
		if remarks > 2 {
			row = row[:min(remarks, len(row))]
		}
		if columns != nil {
			row = make([]string, len(columns))
			for i, column := range columns {
				row[i] = r.field(column)
			}
		}
		d.table, d.lines = append(d.table, row), append(d.lines, r.line)
	}
}

// titleRows counts the leading rows that are not calls: words in column A,
// with at most a second cell that names no operation or is cut off by a gap.
func titleRows(records []record) int {
	n := 0
	for i, r := range records {
		if isOutputCell(r.field(0)) || r.filled() > 2 || r.field(2) != "" || i+1 == len(records) {
			break
		}
		next := records[i+1]
		if !sheet.IsName(r.field(1)) || next.line > r.line+1 || strings.EqualFold(next.field(1), sheet.Create) {
			n = i + 1
		}
	}
	return n
}

// parse reads the draft. With a header or a gap above it, a reference may count
// the rows of the file or only the calls; the reading that works is taken.
func (d draft) parse(table [][]string, in sheet.Interface, warn func(string, ...any)) (sheet.Sheet, error) {
	read := func(numbers []int) (s sheet.Sheet, warnings []string, err error) {
		s, err = sheet.Reader{Interface: in, Numbers: numbers, Warn: func(text string) { warnings = append(warnings, text) }}.Parse(table)
		return s, warnings, err
	}
	s, warnings, err := read(d.lines)
	if len(d.lines) > 0 && d.lines[len(d.lines)-1] != len(d.lines) {
		byCall, callWarnings, callErr := read(nil)
		switch {
		case callErr != nil && err != nil && faultRow(callErr) > faultRow(err):
			err = fmt.Errorf("line %d: %w", d.lines[faultRow(callErr)], callErr)
		case callErr != nil:
		case err != nil || strayTargets(byCall) < strayTargets(s):
			s, warnings, err = byCall, callWarnings, nil
		case byCall.Digest() != s.Digest() && strayTargets(byCall) == strayTargets(s):
			err = errors.New("its references could count the file's rows or only the calls; remove the header and the empty rows")
		}
	}
	for _, name := range d.leftOut {
		warn("%s: the column %s is left out; if it holds an argument, give it a header such as arg1", d.file.shown, name)
	}
	for _, text := range warnings {
		warn("%s: %s", d.file.shown, text)
	}
	return s, d.file.fault(err)
}

func faultRow(err error) int {
	if fault, ok := errors.AsType[*sheet.CellError](err); ok {
		return fault.Row
	}
	return -1
}

// strayTargets counts the calls on something that no create row made.
func strayTargets(s sheet.Sheet) (n int) {
	for _, row := range s {
		if _, at, _ := sheet.ParseAddress(row.Target.Text); row.Target.Kind == sheet.Reference && s[at-1].Operation != sheet.Create {
			n++
		}
	}
	return n
}
