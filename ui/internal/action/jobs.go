package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"srmlab/cube"
	"srmlab/runner"
)

// maxJobs bounds the runs that are in progress or waiting.
const maxJobs = 32

// RunRequest executes the missing cells of the abstractions that match a name or pattern.
type RunRequest struct {
	Abstraction string
	runner.Options
	// TestNames and SystemNames narrow Run, as Tests and Systems do. A system may be a cluster or a pattern.
	TestNames, SystemNames []string
}

// Job is a run that is in progress, or waits for its turn.
type Job struct {
	Number      int
	By          string
	Abstraction string
	Progress    runner.Summary
}

type job struct {
	Job
	session *Session
	cancel  context.CancelFunc
}

// ErrLeft is the cause with which a front end cancels a context when its user has gone. Their jobs go on.
var ErrLeft = errors.New("the connection has ended")

// SetLimits gives guests' runs the owner's time limit, jobs and sandbox. Call it before admitting any.
func (s *Session) SetLimits(options runner.Options) { s.guestOptions = options }

// Run executes what is missing, when the runs before it have ended.
func (s *Session) Run(ctx context.Context, req RunRequest) (runner.Summary, error) {
	return asJob(ctx, s, "Run", req, func(ctx context.Context, run RunRequest) (runner.Summary, error) {
		if err := s.narrow(ctx, &run); err != nil {
			return runner.Summary{}, err
		}
		return recorded(s, runCalls("run"), s.execute)(ctx, run)
	})
}

// narrow turns a request's names into ids.
func (s *Session) narrow(ctx context.Context, run *RunRequest) error {
	if run.TestNames == nil && run.SystemNames == nil {
		return nil
	}
	all, err := s.Matrices(ctx, Scope{Abstraction: run.Abstraction, Only: run.TestNames})
	if err != nil {
		return err
	}
	if len(all) == 0 {
		return errors.New("the cube has no abstraction; import a study folder first")
	}
	for _, m := range all {
		for i := 0; i < len(m.Tests) && run.TestNames != nil; i++ {
			run.Tests = append(run.Tests, m.Tests[i].ID)
		}
	}
	// Clusters are those of the whole matrix.
	if all, err = s.Matrices(ctx, Scope{Abstraction: run.Abstraction}); err != nil {
		return err
	}
	named, err := nameSystems(all, run.SystemNames)
	for i, m := range all {
		run.Systems = append(run.Systems, idsAt(m, named[i])...)
	}
	return err
}

// asJob does an action's work when the jobs before it have ended. The request that work gets has its
// abstractions, the limits that the caller may have, a bench, and a Progress that everyone sees.
func asJob[R any](ctx context.Context, s *Session, action string, req RunRequest, work func(context.Context, RunRequest) (R, error)) (none R, err error) {
	if err := s.mayRun(action, &req); err != nil {
		return none, err
	}
	err = s.cube.View(ctx, func(tx *cube.Tx) (err error) {
		req.Abstractions, err = Scope{Abstraction: req.Abstraction}.abstractions(tx)
		return err
	})
	if err != nil {
		return none, err
	}
	if req.DryRun {
		return work(ctx, req)
	}
	own, cancel := context.WithCancel(context.WithoutCancel(ctx))
	j := &job{Job: Job{By: cmp.Or(s.Name, cube.SystemUser()), Abstraction: req.Abstraction}, session: s, cancel: cancel}
	s.board.post(func() {
		if len(s.board.jobs) >= maxJobs {
			err = fmt.Errorf("%d runs are waiting already, which is the limit; try again later", maxJobs)
			return
		}
		s.board.lastJob++
		j.Number, s.board.jobs = s.board.lastJob, append(s.board.jobs, j)
	})
	if err != nil {
		cancel()
		return none, err
	}
	// A caller who has left hears no more.
	var listening sync.Mutex
	tell := req.Progress
	req.Progress = func(now runner.Summary) {
		s.board.post(func() { j.Progress = now })
		s.announce(cube.Change{})
		listening.Lock()
		defer listening.Unlock()
		if tell != nil {
			tell(now)
		}
	}
	var result R
	var fault error
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer cancel()
		defer s.board.post(func() { s.board.jobs = slices.DeleteFunc(s.board.jobs, func(other *job) bool { return other == j }) })
		if fault = s.board.await(own, func() bool { return s.board.jobs[0] == j }); fault == nil {
			var rest func()
			req.Options, rest = req.WithBench()
			defer rest()
			result, fault = work(own, req)
		}
	}()
	select {
	case <-done:
	case <-ctx.Done():
		if errors.Is(context.Cause(ctx), ErrLeft) {
			listening.Lock()
			defer listening.Unlock()
			tell = nil
			return none, ErrLeft
		}
		cancel()
		<-done
	}
	return result, s.Discreet(fault)
}

