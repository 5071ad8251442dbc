package query

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"srmlab/cube"
	"srmlab/query/internal/pick"
)

// Mutants are judged under one rule. Those of one matrix are together.
type Mutants []Mutant

// JudgeMutants judges every mutant of the matrices.
func JudgeMutants(ctx context.Context, matrices []*Matrix, rule KillRule) (all Mutants, err error) {
	for _, m := range matrices {
		for system := 0; system < len(m.Systems) && ctx.Err() == nil; system++ {
			if m.IsMutant(system) {
				all = append(all, m.Mutant(rule, system))
			}
		}
	}
	// A report's tests span matrices, so a suite that is narrowed in one is narrowed in all.
	if slices.ContainsFunc(matrices, func(m *Matrix) bool { return !m.isWhole() }) {
		all.rejudge(func(cube.Test) bool { return true }, func(i int, status Status) { all[i].Status = status })
	}
	return all, ctx.Err()
}

// rejudge gives the status that each mutant has under a part of the suite.
func (all Mutants) rejudge(keep func(cube.Test) bool, each func(i int, status Status)) {
	var kept []int
	for i, x := range all {
		if i == 0 || x.In != all[i-1].In {
			kept = slices.DeleteFunc(pick.Indexes(len(x.In.Tests)), func(test int) bool { return !keep(x.In.Tests[test]) })
		}
		most := unreached
		for _, test := range kept {
			most = max(most, x.effects[test])
		}
		each(i, x.status(most, false))
	}
}

// MutationScore counts mutants by their status.
type MutationScore map[Status]int

// Score counts the mutants.
func (all Mutants) Score() MutationScore {
	score := MutationScore{}
	for _, x := range all {
		score[x.Status]++
	}
	return score
}

// ScoreOn is the score that some of the tests would have alone.
func (all Mutants) ScoreOn(keep func(cube.Test) bool) MutationScore {
	score := MutationScore{}
	all.rejudge(keep, func(_ int, status Status) { score[status]++ })
	return score
}

// Detected counts the mutants that are killed or time out.
func (s MutationScore) Detected() int { return s[Killed] + s[TimedOut] }

// Covered counts all but the uncovered. The pending are among them: a new test leaves just the
// survivors pending, so without those any suite would score 100%.
func (s MutationScore) Covered() int { return s.Detected() + s[Survived] + s[Pending] }

// Total counts every mutant.
func (s MutationScore) Total() int { return s.Covered() + s[Uncovered] }

// TestTags lists the tags of the mutants' tests, with "" if some test has none.
func (all Mutants) TestTags() []string {
	tags := map[string]bool{}
	for i, x := range all {
		for test := 0; (i == 0 || x.In != all[i-1].In) && test < len(x.In.Tests); test++ {
			if len(x.In.Tests[test].Tags) == 0 {
				tags[""] = true
			}
			for _, tag := range x.In.Tests[test].Tags {
				tags[tag] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(tags))
}

// Member places a mutant in a dimension of systems. BySystem is its parent, whose tags it shares.
func (x Mutant) Member(d Dimension) Member {
	switch d {
	case ByAbstraction, ByLanguage:
		return member(x.In.GroupOf(x.Parent, d, ""))
	case BySystem:
		return x.In.systemMember(x.Parent, d, "")
	case ByStatus:
		return member(string(x.Status))
	}
	return member(cmp.Or(x.Tag(string(d)), x.In.Systems[x.Parent].Tags[string(d)]))
}
