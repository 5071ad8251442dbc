// Package repair searches the single mutations of a failing system for those that pass a whole oracle.
//
// Candidates are tried on warm harnesses and stored nowhere. Each must be reached by every
// failing test, and is dropped at its first wrong answer.
package repair

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"srmlab/cube"
	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/runner"
	"srmlab/runner/internal/mutation"
)

// The defaults of Options.
const (
	DefaultPatches = 5
	DefaultBudget  = time.Minute
)

// Options steer one search.
type Options struct {
	// Operators are all if none is named.
	Operators []string
	// Patches is how many of the best to return.
	Patches int
	// Budget is the wall time after which no further candidates are begun.
	Budget time.Duration
	// Improved, if set, is shown the result whenever its best patch changes. The first
	// has passed under one seed only, and is taken back if it fails under another.
	Improved func(Result)
}

// Patch replaces the bytes from Start to End of a source with Text.
type Patch struct {
	Start, End int
	Text       string
	// Source is the whole of the patched source.
	Source           string
	Operator, Change string
	Line             int
	// Suspicion is the line's Ochiai score, or 0 without coverage.
	Suspicion float64

	mutation mutation.Mutation
}

// Result is what a search found.
type Result struct {
	// Patches has the most natural first.
	Patches []Patch
	// Tried of the Candidates were executed. The others could not have been among the best, unless OutOfTime.
	Candidates, Tried int
	OutOfTime         bool
	// Disagreement is an input on which two of the patches differ, if one was found.
	Disagreement *Disagreement
}

// errNotCompiled is returned for a system that has no behaviour to mend.
var errNotCompiled = errors.New("it does not compile")

// Search repairs a subject, which is a system of the matrix, against one of its oracles.
func Search(ctx context.Context, subject runner.Subject, m *query.Matrix, oracle *query.Oracle, options Options) (Result, error) {
	if !subject.Compiled() {
		return Result{}, errNotCompiled
	}
	options.Patches, options.Budget = cmp.Or(options.Patches, DefaultPatches), cmp.Or(options.Budget, DefaultBudget)
	if len(options.Operators) == 0 {
		options.Operators = []string{"all"}
	}
	s := &search{Subject: subject, options: options, rule: m.Rule, deadline: time.Now().Add(options.Budget), rejected: make([]int, len(subject.Tests))}
	s.readOracle(m, oracle)
	candidates, err := s.candidates()
	if s.result.Candidates = len(candidates); err != nil {
		return s.result, err
	}
	if s.suite, err = s.Suite(ctx, cube.SheetsOf(s.Tests)); err != nil {
		return s.result, err
	}
	if err := s.run(ctx, candidates); err != nil {
		return s.result, err
	}
	s.result.Disagreement, err = s.compare(ctx)
	return s.result, err
}

// readOracle sorts the tests that have expectations into those that pass and those that do not.
func (s *search) readOracle(m *query.Matrix, oracle *query.Oracle) {
	system := slices.IndexFunc(m.Systems, func(other cube.System) bool { return other.ID == s.ID })
	inMatrix := map[cube.ID]int{}
	for test, t := range m.Tests {
		inMatrix[t.ID] = test
	}
	s.expected = make([][]*value.Output, len(s.Tests))
	for n, t := range s.Tests {
		test, selected := inMatrix[t.ID]
		if !selected {
			continue
		}
		switch m.CheckTest(oracle, test, system) {
		case query.Fail:
			s.failing = append(s.failing, n)
		case query.Incomplete:
			s.unknown = append(s.unknown, n)
		case query.Pass:
			s.passing = append(s.passing, n)
		default:
			continue
		}
		from, to := m.RowsOf(test)
		s.expected[n] = oracle.Expected[from:to]
	}
}

// candidates returns the mutations that could mend every failing test, the most suspicious line first.
func (s *search) candidates() (all []Patch, err error) {
	mutations, err := mutation.Of(s.Language, s.Source, s.options.Operators...)
	measured := func(tests []int) (some []cube.Coverage) {
		for _, n := range tests {
			if s.Coverage[n] != nil {
				some = append(some, *s.Coverage[n])
			}
		}
		return some
	}
	suspicion := map[int]float64{}
	for _, suspect := range query.Ochiai(measured(s.failing), measured(s.passing)) {
		suspicion[suspect.Line] = suspect.Score
	}
	for _, x := range mutations {
		if slices.ContainsFunc(s.failing, func(n int) bool { return !s.MayReach(n, x.ReachFrom, x.ReachTo) }) {
			continue
		}
		p := Patch{Start: x.Start, End: x.End, Text: x.Text, Operator: x.Operator, Change: x.Change, Line: x.Line, mutation: x}
		for line := cmp.Or(x.ReachFrom, x.Line); line <= max(x.ReachTo, x.Line); line++ {
			p.Suspicion = max(p.Suspicion, suspicion[line])
		}
		all = append(all, p)
	}
	slices.SortFunc(all, func(a, b Patch) int { return cmp.Or(cmp.Compare(b.Suspicion, a.Suspicion), byRank(a, b)) })
	return all, err
}

func byRank(a, b Patch) int {
	return cmp.Or(cmp.Compare(a.mutation.Cost, b.mutation.Cost), cmp.Compare(b.Suspicion, a.Suspicion),
		cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End), cmp.Compare(a.Text, b.Text))
}
