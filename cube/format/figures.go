package format

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/unicode/norm"

	"srmlab/cube/internal/duck"
	"srmlab/cube/lazy"
)

const (
	// maxFigures bounds the rows of a Parquet or JSON table.
	maxFigures = 2_000_000
	// headerDepth is how many rows may come before a header.
	headerDepth = 50
)

// Figures is a table with named columns, such as the results of an experiment.
type Figures struct {
	// Warnings name the rows that were left out.
	Warnings []string

	file   file
	header record
	rows   []record
}

// ReadFigures reads delimited text, a workbook, Parquet or JSON. The header is
// the first row that has all the wanted columns, on any worksheet. If none is
// wanted, it is the first of those with the most words.
func ReadFigures(ctx context.Context, path string, wanted ...string) (*Figures, error) {
	f, err := onDisk(path)
	if err != nil {
		return nil, err
	}
	t := &Figures{file: f}
	err = f.with(func(in input) error {
		tables, err := candidates(ctx, f, in, wanted)
		if err != nil {
			return f.fault(err)
		}
		if table, at := bestHeader(tables, wanted); at >= 0 {
			t.header, t.rows = tables[table][at], tables[table][at+1:]
		}
		return f.fault(t.check(wanted))
	})
	return t, err
}

// candidates returns the tables that a file holds.
func candidates(ctx context.Context, f file, in input, wanted []string) ([][]record, error) {
	switch head, _ := in.Peek(4); {
	case string(head) == "PAR1":
		return queriedTable(ctx, "read_parquet", f)
	case slices.Contains([]string{".json", ".jsonl", ".ndjson"}, f.extension()):
		return queriedTable(ctx, "read_json", f)
	case string(head) == "PK\x03\x04":
		return worksheetTables(in)
	}
	data, err := readAll(decoded(in))
	if err != nil {
		return nil, err
	}
	data = []byte(lineEnds.Replace(string(data)))
	// Decimal commas outnumber a file's separators, so the header decides.
	separators := []rune(",;\t|")
	heads := make([][]record, len(separators))
	for i, separator := range separators {
		heads[i], _ = splitRecords(data[:min(len(data), sniffSize)], separator) // the rows before a fault are enough
	}
	best, _ := bestHeader(heads, wanted)
	records, err := splitRecords(data, separators[best])
	return [][]record{records}, err
}

// bestHeader returns a row of -1 if there is none.
func bestHeader(tables [][]record, wanted []string) (table, row int) {
	row = -1
	var best []int
	for i, records := range tables {
		for at, r := range records[:min(len(records), headerDepth)] {
			found, words := 0, 0
			for _, name := range wanted {
				if r.column(name) >= 0 {
					found++
				}
			}
			for x := range r.fields {
				if r.field(x) != "" && !isFigure(r.field(x)) {
					words++
				}
			}
			if found > 0 && found == len(wanted) {
				return i, at
			}
			if score := []int{found, words}; slices.Compare(score, best) > 0 {
				table, row, best = i, at, score
			}
		}
	}
	return table, row
}

func (t *Figures) check(wanted []string) error {
	if t.header.fields == nil {
		return errors.New("the file holds no table")
	}
	for _, name := range wanted {
		at := t.header.column(name)
		if at < 0 {
			return fmt.Errorf("there is no column %q; there are: %.300s", name, strings.Join(t.Columns(), ", "))
		}
		if (record{fields: t.header.fields[at+1:]}).column(name) >= 0 {
			return fmt.Errorf("line %d: two columns are called %q; rename one", t.header.line, name)
		}
	}
	// Files that were joined repeat their header.
	t.rows = slices.DeleteFunc(t.rows, func(r record) bool {
		return slices.Equal(r.fields, t.header.fields) || strings.HasPrefix(r.field(0), "#") && r.filled() < t.header.filled() && r.field(0) != "#N/A"
	})
	for _, r := range t.rows {
		if n := len(t.header.fields); len(r.fields) > n && (record{fields: r.fields[n:]}).filled() > 0 {
			return fmt.Errorf("line %d has %d fields and the header %d; put a field that holds the separator in quotes, or name its column", r.line, len(r.fields), n)
		}
	}
	t.dropTotals()
	if len(t.rows) == 0 {
		return fmt.Errorf("there is no row below the header on line %d", t.header.line)
	}
	return nil
}

