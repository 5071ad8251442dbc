// Package mutate gives systems their mutants, as further columns of their matrices.
//
// A mutant that does not compile is dropped. A cell whose test does not reach the
// mutation is stored as skipped, and package runner fills the others.
package mutate

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"srmlab/cube"
	"srmlab/cube/value"
	"srmlab/runner"
	"srmlab/runner/internal/mutation"
)

// defaultLimit bounds the mutants of one system.
const defaultLimit = 2000

// Options say what to mutate and how. Their Systems are the parents, which have run.
type Options struct {
	runner.Options
	// Operators name the mutations, and a parent's mutants of other kinds are retired. Without
	// any, a parent keeps the mutants that it has, or else gets all.
	Operators []string
	// Limit, by default defaultLimit, is met by an even sample of a source's mutations.
	Limit int
	// Quick stops each mutant at its first kill: an output that is not its parent's, and that Accepts, if set, does not accept.
	Quick   bool
	Accepts func(test cube.ID, row int, o value.Output) bool
	// Resume narrows the run to some mutants, and runs their cells after a timeout too.
	Resume []cube.ID
}

// Summary counts mutants, beside the cells of their run.
type Summary struct {
	runner.Summary
	Mutants, Added, Removed int
	// Invalid did not compile, and Unreached counts the cells that no test needed to run.
	Invalid, Unreached int
}

// Run makes and runs the mutants. If it is cancelled, another run carries on.
func Run(ctx context.Context, c *cube.Cube, options Options) (Summary, error) {
	var done func()
	options.Options, done = options.WithBench()
	defer done()
	total, limits := Summary{}, map[cube.ID]time.Duration{}
	originals := map[cube.ID]map[cube.ID][]cube.Result{}
	progress := runner.Summary{Stage: "mutating", Unit: "abstraction", Planned: len(options.Abstractions)}
	start := time.Now()
	// While one abstraction is read or stored, another compiles.
	var mutex sync.Mutex
	both, going := errgroup.WithContext(ctx)
	both.SetLimit(2)
	for _, abstraction := range options.Abstractions {
		both.Go(func() error {
			m := mutator{cube: c, Options: options, limits: map[cube.ID]time.Duration{}, originals: map[cube.ID]map[cube.ID][]cube.Result{}}
			if err := m.abstraction(going, abstraction); err != nil {
				return err
			}
			mutex.Lock()
			defer mutex.Unlock()
			maps.Copy(limits, m.limits)
			maps.Copy(originals, m.originals)
			total.add(m.summary)
			if progress.Executed, progress.Elapsed = progress.Executed+1, time.Since(start); options.Progress != nil {
				options.Progress(progress)
			}
			return nil
		})
	}
	err := both.Wait()
	if total.Mutants = len(originals); err != nil || len(limits) == 0 {
		return total, err
	}
	run, warnings := options.Options, total.Warnings
	run.Derived, run.Timeouts, run.Systems, run.Repetitions = cube.Mutant, limits, slices.Collect(maps.Keys(limits)), 1
	if options.Resume != nil {
		run.Complete, run.Systems = true, slices.DeleteFunc(run.Systems, func(id cube.ID) bool { return !slices.Contains(options.Resume, id) })
	}
	if options.Quick {
		run.Settles = func(e cube.Execution) bool {
			for i, r := range e.Rows {
				if options.kills(originals[e.System][e.Test], e.Test, i+1, r.Output) {
					return true
				}
			}
			return false
		}
	}
	total.Summary, err = runner.Run(ctx, c, run)
	total.Warnings = append(warnings, total.Warnings...)
	return total, err
}

func (o Options) kills(original []cube.Result, test cube.ID, row int, got value.Output) bool {
	var rule value.Rule
	return got.Observed() && row <= len(original) && original[row-1].Outcome != value.Timeout &&
		rule.Key(got) != rule.Key(original[row-1].Output) && (o.Accepts == nil || !o.Accepts(test, row, got))
}

func (s *Summary) add(other Summary) {
	s.Added, s.Removed, s.Invalid, s.Unreached = s.Added+other.Added, s.Removed+other.Removed, s.Invalid+other.Invalid, s.Unreached+other.Unreached
	s.Warnings = append(s.Warnings, other.Warnings...)
}

