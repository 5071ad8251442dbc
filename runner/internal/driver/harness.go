package driver

import (
	"bufio"
	"context"
	"embed"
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

const maxReply = 160 << 20

// harness is a Worker that keeps one program warm in the sandbox, and exchanges
// a line of JSON with it for each sheet.
type harness struct {
	program sandbox.Program
	sandbox sandbox.Sandbox

	process *sandbox.Process
	replies *bufio.Scanner
	source  *string // that the harness has
}

type reply struct {
	Rows   []json.RawMessage
	PeakKB int64 `json:"peak_kb"`
	// Spent asks for a new harness.
	Spent bool
	// Ahead answers the first few of the sheets that the request offered.
	Ahead []reply
}

// embedded returns a source file of a harness.
func embedded(files embed.FS, name string) string {
	text, _ := files.ReadFile(name) // every caller names a file that it embeds
	return string(text)
}

// Compile does nothing: a harness that needs no batches compiles in Run.
func (w *harness) Compile(context.Context, []Build) error { return nil }

// Run returns a result for each row. An error means that nothing was observed.
func (w *harness) Run(ctx context.Context, job Job) ([]cube.Result, error) {
	rows, _, err := w.runAhead(ctx, job, nil)
	return rows, err
}

// runAhead is Run that also offers later sheets, and returns the replies to those that were taken.
func (w *harness) runAhead(ctx context.Context, job Job, ahead [][]wireRow) ([]cube.Result, []reply, error) {
	fresh := w.process == nil
	if fresh {
		if err := w.start(ctx); err != nil {
			return nil, nil, err
		}
	}
	wall := 3*job.Timeout + 2*time.Second
	req := request{Rows: job.Stimulus.rows, Seed: job.Seed, CPUSeconds: job.Timeout.Seconds(), WallSeconds: wall.Seconds(), Ahead: ahead}
	if w.source == nil || *w.source != job.Source {
		w.source, req.Source = &job.Source, &job.Source
	}
	// The harness keeps the time. This deadline is for a harness that hangs.
	var answer reply
	err := w.exchange(ctx, req, &answer, 20*wall+5*time.Minute)
	if err != nil || answer.Spent {
		state, stderr := w.stop()
		switch {
		case ctx.Err() != nil:
			return nil, nil, ctx.Err()
		case errors.Is(err, os.ErrDeadlineExceeded):
			return ended(nil, value.Output{Outcome: value.Timeout}, len(req.Rows)), nil, nil
		case err != nil && !fresh:
			// Something else may have ended a used harness, so the subject is not blamed yet.
			return w.runAhead(ctx, job, nil)
		case err != nil && state.Exited() && stderr != "":
			return nil, nil, fmt.Errorf("the harness failed: %s", stderr)
		case err != nil:
			crash := value.Output{Outcome: value.Crash, Text: "it ended its harness"}
			return ended(nil, crash, len(req.Rows)), nil, nil //nolint:nilerr // the failure is the observation
		}
	}
	return answer.results(len(req.Rows)), answer.Ahead[:min(len(answer.Ahead), len(ahead))], nil
}

func (w *harness) start(ctx context.Context) (err error) {
	if w.process, err = w.sandbox.Start(w.program); err != nil {
		return err
	}
	w.replies = bufio.NewScanner(w.process.Output)
	w.replies.Buffer(nil, maxReply)
	if err := w.exchange(ctx, nil, new(reply), time.Minute); err != nil {
		state, stderr := w.stop()
		return errors.Join(ctx.Err(), fmt.Errorf("%s did not start (%s): %s", w.program.Path, state, stderr))
	}
	return nil
}

// exchange sends a request, if there is one, and reads a reply.
func (w *harness) exchange(ctx context.Context, req, answer any, patience time.Duration) error {
	process := w.process
	defer context.AfterFunc(ctx, func() { process.Kill() })()
	if err := process.Output.SetReadDeadline(time.Now().Add(patience)); err != nil {
		return err
	}
	if req != nil {
		if err := json.NewEncoder(process.Input).Encode(req); err != nil {
			return err
		}
	}
	if !w.replies.Scan() {
		return errors.Join(w.replies.Err(), errors.New("no reply"))
	}
	return json.Unmarshal(w.replies.Bytes(), answer)
}

func (w *harness) stop() (*os.ProcessState, string) {
	process := w.process
	w.process, w.source = nil, nil
	return process.Kill()
}

// Close ends the harness and whatever it started.
func (w *harness) Close() {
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
