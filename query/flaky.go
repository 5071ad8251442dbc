package query

// Varies reports whether a system did different things on a row in different repetitions.
func (m *Matrix) Varies(row, system int) bool {
	first := missing
	for _, cells := range m.cells {
		switch class := m.classes[cells[system*len(m.Rows)+row]]; {
		case class <= skipped:
		case first == missing:
			first = class
		case class != first:
			return true
		}
	}
	return false
}

// Flaky reports whether a system varies on any row.
func (m *Matrix) Flaky(system int) bool { return m.Repetitions > 1 && m.varying()[system] }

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
