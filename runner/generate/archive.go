package generate

import (
	"context"
	"slices"

	"srmlab/cube"
	"srmlab/cube/value"
	"srmlab/runner"
)

// goal is one thing that a test can achieve.
type goal struct {
	aim    Aim
	member int
	// other indexes the member's goals for Covers, and is a second member for Splits.
	other int
}

// keeper is a candidate with the reasons to keep it.
type keeper struct {
	*candidate
	goals []goal
	// plain is the same test as every system ran it without instrumentation, if they have.
	plain *candidate
}

// archive has what was found. Who holds a line or a branch is noted with each member.
type archive struct {
	keepers []*keeper
	// existing stands for the tests that the cube has.
	existing candidate
}

// gains reports whether a candidate reaches a goal of a member that nothing holds, and whether it is far shorter than some holder.
func (a *archive) gains(m *member, t *runner.Trace, size int) (fresh, shorter bool) {
	if t == nil || !cube.Finished(t.Rows) {
		return false, false
	}
	if m.holders == nil && len(t.Goals) > 0 {
		m.holders = make([]*candidate, len(t.Goals))
	}
	for _, g := range t.Reached {
		holder := m.holders[g]
		fresh, shorter = fresh || holder == nil, shorter || holder != nil && 2*size < holder.size
	}
	return fresh, shorter
}

// hold gives a candidate the goals of a member that it gains, and reports whether any was free.
func (a *archive) hold(members []*member, member int, c *candidate, existing bool) bool {
	m, t := members[member], c.traces[member]
	fresh, shorter := a.gains(m, t, c.size)
	if !fresh && !shorter {
		return false
	}
	if existing {
		c = &a.existing
	}
	for _, g := range t.Reached {
		if m.holders[g] == nil || c.size < m.holders[g].size {
			m.holders[g] = c
		}
	}
	return fresh
}

// branches counts those of a member whose holder is wanted, and all.
func (m *member) branches(wanted func(holder *candidate) bool) (taken, all int) {
	for i, holder := range m.holders {
		if m.goals[i].Branch > 0 {
			if all++; wanted(holder) {
				taken++
			}
		}
	}
	return taken, all
}

// kills reports whether a candidate shows a mutant for what it is.
func (s *search) kills(c *candidate, mutant int) bool {
	parent := s.members[mutant].parent
	if ended(c.rows(mutant), value.Timeout) {
		const margin = 50
		return cube.Finished(c.rows(parent)) && margin*c.traces[parent].Steps < c.traces[mutant].Steps
	}
	return s.refutes(c, parent, mutant) >= 0 || s.members[parent].Origin != cube.Reference && s.refutes(c, mutant, parent) >= 0
}

// harvest takes the candidates that reach new goals or kill mutants, unless they are flaky, and shows all to the corpus and the breeder.
func (s *search) harvest(ctx context.Context, candidates []*candidate, systems, mutants []int) error {
	covered := slices.DeleteFunc(slices.Clone(systems), func(m int) bool { return m >= maxCovered })
	// Most promise the same, so they are taken in the order of their size, and only the first for each goal runs again.
	var promising []*candidate
	promised := map[goal]bool{}
	promise := func(g goal) (first bool) {
		first, promised[g] = !promised[g], true
		return first
	}
	for _, c := range bySize(candidates) {
		worth := false
		for _, m := range covered {
			if fresh, shorter := s.archive.gains(s.members[m], c.traces[m], c.size); fresh || shorter {
				for _, g := range c.traces[m].Reached {
					holder := s.members[m].holders[g]
					worth = (holder == nil || 2*c.size < holder.size) && promise(goal{Covers, m, int(g)}) || worth
				}
			}
		}
		for _, m := range mutants {
			worth = !promised[goal{Kills, m, 0}] && s.kills(c, m) && promise(goal{Kills, m, 0}) || worth
		}
		if worth && cube.Finished(c.rows(0)) {
			promising = append(promising, c)
		}
	}
	steady, err := s.steady(ctx, promising, func(*candidate) int { return 0 })
	fruitful := map[*candidate]bool{}
	for _, c := range steady {
		for _, m := range covered {
			fruitful[c] = s.archive.hold(s.members, m, c, false) || fruitful[c]
		}
		k := &keeper{candidate: c}
		for _, m := range mutants {
			if !s.members[m].out && s.kills(c, m) {
				k.goals, s.members[m].out = append(k.goals, goal{Kills, m, 0}), true
			}
		}
		if k.goals != nil {
			s.archive.keepers = append(s.archive.keepers, k)
		}
		if c.size <= maxBredSize {
			s.corpus.fruitful = append(s.corpus.fruitful, c)
		}
	}
	for _, c := range candidates {
		if s.guided() && c.rows(0) != nil {
			s.breeder.Learn(c.Test, c.rows(0), fruitful[c])
			s.corpus.consider(s.r, c, systems)
		}
	}
	return err
}

func bySize(candidates []*candidate) []*candidate {
	return slices.SortedStableFunc(slices.Values(candidates), func(a, b *candidate) int { return a.size - b.size })
}

// enlist adds a candidate to a member's turn, once.
func enlist(turns []turn, member int, c *candidate) []turn {
	at := slices.IndexFunc(turns, func(t turn) bool { return t.member == member })
	if at < 0 {
		return append(turns, turn{member, []*candidate{c}})
	}
	if !slices.Contains(turns[at].candidates, c) {
		turns[at].candidates = append(turns[at].candidates, c)
	}
	return turns
}
