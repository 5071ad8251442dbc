package search

import (
	"context"
	"regexp"
	"slices"
	"strconv"

	"srmlab/cube"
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

// run takes some boards through a round, and returns those that have to go through it again.
func (w *wave) run(ctx context.Context, boards []*board, round []stint, last bool) (again []*board, err error) {
	var sheets []sheet.Sheet
	var trials []runner.Trial
	// These have, for each trial, its board and the first sheet that only guesses need.
	var tried []*board
	var firstGuess []int
	// indexes has, for each column that is still in, the sheet of each stint.
	indexes := map[*column][]int{}
	for _, b := range boards {
		trial, known := runner.Trial{Source: b.Source, Timeout: w.Timeout}, map[string]int{}
		sure := len(sheets)
		for _, c := range slices.SortedStableFunc(slices.Values(b.columns), guessesLast) {
			for _, part := range round {
				if c.ended {
					break
				}
				rows := b.Sheet(c.Adapter, part.test, w.tests[part.test].Sheet[:part.rows])
				key := callsOf(part.test, rows)
				if _, is := known[key]; !is {
					known[key], trial.Sheets, sheets = len(sheets), append(trial.Sheets, len(sheets)), append(sheets, rows)
				}
				indexes[c] = append(indexes[c], known[key])
			}
			if !c.guess {
				sure = len(sheets)
			}
		}
		if trial.Sheets != nil {
			trials, tried, firstGuess = append(trials, trial), append(tried, b), append(firstGuess, sure)
		}
	}
	if trials == nil {
		return nil, nil
	}
	language := w.classes[0].Language
	suite, err := runner.NewSuite(ctx, w.options, language, sheets)
	if err != nil {
		return nil, err
	}
	results := make([][]cube.Result, len(sheets))
	err = suite.Try(ctx, trials, func(trial, n int, rows []cube.Result) error {
		b := tried[trial]
		if rows[len(rows)-1].Littered && !w.Full {
			if b.litter++; len(rows) == 1 && sheets[n][0].Target.Kind == sheet.Subject {
				b.litter = maxLitter
			}
		}
		if results[n] = rows; rows[0].Outcome == value.CompileError || b.litter >= maxLitter && n+1 >= firstGuess[trial] {
			return runner.ErrEnough
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, rows := range results {
		if rows != nil {
			w.executed++
		}
	}
	setup := suite.Setup(w.Timeout)
	setup.Limits += ", screened" // so that a run takes these cells for stale
	for _, b := range boards {
		if fault, broken := b.fault(indexes, results); broken {
			if b.mend(fault) {
				again = append(again, b)
			}
			continue
		}
		for _, c := range b.columns {
			for i, n := range indexes[c] {
				if !suite.Runs(n) {
					w.warn("%s code is not tried, since it cannot run the test %s", language, w.tests[round[i].test].Name)
					c.giveUp()
				} else if c.setup = setup; !c.ended && results[n] != nil {
					w.note(c, round[i].test, results[n])
				}
			}
			unfinished := !last || slices.ContainsFunc(indexes[c], func(n int) bool { return results[n] == nil })
			if b.litter >= maxLitter && c.guess && !c.ended && unfinished {
				c.giveUp()
				w.warn("some classes keep leaving threads or files behind, so only their methods with related names were tried to the end; --full tries all")
			}
		}
	}
	return again, nil
}

func guessesLast(a, b *column) int {
	rank := map[bool]int{true: 1}
	return rank[a.guess] - rank[b.guess]
}

func callsOf(test int, rows sheet.Sheet) string {
	key := strconv.Itoa(test)
	for _, row := range rows {
		key += " " + row.Operation
	}
	return key
}

// fault returns the error of a board that did not compile.
func (b *board) fault(indexes map[*column][]int, results [][]cube.Result) (string, bool) {
	for _, c := range b.columns {
		for _, n := range indexes[c] {
			if results[n] != nil && results[n][0].Outcome == value.CompileError {
				return results[n][0].Text, true
			}
		}
	}
	return "", false
}

var faultyLine = regexp.MustCompile(`\bline (\d+)`)

// mend drops the adapters that use the method with a fault, or all if it is in none, and reports whether any is left.
// The index knows less than a compiler, as of a method's type arguments or of a class that its library lacks.
func (b *board) mend(fault string) bool {
	var blamed *adapt.Binding
	if found := faultyLine.FindStringSubmatch(fault); found != nil && b.mends < maxMends {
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
