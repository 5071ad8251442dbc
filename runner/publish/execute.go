package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"srmlab/cube"
	"srmlab/cube/value"
	"srmlab/runner"
)

const (
	// margin is how much faster or slower than the author's this machine may be.
	margin = 4
	// A cell that differs is tried in freshTries new harnesses, since addresses stay the same within one.
	freshTries = 3
	// A quick one is tried up to maxTries times, as a rare answer may be honest, but all together no more than maxRetries times.
	maxTries, maxRetries = 50, 20_000
	// probes is how often a cell is tried under another limit.
	probes = 2
)

// run executes a batch, and reports on its cells.
func (v *verifier) run(ctx context.Context, b *batch) error {
	var languages []string
	byLanguage := map[string][]*job{}
	for _, j := range b.jobs {
		if byLanguage[j.language] == nil {
			languages = append(languages, j.language)
		}
		byLanguage[j.language] = append(byLanguage[j.language], j)
	}
	for _, language := range languages {
		if err := v.runLanguage(ctx, b, language, byLanguage[language]); err != nil {
			return err
		}
	}
	for _, c := range b.cells {
		if c.job.agreed || c.job.usual != nil {
			v.account(c)
		}
	}
	return nil
}

func (v *verifier) runLanguage(ctx context.Context, b *batch, language string, jobs []*job) error {
	suite, err := runner.NewSuite(ctx, v.Options.Options, language, b.sheets)
	if ctx.Err() != nil || err != nil && suite != nil {
		return cmp.Or(ctx.Err(), err) // the runtime was found, and so the sandbox is at fault
	}
	jobs = slices.DeleteFunc(jobs, func(j *job) bool {
		switch {
		case err != nil:
			v.leave(fmt.Sprintf("there is no runtime for %.40s: %v", language, err), len(j.cells), true)
		case !suite.Runs(j.sheet):
			v.leave("their sheets cannot be executed in "+language, len(j.cells), true)
		default:
			return false
		}
		return true
	})
	if len(jobs) == 0 {
		return nil
	}
	err = v.try(ctx, suite, jobs, v.usualLimit, func(j *job, rows []cube.Result) bool {
		if j.agreed = !slices.ContainsFunc(j.cells, func(c *cell) bool { return !c.agrees(rows) }); !j.agreed {
			j.usual = [][]cube.Result{rows}
		}
		v.advance(len(j.cells), 0)
		return true
	})
	for _, j := range jobs {
		j.now = suite.Setup(v.usualLimit(j.unit))
	}
	for n, retries := 1, 0; n < maxTries && err == nil; n++ {
		jobs = slices.DeleteFunc(jobs, func(j *job) bool { return j.agreed || !j.isOpen() || n > freshTries && !j.isQuick() })
		if retries += len(jobs); len(jobs) == 0 || n > freshTries && retries > maxRetries {
			break
		}
		if n <= freshTries && v.Remote == nil {
			v.Bench.Close()
		}
		err = v.retry(ctx, suite, jobs)
	}
	return err
}

func (v *verifier) usualLimit(u *unit) time.Duration { return cmp.Or(v.Timeout, u.limit) }

