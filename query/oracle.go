package query

import (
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
)

// Oracle is a column of expected outputs in one matrix.
type Oracle struct {
	Name string
	// Expected is nil for the rows on which the oracle expects nothing.
	Expected []*value.Output
	// Cells counts the rows on which it expects something.
	Cells int

	class []int32
	// verdicts remembers what comparators said, by row and output, and scores
	// each repetition's scores, since a screen asks again for every frame.
	verdicts, scores sync.Map
}

func (m *Matrix) readOracles(names []string, cells []cube.Expectation, tests map[cube.ID]int) {
	for _, name := range names {
		m.Oracles = append(m.Oracles, &Oracle{Name: name, Expected: make([]*value.Output, len(m.Rows)), class: make([]int32, len(m.Rows))})
	}
	reference := slices.IndexFunc(m.Systems, func(s cube.System) bool { return s.Origin == cube.Reference })
	for _, e := range cells {
		test, ok := tests[e.Test]
		if !ok {
			continue
		}
		o, row, expected := m.Oracle(e.Oracle), m.firstRow[test]+e.Row-1, *e.Output
		if expected.Outcome == value.AsReference {
			expected.Outcome = value.Missing
			if reference >= 0 {
				expected = m.Output(row, reference)
			}
			// Where the reference fails there is no expectation.
			if expected.Outcome != value.Returned && expected.Observed() {
				continue
			}
		}
		expected.Comparator = ""
		o.class[row] = m.outputs.class[m.outputs.intern(expected)]
		expected.Comparator = e.Output.Comparator
		o.Expected[row] = &expected
		o.Cells++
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
	expected := o.Expected[row]
	switch class := m.class(row, system); {
	case expected == nil:
		return Unjudged
	case class <= skipped || o.class[row] == missing:
		return Incomplete
	case expected.Comparator != "":
		return o.compare(row, m.column(system)[row], m.Output(row, system))
	case class == o.class[row], expected.Outcome == value.Exception && expected.Accepts(m.Output(row, system)):
		return Pass
	}
	return Fail
}

func (o *Oracle) compare(row int, index int32, got value.Output) Verdict {
	key := int64(row)<<32 | int64(index)
	verdict, known := o.verdicts.Load(key)
	if !known {
		if verdict = Fail; o.Expected[row].Accepts(got) {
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
func (m *Matrix) Score(o *Oracle, system int) Score { return m.scores(o)[system] }

func (m *Matrix) scores(o *Oracle) []Score {
	if known, ok := o.scores.Load(m.Repetition); ok {
		return known.([]Score)
	}
	scores := make([]Score, len(m.Systems))
	for system := range scores {
		scores[system] = m.score(o, system, 0, len(m.Rows))
	}
	o.scores.Store(m.Repetition, scores)
	return scores
}

func (m *Matrix) score(o *Oracle, system, from, to int) Score {
	s := Score{Verdict: Unjudged}
	for row := from; row < to; row++ {
		verdict := m.Check(o, row, system)
		if verdict == Unjudged {
			continue
		}
		if s.Expected++; verdict == Pass {
			s.Matches++
		}
		if s.Verdict == Unjudged || verdict == Fail || verdict == Incomplete && s.Verdict == Pass {
			s.Verdict = verdict
		}
	}
	return s
}

// Tally counts the verdicts of the systems that have observations, except a reference.
func (m *Matrix) Tally(o *Oracle) map[Verdict]int {
	tally := map[Verdict]int{}
	for system, score := range m.scores(o) {
		if m.ClusterOf(system) > 0 && m.Systems[system].Origin != cube.Reference {
			tally[score.Verdict]++
		}
	}
	return tally
}

// Answer returns what a system did on a row as an expectation, or nil if that
// is nothing to expect: a timeout, a crash, a missing cell or a new instance.
func (m *Matrix) Answer(row, system int) *value.Output {
	o := m.Output(row, system)
	if o.Outcome != value.Exception && (o.Outcome != value.Returned || o.Text == value.Instance) {
		return nil
	}
	return &o
}

// Majority returns the commonest answer on a row, or nil where there is none or a tie.
func (m *Matrix) Majority(row int) (winner *value.Output) {
	votes := map[int32]int{}
	for _, c := range m.Clusters {
		votes[m.class(row, c.Systems[0])] += len(c.Systems)
	}
	best, bestClass := 0, missing
	for _, c := range m.Clusters {
		answer, class := m.Answer(row, c.Systems[0]), m.class(row, c.Systems[0])
		switch {
		case answer == nil || class == bestClass:
		case votes[class] > best:
			winner, best, bestClass = answer, votes[class], class
		case votes[class] == best:
			winner = nil
		}
	}
	return winner
}
