package query

import (
	"cmp"
	"slices"
	"sync"

	"srmlab/cube"
	"srmlab/cube/value"
)

// Verdict is how a system fares against an oracle.
type Verdict string

// The verdicts.
const (
	Pass       Verdict = "pass"
	Fail       Verdict = "fail"       // an expected cell differs
	Incomplete Verdict = "incomplete" // none differs, but one is missing or skipped
	Unjudged   Verdict = "unjudged"   // the oracle expects nothing
	// Mixed is for a cluster whose systems' verdicts differ, as they may under a tolerance or a comparator.
	Mixed Verdict = "mixed"
)

// Oracle is a column of expected outputs in one matrix.
type Oracle struct {
	Name string
	// Expected is nil for the rows on which the oracle expects nothing.
	Expected []*value.Output
	// Stored has each row's cell as the cube holds it, with its provenance, or nil.
	Stored []*cube.Expectation
	// Cells counts the rows on which it expects something.
	Cells int

	// class is that of each expected output, or byAsking.
	class []int32
	// bySystem is set where two systems of one cluster may get different verdicts.
	bySystem bool
	// verdicts remembers what was asked, by row and output, and the others each
	// repetition's scores and open rows, since a screen asks again and again.
	verdicts, judgements, disputes sync.Map
}

const (
	// unseen is the class of an expected value that no system gave.
	unseen int32 = -1
	// byAsking marks an expectation that the classes cannot decide.
	byAsking int32 = -2
)

// Annotated returns the matrix with oracles of the given names, and notes.
func (m *Matrix) Annotated(oracles []string, cells []cube.Expectation, notes []cube.Note) *Matrix {
	other := *m
	other.Oracles, other.expectations, other.Notes = nil, cells, notes
	for _, name := range oracles {
		other.Oracles = append(other.Oracles, &Oracle{
			Name: name, Expected: make([]*value.Output, len(m.Rows)), Stored: make([]*cube.Expectation, len(m.Rows)), class: make([]int32, len(m.Rows)),
		})
	}
	tests := make(map[cube.ID]int, len(m.Tests))
	for i, t := range m.Tests {
		tests[t.ID] = i
	}
	first, reference := m.InRepetition(1), m.Reference()
	for i, e := range cells {
		test, ok := tests[e.Test]
		if !ok || m.Rows[m.firstRow[test]+e.Row-1].Ignored {
			continue
		}
		row, expected := m.firstRow[test]+e.Row-1, *e.Output
		if other.Oracle(e.Oracle).Stored[row] = &cells[i]; expected.Outcome == value.AsReference {
			expected = value.Output{Outcome: value.Missing}
			if reference >= 0 {
				expected = first.Output(row, reference)
			}
			// Where the reference fails there is no expectation.
			if expected.Comparator = e.Output.Comparator; expected.Outcome != value.Returned && expected.Observed() {
				continue
			}
		}
		m.expect(other.Oracle(e.Oracle), row, expected)
	}
	return &other
}

func (m *Matrix) reannotated() *Matrix {
	names := make([]string, len(m.Oracles))
	for i, o := range m.Oracles {
		names[i] = o.Name
	}
	return m.Annotated(names, m.expectations, m.Notes)
}

func (m *Matrix) expect(o *Oracle, row int, expected value.Output) {
	o.Expected[row] = &expected
	o.Cells++
	switch {
	case !expected.Observed():
		o.class[row] = missing
	case expected.Comparator != "" || m.Rule.Tolerance > 0:
		o.class[row], o.bySystem = byAsking, true
	case expected.Outcome != value.Returned:
		o.class[row] = byAsking
	default:
		o.class[row] = cmp.Or(m.keys[m.Rule.Key(expected)], unseen)
	}
}

// Oracle returns the oracle of that name, or nil.
func (m *Matrix) Oracle(name string) *Oracle {
	if i := slices.IndexFunc(m.Oracles, func(o *Oracle) bool { return o.Name == name }); i >= 0 {
		return m.Oracles[i]
	}
	return nil
}

