// Package pick finds few tests that do the work of many: that kill the same mutants, or tell the same systems apart.
//
// Tests are numbers from 0. Both problems are hard, so each is solved greedily, rid of what turns
// out needless, and then searched by branch and bound for as long as a count of steps allows.
package pick

import (
	"cmp"
	"slices"
)

// searchSteps bounds a search. It counts work rather than time, so that every machine gives the same answer.
const searchSteps = 30_000_000

// Indexes returns the numbers below n.
func Indexes(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

func byLength(a, b []int) int { return cmp.Compare(len(a), len(b)) }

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
