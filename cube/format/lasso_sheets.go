package format

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/internal/duck"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
)

// lassoTest is a sheet of the file, as some of its executions define it.
type lassoTest struct {
	abstraction, name string
	executions        []string
	stimulus          string
	line, index       int
	// recorded has an entry for each row that ran, and expected for each row
	// of the oracle.
	recorded map[int]*recordedRow
	expected map[int]lassoValue
}

// recordedRow counts how the systems' records spell the cells of one row.
type recordedRow struct{ operations, targets, arguments map[string]int }

func commonest(votes map[string]int) (best string) {
	for _, text := range slices.Sorted(maps.Keys(votes)) {
		if votes[text] > votes[best] {
			best = text
		}
	}
	return best
}

// tests adds the file's tests to the studies.
func (li *lassoImport) tests() ([]*lassoTest, error) {
	all, byExecution := li.definitions()
	li.recordedRows(byExecution)
	li.oracleRows(byExecution)
	sortNaturally(all, func(t *lassoTest) string { return t.name })
	interfaces := map[string]sheet.Interface{}
	for name, study := range li.studies {
		interfaces[name] = study.Interface()
	}
	for _, t := range all {
		s, err := li.sheet(t, interfaces[t.abstraction])
		if err != nil {
			return nil, li.fault(t.line, fmt.Errorf("the sheet %s: %w", t.name, err))
		}
		study := li.studies[t.abstraction]
		t.index = len(study.Tests)
		study.Tests = append(study.Tests, cube.Test{Name: t.name, Origin: cube.Recorded, Sheet: s})
	}
	return all, li.sql.Err()
}

type testKey struct{ abstraction, name, variety string }

// definitions makes a test of each distinct stimulus of each sheet. An
// execution that defines none uses the sheet's first.
func (li *lassoImport) definitions() (all []*lassoTest, byExecution map[testKey]*lassoTest) {
	byExecution = map[testKey]*lassoTest{}
	byStimulus := map[testKey]*lassoTest{}
	var key testKey
	var stimulus string
	var line int
	li.sql.Each(`SELECT abstraction, sheet, execution, coalesce(arg_min("value", line) FILTER ("type" = 'stimulussheet'), '') AS stimulus,
			coalesce(min(line) FILTER ("type" = 'stimulussheet'), min(line)) AS "at"
		FROM lasso_place JOIN lasso_fact USING (line) JOIN lasso_value USING (spelling) GROUP BY abstraction, sheet, execution
		QUALIFY bool_or(bool_or(y >= 0 OR "type" = 'stimulussheet')) OVER (PARTITION BY abstraction, sheet)
		ORDER BY stimulus = '', "at"`, nil, []any{&key.abstraction, &key.name, &key.variety, &stimulus, &line}, func() {
		own, first := testKey{key.abstraction, key.name, stimulus}, testKey{key.abstraction, key.name, ""}
		t := byStimulus[own]
		if t == nil {
			t = &lassoTest{abstraction: key.abstraction, name: key.name, stimulus: stimulus, line: line,
				recorded: map[int]*recordedRow{}, expected: map[int]lassoValue{}}
			all, byStimulus[own] = append(all, t), t
		}
		if byStimulus[first] == nil {
			byStimulus[first] = t
		}
		t.executions, byExecution[key] = append(t.executions, key.variety), t
	})
	return all, byExecution
}

// recordedRows gathers the calls as they ran. Their cells are read only for
// sheets whose stimulus is absent or has parameters.
func (li *lassoImport) recordedRows(tests map[testKey]*lassoTest) {
	var key testKey
	var y, votes int
	var op, target, inputs string
	li.sql.Each("SELECT DISTINCT abstraction, sheet, execution, y FROM lasso_place WHERE y >= 0", nil,
		[]any{&key.abstraction, &key.name, &key.variety, &y}, func() {
			tests[key].recorded[y] = &recordedRow{map[string]int{}, map[string]int{}, map[string]int{}}
		})
	const needed = `SELECT place FROM lasso_place ANTI JOIN (
			SELECT DISTINCT abstraction, sheet FROM lasso
			WHERE "type" = 'stimulussheet' AND trim("value") <> '' AND NOT contains("value", '"?')
		) USING (abstraction, sheet)
		WHERE y >= 0 AND "type" IN ('op', 'service', 'input_value')`
	if !duck.One[bool](li.sql, "SELECT EXISTS ("+needed+")") {
		return
	}
	li.sql.Each(`SELECT abstraction, sheet, execution, y, op, target, inputs, count(*) FROM (
			SELECT abstraction, sheet, execution, y,
				coalesce(min("value") FILTER ("type" = 'op'), '') AS op, coalesce(min("value") FILTER ("type" = 'service'), '') AS target,
				to_json(coalesce(list("value" ORDER BY x) FILTER ("type" = 'input_value'), []))::VARCHAR AS inputs
			FROM lasso WHERE place IN (`+needed+`)
			GROUP BY abstraction, sheet, execution, y, action, environment, system, variant, adapter
		) GROUP BY ALL`, nil, []any{&key.abstraction, &key.name, &key.variety, &y, &op, &target, &inputs, &votes}, func() {
		tests[key].recorded[y].vote(parseSignature(op), target, inputs, votes)
	})
}

