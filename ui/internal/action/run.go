package action

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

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

// Progress says how far a run is, and how long it may still take.
func Progress(s runner.Summary) string {
	text := fmt.Sprintf("running: %d of %d cells", s.Done(), s.Planned)
	if left := s.Left(); left > 0 {
		text += fmt.Sprintf(", about %s left", left)
	}
	return text
}

// Doctor says, for the sandbox and each language, what was found and what to
// install: as a table, and as text for people.
func Doctor(ctx context.Context) (t Table, text string) {
	t.Columns = []string{"name", "usable", "found", "path", "advice"}
	for _, f := range runner.Survey(ctx) {
		t.add(f.Name, f.Usable, f.Found, f.Path, strings.Join(f.Advice, "; "))
		sign, lines := "✗", f.Advice
		if f.Usable {
			sign, lines = "✓", append([]string{f.Found}, f.Advice...)
		}
		if f.Path != "" {
			lines = slices.Insert(lines, 1, f.Path)
		}
		text += fmt.Sprintf("%s %-11s %s\n", sign, f.Name, strings.Join(lines, "\n"+strings.Repeat(" ", 14)))
	}
	return t, text
}
