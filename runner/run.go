package runner

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"srmlab/cube"
	"srmlab/runner/internal/driver"
	"srmlab/runner/internal/host"
	"srmlab/runner/internal/sandbox"
)

// Run executes what is missing. If it fails or is cancelled, the summary counts
// what was committed before, and another run carries on from there.
func Run(ctx context.Context, c *cube.Cube, options Options) (Summary, error) {
	options, done := options.WithBench()
	defer done()
	var p *plan
	err := c.View(ctx, func(tx *cube.Tx) (err error) {
		p, err = makePlan(ctx, tx, options)
		return err
	})
	if err != nil {
		return Summary{}, err
	}
	if options.DryRun {
		for _, u := range p.units {
			_ = u.run(options.Complete, pretend, p.summary.count) // pretending cannot fail
		}
		return p.summary, nil
	}
	for _, program := range p.named {
		if err := host.Trust(program); err != nil {
			p.summary.warn("%s will have to be named again: %v", program, err)
		}
	}
	if p.summary.Planned == 0 && options.Timeout == 0 && len(p.programs) == 0 {
		return p.summary, nil
	}
	var box sandbox.Sandbox
	local := p.summary.Planned > 0 && options.Remote == nil
	if local {
		if box, err = confinement(options.NoSandbox); err != nil {
			return p.summary, err
		}
	}
	err = c.Update(ctx, func(tx *cube.Tx) error {
		tx.MarkStale(p.stale)
		tx.Enter(p.entering)
		tx.SetTimeout(p.summary.Timeout)
		for name, text := range p.programs {
			tx.SetSetting(name, text)
		}
		return nil
	})
	if err != nil {
		return p.summary, err
	}
	if local && !box.Namespaces {
		sandbox.Sweep()
	}
	err = execute(ctx, c, p, box, options)
	LedgerOf(ctx).enter(p.summary)
	return p.summary, err
}

func confinement(none bool) (box sandbox.Sandbox, err error) {
	if none {
		return box, nil
	}
	if box, err = sandbox.Strongest(); err != nil {
		err = fmt.Errorf("nothing was executed, because the sandbox cannot be set up: %w; "+
			"pass --no-sandbox only if you trust this code with your files and network", err)
	}
	return box, err
}

func execute(ctx context.Context, c *cube.Cube, p *plan, box sandbox.Sandbox, options Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	filled := make(chan filling, maxBatch)
	var warnings []string
	var workErr error
	go func() {
		defer close(filled)
		if options.Remote != nil {
			warnings, workErr = distribute(ctx, p, options, filled)
		} else {
			workErr = workHere(ctx, p, box, options, filled)
		}
	}()
	start := time.Now()
	progress := func(s Summary) {
		if s.Elapsed = time.Since(start); options.Progress != nil {
			options.Progress(s)
		}
	}
	// Results that have arrived are committed even after a cancellation.
	if err := commitAll(context.WithoutCancel(ctx), c, filled, &p.summary, progress); err != nil {
		cancel()
		for range filled { //nolint:revive // lets the workers finish
		}
		return err
	}
	p.summary.Warnings = append(p.summary.Warnings, warnings...)
	return workErr
}

func workHere(ctx context.Context, p *plan, box sandbox.Sandbox, options Options, filled chan<- filling) error {
	jobs := min(len(p.units), options.Parallelism())
	units := make(chan []*unit, len(p.units))
	for _, batch := range batches(p.units, jobs) {
		units <- batch
	}
	close(units)
	workers, ctx := errgroup.WithContext(ctx)
	for range jobs {
		workers.Go(func() error { return work(ctx, units, filled, box, options) })
	}
	return workers.Wait()
}

func work(ctx context.Context, batches <-chan []*unit, filled chan<- filling, box sandbox.Sandbox, options Options) error {
	for batch := range batches {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		err := options.Bench.withWorker(batch[0].runtime, box, func(w driver.Worker) error {
			if err := w.Compile(ctx, builds(batch)); err != nil {
				return err
			}
			for _, u := range batch {
				perform := func(t *test) ([]cube.Result, error) { return w.Run(ctx, u.job(t)) }
				if err := u.run(options.Complete, perform, func(f filling) { filled <- f }); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func pretend(*test) ([]cube.Result, error) { return make([]cube.Result, 1), nil }