// retry executes jobs once more, under each limit that can tell something.
func (v *verifier) retry(ctx context.Context, suite *runner.Suite, jobs []*job) error {
	var usual, loose, tight []*job
	for _, j := range jobs {
		late := slices.ContainsFunc(j.usual, timedOut)
		if !late {
			usual = append(usual, j)
		} else if j.endless < cube.TimeoutsBeforeSkip && !slices.ContainsFunc(j.loose, timedOut) {
			loose = append(loose, j)
		}
		if len(j.tight) < probes && slices.ContainsFunc(j.cells, func(c *cell) bool { return timedOut(c.recorded) }) {
			tight = append(tight, j)
		}
	}
	return errors.Join(
		v.try(ctx, suite, usual, v.usualLimit, func(j *job, rows []cube.Result) bool {
			j.usual = append(j.usual, rows)
			return true
		}),
		v.try(ctx, suite, loose, func(u *unit) time.Duration { return margin * max(v.Timeout, u.limit) }, func(j *job, rows []cube.Result) bool {
			// A source that never ends need not prove it on every test.
			if j.loose = append(j.loose, rows); timedOut(rows) && !slices.ContainsFunc(j.cells, func(c *cell) bool { return timedOut(c.recorded) }) {
				j.endless++
			}
			return j.endless < cube.TimeoutsBeforeSkip
		}),
		v.try(ctx, suite, tight, func(u *unit) time.Duration { return max(u.limit/margin, time.Millisecond) }, func(j *job, rows []cube.Result) bool {
			j.tight = append(j.tight, rows)
			return true
		}))
}

// try executes jobs. It shows those of one unit to see in turn, until that returns false.
func (v *verifier) try(ctx context.Context, suite *runner.Suite, jobs []*job, limit func(*unit) time.Duration, see func(*job, []cube.Result) bool) error {
	var trials []runner.Trial
	var units []*unit
	places := map[*unit]int{}
	for _, j := range jobs {
		at, listed := places[j.unit]
		if !listed {
			at, places[j.unit] = len(units), len(units)
			trials, units = append(trials, runner.Trial{Source: j.source, Timeout: limit(j.unit), Seed: j.repetition}), append(units, j.unit)
		}
		trials[at].Sheets = append(trials[at].Sheets, j.sheet)
	}
	if trials == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	return suite.Try(ctx, trials, func(trial, sheet int, rows []cube.Result) error {
		rows = slices.Clone(rows)
		for i := range rows {
			rows[i].Text = strings.ToValidUTF8(rows[i].Text, "\uFFFD") // as a cube stores it
		}
		if v.advance(0, 1); !see(units[trial].jobs[sheet], rows) {
			return runner.ErrEnough
		}
		return nil
	})
}

func timedOut(rows []cube.Result) bool { return rows[len(rows)-1].Outcome == value.Timeout }

// isOpen reports whether another execution could yet excuse a difference.
func (j *job) isOpen() bool {
	return slices.ContainsFunc(j.cells, func(c *cell) bool {
		for row, recorded := range c.recorded {
			if kind, _ := c.judge(row); kind == Differs && recorded.Observed() {
				return true
			}
		}
		return false
	})
}

// isQuick reports whether the job compiles, and all its executions so far took less than two of its limits.
func (j *job) isQuick() bool {
	var took time.Duration
	for _, rows := range j.usual {
		if timedOut(rows) || rows[0].Outcome == value.CompileError {
			return false
		}
		for _, row := range rows {
			took += row.Time
		}
	}
	return took < 2*j.limit
}

// account reports a cell that was executed.
func (v *verifier) account(c *cell) {
	v.Cells++
	if c.setup.Runtime != "" {
		v.setups[Setup{Environment: c.Environment, Recorded: c.runtime() + "; " + c.setup.Limits, Now: c.job.now.Runtime + "; " + c.job.now.Limits}]++
	}
	if c.job.agreed {
		return
	}
	corrected, differs := slices.Clone(c.recorded), false
	for row := range c.recorded {
		kind, detail := c.judge(row)
		if kind == "" {
			continue
		}
		f, now := c.finding(kind), c.shown(row, kind)
		f.Row, f.Detail = row+1, detail
		if f.Recorded, f.Now = spellBoth(c.recorded[row], now); kind == Differs {
			corrected[row], differs = now, true
		} else if change := c.verdictChange(row, now.Output); change != "" {
			f.Detail += "; " + change
		}
		v.Findings = append(v.Findings, f)
	}
	if differs {
		v.corrections = append(v.corrections, cube.Execution{Cell: c.Cell(c.test, c.index), Setup: c.job.now, Rows: corrected})
	}
}
