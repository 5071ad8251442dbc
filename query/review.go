package query

import (
	"cmp"
	"math"
	"slices"
)

// Dispute is a row without an expectation on which systems disagree.
type Dispute struct {
	Matrix *Matrix
	Row    int
	// Information is how well the row splits the systems that have not failed yet: their
	// number times the entropy of their answers, in bits. At zero, they all agree on it.
	Information float64

	// overall is the same over all systems.
	overall float64
}

// Disputes returns the open rows of matrices under an oracle, the most informative first.
// It remembers each matrix's, so that after an edit only that one is counted again.
func Disputes(matrices []*Matrix, oracle string) (all []Dispute) {
	for _, m := range matrices {
		all = append(all, m.disputes(m.Oracle(oracle))...)
	}
	slices.SortFunc(all, func(a, b Dispute) int {
		return cmp.Or(cmp.Compare(b.Information, a.Information), cmp.Compare(b.overall, a.overall), cmp.Compare(a.Matrix.ID, b.Matrix.ID), a.Row-b.Row)
	})
	return all
}

func (m *Matrix) disputes(o *Oracle) (open []Dispute) {
	if known, ok := o.disputes.Load(m.Repetition); ok {
		return known.([]Dispute)
	}
	samples, standing := m.Electorate(nil), m.undecided(o)
	all, undecided := m.Poll(samples), m.Poll(standing)
	for _, row := range m.Telling() {
		if o.Expected[row] != nil {
			continue
		}
		d := Dispute{Matrix: m, Row: row, overall: all.Ballot(row).information()}
		if d.Information = d.overall; d.overall == 0 {
			continue
		}
		if len(standing) < len(samples) {
			d.Information = undecided.Ballot(row).information()
		}
		open = append(open, d)
	}
	o.disputes.Store(m.Repetition, open)
	return open
}

// undecided returns the systems that a further expectation could still make fail.
func (m *Matrix) undecided(o *Oracle) []int {
	return m.samplesWhere(func(system int) bool { return m.Score(o, system).Verdict != Fail })
}

// Split returns the sizes of the groups that the row tells apart. Timeouts and crashes are one, since any answer fails them.
func (b Ballot) Split() (sizes []int) {
	for _, c := range b.Candidates {
		sizes = append(sizes, c.Votes)
	}
	if b.Failed > 0 {
		sizes = append(sizes, b.Failed)
	}
	return sizes
}

func (b Ballot) information() (bits float64) {
	for _, n := range b.Split() {
		bits += float64(n) * math.Log2(float64(b.Voters+b.Failed)/float64(n))
	}
	return bits
}

// Question is a disputed row with all that a person needs to settle it.
type Question struct {
	Dispute
	Answers []Proposal
	// All counts every system but a reference, and Undecided those that have not failed.
	All, Undecided Ballot
}

// Proposal is a candidate with those who back it.
type Proposal struct {
	Candidate
	// Undecided counts the voters for it that have not failed.
	Undecided int
	Clusters  []int
	// Reference is set if the reference system gave it.
	Reference bool
}

// Question lists the answers to a dispute, those of the most undecided systems first.
func (d Dispute) Question(oracle string) Question {
	m := d.Matrix
	q := Question{Dispute: d, All: m.Poll(m.Electorate(nil)).Ballot(d.Row), Undecided: m.Poll(m.undecided(m.Oracle(oracle))).Ballot(d.Row)}
	places := map[int32]int{}
	for i, c := range q.All.Candidates {
		q.Answers, places[c.class] = append(q.Answers, Proposal{Candidate: c}), i
	}
	for _, c := range q.Undecided.Candidates {
		p := &q.Answers[places[c.class]]
		p.Undecided, p.System = c.Votes, c.System
	}
	if reference := m.Reference(); reference >= 0 {
		o, class := m.Output(d.Row, reference), m.class(d.Row, reference)
		if at, given := places[class]; given {
			q.Answers[at].Reference = true
		} else if o.Finished() {
			places[class] = len(q.Answers)
			q.Answers = append(q.Answers, Proposal{Candidate: Candidate{Output: m.Rule.Expectable(o), System: reference}, Reference: true})
		}
	}
	for _, c := range m.Clusters {
		if at, given := places[m.class(d.Row, c.Systems[0])]; given {
			q.Answers[at].Clusters = append(q.Answers[at].Clusters, c.Number)
		}
	}
	slices.SortStableFunc(q.Answers, func(a, b Proposal) int { return b.Undecided - a.Undecided })
	return q
}
