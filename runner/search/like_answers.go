package search

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
)

// answered is a sheet with what the code did on it.
type answered struct {
	sheet.Sheet
	results []cube.Result
}

// kind is the same for sheets that tell little beside each other: those with the same outputs, and calls that give back the same arguments.
func (a answered) kind() string {
	var echoed []int
	for i, cell := range a.Sheet[0].Arguments {
		if v, err := value.Parse(cell.Text); err == nil && len(a.Sheet) == 1 && v.String() == a.results[0].Text {
			echoed = append(echoed, i)
		}
	}
	if echoed != nil {
		return fmt.Sprint("arguments ", echoed)
	}
	return strings.Join(a.outputs(), "\n")
}

// returned counts the rows before the first that gave no value.
func (a answered) returned() int {
	if at := slices.IndexFunc(a.results, func(r cube.Result) bool { return r.Outcome != value.Returned }); at >= 0 {
		return at
	}
	return len(a.results)
}

// answer returns the value of a row, if another implementation could return it too. Null may mean nothing, or none.
func (a answered) answer(row int) (v value.Value, ok bool) {
	v, err := value.Parse(a.results[row].Text)
	return v, err == nil && row < a.returned() && a.Sheet[row].Operation != sheet.Create && v.Kind != value.Null &&
		throughout(v, func(part value.Value) bool { return part.Kind < value.Object && !math.IsNaN(part.Number) })
}

// outputs are the distinct answers.
func (a answered) outputs() (texts []string) {
	for row := range a.Sheet {
		if _, ok := a.answer(row); ok && !slices.Contains(texts, a.results[row].Text) {
			texts = append(texts, a.results[row].Text)
		}
	}
	return texts
}

func (a answered) expecting(in sheet.Interface) sheet.Sheet {
	s := slices.Clone(a.Sheet)
	for row := range s {
		op, _ := in.Lookup(s[row].Operation, len(s[row].Arguments))
		s[row].Expected = nil
		if v, ok := a.answer(row); ok && op.Result != "void" {
			if s[row].Expected = new(v.Output()); !throughout(v, func(part value.Value) bool { return part.Kind != value.Float }) {
				s[row].Expected.Comparator = "tolerance:1e-9"
			}
		}
	}
	return s
}

// holds reports whether every literal argument is of a sort.
func (a answered) holds(is func(value.Value) bool) bool {
	for _, row := range a.Sheet {
		for _, cell := range row.Arguments {
			if v, err := value.Parse(cell.Text); cell.Kind == sheet.Literal && (err != nil || !throughout(v, is)) {
				return false
			}
		}
	}
	return true
}

func (a answered) holdsResults(is func(value.Value) bool) bool {
	for row := range a.Sheet {
		if v, ok := a.answer(row); ok && !throughout(v, is) {
			return false
		}
	}
	return true
}

func throughout(v value.Value, is func(value.Value) bool) bool {
	return !v.Holds(func(part value.Value) bool { return !is(part) })
}

// isModest keeps to what every language can hold.
func isModest(v value.Value) bool {
	n, isNumber := v.Real()
	return !isNumber && len(v.Text)+len(v.Items) <= 1000 || isNumber && math.Abs(n.Number) <= math.MaxInt32
}

func isFinite(v value.Value) bool { return v.Kind != value.Null && isModest(v) }

// isOrdinary is for what a person would try first: no empty, negative, large or exotic input.
func isOrdinary(v value.Value) bool {
	switch v.Kind {
	case value.Int, value.Float:
		n, _ := v.Real()
		return n.Number >= 0.01 && n.Number <= 1000
	case value.String, value.Bytes:
		return v.Text != "" && len(v.Text) <= 24 && !strings.ContainsFunc(v.Text, func(r rune) bool { return r < ' ' || r > '~' })
	case value.List, value.Tuple, value.Set, value.Map:
		return len(v.Items) > 0 && len(v.Items) <= 8
	}
	return v.Kind == value.Bool
}
