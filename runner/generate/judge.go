package generate

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
)

// rounding is the share of a float's size by which right answers may differ.
const rounding = 1e-6

// exactComparators would fail a system for the order of its arithmetic.
var exactComparators = []string{"", "python", "javascript", "go"}

// judge says what the rows of a candidate mean.
type judge struct {
	*Problem
	in sheet.Interface
}

// hasReference reports whether the first system decides what is right.
func (j judge) hasReference() bool { return j.Systems[0].Origin == cube.Reference }

// counts reports whether a row's output is worth comparing. Languages differ on what an operation without a result returns.
func (j judge) counts(row sheet.Row, o value.Output) bool {
	if o.Outcome != value.Returned {
		return true
	}
	op, declared := j.in.Lookup(row.Operation, len(row.Arguments))
	return row.Operation != sheet.Create && o.Text != value.Instance && !strings.Contains(o.Text, value.Unserialisable) &&
		(!declared || o.Text != "null" || op.Result != "") && op.Result != "void"
}

// expectation returns an output as it would be expected of the others.
func (j judge) expectation(row sheet.Row, o value.Output) value.Output {
	if o.Outcome != value.Returned {
		return j.Rule.Expectable(o)
	}
	if j.Comparator != nil {
		o.Comparator = j.Comparator(row)
	}
	if slices.Contains(exactComparators, o.Comparator) && j.Rule.IsDefault() && strings.ContainsAny(o.Text, ".e") && !strings.Contains(o.Text, "NaN") {
		v, _ := value.Parse(o.Text) // what cannot be read has no floats
		if size := largestFloat(v); size >= 0 {
			o.Comparator = fmt.Sprintf("tolerance:%.0e", rounding*max(size, 1))
		}
	}
	return o
}

// largestFloat is -1 for a value that has no finite one.
func largestFloat(v value.Value) float64 {
	size := -1.0
	if v.Kind == value.Float && !math.IsInf(v.Number, 0) {
		size = math.Abs(v.Number)
	}
	for _, item := range v.Items {
		size = max(size, largestFloat(item))
	}
	return size
}

// meets reports whether one output would pass if another were expected.
func (j judge) meets(row sheet.Row, want, got value.Output) bool {
	return want == got || j.Rule.Accepts(j.expectation(row, want), got)
}

// refutes returns the first row on which one member returns a value and another, having finished or crashed, does not meet it. It is -1 if there is none.
func (j judge) refutes(c *candidate, right, wrong int) int {
	want, got := c.rows(right), c.rows(wrong)
	if !cube.Finished(want) || got == nil {
		return -1
	}
	for y, row := range c.sheet {
		if got[y].Outcome == value.Timeout || got[y].Outcome == value.CompileError {
			break
		}
		if want[y].Outcome == value.Returned && j.counts(row, want[y].Output) && !j.meets(row, want[y].Output, got[y].Output) && j.sound(row, want[y].Output) {
			return y
		}
	}
	return -1
}

// sound reports whether an output meets itself, as NaN and an inexact root may not.
func (j judge) sound(row sheet.Row, o value.Output) bool {
	return j.Rule.Accepts(j.expectation(row, o), o)
}

// differ reports whether two members disagree where at least one returns a value.
func (j judge) differ(c *candidate, a, b int) bool {
	return j.refutes(c, a, b) >= 0 || j.refutes(c, b, a) >= 0
}

// poll returns a system whose output on a row more than half of the votes meet, with those votes, or -1.
// Only the systems that have run count, and one that timed out counts against.
func (j judge) poll(c *candidate, y int) (winner, votes, voters int) {
	type answer struct{ system, votes int }
	var answers []answer
	for i, system := range j.Systems {
		rows := c.rows(i)
		if rows == nil || system.Votes == 0 {
			continue
		}
		if voters += system.Votes; !cube.Finished(rows) {
			continue
		}
		if at := slices.IndexFunc(answers, func(a answer) bool { return c.rows(a.system)[y].Output == rows[y].Output }); at >= 0 {
			answers[at].votes += system.Votes
		} else {
			answers = append(answers, answer{i, system.Votes})
		}
	}
	slices.SortStableFunc(answers, func(a, b answer) int { return b.votes - a.votes })
	for _, a := range answers[:min(len(answers), 3)] {
		votes = 0
		for _, b := range answers {
			if j.meets(c.sheet[y], c.rows(a.system)[y].Output, c.rows(b.system)[y].Output) {
				votes += b.votes
			}
		}
		if 2*votes > voters {
			return a.system, votes, voters
		}
	}
	return -1, 0, voters
}

// authority returns the system that is right on a row, or -1. An exception may only mean a bad input,
// so a reference's settles nothing, and the voters' only if none of them does otherwise.
func (j judge) authority(c *candidate, y int) (system int, from cube.Provenance) {
	from.Method = cube.ByTest
	if !j.hasReference() {
		from.Method = cube.ByVote
		system, from.Votes, from.Voters = j.poll(c, y)
	}
	if system < 0 || !cube.Finished(c.rows(system)) {
		return -1, from
	}
	o := c.rows(system)[y].Output
	if !j.counts(c.sheet[y], o) || o.Outcome == value.Exception && (j.hasReference() || from.Votes < from.Voters) || !j.sound(c.sheet[y], o) {
		return -1, from
	}
	return system, from
}

// settle returns the expectations of a candidate.
func (j judge) settle(c *candidate) (all []cube.Expectation) {
	for y, row := range c.sheet {
		system, from := j.authority(c, y)
		if system < 0 {
			continue
		}
		o := j.expectation(row, c.rows(system)[y].Output)
		if j.hasReference() {
			o.Outcome, o.Text = value.AsReference, ""
		}
		all = append(all, cube.Expectation{Row: y + 1, Output: &o, Provenance: from})
	}
	return all
}

// accuser returns a system that is right on a row where another is wrong or has timed out, or -1.
func (j judge) accuser(c *candidate, accused int) int {
	got := c.rows(accused)
	for y := range got {
		// Most rows agree with the first system's, and then it takes no poll to pass over them.
		if first := c.rows(0); accused > 0 && j.hasReference() && first != nil && first[y].Output == got[y].Output {
			continue
		}
		if right, _ := j.authority(c, y); right >= 0 && c.rows(right)[y].Outcome == value.Returned && !j.meets(c.sheet[y], c.rows(right)[y].Output, got[y].Output) {
			return right
		}
	}
	return -1
}

// unanimous reports whether all the members that ran did the very same.
func unanimous(c *candidate) bool {
	var first []cube.Result
	for _, t := range c.traces {
		if first == nil {
			first = t.Rows
		} else if !slices.EqualFunc(first, t.Rows, func(a, b cube.Result) bool { return a.Output == b.Output }) {
			return false
		}
	}
	return true
}

// varies reports whether two runs of a sheet on one system differ.
func (j judge) varies(first, again []cube.Result) bool {
	return !slices.EqualFunc(first, again, func(a, b cube.Result) bool {
		return a.Output == b.Output || j.Rule.Key(a.Output) == j.Rule.Key(b.Output)
	})
}
