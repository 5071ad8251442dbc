package generate

import (
	"context"
	"slices"

	"srmlab/cube"
)

// aims are in the order of their worth.
var aims = []Aim{Exposes, Slows, Splits, Kills, Covers}

// finish minimises the suite, shrinks its tests and settles their expectations.
func (s *search) finish(ctx context.Context) error {
	keepers, err := s.minimal(ctx)
	if err != nil {
		return err
	}
	keepers = apart(keepers)
	shrunk, err := s.shrink(ctx, keepers)
	if err != nil {
		return err
	}
	plains, err := s.confirm(ctx, shrunk)
	if err != nil {
		return err
	}
	var retry []*keeper
	var originals []*candidate
	for i, k := range keepers {
		switch {
		case plains[i] != nil && s.upholds(plains[i], k.goals):
			k.candidate, k.plain = shrunk[i], plains[i]
		case k.plain == nil && shrunk[i] != k.candidate:
			retry, originals = append(retry, k), append(originals, k.candidate)
		}
	}
	if plains, err = s.confirm(ctx, originals); err != nil {
		return err
	}
	for i, k := range retry {
		k.plain = plains[i]
	}
	s.archive.keepers = s.needed(keepers)
	s.result.Tests = s.confirmed()
	s.countBranches()
	return nil
}

// apart gives each disagreement in a sequence a copy of its own, since one sheet that shows them all cannot get short.
func apart(keepers []*keeper) (all []*keeper) {
	for _, k := range keepers {
		rest := *k
		rest.goals = nil
		for _, g := range k.goals {
			if len(k.sheet) > 1 && (g.aim == Exposes || g.aim == Splits) {
				all = append(all, &keeper{candidate: k.candidate, plain: k.plain, goals: []goal{g}})
			} else {
				rest.goals = append(rest.goals, g)
			}
		}
		if rest.goals != nil {
			all = append(all, &rest)
		}
	}
	return all
}

// needed merges the keepers that have become the same, and drops those that only expose what a shorter one does.
func (s *search) needed(keepers []*keeper) (kept []*keeper) {
	slices.SortStableFunc(keepers, func(a, b *keeper) int { return a.size - b.size })
	for _, k := range keepers {
		twin := slices.IndexFunc(kept, func(other *keeper) bool { return other.size == k.size && other.sheet.Digest() == k.sheet.Digest() })
		news := slices.ContainsFunc(k.goals, func(g goal) bool {
			return g.aim != Exposes || !slices.ContainsFunc(kept, func(other *keeper) bool { return s.upholds(other.plain, []goal{g}) })
		})
		switch {
		case k.plain == nil:
		case twin >= 0:
			kept[twin].goals = append(kept[twin].goals, k.goals...)
		case news:
			kept = append(kept, k)
		}
	}
	return kept
}

// confirmed returns the keepers that every system has run, the most telling first. Those that time a system out come last, since its later cells may be skipped.
func (s *search) confirmed() (found []Found) {
	for _, k := range s.archive.keepers {
		if k.plain == nil {
			continue
		}
		f := Found{Sheet: k.sheet, Expected: s.settle(k.plain)}
		for _, aim := range aims {
			// It may expose a system that another test was kept for.
			if k.has(aim) || aim == Exposes && slices.ContainsFunc(s.disagreements(k.plain), func(g goal) bool { return g.aim == Exposes }) {
				f.Aims = append(f.Aims, aim)
			}
		}
		found = append(found, f)
	}
	rank := func(f Found) int {
		if slices.Contains(f.Aims, Slows) {
			return len(aims)
		}
		return slices.Index(aims, f.Aims[0])
	}
	slices.SortStableFunc(found, func(a, b Found) int { return rank(a) - rank(b) })
	return found
}

func (k *keeper) has(aim Aim) bool {
	return slices.ContainsFunc(k.goals, func(g goal) bool { return g.aim == aim })
}

