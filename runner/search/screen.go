package search

import (
	"context"
	"slices"
	"strconv"

	"srmlab/cube"
	"srmlab/cube/lazy"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
	"srmlab/runner"
	"srmlab/runner/internal/adapt"
)

const (
	// maxMends bounds how often a board is compiled again without a method that did not compile.
	maxMends = 8
	// maxLitter is how many sheets of a board may cost a JVM before the adapters that are only guesses are given up.
	// A sheet that merely creates the instance counts for all, since every other does that too.
	maxLitter = 3
)

// column is an adapter with what it has done so far.
type column struct {
	adapt.Adapter
	number int // among those of its class, from 1
	// rows has an entry for each test, which may be short or empty.
	rows     [][]cube.Result
	timeouts int
	// failed is set once a row does not give what it must, and ended once nothing more is to run.
	failed, ended bool
	// guess is set while nothing but types speaks for it.
	guess bool
	setup cube.Setup
}

func (c *column) giveUp() { c.failed, c.ended = true, true }

// board is the adapters that are compiled as one source.
type board struct {
	*adapt.Board
	class   *class
	columns []*column
	mends   int
	litter  int
}

func (b *board) build() {
	var adapters []adapt.Adapter
	for _, c := range b.columns {
		adapters = append(adapters, c.Adapter)
	}
	b.Board = b.class.Board(adapters, b.class.requires)
}

func (w *wave) boards() (all []*board) {
	for _, c := range w.classes {
		first := len(all)
		for i, a := range c.Adapters {
			at := slices.IndexFunc(all[first:], func(b *board) bool { return c.Shares(a, b.columns[0].Adapter) })
			if at < 0 {
				at, all = len(all)-first, append(all, &board{class: c})
			}
			col := &column{Adapter: a, number: i + 1, guess: a.Guesses(), rows: make([][]cube.Result, len(w.tests))}
			c.columns, all[first+at].columns = append(c.columns, col), append(all[first+at].columns, col)
		}
	}
	for _, b := range all {
		b.build()
	}
	return all
}

func (w *wave) screen(ctx context.Context) error {
	boards, err := w.creatable(ctx, w.boards())
	if err != nil {
		return err
	}
	rounds := w.rounds()
	for i, round := range rounds {
		for again := boards; len(again) > 0; {
			if again, err = w.run(ctx, again, round, i == len(rounds)-1); err != nil {
				return err
			}
		}
	}
	return nil
}

var faultyLine = lazy.Regexp(`\bline (\d+)`)

// mend drops the adapters that use the method with a fault, or all if it is in none, and reports whether any is left.
// The index knows less than a compiler, as of a method's type arguments or of a class that its library lacks.
func (b *board) mend(fault string) bool {
	var blamed *adapt.Binding
	if found := faultyLine().FindStringSubmatch(fault); found != nil && b.mends < maxMends {
		line, _ := strconv.Atoi(found[1])
		blamed = b.Blames(line)
	}
	b.mends++
	b.columns = slices.DeleteFunc(b.columns, func(c *column) bool {
		dropped := blamed == nil || slices.Contains(c.Bindings, blamed)
		if dropped {
			c.giveUp()
		}
		return dropped
	})
	if len(b.columns) > 0 {
		b.build()
	}
	return len(b.columns) > 0
}

// note takes in the first rows of a test, and prunes.
func (w *wave) note(c *column, test int, rows []cube.Result) {
	whole, last := w.tests[test].Sheet, rows[len(rows)-1].Output
	if !last.Finished() {
		rows = append(slices.Clip(rows), slices.Repeat([]cube.Result{{Output: last}}, len(whole)-len(rows))...)
	}
	if last.Outcome == value.Timeout && len(c.rows[test]) < len(whole) {
		c.timeouts++
	}
	at := w.firstFailure(test, rows)
	for y := range rows {
		c.guess = c.guess && (at >= 0 || w.expected(test, y) == nil)
	}
	if c.rows[test] = rows; at >= 0 && !w.Full {
		c.rows[test], c.ended = rows[:at+1], true
	}
	// Without its instance an adapter has nothing to show, unless that is what the test asks for.
	unmade := whole[0].Target.Kind == sheet.Subject && rows[0].Outcome == value.Exception && w.expected(test, 0) == nil && !w.Full
	if c.failed = c.failed || at >= 0; unmade || c.timeouts >= cube.TimeoutsBeforeSkip {
		c.giveUp()
	}
}

// creatable returns the boards that load and whose instance can be made. Where sheets have no create row,
// each adapter of the others would find that out for itself, at the cost of the library's imports.
func (w *wave) creatable(ctx context.Context, boards []*board) ([]*board, error) {
	want := w.expected(0, 0)
	if w.tests[0].Sheet[0].Target.Kind != "" || want != nil && want.Outcome != value.Returned {
		return boards, nil
	}
	create := sheet.Sheet{{Operation: sheet.Create, Target: sheet.Cell{Kind: sheet.Subject, Text: w.want.Name}}}
	suite, err := runner.NewSuite(ctx, w.options, w.language(), []sheet.Sheet{create})
	if err != nil {
		return nil, err
	}
	var trials []runner.Trial
	var tried []*board
	for _, b := range boards {
		if len(b.columns) > 2 {
			trials, tried = append(trials, runner.Trial{Source: b.Source, Sheets: []int{0}, Timeout: w.Timeout}), append(tried, b)
		}
	}
	w.executed += len(trials)
	err = suite.Try(ctx, trials, func(trial, _ int, rows []cube.Result) error {
		// A board that does not compile may yet be mended.
		if outcome := rows[0].Outcome; outcome != value.Returned && outcome != value.CompileError {
			for _, c := range tried[trial].columns {
				c.giveUp()
			}
		} else if rows[0].Littered && !w.Full {
			tried[trial].litter = maxLitter
		}
		return nil
	})
	return slices.DeleteFunc(boards, func(b *board) bool { return b.columns[0].ended }), err
}
