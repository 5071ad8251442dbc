package action

import (
	"context"
	"slices"
	"time"

	"srmlab/cube"
	"srmlab/query"
)

// Expectations lists a row for each cell of the scope's oracle, in the form that ImportOracle reads.
// A cell that follows the reference has that outcome, and the reference's value if there is one.
func (s *Session) Expectations(ctx context.Context, sc Scope) (Table, error) {
	columns := []string{
		"abstraction", "test", "row", "call", "value", "method", "votes", "voters", "author", "set_at", "source", "outcome", "comparator",
	}
	return s.list(ctx, sc, columns, func(t *Table, m *query.Matrix, o *query.Oracle) {
		for i, e := range o.Stored {
			if e == nil {
				continue
			}
			var text string
			if o.Expected[i] != nil && o.Expected[i].Observed() {
				text = o.Expected[i].Exact()
			}
			var votes, voters, setAt any
			if e.Voters > 0 {
				votes, voters = e.Votes, e.Voters
			}
			if !e.SetAt.IsZero() {
				setAt = e.SetAt.Format(time.RFC3339)
			}
			t.add(m.Name, m.Tests[m.Rows[i].Test].Name, e.Row, m.Rows[i].Call, text, unlessEmpty(string(e.Method)), votes, voters,
				unlessEmpty(e.Author), setAt, unlessEmpty(e.Source), string(e.Output.Outcome), unlessEmpty(e.Output.Comparator))
		}
	})
}

func unlessEmpty(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// Oracles lists a row an oracle, with its verdicts.
func (s *Session) Oracles(ctx context.Context, sc Scope) (Table, error) {
	all, err := s.Matrices(ctx, sc)
	t := Table{Columns: []string{"oracle", "cells", "pass", "fail", "incomplete", "unjudged"}}
	if len(all) == 0 {
		return t, err
	}
	for i, oracle := range all[0].Oracles {
		cells, tally := 0, map[query.Verdict]int{}
		for _, m := range all {
			cells += m.Oracles[i].Cells
			for verdict, n := range m.Tally(m.Oracles[i]) {
				tally[verdict] += n
			}
		}
		t.add(oracle.Name, cells, tally[query.Pass], tally[query.Fail], tally[query.Incomplete], tally[query.Unjudged])
	}
	return t, nil
}

// HasOracle reports whether the cube can be read, and has an oracle of that name.
func (s *Session) HasOracle(ctx context.Context, name string) (has bool) {
	return s.cube.View(ctx, func(tx *cube.Tx) error {
		has = slices.Contains(tx.Oracles(), name)
		return nil
	}) == nil && has
}
