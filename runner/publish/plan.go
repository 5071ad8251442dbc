package publish

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
	"srmlab/runner"
	"srmlab/runner/internal/library"
)

// batchRows is about how many recorded rows are held at once.
const batchRows = 500_000

// cell is a recorded one, which has a result for each row of its test.
type cell struct {
	column
	test     int
	setup    cube.Setup
	recorded []cube.Result
	job      *job
}

// unit is a source in one repetition and under one limit.
type unit struct {
	language, source string
	repetition       int
	limit            time.Duration
	// jobs are by the place of their sheet.
	jobs map[int]*job
	// endless counts those that were recorded as ending, and did not under a higher limit.
	endless int
}

// job is the execution that identical cells share.
type job struct {
	*unit
	sheet int
	cells []*cell
	// usual, loose and tight are its results under the limit, a higher one and a lower one.
	usual, loose, tight [][]cube.Result
	// agreed is set, and no result kept, if the first was the recorded one of every cell.
	agreed bool
	// now is how it was executed.
	now cube.Setup
}

// batch is the work for some abstractions.
type batch struct {
	cells  []*cell
	jobs   []*job
	sheets []sheet.Sheet
	rows   int

	places map[string]int // of sheets, by their digests
	units  map[unitKey]*unit
}

type unitKey struct {
	digest     string
	repetition int
	limit      time.Duration
}

// execute checks the cells of some columns.
func (v *verifier) execute(ctx context.Context, columns []column) error {
	planned := 0
	for _, c := range columns {
		for test := 0; test < len(c.Tests) && c.system().Digest != ""; test++ {
			if from, to := c.RowsOf(test); from < to && c.Output(from, c.index).Observed() {
				planned++
			}
		}
	}
	v.stage("verifying", planned)
	for len(columns) > 0 {
		b := &batch{places: map[string]int{}, units: map[unitKey]*unit{}}
		err := v.cube.View(ctx, func(tx *cube.Tx) error {
			for len(columns) > 0 && b.rows < batchRows {
				n := 1
				for n < len(columns) && columns[n].ID == columns[0].ID && columns[n].Environment == columns[0].Environment {
					n++
				}
				v.plan(tx, b, columns[:n])
				columns = columns[n:]
			}
			return nil
		})
		if err == nil {
			err = v.run(ctx, b)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// plan adds the columns of one abstraction in one environment.
func (v *verifier) plan(tx *cube.Tx, b *batch, columns []column) {
	ids := make([]cube.ID, len(columns))
	for i, c := range columns {
		ids[i] = c.system().ID
	}
	first := columns[0]
	sources, sheets, results := tx.Sources(ids...), tx.Sheets(first.ID), tx.Results(cube.Cell{Abstraction: first.ID, Environment: first.Environment})
	peers, start := map[time.Duration]int{}, len(b.cells)
	for _, col := range columns {
		s := col.system()
		_, unequipped := library.Archives(s.Language, sources[s.Digest])
		for n, t := range col.Tests {
			made := results[col.Cell(n, col.index)]
			c := &cell{column: col, test: n, recorded: slices.Repeat([]cube.Result{{Output: value.Output{Outcome: value.Missing}}}, len(t.Calls))}
			for i := 0; made != nil && i < len(made.Rows); i++ {
				if c.setup = made.Setup; made.Rows[i].Outcome != "" {
					c.recorded[i] = made.Rows[i]
				}
			}
			switch removed := v.removed[col.Cell(n, col.index)]; {
			case made == nil && !removed || len(t.Calls) == 0:
				if s.Digest != "" {
					v.NotRun++
				}
			case s.Digest == "" && (removed || c.setup.Runtime != ""):
				v.Findings = append(v.Findings, c.sourceless(removed))
			case s.Digest == "":
				v.leave("their systems have no source that srmlab can execute", 1, false)
			case s.Parent != 0 && s.Origin == cube.Mutant && !slices.ContainsFunc(c.recorded, func(r cube.Result) bool { return r.Outcome != value.Skipped }):
				v.NotRun++ // the test does not reach the mutant
			case unequipped != nil:
				cause, _, _ := strings.Cut(unequipped.Error(), ";")
				v.leave(cause+", nor is it in the bundle", 1, true)
			default:
				limit := v.limitOf(c)
				if b.add(c, sources[s.Digest], sheets[t.ID], limit); c.isPeer() && !removed {
					peers[limit]++
				}
			}
		}
	}
	v.compareLimits(b.cells[start:], peers)
}

// isPeer reports whether a run gives the cell the same limit as most others.
func (c *cell) isPeer() bool { return c.system().Parent == 0 && c.system().Origin != cube.Reference }

// compareLimits reports the timeouts that a limit of their own may have made, given how many cells of the matrix have each limit.
func (v *verifier) compareLimits(cells []*cell, peers map[time.Duration]int) {
	limits := slices.Sorted(maps.Keys(peers))
	if len(limits) < 2 {
		return
	}
	v.Warnings = append(v.Warnings, fmt.Sprintf("the time limits in %s differ, from %s to %s", cells[0].Name, limits[0], limits[len(limits)-1]))
	slices.Reverse(limits)
	common := slices.MaxFunc(limits, func(a, b time.Duration) int { return cmp.Compare(peers[a], peers[b]) })
	for _, c := range cells {
		if c.isPeer() && c.job.limit < common && timedOut(c.recorded) {
			f := c.finding(TimeLimit)
			f.Row, f.Recorded = slices.IndexFunc(c.recorded, isTimeout)+1, string(value.Timeout)
			f.Detail = fmt.Sprintf("it was given %s, and most cells %s", c.job.limit, common)
			v.Findings = append(v.Findings, f)
		}
	}
}

func (c *cell) sourceless(removed bool) Finding {
	f := c.finding(Inconsistent)
	if f.Detail = "srmlab executed the cell, but its system has no source now"; removed {
		f.Recorded, f.Detail = string(value.Missing), "the cell was recorded, and its observations are gone"
	}
	return f
}

func (c *cell) finding(kind Kind) Finding {
	return Finding{Kind: kind, Abstraction: c.Name, Environment: c.Environment, Test: c.Tests[c.test].Name, System: c.system().Name, Repetition: c.Repetition}
}

// limitOf returns the time that a cell was given. Nothing else of its setup is taken from the bundle.
func (v *verifier) limitOf(c *cell) time.Duration {
	// No mutant is given less than shortest, under which anything could be made to time out.
	const shortest, longest = 25 * time.Millisecond, 240 * time.Hour
	return min(max(cmp.Or(runner.TimeLimitOf(c.setup), v.usual), min(v.usual, shortest), time.Millisecond), longest)
}

func (b *batch) add(c *cell, source string, rows sheet.Sheet, limit time.Duration) {
	digest := c.Tests[c.test].Digest
	place, listed := b.places[digest]
	if !listed {
		place, b.places[digest], b.sheets = len(b.sheets), len(b.sheets), append(b.sheets, rows)
	}
	key := unitKey{c.system().Digest, c.Repetition, limit}
	u := b.units[key]
	if u == nil {
		u = &unit{language: c.system().Language, source: source, repetition: c.Repetition, limit: limit, jobs: map[int]*job{}}
		b.units[key] = u
	}
	if u.jobs[place] == nil {
		u.jobs[place] = &job{unit: u, sheet: place}
		b.jobs = append(b.jobs, u.jobs[place])
	}
	c.job = u.jobs[place]
	c.job.cells, b.cells, b.rows = append(c.job.cells, c), append(b.cells, c), b.rows+len(rows)
}
