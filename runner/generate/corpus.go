package generate

import (
	"math/bits"
	"math/rand/v2"

	"srmlab/cube"
)

const (
	// maxNovel bounds the candidates that are remembered for being unusual.
	maxNovel = 400
	// maxBredSize bounds those that are bred from.
	maxBredSize = 4_000
	// maxPathRows is the length beyond which nearly every sheet takes a path of its own.
	maxPathRows = 3
)

// corpus has the tests that others are made from.
type corpus struct {
	// seeds are the existing tests, fruitful reached a goal, and novel did something else for the first time.
	seeds, fruitful, novel []*candidate
	features               map[uint64]bool
}

// pick returns nil from an empty corpus.
func (c *corpus) pick(r *rand.Rand) *candidate {
	lists, from := [][]*candidate{c.seeds, c.novel, c.novel, c.fruitful}, r.IntN(4)
	for i := range lists {
		if list := lists[(from+i)%len(lists)]; list != nil {
			return list[r.IntN(len(list))]
		}
	}
	return nil
}

// mix folds numbers into a hash that is the same in every process.
func mix(h uint64, numbers ...int) uint64 {
	for _, n := range numbers {
		h = (bits.RotateLeft64(h, 27) ^ uint64(n)) * 0x9e3779b97f4a7c15
	}
	return h
}

// consider keeps a candidate that takes a new path through some member, for a new kind of answer, or that is the first on the brink of a branch.
func (c *corpus) consider(r *rand.Rand, candidate *candidate, members []int) {
	if c.features == nil {
		c.features = map[uint64]bool{}
	}
	novel := false
	note := func(feature uint64) { novel, c.features[feature] = novel || !c.features[feature], true }
	for _, m := range members {
		t := candidate.traces[m]
		if t == nil || !cube.Finished(t.Rows) {
			continue
		}
		for _, miss := range t.Near {
			if miss.Distance <= 1 {
				note(mix(1, m, int(miss.Goal)))
			}
		}
		if len(t.Rows) <= maxPathRows {
			last := t.Rows[len(t.Rows)-1]
			path := mix(2, m, len(last.Outcome), bits.Len(uint(len(last.Text))), bits.Len(uint(t.Steps))/2)
			for _, g := range t.Reached {
				path = mix(path, int(g))
			}
			note(path)
		}
	}
	switch {
	case !novel || candidate.size > maxBredSize:
	case len(c.novel) < maxNovel:
		c.novel = append(c.novel, candidate)
	default:
		c.novel[r.IntN(maxNovel)] = candidate
	}
}
