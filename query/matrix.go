// Package query judges what a cube recorded. It reads and never writes.
//
// Matrices turns a snapshot into a Matrix for each abstraction: rows of tests
// down, systems across. Outputs that are equal share a class number, so
// clusters, verdicts and pivots compare integers. A Matrix never changes once
// it is made, and may be shared between goroutines.
package query

import (
	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
)

// Matrix is one abstraction's stimulus response matrix in one repetition.
// Tests, systems and rows are named by their index in it.
type Matrix struct {
	cube.Abstraction
	Environments []string
	Tests        []cube.Test
	Systems      []cube.System
	Rows         []Row
	// Repetition counts from 1 up to Repetitions.
	Repetition, Repetitions int
	// Clusters are in order of their numbers.
	Clusters []Cluster
	Oracles  []*Oracle

	outputs   *outputs
	firstRow  []int     // of each test, and one past the last
	cells     [][]int32 // by repetition, then system × row: an index into outputs
	clusterOf []int
}

// Row is one call of a test.
type Row struct {
	Test   int
	Number int // within the test, from 1
	Call   string
}

// Creates reports whether the row only makes an instance.
func (r Row) Creates() bool {
	return len(r.Call) > len(sheet.Create) && r.Call[:len(sheet.Create)+1] == sheet.Create+" "
}

// outputs is the table of distinct outputs that the matrices of a snapshot share.
type outputs struct {
	all     []value.Output
	class   []int32
	index   map[value.Output]int32
	classes map[string]int32
}

// The outputs that are derived rather than stored.
const (
	missing int32 = iota
	skipped
)

func (t *outputs) intern(o value.Output) int32 {
	i, seen := t.index[o]
	if !seen {
		i = int32(len(t.all))
		key := o.Key()
		if _, seen := t.classes[key]; !seen {
			t.classes[key] = i
		}
		t.all, t.class, t.index[o] = append(t.all, o), append(t.class, t.classes[key]), i
	}
	return i
}

// Matrices returns the first repetition of each abstraction in the snapshot.
func Matrices(snap *cube.Snapshot) []*Matrix {
	table := &outputs{index: map[value.Output]int32{}, classes: map[string]int32{}}
	table.intern(value.Output{Outcome: value.Missing})
	table.intern(value.Output{Outcome: value.Skipped})
	byID := make(map[cube.ID]int32, len(snap.Outputs))
	for id, o := range snap.Outputs {
		byID[id] = table.intern(o)
	}
	all := make([]*Matrix, len(snap.Slices))
	for i, s := range snap.Slices {
		m := &Matrix{Abstraction: s.Abstraction, Environments: s.Environments, Tests: s.Tests, Systems: s.Systems, outputs: table}
		tests := m.layOutRows()
		m.fill(s.Observations, tests, byID)
		all[i] = m.InRepetition(1)
		all[i].readOracles(snap.Oracles, s.Expectations, tests)
	}
	return all
}

// layOutRows returns the index of each test by its id.
func (m *Matrix) layOutRows() map[cube.ID]int {
	tests := make(map[cube.ID]int, len(m.Tests))
	for i, t := range m.Tests {
		tests[t.ID] = i
		m.firstRow = append(m.firstRow, len(m.Rows))
		for n, call := range t.Calls {
			m.Rows = append(m.Rows, Row{Test: i, Number: n + 1, Call: call})
		}
	}
	m.firstRow = append(m.firstRow, len(m.Rows))
	return tests
}

func (m *Matrix) fill(observations []cube.Observation, tests map[cube.ID]int, outputs map[cube.ID]int32) {
	systems := make(map[cube.ID]int, len(m.Systems))
	for i, s := range m.Systems {
		systems[s.ID] = i
	}
	m.cells = [][]int32{make([]int32, len(m.Systems)*len(m.Rows))}
	for _, o := range observations {
		test, okTest := tests[o.Test]
		system, okSystem := systems[o.System]
		if !okTest || !okSystem {
			continue
		}
		for len(m.cells) < int(o.Repetition) {
			m.cells = append(m.cells, make([]int32, len(m.cells[0])))
		}
		m.cells[o.Repetition-1][system*len(m.Rows)+m.firstRow[test]+int(o.Row)-1] = outputs[o.Output]
	}
	m.Repetitions = len(m.cells)
	for _, cells := range m.cells {
		for i, s := range m.Systems {
			if s.Digest != "" && s.Origin != cube.Reference {
				m.markSkipped(cells[i*len(m.Rows):][:len(m.Rows)])
			}
		}
	}
}

// markSkipped marks the cells of one system that have not run and come after
// its last allowed timeout. A timeout always reaches a sheet's last row.
func (m *Matrix) markSkipped(column []int32) {
	timeouts := 0
	for row, cell := range column {
		switch {
		case cell == missing && timeouts >= cube.TimeoutsBeforeSkip:
			column[row] = skipped
		case m.outputs.all[cell].Outcome == value.Timeout && row+1 == m.firstRow[m.Rows[row].Test+1]:
			timeouts++
		}
	}
}

// InRepetition returns the same matrix in another repetition, or in the nearest
// one that there is.
func (m *Matrix) InRepetition(n int) *Matrix {
	other := *m
	if other.Repetition = max(1, min(n, m.Repetitions)); other.Repetition != m.Repetition {
		other.cluster()
	}
	return &other
}

// RowsOf returns the range of a test's rows.
func (m *Matrix) RowsOf(test int) (from, to int) { return m.firstRow[test], m.firstRow[test+1] }

// Cell locates a test and a system in the cube.
func (m *Matrix) Cell(test, system int) cube.Cell {
	return cube.Cell{
		Abstraction: m.ID, Environment: m.Environment, Repetition: m.Repetition, Test: m.Tests[test].ID, System: m.Systems[system].ID,
	}
}

func (m *Matrix) column(system int) []int32 {
	return m.cells[m.Repetition-1][system*len(m.Rows):][:len(m.Rows)]
}

// Output returns what a system did on a row.
func (m *Matrix) Output(row, system int) value.Output { return m.outputs.all[m.column(system)[row]] }

func (m *Matrix) class(row, system int) int32 { return m.outputs.class[m.column(system)[row]] }

// Same reports whether two systems behave alike on a row.
func (m *Matrix) Same(row, a, b int) bool { return m.class(row, a) == m.class(row, b) }

// Differs reports whether any two of the systems behave differently on a row.
func (m *Matrix) Differs(row int, systems []int) bool {
	for _, system := range systems {
		if !m.Same(row, system, systems[0]) {
			return true
		}
	}
	return false
}

// Varies reports whether a system did different things on a row in different repetitions.
func (m *Matrix) Varies(row, system int) bool {
	first := missing
	for _, cells := range m.cells {
		switch class := m.outputs.class[cells[system*len(m.Rows)+row]]; {
		case class <= skipped:
		case first == missing:
			first = class
		case class != first:
			return true
		}
	}
	return false
}

// Missing counts the cells of systems with source that a run would fill in this repetition.
func (m *Matrix) Missing() (n int) {
	for system, s := range m.Systems {
		for test := range m.Tests {
			if from, to := m.RowsOf(test); s.Digest != "" && from < to && m.column(system)[from] == missing {
				n++
			}
		}
	}
	return n
}
