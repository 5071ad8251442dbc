package generate

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"srmlab/cube"
	"srmlab/runner"
	"srmlab/runner/internal/breed"
)

const (
	// generationSize is the number of candidates that run together.
	generationSize = 48
	// So many other systems, and so many mutants, run a generation. The others wait their turn.
	panelSize = 7
	// maxCovered bounds the systems whose branches are goals.
	maxCovered = 10
	// A candidate may take a few times the steps of the existing tests, within these bounds.
	leastSteps, mostSteps = 2_000, 50_000
	// searchShare of the budget goes to the search, and the rest to shrinking what it found.
	searchShare = 0.8
)

// search is the work on one problem. Members are indexed as its systems are, and then come the mutants.
type search struct {
	judge
	arena
	asked   Options
	result  Result
	checker checker
	breeder breed.Breeder
	r       *rand.Rand

	start      time.Time
	generation int
	steps      int
	// groups is the number of the last group of systems.
	groups int
	// tried has the digest of every sheet so far.
	tried      map[string]bool
	corpus     corpus
	population population
	archive    archive
	climber    climber
	flakes     flakes
}

func newSearch(options Options, benches []*runner.Bench, p *Problem) *search {
	options.Jobs, options.Bench = 1, benches[0]
	s := &search{
		asked: options, judge: judge{p, p.Interface()}, arena: arena{options: options.Options, benches: benches},
		r: rand.New(rand.NewPCG(options.Seed, 0)), tried: map[string]bool{},
		flakes: flakes{varied: map[string]int{}, same: map[string]int{}},
	}
	for _, system := range p.Systems {
		s.members = append(s.members, &member{System: system.System, votes: system.Votes, parent: -1})
	}
	for _, mutant := range p.Mutants {
		if parent := slices.IndexFunc(p.Systems, func(s System) bool { return s.ID == mutant.Parent }); parent >= 0 {
			s.members = append(s.members, &member{System: mutant.System, parent: parent, line: mutant.Line})
		}
	}
	return s
}

func (s *search) guided() bool { return s.asked.Strategy != Random }

// past reports whether a share of the budget is used up. It never is where evaluations are counted instead.
func (s *search) past(share float64) bool {
	return s.asked.Evaluations == 0 && time.Since(s.start) > time.Duration(share*float64(s.asked.Budget))
}

// brief is the limit for a sheet that is not meant to be slow.
func (s *search) brief() time.Duration {
	return min(max(s.asked.Timeout/5, 200*time.Millisecond), s.asked.Timeout)
}

// traced is the manner of the search's own runs, which end once a share of the budget is used up.
func (s *search) traced(share float64) manner {
	return manner{steps: s.steps, limit: s.brief(), spread: true, enough: func(_ []cube.Result, timeouts int) bool { return timeouts >= maxTimeouts || s.past(share) }}
}

func (s *search) those(are func(int, *member) bool) (members []int) {
	for i, m := range s.members {
		if are(i, m) {
			members = append(members, i)
		}
	}
	return members
}

// evolve runs generations until the budget is spent, or there is nothing left to find or to try.
func (s *search) evolve(ctx context.Context) error {
	const patience = 5
	for barren := 0; barren < patience && !s.past(searchShare) && s.hasAims(); s.generation++ {
		room := generationSize
		if s.asked.Evaluations > 0 {
			if room = min(room, s.asked.Evaluations-s.result.Evaluations); room == 0 {
				break
			}
		}
		candidates := s.propose(room)
		if barren++; candidates != nil {
			barren = 0
		}
		s.result.Evaluations += len(candidates)
		if err := s.evaluate(ctx, candidates); err != nil {
			return err
		}
		if err := s.climb(ctx); err != nil {
			return err
		}
	}
	if s.result.Evaluations > 0 && s.result.Invalid == s.result.Evaluations {
		return hopeless{fmt.Errorf("none of the %d tests that were tried met its precondition; add one that does", s.result.Invalid)}
	}
	return nil
}

func (s *search) hasAims() bool {
	others := s.those(func(i int, m *member) bool { return i > 0 && !m.out })
	return others != nil || s.members[0].holders == nil || slices.Contains(s.members[0].holders, nil)
}

// propose makes so many new candidates, as far as it can.
func (s *search) propose(room int) (candidates []*candidate) {
	admit := func(t breed.Test) *candidate {
		c := s.calmed(newCandidate(t))
		digest := c.sheet.Digest()
		if s.tried[digest] || len(candidates) == room || len(c.sheet) == 0 {
			return nil
		}
		s.tried[digest], candidates = true, append(candidates, c)
		return c
	}
	for _, t := range s.flakes.salvaged[:min(len(s.flakes.salvaged), room/4)] {
		admit(t)
	}
	if s.flakes.salvaged = nil; s.guided() {
		s.population.breed(s, room/2, admit)
	}
	for tries := 0; len(candidates) < room && tries < 10*room; tries++ {
		admit(s.explore())
	}
	return candidates
}

// explore makes a test afresh, or from those that showed something new.
func (s *search) explore() breed.Test {
	parent := s.corpus.pick(s.r)
	if !s.guided() || parent == nil || s.r.IntN(10) < 3 {
		return s.breeder.New(s.r)
	}
	t := parent.Test
	if s.r.IntN(8) == 0 {
		t = t.Crossed(s.r, s.corpus.pick(s.r).Test)
	}
	for more := true; more; more = s.r.IntN(5) < 2 {
		t = t.Changed(s.r)
	}
	return t
}
