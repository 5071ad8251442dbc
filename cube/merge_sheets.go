package cube

import (
	"encoding/json"
	"fmt"
	"reflect"
	"unicode/utf8"

	"srmlab/cube/internal/duck"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
)

// maxLabel bounds the characters in a row's label.
const maxLabel = 300

// mergeTests returns the changes to oracles that the tests bring with them.
func (tx *Tx) mergeTests(studies []*Study, vs *versions) (changes []Expectation) {
	before := tx.storedSheets(studies)
	for _, s := range studies {
		for i := range s.Tests {
			t := &s.Tests[i]
			t.Digest = t.Sheet.Digest()
			old, exists := vs.current(s, t.Name)
			// Two tools' runs may use one name for different tests. Neither replaces the other.
			for name, n := t.Name, 2; exists && old.digest != t.Digest && t.Origin == Recorded; n++ {
				t.Name = fmt.Sprintf("%s #%d", name, n)
				old, exists = vs.current(s, t.Name)
			}
			same := before[old.id]
			if exists && old.digest == t.Digest {
				t.ID = vs.keep(s, old)
			} else {
				t.ID = vs.add(s, t.Name, t.Origin, t.Digest, tx.encode(append(sheet.Sheet{}, t.Sheet...)), tx.encode(labels(t.Sheet)))
				same = same[:commonRows(same, t.Sheet)]
				changes = append(changes, tx.inherited(old.id, t.ID, len(same))...)
			}
			own := ownExpectations(s.ID, t, same)
			if len(own) > 0 && t.ID == old.id {
				tx.sql.Exec("UPDATE srm_test SET sheet = ? WHERE id = ?", tx.encode(t.Sheet), t.ID)
			}
			changes = append(changes, own...)
		}
	}
	return changes
}

func (tx *Tx) storedSheets(studies []*Study) map[ID]sheet.Sheet {
	var abstractions []ID
	for _, s := range studies {
		if len(s.Tests) > 0 {
			abstractions = append(abstractions, s.ID)
		}
	}
	sheets := map[ID]sheet.Sheet{}
	var id ID
	var body []byte
	tx.sql.Each("SELECT id, sheet FROM srm_test WHERE "+duck.In("abstraction", abstractions), nil, []any{&id, &body}, func() {
		var s sheet.Sheet
		tx.sql.Fail(json.Unmarshal(body, &s))
		sheets[id] = s
	})
	return sheets
}

// commonRows counts the leading rows on which two sheets make the same calls.
func commonRows(a, b sheet.Sheet) (n int) {
	for n < min(len(a), len(b)) && a[n:n+1].Digest() == b[n:n+1].Digest() {
		n++
	}
	return n
}

// inherited carries the oracle cells of a test's first rows to its new version.
func (tx *Tx) inherited(from, to ID, rows int) []Expectation {
	if rows == 0 {
		return nil
	}
	cells := tx.expectations("test = ? AND step <= ?", from, rows)
	for i := range cells {
		cells[i].Test = to
	}
	return cells
}

// ownExpectations returns the sheet's expectations that differ from those it
// had before, so that an unchanged file leaves edits to the oracle alone. A
// recorded test that expects nothing takes nothing away.
func ownExpectations(abstraction ID, t *Test, before sheet.Sheet) (changes []Expectation) {
	for i := range t.Sheet {
		row := &t.Sheet[i]
		var was *value.Output
		if i < len(before) {
			was = before[i].Expected
		}
		if row.Expected == nil && t.Origin == Recorded {
			row.Expected = was
		}
		if !reflect.DeepEqual(was, row.Expected) {
			changes = append(changes, Expectation{Oracle: DefaultOracle, Abstraction: abstraction, Test: t.ID, Row: i + 1, Output: row.Expected})
		}
	}
	return changes
}

func labels(s sheet.Sheet) []string {
	calls := s.Calls()
	for i, call := range calls {
		if utf8.RuneCountInString(call) > maxLabel {
			calls[i] = fmt.Sprintf("%.*s…", maxLabel, call)
		}
	}
	return calls
}
