package action

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/ui/internal/show"
)

// MaxChanges bounds the changes that are listed for one pair of values.
const MaxChanges = 1000

// DiffFilter keeps the differences of one test, row or system. Its zero fields keep all.
type DiffFilter struct {
	Test, System string
	Row          int
	// Limit bounds the differences that are listed, though all are counted.
	Limit int
}

// Flags returns those that select the same.
func (f DiffFilter) Flags() Flags {
	flags := Flags{}.With("--test", f.Test).With("--system", f.System)
	if f.Row > 0 {
		flags = flags.With("--row", strconv.Itoa(f.Row))
	}
	return flags
}

// Difference is one thing that differs between two columns or two runs.
type Difference struct {
	Subject                                query.Subject
	Abstraction, Test, Call, System, Label string
	Row                                    int
	// Outputs are those of an output or an expectation, and Texts stand in for them otherwise.
	Outputs [2]value.Output
	Texts   [2]string
	// Sources are set where they are the subject.
	Sources *[2]query.Code
}

// HasOutputs reports whether the difference is one of values.
func (d *Difference) HasOutputs() bool { return d.Outputs[0].Outcome != "" }

// Side returns what one side has, for a Table.
func (d *Difference) Side(n int) any {
	if d.HasOutputs() {
		return d.Outputs[n]
	}
	return d.Texts[n]
}

// Differences is what a comparison found.
type Differences struct {
	// Names are those of the two sides.
	Names [2]string
	Rule  value.Rule
	query.Agreement
	// List has as many as were asked for, and Unlisted counts the rest.
	List     []*Difference
	Unlisted int
	// Abstractions has a row each, for two runs.
	Abstractions Table
	Warnings     []string
	ofRuns       bool
}

// Caption sums the comparison up.
func (all Differences) Caption() string {
	if !all.ofRuns {
		return fmt.Sprintf("%d of %s differ", all.Differing, show.Count(all.Compared, "call"))
	}
	text := fmt.Sprintf("%s compared, %d differing, %s changed", show.Count(all.Compared, "answer"), all.Differing, show.Count(all.Verdicts, "verdict"))
	if all.Mismatches > 0 {
		text += ", " + show.Count(all.Mismatches, "other difference")
	}
	return text
}

func (all Differences) legend() string {
	return fmt.Sprintf("a is %s, b is %s: %s", all.Names[0], all.Names[1], all.Caption())
}

func (all Differences) table(columns ...string) Table {
	t := Table{Columns: columns, Caption: all.legend()}
	if all.Unlisted > 0 {
		t.Caption += fmt.Sprintf("; %d are not listed", all.Unlisted)
	}
	return t
}

// place starts a row, or its header, with where a difference is.
func (all Differences) place(d *Difference) (columns []string, row []any) {
	absent := func(text string) any {
		if text == "" {
			return nil
		}
		return text
	}
	row = []any{d.Abstraction, string(d.Subject), absent(d.System), absent(d.Test), nil, absent(d.Call)}
	if columns = []string{"abstraction", "what", "system", "test", "row", "call"}; d.Row > 0 {
		row[4] = d.Row
	}
	if all.ofRuns {
		return columns, row
	}
	return columns[3:], row[3:]
}

// brief describes a difference of values by its first change.
func (all Differences) brief(d *Difference) string {
	diff := all.Rule.Diff(d.Outputs[0], d.Outputs[1], 1)
	if len(diff.Changes) == 0 {
		return ""
	}
	text := diff.Changes[0].String()
	if c := diff.Changes[0]; c.Path == "" && c.Kind == value.Changed {
		text = cmp.Or(c.Note, "another value") // the values are beside it
	}
	if diff.More > 0 {
		text += fmt.Sprintf(" (and %d more)", diff.More)
	}
	return text
}

// Table lists a row a difference.
func (all Differences) Table(ctx context.Context) (Table, error) {
	columns, _ := all.place(&Difference{})
	t, briefs := all.table(append(slices.Clip(columns), "a", "b", "difference")...), map[[2]value.Output]any{}
	for _, d := range all.List {
		if _, known := briefs[d.Outputs]; !known && d.HasOutputs() {
			if err := ctx.Err(); err != nil {
				return t, err
			}
			briefs[d.Outputs] = all.brief(d)
		}
		_, row := all.place(d)
		t.add(append(row, d.Side(0), d.Side(1), briefs[d.Outputs])...)
	}
	return t, nil
}

// Changes lists a row for each place at which two values differ.
func (all Differences) Changes(ctx context.Context) (Table, error) {
	columns, _ := all.place(&Difference{})
	t := all.table(append(slices.Clip(columns), "path", "change", "a", "b", "note")...)
	for _, d := range all.List {
		if err := ctx.Err(); err != nil {
			return t, err
		}
		if !d.HasOutputs() {
			continue
		}
		_, row := all.place(d)
		diff := all.Rule.Diff(d.Outputs[0], d.Outputs[1], MaxChanges)
		for _, c := range diff.Changes {
			t.add(slices.Concat(row, []any{c.Path, string(c.Kind), c.A.String(), c.B.String(), c.Note})...)
		}
		if diff.More > 0 {
			t.add(slices.Concat(row, []any{"", "more", "", "", show.Count(diff.More, "further change")})...)
		}
	}
	return t, nil
}

// Only returns the comparison with one difference listed.
func (all Differences) Only(d *Difference) Differences {
	all.List, all.Unlisted = []*Difference{d}, 0
	return all
}

func (all *Differences) list(f DiffFilter, describe func() *Difference) {
	if f.Limit > 0 && len(all.List) >= f.Limit {
		all.Unlisted++
	} else {
		all.List = append(all.List, describe())
	}
}
