package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"srmlab/cube"
	"srmlab/cube/value"
	"srmlab/runner/internal/library"
)

const (
	// coverAllowance is how many times the limit a sheet gets under instrumentation.
	coverAllowance = 5
	// glimpse is the limit for a sheet that is known to time out. Its coverage is partial anyway.
	glimpse = 100 * time.Millisecond
	// coverCommit is the number of cells for which a commit waits.
	coverCommit = 20_000
)

// Cover measures the coverage of the executed cells that lack it, in a pass of its own on this
// machine, so that their outputs and times stay as they are. Call it after Run, with the same options.
func Cover(ctx context.Context, c *cube.Cube, options Options) (Summary, error) {
	options, done := options.WithBench()
	defer done()
	pass := coverPass{Options: options, summary: Summary{Stage: "measuring coverage"}}
	if err := c.View(ctx, pass.plan); err != nil || pass.summary.Planned == 0 {
		return pass.summary, err
	}
	defer func() { LedgerOf(ctx).enter(pass.summary) }()
	start := time.Now()
	commit := func() error {
		if len(pass.covered) == 0 {
			return nil
		}
		defer func() { pass.covered = nil }()
		return c.Update(context.WithoutCancel(ctx), func(tx *cube.Tx) error {
			tx.Cover(pass.covered)
			return nil
		})
	}
	for _, g := range pass.groups {
		err := pass.measure(ctx, g)
		if pass.summary.Elapsed = time.Since(start); options.Progress != nil {
			options.Progress(pass.summary)
		}
		if err != nil || len(pass.covered) >= coverCommit {
			if err = cmp.Or(err, commit()); err != nil {
				return pass.summary, err
			}
		}
	}
	return pass.summary, commit()
}

type coverPass struct {
	Options
	summary Summary
	groups  []*coverGroup
	covered []cube.Covered
}

// coverGroup is the work in one abstraction and language. Identical sources share a trial.
type coverGroup struct {
	language, command string
	slice             *cube.Slice
	trials            []Trial
	// cells has, for each trial and sheet, the cells that it fills.
	cells []map[int][]cube.Covered
}

func (p *coverPass) plan(tx *cube.Tx) error {
	snap, err := read(tx, p.Options)
	if err != nil {
		return err
	}
	p.summary.Timeout = timeLimit(tx, p.Options)
	wantedTest, wantedSystem := among(p.Tests), among(p.Systems)
	for _, s := range snap.Slices {
		var ids []cube.ID
		systems := slices.DeleteFunc(slices.Clone(s.Systems), func(s cube.System) bool { return s.Digest == "" || !wantedSystem(s.ID) })
		for _, system := range systems {
			ids = append(ids, system.ID)
		}
		if ids == nil {
			continue
		}
		states, stored, sources := statesOf(snap, s), tx.Coverages(s.Environment, ids...), tx.Sources(ids...)
		type trialKey struct {
			digest  string
			timeout time.Duration
		}
		groups, trials := map[string]*coverGroup{}, map[trialKey]int{}
		for _, system := range systems {
			_, lacks := library.Archives(system.Language, sources[system.Digest])
			for n, t := range s.Tests {
				now := states[cellKey{t.ID, system.ID, 1}]
				made := snap.Setups[now.setup]
				if made.Runtime == "" || now.ending == value.CompileError || !wantedTest(t.ID) || stored[system.ID][t.ID].Setup == made {
					continue
				}
				if lacks != nil {
					p.summary.warn("the coverage of some systems is not measured: %v", lacks)
					continue
				}
				g := groups[system.Language]
				if g == nil {
					g = &coverGroup{language: system.Language, command: command(tx, p.Options, system.Language), slice: s}
					groups[system.Language], p.groups = g, append(p.groups, g)
				}
				key := trialKey{system.Digest, coverAllowance * p.summary.Timeout}
				if now.ending == value.Timeout {
					key.timeout = min(glimpse, p.summary.Timeout)
				}
				at, seen := trials[key]
				if !seen {
					at, trials[key] = len(g.trials), len(g.trials)
					g.trials, g.cells = append(g.trials, Trial{Source: sources[system.Digest], Timeout: key.timeout}), append(g.cells, map[int][]cube.Covered{})
				}
				if g.cells[at][n] == nil {
					g.trials[at].Sheets = append(g.trials[at].Sheets, n)
				}
				cell := cube.Cell{Abstraction: s.ID, Environment: s.Environment, Test: t.ID, System: system.ID}
				g.cells[at][n] = append(g.cells[at][n], cube.Covered{Cell: cell, Setup: made})
				p.summary.Planned++
			}
		}
	}
	return nil
}

func (p *coverPass) measure(ctx context.Context, g *coverGroup) error {
	options := p.Here()
	options.Commands = map[string]string{g.language: g.command}
	if _, err := options.Bench.find(ctx, g.language, g.command); err != nil {
		p.summary.warn("the coverage of %s systems is not measured: %v", g.language, err)
		return ctx.Err()
	}
	suite, err := NewSuite(ctx, options, g.language, cube.SheetsOf(g.slice.Tests))
	if err != nil {
		return err
	}
	var mutex sync.Mutex
	err = suite.Cover(ctx, g.trials, func(trial, sheet int, c cube.Coverage) error {
		mutex.Lock()
		defer mutex.Unlock()
		for _, cell := range g.cells[trial][sheet] {
			cell.Coverage = c
			p.covered = append(p.covered, cell)
		}
		p.summary.Executed, p.summary.Reused = p.summary.Executed+1, p.summary.Reused+len(g.cells[trial][sheet])-1
		return nil
	})
	if errors.Is(err, ErrNoCoverage) {
		p.summary.warn("%v", err)
		return nil
	}
	return err
}
