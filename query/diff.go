package query

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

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

// EachVarying calls fn for each cell that varies over repetitions, system by system.
func (m *Matrix) EachVarying(fn func(row, system int)) {
	for system := range m.Systems {
		if !m.Flaky(system) {
			continue
		}
		for row := range m.Rows {
			if m.Varies(row, system) {
				fn(row, system)
			}
		}
	}
}

// Behaviours counts the different things that a system did on a row, over all repetitions.
func (m *Matrix) Behaviours(row, system int) int {
	seen := map[int32]bool{}
	for _, cells := range m.cells {
		if class := m.classes[cells[system*len(m.Rows)+row]]; class > skipped {
			seen[class] = true
		}
	}
	return len(seen)
}

// Code is a system's source.
type Code struct{ Name, Language, Text string }

// Line is a line of two sources side by side, by its number in each, from 1, or 0 where one has none.
type Line struct {
	A, B    int
	Changed bool
}

// SourceLines splits a source, whatever its line ends.
func SourceLines(source string) []string {
	if source == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(strings.ReplaceAll(source, "\r\n", "\n"), "\n"), "\n")
}

// AlignSources pairs the lines of two sources.
func AlignSources(a, b string) (lines []Line) {
	x, y := SourceLines(a), SourceLines(b)
	i, j := 0, 0
	for _, h := range append(lcs.DiffLines(x, y), lcs.Diff{Start: len(x), End: len(x)}) {
		for ; i < h.Start; i, j = i+1, j+1 {
			lines = append(lines, Line{A: i + 1, B: j + 1})
		}
		for i < h.End || j < h.ReplEnd {
			line := Line{Changed: true}
			if i < h.End {
				i++
				line.A = i
			}
			if j < h.ReplEnd {
				j++
				line.B = j
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// Unify gives each changed line a place of its own, with those of the first source first.
func Unify(aligned []Line) (lines []Line) {
	var added []Line
	for _, line := range aligned {
		if !line.Changed {
			lines, added = append(append(lines, added...), line), nil
			continue
		}
		if line.A > 0 {
			lines = append(lines, Line{A: line.A, Changed: true})
		}
		if line.B > 0 {
			added = append(added, Line{B: line.B, Changed: true})
		}
	}
	return append(lines, added...)
}
