package tui

import (
	"slices"
	"strings"
)

func (s *matrixScreen) compareBinding() binding {
	b := binding{"=", "why differ", "show where the marked columns differ; with none marked, this one and the largest cluster", s.compare}
	if s.level == comparison {
		b.hint = ""
	}
	return b
}

func (s *matrixScreen) diffBindings() []binding { return nil }

func (s *overview) diffBindings() []binding { return nil }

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
}