func (s *search) countBranches() {
	first := s.members[0]
	for _, k := range s.archive.keepers {
		for _, g := range k.goals {
			if g.aim == Covers && g.member == 0 {
				first.holders[g.other] = &s.archive.existing
			}
		}
	}
	s.result.After, s.result.Branches = first.branches(func(holder *candidate) bool { return holder == &s.archive.existing })
}

// upholds reports whether a plain run shows the disagreements among some goals.
func (s *search) upholds(plain *candidate, goals []goal) bool {
	return cube.Finished(plain.rows(s.spokesman(plain))) && !slices.ContainsFunc(goals, func(g goal) bool {
		return g.aim == Exposes && s.accuser(plain, g.member) < 0 || g.aim == Splits && !s.parts(plain, g.member, g.other)
	})
}

// minimal picks few keepers that achieve all that was found, greedily, and leaves each only the goals that depend on it.
func (s *search) minimal(ctx context.Context) ([]*keeper, error) {
	all := slices.Clone(s.archive.keepers)
	covered := s.those(func(i int, m *member) bool { return m.holders != nil && (i == 0 || !m.out) })
	for _, m := range covered {
		for _, holder := range s.members[m].holders {
			if holder != nil && holder != &s.archive.existing && !slices.ContainsFunc(all, func(k *keeper) bool { return k.candidate == holder }) {
				all = append(all, &keeper{candidate: holder})
			}
		}
	}
	// A mutant left the search with its first killer, so what else kills it is not known yet.
	dead := s.those(func(_ int, m *member) bool { return m.parent >= 0 && m.out && !m.absent })
	var small []*candidate
	for _, k := range all {
		if !k.large {
			small = append(small, k.candidate)
		}
	}
	if err := s.play(ctx, s.traced((searchShare+shrinkShare)/2), s.unplayed(s.reaching(dead, small))); err != nil {
		return nil, err
	}
	achieved := map[*keeper][]goal{}
	for _, k := range all {
		achieved[k] = slices.DeleteFunc(slices.Clone(k.goals), func(g goal) bool { return g.aim == Kills })
		for _, m := range dead {
			if s.kills(k.candidate, m) {
				achieved[k] = append(achieved[k], goal{Kills, m, 0})
			}
		}
		for _, m := range covered {
			if t := k.traces[m]; t != nil && cube.Finished(t.Rows) {
				for _, g := range t.Reached {
					if holder := s.members[m].holders[g]; holder != &s.archive.existing {
						achieved[k] = append(achieved[k], goal{Covers, m, int(g)})
					}
				}
			}
		}
	}
	return cover(all, achieved), nil
}

// unplayed leaves out of turns what has run.
func (s *search) unplayed(turns []turn) []turn {
	for i, t := range turns {
		turns[i].candidates = slices.DeleteFunc(t.candidates, func(c *candidate) bool { return c.traces[t.member] != nil })
	}
	return turns
}

func cover(all []*keeper, achieved map[*keeper][]goal) (chosen []*keeper) {
	slices.SortStableFunc(all, func(a, b *keeper) int { return a.size - b.size })
	achievers := map[goal]int{}
	for {
		var best *keeper
		most := 0
		for _, k := range all {
			gain := 0
			for _, g := range achieved[k] {
				if achievers[g] == 0 {
					gain++
				}
			}
			if gain > most {
				best, most = k, gain
			}
		}
		if best == nil {
			break
		}
		for _, g := range achieved[best] {
			achievers[g]++
		}
		chosen = append(chosen, best)
	}
	// An early choice may have become needless. Each goal is then the task of the last that achieves it.
	chosen = slices.DeleteFunc(chosen, func(k *keeper) bool {
		if slices.ContainsFunc(achieved[k], func(g goal) bool { return achievers[g] == 1 }) {
			return false
		}
		for _, g := range achieved[k] {
			achievers[g]--
		}
		return true
	})
	for _, k := range slices.Backward(chosen) {
		k.goals = slices.DeleteFunc(slices.Clone(achieved[k]), func(g goal) bool { return achievers[g] == 0 })
		for _, g := range k.goals {
			achievers[g] = 0
		}
	}
	return chosen
}
