package query

import "slices"

// Drill returns the view of what is behind one cell of a pivot, and the
// coordinates along which that still has more than one member. The others are
// fixed in the view's slice.
func Drill(from Source, view View, row, column Heading) (next View, free []Dimension) {
	next = View{Where: view.Where, Measure: view.Measure, Aggregate: view.Aggregate}
	for i, m := range row.Members {
		next.Where = next.Where.With(view.Rows[i], m.Name)
	}
	for i, m := range column.Members {
		next.Where = next.Where.With(view.Columns[i], m.Name)
	}
	// Readings about whole systems belong to no test.
	if slices.Equal(next.Where[ByTest], []string{""}) {
		delete(next.Where, ByTest)
	}
	first, several := next.Where.span(from)
	for _, d := range coordinates {
		if name, found := first[d]; several[d] || !found {
			free = append(free, d)
		} else {
			next.Where = next.Where.With(d, name)
		}
	}
	// Systems and tests of different abstractions have little in common.
	axes := free
	if several[ByAbstraction] {
		axes = slices.DeleteFunc(slices.Clone(free), func(d Dimension) bool { return d == BySystem || d == ByTest })
	}
	next.Rows, next.Columns = axes[:min(1, len(axes)):min(1, len(axes))], axes[min(1, len(axes)):min(2, len(axes)):min(2, len(axes))]
	return next, free
}

// span returns the first member of each coordinate in the slice, and which have more.
func (s Slice) span(from Source) (first map[Dimension]string, several map[Dimension]bool) {
	first, several = map[Dimension]string{}, map[Dimension]bool{}
	see := func(d Dimension, name string) {
		if seen, found := first[d]; !found {
			first[d] = name
		} else if seen != name {
			several[d] = true
		}
	}
	for _, m := range from.Matrices {
		if !s.hasMatrix(m) {
			continue
		}
		var tests []string
		for _, t := range m.Tests {
			if len(tests) < 2 && s.HasTest(t) {
				tests = append(tests, t.Name)
			}
		}
		for n := 1; n <= m.Repetitions && tests != nil; n++ {
			m := m.InRepetition(n)
			for system, found := 0, 0; system < len(m.Systems) && found < 2; system++ {
				if !s.HasSystem(m, system, from.Oracle) {
					continue
				}
				found++
				for _, d := range []Dimension{ByAbstraction, BySystem, ByRepetition, ByEnvironment} {
					see(d, m.GroupOf(system, d, from.Oracle))
				}
				see(ByTest, tests[0])
				see(ByTest, tests[len(tests)-1])
			}
		}
	}
	return first, several
}
