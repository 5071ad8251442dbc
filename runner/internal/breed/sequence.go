package breed

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/syntax"
	"srmlab/cube/value"
	"srmlab/runner/internal/vary"
)

const (
	// maxSteps bounds the rows that changes can give a sheet. Larger goes on to maxLargeSteps.
	maxSteps      = 48
	maxLargeSteps = 2000
	// maxRemembered bounds the fruitful values that are kept of each shape.
	maxRemembered = 128
	// hugeOutput is a length of text that costs more than it tells.
	hugeOutput = 20_000
)

// sequencer breeds sheets that make objects and call them.
type sequencer struct {
	catalogue
	remembered map[*vary.Shape][]value.Value
}

// sequence is a test of a sequencer.
type sequence struct {
	breeder *sequencer
	steps   []step
	// theme is the type of the values that go where Java allows any.
	theme *typeRef
	// grown is set if it is meant to be slow.
	grown bool
}

// step is a row. Others refer to it by its id, which stays as rows come and go.
type step struct {
	id int
	*member
	// inputs are the target, which is blank for a constructor or the subject's function, and then the arguments.
	inputs []operand
	result *typeRef
	// fresh is set if its parent did not have it.
	fresh bool
}

// operand is a cell: a literal if it has a shape, or else the result of a row, an expression or an array of those.
type operand struct {
	parameter
	value value.Value
	// drawn is the shape that the value has, and as is its type in Java.
	drawn *vary.Shape
	as    *typeRef
	cell  sheet.Cell

	row        int
	expression *member
	items      []operand
}

// newSequences returns the breeder of sheets that make objects and call them.
//
// It stays within the interface and the existing sheets where other systems must understand what it
// writes. Otherwise it reads what the first system offers.
func newSequences(ctx context.Context, s Subject) (Breeder, error) {
	b := &sequencer{remembered: map[*vary.Shape][]value.Value{}}
	b.Ancestry, b.reader.Interface = map[string][]string{}, s.Interface
	b.describeSheets(s)
	known := slices.ContainsFunc(b.Operations, func(m *member) bool { return m.Form == method })
	if len(s.Systems) > 0 && (!known || len(s.Interface.Operations) == 0 && len(s.Systems) == 1) {
		first := s.Systems[0]
		b.Subject, b.Operations = "", nil
		var err error
		if first.Language == "java" {
			err = b.describeJava(ctx, s)
		} else {
			err = b.describeSource(first.Language, first.Source)
		}
		if err != nil {
			return nil, fmt.Errorf("what %s offers is not known: %w", first.Name, err)
		}
	}
	for _, system := range s.Systems[:min(len(s.Systems), maxPooled)] {
		if syntax.ImportedClass(system.Language, system.Source) == "" {
			b.pool.AddSource(system.Language, system.Source)
		}
	}
	if b.index(); b.aims == nil {
		return nil, errors.New("nothing to call was found; give the abstraction an interface or a test")
	}
	return b, nil
}

var themes = []*typeRef{{Name: "java.lang.Integer"}, {Name: javaString}}

func (b *sequencer) New(r *rand.Rand) Test {
	d := sequence{breeder: b, theme: themes[r.IntN(len(themes))]}.edit(r)
	for size := 2 + r.IntN(maxSteps/2); len(d.steps) < size; {
		d.extend()
	}
	return d.done()
}

func (b *sequencer) Learn(t Test, rows []cube.Result, fruitful bool) {
	s, ours := t.(sequence)
	if !ours || len(rows) != len(s.steps) || s.grown {
		return
	}
	unsound := map[int]bool{}
	for i, st := range s.steps {
		row := rows[i]
		ended := !row.Finished()
		if costly := ended || len(row.Text) > hugeOutput || strings.Contains(row.Text, "OutOfMemoryError") || strings.Contains(row.Text, "StackOverflowError"); costly {
			if !s.tame(i) {
				st.slow++
			}
			return
		}
		blameless := slices.ContainsFunc(st.needs(), func(id int) bool { return unsound[id] })
		unsound[st.id] = row.Outcome == value.Exception || row.Text == "null" && b.methods[st.result.Name] != nil
		if !st.fresh || blameless {
			continue
		}
		if st.calls++; unsound[st.id] {
			st.failed++
		}
		if st.barren++; fruitful {
			st.barren /= 2
			b.remember(st, !unsound[st.id])
		}
	}
}

// tame blames the cost of a row on the last large integer that it or its objects were given, and reports whether there is one.
func (s sequence) tame(row int) bool {
	objects := s.steps[row].needs()
	for i, st := range slices.Backward(s.steps[:row+1]) {
		involved := i == row || slices.Contains(objects, st.id) || slices.Contains(objects, st.inputs[0].row)
		if involved && slices.ContainsFunc(st.inputs, func(o operand) bool { return isLarge(o.value) }) {
			st.tame = true
			return true
		}
	}
	return false
}

func isLarge(v value.Value) bool {
	return v.Kind == value.Int && len(strings.TrimPrefix(v.Text, "-")) > 3
}

// remember keeps the literals of a fruitful row. Where no type was declared, those that worked stand for one.
func (b *sequencer) remember(st step, worked bool) {
	for _, o := range st.inputs {
		if o.drawn == nil || o.value.Kind == value.Null {
			continue
		}
		if !b.java && worked && o.Type.Name == "" {
			o.drawn.Learn(o.value)
		}
		kept := append(b.remembered[o.drawn], o.value)
		b.remembered[o.drawn] = kept[max(0, len(kept)-maxRemembered):]
	}
}

// needs returns the ids of the rows that a step refers to.
func (st step) needs() (ids []int) {
	for _, o := range st.inputs {
		if o.row != 0 {
			ids = append(ids, o.row)
		}
		for _, item := range o.items {
			if item.row != 0 {
				ids = append(ids, item.row)
			}
		}
	}
	return ids
}
