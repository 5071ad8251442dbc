package format

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
)

// maxInputName bounds the characters of a call that names its test.
const maxInputName = 60

// evalPlusTests makes a one-call test of each distinct input, which expects
// what the canonical solution returns.
func evalPlusTests(p *problem, options Options) ([]cube.Test, error) {
	tags := []string{"base", "plus"}
	inputs := make([][]value.Value, len(tags))
	for i, tag := range tags {
		var err error
		if inputs[i], err = evalPlusInputs(p, tag+"_input"); err != nil {
			return nil, err
		}
	}
	atol, err := evalPlusTolerance(p)
	if err != nil {
		return nil, err
	}
	restoreTypes(p, slices.Concat(inputs...))
	if options.BaseOnly {
		tags = tags[:1]
	}
	var tests []cube.Test
	seen := map[string]bool{}
	for i, tag := range tags {
		for _, input := range inputs[i] {
			row := sheet.Row{Operation: p.entry}
			for _, argument := range input.Items {
				row.Arguments = append(row.Arguments, sheet.Cell{Kind: sheet.Literal, Text: argument.Literal()})
			}
			name := inputName(sheet.Sheet{row})
			if seen[name] {
				continue
			}
			seen[name] = true
			row.Expected = &value.Output{Outcome: value.AsReference, Comparator: evalPlusComparator(p.entry, input.Items, atol, options.EarlyEvalPlus)}
			tests = append(tests, cube.Test{Name: name, Origin: cube.Imported, Tags: []string{tag}, Sheet: sheet.Sheet{row}})
		}
	}
	return tests, nil
}

// evalPlusInputs reads a field that holds lists of arguments. It goes through
// value.Parse, which keeps huge integers, whole floats and the order of keys.
func evalPlusInputs(p *problem, field string) ([]value.Value, error) {
	if len(p.fields[field]) == 0 {
		return nil, nil
	}
	all, err := value.Parse(string(p.fields[field]))
	if err != nil {
		return nil, fmt.Errorf("%s of %s cannot be read: %w", field, p.id, err)
	}
	// MBPP+ writes {} for a problem without further inputs.
	none := all.Kind == value.Null || all.Kind == value.Map && len(all.Items) == 0
	if !none && (all.Kind != value.List || slices.ContainsFunc(all.Items, func(v value.Value) bool { return v.Kind != value.List })) {
		return nil, fmt.Errorf("%s of %s must hold a list of arguments for each call, such as [[12, 18], [0, 5]]", field, p.id)
	}
	return all.Items, nil
}

func evalPlusTolerance(p *problem) (float64, error) {
	text := string(p.fields["atol"])
	if text == "" || text == "null" {
		return 0, nil
	}
	atol, err := strconv.ParseFloat(text, 64)
	if err != nil || atol < 0 {
		return 0, fmt.Errorf("atol of %s is %.40s; it must be a number that is not negative", p.id, text)
	}
	return atol, nil
}

// inputName is the call, or its start and a digest, which no other input changes.
func inputName(s sheet.Sheet) string {
	call := s.Calls()[0]
	if utf8.RuneCountInString(call) <= maxInputName {
		return call
	}
	return fmt.Sprintf("%.*s… #%.12s", maxInputName-15, call, s.Digest())
}

// evalPlusComparator says how EvalPlus judges a call. Like EvalPlus, it knows
// the problems that have a rule of their own by their function's name.
func evalPlusComparator(entry string, arguments []value.Value, atol float64, early bool) string {
	if rule := laterRule(entry, arguments); rule != "" && !early {
		return rule
	}
	tolerance := strconv.FormatFloat(atol, 'g', -1, 64)
	switch entry {
	case "check_str", "text_match_three", "text_starta_endb":
		return "not-none"
	case "are_equivalent":
		return "any"
	case "sum_div":
		return "also:0"
	case "find_zero":
		if len(arguments) == 1 {
			return "root:(" + arguments[0].String() + "," + tolerance + ")"
		}
	}
	if atol == 0 {
		return "evalplus"
	}
	return "evalplus:" + tolerance
}

// ComparatorLike returns the comparator for a call, given that of another call of the same operation.
// EvalPlus's may hold something of the arguments, which is then worked out again.
func ComparatorLike(other string, call sheet.Row) string {
	name, argument, _ := strings.Cut(other, ":")
	if name != "root" && name != "also" {
		return other
	}
	arguments, plain := call.Literals()
	if !plain {
		return "evalplus"
	}
	if name == "also" {
		return evalPlusComparator(call.Operation, arguments, 0, false)
	}
	var atol float64
	if pair, err := value.Parse(argument); err == nil && pair.Kind == value.Tuple && len(pair.Items) == 2 {
		tolerance, _ := pair.Items[1].Real()
		atol = tolerance.Number
	}
	return evalPlusComparator("find_zero", arguments, atol, false)
}

// laterRule returns the comparator, if any, that EvalPlus has given a call since April 2024.
func laterRule(entry string, arguments []value.Value) string {
	switch entry {
	case "similar_elements", "find_char_long", "common_in_nested_lists", "extract_singly",
		"larg_nnum", "intersection_array", "find_dissimilar", "Diff":
		return "set"
	case "surface_Area":
		if area, ok := pyramidArea(arguments); ok {
			return "also:" + area
		}
	case "digit_distance_nums":
		if distance, ok := paddedDigitDistance(arguments); ok {
			return "also:" + distance
		}
	}
	return ""
}

// pyramidArea is the rounded surface of a square pyramid, reading the second
// argument as its height where the canonical solution reads the slant.
func pyramidArea(arguments []value.Value) (string, bool) {
	if len(arguments) != 2 {
		return "", false
	}
	edge, okEdge := arguments[0].Real()
	height, okHeight := arguments[1].Real()
	side := edge.Number
	area := side*side + 2*side*math.Hypot(side/2, height.Number)
	return value.Value{Kind: value.Float, Number: math.RoundToEven(area)}.String(), okEdge && okHeight
}

// paddedDigitDistance aligns two numbers at their last digit, where the
// canonical solution aligns them at their first.
func paddedDigitDistance(arguments []value.Value) (string, bool) {
	notNatural := func(v value.Value) bool { return v.Kind != value.Int || v.Text[0] == '-' }
	if len(arguments) != 2 || slices.ContainsFunc(arguments, notNatural) {
		return "", false
	}
	a, b := arguments[0].Text, arguments[1].Text
	if len(a) < len(b) {
		a, b = b, a
	}
	b = strings.Repeat("0", len(a)-len(b)) + b
	distance := 0
	for i := range len(a) {
		distance += int(max(a[i], b[i]) - min(a[i], b[i]))
	}
	return strconv.Itoa(distance), true
}
