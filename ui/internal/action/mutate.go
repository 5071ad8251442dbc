package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"srmlab/cube"
	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/runner/mutate"
	"srmlab/ui/internal/show"
)

// MutateRequest gives systems their mutants and runs them.
type MutateRequest struct {
	RunRequest
	// Systems are names, labels, clusters or patterns. By default they are those that have mutants, or else the
	// reference, or else the systems that Oracle does not fail, each source once.
	Systems []string
	Oracle  string
	// Operators, Limit and Quick are as in mutate.Options.
	Operators []string
	Limit     int
	Quick     bool
}

// Mutated says what a mutation did.
type Mutated struct {
	mutate.Summary
	Parents int
}

// String counts the mutants and their cells.
func (m Mutated) String() string {
	text := fmt.Sprintf("%s of %s, %d new", show.Count(m.Mutants, "mutant"), show.Count(m.Parents, "system"), m.Added)
	if m.Invalid > 0 {
		text += fmt.Sprintf(" and %d more that do not compile", m.Invalid)
	}
	return text + fmt.Sprintf("; executed %s and skipped %d that do not reach their mutant", show.Count(m.Executed, "cell"), m.Unreached)
}

// Mutate runs and measures the parents, and then adds and runs what their mutants lack.
func (s *Session) Mutate(ctx context.Context, req MutateRequest) (Mutated, error) {
	return asJob(ctx, s, "Mutate", req.RunRequest, recorded(s, one(req.call), func(ctx context.Context, run RunRequest) (Mutated, error) {
		return s.mutate(ctx, run, req)
	}))
}

func (req MutateRequest) call(run RunRequest) call {
	flags := Scope{Abstraction: run.Abstraction, Oracle: req.Oracle}.Flags().With("--system", req.Systems...).With("--operators", req.Operators...).
		number("--limit", req.Limit, 0).If(req.Quick, "--quick").If(run.Complete, "--complete")
	return newCall("mutate", append(flags, run.limits()...))
}

// mutate is Mutate within a job.
func (s *Session) mutate(ctx context.Context, run RunRequest, req MutateRequest) (done Mutated, err error) {
	if err := mutate.CheckOperators(req.Operators); err != nil {
		return done, err
	}
	sc := Scope{Abstraction: run.Abstraction, Environment: run.Environment, Oracle: req.Oracle}
	var warnings []string
	expected := map[cube.ID][]*value.Output{}
	choose := func(tx *cube.Tx, m *query.Matrix, oracle *query.Oracle, named []int) []int {
		for test, t := range m.Tests {
			from, to := m.RowsOf(test)
			expected[t.ID] = oracle.Expected[from:to]
		}
		return parentsToMutate(tx, m, oracle, named)
	}
	accepts := func(test cube.ID, row int, o value.Output) bool {
		return row <= len(expected[test]) && expected[test][row-1] != nil && sc.Equality.Accepts(*expected[test][row-1], o)
	}
	if run, warnings, err = s.prepare(ctx, run, sc, req.Systems, choose); err != nil {
		return done, err
	}
	if done.Parents = len(run.Systems); done.Parents == 0 {
		return done, errors.New(cmp.Or(append(warnings, "no system here has a source that compiles and a test that it has run; add one, or import a study folder. A search's adapters count only if --system names them")...))
	}
	done.Summary, err = mutate.Run(ctx, s.cube, mutate.Options{Options: run.Options, Operators: req.Operators, Limit: req.Limit, Quick: req.Quick, Accepts: accepts})
	if done.Warnings = append(warnings, s.discreetly(done.Warnings)...); done.Added+done.Removed+done.Done() == 0 {
		return done, err
	}
	s.ran.Store(true)
	return done, cmp.Or(err, s.update(context.WithoutCancel(ctx), "mutation", func(tx *cube.Tx) (bool, error) {
		tx.Describe("%s: %s", cmp.Or(run.Abstraction, "every abstraction"), done)
		return true, nil
	}))
}

// choice picks systems of a matrix, among those that the user named, or among all if named is nil.
type choice func(tx *cube.Tx, m *query.Matrix, oracle *query.Oracle, named []int) []int

