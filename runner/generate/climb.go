package generate

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"srmlab/cube"
	"srmlab/cube/value"
)

const (
	// climbEvery is the number of generations between the first ladders. Later ones are rarer, and all get at most climbShare of the time.
	climbEvery = 3
	climbShare = 0.35
	// A system is followed up so often for seeming slow, and so often given the time to prove it.
	maxHints, maxProofs = 3, 2
	// The reference must take at most this share of the limit, and a slow system more than that multiple of it.
	wellUnder, wellOver = 0.1, 1.5
	// maxAnswer bounds the bytes of an output that is worth keeping.
	maxAnswer = 256 << 10
)

// factors are the sizes of a ladder's rungs. The first are close together, for code that takes exponential time.
var factors = []int{2, 4, 8, 16, 64, 256, 1 << 10, 1 << 12, 1 << 14, 1 << 17, 1 << 20, 1 << 23, 1 << 26, 1 << 29, 1 << 33, 1 << 38, 1 << 44}

// climber tries ladders: one input, ever larger.
type climber struct {
	hints []hint
	// ladders counts those so far, and last is the generation of the latest.
	ladders, last int
	spent         time.Duration
}

// hint is a candidate on which a system took far longer than one that is right.
type hint struct {
	member int
	base   *candidate
}

func (c *climber) hint(m *member, member int, base *candidate) {
	if !m.out && m.hints < maxHints && m.proofs < maxProofs && !slices.ContainsFunc(c.hints, func(h hint) bool { return h.member == member }) {
		m.hints++
		c.hints = append(c.hints, hint{member, base})
	}
}

// climb tries a ladder when one is due. It has its own chance, so that what time decides here does not change the other candidates.
func (s *search) climb(ctx context.Context) error {
	c := &s.climber
	targets, _ := s.panel()
	due := s.generation-c.last >= climbEvery+c.ladders/3 || len(c.hints) > 0
	overspent := s.asked.Evaluations == 0 && float64(c.spent) > climbShare*float64(time.Since(s.start))
	if !s.guided() || len(targets) == 0 || !due || overspent || s.past(searchShare) {
		return nil
	}
	defer func(start time.Time) { c.spent += time.Since(start) }(time.Now())
	c.ladders, c.last = c.ladders+1, s.generation
	r := rand.New(rand.NewPCG(s.asked.Seed, uint64(c.ladders)))
	base := s.corpus.pick(r)
	if !s.hasReference() {
		targets = append([]int{0}, targets...)
	}
	if c.hints = slices.DeleteFunc(c.hints, func(h hint) bool { return s.members[h.member].out }); len(c.hints) > 0 {
		base, targets, c.hints = c.hints[0].base, []int{c.hints[0].member}, c.hints[1:]
	}
	if base == nil {
		return nil
	}
	rungs, err := s.ladder(ctx, base, r.Uint64(), s.pacer(base, targets, c.ladders))
	if err != nil {
		return err
	}
	first := manner{limit: s.brief() / 2, enough: func(_ []cube.Result, timeouts int) bool { return timeouts > 0 || s.past(searchShare) }}
	if err := s.play(ctx, first, slices.DeleteFunc(everyone(targets, rungs), func(t turn) bool { return len(rungs) > 0 && rungs[0].rows(t.member) != nil })); err != nil {
		return err
	}
	if err := s.accuse(ctx, slices.DeleteFunc(slices.Clone(rungs), s.isTimedOut)); err != nil {
		return err
	}
	for _, m := range targets {
		at := slices.IndexFunc(rungs, func(c *candidate) bool { return ended(c.rows(m), value.Timeout) })
		if at < 0 || s.members[m].out || s.members[m].votes == 0 || s.members[m].proofs >= maxProofs {
			continue
		}
		// Two rungs further it is well past the edge, unless it is one particular input that never ends.
		return s.prove(ctx, m, slices.Compact([]*candidate{rungs[min(at+2, len(rungs)-1)], rungs[at]}))
	}
	return nil
}

func (s *search) isTimedOut(c *candidate) bool {
	for _, t := range c.traces {
		if ended(t.Rows, value.Timeout) {
			return true
		}
	}
	return false
}

// pacer is the system that says how high a ladder goes: the reference, or else each in turn that has not timed out on its base.
func (s *search) pacer(base *candidate, targets []int, round int) int {
	able := s.those(func(i int, m *member) bool {
		return m.parent < 0 && !m.out && cube.Finished(base.rows(i)) && (len(targets) > 1 || i != targets[0])
	})
	if s.hasReference() || able == nil {
		return 0
	}
	return able[round%len(able)]
}

// ladder returns a base and its larger forms, as far as they are valid and the pacer answers them well under the limit.
func (s *search) ladder(ctx context.Context, base *candidate, seed uint64, pacer int) ([]*candidate, error) {
	rungs := []*candidate{base.afresh()}
	for _, factor := range factors {
		if t := base.Larger(rand.New(rand.NewPCG(seed, 0)), factor); t != nil {
			rungs = append(rungs, newCandidate(t))
		}
	}
	rungs, err := s.sift(ctx, rungs)
	if err != nil {
		return nil, err
	}
	limit := time.Duration(wellUnder * float64(s.asked.Timeout))
	// The rung after one that takes a good part of the limit would only time out.
	err = s.play(ctx, manner{limit: limit, enough: func(rows []cube.Result, _ int) bool { return !cube.Finished(rows) || cube.Took(rows) > limit/4 }}, []turn{{pacer, rungs}})
	return slices.DeleteFunc(rungs, func(c *candidate) bool {
		c.large = true
		return !ended(c.rows(pacer), value.Returned) || slices.ContainsFunc(c.rows(pacer), func(r cube.Result) bool { return len(r.Text) > maxAnswer })
	}), err
}

// prove takes the first candidate that has an answer which a system is slow to find, and keeps it if that takes well over the limit.
func (s *search) prove(ctx context.Context, member int, candidates []*candidate) error {
	if s.asked.Evaluations == 0 && time.Since(s.start)+s.asked.Timeout > s.asked.Budget {
		return nil
	}
	s.members[member].proofs++
	for _, c := range candidates {
		plains, err := s.confirm(ctx, []*candidate{c})
		if err != nil {
			return err
		}
		if plains[0] != nil && slices.Contains(s.disagreements(plains[0]), goal{Slows, member, 0}) {
			return s.outwait(ctx, member, c, plains[0])
		}
	}
	return nil
}

func (s *search) outwait(ctx context.Context, member int, c, plain *candidate) error {
	proof := c.afresh()
	if err := s.play(ctx, manner{limit: time.Duration(wellOver * float64(s.asked.Timeout))}, []turn{{member, []*candidate{proof}}}); err != nil || !ended(proof.rows(member), value.Timeout) {
		return err
	}
	s.members[member].out, s.members[member].slow = true, true
	// The others that ran out of time on it are as good as shown.
	for _, g := range s.disagreements(plain) {
		if g.aim == Slows {
			s.members[g.member].proofs = maxProofs
		}
	}
	s.credit(&keeper{candidate: c, plain: plain, goals: []goal{{Slows, member, 0}}})
	return nil
}
