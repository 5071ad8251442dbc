package query

import (
	"slices"

	"srmlab/cube"
	"srmlab/cube/value"
)

// Subject says what differs between two columns or two runs.
type Subject string

// The subjects. A system or an abstraction is on one side only; a test is so too, or has other calls.
const (
	OfAbstraction Subject = "abstraction"
	OfTest        Subject = "test"
	OfSystem      Subject = "system"
	OfSource      Subject = "source"
	OfExpectation Subject = "expectation"
	// OfCoverage is a system whose cells did not all run on both sides.
	OfCoverage Subject = "cells run"
	OfVerdict  Subject = "verdict"
	OfOutput   Subject = "output"
)

// Finding is one thing that differs between two matrices.
type Finding struct {
	Subject Subject
	// Rows and Systems are its indexes in each matrix, or -1. A test is given by its first row.
	Rows, Systems [2]int
	// Alone counts, for OfCoverage, the cells that ran on that side only.
	Alone [2]int
}

// Agreement counts how far two runs agree. A cell is one row of one system.
type Agreement struct {
	// Compared are the cells that ran on both sides, and Differing those of them with another output.
	Compared, Differing int
	// Verdicts counts the systems with another verdict, and Mismatches all other findings.
	Verdicts, Mismatches int
}

// Add counts another part in.
func (a *Agreement) Add(b Agreement) {
	*a = Agreement{a.Compared + b.Compared, a.Differing + b.Differing, a.Verdicts + b.Verdicts, a.Mismatches + b.Mismatches}
}

var nowhere = [2]int{-1, -1}

type replication struct {
	Agreement
	sides   [2]*Matrix
	oracles [2]*Oracle
	each    func(Finding)
}

func (r *replication) found(f Finding) {
	switch f.Subject {
	case OfOutput:
		r.Differing++
	case OfVerdict:
		r.Verdicts++
	default:
		r.Mismatches++
	}
	r.each(f)
}

// Replicate compares two matrices of one abstraction, of which one may be nil, under
// the first one's equality. It pairs tests and systems by name, and rows by number.
func Replicate(a, b *Matrix, oracle string, each func(Finding)) Agreement {
	r := &replication{sides: [2]*Matrix{a, b}, each: each}
	if a == nil || b == nil {
		r.found(Finding{Subject: OfAbstraction, Rows: nowhere, Systems: nowhere})
		return r.Agreement
	}
	r.oracles = [2]*Oracle{a.Oracle(oracle), b.Oracle(oracle)}
	rows, alike := r.pairRows(), outputsAlike(a, b)
	for _, systems := range PairByName(a.Systems, b.Systems, func(s cube.System) string { return s.Name }) {
		r.compareSystem(systems, rows, alike)
	}
	return r.Agreement
}

// PairByName returns the indexes of things of the same name, with -1 for a side that lacks one.
func PairByName[T any](a, b []T, name func(T) string) (pairs [][2]int) {
	places := make(map[string]int, len(b))
	for j, thing := range b {
		places[name(thing)] = j + 1
	}
	for i, thing := range a {
		pairs = append(pairs, [2]int{i, places[name(thing)] - 1})
		delete(places, name(thing))
	}
	for j, thing := range b {
		if places[name(thing)] > 0 {
			pairs = append(pairs, [2]int{-1, j})
		}
	}
	return pairs
}

func (r *replication) pairRows() (rows [][2]int) {
	a, b := r.sides[0], r.sides[1]
	for _, tests := range PairByName(a.Tests, b.Tests, func(t cube.Test) string { return t.Name }) {
		first, sizes := nowhere, [2]int{}
		for side, test := range tests {
			if test >= 0 && len(r.sides[side].Tests[test].Calls) > 0 {
				first[side], sizes[side] = r.sides[side].firstRow[test], len(r.sides[side].Tests[test].Calls)
			}
		}
		if first != nowhere && (slices.Contains(first[:], -1) || a.Tests[tests[0]].Digest != b.Tests[tests[1]].Digest) {
			r.found(Finding{Subject: OfTest, Rows: first, Systems: nowhere})
		}
		for n := range min(sizes[0], sizes[1]) {
			pair := [2]int{first[0] + n, first[1] + n}
			if a.Rows[pair[0]].Ignored || b.Rows[pair[1]].Ignored {
				continue
			}
			rows = append(rows, pair)
			x, y := a.OutputOf(Column{Oracle: r.oracles[0]}, pair[0]), b.OutputOf(Column{Oracle: r.oracles[1]}, pair[1])
			if !a.Rule.Alike(x, y) || x.Comparator != y.Comparator {
				r.found(Finding{Subject: OfExpectation, Rows: pair, Systems: nowhere})
			}
		}
	}
	return rows
}

func (r *replication) compareSystem(systems [2]int, rows [][2]int, alike func(x, y int32) bool) {
	// A system that has run nowhere on a side is not on that side.
	present := systems
	for side, system := range systems {
		if system >= 0 && r.sides[side].ClusterOf(system) == 0 {
			present[side] = -1
		}
	}
	if slices.Contains(present[:], -1) {
		if present != nowhere {
			r.found(Finding{Subject: OfSystem, Rows: nowhere, Systems: present})
		}
		return
	}
	a, b := r.sides[0], r.sides[1]
	if x, y := a.Systems[systems[0]].Digest, b.Systems[systems[1]].Digest; x != y && x != "" && y != "" {
		r.found(Finding{Subject: OfSource, Rows: nowhere, Systems: systems})
	}
	if a.Score(r.oracles[0], systems[0]).Verdict != b.Score(r.oracles[1], systems[1]).Verdict {
		r.found(Finding{Subject: OfVerdict, Rows: nowhere, Systems: systems})
	}
	var alone [2]int
	left, right := a.column(systems[0]), b.column(systems[1])
	for _, pair := range rows {
		switch x, y := left[pair[0]], right[pair[1]]; {
		case x > skipped && y > skipped:
			if r.Compared++; !alike(x, y) {
				r.found(Finding{Subject: OfOutput, Rows: pair, Systems: systems})
			}
		case x > skipped:
			alone[0]++
		case y > skipped:
			alone[1]++
		}
	}
	if alone != [2]int{} {
		r.found(Finding{Subject: OfCoverage, Rows: nowhere, Systems: systems, Alone: alone})
	}
}

// outputsAlike returns the equality between the outputs of two matrices, by their
// indexes. Only distinct pairs of distinct texts reach the rule.
func outputsAlike(a, b *Matrix) func(x, y int32) bool {
	texts := make(map[value.Output]int32, len(b.outputs))
	for i, o := range b.outputs {
		texts[o] = int32(i)
	}
	twins, known := make([]int32, len(a.outputs)), map[[2]int32]bool{}
	for i, o := range a.outputs {
		twins[i] = texts[o]
	}
	return func(x, y int32) bool {
		if twins[x] == y {
			return true
		}
		alike, asked := known[[2]int32{x, y}]
		if !asked {
			alike = a.Rule.Alike(a.outputs[x], b.outputs[y])
			known[[2]int32{x, y}] = alike
		}
		return alike
	}
}