// prepare runs what is missing, chooses systems, and measures their coverage. The
// request that it returns is narrowed to them and to their abstractions.
func (s *Session) prepare(ctx context.Context, run RunRequest, sc Scope, names []string, choose choice) (_ RunRequest, warnings []string, err error) {
	run.Repetitions, run.Systems = 1, nil
	first := run
	first.Complete = false
	ran, err := s.execute(ctx, first)
	if err != nil {
		return run, nil, err
	}
	run.Abstractions, run.Systems = []cube.ID{}, []cube.ID{}
	err = s.cube.View(ctx, func(tx *cube.Tx) error {
		all, err := s.matrices(tx, sc)
		if err != nil {
			return err
		}
		named, err := nameSystems(all, names)
		if len(all) == 1 && named[0] != nil && !jobIn(ctx).beyondCells.Load() {
			pinSystems(ctx, namesAt(all[0], named[0]))
		}
		for i, m := range all {
			if len(names) > 0 && named[i] == nil {
				continue
			}
			chosen := choose(tx, m, m.Oracle(sc.oracle()), named[i])
			for _, system := range chosen {
				run.Systems = append(run.Systems, m.Systems[system].ID)
			}
			if len(chosen) > 0 {
				run.Abstractions = append(run.Abstractions, m.ID)
			}
		}
		return err
	})
	if err != nil || len(run.Systems) == 0 {
		return run, ran.Warnings, err
	}
	covered, err := s.measure(ctx, run)
	return run, append(ran.Warnings, covered.Warnings...), err
}

// nameSystems returns, for each matrix, the systems that have any of some names or, failing that, match them as patterns.
func nameSystems(all []*query.Matrix, names []string) ([][]int, error) {
	named := make([][]int, len(all))
	for _, name := range names {
		var fault error
		found, matches := false, nameMatcher(name)
		for i, m := range all {
			var systems []int
			systems, fault = findSystems(m, name)
			named[i], found = append(named[i], systems...), found || fault == nil
		}
		exact := found
		for i := 0; i < len(all) && !exact; i++ {
			for system, s := range all[i].Systems {
				if matches(s.Name) || matches(s.Label) {
					named[i], found = append(named[i], system), true
				}
			}
		}
		if !found {
			return named, fault
		}
	}
	for i := range named {
		slices.Sort(named[i])
		named[i] = slices.Compact(named[i])
	}
	return named, nil
}

// systemsOf returns named or, if that is nil, all of a matrix's systems, keeping those that meet a condition.
func systemsOf(m *query.Matrix, named []int, keep func(system int) bool) (kept []int) {
	for system := range m.Systems {
		if _, is := slices.BinarySearch(named, system); (named == nil || is) && keep(system) {
			kept = append(kept, system)
		}
	}
	return kept
}

func parentsToMutate(tx *cube.Tx, m *query.Matrix, oracle *query.Oracle, named []int) []int {
	able := systemsOf(m, named, func(system int) bool {
		if named == nil && m.Systems[system].Origin == cube.Found {
			return false // its source is only the adapter, whose mutants say nothing of the tests
		}
		for row := range m.Rows {
			if o := m.Output(row, system); m.Systems[system].Digest != "" && o.Observed() && o.Outcome != value.CompileError {
				return true
			}
		}
		return false
	})
	if named != nil || able == nil {
		return able
	}
	mutated := tx.Parents(m.ID, cube.Mutant)
	for _, keep := range []func(int) bool{
		func(system int) bool { return slices.Contains(mutated, m.Systems[system].ID) },
		func(system int) bool { return m.Systems[system].Origin == cube.Reference },
		func(system int) bool { return m.Score(oracle, system).Verdict != query.Fail },
	} {
		if some := systemsOf(m, able, keep); some != nil {
			able = some
			break
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(able, func(system int) bool {
		s := m.Systems[system]
		twin := seen[s.Digest] && !slices.Contains(mutated, s.ID)
		seen[s.Digest] = true
		return twin
	})
}

// RemoveDerived retires the mutants or the patches of some systems, or of all, and returns their number.
func (s *Session) RemoveDerived(ctx context.Context, sc Scope, names []string) (removed int, err error) {
	if err := s.May("RemoveDerived"); err != nil {
		return 0, err
	}
	err = s.apply(ctx, "removal of "+sc.Derived, func(tx *cube.Tx) (change, error) {
		all, err := s.matrices(tx, sc.whole())
		if err != nil {
			return nil, err
		}
		named, err := nameSystems(all, names)
		var parents []cube.ID
		for i, m := range all {
			for _, system := range systemsOf(m, named[i], func(int) bool { return len(names) == 0 || named[i] != nil }) {
				parents = append(parents, m.Systems[system].ID)
			}
		}
		derived := tx.Derived(sc.origin(), parents...)
		if removed = len(derived); err != nil || removed == 0 {
			return nil, err
		}
		tx.Describe("%d in %s", removed, cmp.Or(sc.Abstraction, "every abstraction"))
		if sc.Derived == Mutants {
			record(tx, newCall("mutate", in(sc.Abstraction).With("--system", names...).If(true, "--remove")))
		}
		return revising(cube.Retirement(nil, derived))(tx)
	})
	return removed, err
}
