package pick

import (
	"context"
	"slices"
)

// HittingSet finds few tests that meet every need, which is a sorted list of tests of
// which one will do. It reports whether no fewer would.
func HittingSet(ctx context.Context, needs [][]int, tests int) (chosen []int, exact bool) {
	chosen, needs = reduce(ctx, needs, tests)
	parts := independent(needs, tests)
	exact = true
	for _, part := range parts {
		h := hitter{ctx: ctx, steps: max(searchSteps/len(parts), searchSteps/30)}
		own := h.renumber(part)
		h.best, _ = GreedyHits(ctx, part, Indexes(len(own)), len(own))
		h.best = pruneHits(part, h.best, len(own))
		h.search(part, nil)
		for _, test := range pruneHits(part, h.best, len(own)) {
			chosen = append(chosen, own[test])
		}
		exact = exact && h.steps > 0
	}
	slices.Sort(chosen)
	return chosen, exact
}

// reduce takes the tests that alone meet a need, and drops those that another subsumes, until neither is left.
func reduce(ctx context.Context, needs [][]int, tests int) (forced []int, left [][]int) {
	for changed := true; changed && ctx.Err() == nil; needs = left {
		taken := make([]bool, tests)
		changed, left = false, nil
		for _, need := range needs {
			if len(need) == 1 && !taken[need[0]] {
				forced, taken[need[0]], changed = append(forced, need[0]), true, true
			}
		}
		for _, need := range needs {
			if !slices.ContainsFunc(need, func(test int) bool { return taken[test] }) {
				left = append(left, need)
			}
		}
		slices.SortFunc(left, slices.Compare)
		left = slices.CompactFunc(left, slices.Equal)
		by := Subsumers(ctx, left, tests)
		for i, need := range left {
			left[i] = slices.DeleteFunc(slices.Clone(need), func(test int) bool { return by[test] >= 0 })
			changed = changed || len(left[i]) < len(need)
		}
	}
	return forced, left
}

// independent divides needs into parts that share no test.
func independent(needs [][]int, tests int) (parts [][][]int) {
	met, seen := invert(needs, tests), make([]bool, len(needs))
	for first := range needs {
		if seen[first] {
			continue
		}
		part := [][]int{needs[first]}
		seen[first] = true
		for i := 0; i < len(part); i++ {
			for _, test := range part[i] {
				for _, other := range met[test] {
					if !seen[other] {
						part, seen[other] = append(part, needs[other]), true
					}
				}
				met[test] = nil
			}
		}
		parts = append(parts, part)
	}
	return parts
}

// GreedyHits keeps taking the candidate that meets the most needs that are left, and counts those.
func GreedyHits(ctx context.Context, needs [][]int, candidates []int, tests int) (order, adds []int) {
	met, gain, done := invert(needs, tests), make([]int, tests), make([]bool, len(needs))
	for test := range gain {
		gain[test] = len(met[test])
	}
	for len(candidates) > 0 && ctx.Err() == nil {
		best := slices.MaxFunc(candidates, func(a, b int) int { return gain[a] - gain[b] })
		if gain[best] == 0 {
			break
		}
		order, adds = append(order, best), append(adds, gain[best])
		for _, need := range met[best] {
			for i := 0; i < len(needs[need]) && !done[need]; i++ {
				gain[needs[need][i]]--
			}
			done[need] = true
		}
	}
	return order, adds
}

// pruneHits drops each test that the others make needless.
func pruneHits(needs [][]int, chosen []int, tests int) []int {
	met, times := invert(needs, tests), make([]int, len(needs))
	for _, test := range chosen {
		for _, need := range met[test] {
			times[need]++
		}
	}
	return slices.DeleteFunc(chosen, func(test int) bool {
		if slices.ContainsFunc(met[test], func(need int) bool { return times[need] == 1 }) {
			return false
		}
		for _, need := range met[test] {
			times[need]--
		}
		return true
	})
}

// hitter searches one independent part, for as many steps as it has.
type hitter struct {
	ctx          context.Context
	tests, steps int
	best         []int
}

// renumber numbers a part's tests from 0, and returns what they were.
func (h *hitter) renumber(part [][]int) []int {
	own := slices.Concat(part...)
	slices.Sort(own)
	own = slices.Compact(own)
	for _, need := range part {
		for i, test := range need {
			need[i], _ = slices.BinarySearch(own, test)
		}
	}
	h.tests = len(own)
	return own
}

// search is branch and bound on the need with the fewest tests.
func (h *hitter) search(needs [][]int, chosen []int) {
	if len(needs) == 0 {
		h.best = slices.Clone(chosen)
		return
	}
	slices.SortStableFunc(needs, byLength)
	least := len(chosen) + disjoint(needs, h.tests)
	for tried, test := range needs[0] {
		if least >= len(h.best) || h.steps <= 0 || h.ctx.Err() != nil {
			return
		}
		var left [][]int
		for _, need := range needs {
			if h.steps -= 4 + len(need); holds(need, test) {
				continue
			}
			// Every set with an earlier choice has been tried.
			if barred := func(other int) bool { return holds(needs[0][:tried], other) }; slices.ContainsFunc(need, barred) {
				need = slices.DeleteFunc(slices.Clone(need), barred)
			}
			left = append(left, need)
		}
		h.search(left, append(chosen, test))
	}
}

// invert turns the tests that meet each need into the needs that each test meets.
func invert(needs [][]int, tests int) [][]int {
	met := make([][]int, tests)
	for i, need := range needs {
		for _, test := range need {
			met[test] = append(met[test], i)
		}
	}
	return met
}

func holds(sorted []int, n int) bool {
	_, found := slices.BinarySearch(sorted, n)
	return found
}

// Subsumers returns for each test one that meets all its needs, or -1. Of tests that are alike, the first subsumes the rest.
func Subsumers(ctx context.Context, needs [][]int, tests int) []int {
	met, by, kept := invert(needs, tests), slices.Repeat([]int{-1}, tests), make([]bool, tests)
	order := Indexes(tests)
	slices.SortStableFunc(order, func(a, b int) int { return byLength(met[b], met[a]) })
	for _, test := range order {
		if len(met[test]) == 0 || ctx.Err() != nil {
			break
		}
		rarest := slices.MinFunc(met[test], func(a, b int) int { return byLength(needs[a], needs[b]) })
		for _, other := range needs[rarest] {
			if kept[other] && !slices.ContainsFunc(met[test], func(need int) bool { return !holds(needs[need], other) }) {
				by[test] = other
				break
			}
		}
		kept[test] = by[test] < 0
	}
	return by
}