func (s *Session) mayRun(action string, req *RunRequest) error {
	if err := s.May(action); err != nil || !s.IsGuest() {
		return err
	}
	programs := strings.Join(slices.Collect(maps.Values(req.Commands)), "")
	if programs != "" || req.NoSandbox || req.Timeout != 0 || req.Jobs != 0 || req.Remote != nil {
		return s.MayReach("programs, limits and workers as they choose")
	}
	req.Timeout, req.Jobs, req.NoSandbox = s.guestOptions.Timeout, s.guestOptions.Jobs, s.guestOptions.NoSandbox
	return nil
}

// discreetly takes the machine's folders out of warnings, which name the programs that could not be run.
func (s *Session) discreetly(warnings []string) (all []string) {
	for _, text := range warnings {
		all = append(all, s.Discreet(errors.New(text)).Error())
	}
	return all
}

// execute runs what is missing, within a job.
func (s *Session) execute(ctx context.Context, req RunRequest) (runner.Summary, error) {
	summary, err := runner.Run(ctx, s.cube, req.Options)
	if summary.Warnings, err = s.discreetly(summary.Warnings), s.Discreet(err); req.DryRun || summary.Executed+summary.Reused == 0 {
		return summary, err
	}
	// A new row or column is an edit of its own, and its cells go with it on undo.
	if req.Tests == nil && req.Systems == nil {
		s.observed()
	}
	return summary, cmp.Or(err, s.update(context.WithoutCancel(ctx), "run", func(tx *cube.Tx) (bool, error) {
		tx.Describe("%s: executed %d cells and reused %d", cmp.Or(req.Abstraction, "every abstraction"), summary.Executed, summary.Reused)
		return true, nil
	}))
}

// Jobs lists the run in progress, and then those that wait.
func (s *Session) Jobs(context.Context) (Table, error) {
	t := Table{Columns: []string{"job", "by", "abstraction", "state", "done", "planned"}}
	s.board.Lock()
	defer s.board.Unlock()
	for i, j := range s.board.jobs {
		t.add(j.Number, j.By, cmp.Or(j.Abstraction, "*"), []string{"running", "waiting"}[min(i, 1)], j.Progress.Done(), j.Progress.Planned)
	}
	return t, nil
}

// CancelJob ends anyone's run, keeping the cells that are done, and waits for that.
func (s *Session) CancelJob(ctx context.Context, number int) error {
	if err := s.May("CancelJob"); err != nil {
		return err
	}
	var numbers []string
	var found *job
	s.board.Lock()
	for _, j := range s.board.jobs {
		if numbers = append(numbers, strconv.Itoa(j.Number)); j.Number == number {
			found = j
		}
	}
	s.board.Unlock()
	if found == nil {
		return unknown("job", strconv.Itoa(number), numbers)
	}
	found.cancel()
	if err := s.board.await(ctx, func() bool { return !slices.Contains(s.board.jobs, found) }); err != nil {
		return err
	}
	return s.update(ctx, "cancelling of a run", func(tx *cube.Tx) (bool, error) {
		tx.Describe("job %d, of %s", number, found.By)
		record(tx)
		return true, nil
	})
}

// stopJobs cancels every run and waits for them.
func (b *board) stopJobs() {
	_ = b.await(context.Background(), func() bool { // that context never ends
		for _, j := range b.jobs {
			j.cancel()
		}
		return len(b.jobs) == 0
	})
}

// Changes counts what has been done to the cube since it was opened, by any session.
func (s *Session) Changes() int {
	s.board.Lock()
	defer s.board.Unlock()
	return s.board.changes
}
