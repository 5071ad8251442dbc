package query

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"
)

const (
	// searchSteps bounds the search for a smallest cover. It counts work rather than
	// time, so that every machine gives the same answer.
	searchSteps = 30_000_000
	// sampledPairs bounds the pairs of clusters from which one step of the search reasons.
	sampledPairs = 256
)

// Cover is a set of tests on which alone the systems fall into the same clusters.
type Cover struct {
	// Tests are in the order of what each adds, and Apart counts the groups after each.
	Tests, Apart []int
	// Exact says that no smaller set does. Otherwise, none of these can be left out.
	Exact bool
}

// Cover finds few tests that tell the clusters apart: greedily, then without those
// that turn out needless, and then by a bounded search for fewer.
func (m *Matrix) Cover(ctx context.Context) (Cover, error) {
	if len(m.Clusters) < 2 {
		return Cover{Exact: true}, nil
	}
	c := m.newCoverer(ctx)
	c.best = c.prune(c.greedy(c.start, indexes(len(c.tests))))
	c.steps = 0
	c.search(c.start, nil, make([]bool, len(c.tests)))
	cover := Cover{Exact: c.steps <= searchSteps}
	left := blocks{indexes(len(m.Clusters))}
	order := c.greedy(left, c.best)
	for _, test := range c.best {
		if !slices.Contains(order, test) {
			order = append(order, test)
		}
	}
	for _, test := range order {
		left = c.split(left, test)
		apart := len(m.Clusters)
		for _, block := range left {
			apart -= len(block) - 1
		}
		cover.Tests, cover.Apart = append(cover.Tests, c.tests[test]), append(cover.Apart, apart)
	}
	return cover, ctx.Err()
}

