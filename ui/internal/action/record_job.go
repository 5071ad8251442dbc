package action

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"srmlab/cube"
	"srmlab/runner"
)

// jobEntry is a job's place in the journal. It is written when the job begins to change the cube, marked
// as unfinished so that it stays true after a crash, and written again at the end.
type jobEntry struct {
	turn turn
	// number is 0 until it is written.
	number atomic.Int64
	// cells is set by a change of cells or their coverage, and beyondCells by any other.
	cells, beyondCells atomic.Bool

	sync.Mutex
	calls []call
}

func (j *jobEntry) logged() bool { return j.cells.Load() || j.beyondCells.Load() }

type jobKey struct{}

func jobIn(ctx context.Context) *jobEntry {
	j, _ := ctx.Value(jobKey{}).(*jobEntry)
	return j
}

// amend changes the calls of the job that a context belongs to, as it learns more.
func amend(ctx context.Context, change func(*call)) {
	if j := jobIn(ctx); j != nil {
		j.Lock()
		defer j.Unlock()
		for i := range j.calls {
			change(&j.calls[i])
		}
	}
}

// restate replaces those calls.
func restate(ctx context.Context, calls ...call) {
	if j := jobIn(ctx); j != nil {
		j.Lock()
		defer j.Unlock()
		j.calls = calls
	}
}

// outlast notes that a job has done something that its undo does not take back.
func outlast(ctx context.Context) { amend(ctx, func(c *call) { c.Lasting = true }) }

func (j *jobEntry) stated(finished bool) []call {
	j.Lock()
	defer j.Unlock()
	calls := slices.Clone(j.calls)
	for i := range calls {
		calls[i].Unfinished = !finished
	}
	return calls
}

// recorded returns a job's work with its entry in the journal. The request that spell gets has
// the time limit that applies, unless that is the default and was not asked for.
func recorded[R any](s *Session, spell func(*cube.Tx, RunRequest) []call, work func(context.Context, RunRequest) (R, error)) func(context.Context, RunRequest) (R, error) {
	return func(ctx context.Context, run RunRequest) (result R, err error) {
		if run.DryRun {
			return work(ctx, run)
		}
		j, stated := &jobEntry{turn: newTurn()}, run
		var limit time.Duration
		var before map[cube.ID]cube.Stamp
		err = s.cube.View(ctx, func(tx *cube.Tx) error {
			if limit = (runner.Options{}).Settled(tx).Timeout; limit != runner.DefaultTimeout {
				stated.Timeout = cmp.Or(run.Timeout, limit)
			}
			j.calls, before = spell(tx, stated), tx.Stamps()
			return nil
		})
		if err != nil {
			return result, err
		}
		ctx = context.WithValue(ctx, jobKey{}, j)
		tell := run.Progress
		var once sync.Once
		run.Progress = func(now runner.Summary) {
			if now.Planned > 0 {
				// If this fails, so will the job's own writes, which say why.
				once.Do(func() { _ = s.writeJob(ctx, j, j.stated(false)) })
			}
			tell(now)
		}
		result, err = work(ctx, run)

		calls, same := j.stated(err == nil), func(a, b cube.Stamp) bool { return a == b }
		if err != nil && !j.beyondCells.Load() && len(calls) > 0 && calls[0].Command != "run" {
			// It got no further than the cells that were missing, and may fail again.
			calls = []call{newCall("run", append(in(run.Abstraction), stated.limits()...))}
			calls[0].Unfinished = true
			same = func(a, b cube.Stamp) bool { return a.Recorded == b.Recorded }
		}
		ctx = context.WithoutCancel(ctx)
		changed := j.logged()
		fault := s.cube.View(ctx, func(tx *cube.Tx) error {
			changed = changed || j.number.Load() != 0 && !maps.EqualFunc(before, tx.Stamps(), same) || run.Timeout != 0 && (runner.Options{}).Settled(tx).Timeout != limit
			return nil
		})
		if !changed {
			calls = nil
		}
		if fault == nil {
			fault = s.writeJob(ctx, j, withPrograms(calls, run))
		}
		if errors.Is(err, context.Canceled) && fault != nil {
			return result, fault
		}
		return result, cmp.Or(err, fault)
	}
}

