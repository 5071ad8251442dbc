package action

import (
	"context"
	"encoding/json"
	"slices"

	"srmlab/cube"
	"srmlab/query"
)

// Table is the result of an action that lists things. A nil value is absent.
type Table struct {
	Title string
	// Caption says what the figures are, where the columns do not.
	Caption string
	Columns []string
	Rows    [][]any
}

// Number is a figure in a Table that people read as Text, and programs as Value.
type Number struct {
	Value float64
	Text  string
	// Heat, from 0 to 1, is how strongly to colour it.
	Heat float64
}

// String returns Text.
func (n Number) String() string { return n.Text }

// MarshalJSON returns Value.
func (n Number) MarshalJSON() ([]byte, error) { return json.Marshal(n.Value) }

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
		t.add(a.Name, a.Population(), len(a.Tests), len(a.Rows), a.Telling, len(a.Clusters), a.Disagreement,
			a.Tally[query.Pass], a.Tally[query.Fail], a.Tally[query.Incomplete], a.Tally[query.Unjudged])
	}
	return t, err
}

// Systems lists a row a system.
func (s *Session) Systems(ctx context.Context, sc Scope) (Table, error) {
	all, err := s.Matrices(ctx, sc)
	return systemsTable(all, sc.oracle(), false), err
}

func systemsTable(all []*query.Matrix, oracle string, clones bool) Table {
	const afterCluster = 4
	t := Table{Columns: []string{"abstraction", "label", "sample", "cluster", "verdict", "matches", "expected", "system", "language", "tags", "user_label", "note"}}
	if clones {
		t.Columns = slices.Insert(t.Columns, afterCluster, string(query.ByClone1), string(query.ByClone2))
	}
	for _, m := range all {
		notes, o := m.Notebook(), m.Oracle(oracle)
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
			row := []any{
				m.Name, system.Label, sample, cluster, score.Verdict, score.Matches, score.Expected, system.Name, system.Language, system.Tags,
				notes.Systems[i].Label(), notes.Systems[i].Text(),
			}
			if clones {
				row = slices.Insert(row, afterCluster, cloneNumbers(m, i)...)
			}
			t.add(row...)
		}
	}
	return t
}

// Clusters lists a row a cluster.
func (s *Session) Clusters(ctx context.Context, sc Scope) (Table, error) {
	columns := []string{"abstraction", "cluster", "size", "verdict", "matches", "expected", "labels", "user_label", "note"}
	return s.list(ctx, sc, columns, func(t *Table, m *query.Matrix, o *query.Oracle) {
		notes := m.Notebook()
		for _, c := range m.Clusters {
			labels := make([]string, len(c.Systems))
			for i, system := range c.Systems {
				labels[i] = m.Systems[system].Label
			}
			score := m.ScoreOf(o, c.Systems)
			t.add(m.Name, c.Number, len(c.Systems), score.Verdict, score.Matches, score.Expected, labels,
				notes.Clusters[c.Number].Label(), notes.Clusters[c.Number].Text())
		}
	})
}
