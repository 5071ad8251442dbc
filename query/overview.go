package query

import (
	"cmp"
	"slices"
)

// Summary is an abstraction at a glance.
type Summary struct {
	*Matrix
	Disagreement float64
	// Telling counts the rows that tell clusters apart.
	Telling int
	Tally   map[Verdict]int
}

// Overview summarises matrices under an oracle, the most disputed first.
func Overview(matrices []*Matrix, oracle string) []Summary {
	all := make([]Summary, len(matrices))
	for i, m := range matrices {
		all[i] = Summary{Matrix: m, Disagreement: m.Disagreement(), Telling: len(m.Telling()), Tally: m.Tally(m.Oracle(oracle))}
	}
	slices.SortStableFunc(all, func(a, b Summary) int {
		return cmp.Or(cmp.Compare(b.Disagreement, a.Disagreement), cmp.Compare(len(b.Clusters), len(a.Clusters)))
	})
	return all
}