func (r *recordedRow) vote(op signature, target, inputs string, votes int) {
	var arguments []string
	_ = json.Unmarshal([]byte(inputs), &arguments) // DuckDB wrote it
	if op.takesReceiver && len(arguments) > 0 {
		arguments = arguments[1:]
	}
	for i, text := range arguments {
		arguments[i] = cmp.Or(instanceAddress(strings.TrimSpace(text)), "null")
	}
	if op.method == "" && op.class != "" {
		op.method = sheet.Create
	}
	r.operations[op.method] += votes
	r.targets[instanceAddress(target)] += votes
	r.arguments[strings.Join(arguments, "\x00")] += votes
}

// instanceAddress turns $CUT@Class@0 into A1, and leaves other text alone.
func instanceAddress(text string) string {
	var y int
	if _, err := fmt.Sscan(text[strings.LastIndex(text, "@")+1:], &y); err == nil && strings.HasPrefix(text, instancePrefix) {
		return sheet.Address(0, y+1)
	}
	return text
}

// cells returns the row as a sheet would spell it.
func (r *recordedRow) cells(abstraction string, afterCreate bool) []string {
	if r == nil {
		r = &recordedRow{}
	}
	row := []string{"", commonest(r.operations), commonest(r.targets)}
	if !sheet.IsName(row[1]) {
		row[1] = "call"
	}
	_, _, isAddress := sheet.ParseAddress(row[2])
	switch {
	case row[1] == sheet.Create && (isAddress || !sheet.IsName(row[2])):
		if row[2] = ""; sheet.IsName(abstraction) {
			row[2] = abstraction
		}
	case row[1] != sheet.Create && !isAddress && afterCreate:
		row[2] = "A1"
	case row[1] != sheet.Create && !isAddress:
		row[2] = ""
	}
	if arguments := commonest(r.arguments); arguments != "" {
		row = append(row, strings.Split(arguments, "\x00")...)
	}
	return row
}

// oracleRows reads the oracle, which older exports repeat for each system.
func (li *lassoImport) oracleRows(tests map[testKey]*lassoTest) {
	var key testKey
	var y, line int
	var v lassoValue
	li.sql.Each(`SELECT abstraction, sheet, execution, y, trim("value"), raw, kind, min(line) FROM lasso
		WHERE system = 'oracle' AND "type" = 'value' AND x <= 0 GROUP BY ALL ORDER BY min(line)`, nil,
		[]any{&key.abstraction, &key.name, &key.variety, &y, &v.value, &v.raw, &v.kind, &line}, func() {
			t := tests[key]
			switch first, seen := t.expected[y]; {
			case !seen || first.unspecified():
				t.expected[y] = v
			case !v.unspecified() && v != first:
				li.warn("%s: %s %d: the oracle of %s disagrees with an earlier %s, which is kept", li.file.shown, li.unit, line, t.name, li.unit)
			}
		})
}

func (v lassoValue) unspecified() bool {
	return v.kind == "" && (slices.Contains([]string{"", "null", "_INSTANCE_", "$*"}, v.value) || strings.HasPrefix(v.value, instancePrefix))
}

func (li *lassoImport) sheet(t *lassoTest, in sheet.Interface) (sheet.Sheet, error) {
	table, err := readJSONL(t.stimulus)
	if err != nil {
		return nil, err
	}
	if calls, err := sheet.ParseCalls(t.name); err == nil && len(sheet.Parameters(table)) > 0 {
		if bound, err := sheet.Bind(table, calls[0]); err == nil {
			table = bound
		}
	}
	s, err := sheet.Reader{Interface: in, Recorded: true}.Parse(t.completed(table))
	if err != nil {
		return nil, err
	}
	for y, v := range t.expected {
		if own := s[y].Expected; v.unspecified() {
			saysItself := own != nil && (own.Text == "null" && v.value == "null" || own.Text == value.Instance && v.value != "$*")
			if !saysItself {
				s[y].Expected = nil
			}
			continue
		}
		o, err := v.decodeExpected()
		if err != nil {
			return nil, fmt.Errorf("the oracle's row %d: %w", y+1, err)
		}
		s[y].Expected = &o
	}
	return s, nil
}

// completed fills in from the records the rows and parameters that the stimulus lacks.
func (t *lassoTest) completed(table [][]string) [][]string {
	rows := 0
	for y := range t.recorded {
		rows = max(rows, y+1)
	}
	unbound := sheet.Parameters(table)
	for y := range rows {
		cells := t.recorded[y].cells(t.abstraction, y > 0 && strings.EqualFold(record{fields: table[0]}.field(1), sheet.Create))
		if y == len(table) {
			table = append(table, cells)
		}
		for x := 3; x < min(len(cells), len(table[y])); x++ {
			if slices.Contains(unbound, table[y][x]) {
				table[y][x] = cells[x]
			}
		}
	}
	return table
}
