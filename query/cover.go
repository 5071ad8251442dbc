package query

import (
	"context"
	"encoding/binary"
	"slices"

	"srmlab/query/internal/pick"
)

// Cover is a set of tests on which alone the systems fall into the same clusters.
type Cover struct {
	// Tests are in the order of what each adds, and Apart counts the groups after each.
	Tests, Apart []int
	// Exact says that no smaller set does. Otherwise, none of these can be left out.
	Exact bool
}

// Cover finds few tests that tell the clusters apart.
func (m *Matrix) Cover(ctx context.Context) (cover Cover, _ error) {
	if len(m.Clusters) < 2 {
		return Cover{Exact: true}, nil
	}
	shadowed := m.partlyObserved()
	tests, answers := m.splits(ctx, shadowed)
	cover.Tests, cover.Apart, cover.Exact = pick.Splitting(ctx, answers, len(m.Clusters)+len(shadowed), len(m.Clusters))
	for i, chosen := range cover.Tests {
		cover.Tests[i] = tests[chosen]
	}
	return cover, ctx.Err()
}

func (m *Matrix) cellsOf(test, system int) []int32 {
	return m.column(system)[m.firstRow[test]:m.firstRow[test+1]]
}

func (m *Matrix) observedOn(test int, c Cluster) bool {
	return slices.ContainsFunc(m.cellsOf(test, c.Systems[0]), func(cell int32) bool { return m.outputs[cell].Observed() })
}

// partlyObserved returns the clusters that lack some test, and so would be none on such tests alone.
func (m *Matrix) partlyObserved() []Cluster {
	all := pick.Indexes(len(m.Tests))
	return slices.DeleteFunc(slices.Clone(m.Clusters), func(c Cluster) bool {
		return !slices.ContainsFunc(all, func(test int) bool { return !m.observedOn(test, c) })
	})
}

// splits returns the tests that divide the clusters in different ways, with a number for what each cluster did.
// After those come the shadows of some clusters, which differ from them just where they are observed.
func (m *Matrix) splits(ctx context.Context, shadowed []Cluster) (tests []int, all [][]int32) {
	seen := map[string]bool{}
	var key []byte
	for test := 0; test < len(m.Tests) && ctx.Err() == nil; test++ {
		numbers, answers := map[string]int32{}, make([]int32, 0, len(m.Clusters)+len(shadowed))
		for _, cluster := range m.Clusters {
			key = m.behaviour(key[:0], m.cellsOf(test, cluster.Systems[0]))
			n, known := numbers[string(key)]
			if !known {
				n = int32(len(numbers))
				numbers[string(key)] = n
			}
			answers = append(answers, n)
		}
		distinct := len(numbers)
		for _, cluster := range shadowed {
			if answers = append(answers, answers[cluster.Number-1]); m.observedOn(test, cluster) {
				answers[len(answers)-1], distinct = int32(distinct), distinct+1
			}
		}
		if key, _ = binary.Append(key[:0], binary.LittleEndian, answers); distinct > 1 && !seen[string(key)] {
			seen[string(key)], tests, all = true, append(tests, test), append(all, answers)
		}
	}
	return tests, all
}
