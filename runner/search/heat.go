package search

import (
	"context"
	"slices"
	"strconv"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
	"srmlab/runner"
)

// heat is some boards in one round: the sheets that they need, and what those gave.
type heat struct {
	*wave
	round []stint
	// last is set for the round after which nothing is left to run.
	last bool

	sheets  []sheet.Sheet
	results [][]cube.Result
	trials  []runner.Trial
	// These have, for each trial, its board and the first sheet that only guesses need.
	tried      []*board
	firstGuess []int
	// indexes has, for each column that is still in, the sheet of each stint.
	indexes map[*column][]int
}

// run takes some boards through a round, and returns those that have to go through it again.
func (w *wave) run(ctx context.Context, boards []*board, round []stint, last bool) (again []*board, err error) {
	h := &heat{wave: w, round: round, last: last, indexes: map[*column][]int{}}
	for _, b := range boards {
		h.enter(b)
	}
	if h.trials == nil {
		return nil, nil
	}
	suite, err := runner.NewSuite(ctx, w.options, w.language(), h.sheets)
	if err != nil {
		return nil, err
	}
	if err := h.execute(ctx, suite); err != nil {
		return nil, err
	}
	for _, b := range boards {
		if fault, broken := h.fault(b); !broken {
			h.prune(b, suite)
		} else if b.mend(fault) {
			again = append(again, b)
		}
	}
	return again, nil
}

// enter plans a board's trial. Adapters that make the same calls share a sheet.
func (h *heat) enter(b *board) {
	trial, known := runner.Trial{Source: b.Source, Timeout: h.Timeout}, map[string]int{}
	sure := len(h.sheets)
	for _, c := range slices.SortedStableFunc(slices.Values(b.columns), guessesLast) {
		for _, part := range h.round {
			if c.ended {
				break
			}
			rows := b.Sheet(c.Adapter, part.test, h.tests[part.test].Sheet[:part.rows])
			key := callsOf(part.test, rows)
			if _, is := known[key]; !is {
				known[key], trial.Sheets, h.sheets = len(h.sheets), append(trial.Sheets, len(h.sheets)), append(h.sheets, rows)
			}
			h.indexes[c] = append(h.indexes[c], known[key])
		}
		if !c.guess {
			sure = len(h.sheets)
		}
	}
	if trial.Sheets != nil {
		h.trials, h.tried, h.firstGuess = append(h.trials, trial), append(h.tried, b), append(h.firstGuess, sure)
	}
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

// execute ends a trial that does not compile, and one that keeps littering once only guesses are left.
func (h *heat) execute(ctx context.Context, suite *runner.Suite) error {
	h.results = make([][]cube.Result, len(h.sheets))
	err := suite.Try(ctx, h.trials, func(trial, n int, rows []cube.Result) error {
		b := h.tried[trial]
		if rows[len(rows)-1].Littered && !h.Full {
			if b.litter++; len(rows) == 1 && h.sheets[n][0].Target.Kind == sheet.Subject {
				b.litter = maxLitter
			}
		}
		if h.results[n] = rows; rows[0].Outcome == value.CompileError || b.litter >= maxLitter && n+1 >= h.firstGuess[trial] {
			return runner.ErrEnough
		}
		return nil
	})
	for _, rows := range h.results {
		if rows != nil {
			h.executed++
		}
	}
	return err
}

// fault returns the error of a board that did not compile.
func (h *heat) fault(b *board) (string, bool) {
	for _, c := range b.columns {
		for _, n := range h.indexes[c] {
			if h.results[n] != nil && h.results[n][0].Outcome == value.CompileError {
				return h.results[n][0].Text, true
			}
		}
	}
	return "", false
}

// prune gives a board's columns their results, and ends those that need no more.
func (h *heat) prune(b *board, suite *runner.Suite) {
	setup := suite.Setup(h.Timeout)
	setup.Limits += ", screened" // so that a run takes these cells for stale
	for _, c := range b.columns {
		for i, n := range h.indexes[c] {
			if !suite.Runs(n) {
				h.warn("%s code is not tried, since it cannot run the test %s", h.language(), h.tests[h.round[i].test].Name)
				c.giveUp()
			} else if c.setup = setup; !c.ended && h.results[n] != nil {
				h.note(c, h.round[i].test, h.results[n])
			}
		}
		unfinished := !h.last || slices.ContainsFunc(h.indexes[c], func(n int) bool { return h.results[n] == nil })
		if b.litter >= maxLitter && c.guess && !c.ended && unfinished {
			c.giveUp()
			h.warn("some classes keep leaving threads or files behind, so only their methods with related names were tried to the end; --full tries all")
		}
	}
}
