package driver

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"srmlab/cube"
	"srmlab/cube/value"
	"srmlab/runner/internal/sandbox"
)

// javaWorker compiles in one JVM and executes in another. It keeps the class
// files itself, so that replacing the second costs no compilation.
type javaWorker struct {
	builder, executor jvm
	// systems holds the batch by source. Under "" are the expressions that need none.
	systems map[string]*javaSystem
	// held has the slot of each system in the executor, which has so many slots.
	held     map[*javaSystem]int
	slots    int
	measured *javaGoals // the latest from an executor with a meter
	trail    *javaTrail // likewise from one that traces
}

// javaRun is what the executor reported of one sheet.
type javaRun struct {
	reply
	// ending is the outcome of the rows that it did not report, if it did not finish.
	ending value.Output
	// suspect is set if an earlier sheet, or something else, may be to blame.
	suspect bool
}

func newJavaWorker(j *jdk, box sandbox.Sandbox) *javaWorker {
	marked := link{sandbox: box, marked: true}
	return &javaWorker{
		builder: jvm{marked, j, javaBuilder}, executor: jvm{marked, j, javaExecutor},
		systems: map[string]*javaSystem{}, held: map[*javaSystem]int{}, slots: javaSlots,
	}
}

// Run returns a result for each row. An error means that nothing was observed.
func (w *javaWorker) Run(ctx context.Context, job Job) ([]cube.Result, error) {
	if !w.recall(job.Source) {
		if err := w.build(ctx, []javaOrder{newJavaOrder(job.Source, javaScripts([]Stimulus{job.Stimulus}))}); err != nil {
			return nil, err
		}
	}
	count := len(job.Stimulus.rows)
	if text := w.systems[job.Source].Error; text != "" {
		return ended(nil, value.Output{Outcome: value.CompileError, Text: text}, count), nil
	}
	fresh := w.executor.process == nil
	if fresh {
		if err := w.executor.start(ctx); err != nil {
			return nil, err
		}
		clear(w.held)
	}
	run, err := w.execute(ctx, job)
	if err != nil {
		w.executor.stop()
		return nil, err
	}
	rows := run.results(count)
	if run.ending.Outcome != "" {
		rows = ended(rows[:min(len(run.Rows), count-1)], run.ending, count)
	}
	for i, text := range run.printed[:min(count, len(run.printed))] {
		rows[i].Printed = text
	}
	// A stack overflow inside a JDK class's initialiser breaks that class for good.
	suspect := !fresh && (run.suspect || slices.ContainsFunc(rows, func(row cube.Result) bool {
		return row.Outcome == value.Exception && strings.HasPrefix(row.Text, "java.lang.NoClassDefFoundError: Could not initialize")
	}))
	if run.Spent || suspect {
		w.executor.stop()
	}
	if suspect {
		return w.Run(ctx, job)
	}
	rows[count-1].Littered = run.Spent && run.ending.Outcome == ""
	return rows, nil
}

func (w *javaWorker) execute(ctx context.Context, job Job) (run javaRun, err error) {
	req := request{Rows: job.Stimulus.rows, Seed: job.Seed, Load: w.load(w.systems[job.Source])}
	req.Load.Steps = job.Steps
	v := &w.executor
	watch := v.watch(job.Timeout, job.wall())
	var broken error
	var blocked bool
	run.reply, broken = v.exchange(ctx, &req, time.Time{}, func(part reply) error {
		w.measured, w.trail = cmp.Or(part.Measured, w.measured), part.Trail
		w.systems[job.Source].chart(part.Chart)
		switch {
		case watch.overdue():
			return os.ErrDeadlineExceeded
		case part.Blocked:
			blocked = true
		case part.Clock == "capture":
			watch.use(&watch.capture)
		case part.Clock == "subject":
			watch.use(&watch.work)
		case part.Need != nil:
			var code javaCode
			if watch.excuse(func() { code, err = w.snippet(ctx, job.Source, *part.Need) }); err != nil {
				return err
			}
			return v.send(code)
		}
		return nil
	})
	expired := watch.stop()
	if err != nil || broken == nil && !expired {
		return run, cmp.Or(err, ctx.Err())
	}
	run.printed = append(run.printed, v.takePrinted())
	state, _ := v.stop()
	run.ending, run.suspect = javaEnding(state, expired || blocked)
	return run, ctx.Err()
}

// javaEnding explains a JVM that did not finish a sheet. A signal may have come from outside.
func javaEnding(state *os.ProcessState, expired bool) (ending value.Output, suspect bool) {
	status, _ := state.Sys().(syscall.WaitStatus)
	switch {
	case expired:
		return value.Output{Outcome: value.Timeout}, false
	case state.Exited():
		return value.Output{Outcome: value.Crash, Text: fmt.Sprint("exit ", state.ExitCode())}, state.ExitCode() > 128
	case status.Signal() == syscall.SIGKILL:
		return value.Output{Outcome: value.Crash, Text: "it ended its harness"}, true
	}
	return value.Output{Outcome: value.Crash, Text: fmt.Sprintf("signal %d (%s)", status.Signal(), status.Signal())}, true
}

// Close ends both JVMs and whatever they started.
func (w *javaWorker) Close() {
	w.builder.stop()
	w.executor.stop()
}
