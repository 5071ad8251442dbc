package generate

import (
	"context"
	"slices"

	"srmlab/cube"
	"srmlab/cube/value"
)

// maxAccusations bounds the candidates of a generation that every system runs.
const maxAccusations = 4

// accuse looks for candidates on which systems disagree, has every system run the shortest, and keeps what holds up.
func (s *search) accuse(ctx context.Context, candidates []*candidate) error {
	var chosen []*candidate
	accused := map[int]bool{}
	for _, c := range bySize(candidates) {
		if unanimous(c) || s.flakes.doubtful(c) {
			continue
		}
		worth := false
		for _, g := range s.disagreements(c) {
			m := s.members[g.member]
			switch {
			case m.out || accused[g.member] || g.aim == Exposes && s.generation < m.trustedUntil:
			case g.aim == Slows:
				s.climber.hint(m, g.member, c)
			case len(chosen) < maxAccusations:
				worth, accused[g.member] = true, true
				// A panel's majority may not be that of all, and would then accuse the same system again and again.
				m.trustedUntil = s.generation + m.accusations*m.accusations
				m.accusations++
			}
		}
		if worth {
			chosen = append(chosen, c)
		}
	}
	plains, err := s.confirm(ctx, chosen)
	for i, plain := range plains {
		if plain != nil {
			s.credit(&keeper{candidate: chosen[i], plain: plain})
		}
	}
	return err
}

// disagreements returns what a candidate shows about the systems that have run it, whether or not that is news.
func (s *search) disagreements(c *candidate) (goals []goal) {
	var heads []int
	for i, m := range s.members[:len(s.Systems)] {
		rows := c.rows(i)
		switch {
		case rows == nil:
		case m.votes > 0 && s.accuser(c, i) >= 0 && ended(rows, value.Timeout):
			goals = append(goals, goal{Slows, i, 0})
		case m.votes > 0 && s.accuser(c, i) >= 0:
			goals = append(goals, goal{Exposes, i, 0})
		case !m.out && (!s.hasReference() || m.votes == 0):
			at := slices.IndexFunc(heads, func(head int) bool { return s.members[head].group == m.group })
			if at < 0 {
				heads = append(heads, i)
			} else if s.parts(c, heads[at], i) {
				goals = append(goals, goal{Splits, i, heads[at]})
			}
		}
	}
	return goals
}

// parts reports whether two systems disagree on an input that the reference, if there is one, takes.
func (s *search) parts(c *candidate, a, b int) bool {
	return s.differ(c, a, b) && (!s.hasReference() || ended(c.rows(0), value.Returned))
}

// regroup moves each system out of its group if a candidate tells it from the group's first.
func (s *search) regroup(c *candidate) {
	if unanimous(c) {
		return
	}
	var heads []int
	was := make([]int, len(s.Systems))
	for i, m := range s.members[:len(s.Systems)] {
		if was[i] = m.group; c.rows(i) == nil {
			continue
		}
		kin := slices.DeleteFunc(slices.Clone(heads), func(head int) bool { return was[head] != was[i] })
		if at := slices.IndexFunc(kin, func(head int) bool { return !s.parts(c, head, i) }); at >= 0 {
			m.group = s.members[kin[at]].group
			continue
		}
		if heads = append(heads, i); len(kin) > 0 {
			s.groups++
			m.group = s.groups
		}
	}
}

// confirm runs candidates plainly on every system that is not known to be slow. It returns those runs, or nil for a flaky one.
func (s *search) confirm(ctx context.Context, candidates []*candidate) ([]*candidate, error) {
	plains := make([]*candidate, len(candidates))
	for i, c := range candidates {
		plains[i] = c.afresh()
	}
	systems := s.those(func(_ int, m *member) bool {
		return m.parent < 0 && !m.absent && (!m.out || !s.hasReference() || !m.slow)
	})
	if err := s.play(ctx, manner{limit: s.brief()}, everyone(systems, plains)); err != nil {
		return nil, err
	}
	steady, err := s.steady(ctx, plains, s.spokesman)
	for i, c := range plains {
		if !slices.Contains(steady, c) {
			plains[i] = nil
		}
	}
	return plains, err
}

// spokesman is the system whose outputs become a candidate's expectations, or else one that finishes it.
func (s *search) spokesman(c *candidate) int {
	if system, _ := s.authority(c, len(c.sheet)-1); system >= 0 {
		return system
	}
	for i := range s.Systems {
		if cube.Finished(c.rows(i)) {
			return i
		}
	}
	return 0
}

// credit keeps a confirmed candidate if it shows anything new.
func (s *search) credit(k *keeper) {
	news := k.goals != nil
	for _, g := range s.disagreements(k.plain) {
		if m := s.members[g.member]; g.aim == Slows {
			s.climber.hint(m, g.member, k.candidate)
		} else {
			k.goals, news = append(k.goals, g), news || !m.out
			m.out = m.out || g.aim == Exposes
		}
	}
	if news {
		s.regroup(k.plain)
		if s.archive.keepers = append(s.archive.keepers, k); !k.large {
			s.corpus.fruitful = append(s.corpus.fruitful, k.candidate)
		}
	}
}
