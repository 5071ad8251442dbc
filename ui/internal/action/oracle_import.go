package action

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/ui/internal/show"
)

// ImportOracle sets the cells that a table lists: a listing, a review's form or one typed by hand.
func (s *Session) ImportOracle(ctx context.Context, sc Scope, path string) (changed int, err error) {
	if err := s.May("ImportOracle"); err != nil {
		return 0, err
	}
	rows, err := format.ReadOracle(path)
	if err != nil {
		return 0, err
	}
	var files []inputFile
	c := newCall("oracle import", in(sc.Abstraction), sc.oracle(), s.reading(&files, path))
	c.Files = files
	return s.importOracle(ctx, sc, path, rows, c)
}

// ImportOracleText is ImportOracle for a table in CSV.
func (s *Session) ImportOracleText(ctx context.Context, sc Scope, text string) (changed int, err error) {
	if err := s.May("ImportOracleText"); err != nil {
		return 0, err
	}
	const name = "input"
	rows, err := format.ReadOracleText(name, text)
	if err != nil {
		return 0, err
	}
	return s.importOracle(ctx, sc, name, rows, newCall("oracle import", in(sc.Abstraction), sc.oracle(), "-").given(text))
}

func (s *Session) importOracle(ctx context.Context, sc Scope, path string, rows []format.OracleRow, c call) (changed int, err error) {
	return s.fill(ctx, sc, "import into", func(tx *cube.Tx, sc Scope) (cells []cube.Expectation, err error) {
		record(tx, c)
		targets := map[string]*importTarget{}
		if slices.ContainsFunc(rows, func(row format.OracleRow) bool { return row.Abstraction != rows[0].Abstraction }) {
			// One reading of them all is far quicker than one for each.
			all, err := s.matrices(tx, Scope{})
			if err != nil {
				return nil, err
			}
			for _, m := range all {
				targets[show.Text(m.Name)] = newImportTarget(m)
			}
		}
		for _, row := range rows {
			name := cmp.Or(row.Abstraction, sc.Abstraction)
			if targets[name] == nil {
				m, err := s.matrix(tx, Scope{Abstraction: name})
				if err != nil {
					return nil, fmt.Errorf("%s: line %d: %w", path, row.Line, err)
				}
				targets[name] = newImportTarget(m)
			}
			cell, err := targets[name].cell(row, filepath.Base(path))
			if err != nil {
				return nil, fmt.Errorf("%s: line %d: %w", path, row.Line, err)
			}
			cells = append(cells, cell)
		}
		return cells, nil
	})
}

// importTarget is a matrix with what each line of a file would look up again.
type importTarget struct {
	m        *query.Matrix
	declared sheet.Interface
	// tests is by name, also as a listing escapes it.
	tests map[string]int
	// given has the lines so far, by the matrix's row.
	given map[int]givenCell
}

type givenCell struct {
	line   int
	output *value.Output
}

func newImportTarget(m *query.Matrix) *importTarget {
	target := &importTarget{m: m, declared: m.Interface(), tests: map[string]int{}, given: map[int]givenCell{}}
	for i, t := range m.Tests {
		target.tests[show.Text(t.Name)] = i
	}
	for i, t := range m.Tests {
		target.tests[t.Name] = i
	}
	return target
}

func (target *importTarget) cell(line format.OracleRow, file string) (cell cube.Expectation, err error) {
	test, known := target.tests[line.Test]
	if !known {
		if test, err = findTest(target.m, line.Test); err != nil {
			return cell, err
		}
	}
	row, err := rowOf(target.m, test, line.Row)
	if err != nil {
		return cell, err
	}
	output, err := target.output(line, row)
	if err != nil {
		return cell, err
	}
	if output != nil {
		output.Comparator = line.Comparator
	}
	if earlier, twice := target.given[row]; twice && !reflect.DeepEqual(earlier.output, output) {
		return cell, fmt.Errorf("line %d expects something else of the same row; to accept both, write them on one line, like 4 | -4", earlier.line)
	}
	target.given[row] = givenCell{line.Line, output}
	how := cube.Provenance{Method: cube.ByImport, Source: file}
	if line.Reviewed {
		how.Method = cube.ByReview
	}
	return cellAt(target.m, row, output, how), nil
}

func (target *importTarget) output(line format.OracleRow, row int) (*value.Output, error) {
	switch line.Outcome {
	case value.AsReference:
		if target.follows(line.Value, row) {
			return &value.Output{Outcome: value.AsReference}, nil
		}
	case value.Timeout, value.Crash, value.CompileError:
		if line.Value == string(line.Outcome) {
			return &value.Output{Outcome: line.Outcome}, nil
		}
	}
	var outputs []value.Output
	for i, text := range append(line.Chosen, line.Value) {
		// What srmlab wrote means the same whatever the interface declares: 4 is no string.
		if o, exact := value.ParseExact(text); exact && (line.Outcome != "" || i < len(line.Chosen)) {
			outputs = append(outputs, o)
			continue
		}
		o, err := sheet.ParseExpected(text, resultOf(target.declared, target.m.Rows[row].Call))
		if err != nil {
			return nil, err
		}
		if o != nil {
			outputs = append(outputs, *o)
		}
	}
	if outputs == nil {
		return nil, nil
	}
	o, err := value.AnyOf(outputs...)
	return &o, err
}

// follows reports whether a line that was listed from the reference still stands for it,
// which it does unless someone has typed another value there.
func (target *importTarget) follows(text string, row int) bool {
	m := target.m
	reference := m.Reference()
	return text == "" || reference >= 0 && (!m.Output(row, reference).Observed() || m.Output(row, reference).Exact() == text)
}
