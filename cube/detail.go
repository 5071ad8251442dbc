package cube

import (
	"strings"

	"encoding/json"

	"srmlab/cube/internal/duck"
	"srmlab/cube/sheet"
)

// Sheet returns a test's sheet.
func (tx *Tx) Sheet(test ID) (s sheet.Sheet) {
	for _, body := range duck.Column[[]byte](tx.sql, "SELECT sheet FROM srm_test WHERE id = ?", test) {
		tx.sql.Fail(json.Unmarshal(body, &s))
	}
	return s
}

// Sheets returns the sheets of an abstraction's tests, by their ids.
func (tx *Tx) Sheets(abstraction ID) map[ID]sheet.Sheet {
	all := map[ID]sheet.Sheet{}
	var id ID
	var body []byte
	tx.sql.Each("SELECT id, sheet FROM srm_test WHERE NOT retired AND abstraction = ?", []any{abstraction}, []any{&id, &body}, func() {
		var s sheet.Sheet
		tx.sql.Fail(json.Unmarshal(body, &s))
		all[id] = s
	})
	return all
}

// Sources returns the sources of the given systems, by their digests.
func (tx *Tx) Sources(systems ...ID) map[string]string {
	sources := map[string]string{}
	var key, text string
	tx.sql.Each("SELECT digest, text FROM srm_source WHERE digest IN (SELECT digest FROM srm_system WHERE "+duck.In("id", systems)+")",
		nil, []any{&key, &text}, func() { sources[key] = text })
	return sources
}

// Completions returns the texts that the given systems' sources were made from.
func (tx *Tx) Completions(systems ...ID) map[ID]string {
	completions := map[ID]string{}
	var id ID
	var text string
	tx.sql.Each("SELECT id, text FROM srm_system s JOIN srm_source c ON c.digest = s.completion WHERE "+duck.In("id", systems),
		nil, []any{&id, &text}, func() { completions[id] = text })
	return completions
}

// resultColumns are scanned into resultFields, from observations o and outputs v.
const resultColumns = "v.outcome, v.text, coalesce(printed, ''), coalesce(changed, ''), coalesce(nanoseconds, 0), coalesce(peak_kb, 0)"

func (r *Result) resultFields() []any {
	return []any{&r.Outcome, &r.Text, &r.Printed, &r.Changed, &r.Time, &r.PeakKB}
}

// Results returns what was observed in one environment of an abstraction. A
// test, system or repetition that is set in the cell narrows the search. Rows
// that were not observed have no outcome.
func (tx *Tx) Results(in Cell) map[Cell]*Execution {
	all := map[Cell]*Execution{}
	setups := tx.setups()
	at := in
	var row int
	var setup ID
	var r Result
	tx.sql.Each("SELECT test, system, repetition, step, setup, "+resultColumns+`
		FROM srm_observation o JOIN srm_output v ON v.id = o.output
		WHERE NOT stale AND abstraction = ? AND environment = ? AND ? IN (0, test) AND ? IN (0, system) AND ? IN (0, repetition)`,
		[]any{in.Abstraction, in.Environment, in.Test, in.System, in.Repetition},
		append([]any{&at.Test, &at.System, &at.Repetition, &row, &setup}, r.resultFields()...), func() {
			if all[at] == nil {
				all[at] = &Execution{Cell: at, Setup: setups[setup]}
			}
			all[at].Rows = placed(all[at].Rows, row, r)
		})
	return all
}

// placed returns rows, grown if need be, with r as row number row.
func placed(rows []Result, row int, r Result) []Result {
	for len(rows) < row {
		rows = append(rows, Result{})
	}
	rows[row-1] = r
	return rows
}

// Identity is all that decides a cell's results.
type Identity struct {
	System, Test string // digests
	Setup        Setup
	Repetition   int
}

// Known returns the results of every cell, stale ones too, that was ever
// executed with a source of one of the given digests.
func (tx *Tx) Known(digests []string) map[Identity][]Result {
	known := map[Identity][]Result{}
	setups := tx.setups()
	var id Identity
	var row int
	var setup ID
	var r Result
	tx.sql.Each("SELECT s.digest, t.digest, repetition, step, setup, "+resultColumns+`
		FROM srm_observation o JOIN srm_output v ON v.id = o.output
		JOIN srm_system s ON s.id = o.system JOIN srm_test t ON t.id = o.test
		WHERE s.digest IN (SELECT unnest(string_split(?, ' ')))`, []any{strings.Join(digests, " ")},
		append([]any{&id.System, &id.Test, &id.Repetition, &row, &setup}, r.resultFields()...), func() {
			id.Setup = setups[setup]
			known[id] = placed(known[id], row, r)
		})
	return known
}

// Record is something that another tool noted about a system: a measurement,
// or the signature that an operation resolved to.
type Record struct {
	Sheet, Type, Value string
}

// Records returns the distinct signatures, of type "op", and the measurements
// of the cell's system.
func (tx *Tx) Records(of Cell) (all []Record) {
	var r Record
	tx.sql.Each(`SELECT if(type = 'op', '', sheet), type, coalesce(value, '') FROM srm_record
		WHERE abstraction = ? AND environment = ? AND system = ? AND type NOT IN ('service', 'input_value', ?, ?)
		GROUP BY 1, 2, 3 ORDER BY type <> 'op', min(y), 1, 2, 3`, []any{of.Abstraction, of.Environment, of.System, reachedGoals, missedGoals},
		[]any{&r.Sheet, &r.Type, &r.Value}, func() { all = append(all, r) })
	return all
}
