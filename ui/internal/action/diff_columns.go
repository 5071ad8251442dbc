package action

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"srmlab/cube"
	"srmlab/cube/value"
	"srmlab/query"
)

// ColumnsRequest compares two columns of one matrix.
type ColumnsRequest struct {
	Scope
	DiffFilter
	// Columns are systems, clusters such as C2, or oracles, with OraclePrefix if a system has the same name.
	Columns [2]string
}

// OraclePrefix marks a column's name as an oracle's.
const OraclePrefix = "oracle:"

// Flags returns the arguments with which the diff command makes the comparison.
func (req ColumnsRequest) Flags() Flags {
	return slices.Concat(req.Columns[:], req.Scope.Flags(), req.DiffFilter.Flags())
}

func findColumn(m *query.Matrix, name string) (query.Column, error) {
	systems, err := findSystems(m, name)
	if err == nil {
		return query.Column{System: systems[0]}, nil
	}
	if o := cmp.Or(m.Oracle(name), m.Oracle(strings.TrimPrefix(name, OraclePrefix))); o != nil {
		return query.Column{Oracle: o}, nil
	}
	var oracles []string
	for _, o := range m.Oracles {
		oracles = append(oracles, o.Name)
	}
	return query.Column{}, fmt.Errorf("%w; and the oracles %s", err, some(oracles))
}

// columns finds the matrix and the columns of a request.
func (s *Session) columns(ctx context.Context, req ColumnsRequest) (m *query.Matrix, columns [2]query.Column, err error) {
	m, err = s.Matrix(ctx, req.Scope)
	for side := 0; side < 2 && err == nil; side++ {
		columns[side], err = findColumn(m, req.Columns[side])
	}
	return m, columns, err
}

// ColumnName names a column for people.
func ColumnName(m *query.Matrix, c query.Column) string {
	switch {
	case c.Oracle != nil:
		return c.Oracle.Name
	case m.ClusterOf(c.System) > 0:
		return fmt.Sprintf("C%d · %s", m.ClusterOf(c.System), m.Systems[c.System].Label)
	}
	return m.Systems[c.System].Label
}

// DiffColumns finds the calls on which two columns differ. A cluster's first system stands for it.
func (s *Session) DiffColumns(ctx context.Context, req ColumnsRequest) (all Differences, err error) {
	m, columns, err := s.columns(ctx, req)
	if err != nil {
		return all, err
	}
	from, to := 0, len(m.Rows)
	if req.Test != "" {
		test, err := findTest(m, req.Test)
		if err != nil {
			return all, err
		}
		from, to = m.RowsOf(test)
	}
	all = Differences{Names: [2]string{ColumnName(m, columns[0]), ColumnName(m, columns[1])}, Rule: m.Rule}
	for row := from; row < to; row++ {
		compared, differ := m.Disagree(row, columns[0], columns[1])
		if !compared || req.Row > 0 && m.Rows[row].Number != req.Row {
			continue
		}
		if all.Compared++; differ {
			all.Differing++
			all.list(req.DiffFilter, func() *Difference { return DifferenceAt(m, row, columns) })
		}
	}
	return all, nil
}

// DifferenceAt holds what two columns have on a row.
func DifferenceAt(m *query.Matrix, row int, columns [2]query.Column) *Difference {
	r := m.Rows[row]
	return &Difference{
		Subject: query.OfOutput, Abstraction: m.Name, Test: m.Tests[r.Test].Name, Row: r.Number, Call: r.Call,
		Outputs: [2]value.Output{m.OutputOf(columns[0], row), m.OutputOf(columns[1], row)},
	}
}

// SourceDiff is two sources with their lines paired.
type SourceDiff struct {
	Sources [2]query.Code
	Lines   []query.Line
}

// NewSourceDiff compares two sources.
func NewSourceDiff(sources [2]query.Code) SourceDiff {
	return SourceDiff{sources, query.AlignSources(sources[0].Text, sources[1].Text)}
}

// DiffSources compares the sources of two columns.
func (s *Session) DiffSources(ctx context.Context, req ColumnsRequest) (SourceDiff, error) {
	m, columns, err := s.columns(ctx, req)
	if err != nil {
		return SourceDiff{}, err
	}
	var sources [2]query.Code
	err = s.cube.View(ctx, func(tx *cube.Tx) error {
		for side, c := range columns {
			if c.Oracle != nil {
				return fmt.Errorf("%s is an oracle, which has no source", c.Oracle.Name)
			}
			system := m.Systems[c.System]
			if system.Language == "" {
				return fmt.Errorf("%s has no source, since another tool recorded it; srmlab attach adds sources", system.Label)
			}
			sources[side] = query.Code{Name: system.Label, Language: system.Language, Text: tx.Source(system.ID)}
		}
		return nil
	})
	return NewSourceDiff(sources), err
}

// Counts returns the numbers of lines that only the first, and only the second, has.
func (d SourceDiff) Counts() (removed, added int) {
	for _, line := range d.Lines {
		if line.Changed {
			removed, added = removed+min(line.A, 1), added+min(line.B, 1)
		}
	}
	return removed, added
}

// Patch returns the diff in the unified form, which is empty for equal sources.
func (d SourceDiff) Patch() string {
	return udiff.Unified(d.Sources[0].Name, d.Sources[1].Name, d.Sources[0].Text, d.Sources[1].Text)
}

// Table lists a row a line, with its number in each source that has it.
func (d SourceDiff) Table() Table {
	t := Table{Title: d.Sources[1].Name, Columns: []string{"change", "a", "b", "line", "source"}}
	a, b := query.SourceLines(d.Sources[0].Text), query.SourceLines(d.Sources[1].Text)
	for _, line := range query.Unify(d.Lines) {
		switch {
		case !line.Changed:
			t.add("same", line.A, line.B, Whole(a[line.A-1]), d.Sources[0].Name)
		case line.A > 0:
			t.add(string(value.Removed), line.A, nil, Whole(a[line.A-1]), d.Sources[0].Name)
		default:
			t.add(string(value.Added), nil, line.B, Whole(b[line.B-1]), d.Sources[1].Name)
		}
	}
	return t
}

// SourceDiffs compares the sources that were found to differ.
func (all Differences) SourceDiffs() (diffs []SourceDiff) {
	for _, d := range all.List {
		if d.Subject == query.OfSource {
			diffs = append(diffs, NewSourceDiff(*d.Sources))
		}
	}
	return diffs
}
