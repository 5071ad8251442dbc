package action

import (
	"context"
	"fmt"

	"srmlab/cube"
	"srmlab/query"
)

// Table is the result of an action that lists things. A nil value is absent.
type Table struct {
	Title   string
	Columns []string
	Rows    [][]any
}

func (t *Table) add(row ...any) { t.Rows = append(t.Rows, row) }

func (s *Session) list(ctx context.Context, sc Scope, columns []string, rows func(*Table, *query.Matrix, *query.Oracle)) (Table, error) {
	all, err := s.Matrices(ctx, sc)
	t := Table{Columns: columns}
	for _, m := range all {
		rows(&t, m, m.Oracle(sc.oracle()))
	}
	return t, err
}

// Abstractions lists a row an abstraction, the most disputed first.
func (s *Session) Abstractions(ctx context.Context, sc Scope) (Table, error) {
	all, err := s.Matrices(ctx, sc)
	t := Table{Columns: []string{
		"abstraction", "systems", "tests", "rows", "telling_rows", "clusters", "disagreement", "pass", "fail", "incomplete", "unjudged",
	}}
	for _, a := range query.Overview(all, sc.oracle()) {
		t.add(a.Name, a.Observed(), len(a.Tests), len(a.Rows), a.Telling, len(a.Clusters), a.Disagreement,
			a.Tally[query.Pass], a.Tally[query.Fail], a.Tally[query.Incomplete], a.Tally[query.Unjudged])
	}
	return t, err
}

// Systems lists a row a system.
func (s *Session) Systems(ctx context.Context, sc Scope) (Table, error) {
	columns := []string{"abstraction", "label", "sample", "cluster", "verdict", "matches", "expected", "system", "language", "tags"}
	return s.list(ctx, sc, columns, func(t *Table, m *query.Matrix, o *query.Oracle) {
		for i, system := range m.Systems {
			var cluster any
			if m.ClusterOf(i) > 0 {
				cluster = m.ClusterOf(i)
			}
			var sample any
			if system.Sample != cube.NoSample {
				sample = system.Sample
			}
			score := m.Score(o, i)
			t.add(m.Name, system.Label, sample, cluster, score.Verdict, score.Matches, score.Expected, system.Name, system.Language, system.Tags)
		}
	})
}

// Clusters lists a row a cluster.
func (s *Session) Clusters(ctx context.Context, sc Scope) (Table, error) {
	columns := []string{"abstraction", "cluster", "size", "verdict", "matches", "expected", "labels"}
	return s.list(ctx, sc, columns, func(t *Table, m *query.Matrix, o *query.Oracle) {
		for _, c := range m.Clusters {
			labels := make([]string, len(c.Systems))
			for i, system := range c.Systems {
				labels[i] = m.Systems[system].Label
			}
			score := m.Score(o, c.Systems[0])
			t.add(m.Name, c.Number, len(c.Systems), score.Verdict, score.Matches, score.Expected, labels)
		}
	})
}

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

// PivotRequest folds the scope onto two dimensions.
type PivotRequest struct {
	Scope
	query.View
	Measure query.Measure
}

// Pivot returns the pivot as a grid, or, if long is set, as a row for each of its cells.
func (s *Session) Pivot(ctx context.Context, req PivotRequest, long bool) (Table, error) {
	if req.View.Oracle = req.oracle(); req.Repetition > 0 {
		req.Where[query.ByRepetition] = fmt.Sprint(req.Repetition)
	}
	read := s.Matrices
	if req.Environment == "" && (req.Rows == query.ByEnvironment || req.Columns == query.ByEnvironment) {
		read = s.Everywhere
	}
	all, err := read(ctx, req.Scope)
	p := query.Fold(all, req.View)
	t := Table{Columns: []string{string(req.Rows), string(req.Columns), "value", "cells", "judged", "passed"}}
	if !long {
		t.Columns = t.Columns[:1]
		for _, column := range p.Columns {
			t.Columns = append(t.Columns, column.Label)
		}
	}
	for y, row := range p.Rows {
		line := []any{row.Label}
		for x, column := range p.Columns {
			if g := p.At(y, x); !long {
				line = append(line, g.Text(req.Measure))
			} else if g != nil {
				t.add(row.Name, column.Name, g.Text(req.Measure), g.Cells, g.Judged, g.Passed)
			}
		}
		if !long {
			t.add(line...)
		}
	}
	return t, err
}