var totalLabel = lazy.Regexp(`(?i)^((grand )?totals?|sum|mean|average|avg|median|sd|stdev):?$`)

// dropTotals leaves out the last rows where they sum up the others, unless their label is also that of an earlier row.
func (t *Figures) dropTotals() {
	for len(t.rows) > 1 {
		last, before := t.rows[len(t.rows)-1], t.rows[:len(t.rows)-1]
		x := slices.IndexFunc(last.fields, func(field string) bool { return strings.TrimSpace(field) != "" })
		if !totalLabel().MatchString(last.field(x)) || slices.ContainsFunc(before, func(r record) bool { return r.field(x) == last.field(x) }) {
			return
		}
		t.rows, t.Warnings = before, append(t.Warnings, fmt.Sprintf("%s: left out line %d, %q, which sums up the others", t.file.shown, last.line, last.field(x)))
	}
}

// Columns lists the names in the header.
func (t *Figures) Columns() (names []string) {
	for x := range t.header.fields {
		if name := t.header.field(x); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// Texts returns a column's cells.
func (t *Figures) Texts(column string) []string {
	texts, x := make([]string, len(t.rows)), t.header.column(column)
	for y, r := range t.rows {
		texts[y] = norm.NFC.String(unguard(r.field(x)))
	}
	return texts
}

// Line returns the line of the file on which a row starts.
func (t *Figures) Line(row int) int { return t.rows[row].line }

// worksheetTables takes every digit of a number, and a date or a percentage as
// it is shown. Unlike a sheet of calls, such a table may well hold dates.
func worksheetTables(in input) (tables [][]record, err error) {
	data, err := readAll(in)
	if err != nil {
		return nil, err
	}
	err = eachWorksheet(data, false, func(book *excelize.File, name string) error {
		shown, err := book.GetRows(name)
		raw, rawErr := book.GetRows(name, excelize.Options{RawCellValue: true})
		if err := errors.Join(err, rawErr); err != nil {
			return err
		}
		var records []record
		width := 0
		for y, fields := range raw {
			for x := 0; y < len(shown) && x < min(len(fields), len(shown[y])); x++ {
				switch n, err := strconv.ParseFloat(fields[x], 64); {
				case err != nil:
				case datePattern().MatchString(shown[y][x]):
					fields[x] = shown[y][x]
				case strings.HasSuffix(shown[y][x], "%"):
					fields[x] = strconv.FormatFloat(100*n, 'g', 15, 64) + "%"
				}
			}
			if r := (record{line: y + 1, fields: fields}); r.filled() > 0 {
				records, width = append(records, r), max(width, len(fields))
			}
		}
		for i, r := range records {
			records[i].fields = append(r.fields, make([]string, width-len(r.fields))...)
		}
		tables = append(tables, records)
		return nil
	})
	return tables, err
}

// queriedTable reads a file through one of DuckDB's functions. Its rows are numbered from 1.
func queriedTable(ctx context.Context, function string, f file) ([][]record, error) {
	db, err := duck.Open(ctx, duck.Memory, false)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	from := fmt.Sprintf("%s(%s, hive_partitioning = false)", function, duck.Quote(globCharacter().ReplaceAllString(f.disk, "[$0]")))
	var records []record
	err = db.Transact(ctx, func(tx *duck.Tx) error {
		if duck.One[int](tx, "SELECT count(*) FROM "+from) > maxFigures {
			return fmt.Errorf("the table has more than the limit of %d rows", maxFigures)
		}
		names := duck.Column[string](tx, "SELECT column_name FROM (DESCRIBE FROM "+from+")")
		fields, into := make([]string, len(names)), make([]any, len(names))
		for i := range fields {
			into[i] = &fields[i]
		}
		records = []record{{fields: names}}
		tx.Each("SELECT coalesce(COLUMNS(*)::VARCHAR, '') FROM "+from, nil, into, func() {
			records = append(records, record{line: len(records), fields: slices.Clone(fields)})
		})
		return nil
	})
	return [][]record{records}, err
}
