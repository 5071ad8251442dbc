package format

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// OracleRow is a line of an oracle's CSV file.
type OracleRow struct {
	Line int
	// Abstraction may be empty, and Row may be 0 for the test's last.
	Abstraction, Test string
	Row               int
	Value             string
}

// ReadOracle reads a table with the columns test and value, and optionally
// abstraction and row.
func ReadOracle(path string) (rows []OracleRow, err error) {
	f, err := onDisk(path)
	if err != nil {
		return nil, err
	}
	var records []record
	err = f.with(func(in input) (err error) {
		records, err = readRecords(in)
		return f.fault(err)
	})
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(records, func(r record) bool { return r.column("test") >= 0 && r.column("value", "expected") >= 0 })
	if at < 0 {
		return nil, f.fault(errors.New("there is no header with the columns test and value"))
	}
	for _, r := range records[at+1:] {
		get := func(names ...string) string { return unguard(r.field(records[at].column(names...))) }
		row := OracleRow{Line: r.line, Abstraction: get("abstraction"), Test: get("test"), Value: get("value", "expected")}
		if text := get("row"); text != "" {
			n, err := strconv.ParseFloat(text, 32)
			if row.Row = int(n); err != nil || n < 1 || float64(row.Row) != n {
				return nil, f.fault(fmt.Errorf("line %d: the row is %q, not a whole number from 1", r.line, text))
			}
		}
		rows = append(rows, row)
	}
	return rows, nil
}
