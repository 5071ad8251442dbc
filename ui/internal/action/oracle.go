package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
	"srmlab/query"
)

// expecting sets cells of one oracle, makes the oracle if need be, and counts the cells that changed.
func (s *Session) expecting(name string, cells []cube.Expectation, check guard, changed *int) change {
	return func(tx *cube.Tx) (change, error) {
		if err := checkName("an oracle's name", name); err != nil {
			return nil, err
		}
		added := tx.AddOracle(name)
		previous, left := tx.Expect(cells), heldInCells(cells)
		tx.Draft(effect(func() []call { return cellCalls(tx, name, cells, added) }))
		if *changed = len(previous); len(previous) > 1 {
			tx.Describe("%d cells", len(previous))
		}
		switch err := check(tx, heldInCells(previous), left); {
		case added:
			return s.removing(name, s.undoing(left)), err
		case len(previous) > 0:
			return s.expecting(name, previous, s.undoing(left), new(int)), err
		}
		return nil, nil
	}
}

func (s *Session) removing(name string, check guard) change {
	return func(tx *cube.Tx) (change, error) {
		if names := tx.Oracles(); !slices.Contains(names, name) {
			return nil, unknown("oracle", name, names)
		}
		cells := tx.RemoveOracle(name)
		record(tx, newCall("oracle remove", nil, name))
		return s.expecting(name, cells, s.undoing(nil), new(int)), check(tx, heldInCells(cells), nil)
	}
}

// NewOracle makes an empty oracle.
func (s *Session) NewOracle(ctx context.Context, name string) error {
	if err := s.May("NewOracle"); err != nil {
		return err
	}
	return s.apply(ctx, "new oracle "+name, func(tx *cube.Tx) (change, error) {
		if slices.Contains(tx.Oracles(), name) {
			return nil, fmt.Errorf("there is already an oracle %s", name)
		}
		return s.expecting(name, nil, s.guard(ctx), new(int))(tx)
	})
}

// RemoveOracle deletes an oracle in every abstraction, or empties the default one.
func (s *Session) RemoveOracle(ctx context.Context, name string) error {
	if err := s.May("RemoveOracle"); err != nil {
		return err
	}
	return s.apply(ctx, "removal of oracle "+name, s.removing(name, s.guard(ctx)))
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
		return s.expecting(name, cells, s.guard(ctx), &changed)(tx)
	})
	return changed, err
}

// cellAt returns the change of one row of a matrix.
func cellAt(m *query.Matrix, row int, output *value.Output, how cube.Provenance) cube.Expectation {
	return cube.Expectation{Abstraction: m.ID, Test: m.Tests[m.Rows[row].Test].ID, Row: m.Rows[row].Number, Output: output, Provenance: how}
}

// rowOf finds a test's row by its number, or its last for 0.
func rowOf(m *query.Matrix, test, number int) (int, error) {
	from, to := m.RowsOf(test)
	if number = cmp.Or(number, to-from); number < 1 || number > to-from {
		return 0, fmt.Errorf("the test %s has no row %d; it has %d", m.Tests[test].Name, number, to-from)
	}
	return from + number - 1, nil
}

func findRow(m *query.Matrix, name string, number int) (int, error) {
	test, err := findTest(m, name)
	if err != nil {
		return 0, err
	}
	return rowOf(m, test, number)
}

// resultOf returns the declared type of a call's result, by which typed text is read.
func resultOf(in sheet.Interface, call string) sheet.Type {
	operation, _, _ := strings.Cut(call, "(")
	declared, _ := in.Lookup(operation[strings.LastIndex(operation, ".")+1:], -1)
	return declared.Result
}

// ExpectRequest sets one cell of the scope's oracle.
type ExpectRequest struct {
	Scope
	Test string
	// Row counts from 1, and is the test's last if zero.
	Row int
	// Value is as the user typed it. Empty text takes the expectation away.
	Value, Comparator string
	// Answers, if there are any, take the place of Value, and each is accepted.
	Answers []value.Output
	// Reviewed says that the cell was settled in a review.
	Reviewed bool
}

// Expect sets one cell of an oracle, and makes the oracle if need be.
func (s *Session) Expect(ctx context.Context, req ExpectRequest) (changed int, err error) {
	if err := s.May("Expect"); err != nil {
		return 0, err
	}
	if err := value.CheckComparator(req.Comparator); err != nil {
		return 0, err
	}
	how, what := cube.Provenance{Method: cube.ByTyping}, "edit of"
	if req.Reviewed {
		how.Method, what = cube.ByReview, "answer for"
	}
	return s.fill(ctx, req.Scope, what, func(tx *cube.Tx, sc Scope) ([]cube.Expectation, error) {
		m, err := s.matrix(tx, sc)
		if err != nil {
			return nil, err
		}
		row, err := findRow(m, req.Test, req.Row)
		if err != nil {
			return nil, err
		}
		output := new(value.Output)
		if len(req.Answers) > 0 {
			*output, err = value.AnyOf(req.Answers...)
		} else {
			output, err = sheet.ParseExpected(req.Value, resultOf(m.Interface(), m.Rows[row].Call))
		}
		if output != nil {
			output.Comparator = req.Comparator
		}
		var now *value.Output
		if o := m.Oracle(req.oracle()); o != nil && o.Stored[row] != nil {
			now = o.Stored[row].Output
		}
		tx.Describe("%s in %s: %s, and was %s", m.Rows[row].Call, m.Name, expectedText(output), expectedText(now))
		req.record(tx, m, row, output)
		return []cube.Expectation{cellAt(m, row, output, how)}, err
	})
}

