package driver

import (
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
	"srmlab/runner/internal/library"
	"srmlab/runner/internal/sandbox"
)

// harness is a Worker that keeps one program warm in the sandbox, which
// compiles the source and keeps the time itself.
type harness struct {
	link
	program sandbox.Program
	// language is set where the harness loads a source's libraries itself.
	language string
	source   *string // that the harness has
	hits     string  // of the last job
}

// reply is an answer to a request, or one part of it.
type reply struct {
	Rows []json.RawMessage
	// More says that another part follows.
	More   bool
	PeakKB int64 `json:"peak_kb"`
	// Spent asks for a new harness.
	Spent bool
	// Ahead answers the first few of the sheets that the request offered.
	Ahead []reply
	// Hits has two hexadecimal digits for each probe, and then what the gauges of a traced source say.
	Hits string
	// Clock says whose time it is from now on: "capture" or "subject".
	Clock string
	// Blocked says that the sheet is a timeout, whatever becomes of the harness as it ends the sheet.
	Blocked bool
	// Need asks for compiled code, and Systems is a compiler's answer.
	Need    *javaSnippet
	Systems []javaCode
	// Measured is the coverage so far, from a JVM with a meter.
	Measured *javaGoals
	// Chart has the goals of a system that a tracing JVM has just got, and Trail says what a sheet did about them.
	Chart [][2]int
	Trail *javaTrail

	// printed holds, for each row, the text that came before it on a marked link.
	printed []string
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
		w.source = nil
		if err := w.start(ctx, w.program); err != nil {
			return nil, nil, err
		}
	}
	wall := job.wall()
	req := request{Rows: job.Stimulus.rows, Seed: job.Seed, CPUSeconds: job.Timeout.Seconds(), WallSeconds: wall.Seconds(), Ahead: ahead}
	if req.Probes = job.probes; job.traced {
		req.Traced, req.Steps = true, job.Steps
	}
	if w.source == nil || *w.source != job.Source {
		var err error
		if req.Libraries, err = library.Folders(w.language, job.Source); err != nil {
			return nil, nil, err
		}
		w.source, req.Source = &job.Source, &job.Source
	}
	// The harness keeps the time. This deadline is for a harness that hangs.
	answer, err := w.exchange(ctx, &req, time.Now().Add(20*wall+5*time.Minute), nil)
	if w.hits = answer.Hits; err != nil || answer.Spent {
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

func (w *harness) lastHits() string { return w.hits }

// Close ends the harness and whatever it started.
func (w *harness) Close() { w.stop() }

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
