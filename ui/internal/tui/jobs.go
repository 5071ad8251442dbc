package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/runner"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

// jobs runs one request at a time, in the background, while the keys work on.
type jobs struct {
	running  *job
	waiting  []*job
	whenIdle func()
	// offered are repairs that the user has not looked at.
	offered *action.Repairs
}

type job struct {
	request action.RunRequest
	// work, if set, is done in place of a plain run. Its reply is applied, when the cube has been read again, unless it fails.
	work func(context.Context, action.RunRequest) (reply, error)
	// outcome, if set, adds to the message at the end.
	outcome  func() string
	cancel   context.CancelFunc
	progress runner.Summary
	// news is what its workers have had to say, the latest last.
	news []string
	// orphaned is set when its row or column was taken back.
	orphaned bool
}

// run executes the missing cells of an abstraction, or of all, narrowed to a new row or column.
func (a *app) run(abstraction string, repetitions int, only action.Added, outcome func() string) {
	a.enqueue(a.onWorkers(a.newJob(abstraction, repetitions, only, outcome)))
}

func (a *app) newJob(abstraction string, repetitions int, only action.Added, outcome func() string) *job {
	j := &job{request: action.RunRequest{Abstraction: abstraction, Options: a.options.Run}, outcome: outcome}
	j.request.Repetitions, j.request.Tests, j.request.Systems = repetitions, only.Tests, only.Systems
	j.request.Environment = a.environments[abstraction]
	return j
}

// launch queues an action that executes code in an abstraction, or in all, and shows its progress.
func (a *app) launch(abstraction string, work func(context.Context, action.RunRequest) (reply, error)) {
	j := a.newJob(abstraction, 1, action.Added{}, nil)
	j.work = work
	a.enqueue(j)
}

func (a *app) enqueue(j *job) {
	a.waiting = append(a.waiting, j)
	a.startNext()
}

func (a *app) startNext() {
	if a.running != nil || len(a.waiting) == 0 {
		return
	}
	j := a.waiting[0]
	a.running, a.waiting = j, a.waiting[1:]
	ctx, cancel := context.WithCancel(a.ctx)
	j.cancel = cancel
	// Only the latest progress matters, so the runner never waits for the screen.
	latest := make(chan runner.Summary, 1)
	req := j.request
	req.Progress = func(s runner.Summary) {
		select {
		case <-latest:
		default:
		}
		latest <- s
	}
	a.watch(j, latest)
	a.background(func(context.Context) reply {
		defer cancel()
		var summary runner.Summary
		var then reply
		var err error
		if j.work == nil {
			summary, err = a.session.Run(ctx, req)
		} else {
			then, err = j.work(ctx, req)
		}
		close(latest)
		return func() {
			reread := a.reread()
			a.background(func(ctx context.Context) reply {
				accept := reread(ctx)
				return func() {
					accept()
					a.finish(j, summary, then, err)
				}
			})
		}
	})
}

// watch shows each commit of a job.
func (a *app) watch(j *job, latest <-chan runner.Summary) {
	reread := a.reread()
	a.background(func(ctx context.Context) reply {
		select {
		case progress, open := <-latest:
			if open {
				accept := reread(ctx)
				return func() {
					j.progress = progress
					accept()
					a.watch(j, latest)
				}
			}
		case <-ctx.Done():
		}
		return func() {}
	})
}

func (a *app) finish(j *job, s runner.Summary, then reply, err error) {
	a.running = nil
	parts := []string{"executed " + show.Count(s.Executed, "cell")}
	if s.Reused > 0 {
		parts = append(parts, fmt.Sprintf("reused %d", s.Reused))
	}
	if s.Skipped > 0 {
		parts = append(parts, fmt.Sprintf("skipped %d after three timeouts", s.Skipped))
	}
	switch done := strings.Join(parts, ", "); {
	case j.orphaned, errors.Is(err, action.ErrLeft):
	case errors.Is(err, context.Canceled) && j.work != nil:
		a.tell("cancelled; what was done is kept")
	case errors.Is(err, context.Canceled):
		a.tell("cancelled: %s; r carries on", done)
	case err != nil:
		a.fail("%v", err)
	case j.work != nil:
		then()
	case len(s.Warnings) > 0:
		a.fail("%s; %s", done, s.Warnings[0])
	case s.Planned == 0 && j.request.Tests != nil:
		a.fail("the test is added but cannot run, since no system here has source; A adds one, and u takes the test back")
	case s.Planned == 0:
		a.tell("executed nothing: %s", cmp.Or(action.WhyNoCell(a.matrices), "no system with source lacks a cell"))
	case j.outcome != nil:
		a.tell("%s · %s", done, j.outcome())
	default:
		a.tell("%s", done)
	}
	if a.startNext(); a.running == nil && a.whenIdle != nil {
		then := a.whenIdle
		a.whenIdle = nil
		then()
	}
}

// dropOrphanedRuns stops running a row or column that is no longer there.
func (a *app) dropOrphanedRuns() {
	orphaned := func(j *job) bool {
		if j.request.Tests == nil && j.request.Systems == nil {
			return false
		}
		m := a.matrix(j.request.Abstraction)
		return !slices.ContainsFunc(m.Tests, func(t cube.Test) bool { return slices.Contains(j.request.Tests, t.ID) }) &&
			!slices.ContainsFunc(m.Systems, func(s cube.System) bool { return slices.Contains(j.request.Systems, s.ID) })
	}
	if a.waiting = slices.DeleteFunc(a.waiting, orphaned); a.running != nil && orphaned(a.running) {
		a.running.orphaned = true
		a.running.cancel()
	}
}

func (a *app) cancelRuns() {
	if a.waiting = nil; a.running != nil {
		a.running.cancel()
	}
}
