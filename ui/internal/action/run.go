package action

import (
	"context"
	"errors"

	"srmlab/cube"
	"srmlab/runner"
)

// RunRequest executes the missing cells of the abstractions that match a name or pattern.
type RunRequest struct {
	Abstraction string
	runner.Options
}

// Run executes what is missing. A session runs one request at a time.
func (s *Session) Run(ctx context.Context, req RunRequest) (runner.Summary, error) {
	if !s.running.TryLock() {
		return runner.Summary{}, errors.New("a run is already in progress")
	}
	defer s.running.Unlock()
	err := s.cube.View(ctx, func(tx *cube.Tx) (err error) {
		req.Abstractions, err = Scope{Abstraction: req.Abstraction}.abstractions(tx)
		return err
	})
	if err != nil {
		return runner.Summary{}, err
	}
	summary, err := runner.Run(ctx, s.cube, req.Options)
	// A new row or column is an edit of its own, and its cells go with it on undo.
	if !req.DryRun && req.Tests == nil && req.Systems == nil && summary.Executed+summary.Reused > 0 {
		s.touch()
	}
	return summary, err
}
