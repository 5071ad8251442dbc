package query

import (
	"srmlab/cube/value"
)

// Column is an oracle or, if that is nil, a system.
type Column struct {
	Oracle *Oracle
	System int
}

// OutputOf returns what a column did or expects on a row. An oracle that expects nothing is missing there.
func (m *Matrix) OutputOf(c Column, row int) value.Output {
	switch {
	case c.Oracle == nil:
		return m.Output(row, c.System)
	case c.Oracle.Expected[row] == nil:
		return value.Output{Outcome: value.Missing}
	}
	return *c.Oracle.Expected[row]
}

// Disagree reports whether two columns can be compared on a row, and whether they
// differ there: two systems as clusters do, and a system and an oracle as a verdict does.
func (m *Matrix) Disagree(row int, a, b Column) (compared, differ bool) {
	if a.Oracle == nil {
		a, b = b, a
	}
	switch x, y := m.OutputOf(a, row), m.OutputOf(b, row); {
	case m.Rows[row].Ignored:
		return false, false
	case a.Oracle == nil:
		return true, !m.Same(row, a.System, b.System)
	case !x.Observed() || !y.Observed():
		return false, false
	case b.Oracle == nil:
		return true, m.Check(a.Oracle, row, b.System) == Fail
	default:
		return true, !m.Rule.Alike(x, y)
	}
}
