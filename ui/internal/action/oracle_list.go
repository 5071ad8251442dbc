package action

import (
	"context"

	"srmlab/query"
)

// Expectations lists a row for each cell of the scope's oracle, in the form that ImportOracle reads.
func (s *Session) Expectations(ctx context.Context, sc Scope) (Table, error) {
	return s.list(ctx, sc, []string{"abstraction", "test", "row", "call", "value"}, func(t *Table, m *query.Matrix, o *query.Oracle) {
		for i, row := range m.Rows {
			if o.Expected[i] != nil && o.Expected[i].Observed() {
				t.add(m.Name, m.Tests[row.Test].Name, row.Number, row.Call, o.Expected[i].String())
			}
		}
	})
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
