package query

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Code is a system's source.
type Code struct{ Name, Language, Text string }

// Line is a line of two sources side by side, by its number in each, from 1, or 0 where one has none.
type Line struct {
	A, B    int
	Changed bool
}

// SourceLines splits a source, whatever its line ends.
func SourceLines(source string) []string {
	if source == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(strings.ReplaceAll(source, "\r\n", "\n"), "\n"), "\n")
}

// AlignSources pairs the lines of two sources.
func AlignSources(a, b string) (lines []Line) {
	x, y := SourceLines(a), SourceLines(b)
	i, j := 0, 0
	for _, h := range append(lcs.DiffLines(x, y), lcs.Diff{Start: len(x), End: len(x)}) {
		for ; i < h.Start; i, j = i+1, j+1 {
			lines = append(lines, Line{A: i + 1, B: j + 1})
		}
		for i < h.End || j < h.ReplEnd {
			line := Line{Changed: true}
			if i < h.End {
				i++
				line.A = i
			}
			if j < h.ReplEnd {
				j++
				line.B = j
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// Unify gives each changed line a place of its own, with those of the first source first.
func Unify(aligned []Line) (lines []Line) {
	var added []Line
	for _, line := range aligned {
		if !line.Changed {
			lines, added = append(append(lines, added...), line), nil
			continue
		}
		if line.A > 0 {
			lines = append(lines, Line{A: line.A, Changed: true})
		}
		if line.B > 0 {
			added = append(added, Line{B: line.B, Changed: true})
		}
	}
	return append(lines, added...)
}
