package format

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"

	"srmlab/cube/value"
)

// OracleRow is a line of an oracle's table.
type OracleRow struct {
	Line int
	// Abstraction may be empty, and Row may be 0 for the test's last.
	Abstraction, Test string
	Row               int
	Value, Comparator string
	// Outcome is set in a listing of an oracle, whose values are spelled exactly.
	Outcome value.Outcome
	// Reviewed is set in a review's form, and Chosen has the answers that were picked there by number.
	Reviewed bool
	Chosen   []string
}

var valueHeaders = []string{"value", "expected"}

// ReadOracle reads a table with the columns test and value, and optionally abstraction,
// row, comparator and outcome. With a column choice it is a review's form, whose blank rows are left out.
func ReadOracle(path string) (rows []OracleRow, err error) {
	f, err := onDisk(path)
	if err != nil {
		return nil, err
	}
	return readOracle(f)
}

// ReadOracleText is ReadOracle for CSV, which errors call by a name.
func ReadOracleText(name, text string) ([]OracleRow, error) {
	return readOracle(file{fsys: fstest.MapFS{name: {Data: []byte(text)}}, name: name, shown: name})
}

func readOracle(f file) (rows []OracleRow, err error) {
	var records []record
	err = f.with(func(in input) (err error) {
		records, err = oracleRecords(f, in)
		return f.fault(err)
	})
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(records, isOracleHeader)
	if at < 0 {
		return nil, f.fault(errors.New("there is no header with the columns test and value"))
	}
	header := records[at]
	for _, r := range records[at+1:] {
		if isOracleHeader(r) && r.column("test") == header.column("test") {
			continue // two listings, one after the other
		}
		row, err := oracleRow(header, r)
		if err != nil {
			return nil, f.fault(fmt.Errorf("line %d: %w", r.line, err))
		}
		if !row.Reviewed || row.Value != "" || row.Chosen != nil {
			rows = append(rows, row)
		}
	}
	return rows, nil
}

func isOracleHeader(r record) bool { return r.column("test") >= 0 && r.column(valueHeaders...) >= 0 }

// oracleRecords reads delimited text, or the first worksheet that has an oracle's header.
func oracleRecords(f file, in input) ([]record, error) {
	if f.extension() != ".xlsx" {
		return readRecords(in)
	}
	data, err := readAll(in)
	if err != nil {
		return nil, err
	}
	worksheets, err := readWorkbook(data)
	for _, w := range worksheets {
		if slices.ContainsFunc(w.records, isOracleHeader) {
			return w.records, nil
		}
	}
	return nil, err
}

func oracleRow(header, r record) (row OracleRow, err error) {
	get := func(names ...string) string { return unguard(r.field(header.column(names...))) }
	row = OracleRow{
		Line: r.line, Abstraction: get("abstraction"), Test: get("test"), Value: get(valueHeaders...), Comparator: get("comparator"),
		Outcome: value.Outcome(strings.ToLower(get("outcome"))), Reviewed: header.column("choice") >= 0,
	}
	for i := len(header.fields); i < len(r.fields); i++ {
		if r.field(i) != "" {
			return row, errors.New("there are more fields than the header has; a call or a value with a comma goes in double quotes")
		}
	}
	if text := get("row"); text != "" {
		if row.Row = ordinal(text); row.Row == 0 {
			return row, fmt.Errorf("the row is %q, not a whole number from 1", text)
		}
	}
	for text := range strings.FieldsFuncSeq(get("choice"), func(r rune) bool { return strings.ContainsRune("|,;+ ", r) }) {
		answer := get("answer_" + strconv.Itoa(ordinal(text)))
		if answer == "" {
			return row, fmt.Errorf("the choice %.40q is not the number of an answer on this line; write it like 1 or 1 | 2, and any other value under value", text)
		}
		row.Chosen = append(row.Chosen, answer)
	}
	return row, value.CheckComparator(row.Comparator)
}

// ordinal reads a whole number from 1, which a spreadsheet may have given decimals, or returns 0.
func ordinal(text string) int {
	n, err := strconv.ParseFloat(text, 32)
	if err != nil || !(n >= 1 && n < 1<<30) || float64(int(n)) != n {
		return 0
	}
	return int(n)
}
