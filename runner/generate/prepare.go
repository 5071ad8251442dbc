package generate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
	"srmlab/runner"
	"srmlab/runner/internal/breed"
)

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
