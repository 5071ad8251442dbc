package action

import (
	"context"
	"fmt"
	"slices"

	"srmlab/cube"
	"srmlab/query"
)

// MatrixRequest narrows a matrix as the workbench's keys do.
type MatrixRequest struct {
	Scope
	// Tests and Systems are all of them if nil. Systems may name clusters.
	Tests, Systems []string
	// Clusters shows one column for each cluster, and Differing only the rows on which the columns differ.
	Clusters, Differing bool
}

func (req MatrixRequest) narrow(m *query.Matrix) (rows, systems []int, err error) {
	for _, name := range req.Systems {
		found, err := findSystems(m, name)
		if err != nil {
			return nil, nil, err
		}
		systems = append(systems, found...)
	}
	for system := range m.Systems {
		if req.Systems == nil {
			systems = append(systems, system)
		}
	}
	if req.Clusters {
		seen := map[int]bool{0: true}
		systems = slices.DeleteFunc(systems, func(system int) bool {
			defer func() { seen[m.ClusterOf(system)] = true }()
			return seen[m.ClusterOf(system)]
		})
		slices.SortFunc(systems, func(a, b int) int { return m.ClusterOf(a) - m.ClusterOf(b) })
	}
	tests := map[int]bool{}
	for _, name := range req.Tests {
		test, err := findTest(m, name)
		if err != nil {
			return nil, nil, err
		}
		tests[test] = true
	}
	observed := slices.DeleteFunc(slices.Clone(systems), func(system int) bool { return m.ClusterOf(system) == 0 })
	for i, row := range m.Rows {
		if (req.Tests == nil || tests[row.Test]) && (!req.Differing || m.Differs(i, observed)) {
			rows = append(rows, i)
		}
	}
	return rows, systems, nil
}

// Grids returns each abstraction's matrix as people read it.
func (s *Session) Grids(ctx context.Context, req MatrixRequest) (tables []Table, err error) {
	all, err := s.Matrices(ctx, req.Scope)
	for _, m := range all {
		rows, systems, err := req.narrow(m)
		if err != nil {
			return nil, err
		}
		o := m.Oracle(req.oracle())
		t := Table{Title: m.Name, Columns: []string{"test", "row", "call", o.Name}}
		for _, system := range systems {
			if t.Columns = append(t.Columns, m.Systems[system].Label); req.Clusters {
				t.Columns[len(t.Columns)-1] = fmt.Sprintf("C%d ×%d", m.ClusterOf(system), len(m.Clusters[m.ClusterOf(system)-1].Systems))
			}
		}
		for _, row := range rows {
			line := []any{m.Tests[m.Rows[row].Test].Name, m.Rows[row].Number, m.Rows[row].Call, o.Expected[row]}
			for _, system := range systems {
				line = append(line, m.Output(row, system))
			}
			t.add(line...)
		}
		tables = append(tables, t)
	}
	return tables, err
}

// Cells lists a row for each row of each cell, in every repetition unless the scope names one.
func (s *Session) Cells(ctx context.Context, req MatrixRequest) (t Table, err error) {
	t.Columns = []string{
		"abstraction", "test", "row", "system", "repetition", "outcome", "value", "call", "expected", "verdict", "printed", "changed",
	}
	err = s.cube.View(ctx, func(tx *cube.Tx) error {
		all, err := s.matrices(tx, req.Scope)
		for _, m := range all {
			results := tx.Results(cube.Cell{Abstraction: m.ID, Environment: m.Environment, Repetition: req.Repetition})
			for n := m.Repetition; n == m.Repetition || req.Repetition == 0 && n <= m.Repetitions; n++ {
				if err := req.addCells(&t, m.InRepetition(n), results); err != nil {
					return err
				}
			}
		}
		return err
	})
	return t, err
}

func (req MatrixRequest) addCells(t *Table, m *query.Matrix, results map[cube.Cell]*cube.Execution) error {
	rows, systems, err := req.narrow(m)
	o := m.Oracle(req.oracle())
	for _, i := range rows {
		row := m.Rows[i]
		for _, system := range systems {
			var r cube.Result
			if e := results[m.Cell(row.Test, system)]; e != nil && row.Number <= len(e.Rows) {
				r = e.Rows[row.Number-1]
			}
			var expected any
			if o.Expected[i] != nil {
				expected = o.Expected[i].String()
			}
			t.add(m.Name, m.Tests[row.Test].Name, row.Number, m.Systems[system].Name, m.Repetition, m.Output(i, system).Outcome, r.Text,
				row.Call, expected, m.Check(o, i, system), r.Printed, r.Changed)
		}
	}
	return err
}
