package generate

import (
	"context"
	"iter"
	"slices"

	"srmlab/cube"
	"srmlab/cube/lazy"
	"srmlab/cube/value"
	"srmlab/runner/internal/breed"
)

const (
	// Each round of shrinking tries so many forms of a test, up to so many in all.
	shrinkRound, maxShrinks = 6, 600
	// shrinkShare of the budget ends the shrinking. What is left is for running the tests once more.
	shrinkShare = 0.95
)

// exhaustion matches the errors whose threshold can differ from run to run.
var exhaustion = lazy.Regexp(`Recursion|StackOverflow|Memory|call stack`)

// shrinking is one keeper on its way down.
type shrinking struct {
	*keeper
	best *candidate
	// witnesses has, for a goal that compares, the member to compare with.
	witnesses []int
	next      func() (breed.Test, bool)
	stop      func()
	tried     map[string]bool
}

// fragile reports whether shrinking would lead to an edge, where another run may fall on the other side.
func (k *keeper) fragile() bool {
	return k.has(Slows) || slices.ContainsFunc(k.goals, func(g goal) bool {
		return g.aim == Exposes && slices.ContainsFunc(k.plain.rows(g.member), func(r cube.Result) bool {
			return r.Outcome == value.Crash && k.large || r.Outcome == value.Exception && exhaustion().MatchString(r.Text)
		})
	})
}

// shrink returns the smallest form of each keeper that still achieves its goals. All take their rounds together.
func (s *search) shrink(ctx context.Context, keepers []*keeper) (smallest []*candidate, err error) {
	all := make([]*shrinking, len(keepers))
	for i, k := range keepers {
		all[i] = &shrinking{keeper: k, tried: map[string]bool{}, stop: func() {}}
		all[i].adopt(k.candidate)
		defer func() { all[i].stop() }()
		for _, g := range k.goals {
			all[i].witnesses = append(all[i].witnesses, s.witness(k, g))
		}
	}
	for going := slices.DeleteFunc(slices.Clone(all), (*shrinking).fragile); len(going) > 0 && !s.past(shrinkShare) && err == nil; {
		going, err = s.shrinkOnce(ctx, going)
	}
	for _, k := range all {
		smallest = append(smallest, k.best)
	}
	return smallest, err
}

func (s *search) witness(k *keeper, g goal) int {
	switch g.aim {
	case Exposes:
		return s.accuser(k.plain, g.member)
	case Splits:
		return g.other
	case Kills:
		return s.members[g.member].parent
	}
	return g.member
}

func (k *shrinking) adopt(c *candidate) {
	k.stop()
	k.best = c
	k.next, k.stop = iter.Pull(c.Smaller())
}

// shrinkOnce tries a few forms of each, and returns those that have more.
func (s *search) shrinkOnce(ctx context.Context, going []*shrinking) (still []*shrinking, err error) {
	var offered []*candidate
	owners := map[*candidate]*shrinking{}
	for _, k := range going {
		count := 0
		for count < shrinkRound && len(k.tried) < maxShrinks {
			t, more := k.next()
			if !more {
				break
			}
			c := newCandidate(t)
			if digest := c.sheet.Digest(); !k.tried[digest] && len(c.sheet) > 0 {
				k.tried[digest], owners[c], offered, count = true, k, append(offered, c), count+1
			}
		}
		if count > 0 {
			still = append(still, k)
		}
	}
	if offered, err = s.sift(ctx, offered); err != nil {
		return nil, err
	}
	var traced, plain []turn
	for _, c := range offered {
		k, turns := owners[c], &traced
		if k.large {
			turns = &plain
		}
		*turns = enlist(*turns, 0, c)
		for i, g := range k.goals {
			*turns = enlist(enlist(*turns, g.member, c), k.witnesses[i], c)
		}
	}
	how := s.traced(shrinkShare)
	if err = s.play(ctx, how, traced); err == nil {
		how.steps = 0
		err = s.play(ctx, how, plain)
	}
	shrunk := map[*shrinking]bool{}
	for _, c := range bySize(offered) {
		if k := owners[c]; !shrunk[k] && s.achieves(c, k) {
			shrunk[k], c.large = true, k.large
			k.adopt(c)
		}
	}
	return still, err
}

func (s *search) achieves(c *candidate, k *shrinking) bool {
	for i, g := range k.goals {
		var holds bool
		switch g.aim {
		case Covers:
			holds = cube.Finished(c.rows(g.member)) && cube.Finished(c.rows(0)) && slices.Contains(c.traces[g.member].Reached, int32(g.other))
		case Kills:
			holds = s.kills(c, g.member)
		case Splits:
			holds = s.parts(c, g.member, g.other)
		default:
			holds = s.refutes(c, k.witnesses[i], g.member) >= 0
		}
		if !holds {
			return false
		}
	}
	// What had an answer must not shrink into an input that is refused.
	return !ended(k.rows(0), value.Returned) || ended(c.rows(0), value.Returned) || slices.Contains(k.goals, goal{Exposes, 0, 0})
}
