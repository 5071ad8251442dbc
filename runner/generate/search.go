package generate

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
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

// prepare builds the members, and runs the existing tests to see what is left to do.
func (s *search) prepare(ctx context.Context) (err error) {
	if len(s.Systems) == 0 {
		return hopeless{errors.New("no system has a source that compiles")}
	}
	s.checker, s.steps = newChecker(s.Problem), mostSteps
	subject := breed.Subject{Options: s.options, Interface: s.in}
	for _, t := range s.Tests {
		subject.Sheets, s.tried[t.Sheet.Digest()] = append(subject.Sheets, t.Sheet), true
	}
	for _, system := range s.Systems {
		subject.Systems = append(subject.Systems, system.System)
	}
	for _, pre := range s.Preconditions {
		subject.Preconditions = append(subject.Preconditions, pre.Code)
	}
	if err := s.build(ctx); err != nil {
		return err
	}
	if s.breeder, err = breed.For(ctx, subject); err != nil {
		return hopeless{err}
	}
	s.start = time.Now()
	return s.sow(ctx, subject.Sheets)
}

// build starts the runtimes and compiles the members together, which is far cheaper than one by one, and is not charged to the budget.
func (s *search) build(ctx context.Context) error {
	var able []int
	absent := map[string]bool{}
	for i, m := range s.members {
		_, err := runner.NewSuite(ctx, s.options.Here(), m.Language, nil)
		switch {
		case err == nil:
			able = append(able, i)
		case i == 0:
			return err
		case !absent[m.Language]:
			s.result.Warnings, absent[m.Language] = append(s.result.Warnings, fmt.Sprintf("the %s systems of %s take no part: %v", m.Language, s.Name, err)), true
		}
		m.absent, m.out = err != nil, err != nil
	}
	// Each bench gets one of them.
	nothings := make([]*candidate, len(s.benches))
	for i := range nothings {
		nothings[i] = candidateOf(nil, sheet.Sheet{{Operation: "srmlabNoSuchOperation"}})
	}
	how := manner{steps: s.steps, limit: s.asked.Timeout, spread: true}
	err := s.play(ctx, how, everyone(able, nothings))
	if how.steps = 0; err == nil {
		err = s.play(ctx, how, everyone(slices.DeleteFunc(able, func(i int) bool { return i >= len(s.Systems) }), nothings))
	}
	for _, reason := range s.untraced.Range {
		s.result.Warnings = append(s.result.Warnings, fmt.Sprintf("the search is not guided: %v", reason))
	}
	// Where there are no tests, nobody knew. Such a system must neither lead the search nor vote.
	if err == nil && len(s.Tests) == 0 {
		sound := *s.Problem
		sound.Systems = nil
		for _, i := range s.those(func(i int, m *member) bool { return m.parent < 0 && !ended(nothings[0].rows(i), value.CompileError) }) {
			sound.Systems = append(sound.Systems, s.Systems[i])
		}
		if len(sound.Systems) < len(s.Systems) {
			return compiling{&sound}
		}
	}
	return err
}