// record leaves answers that typing would not give again, such as 4 where a string is declared, to be spelled as a table.
func (req ExpectRequest) record(tx *cube.Tx, m *query.Matrix, row int, output *value.Output) {
	text := req.Value
	if len(req.Answers) > 0 {
		text = output.Exact()
		typed, err := sheet.ParseExpected(text, resultOf(m.Interface(), m.Rows[row].Call))
		if err != nil || typed == nil || typed.Outcome != output.Outcome || typed.Text != output.Text {
			return
		}
	}
	flags := in(m.Name).With("--test", m.Tests[m.Rows[row].Test].Name)
	if from, to := m.RowsOf(m.Rows[row].Test); to-from > 1 {
		flags = flags.number("--row", m.Rows[row].Number, 0)
	}
	record(tx, newCall("oracle set", flags.always("--value", text).With("--comparator", req.Comparator).If(req.Reviewed, "--reviewed"), req.oracle()))
}

// pinned spells a scope, with the full name of its abstraction if it has just one.
func (sc Scope) pinned(all []*query.Matrix) Flags {
	if len(all) == 1 && sc.Abstraction != "" {
		sc.Abstraction = all[0].Name
	}
	return sc.Flags()
}

// systemsIn calls fn with each matrix that has a system or cluster. It is an error if none has.
func systemsIn(all []*query.Matrix, name string, fn func(m *query.Matrix, systems []int)) (absent error) {
	found := false
	for _, m := range all {
		systems, err := findSystems(m, name)
		if err != nil {
			absent = err
			continue
		}
		fn(m, systems)
		found = true
	}
	if found {
		return nil
	}
	return absent
}

// OracleFromSystem expects what a system or cluster did, in each abstraction that has it.
func (s *Session) OracleFromSystem(ctx context.Context, sc Scope, name string) (changed int, err error) {
	if err := s.May("OracleFromSystem"); err != nil {
		return 0, err
	}
	oracle, source := sc.oracle(), name
	return s.fill(ctx, sc, "filling of", func(tx *cube.Tx, sc Scope) (cells []cube.Expectation, err error) {
		all, err := s.matrices(tx, sc)
		if err != nil {
			return nil, err
		}
		err = systemsIn(all, name, func(m *query.Matrix, systems []int) {
			how := cube.Provenance{Method: cube.BySystem, Source: m.Systems[systems[0]].Name}
			if len(all) == 1 {
				source = how.Source
			}
			for row := range m.Rows {
				if answer := m.Answer(row, systems[0]); answer != nil && !m.Rows[row].Ignored {
					cells = append(cells, cellAt(m, row, answer, how))
				}
			}
		})
		if err == nil && cells == nil {
			err = errors.New(name + " returned nothing that could be expected; has it run?")
		}
		record(tx, newCall("oracle from-system", sc.pinned(all).With("--system", source), oracle))
		return cells, err
	})
}

// OracleFromTests expects what the tests' own sheets do, and leaves the other rows as they are.
func (s *Session) OracleFromTests(ctx context.Context, sc Scope) (changed int, err error) {
	if err := s.May("OracleFromTests"); err != nil {
		return 0, err
	}
	oracle := sc.oracle()
	return s.fill(ctx, sc, "filling of", func(tx *cube.Tx, sc Scope) ([]cube.Expectation, error) {
		all, err := s.matrices(tx, sc)
		if err != nil {
			return nil, err
		}
		var abstractions []cube.ID
		tests := map[cube.ID]bool{}
		for _, m := range all {
			abstractions = append(abstractions, m.ID)
			for _, t := range m.Tests {
				tests[t.ID] = true
			}
		}
		cells := slices.DeleteFunc(tx.SheetExpectations(abstractions), func(e cube.Expectation) bool { return !tests[e.Test] })
		if len(cells) == 0 {
			return nil, errors.New("these tests expect nothing themselves; fill the oracle from a system, or by vote")
		}
		record(tx, newCall("oracle from-tests", Scope{Abstraction: sc.Abstraction, Tests: sc.Tests, Only: sc.Only}.pinned(all), oracle))
		return cells, nil
	})
}
