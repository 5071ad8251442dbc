package mutation

import (
	"fmt"
	"slices"
	"strings"
)

// Operator is one kind of edit.
type Operator struct {
	Name string
	// Set is the smallest set that holds it: basic, pit or all.
	Set string
}

// Operators lists every operator, as docs/reference/methods.md describes them. Of two that make the same edit at the same cost, the later one names it.
func Operators() []Operator {
	return []Operator{
		{"swap-operands", "basic"},
		{"parentheses", "basic"},
		{"off-by-one", "basic"},
		{"operator", "basic"},
		{"swap-lines", "basic"},
		{"conditionals-boundary", "pit"},
		{"increments", "pit"},
		{"invert-negatives", "pit"},
		{"math", "pit"},
		{"negate-conditionals", "pit"},
		{"void-method-calls", "pit"},
		{"empty-returns", "pit"},
		{"false-returns", "pit"},
		{"true-returns", "pit"},
		{"null-returns", "pit"},
		{"primitive-returns", "pit"},
		{"constant", "all"},
		{"variable", "all"},
		{"argument-by-one", "all"},
		{"unwrap-call", "all"},
		{"swap-arguments", "all"},
		{"drop-argument", "all"},
		{"sibling-call", "all"},
		{"drop-operand", "all"},
		{"not", "all"},
		{"assignment", "all"},
		{"delete-statement", "all"},
		{"break-continue", "all"},
		{"indentation", "all"},
	}
}

// Check returns an error if a name is neither a set nor an operator.
func Check(names ...string) error {
	_, err := choose(names)
	return err
}

// choose gives each selected operator its place in Operators, from 1.
func choose(names []string) (map[string]int, error) {
	if len(names) == 0 {
		names = []string{"all"}
	}
	selected, known := map[string]int{}, []string{}
	for _, o := range Operators() {
		known = append(known, o.Name)
	}
	for _, given := range names {
		name := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(given)), "_", "-")
		if !slices.Contains(known, name) && name != "basic" && name != "pit" && name != "all" {
			return nil, fmt.Errorf("there is no operator %q; name the set basic, pit or all, or any of %s", given, strings.Join(known, ", "))
		}
		for i, o := range Operators() {
			if name == "all" || name == o.Set || name == o.Name {
				selected[o.Name] = i + 1
			}
		}
	}
	return selected, nil
}

// The costs of edits, from the most natural fix to the least.
const (
	costSlip     = 1 // < for <=, + for -, min for max
	costToken    = 2 // another operator, a neighbouring number
	costName     = 3 // another variable or constant, another order
	costShape    = 4 // a term more or less
	costMove     = 5
	costContrive = 6 // arithmetic that makes up for something else
	costDelete   = 7
	costGiveUp   = 8 // a fixed result
)
