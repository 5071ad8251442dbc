package action

import (
	"context"
	"fmt"

	"srmlab/query"
	"srmlab/ui/internal/show"
)

// Varying lists a row for each cell that varies over repetitions.
func (s *Session) Varying(ctx context.Context, sc Scope) (Table, error) {
	all, err := s.Matrices(ctx, sc)
	if err != nil {
		return Table{}, err
	}
	return Varying(ctx, all, sc.oracle(), 0)
}

// Varying is the session's method on matrices that were read already. With a limit, it lists no more cells than that.
func Varying(ctx context.Context, all []*query.Matrix, oracle string, limit int) (Table, error) {
	t := Table{Columns: []string{"abstraction", "label", "call", "outputs", "distinct", "passes", "runs", "test", "row", "system"}}
	cells, repeated := 0, 0
	for _, m := range all {
		if err := ctx.Err(); err != nil {
			return t, err
		}
		repeated += min(m.Repetitions-1, 1)
		m.EachVarying(func(row, system int) {
			if cells++; limit == 0 || cells <= limit {
				t.add(varyingCell(m, m.Oracle(oracle), row, system)...)
			}
		})
	}
	if t.Caption = fmt.Sprintf("%s varying, in %s with repetitions", show.Count(cells, "cell"), show.Count(repeated, "abstraction")); repeated == 0 {
		t.Caption = "nothing was run twice; srmlab run --repetitions 3 does that, as R does in the workbench"
	} else if cells > len(t.Rows) {
		t.Caption += fmt.Sprintf("; %d are not listed", cells-len(t.Rows))
	}
	return t, nil
}

func varyingCell(m *query.Matrix, o *query.Oracle, row, system int) []any {
	outputs, runs, verdicts := make([]string, m.Repetitions), 0, map[query.Verdict]int{}
	for n := range outputs {
		in := m.InRepetition(n + 1)
		if outputs[n] = in.Output(row, system).String(); in.Output(row, system).Observed() {
			runs++
		}
		verdicts[in.Check(o, row, system)]++
	}
	var passes any
	if verdicts[query.Unjudged] == 0 {
		passes = verdicts[query.Pass]
	}
	r, s := m.Rows[row], m.Systems[system]
	return []any{m.Name, s.Label, r.Call, outputs, m.Behaviours(row, system), passes, runs, m.Tests[r.Test].Name, r.Number, s.Name}
}
