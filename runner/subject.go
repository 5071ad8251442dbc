package runner

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
)

// slowdown is how many times its parent's slowest sheet a variant may take.
const slowdown = 10

// leastLimits leave room for what a runtime adds to a sheet: collecting garbage, or loading classes.
var leastLimits = map[string]time.Duration{
	"python": 25 * time.Millisecond, "javascript": 50 * time.Millisecond, "go": 50 * time.Millisecond, "java": 200 * time.Millisecond,
}

// Subject is a system with what the cube knows of it, from which variants are made and tried.
type Subject struct {
	cube.System
	Abstraction cube.Abstraction
	// Tests have their sheets. The next two have an entry for each, which is nil if there is nothing.
	Tests    []cube.Test
	Results  [][]cube.Result
	Coverage []*cube.Coverage
	// Options have the cube's time limit and runtimes.
	Options Options
}

// Subjects reads those of the options' systems that are in an abstraction and have a source.
func (o Options) Subjects(tx *cube.Tx, abstraction cube.ID) (all []Subject, err error) {
	o.Abstractions = []cube.ID{abstraction}
	snap, err := read(tx, o)
	if err != nil {
		return nil, err
	}
	slice, wanted := snap.Slices[0], among(o.Systems)
	var ids []cube.ID
	for _, system := range slice.Systems {
		if system.Digest != "" && wanted(system.ID) {
			all, ids = append(all, Subject{System: system, Abstraction: slice.Abstraction, Tests: slice.Tests}), append(ids, system.ID)
		}
	}
	if all == nil {
		return nil, nil
	}
	o = o.Settled(tx)
	cell := cube.Cell{Abstraction: abstraction, Environment: slice.Environment, Repetition: 1}
	if len(all) == 1 {
		cell.System = ids[0]
	}
	sources, results, coverages := tx.Sources(ids...), tx.Results(cell), tx.Coverages(slice.Environment, ids...)
	for i := range all {
		s := &all[i]
		s.Source, s.Options, s.Results, s.Coverage = sources[s.Digest], o, make([][]cube.Result, len(s.Tests)), make([]*cube.Coverage, len(s.Tests))
		for n, t := range s.Tests {
			if cell.System, cell.Test = s.ID, t.ID; results[cell] != nil {
				s.Results[n] = results[cell].Rows
			}
			if c, measured := coverages[s.ID][t.ID]; measured {
				s.Coverage[n] = &c.Coverage
			}
		}
	}
	return all, nil
}

// Finished reports whether a test ran to its end.
func (s Subject) Finished(test int) bool { return cube.Finished(s.Results[test]) }

// MayReach reports whether a test may run any line from one to another. Line 0 is anywhere.
func (s Subject) MayReach(test, from, to int) bool {
	return from == 0 || s.Coverage[test] == nil || s.Coverage[test].MayReach(from, to)
}

// Limit returns the time for one sheet on a variant, many of which never end. It comes in
// steps, since it is part of a cell's identity, and never passes the subject's own.
func (s Subject) Limit() time.Duration {
	limit, most := cmp.Or(leastLimits[s.Language], s.Options.Timeout), s.Options.Timeout
	if s.Origin == cube.Reference {
		most *= referenceAllowance
	}
	for test, rows := range s.Results {
		for s.Finished(test) && limit < slowdown*cube.Took(rows) {
			limit *= 2
		}
	}
	return min(limit, most)
}

// Suite prepares sheets for the subject's variants, on this machine.
func (s Subject) Suite(ctx context.Context, sheets []sheet.Sheet) (*Suite, error) {
	return NewSuite(ctx, s.Options.Here(), s.Language, sheets)
}

// Compiles reports which of some variants compile. It loads each, and calls nothing that is there.
func (s Subject) Compiles(ctx context.Context, sources []string) ([]bool, error) {
	compiles, trials := make([]bool, len(sources)), make([]Trial, len(sources))
	if len(sources) == 0 {
		return nil, nil
	}
	suite, err := s.Suite(ctx, []sheet.Sheet{{{Operation: "srmlabNoSuchOperation"}}})
	if err != nil {
		return nil, err
	}
	for i, source := range sources {
		trials[i] = Trial{Source: source, Sheets: []int{0}, Timeout: s.Limit()}
	}
	return compiles, suite.Try(ctx, trials, func(trial, _ int, rows []cube.Result) error {
		compiles[trial] = rows[0].Outcome != value.CompileError
		return nil
	})
}

// Derive returns a variant as a system, named after the subject.
func (s Subject) Derive(origin cube.Origin, suffix, source, operator string, line int, change string) cube.System {
	return cube.System{
		Name: s.Name + suffix, Label: s.Label + suffix, Origin: origin, Sample: cube.NoSample, Parent: s.ID, Language: s.Language, Source: source,
		Tags: map[string]string{cube.OperatorTag: operator, cube.LineTag: strconv.Itoa(line), cube.ChangeTag: change},
	}
}

// Compiled reports whether any test has run on the subject without a compile error.
func (s Subject) Compiled() bool {
	return slices.ContainsFunc(s.Results, func(rows []cube.Result) bool { return len(rows) > 0 && rows[0].Outcome != value.CompileError })
}