func indexes(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// blocks are the groups of two or more items that no chosen test tells apart.
type blocks [][]int

type coverer struct {
	ctx context.Context
	// tests are those of the matrix that split the items in different ways, and answers
	// has for each a number for what each item did. The most that one has is widest.
	tests   []int
	answers [][]int32
	widest  int
	start   blocks
	best    []int
	steps   int
	// counts is scratch space by answer, and all zero between uses.
	counts []int
}

// newCoverer makes an item of each cluster. One that is not observed on every test
// would be in no cluster on those tests alone. So it gets a shadow, an item that
// differs from it just where it is observed.
func (m *Matrix) newCoverer(ctx context.Context) *coverer {
	cells := func(test, system int) []int32 { return m.column(system)[m.firstRow[test]:m.firstRow[test+1]] }
	observed := func(test, system int) bool {
		return slices.ContainsFunc(cells(test, system), func(cell int32) bool { return m.outputs[cell].Observed() })
	}
	var shadowed []Cluster
	all := indexes(len(m.Tests))
	for _, cluster := range m.Clusters {
		if slices.ContainsFunc(all, func(test int) bool { return !observed(test, cluster.Systems[0]) }) {
			shadowed = append(shadowed, cluster)
		}
	}
	items := len(m.Clusters) + len(shadowed)
	c := &coverer{ctx: ctx, start: blocks{indexes(items)}, counts: make([]int, items)}
	seen := map[string]bool{}
	var key []byte
	for test := 0; test < len(m.Tests) && ctx.Err() == nil; test++ {
		numbers, answers := map[string]int32{}, make([]int32, 0, items)
		for _, cluster := range m.Clusters {
			key = m.behaviour(key[:0], cells(test, cluster.Systems[0]))
			n, known := numbers[string(key)]
			if !known {
				n = int32(len(numbers))
				numbers[string(key)] = n
			}
			answers = append(answers, n)
		}
		distinct := len(numbers)
		for _, cluster := range shadowed {
			if answers = append(answers, answers[cluster.Number-1]); observed(test, cluster.Systems[0]) {
				answers[len(answers)-1], distinct = int32(distinct), distinct+1
			}
		}
		if key, _ = binary.Append(key[:0], binary.LittleEndian, answers); distinct > 1 && !seen[string(key)] {
			seen[string(key)], c.widest = true, max(c.widest, distinct)
			c.tests, c.answers = append(c.tests, test), append(c.answers, answers)
		}
	}
	return c
}

func (c *coverer) split(from blocks, test int) (to blocks) {
	answers := c.answers[test]
	for _, block := range from {
		c.steps += 10 * len(block)
		if !slices.ContainsFunc(block, func(item int) bool { return answers[item] != answers[block[0]] }) {
			to = append(to, block)
			continue
		}
		var parts blocks
		for _, item := range block {
			place := &c.counts[answers[item]]
			if *place == 0 {
				parts = append(parts, nil)
				*place = len(parts)
			}
			parts[*place-1] = append(parts[*place-1], item)
		}
		for _, part := range parts {
			if c.counts[answers[part[0]]] = 0; len(part) > 1 {
				to = append(to, part)
			}
		}
	}
	return to
}

// pairsLeft counts the pairs of items that a test would leave together.
func (c *coverer) pairsLeft(in blocks, test int) (pairs int) {
	answers := c.answers[test]
	for _, block := range in {
		for _, item := range block {
			pairs += c.counts[answers[item]]
			c.counts[answers[item]]++
		}
		for _, item := range block {
			c.counts[answers[item]] = 0
		}
	}
	return pairs
}

// greedy keeps taking the test that leaves the fewest pairs together.
func (c *coverer) greedy(left blocks, tests []int) (chosen []int) {
	tests = slices.Clone(tests)
	for len(left) > 0 && len(tests) > 0 && c.ctx.Err() == nil {
		best, fewest := 0, -1
		for i, test := range tests {
			if pairs := c.pairsLeft(left, test); fewest < 0 || pairs < fewest {
				best, fewest = i, pairs
			}
		}
		chosen, left = append(chosen, tests[best]), c.split(left, tests[best])
		tests = slices.Delete(tests, best, best+1)
	}
	return chosen
}

// prune drops each test that the others make needless.
func (c *coverer) prune(tests []int) (kept []int) {
	before := c.start
	for i, test := range tests {
		left := before
		for _, later := range tests[i+1:] {
			left = c.split(left, later)
		}
		if len(left) > 0 {
			kept, before = append(kept, test), c.split(before, test)
		}
		if c.ctx.Err() != nil {
			break
		}
	}
	return kept
}

// search is branch and bound. Some test must part any one pair, so it tries each
// that parts the pair with the fewest choices.
func (c *coverer) search(left blocks, chosen []int, barred []bool) {
	if len(left) == 0 {
		c.best = c.prune(chosen)
		return
	}
	needed := 0
	for size := len(slices.MaxFunc(left, func(a, b []int) int { return len(a) - len(b) })); size > 1 && c.ctx.Err() == nil; needed++ {
		size = (size + c.widest - 1) / c.widest
	}
	if len(chosen)+needed >= len(c.best) || c.ctx.Err() != nil {
		return
	}
	choices := c.choices(left, barred)
	needed = max(needed, disjoint(choices, len(c.tests)))
	for _, test := range choices[0] {
		if len(chosen)+needed >= len(c.best) || c.steps > searchSteps {
			break
		}
		c.search(c.split(left, test), append(chosen, test), barred)
		// Every set with this test has now been tried.
		barred[test] = true
	}
	for _, test := range choices[0] {
		barred[test] = false
	}
}

// choices lists, for some pairs that are still together, the tests that would part them, the fewest first.
func (c *coverer) choices(left blocks, barred []bool) (all [][]int) {
	for gap := 1; gap <= 8; gap++ {
		for _, block := range left {
			for i := gap; i < len(block) && len(all) < sampledPairs; i++ {
				var parting []int
				for test, answers := range c.answers {
					if !barred[test] && answers[block[i]] != answers[block[i-gap]] {
						parting = append(parting, test)
					}
				}
				all, c.steps = append(all, parting), c.steps+len(c.answers)+20
			}
		}
	}
	slices.SortStableFunc(all, func(a, b []int) int { return cmp.Compare(len(a), len(b)) })
	return all
}

// disjoint counts choices that share no test, and so need one each.
func disjoint(choices [][]int, tests int) (n int) {
	used := make([]bool, tests)
	for _, parting := range choices {
		if !slices.ContainsFunc(parting, func(test int) bool { return used[test] }) {
			n++
			for _, test := range parting {
				used[test] = true
			}
		}
	}
	return n
}