// sow runs the existing tests.
func (s *search) sow(ctx context.Context, sheets []sheet.Sheet) error {
	var seeds []*candidate
	for _, rows := range sheets {
		seeds = append(seeds, candidateOf(nil, rows))
	}
	covered := s.those(func(i int, m *member) bool { return i < maxCovered && m.parent < 0 && !m.absent })
	if err := s.play(ctx, s.traced(searchShare/2), everyone(covered, seeds)); err != nil {
		return err
	}
	var steps []int
	for _, c := range seeds {
		for _, m := range covered {
			s.archive.hold(s.members, m, c, true)
		}
		s.regroup(c)
		if cube.Finished(c.rows(0)) {
			steps = append(steps, c.traces[0].Steps/stepCosts[s.members[0].Language])
		}
		if t := s.breeder.Adopt(c.sheet); t != nil && c.size < maxBredSize && !ended(c.rows(0), value.Timeout) {
			c.Test = t
			s.corpus.seeds = append(s.corpus.seeds, c)
		}
	}
	if slices.Sort(steps); steps != nil {
		s.steps = min(max(4*steps[len(steps)*3/4], leastSteps), mostSteps)
	}
	s.result.Before, s.result.Branches = s.members[0].branches(func(holder *candidate) bool { return holder != nil })
	s.result.After = s.result.Before
	return nil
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
		return hopeless{fmt.Errorf("none of %d candidates met its precondition; add a test that does", s.result.Invalid)}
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

// sift returns the candidates that meet the preconditions.
func (s *search) sift(ctx context.Context, candidates []*candidate) (kept []*candidate, err error) {
	sheets := make([]sheet.Sheet, len(candidates))
	for i, c := range candidates {
		sheets[i] = c.sheet
	}
	valid, err := s.checker.valid(ctx, s.options, sheets, s.brief()/4)
	for i, c := range candidates {
		if err == nil && valid[i] {
			kept = append(kept, c)
		}
	}
	return kept, err
}

// evaluate runs a generation on the first system and on the panel, and takes in what that shows.
func (s *search) evaluate(ctx context.Context, all []*candidate) error {
	candidates, err := s.sift(ctx, all)
	if err != nil {
		return err
	}
	s.result.Invalid += len(all) - len(candidates)
	if err := s.play(ctx, s.traced(searchShare), []turn{{0, candidates}}); err != nil {
		return err
	}
	systems, mutants := s.panel()
	comparable := s.comparable(candidates)
	if err := s.play(ctx, s.traced(searchShare), everyone(systems, comparable)); err != nil {
		return err
	}
	if err := s.play(ctx, s.traced(searchShare), s.reaching(mutants, comparable)); err != nil {
		return err
	}
	s.countDenials(candidates)
	systems = append([]int{0}, systems...)
	if err := s.harvest(ctx, candidates, systems, mutants); err != nil {
		return err
	}
	s.population.advance(s, candidates, systems)
	return s.accuse(ctx, comparable)
}

// panel returns the members whose turn it is, beside the first.
func (s *search) panel() (systems, mutants []int) {
	some := func(members []int, round int) []int {
		if len(members) <= panelSize {
			return members
		}
		from := round * panelSize % len(members)
		return slices.Concat(members, members)[from : from+panelSize]
	}
	// A system stays for a few generations, so that its distances can fall.
	systems = some(s.those(func(i int, m *member) bool { return i > 0 && m.parent < 0 && !m.out }), s.generation/3)
	mutants = some(s.those(func(_ int, m *member) bool { return m.parent >= 0 && !m.out }), s.generation)
	for _, m := range mutants {
		if parent := s.members[m].parent; parent > 0 && !slices.Contains(systems, parent) {
			systems = append(slices.Clone(systems), parent)
		}
	}
	return systems, mutants
}

// comparable leaves out what the reference refuses, and most of what is too dear for any other first system.
func (s *search) comparable(candidates []*candidate) (kept []*candidate) {
	dear := 0
	for _, c := range candidates {
		returns := slices.ContainsFunc(c.rows(0), func(r cube.Result) bool { return r.Outcome == value.Returned })
		if !cube.Finished(c.rows(0)) {
			dear++
		}
		if cube.Finished(c.rows(0)) && returns || !s.hasReference() && (cube.Finished(c.rows(0)) || dear == 1) {
			kept = append(kept, c)
		}
	}
	return kept
}

// reaching gives each mutant the candidates that come to its line.
func (s *search) reaching(mutants []int, candidates []*candidate) (turns []turn) {
	for _, i := range mutants {
		m := s.members[i]
		line := slices.Index(s.members[m.parent].goals, cube.Goal{Line: m.line})
		turns = append(turns, turn{i, slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool {
			return !cube.Finished(c.rows(m.parent)) || line >= 0 && !slices.Contains(c.traces[m.parent].Reached, int32(line))
		})})
	}
	return turns
}

func (s *search) countDenials(candidates []*candidate) {
	for _, c := range candidates {
		var kinds []string
		for member, t := range c.traces {
			for _, row := range t.Rows {
				if kind := runner.Denied(row); kind != "" && member < len(s.Systems) && !slices.Contains(kinds, kind) {
					kinds = append(kinds, kind)
				}
			}
		}
		for _, kind := range kinds {
			if s.result.Denied == nil {
				s.result.Denied = map[string]int{}
			}
			s.result.Denied[kind]++
		}
	}
}
