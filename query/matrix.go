// Package query judges what a cube recorded. It reads and never writes.
//
// A Matrix is one abstraction: rows of tests down, systems across. Outputs that
// are equal share a class number, so clusters, verdicts and pivots compare
// integers. A Matrix never changes once it is made, and may be shared between
// goroutines; Annotated, Only, Under and InRepetition derive others from it.
package query

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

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
	// AllTests counts the abstraction's tests, of which Only may have kept fewer.
	AllTests int
	// Repetition counts from 1 up to Repetitions.
	Repetition, Repetitions int
	// Clusters are in order of their numbers.
	Clusters []Cluster
	Rule     value.Rule
	Oracles  []*Oracle
	Notes    []cube.Note

	outputs []value.Output
	classes []int32          // of each output
	keys    map[string]int32 // the class of each key
	// firstRow is that of each test, and then one past the last.
	firstRow     []int
	cells        [][]int32 // by repetition, then system × row: an index into outputs
	expectations []cube.Expectation
	// derived is what this repetition's cells imply, and is made once for each.
	*derived
	repetitions []func() *derived
	varying     func() []bool
	tags        func() []string
	parents     func() []int
	// clones is filled on request, once.
	clones *atomic.Pointer[cloning]
}

// Row is one call of a test.
type Row struct {
	Test   int
	Number int // within the test, from 1
	Call   string
	// Ignored rows count in no cluster and no verdict.
	Ignored bool
}

// Creates reports whether the row only makes an instance.
func (r Row) Creates() bool {
	return strings.HasPrefix(r.Call, sheet.Create+" ")
}

// The outputs that are derived rather than stored. Each is its own class.
const (
	missing = cube.NotRun
	skipped = cube.LeftOut
)

// New returns the first repetition of a grid, which it takes over, under the
// default equality and without oracles.
func New(g *cube.Grid) *Matrix {
	m := &Matrix{
		Abstraction: g.Abstraction, Environments: g.Environments, Tests: g.Tests, Systems: g.Systems,
		AllTests: len(g.Tests), Repetition: 1, Repetitions: len(g.Cells), outputs: g.Outputs, cells: g.Cells, clones: new(atomic.Pointer[cloning]),
	}
	for i, t := range m.Tests {
		m.firstRow = append(m.firstRow, len(m.Rows))
		for n, call := range t.Calls {
			m.Rows = append(m.Rows, Row{Test: i, Number: n + 1, Call: call})
		}
	}
	m.firstRow = append(m.firstRow, len(m.Rows))
	if slices.ContainsFunc(m.outputs, func(o value.Output) bool { return o.Outcome == value.Timeout }) {
		for _, cells := range m.cells {
			for i, s := range m.Systems {
				if s.Digest != "" && s.Origin != cube.Reference {
					m.markSkipped(cells[i*len(m.Rows):][:len(m.Rows)], s.TimeoutsForfeited())
				}
			}
		}
	}
	m.tags = sync.OnceValue(func() (names []string) {
		for i := range m.Systems {
			for name := range m.Systems[i].Tags {
				if !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
		return names
	})
	m.parents = sync.OnceValue(func() []int { return lineage(m.Systems) })
	m.markUnreached()
	m.classify()
	m.derive()
	return m
}

// markSkipped marks the cells of one system that have not run and come after
// its last allowed timeout. A timeout always reaches a sheet's last row.
func (m *Matrix) markSkipped(column []int32, timeouts int) {
	for row, cell := range column {
		switch {
		case cell == missing && timeouts >= cube.TimeoutsBeforeSkip:
			column[row] = skipped
		case m.outputs[cell].Outcome == value.Timeout && row+1 == m.firstRow[m.Rows[row].Test+1]:
			timeouts++
		}
	}
}

// InRepetition returns the same matrix in another repetition, or in the nearest
// one that there is.
func (m *Matrix) InRepetition(n int) *Matrix {
	if n = max(1, min(n, m.Repetitions)); n == m.Repetition {
		return m
	}
	other := *m
	other.show(n)
	return &other
}

func (m *Matrix) show(repetition int) {
	m.Repetition, m.derived = repetition, m.repetitions[repetition-1]()
	m.Clusters = m.clusters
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
func (m *Matrix) Output(row, system int) value.Output { return m.outputs[m.column(system)[row]] }

func (m *Matrix) class(row, system int) int32 { return m.classes[m.column(system)[row]] }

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

// Missing counts the cells of systems with source that a run would fill in this repetition.
func (m *Matrix) Missing() int { return m.unrun }

// Reference returns the reference system, or -1.
func (m *Matrix) Reference() int { return cube.ReferenceIn(m.Systems) }