// writeJob writes a job's entry, or removes it if there are no calls.
func (s *Session) writeJob(ctx context.Context, j *jobEntry, calls []call) error {
	if len(calls) == 0 && j.number.Load() == 0 {
		return nil
	}
	return s.updateJob(ctx, j, func(tx *cube.Tx, flush func()) error {
		if number := int(j.number.Load()); len(calls) == 0 {
			tx.RemoveEntry(number)
		} else {
			flush()
			j.number.Store(int64(s.enter(ctx, tx, number, j.turn, calls)))
		}
		return nil
	})
}

// updateJob is journalled, and forgets an entry that was not stored after all. The job may be nil.
func (s *Session) updateJob(ctx context.Context, j *jobEntry, fn func(tx *cube.Tx, flush func()) error) error {
	fresh := false
	err := s.journalled(ctx, func(tx *cube.Tx, flush func()) error {
		fresh = j != nil && j.number.Load() == 0
		return fn(tx, flush)
	})
	if err != nil && fresh {
		j.number.Store(0)
	}
	return err
}

// noteChange puts one of a job's transactions down to it.
func (s *Session) noteChange(ctx context.Context, tx *cube.Tx, j *jobEntry, what string) {
	if what == "run" || what == "coverage" {
		j.cells.Store(true)
	} else {
		j.beyondCells.Store(true)
	}
	if calls := j.stated(false); j.number.Load() == 0 && len(calls) > 0 {
		j.number.Store(int64(s.enter(ctx, tx, 0, j.turn, calls)))
	}
}

// withPrograms says which runtimes a run was given, since a script cannot.
func withPrograms(calls []call, run RunRequest) []call {
	var flags []string
	for _, language := range slices.Sorted(maps.Keys(run.Commands)) {
		if program := run.Commands[language]; program != "" {
			flag := runner.ProgramFlag(language) + " "
			if run.Environment != "" {
				flag = "--runtime " + run.Environment + ":" + strings.Trim(flag, "- ") + "="
			}
			flags = append(flags, flag+withoutFolders(program))
		}
	}
	if flags != nil && len(calls) > 0 {
		calls[0].Caveat = "a script cannot name the runtime that this ran with; give it to srmlab study, as " + strings.Join(flags, " ")
	}
	return calls
}

// limits are the flags that every command has that executes code in an environment.
func (req RunRequest) limits() Flags {
	return Flags{}.With("--environment", req.Environment).duration("--timeout", req.Timeout)
}

// runCalls spells a run, or the same for coverage. One that is narrowed has a call for each abstraction.
func runCalls(command string) func(*cube.Tx, RunRequest) []call {
	return func(tx *cube.Tx, run RunRequest) (calls []call) {
		options := Flags{}.number("--repetitions", run.Repetitions, 1).If(run.Complete, "--complete")
		options = append(options, run.limits()...)
		switch {
		case run.Derived != "":
			return nil // accept runs its patch itself
		case run.Tests == nil && run.Systems == nil:
			return []call{newCall(command, append(in(run.Abstraction), options...))}
		}
		current := slices.DeleteFunc(tx.Members(run.Tests, run.Systems), func(m cube.Member) bool { return m.Retired })
		for _, group := range byAbstraction(current) {
			tests, systems := splitNames(group)
			if (run.Tests == nil) == (tests == nil) && (run.Systems == nil) == (systems == nil) {
				calls = append(calls, newCall(command, append(in(group[0].Abstraction).With("--test", tests...).With("--system", systems...), options...)))
			}
		}
		return calls
	}
}

// one spells a job that is a single call.
func one(spell func(RunRequest) call) func(*cube.Tx, RunRequest) []call {
	return func(_ *cube.Tx, run RunRequest) []call { return []call{spell(run)} }
}

// pinSystems puts names in the place of the clusters, labels and patterns in a job's call, which mean others as the matrix grows.
func pinSystems(ctx context.Context, names []string) {
	amend(ctx, func(c *call) {
		if c.values("--system") != nil {
			c.setValues("--system", names)
		}
	})
}
