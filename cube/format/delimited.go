package format

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"srmlab/cube/lazy"
	"srmlab/cube/sheet"
)

// record is a row of a table with the line or row number on which it starts.
type record struct {
	line   int
	fields []string
}

func (r record) field(i int) string {
	if i < 0 || i >= len(r.fields) {
		return ""
	}
	return strings.TrimSpace(r.fields[i])
}

// filled counts the fields that hold something.
func (r record) filled() (n int) {
	for i := range r.fields {
		if r.field(i) != "" {
			n++
		}
	}
	return n
}

// column finds a header by any of its names, in any letter case, or gives -1.
func (r record) column(names ...string) int {
	return slices.IndexFunc(r.fields, func(field string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(strings.TrimSpace(field), name) })
	})
}

// csvReader, if lazy, takes quotes inside a field that has none around it, as
// LASSO writes {"a":1}.
func csvReader(text io.Reader, separator rune, lazy bool) *csv.Reader {
	r := csv.NewReader(text)
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace, r.LazyQuotes = separator, -1, separator != '\t', lazy
	return r
}

// separatorOf picks the separator under which the most fields are plain names,
// as column headers and operations are. A line counts only until the separator
// cuts a string or a list in two.
func separatorOf(head []byte) rune {
	best, bestScore := ',', 0
	for _, separator := range ",;\t" {
		r := csvReader(bytes.NewReader(head), separator, true)
		score := 0
		for range 30 {
			fields, _ := r.Read()
			for _, field := range fields {
				if isCut(field) {
					break
				}
				if len(fields) > 1 && sheet.IsName(strings.TrimSpace(field)) {
					score++
				}
			}
		}
		if score > bestScore {
			best, bestScore = separator, score
		}
	}
	return best
}

func isCut(field string) bool {
	n := func(mark string) int { return strings.Count(field, mark) }
	return n(`"`)%2 == 1 || n("[")+n("(")+n("{") > n("]")+n(")")+n("}")
}

// delimited decodes CSV or TSV, and finds its separator.
func delimited(raw io.Reader) (io.Reader, rune) {
	text := bufio.NewReaderSize(decoded(raw), sniffSize)
	head, _ := text.Peek(sniffSize)
	separator := separatorOf([]byte(lineEnds.Replace(string(head))))
	if bytes.Count(head, []byte("\r")) > 2*bytes.Count(head, []byte("\r\n")) && bytes.Count(head, []byte("\r")) > bytes.Count(head, []byte("\n")) {
		return transform.NewReader(text, runes.Map(func(r rune) rune {
			if r == '\r' {
				return '\n'
			}
			return r
		})), separator
	}
	return text, separator
}

// eachRecord calls fn with the rows that hold something.
func eachRecord(r *csv.Reader, fn func(record) error) error {
	for next := 1; ; {
		fields, err := r.Read()
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf(`line %d: %w; a field with quotes in it goes in quotes itself, with its own doubled: """hi"""`,
				fault.StartLine, fault.Err)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return readFault(next, err)
		}
		last, _ := r.FieldPos(len(fields) - 1)
		next = last + strings.Count(fields[len(fields)-1], "\n") + 1
		row := record{fields: fields}
		row.line, _ = r.FieldPos(0)
		if row.filled() == 0 || row.filled() == 1 && strings.HasPrefix(row.field(0), "```") {
			continue
		}
		if err := fn(row); err != nil {
			return err
		}
	}
}

// readRecords reads a whole table. Tab-separated text that breaks the rules of
// quoting was typed without them, so its quotes belong to its cells.
func readRecords(raw io.Reader) (records []record, err error) {
	text, separator := delimited(raw)
	data, err := readAll(text)
	if err != nil {
		return nil, err
	}
	return splitRecords(data, separator)
}

func splitRecords(data []byte, separator rune) (records []record, err error) {
	collect := func(r record) error {
		records = append(records, r)
		return nil
	}
	err = eachRecord(csvReader(bytes.NewReader(data), separator, false), collect)
	if errors.Is(err, csv.ErrBareQuote) {
		// A lazy reading is safe unless an open quote has swallowed the next line.
		records = nil
		swallowed := func(r record) bool { return strings.Contains(strings.Join(r.fields, ""), "\n") }
		if eachRecord(csvReader(bytes.NewReader(data), separator, true), collect) == nil && !slices.ContainsFunc(records, swallowed) {
			return records, nil
		}
	}
	if err == nil || separator != '\t' {
		return records, err
	}
	records = nil
	for i, line := range strings.Split(string(data), "\n") {
		if r := (record{line: i + 1, fields: strings.Split(line, "\t")}); r.filled() > 0 {
			records = append(records, r)
		}
	}
	return records, nil
}

// formulaPattern matches text that a spreadsheet would evaluate, also behind
// the apostrophes that guard it. DuckDB uses the same syntax.
const (
	formulaPattern = `^'*[-=+@\t\r]`
	numberPattern  = `^-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?$`
)

var formula, number = lazy.Regexp(formulaPattern), lazy.Regexp(numberPattern)

// GuardFormula puts an apostrophe before a CSV field that a spreadsheet would
// evaluate. The readers of this package take it off again.
func GuardFormula(field string) string {
	if formula().MatchString(field) && !number().MatchString(field) {
		return "'" + field
	}
	return field
}

func unguard(field string) string {
	if strings.HasPrefix(field, "'") && formula().MatchString(field) {
		return field[1:]
	}
	return field
}
