package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"srmlab/cube"
	"srmlab/runner/internal/library"
)

// tryOnWorkers sends each trial as a unit, whose system and tests are numbered as the trials and sheets are.
func (s *Suite) tryOnWorkers(ctx context.Context, trials []Trial, see func(trial, sheet int, rows []cube.Result) error) error {
	filled := make(chan filling, maxBatch)
	d, tests := newDispatcher(true, filled), make([]*test, len(s.stimuli))
	for i, t := range trials {
		if _, err := library.Archives(s.language, t.Source); err != nil {
			return err
		}
		c := column{cell: cube.Cell{System: cube.ID(i)}}
		for _, n := range t.Sheets {
			if s.Runs(n) {
				tests[n] = cmp.Or(tests[n], &test{id: cube.ID(n), digest: strconv.Itoa(n), stimulus: *s.stimuli[n]})
				c.steps = append(c.steps, step{test: tests[n]})
			}
		}
		d.add(&unit{
			source: t.Source, language: s.language, name: "a candidate", repetition: max(t.Seed, 1), timeout: t.Timeout,
			setup: cube.Setup{Limits: limits(t.Timeout, false)}, columns: []column{c},
		})
	}
	if len(d.lanes) == 0 {
		return ctx.Err()
	}
	work, cancel := context.WithCancel(ctx)
	defer cancel()
	var workErr, seeErr error
	go func() {
		defer close(filled)
		workErr = d.dispatch(work, s.options, s.options.Commands, true)
	}()
	enough := make([]bool, len(trials))
	for f := range filled {
		if seeErr != nil || enough[f.System] {
			continue
		}
		if !f.reused {
			s.options.Bench.outpost.runtimes.Store(s.language, f.Setup.Runtime)
		}
		if err := see(int(f.System), int(f.Test), f.Rows); errors.Is(err, ErrEnough) {
			enough[f.System] = true
		} else if seeErr = err; err != nil {
			cancel()
		}
	}
	if workErr == nil && d.gaveUp != "" {
		workErr = fmt.Errorf("no worker could run a candidate: %s", d.gaveUp)
	}
	return cmp.Or(seeErr, ctx.Err(), workErr)
}
