// Package driver runs sheets on systems, through a harness in their language.
//
// A Worker keeps one harness warm in the sandbox and exchanges a line of JSON
// with it for each sheet. The harness gives every sheet fresh state. When a
// sheet leaves anything behind, or the harness dies, the worker starts another.
// Replies come from hostile code, so they are checked and made canonical here.
package driver

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"srmlab/cube"
	"srmlab/cube/value"
	"srmlab/runner/internal/sandbox"
)

const (
	// MemoryLimit bounds each process of a subject, in bytes.
	MemoryLimit = 1 << 30
	// Revision is part of every cell's identity. It rises whenever a change to a
	// harness can change what is observed.
	Revision = 1

	maxReply = 160 << 20
)

// Runtime is an installed interpreter with its harness.
type Runtime struct {
	// Version describes all about the runtime that can change a result.
	Version string
	program sandbox.Program
}

// Find locates the runtime of a language. Its error says what to install.
func Find(ctx context.Context, language string) (Runtime, error) {
	if language != "python" {
		return Runtime{}, fmt.Errorf("srmlab has no driver for %s", language)
	}
	return findPython(ctx)
}

// Job is one sheet on one system.
type Job struct {
	Source   string
	Stimulus Stimulus
	// Seed starts the language's default random generator.
	Seed    int
	Timeout time.Duration
}

// Worker runs jobs one at a time.
type Worker struct {
	Runtime Runtime
	Sandbox sandbox.Sandbox

	process *sandbox.Process
	replies *bufio.Scanner
	source  *string // that the harness has
}

type reply struct {
	Rows   []json.RawMessage
	PeakKB int64 `json:"peak_kb"`
	// Spent asks for a new harness.
	Spent bool
}

// Run returns a result for each row. An error means that nothing was observed.
func (w *Worker) Run(ctx context.Context, job Job) ([]cube.Result, error) {
	fresh := w.process == nil
	if fresh {
		if err := w.start(ctx); err != nil {
			return nil, err
		}
	}
	wall := 3*job.Timeout + 2*time.Second
	req := request{Rows: job.Stimulus.rows, Seed: job.Seed, CPUSeconds: job.Timeout.Seconds(), WallSeconds: wall.Seconds()}
	if w.source == nil || *w.source != job.Source {
		w.source, req.Source = &job.Source, &job.Source
	}
	// The harness keeps the time. This deadline is for a harness that hangs.
	answer, err := w.exchange(ctx, &req, 20*wall+5*time.Minute)
	if err != nil || answer.Spent {
		state, stderr := w.stop()
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case errors.Is(err, os.ErrDeadlineExceeded):
			return ended(nil, value.Output{Outcome: value.Timeout}, len(req.Rows)), nil
		case err != nil && !fresh:
			// Something else may have ended a used harness, so the subject is not blamed yet.
			return w.Run(ctx, job)
		case err != nil && state.Exited() && stderr != "":
			return nil, fmt.Errorf("the harness failed: %s", stderr)
		case err != nil:
			crash := value.Output{Outcome: value.Crash, Text: "it ended its harness"}
			return ended(nil, crash, len(req.Rows)), nil //nolint:nilerr // the failure is the observation
		}
	}
	return answer.results(len(req.Rows)), nil
}

func (w *Worker) start(ctx context.Context) (err error) {
	if w.process, err = w.Sandbox.Start(w.Runtime.program); err != nil {
		return err
	}
	w.replies = bufio.NewScanner(w.process.Output)
	w.replies.Buffer(nil, maxReply)
	if _, err := w.exchange(ctx, nil, time.Minute); err != nil {
		state, stderr := w.stop()
		return errors.Join(ctx.Err(), fmt.Errorf("%s did not start (%s): %s", w.Runtime.program.Path, state, stderr))
	}
	return nil
}

// exchange sends a request, if there is one, and reads a reply.
func (w *Worker) exchange(ctx context.Context, req *request, patience time.Duration) (answer reply, err error) {
	process := w.process
	defer context.AfterFunc(ctx, func() { process.Kill() })()
	if err := process.Output.SetReadDeadline(time.Now().Add(patience)); err != nil {
		return answer, err
	}
	if req != nil {
		if err := json.NewEncoder(process.Input).Encode(req); err != nil {
			return answer, err
		}
	}
	if !w.replies.Scan() {
		return answer, errors.Join(w.replies.Err(), errors.New("no reply"))
	}
	err = json.Unmarshal(w.replies.Bytes(), &answer)
	return answer, err
}

func (w *Worker) stop() (*os.ProcessState, string) {
	process := w.process
	w.process, w.source = nil, nil
	return process.Kill()
}

// Close ends the harness and whatever it started.
func (w *Worker) Close() {
	if w.process != nil {
		w.stop()
	}
}

// results checks the reply's rows. One that ends the sheet is shared by the rest.
func (r reply) results(count int) (rows []cube.Result) {
	garbled := value.Output{Outcome: value.Crash, Text: "its result was unreadable"}
	for _, raw := range r.Rows[:min(count, len(r.Rows))] {
		var row cube.Result
		if json.Unmarshal(raw, &row) != nil {
			break
		}
		row.PeakKB = r.PeakKB
		switch row.Outcome {
		case value.Returned:
			v, err := value.Parse(row.Text)
			if err != nil {
				return ended(rows, garbled, count)
			}
			row.Output = v.Output()
		case value.Exception:
			row.Text = strings.TrimSpace(row.Text)
		case value.Timeout, value.Crash, value.CompileError:
			return ended(append(rows, row), row.Output, count)
		default:
			return ended(rows, garbled, count)
		}
		rows = append(rows, row)
	}
	return ended(rows, garbled, count)
}

func ended(rows []cube.Result, o value.Output, count int) []cube.Result {
	for len(rows) < count {
		rows = append(rows, cube.Result{Output: o})
	}
	return rows
}
