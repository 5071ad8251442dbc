package search

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"srmlab/runner"
)

const (
	// The first waves are small, so that the best candidates show soon. The largest spreads the cost of starting a compiler.
	firstWave, largestWave = 8, 64
	// remoteLanes keep workers busy while some waves wait for their slowest sheet.
	remoteLanes = 8
)

// wave is some classes of one language, which are compiled and screened together.
type wave struct {
	*search
	options  runner.Options
	classes  []*class
	executed int
	done     chan struct{}
}

func (w *wave) language() string { return w.classes[0].Language }

func (s *search) waves(classes []*class) (all []*wave) {
	open, size := map[string]*wave{}, firstWave
	for _, c := range classes {
		w := open[c.Language]
		if w == nil {
			w = &wave{search: s, done: make(chan struct{})}
			all, open[c.Language] = append(all, w), w
		}
		if w.classes = append(w.classes, c); len(w.classes) >= size {
			delete(open, c.Language)
			size = min(2*size, largestWave)
		}
	}
	return all
}

// screenAll screens waves side by side, and stores them in order, so that the columns do not depend on the number of jobs.
func (s *search) screenAll(ctx context.Context, classes []*class) error {
	waves := s.waves(classes)
	queue := make(chan *wave, len(waves))
	for _, w := range waves {
		queue <- w
	}
	close(queue)
	lanes := s.Parallelism()
	if s.Remote != nil {
		lanes = remoteLanes
	}
	jobs, going := errgroup.WithContext(ctx)
	for lane := range min(lanes, len(waves)) {
		jobs.Go(func() error {
			options := s.Options.Options
			// A bench remembers only so many compiled sources, which a lane needs again in each round.
			if s.Remote == nil {
				if options.Jobs = 1; lane > 0 {
					options.Bench = new(runner.Bench)
					defer options.Bench.Close()
				}
			}
			for w := range queue {
				w.options = options
				if err := w.screen(going); err != nil {
					return err
				}
				close(w.done)
			}
			return nil
		})
	}
	jobs.Go(func() error {
		for len(waves) > 0 {
			select {
			case <-waves[0].done:
			case <-going.Done():
				return going.Err()
			}
			ready := slices.IndexFunc(waves, func(w *wave) bool { return !w.isDone() })
			if ready < 0 {
				ready = len(waves)
			}
			if err := s.store(context.WithoutCancel(ctx), waves[:ready]); err != nil {
				return err
			}
			waves = waves[ready:]
		}
		return s.store(ctx, nil) // a search that finds nothing also replaces the last
	})
	return jobs.Wait()
}

func (w *wave) isDone() bool {
	select {
	case <-w.done:
		return true
	default:
		return false
	}
}
