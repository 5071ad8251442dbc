package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/runner/internal/driver"
	"srmlab/runner/internal/sandbox"
)

// Suite is some sheets, ready to be tried on sources of one language.
// Nothing that it executes is stored. It is safe for concurrent use.
type Suite struct {
	options  Options
	language string
	// runtime and box are not those that apply where workers execute.
	runtime driver.Runtime
	box     sandbox.Sandbox
	// stimuli has nil for a sheet that the language cannot run.
	stimuli []*driver.Stimulus
}

// Trial is a source with the sheets to run on it, in that order, by their index in a suite.
type Trial struct {
	Source  string
	Sheets  []int
	Timeout time.Duration
	// Seed is that of a repetition, by default the first.
	Seed int
	// Steps, unless it is 0, bounds those of a Trace.
	Steps int
}

// NewSuite prepares sheets. The options must have a Bench; their Jobs, NoSandbox and Commands apply too.
// With a Remote, Try executes on workers, which the Bench holds until it is closed, and the suite can neither cover nor trace.
func NewSuite(ctx context.Context, options Options, language string, sheets []sheet.Sheet) (s *Suite, err error) {
	s = &Suite{options: options, language: language, stimuli: make([]*driver.Stimulus, len(sheets))}
	for i, rows := range sheets {
		if stimulus, err := driver.Prepare(rows, language); err == nil && len(rows) > 0 {
			s.stimuli[i] = &stimulus
		}
	}
	if options.Remote != nil && slices.Contains(driver.Names(), language) {
		s.runtime.Version = "workers"
		return s, nil
	}
	if s.runtime, err = options.Bench.find(ctx, language, options.Commands[language]); err != nil {
		return nil, err
	}
	s.box, err = confinement(options.NoSandbox)
	return s, err
}

// Runs reports whether the language can run a sheet. Trials pass over the others.
func (s *Suite) Runs(sheet int) bool { return s.stimuli[sheet] != nil }

// Setup is the runtime and the limits of trials with a timeout, as a run in an abstraction's own environment would record them.
// With workers, it has the runtime of the one that answered last.
func (s *Suite) Setup(timeout time.Duration) cube.Setup {
	if version, answered := s.options.Bench.outpost.runtimes.Load(s.language); answered && s.options.Remote != nil {
		return cube.Setup{Runtime: version.(string), Limits: limits(timeout, false)}
	}
	return cube.Setup{Runtime: s.runtime.Version, Limits: limits(timeout, s.options.NoSandbox)}
}

// ErrEnough ends one trial alone, when the function given to Try returns it.
var ErrEnough = errors.New("enough of this trial")

// Try runs trials side by side, beginning them in order, and shows each result to see,
// from several goroutines. Any error of see but ErrEnough ends all trials, and is returned.
// A worker executes all sheets of a trial, so there ErrEnough only hides the rest.
func (s *Suite) Try(ctx context.Context, trials []Trial, see func(trial, sheet int, rows []cube.Result) error) error {
	if s.options.Remote != nil {
		return s.tryOnWorkers(ctx, trials, see)
	}
	return s.inBatches(ctx, len(trials), func(ctx context.Context, from, to int) error {
		return s.options.Bench.withWorker(s.runtime, s.box, func(w driver.Worker) error {
			return perform(ctx, s, trials, from, to, w.Compile, w.Run, see)
		})
	})
}

// ErrNoCoverage is wrapped by the error of a runtime that cannot measure coverage, which says what to install.
var ErrNoCoverage = driver.ErrNoCoverage

// Cover is Try under instrumentation, which yields coverage in place of results.
func (s *Suite) Cover(ctx context.Context, trials []Trial, see func(trial, sheet int, c cube.Coverage) error) error {
	if s.runtime.Coverer == nil {
		return fmt.Errorf("%w for %s", ErrNoCoverage, s.runtime.Version)
	}
	return s.inBatches(ctx, len(trials), func(ctx context.Context, from, to int) error {
		return borrow(s.options.Bench, warmKind{s.runtime.Path, s.runtime.Version, s.box, covering}, s.runtime.Coverer, func(w driver.Coverer) error {
			return perform(ctx, s, trials, from, to, w.Compile, w.Cover, see)
		})
	})
}

// Trace is what a sheet did, which goals it reached, and how near it came to others.
type Trace = driver.Trace

// Trace is Try under the instrumentation that guides a search.
func (s *Suite) Trace(ctx context.Context, trials []Trial, see func(trial, sheet int, t Trace) error) error {
	if s.runtime.Tracer == nil {
		return fmt.Errorf("%w for %s", ErrNoCoverage, s.runtime.Version)
	}
	return s.inBatches(ctx, len(trials), func(ctx context.Context, from, to int) error {
		return borrow(s.options.Bench, warmKind{s.runtime.Path, s.runtime.Version, s.box, tracing}, s.runtime.Tracer, func(w driver.Tracer) error {
			return perform(ctx, s, trials, from, to, w.Compile, w.Trace, see)
		})
	})
}

// inBatches shares count trials among the jobs.
func (s *Suite) inBatches(ctx context.Context, count int, work func(ctx context.Context, from, to int) error) error {
	jobs, failed := errgroup.WithContext(ctx)
	jobs.SetLimit(s.options.Parallelism())
	size := min(s.runtime.Batch, (count+s.options.Parallelism()-1)/s.options.Parallelism())
	for from := 0; from < count && failed.Err() == nil; from += size {
		jobs.Go(func() error { return work(failed, from, min(from+size, count)) })
	}
	if err := jobs.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

func perform[R any](ctx context.Context, s *Suite, trials []Trial, from, to int,
	compile func(context.Context, []driver.Build) error, run func(context.Context, driver.Job) (R, error), see func(int, int, R) error,
) error {
	builds, sheets := make([]driver.Build, to-from), make([][]int, to-from)
	for i, t := range trials[from:to] {
		builds[i].Source, sheets[i] = t.Source, slices.DeleteFunc(slices.Clone(t.Sheets), func(n int) bool { return !s.Runs(n) })
		for _, n := range sheets[i] {
			builds[i].Stimuli = append(builds[i].Stimuli, *s.stimuli[n])
		}
	}
	if err := compile(ctx, builds); err != nil {
		return err
	}
	for i, t := range trials[from:to] {
		for _, n := range sheets[i] {
			result, err := run(ctx, driver.Job{Source: t.Source, Stimulus: *s.stimuli[n], Seed: max(t.Seed, 1), Timeout: t.Timeout, Steps: t.Steps})
			if err == nil {
				err = see(from+i, n, result)
			}
			if errors.Is(err, ErrEnough) {
				break
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

// DescribeJava returns, as JSON, what can be called on a Java source or on the class that it
// imports. It runs none of their code. The options must have a Bench.
func DescribeJava(ctx context.Context, options Options, source string) ([]byte, error) {
	s, err := NewSuite(ctx, options.Here(), "java", nil)
	if err != nil {
		return nil, err
	}
	return s.runtime.Describe(ctx, s.box, source)
}
