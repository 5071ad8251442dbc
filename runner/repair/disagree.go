package repair

import (
	"context"
	"slices"
	"strconv"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
	"srmlab/runner"
)

// otherInputs bounds the sheets on which patches are compared.
const otherInputs = 100

// Disagreement is a call that the oracle does not settle, and on which two patches differ. At most one of them is right.
type Disagreement struct {
	// Sheet ends with the call, and expects nothing.
	Sheet sheet.Sheet
	// Patches are indexes, the first of them 0.
	Patches [2]int
	Outputs [2]value.Output
}

// Call spells the call.
func (d Disagreement) Call() string { return d.Sheet.Calls()[len(d.Sheet)-1] }

// compare runs the patches on other inputs. It prefers a call on which both return, since an exception may only mean a bad input.
func (s *search) compare(ctx context.Context) (found *Disagreement, err error) {
	if len(s.result.Patches) < 2 {
		return nil, nil
	}
	sheets := s.otherSheets()
	suite, err := s.Suite(ctx, sheets)
	if err != nil {
		return nil, err
	}
	all := make([]int, len(sheets))
	for i := range all {
		all[i] = i
	}
	// The best patch runs twice, to show which calls vary by themselves.
	patches := append(slices.Clone(s.result.Patches), s.result.Patches[0])
	trials, results, timeouts := make([]runner.Trial, len(patches)), make([][][]cube.Result, len(patches)), make([]int, len(patches))
	for i, p := range patches {
		trials[i], results[i] = runner.Trial{Source: p.Source, Sheets: all, Timeout: s.Limit()}, make([][]cube.Result, len(sheets))
	}
	err = suite.Try(ctx, trials, func(trial, n int, rows []cube.Result) error {
		if rows[len(rows)-1].Outcome != value.Timeout {
			results[trial][n] = rows
		} else if timeouts[trial]++; timeouts[trial] == cube.TimeoutsBeforeSkip {
			return runner.ErrEnough
		}
		return nil
	})
	for n, best := range results[0] {
		if again := results[len(patches)-1][n]; best == nil || again == nil || s.firstDifference(best, again) >= 0 {
			continue
		}
		for other := 1; other < len(s.result.Patches); other++ {
			row := s.firstDifference(best, results[other][n])
			if row < 0 {
				continue
			}
			d := &Disagreement{unexpecting(sheets[n][:row+1]), [2]int{0, other}, [2]value.Output{best[row].Output, results[other][n][row].Output}}
			if d.Outputs[0].Outcome == value.Returned && d.Outputs[1].Outcome == value.Returned {
				return d, err
			}
			if found == nil {
				found = d
			}
		}
	}
	return found, err
}

// rounding is the difference between floats that comes from the order of operations alone.
const rounding = 1e-9

func (s *search) firstDifference(a, b []cube.Result) int {
	rule := s.rule
	rule.Tolerance = max(rule.Tolerance, rounding)
	for row := range min(len(a), len(b)) {
		bothThrow := a[row].Outcome == value.Exception && b[row].Outcome == value.Exception
		if !bothThrow && !rule.Accepts(a[row].Output, b[row].Output) {
			return row
		}
	}
	return -1
}

func unexpecting(s sheet.Sheet) sheet.Sheet {
	s = slices.Clone(s)
	for i := range s {
		s[i].Expected = nil
	}
	return s
}

// otherSheets returns the tests that the oracle leaves open, and then copies of any with one argument changed a little.
func (s *search) otherSheets() (all []sheet.Sheet) {
	seen := map[string]bool{}
	var near [][]sheet.Sheet
	for n, t := range s.Tests {
		if seen[t.Digest] = true; s.expected[n] == nil && len(all) < otherInputs/2 {
			all = append(all, t.Sheet)
		}
		if len(near) < otherInputs {
			near = append(near, nearSheets(t.Sheet))
		}
	}
	for turn := 0; len(near) > 0; turn++ {
		near = slices.DeleteFunc(near, func(some []sheet.Sheet) bool { return turn >= len(some) })
		for _, some := range near {
			if digest := some[turn].Digest(); !seen[digest] && len(all) < otherInputs {
				all, seen[digest] = append(all, some[turn]), true
			}
		}
	}
	return all
}

func nearSheets(s sheet.Sheet) (all []sheet.Sheet) {
	for y, row := range s {
		for x, cell := range row.Arguments {
			v, err := value.Parse(cell.Text)
			if cell.Kind != sheet.Literal || err != nil || len(all) >= otherInputs {
				continue
			}
			for _, other := range nearValues(v) {
				changed := slices.Clone(s)
				changed[y].Arguments = slices.Clone(row.Arguments)
				changed[y].Arguments[x] = sheet.Cell{Kind: sheet.Literal, Text: other.String()}
				all = append(all, changed)
			}
		}
	}
	return all
}

// nearValues keeps a value's type, and makes no number negative that was not.
func nearValues(v value.Value) (all []value.Value) {
	switch v.Kind {
	case value.Bool:
		all = append(all, value.Value{Kind: value.Bool, Text: strconv.FormatBool(v.Text != "true")})
	case value.Int:
		if n, err := strconv.ParseInt(v.Text, 10, 31); err == nil {
			for _, other := range []int64{n + 1, n - 1, n / 2, 2 * n, n + 2} {
				if other >= 0 || n < 0 {
					all = append(all, value.Value{Kind: value.Int, Text: strconv.FormatInt(other, 10)})
				}
			}
		}
	case value.Float:
		for _, other := range []float64{v.Number + 1, v.Number / 2, 2 * v.Number} {
			all = append(all, value.Value{Kind: value.Float, Number: other})
		}
	case value.String:
		for _, other := range nearSequences([]rune(v.Text)) {
			all = append(all, value.Of(string(other)))
		}
	case value.List, value.Tuple:
		if v.Kind == value.List {
			for _, other := range nearSequences(v.Items) {
				all = append(all, value.Value{Kind: v.Kind, Items: other})
			}
			all = append(all, value.Value{Kind: v.Kind, Items: doubled(v.Items)})
		}
		for at := 0; at < len(v.Items); at += max(1, (len(v.Items)-1)/2) {
			for _, item := range nearValues(v.Items[at]) {
				all = append(all, value.Value{Kind: v.Kind, Items: slices.Replace(slices.Clone(v.Items), at, at+1, item)})
			}
		}
	}
	return all[:min(len(all), otherInputs)]
}

// doubled follows some items with a neighbour of each, since formulas of a length often agree on short lists.
func doubled(items []value.Value) []value.Value {
	longer := slices.Clone(items)
	for _, item := range items {
		if item.Items == nil {
			item = append(nearValues(item), item)[0]
		}
		longer = append(longer, item)
	}
	return longer
}

func nearSequences[T any](items []T) [][]T {
	if len(items) == 0 {
		return nil
	}
	reversed, last := slices.Clone(items), len(items)-1
	slices.Reverse(reversed)
	return [][]T{items[1:], items[:last], reversed, slices.Concat(items, items[last:]), slices.Concat(items, items[:1]), items[:1]}
}
