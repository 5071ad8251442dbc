package query

import (
	"context"
	"slices"

	"srmlab/cube"
	"srmlab/query/internal/pick"
)

// Strength is what one test does for a suite.
type Strength struct {
	// Abstraction is empty for a test of another tool's report, which spans them.
	Abstraction, Name, Label string
	// Reaches counts the mutants that it ran on, and Unique those that no other test kills.
	Reaches, Kills, Unique int
	// SubsumedBy, if set, kills all that this test does, and is itself subsumed by none.
	SubsumedBy *Strength
	// Partial is set where the test has cells that are not known, so that it may kill more.
	Partial bool
	// Adds, for a test of the minimal suite, counts the mutants that those before it leave.
	Adds int
}

// Suite is the tests of some mutants, judged by what they kill.
type Suite struct {
	Tests []*Strength
	// Minimal kills all that Tests do, and is in the order of what each adds. Exact says
	// that no smaller set does. Otherwise, none of these can be left out.
	Minimal []*Strength
	Exact   bool
	// Killed counts the mutants that a known test kills. Of FirstOnly, only one killer is
	// known. Unattributed were detected, as another tool reports, by a test that it does not name.
	Killed, FirstOnly, Unattributed int
}

// Suite works out each test's strength, and a smallest suite with the same score.
func (all Mutants) Suite(ctx context.Context) (Suite, error) {
	var s Suite
	var killers [][]int // of each mutant that has any, as indexes into s.Tests
	var places []int
	shared := map[string]int{}
	for i, x := range all {
		if i == 0 || x.In != all[i-1].In {
			places = s.admit(x, shared)
		}
		firstOnly, runs := x.Tag(cube.CellsTag) == cube.FirstKill, x.In.Systems[x.System].Digest != ""
		var own []int
		for test, e := range x.effects {
			t := s.Tests[places[test]]
			if t.Partial = t.Partial || firstOnly || runs && e == unknown; e == spares || e >= timesOut {
				t.Reaches++
			}
			if e >= timesOut {
				t.Kills, own = t.Kills+1, append(own, places[test])
			}
		}
		switch slices.Sort(own); {
		case own == nil && x.Status.Detected():
			s.Unattributed++
		case own != nil:
			killers = append(killers, own)
		}
		if len(own) == 1 {
			s.Tests[own[0]].Unique++
		}
		if firstOnly {
			s.FirstOnly++
		}
	}
	for test, by := range pick.Subsumers(ctx, killers, len(s.Tests)) {
		if by >= 0 {
			s.Tests[test].SubsumedBy = s.Tests[by]
		}
	}
	chosen, exact := pick.HittingSet(ctx, killers, len(s.Tests))
	order, adds := pick.GreedyHits(ctx, killers, chosen, len(s.Tests))
	for i, test := range order {
		s.Tests[test].Adds, s.Minimal = adds[i], append(s.Minimal, s.Tests[test])
	}
	s.Killed, s.Exact = len(killers), exact
	return s, ctx.Err()
}

// admit returns the place in the suite of each test of a mutant's matrix.
func (s *Suite) admit(x Mutant, shared map[string]int) (places []int) {
	for test, t := range x.In.Tests {
		spans := x.Reported() && t.Origin == cube.Recorded
		place, known := shared[t.Name]
		if !spans || !known {
			place, s.Tests = len(s.Tests), append(s.Tests, &Strength{Abstraction: x.In.Name, Name: t.Name, Label: x.TestLabel(test)})
		}
		if places = append(places, place); spans {
			shared[t.Name], s.Tests[place].Abstraction = place, ""
		}
	}
	return places
}
