package publish

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"srmlab/cube"
	"srmlab/cube/bundle"
	"srmlab/runner"
)

// Options say how much of a bundle to execute, and how. Every file's checksum is checked in any case.
type Options struct {
	// Of the runner's options, Jobs, NoSandbox, Commands, Remote and Progress apply.
	// Timeout replaces the recorded limits, and Environment leaves out the others.
	runner.Options
	// Choose picks abstractions from the rebuilt cube.
	Choose func(*cube.Tx) ([]cube.Abstraction, error)
	// Sample, unless it is 0, is how many systems to execute, which Seed picks.
	Sample int
	Seed   uint64
}

type verifier struct {
	Options
	Report
	cube    *cube.Cube
	removed map[cube.Cell]bool
	// usual is the limit for cells that state none.
	usual time.Duration
	// corrections are the new answers of the cells that differ.
	corrections []cube.Execution
	setups      map[Setup]int

	// counting guards Executed and progress.
	counting    sync.Mutex
	progress    runner.Summary
	began, told time.Time
}

// Verify checks a bundle. Its error is for a check that could not be made; what is wrong with the bundle is in the report.
func Verify(ctx context.Context, path string, options Options) (Report, error) {
	b, err := bundle.Open(path)
	if err != nil {
		return Report{}, err
	}
	defer b.Close()
	v := verifier{Options: options, removed: map[cube.Cell]bool{}, setups: map[Setup]int{}}
	v.Bench = new(runner.Bench) // its own, since it closes it between tries
	defer v.Bench.Close()
	if v.cube, err = cube.New(ctx); err != nil {
		return Report{}, err
	}
	defer v.cube.Close()
	err = v.verify(ctx, b)
	for setup, cells := range v.setups {
		setup.Cells = cells
		v.Setups = append(v.Setups, setup)
	}
	v.sort()
	return v.Report, err
}

func (v *verifier) verify(ctx context.Context, b *bundle.Bundle) error {
	v.stage("checking files", 0)
	sums, err := b.CheckSums(ctx)
	if err != nil {
		return err
	}
	v.Files, v.Digest = sums.Files, sums.Digest
	for _, m := range sums.Mismatches {
		v.Findings = append(v.Findings, Finding{Kind: Kind(m.Kind), File: m.File, Recorded: m.Recorded, Now: m.Now})
	}
	v.stage("reading", 0)
	stated, err := v.load(ctx, b)
	if err != nil && ctx.Err() == nil && v.Findings != nil {
		// The changed files are the better answer.
		v.Findings = append(v.Findings, Finding{Kind: Inconsistent, Detail: err.Error()})
		return nil
	} else if err != nil {
		return err
	}
	columns, others, err := v.columns(ctx)
	if err == nil {
		err = v.execute(ctx, v.sample(columns))
	}
	if err == nil && v.corrections != nil {
		if err = v.cube.Update(ctx, v.correct); err == nil {
			columns, _, err = v.columns(ctx)
		}
	}
	if err != nil {
		return err
	}
	v.compareVerdicts(columns, slices.DeleteFunc(stated, func(s bundle.Verdict) bool {
		return others[s.Abstraction] || v.Environment != "" && s.Environment != v.Environment
	}))
	return nil
}

// load rebuilds the cube, and returns the verdicts that the bundle states.
func (v *verifier) load(ctx context.Context, b *bundle.Bundle) ([]bundle.Verdict, error) {
	var loaded bundle.Loaded
	err := v.cube.Update(ctx, func(tx *cube.Tx) (err error) {
		loaded, err = b.Load(tx)
		v.usual = runner.TimeLimit(tx, cube.Imported)
		return err
	})
	if err != nil {
		return nil, err
	}
	stated, err := b.Verdicts()
	if err != nil {
		return nil, err
	}
	for _, f := range loaded.Faults {
		v.Findings = append(v.Findings, Finding{
			Kind: Inconsistent, File: f.File, Abstraction: f.Abstraction, Environment: f.Environment, Test: f.Test, System: f.System,
			Row: f.Row, Repetition: f.Repetition, Detail: f.Cause,
		})
	}
	for _, cell := range loaded.Removed {
		v.removed[cell] = true
	}
	for _, l := range b.Libraries {
		if err := equip(b, l); errors.Is(err, errOtherLibrary) {
			v.Findings = append(v.Findings, Finding{Kind: Inconsistent, File: l.File, Detail: errOtherLibrary.Error()})
		} else if err != nil {
			v.Warnings = append(v.Warnings, err.Error())
		}
	}
	return stated, nil
}

// columns returns those that are to be checked, and the names of the abstractions that are not.
func (v *verifier) columns(ctx context.Context) (all []column, others map[string]bool, err error) {
	others = map[string]bool{}
	err = v.cube.View(ctx, func(tx *cube.Tx) (err error) {
		chosen := tx.Abstractions()
		for _, a := range chosen {
			others[a.Name] = true
		}
		if v.Choose != nil {
			if chosen, err = v.Choose(tx); err != nil {
				return err
			}
		}
		for _, a := range chosen {
			delete(others, a.Name)
		}
		if err = tx.CheckEnvironment(nil, v.Environment); err == nil {
			all, err = read(tx, chosen)
		}
		return err
	})
	return slices.DeleteFunc(all, func(c column) bool { return v.Environment != "" && c.Environment != v.Environment }), others, err
}

// sample leaves out the executable systems that chance does not pick.
func (v *verifier) sample(all []column) []column {
	var systems []cube.ID
	for _, c := range all {
		if c.system().Digest != "" && c.ClusterOf(c.index) > 0 {
			systems = append(systems, c.system().ID)
		}
	}
	slices.Sort(systems)
	systems = slices.Compact(systems)
	if v.Population = len(systems); v.Sample == 0 || v.Sample >= len(systems) {
		return all
	}
	rand.New(rand.NewPCG(v.Seed, 0)).Shuffle(len(systems), func(i, j int) { systems[i], systems[j] = systems[j], systems[i] })
	left := map[cube.ID]bool{}
	for _, id := range systems[v.Sample:] {
		left[id] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(c column) bool { return left[c.system().ID] })
}

func (v *verifier) correct(tx *cube.Tx) error {
	cells := make([]cube.Cell, len(v.corrections))
	for i, e := range v.corrections {
		cells[i] = e.Cell
	}
	tx.MarkStale(cells)
	tx.Observe(v.corrections)
	return nil
}

func (v *verifier) stage(name string, planned int) {
	v.progress, v.began, v.told = runner.Summary{Stage: name, Planned: planned}, time.Now(), time.Time{}
	v.advance(0, 0)
}

// advance counts cells that are dealt with, and executions.
func (v *verifier) advance(cells, executions int) {
	const pace = 200 * time.Millisecond
	v.counting.Lock()
	defer v.counting.Unlock()
	v.Executed, v.progress.Executed = v.Executed+executions, min(v.progress.Executed+cells, v.progress.Planned)
	if v.Progress != nil && time.Since(v.told) > pace {
		v.told, v.progress.Elapsed = time.Now(), time.Since(v.began)
		v.Progress(v.progress)
	}
}
