package tui

import (
	"context"
	"slices"
	"strings"

	"srmlab/query"
	"srmlab/ui/internal/action"
)

// compareBindings go further in a diff of columns: to the whole diff of its values, and of its sources.
func (s *matrixScreen) compareBindings() []binding {
	if s.level == comparison {
		return []binding{
			{"=", "values", "open the diff of this row's values, or of the marked columns", s.diffValues},
			{"X", either(s.comparesSources(), "sources", ""), "open the diff of the sources", s.diffSources},
		}
	}
	return []binding{
		{"=", either(len(s.m.Clusters) > 1, "why differ", ""), "show why this column and C1 differ, or the marked columns", s.compare},
		{"X", "", "diff against an oracle, repetition, environment or cube", func() {
			s.offer("Diff", append(s.oracleDiffs(), s.runChoices([]*query.Matrix{s.m}, s.currentScope)...)...)
		}},
	}
}

func (s *matrixScreen) currentScope() action.Scope { return s.scope(s.matrix(s.name)) }

// argument names a column for a request, in a way that outlives a change of the clusters.
func (s *matrixScreen) argument(c query.Column) string {
	if c.Oracle != nil {
		return action.OraclePrefix + c.Oracle.Name
	}
	return s.m.Systems[c.System].Name
}

// oracleDiffs compare the cursor's column with each other oracle that expects something.
func (s *matrixScreen) oracleDiffs() (choices []binding) {
	_, c := s.at()
	own, name := query.Column{Oracle: c.oracle}, ""
	switch {
	case c.oracle != nil:
		name = c.oracle.Name
	case c.systems != nil:
		own.System, name = c.systems[0], s.columnName(c)
	default:
		return nil
	}
	for _, o := range s.m.Oracles {
		if o.Cells == 0 || o == c.oracle {
			continue
		}
		columns := [2]string{s.argument(query.Column{Oracle: o}), s.argument(own)}
		choices = append(choices, binding{digit(len(choices)), "", "the oracle " + o.Name + " and " + name, func() {
			s.openDifferences(o.Name+" vs "+name, func(filter action.DiffFilter) (action.Flags, func(context.Context) (action.Differences, error)) {
				req := action.ColumnsRequest{Scope: s.currentScope(), DiffFilter: filter, Columns: columns}
				return req.Flags(), func(ctx context.Context) (action.Differences, error) { return s.session.DiffColumns(ctx, req) }
			})
		}})
	}
	return choices
}

func (s *matrixScreen) diffValues() {
	switch row, _, columns, ok := s.pairedValues(); {
	case len(s.marked) > 0:
		s.compare()
	case !ok:
		s.tell("there is no row with two columns to compare")
	default:
		d := action.DifferenceAt(s.m, row, columns)
		req := action.ColumnsRequest{Scope: s.scope(s.m), DiffFilter: action.DiffFilter{Test: d.Test, Row: d.Row}}
		all := action.Differences{Rule: s.m.Rule}
		for side, c := range columns {
			req.Columns[side], all.Names[side] = s.argument(c), action.ColumnName(s.m, c)
		}
		s.openValues(all, d, req.Flags())
	}
}

func (s *matrixScreen) diffSources() {
	pair, ok := s.pairedSystems()
	if !ok {
		s.tell("there is one column left, and so nothing to compare")
		return
	}
	req := action.ColumnsRequest{Scope: s.scope(s.m)}
	for side, system := range pair {
		req.Columns[side] = s.m.Systems[system].Name
	}
	s.awaitSources(req.Flags(), func(ctx context.Context) (action.SourceDiff, error) { return s.session.DiffSources(ctx, req) })
}

func (s *matrixScreen) compare() {
	_, cursor := s.at()
	chosen := slices.DeleteFunc(slices.Clone(s.columns), func(c column) bool { return !s.holds(c, s.marked) })
	if len(chosen) < 2 && cursor.systems != nil && !s.holds(cursor, s.marked) {
		chosen = append(chosen, cursor)
	}
	for _, cluster := range s.m.Clusters {
		if len(chosen) == 0 || len(chosen) == 1 && s.m.ClusterOf(chosen[0].systems[0]) != cluster.Number {
			if chosen = append(chosen, column{systems: cluster.Systems}); !s.folded {
				chosen[len(chosen)-1].systems = cluster.Systems[:1]
			}
		}
	}
	if len(s.m.Clusters) == 0 {
		s.tell("nothing has run yet, so nothing differs; %s runs what is missing", s.keyFor("r"))
		return
	}
	if len(chosen) < 2 {
		s.tell("all systems behave alike so far; a adds a test that may tell them apart")
		return
	}
	slices.SortStableFunc(chosen, func(a, b column) int { return s.m.ClusterOf(a.systems[0]) - s.m.ClusterOf(b.systems[0]) })
	names := make([]string, len(chosen))
	for i, c := range chosen {
		names[i] = s.columnName(c)
	}
	s.reshape(func() { clear(s.marked) })
	s.drill(comparison, strings.Join(names, " vs "), chosen...)
	// Start on a call that differs, rather than on one that sets up its state.
	if next, ok := s.top().(*matrixScreen); ok {
		for y, _ := next.cursor(); y+1 < len(next.rows) && next.context[next.rows[y]]; y++ {
			next.grid.Move(1, 0)
		}
	}
}
