package query

import (
	"cmp"
	"slices"

	"srmlab/cube"
	"srmlab/cube/value"
)

// Candidate is an answer that systems gave on a row.
type Candidate struct {
	// Output is the commonest spelling among the equal ones, as an expectation.
	value.Output
	// Votes counts the voters that gave it.
	Votes int
	// System is one that gave that very output.
	System int

	class int32
}

// Ballot counts the answers on one row.
type Ballot struct {
	// Candidates are in order of their votes.
	Candidates []Candidate
	// Voters gave a value or an exception. Failed timed out or crashed, and like
	// those that did not compile or run, have no vote.
	Voters, Failed int
}

// Tied reports whether two candidates share the most votes.
func (b Ballot) Tied() bool {
	return len(b.Candidates) > 1 && b.Candidates[0].Votes == b.Candidates[1].Votes
}

// Electorate returns the systems with observations, except a reference, and with an oracle only those that pass it.
func (m *Matrix) Electorate(passing *Oracle) []int {
	return m.samplesWhere(func(system int) bool { return passing == nil || m.Score(passing, system).Verdict == Pass })
}

// samplesWhere goes cluster by cluster, so that the first system to give an answer is a typical one.
func (m *Matrix) samplesWhere(keep func(system int) bool) (systems []int) {
	for _, c := range m.Clusters {
		for _, system := range c.Systems {
			if m.Systems[system].Origin != cube.Reference && keep(system) {
				systems = append(systems, system)
			}
		}
	}
	return systems
}

// Poll counts the answers of some systems, row by row. It is for one goroutine.
type Poll struct {
	m       *Matrix
	systems []int
	// counts is by output, and places by class, from 1. Both are zero between rows.
	counts, places []int32
}

// Poll returns a poll of some systems.
func (m *Matrix) Poll(systems []int) *Poll {
	return &Poll{m: m, systems: systems, counts: make([]int32, len(m.outputs)), places: make([]int32, len(m.outputs))}
}

// Ballot counts a row. Equal answers, under the matrix's rule, count together.
func (p *Poll) Ballot(row int) (b Ballot) {
	m := p.m
	if m.Rows[row].Ignored {
		return b
	}
	type spelling struct {
		cell   int32
		system int
	}
	var spellings []spelling
	cells, rows := m.cells[m.Repetition-1], len(m.Rows)
	for _, system := range p.systems {
		cell := cells[system*rows+row]
		if p.counts[cell]++; p.counts[cell] == 1 {
			spellings = append(spellings, spelling{cell, system})
		}
	}
	// Ties go by text, so that nothing depends on the order of the systems.
	slices.SortFunc(spellings, func(x, y spelling) int {
		if order := cmp.Compare(p.counts[y.cell], p.counts[x.cell]); order != 0 {
			return order
		}
		return cmp.Compare(m.outputs[x.cell].Text, m.outputs[y.cell].Text)
	})
	for _, s := range spellings {
		n, class := int(p.counts[s.cell]), m.classes[s.cell]
		switch p.counts[s.cell] = 0; m.outputs[s.cell].Outcome {
		case value.Timeout, value.Crash:
			b.Failed += n
		case value.Returned, value.Exception:
			if p.places[class] == 0 {
				b.Candidates = append(b.Candidates, Candidate{Output: m.Rule.Expectable(m.outputs[s.cell]), System: s.system, class: class})
				p.places[class] = int32(len(b.Candidates))
			}
			b.Candidates[p.places[class]-1].Votes += n
			b.Voters += n
		}
	}
	for _, c := range b.Candidates {
		p.places[c.class] = 0
	}
	slices.SortStableFunc(b.Candidates, func(x, y Candidate) int { return y.Votes - x.Votes })
	return b
}
