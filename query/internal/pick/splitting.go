package pick

import (
	"cmp"
	"context"
	"slices"
)

// sampledPairs bounds the pairs of items from which one step of the search reasons.
const sampledPairs = 256

// Splitting finds few tests that tell some items apart, and reports whether no fewer would. Each test has
// an answer for each item, numbered from 0 without gaps. Only the first items count towards the order of
// the tests, which is that of what each adds, and towards apart, which has their groups after each test.
func Splitting(ctx context.Context, answers [][]int32, items, first int) (tests, apart []int, exact bool) {
	c := &splitter{ctx: ctx, answers: answers, start: blocks{Indexes(items)}, counts: make([]int, items)}
	for _, ofTest := range answers {
		c.widest = max(c.widest, int(slices.Max(ofTest))+1)
	}
	c.best = c.prune(c.greedy(c.start, Indexes(len(answers))))
	c.steps = 0
	c.search(c.start, nil, make([]bool, len(answers)))
	exact = c.steps <= searchSteps
	left := blocks{Indexes(first)}
	tests = c.greedy(left, c.best)
	for _, test := range c.best {
		if !slices.Contains(tests, test) {
			tests = append(tests, test)
		}
	}
	for _, test := range tests {
		left = c.split(left, test)
		groups := first
		for _, block := range left {
			groups -= len(block) - 1
		}
		apart = append(apart, groups)
	}
	return tests, apart, exact
}

// blocks are the groups of two or more items that no chosen test tells apart.
type blocks [][]int

type splitter struct {
	ctx context.Context
	// widest is the most distinct answers that one test has.
	answers [][]int32
	widest  int
	start   blocks
	best    []int
	steps   int
	// counts is scratch space by answer, and all zero between uses.
	counts []int
}

func (c *splitter) split(from blocks, test int) (to blocks) {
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
func (c *splitter) pairsLeft(in blocks, test int) (pairs int) {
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
func (c *splitter) greedy(left blocks, tests []int) (chosen []int) {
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
func (c *splitter) prune(tests []int) (kept []int) {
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
func (c *splitter) search(left blocks, chosen []int, barred []bool) {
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
	needed = max(needed, disjoint(choices, len(c.answers)))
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
func (c *splitter) choices(left blocks, barred []bool) (all [][]int) {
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
