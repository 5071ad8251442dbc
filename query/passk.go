package query

import (
	"cmp"
	"maps"
	"slices"

	"srmlab/cube"
)

// PassAtK is the unbiased estimate of the chance that k of n samples, of which
// c pass, hold one that passes. It is undefined where n < k.
func PassAtK(n, c, k int) (estimate float64, defined bool) {
	if n < k || k < 1 {
		return 0, false
	}
	if n-c < k {
		return 1, true
	}
	allFail := 1.0
	for i := n - c + 1; i <= n; i++ {
		allFail *= 1 - float64(k)/float64(i)
	}
	return 1 - allFail, true
}

// Estimate is pass@k for one group of samples, averaged over abstractions.
type Estimate struct {
	Group string
	K     int
	// Value means nothing if Abstractions is 0.
	Value float64
	// Abstractions counts those in the average, out of Total. The others have
	// fewer than k samples in the group or, if Unfinished, samples that have not run.
	Abstractions, Total, Unfinished int
	// Samples and Passed count within the abstractions in the average.
	Samples, Passed int
}

// GroupOf returns a system's value of a tag. The names language, environment
// and abstraction work as tags too.
func (m *Matrix) GroupOf(system int, tag string) string {
	s := m.Systems[system]
	if text, tagged := s.Tags[tag]; tagged {
		return text
	}
	switch tag {
	case "language":
		return s.Language
	case string(ByEnvironment):
		return m.Environment
	case string(ByAbstraction):
		return m.Name
	}
	return ""
}

// Estimates returns pass@k for each value of a tag and each k. Duplicate samples
// count, and so do those that do not compile.
func Estimates(matrices []*Matrix, oracle, tag string, ks []int) (all []Estimate) {
	groups, names := map[string][]map[Verdict]int{}, map[string]bool{}
	for _, m := range matrices {
		names[m.Name] = true
		tallies := map[string]map[Verdict]int{}
		for system, score := range m.scores(m.Oracle(oracle)) {
			// A system that another tool only measured was never a sample.
			if s := m.Systems[system]; s.Sample == cube.NoSample || s.Digest == "" && m.ClusterOf(system) == 0 {
				continue
			}
			group := m.GroupOf(system, tag)
			if tallies[group] == nil {
				tallies[group] = map[Verdict]int{}
				groups[group] = append(groups[group], tallies[group])
			}
			// What another tool left unfinished will never pass.
			if score.Verdict == Incomplete && m.Systems[system].Digest == "" {
				score.Verdict = Fail
			}
			tallies[group][score.Verdict]++
		}
	}
	if len(groups) == 0 {
		groups[""] = nil
	}
	for _, group := range slices.SortedFunc(maps.Keys(groups), cmp.Compare) {
		for _, k := range ks {
			e := average(groups[group], k)
			if e.Group, e.Total = group, len(names); tag == string(ByAbstraction) {
				e.Total = 1
			}
			all = append(all, e)
		}
	}
	return all
}

func average(tallies []map[Verdict]int, k int) Estimate {
	e := Estimate{K: k}
	for _, tally := range tallies {
		n := tally[Pass] + tally[Fail]
		switch estimate, defined := PassAtK(n, tally[Pass], k); {
		case tally[Incomplete] > 0:
			e.Unfinished++
		case defined:
			e.Value, e.Abstractions, e.Samples, e.Passed = e.Value+estimate, e.Abstractions+1, e.Samples+n, e.Passed+tally[Pass]
		}
	}
	e.Value /= float64(max(1, e.Abstractions))
	return e
}
