package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
	"srmlab/query"
)

// expecting sets cells of one oracle, and makes the oracle if need be.
func expecting(name string, cells []cube.Expectation, changed *int) change {
	return func(tx *cube.Tx) (change, error) {
		if err := checkName("an oracle's name", name); err != nil {
			return nil, err
		}
		added := tx.AddOracle(name)
		previous := tx.Expect(cells)
		*changed = len(previous)
		switch {
		case added:
			return removing(name), nil
		case len(previous) > 0:
			return expecting(name, previous, new(int)), nil
		}
		return nil, nil
	}
}

func removing(name string) change {
	return func(tx *cube.Tx) (change, error) {
		if names := tx.Oracles(); !slices.Contains(names, name) {
			return nil, unknown("oracle", name, names)
		}
		return expecting(name, tx.RemoveOracle(name), new(int)), nil
	}
}

// NewOracle makes an empty oracle.
func (s *Session) NewOracle(ctx context.Context, name string) error {
	return s.apply(ctx, "new oracle "+name, func(tx *cube.Tx) (change, error) {
		if slices.Contains(tx.Oracles(), name) {
			return nil, fmt.Errorf("there is already an oracle %s", name)
		}
		return expecting(name, nil, new(int))(tx)
	})
}

// RemoveOracle deletes an oracle in every abstraction, or empties the default one.
func (s *Session) RemoveOracle(ctx context.Context, name string) error {
	return s.apply(ctx, "removal of oracle "+name, removing(name))
}

// fill sets the cells that find returns in the scope's oracle, and counts those that changed.
func (s *Session) fill(ctx context.Context, sc Scope, what string, find func(*cube.Tx, Scope) ([]cube.Expectation, error)) (changed int, err error) {
	name := sc.oracle()
	sc.Oracle = ""
	err = s.apply(ctx, what+" "+name, func(tx *cube.Tx) (change, error) {
		cells, err := find(tx, sc)
		if err != nil {
			return nil, err
		}
		for i := range cells {
			cells[i].Oracle = name
		}
		return expecting(name, cells, &changed)(tx)
	})
	return changed, err
}

// ExpectRequest sets one cell of the scope's oracle.
type ExpectRequest struct {
	Scope
	Test string
	// Row counts from 1, and is the test's last if zero.
	Row int
	// Value is as the user typed it. Empty text takes the expectation away.
	Value string
}

// Expect sets one cell of an oracle, and makes the oracle if need be.
func (s *Session) Expect(ctx context.Context, req ExpectRequest) (changed int, err error) {
	return s.fill(ctx, req.Scope, "edit of", func(tx *cube.Tx, sc Scope) ([]cube.Expectation, error) {
		m, err := s.matrix(tx, sc)
		if err != nil {
			return nil, err
		}
		cell, err := expectation(m, req.Test, req.Row, req.Value)
		return []cube.Expectation{cell}, err
	})
}

func expectation(m *query.Matrix, name string, row int, text string) (cube.Expectation, error) {
	test, err := findTest(m, name)
	if err != nil {
		return cube.Expectation{}, err
	}
	t := m.Tests[test]
	if row = cmp.Or(row, len(t.Calls)); row < 1 || row > len(t.Calls) {
		return cube.Expectation{}, fmt.Errorf("the test %s has no row %d; it has %d", t.Name, row, len(t.Calls))
	}
	operation, _, _ := strings.Cut(t.Calls[row-1], "(")
	declared, _ := m.Interface().Lookup(operation[strings.LastIndex(operation, ".")+1:], -1)
	output, err := sheet.ParseExpected(text, declared.Result)
	return cube.Expectation{Abstraction: m.ID, Test: t.ID, Row: row, Output: output}, err
}

// ImportOracle sets the cells that a CSV file lists.
func (s *Session) ImportOracle(ctx context.Context, sc Scope, path string) (changed int, err error) {
	rows, err := format.ReadOracle(path)
	if err != nil {
		return 0, err
	}
	return s.fill(ctx, sc, "import into", func(tx *cube.Tx, sc Scope) (cells []cube.Expectation, err error) {
		matrices := map[string]*query.Matrix{}
		for _, row := range rows {
			name := cmp.Or(row.Abstraction, sc.Abstraction)
			if matrices[name] == nil {
				matrices[name], err = s.matrix(tx, Scope{Abstraction: name})
			}
			var cell cube.Expectation
			if err == nil {
				cell, err = expectation(matrices[name], row.Test, row.Row, row.Value)
			}
			if err != nil {
				return nil, fmt.Errorf("%s: line %d: %w", path, row.Line, err)
			}
			cells = append(cells, cell)
		}
		return cells, nil
	})
}

// answers returns a cell for each row that has an answer.
func answers(m *query.Matrix, answer func(row int) *value.Output) (cells []cube.Expectation) {
	for i, row := range m.Rows {
		if output := answer(i); output != nil {
			cells = append(cells, cube.Expectation{Abstraction: m.ID, Test: m.Tests[row.Test].ID, Row: row.Number, Output: output})
		}
	}
	return cells
}

// OracleFromSystem expects what a system or cluster did, in each abstraction that has it.
func (s *Session) OracleFromSystem(ctx context.Context, sc Scope, name string) (changed int, err error) {
	return s.fill(ctx, sc, "filling of", func(tx *cube.Tx, sc Scope) (cells []cube.Expectation, err error) {
		all, err := s.matrices(tx, sc)
		if err != nil {
			return nil, err
		}
		absent := errors.New(name + " returned nothing that could be expected; has it run?")
		for _, m := range all {
			if systems, err := findSystems(m, name); err == nil {
				cells = append(cells, answers(m, func(row int) *value.Output { return m.Answer(row, systems[0]) })...)
			} else {
				absent = err
			}
		}
		if cells == nil {
			return nil, absent
		}
		return cells, nil
	})
}

// OracleByVote expects the commonest answer on each row, and leaves ties as they are.
func (s *Session) OracleByVote(ctx context.Context, sc Scope) (changed int, err error) {
	return s.fill(ctx, sc, "vote for", func(tx *cube.Tx, sc Scope) (cells []cube.Expectation, err error) {
		all, err := s.matrices(tx, sc)
		for _, m := range all {
			cells = append(cells, answers(m, m.Majority)...)
		}
		return cells, err
	})
}
