package generate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"srmlab/runner"
)

// maxBenches bounds the jobs of one search, whose generations are too small for more.
const maxBenches = 4

// Run searches count problems, side by side as far as the jobs allow. It asks load for each when
// its turn comes, passes over a nil one, and gives keep each result, from any goroutine. If it is
// cancelled, keep still gets what the searches in progress had confirmed.
func Run(ctx context.Context, options Options, count int, load func(int) (*Problem, error), keep func(int, *Problem, Result) error) error {
	options.Budget, options.Timeout = cmp.Or(options.Budget, DefaultBudget), cmp.Or(options.Timeout, runner.DefaultTimeout)
	jobs := options.Parallelism()
	lanes := min(jobs, count)
	var next atomic.Int64
	var mutex sync.Mutex
	start, progress := time.Now(), runner.Summary{Stage: "generating", Unit: "abstraction", Planned: count}
	tell := func(done int) {
		mutex.Lock()
		defer mutex.Unlock()
		if progress.Executed, progress.Elapsed = progress.Executed+done, time.Since(start); options.Progress != nil {
			options.Progress(progress)
		}
	}
	tell(0)
	all, going := errgroup.WithContext(ctx)
	for range lanes {
		all.Go(func() error {
			benches := make([]*runner.Bench, min(jobs/lanes, maxBenches))
			for i := range benches {
				benches[i] = new(runner.Bench)
				defer benches[i].Close()
			}
			for i := int(next.Add(1)) - 1; i < count && going.Err() == nil; i = int(next.Add(1)) - 1 {
				p, err := load(i)
				if p != nil && err == nil {
					var result Result
					if result, err = solve(going, options, benches, p); err == nil || going.Err() != nil && result.Tests != nil {
						err = keep(i, p, result)
					}
				}
				if err != nil {
					return err
				}
				tell(1)
			}
			return nil
		})
	}
	return cmp.Or(all.Wait(), ctx.Err())
}

// hopeless is the error of a problem that cannot be searched, which is no reason to give up the others.
type hopeless struct{ error }

// compiling is the error of a problem with systems that do not compile, and is that problem without them.
type compiling struct{ *Problem }

func (compiling) Error() string { return "a system does not compile" }

func solve(ctx context.Context, options Options, benches []*runner.Bench, p *Problem) (Result, error) {
	start := time.Now()
	s := newSearch(options, benches, p)
	err := s.prepare(ctx)
	if sound, is := errors.AsType[compiling](err); is {
		s = newSearch(options, benches, sound.Problem)
		err = s.prepare(ctx)
	}
	if err == nil {
		err = s.evolve(ctx)
	}
	if err == nil {
		err = s.finish(ctx)
	}
	if cause, is := errors.AsType[hopeless](err); is {
		s.result.Warnings, err = append(s.result.Warnings, fmt.Sprintf("%s has no new tests: %v", p.Name, cause)), nil
	} else if err != nil {
		s.result.Tests = s.confirmed()
	}
	s.result.Elapsed = time.Since(start)
	return s.result, err
}