// mutator does the work in one abstraction.
type mutator struct {
	Options
	cube    *cube.Cube
	summary Summary
	// limits has the time for each sheet of each mutant that is to run, and originals, for every mutant, its parent's results by test.
	limits    map[cube.ID]time.Duration
	originals map[cube.ID]map[cube.ID][]cube.Result
}

// family is a parent with its mutants.
type family struct {
	runner.Subject
	// stored are in the cube, and wanted should be, with the mutation of each.
	stored, wanted []cube.System
	mutations      []mutation.Mutation
}

func (m *mutator) abstraction(ctx context.Context, id cube.ID) error {
	var families []*family
	var snap *cube.Snapshot
	sources := map[string]string{}
	err := m.cube.View(ctx, func(tx *cube.Tx) error {
		subjects, err := m.Subjects(tx, id)
		if err != nil || len(subjects) == 0 {
			return err
		}
		if snap = (&cube.Snapshot{Slices: []*cube.Slice{{Abstraction: subjects[0].Abstraction}}}); tx.Parents(id, cube.Mutant) != nil {
			if snap, err = tx.Read(cube.Selection{Abstractions: []cube.ID{id}, Environment: m.Environment, Derived: cube.Mutant}); err != nil {
				return err
			}
		}
		var ids []cube.ID
		for _, subject := range subjects {
			f := &family{Subject: subject}
			for _, s := range snap.Slices[0].Systems {
				if s.Parent == subject.ID {
					f.stored, ids = append(f.stored, s), append(ids, s.ID)
				}
			}
			families = append(families, f)
		}
		if ids != nil {
			sources = tx.Sources(ids...)
		}
		return nil
	})
	if err != nil || families == nil {
		return err
	}
	for _, f := range families {
		if err := m.choose(ctx, f, sources); err != nil {
			return err
		}
	}
	return m.cube.Update(ctx, func(tx *cube.Tx) error { return m.store(tx, snap, families) })
}

// store brings the cube's mutants into line, and fills the cells that need no execution.
func (m *mutator) store(tx *cube.Tx, snap *cube.Snapshot, families []*family) error {
	slice := snap.Slices[0]
	offspring := map[cube.ID][]cube.System{}
	for _, f := range families {
		offspring[f.ID] = f.wanted
	}
	changes, err := tx.SetDerived(slice.Name, cube.Mutant, offspring)
	if err != nil {
		return err
	}
	m.summary.Removed += changes.Removed
	filled := map[[2]cube.ID]value.Outcome{}
	for _, o := range slice.Observations {
		filled[[2]cube.ID{o.System, o.Test}] = snap.Outputs[o.Output].Outcome
	}
	var skipped []cube.Execution
	var reopened []cube.Cell
	for _, f := range families {
		limit, original := f.Limit(), map[cube.ID][]cube.Result{}
		for n, t := range f.Tests {
			original[t.ID] = f.Results[n]
		}
		for i, mutant := range offspring[f.ID] {
			if mutant.ID == 0 {
				continue // its parent has been removed meanwhile
			}
			m.limits[mutant.ID], m.originals[mutant.ID] = limit, original
			for n, t := range f.Tests {
				cell := cube.Cell{Abstraction: slice.ID, Environment: slice.Environment, Test: t.ID, System: mutant.ID, Repetition: 1}
				// Where the parent did not finish, there is nothing to tell a mutant from.
				needed := m.Complete || f.Finished(n) && f.MayReach(n, f.mutations[i].ReachFrom, f.mutations[i].ReachTo)
				switch was := filled[[2]cube.ID{mutant.ID, t.ID}]; {
				case needed && was == value.Skipped:
					reopened = append(reopened, cell)
				case !needed && was == "":
					skipped = append(skipped, cube.Execution{Cell: cell, Rows: slices.Repeat([]cube.Result{{Output: value.Output{Outcome: value.Skipped}}}, len(t.Calls))})
				}
			}
		}
	}
	for _, o := range slice.Observations {
		if m.Quick && m.kills(m.originals[o.System][o.Test], o.Test, int(o.Row), snap.Outputs[o.Output]) {
			delete(m.limits, o.System)
		}
	}
	m.summary.Unreached += len(skipped)
	tx.MarkStale(reopened)
	if skipped != nil {
		tx.Observe(skipped)
	}
	return nil
}

// CheckOperators refuses a name that is neither an operator's nor a set's.
func CheckOperators(names []string) error { return mutation.Check(names...) }
