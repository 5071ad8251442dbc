package generate

import (
	"cmp"
	"math"
	"slices"

	"srmlab/cube"
	"srmlab/runner/internal/breed"
)

const (
	populationSize = 8
	// stagnation is the number of generations without gain after which the population starts anew.
	stagnation = 25
)

// suite is an individual: some tests, which are judged together.
type suite struct {
	tests []*candidate
	// fitness sums, over the branches that no test has taken yet, how near the suite comes to each.
	fitness float64
}

// population evolves whole suites towards the branches that are left. Those that have been taken are the archive's.
type population struct {
	// suites are in order of fitness, and offspring wait for their new tests to run.
	suites, offspring []suite
	best              float64
	idle              int
}

// breed makes offspring with about so many new tests, each of which it offers to admit.
func (p *population) breed(s *search, room int, admit func(breed.Test) *candidate) {
	p.offspring = nil
	for range room * min(len(p.suites), 1) {
		tests := slices.Clone(p.parent(s).tests)
		if other := p.parent(s).tests; s.r.IntN(4) == 0 {
			tests = append(tests[:1+s.r.IntN(len(tests))], other[s.r.IntN(len(other)):]...)
		}
		// Of two tests, the one that has been tried less is changed, so that a branch that cannot be taken gets ever less.
		at := s.r.IntN(len(tests))
		if other := s.r.IntN(len(tests)); tests[other].changes < tests[at].changes {
			at = other
		}
		tests[at].changes++
		t := tests[at].Test
		if s.r.IntN(10) == 0 {
			t = t.Crossed(s.r, tests[s.r.IntN(len(tests))].Test)
		}
		for more := true; more; more = s.r.IntN(4) == 0 {
			t = t.Changed(s.r)
		}
		if c := admit(t); c != nil {
			c.changes = tests[at].changes / 2
			p.offspring = append(p.offspring, suite{tests: append(tests, c)})
		}
	}
}

// parent draws a suite, and favours the fitter.
func (p *population) parent(s *search) suite {
	return p.suites[int(float64(len(p.suites))*math.Pow(s.r.Float64(), 2))]
}

// advance judges the offspring, with the generation's candidates as one more, and keeps the fittest.
func (p *population) advance(s *search, candidates []*candidate, members []int) {
	if !s.guided() {
		return
	}
	all := append(p.offspring, suite{tests: candidates})
	if p.idle++; p.idle > stagnation {
		p.suites, p.idle, p.best = nil, 0, 0
		all = []suite{{tests: candidates[len(candidates)*3/4:]}}
	}
	all = append(all, p.suites...)
	// The union of them all is at least as fit as any.
	var union suite
	for _, each := range slices.Backward(all) {
		union.tests = append(union.tests, each.tests...)
	}
	all = append([]suite{union}, all...)
	near := map[*candidate][]nearness{}
	for i := range all {
		all[i] = s.trimmed(all[i], members, near)
	}
	all = slices.DeleteFunc(all, func(each suite) bool { return each.tests == nil })
	slices.SortStableFunc(all, func(a, b suite) int { return cmp.Compare(b.fitness, a.fitness) })
	all = slices.CompactFunc(all, func(a, b suite) bool { return slices.Equal(a.tests, b.tests) })
	p.suites = all[:min(len(all), populationSize)]
	if len(all) > 0 && all[0].fitness != p.best {
		p.best, p.idle = all[0].fitness, 0
	}
}

// nearness says, from 0 to 1, how near a test comes to a branch that is left.
type nearness struct {
	goal  goal
	score float64
}

func (s *search) nearnesses(c *candidate, members []int) (all []nearness) {
	for _, m := range members {
		if t := c.traces[m]; t != nil && m < maxCovered && cube.Finished(t.Rows) && c.size <= maxBredSize {
			for _, miss := range t.Near {
				if holders := s.members[m].holders; holders != nil && holders[miss.Goal] == nil {
					all = append(all, nearness{goal{Covers, m, int(miss.Goal)}, 1 / (1 + math.Log1p(miss.Distance))})
				}
			}
		}
	}
	return all
}

// trimmed judges a suite, and keeps only its nearest test for each branch. Of equals the later one stays, unless it is much longer, so that a suite can drift.
func (s *search) trimmed(in suite, members []int, near map[*candidate][]nearness) (out suite) {
	type record struct {
		test  *candidate
		score float64
	}
	var records []record
	places := map[goal]int{}
	for _, c := range in.tests {
		if _, known := near[c]; !known {
			near[c] = s.nearnesses(c, members)
		}
		for _, n := range near[c] {
			at, known := places[n.goal]
			switch {
			case !known:
				places[n.goal], records = len(records), append(records, record{c, n.score})
			case n.score > records[at].score || n.score == records[at].score && c.size <= records[at].test.size+10:
				records[at] = record{c, n.score}
			}
		}
	}
	for _, r := range records {
		if out.fitness += r.score; !slices.Contains(out.tests, r.test) {
			out.tests = append(out.tests, r.test)
		}
	}
	return out
}