// Check judges one cell.
func (m *Matrix) Check(o *Oracle, row, system int) Verdict {
	return m.check(o, row, m.column(system)[row])
}

// CheckTest judges all rows of one test.
func (m *Matrix) CheckTest(o *Oracle, test, system int) Verdict {
	from, to := m.RowsOf(test)
	return m.score(o, system, from, to).Verdict
}

func (m *Matrix) check(o *Oracle, row int, cell int32) Verdict {
	switch class := m.classes[cell]; {
	case o.Expected[row] == nil:
		return Unjudged
	case class <= skipped || o.class[row] == missing:
		return Incomplete
	case class == o.class[row]:
		return Pass
	case o.class[row] != byAsking:
		return Fail
	}
	key := int64(row)<<32 | int64(cell)
	verdict, known := o.verdicts.Load(key)
	if !known {
		if verdict = Fail; m.Rule.Accepts(*o.Expected[row], m.outputs[cell]) {
			verdict = Pass
		}
		o.verdicts.Store(key, verdict)
	}
	return verdict.(Verdict)
}

// Score is a system's verdict with the number of expected cells that it matches.
type Score struct {
	Verdict           Verdict
	Matches, Expected int
}

// Score judges a system on every row.
func (m *Matrix) Score(o *Oracle, system int) Score { return m.judge(o).scores[system] }

// ScoreOf judges systems of one cluster together. Where their verdicts differ, the matches are the first one's.
func (m *Matrix) ScoreOf(o *Oracle, systems []int) Score {
	j := m.judge(o)
	score := j.scores[systems[0]]
	if j.mixed[m.ClusterOf(systems[0])] && slices.ContainsFunc(systems, func(system int) bool { return j.scores[system].Verdict != score.Verdict }) {
		score.Verdict = Mixed
	}
	return score
}

// Tally counts the verdicts of the systems that have observations, except a reference. It must not be changed.
func (m *Matrix) Tally(o *Oracle) map[Verdict]int { return m.judge(o).tally }

type judgement struct {
	scores []Score
	tally  map[Verdict]int
	mixed  []bool // by the number of a cluster
}

func (m *Matrix) judge(o *Oracle) *judgement {
	if known, ok := o.judgements.Load(m.Repetition); ok {
		return known.(*judgement)
	}
	j := &judgement{scores: make([]Score, len(m.Systems)), tally: map[Verdict]int{}, mixed: make([]bool, len(m.Clusters)+1)}
	for system := range j.scores {
		number := m.ClusterOf(system)
		if number > 0 && !o.bySystem && m.Clusters[number-1].Systems[0] < system {
			j.scores[system] = j.scores[m.Clusters[number-1].Systems[0]]
		} else {
			j.scores[system] = m.score(o, system, 0, len(m.Rows))
		}
		if number > 0 && j.scores[system].Verdict != j.scores[m.Clusters[number-1].Systems[0]].Verdict {
			j.mixed[number] = true
		}
		if number > 0 && m.Systems[system].Origin != cube.Reference {
			j.tally[j.scores[system].Verdict]++
		}
	}
	o.judgements.Store(m.Repetition, j)
	return j
}

func (m *Matrix) score(o *Oracle, system, from, to int) Score {
	s, column := Score{Verdict: Unjudged}, m.column(system)
	for row := from; row < to; row++ {
		if o.Expected[row] == nil {
			continue
		}
		verdict := m.check(o, row, column[row])
		if s.Expected++; verdict == Pass {
			s.Matches++
		}
		s.Verdict = s.Verdict.and(verdict)
	}
	return s
}

// and is the verdict on two parts together.
func (v Verdict) and(other Verdict) Verdict {
	if v == Unjudged || other == Fail || other == Incomplete && v == Pass {
		return other
	}
	return v
}

// Answer returns what a system did on a row as an expectation, or nil if that
// is nothing to expect: a timeout, a crash, a missing cell or a new instance.
func (m *Matrix) Answer(row, system int) *value.Output {
	o := m.Output(row, system)
	if !o.Finished() || o.Outcome == value.Returned && o.Text == value.Instance {
		return nil
	}
	return &o
}
