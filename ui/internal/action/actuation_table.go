package action

import (
	"context"

	"srmlab/cube/sheet"
	"srmlab/query"
)

// ActuationTable returns one cell of a matrix as a sheet, after what an oracle expects on each row.
func (s *Session) ActuationTable(ctx context.Context, m *query.Matrix, test, system int, oracle string) (Table, error) {
	a, err := s.Actuation(ctx, m, test, system)
	t := Table{Title: m.Tests[test].Name, Columns: []string{"row", oracle, "A", "B", "C"}}
	first, _ := m.RowsOf(test)
	for y, call := range a.Sheet {
		row := []any{y + 1, m.Oracle(oracle).Expected[first+y], a.Results[y].Output, call.Operation, call.Target.Text}
		for _, argument := range call.Arguments {
			if row = append(row, argument.Text); len(row) > len(t.Columns) {
				t.Columns = append(t.Columns, sheet.ColumnName(len(row)-3))
			}
		}
		t.add(row...)
	}
	for y, row := range t.Rows {
		t.Rows[y] = append(row, make([]any, len(t.Columns)-len(row))...)
	}
	return t, err
}
