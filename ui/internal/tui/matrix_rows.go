package tui

import (
	"slices"

	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/ui/internal/action"
)

// compared sets the baseline, and returns one system of each behaviour among
// which a row must differ to count as telling.
func (s *matrixScreen) compared(groups []column) (systems []int) {
	m := s.m
	seen := map[int]bool{0: true}
	include := func(system int) {
		if !seen[m.ClusterOf(system)] {
			systems, seen[m.ClusterOf(system)] = append(systems, system), true
		}
	}
	if s.level != comparison && len(m.Clusters) > 0 {
		if s.baseline = m.Clusters[0].Systems[0]; s.level != wholeMatrix {
			include(s.baseline)
		}
	}
	for _, c := range groups {
		include(c.systems[0])
	}
	switch {
	case s.level == comparison && len(systems) > 0:
		s.baseline = systems[0]
	case s.level > comparison && len(systems) == 1:
		// Inside the largest cluster, the others are what it differs from.
		for _, c := range m.Clusters {
			include(c.Systems[0])
		}
	}
	return systems
}

func (s *matrixScreen) chooseRows(groups []column) {
	m := s.m
	s.baseline = -1
	compared := s.compared(groups)
	matches := action.Matcher(s.rowFilter)
	s.rows, s.telling, s.tellingTests, s.hasNames = nil, 0, 0, false
	s.context = map[int]bool{}
	lastTest, stateful := -1, len(m.Interface().Operations) != 1
	leadsToDifference := func(row int) bool {
		for _, end := m.RowsOf(m.Rows[row].Test); row < end; row++ {
			if m.Differs(row, compared) {
				return true
			}
		}
		return false
	}
	for i, row := range m.Rows {
		test := m.Tests[row.Test]
		differs := m.Differs(i, compared)
		if differs {
			if s.telling++; row.Test != lastTest {
				s.tellingTests, lastTest = s.tellingTests+1, row.Test
			}
		}
		if s.differing && !differs && stateful && leadsToDifference(i) {
			s.context[i] = true
		}
		if !differs && (s.differing && !s.context[i] || len(test.Calls) > 1 && s.routine(i, compared)) ||
			row.Ignored || s.tests != nil && !s.tests(test) || s.rowFilter != "" && !matches(row.Call) && !matches(test.Name) {
			continue
		}
		s.rows, s.hasNames = append(s.rows, i), s.hasNames || len(test.Calls) > 1
	}
	if s.rowOrder != nil {
		slices.SortStableFunc(s.rows, s.rowOrder)
	}
}

// routine reports whether a row only makes an instance, as it should, from no arguments.
func (s *matrixScreen) routine(row int, compared []int) bool {
	r := s.m.Rows[row]
	return r.Creates() && r.Call[len(r.Call)-2:] == "()" &&
		!slices.ContainsFunc(s.m.Oracles, func(o *query.Oracle) bool { return o.Expected[row] != nil }) &&
		(len(compared) == 0 || s.m.Output(row, compared[0]).Text == value.Instance)
}
