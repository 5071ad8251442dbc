package query

import (
	"slices"
	"sync"

	"srmlab/cube"
	"srmlab/cube/value"
)

// derived is what one repetition's cells imply.
type derived struct {
	clusters  []Cluster
	clusterOf []int
	telling   []int
	unrun     int
}

// derive starts afresh from the matrix's cells and classes.
func (m *Matrix) derive() {
	base := *m
	base.Oracles, base.expectations = nil, nil
	m.repetitions = make([]func() *derived, m.Repetitions)
	for i := range m.repetitions {
		m.repetitions[i] = sync.OnceValue(func() *derived {
			at := base
			at.Repetition = i + 1
			d := &derived{unrun: at.countUnrun()}
			d.clusters, d.clusterOf = at.cluster()
			d.telling = at.tellApart(d.clusters)
			return d
		})
	}
	m.varying = sync.OnceValue(func() []bool {
		flaky := make([]bool, len(base.Systems))
		for system := range flaky {
			for row := 0; row < len(base.Rows) && !flaky[system]; row++ {
				flaky[system] = base.Varies(row, system)
			}
		}
		return flaky
	})
	m.show(m.Repetition)
}

func (m *Matrix) countUnrun() (n int) {
	for system, s := range m.Systems {
		for test := 0; s.Digest != "" && test < len(m.Tests); test++ {
			if from, to := m.RowsOf(test); from < to && m.column(system)[from] == missing {
				n++
			}
		}
	}
	return n
}

// classify gives equal outputs the same class.
func (m *Matrix) classify() {
	m.classes, m.keys = make([]int32, len(m.outputs)), make(map[string]int32, len(m.outputs))
	for i, o := range m.outputs {
		key := m.Rule.Key(o)
		class, seen := m.keys[key]
		if !seen {
			class, m.keys[key] = int32(i), int32(i)
		}
		m.classes[i] = class
	}
}

// Only returns the matrix of the tests that keep accepts, clustered on them alone.
func (m *Matrix) Only(keep func(cube.Test) bool) *Matrix {
	other := *m
	other.Tests, other.Rows, other.firstRow = nil, nil, nil
	var rows []int
	for test, t := range m.Tests {
		if !keep(t) {
			continue
		}
		other.firstRow = append(other.firstRow, len(rows))
		for row, to := m.RowsOf(test); row < to; row++ {
			r := m.Rows[row]
			r.Test = len(other.Tests)
			rows, other.Rows = append(rows, row), append(other.Rows, r)
		}
		other.Tests = append(other.Tests, t)
	}
	if len(other.Tests) == len(m.Tests) {
		return m
	}
	other.firstRow, other.cells = append(other.firstRow, len(rows)), make([][]int32, len(m.cells))
	for n, cells := range m.cells {
		kept := make([]int32, 0, len(m.Systems)*len(rows))
		for system := range m.Systems {
			for _, row := range rows {
				kept = append(kept, cells[system*len(m.Rows)+row])
			}
		}
		other.cells[n] = kept
	}
	other.derive()
	return other.reannotated()
}

// Under returns the matrix under another equality. Ignore picks the rows that the rule's IgnoreRows mean.
func (m *Matrix) Under(rule value.Rule, ignore func(Row) bool) *Matrix {
	other := *m
	other.Rule, other.Rows = rule, slices.Clone(m.Rows)
	other.classify()
	for i, row := range m.Rows {
		other.Rows[i].Ignored = len(rule.IgnoreRows) > 0 && ignore(row)
	}
	if rule.Tolerance > 0 || len(rule.IgnoreRows) > 0 {
		other.classifyByRow()
	}
	other.derive()
	return other.reannotated()
}

// classifyByRow gives an output a copy of itself, in another class, on each row
// where that differs: because the row is ignored, or chains it to a neighbour.
func (m *Matrix) classifyByRow() {
	m.outputs, m.cells = slices.Clone(m.outputs), slices.Clone(m.cells)
	for n, cells := range m.cells {
		m.cells[n] = slices.Clone(cells)
	}
	// place holds, for each output, its place among the row's distinct ones, from 1.
	place := make([]int32, len(m.outputs))
	for row, r := range m.Rows {
		if !r.Ignored && m.Rule.Tolerance == 0 {
			continue
		}
		var indexes []int32
		var distinct []value.Output
		for _, cells := range m.cells {
			for at := row; at < len(cells); at += len(m.Rows) {
				if cell := cells[at]; cell != missing && place[cell] == 0 {
					indexes, distinct = append(indexes, cell), append(distinct, m.outputs[cell])
					place[cell] = int32(len(indexes))
				}
			}
		}
		copies := slices.Clone(indexes)
		for i, class := range m.rowClasses(r, indexes, distinct) {
			if class != m.classes[indexes[i]] {
				copies[i], m.outputs, m.classes = int32(len(m.outputs)), append(m.outputs, distinct[i]), append(m.classes, class)
			}
		}
		for _, cells := range m.cells {
			for at := row; at < len(cells); at += len(m.Rows) {
				if cells[at] != missing {
					cells[at] = copies[place[cells[at]]-1]
				}
			}
		}
		for _, cell := range indexes {
			place[cell] = 0
		}
	}
}

// rowClasses returns the class that each of a row's distinct outputs has there.
func (m *Matrix) rowClasses(r Row, indexes []int32, distinct []value.Output) []int32 {
	classes := make([]int32, len(indexes))
	if r.Ignored {
		return classes // as missing, which never tells clusters apart from itself
	}
	for i, cell := range indexes {
		classes[i] = m.classes[cell]
	}
	if m.Rule.Tolerance > 0 && slices.ContainsFunc(classes, func(class int32) bool { return class != classes[0] }) {
		for i, group := range m.Rule.Chain(distinct) {
			classes[i] = m.classes[indexes[group]]
		}
	}
	return classes
}
