package action

import (
	"fmt"
	"slices"
	"strconv"

	"srmlab/query"
)

// RowName spells one row of one test, as a pattern of rows to ignore.
func RowName(m *query.Matrix, row query.Row) string {
	return fmt.Sprintf("%s@%d", m.Tests[row.Test].Name, row.Number)
}

// ignoredRows takes a number for that row of every test, a RowName for that row
// alone, and any other text for a pattern of calls.
func ignoredRows(m *query.Matrix, patterns []string) func(query.Row) bool {
	var matchers []func(string) bool
	for _, pattern := range patterns {
		if _, err := strconv.Atoi(pattern); err != nil {
			matchers = append(matchers, nameMatcher(pattern))
		}
	}
	return func(row query.Row) bool {
		return slices.Contains(patterns, strconv.Itoa(row.Number)) || slices.Contains(patterns, RowName(m, row)) ||
			slices.ContainsFunc(matchers, func(matches func(string) bool) bool { return matches(row.Call) })
	}
}

// RowsLike counts the rows that a pattern would have ignored.
func RowsLike(matrices []*query.Matrix, pattern string) (n int) {
	for _, m := range matrices {
		ignored := ignoredRows(m, []string{pattern})
		for _, row := range m.Rows {
			if ignored(row) {
				n++
			}
		}
	}
	return n
}
