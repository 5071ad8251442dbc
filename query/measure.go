package query

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"srmlab/cube"
	"srmlab/cube/value"
)

// Measure is what a pivot shows of the cells that it merges: one of those below,
// pass@K, the name of an outcome, or the name of a cube.Reading.
type Measure string

// The measures that need nothing but a matrix.
const (
	// Outputs is the cells' output if they all agree, and otherwise says that they differ.
	Outputs Measure = "output"
	// PassRate is the share of judged cells that meet the oracle on every row.
	PassRate Measure = "pass-rate"
	// ClusterCount is the number of distinct behaviours over the cells' tests.
	ClusterCount Measure = "clusters"
	SystemCount  Measure = "systems"
	// Outcomes counts rows by their outcome. Its number is of those that gave no value.
	Outcomes Measure = "outcomes"
	// Flaky counts the cells that vary over repetitions.
	Flaky Measure = "flaky"
)

var outcomes = []value.Outcome{value.Returned, value.Exception, value.Timeout, value.Crash, value.CompileError, value.Skipped, value.Missing}

// Measures lists those that every cube has.
func Measures() []Measure {
	return append([]Measure{PassRate, "pass@1", Outputs, ClusterCount, SystemCount, Outcomes, Flaky, cube.Time, cube.Memory}, OutcomeMeasures()...)
}

// OutcomeMeasures lists those that count the rows with one outcome.
func OutcomeMeasures() (all []Measure) {
	for _, o := range outcomes {
		all = append(all, Measure(o))
	}
	return all
}

// K returns the k of pass@k, or else 0.
func (m Measure) K() int {
	text, is := strings.CutPrefix(string(m), "pass@")
	if k, err := strconv.Atoi(text); is && err == nil && k > 0 {
		return k
	}
	return 0
}

// IsReading reports whether the measure is read from the cube's readings.
func (m Measure) IsReading() bool {
	return m == cube.Time || m == cube.Memory || m.K() == 0 && !slices.Contains(Measures(), m)
}

// Aggregate says how readings are merged.
type Aggregate string

// Aggregates lists them, the default first.
func Aggregates() []Aggregate { return []Aggregate{"mean", "sum", "min", "max"} }

// Group is the cells that meet at one place in a pivot. A cell is one test on one system in one repetition.
type Group struct {
	// Cells counts those of systems that have observations.
	Cells, Judged, Passed int
	// Number is the measure, or NaN where it is undefined or no number. Text spells it.
	Number float64
	Text   string
	// Over counts what Number was taken over: abstractions for pass@k, and otherwise readings.
	Over int
	// Mixed is set where the cells' outputs or texts differ, and Text only counts them.
	Mixed bool

	gauge gauge
}

// part is one system's cells in a group, with their verdict.
type part struct {
	m       *Matrix
	system  int
	tests   []int
	verdict Verdict
}

// gauge takes one measure of a group. It gets the parts of one matrix together.
type gauge interface {
	add(part)
	finish(*Group)
}

func (v View) gauge() func() gauge {
	switch m := v.Measure; {
	case m == Outputs:
		return func() gauge { return &outputGauge{} }
	case m == ClusterCount:
		return func() gauge { return &clusterGauge{} }
	case m == SystemCount:
		return func() gauge { return &systemGauge{} }
	case m == Flaky:
		return func() gauge { return new(flakyGauge) }
	case m.K() > 0:
		return func() gauge {
			return &passGauge{k: m.K(), alone: v.Uses(ByAbstraction) && len(v.Where[ByAbstraction]) < 2 && !v.Totals}
		}
	case m == Outcomes || slices.Contains(outcomes, value.Outcome(m)):
		return func() gauge { return &outcomeGauge{only: slices.Index(outcomes, value.Outcome(m))} }
	case m.IsReading():
		return func() gauge { return &readingGauge{aggregate: v.Aggregate} }
	}
	return func() gauge { return rateGauge{} }
}

func (g *Group) count(n int) { g.Number, g.Text = float64(n), strconv.Itoa(n) }

type rateGauge struct{}

func (rateGauge) add(part) {}

func (rateGauge) finish(g *Group) {
	if g.Text = string(Unjudged); g.Judged > 0 {
		g.Number, g.Text = float64(g.Passed)/float64(g.Judged), fmt.Sprintf("%d/%d", g.Passed, g.Judged)
	}
}

// few is a set that is cheap while it has one member, as most groups do.
type few struct {
	first string
	any   bool
	rest  map[string]bool
}

func (s *few) add(key []byte) (added bool) {
	switch {
	case !s.any:
		s.first, s.any = string(key), true
	case s.first == string(key) || s.rest[string(key)]:
		return false
	case s.rest == nil:
		s.rest = map[string]bool{string(key): true}
	default:
		s.rest[string(key)] = true
	}
	return true
}

// outputGauge tells results apart by class within a matrix, and by key between matrices.
type outputGauge struct {
	in       *Matrix
	here     few
	anywhere few
	distinct int
	text     string
}

func (g *outputGauge) add(p part) {
	if p.m.ClusterOf(p.system) == 0 {
		return
	}
	if g.in != p.m {
		g.in, g.here = p.m, few{}
	}
	var buffer [64]byte
	for _, test := range p.tests {
		from, to := p.m.RowsOf(test)
		cells := p.m.column(p.system)[from:to]
		if !g.here.add(p.m.behaviour(buffer[:0], cells)) {
			continue
		}
		var keys, texts []string
		for i, cell := range cells {
			keys = append(keys, p.m.Rule.Key(p.m.outputs[p.m.classes[cell]]))
			if o := p.m.outputs[cell]; g.distinct == 0 && (o.Text != value.Instance && !p.m.Rows[from+i].Ignored || i == len(cells)-1 && texts == nil) {
				texts = append(texts, o.String())
			}
		}
		if g.anywhere.add([]byte(strings.Join(keys, "\x00"))) {
			g.distinct, g.text = g.distinct+1, strings.Join(texts, "; ")
		}
	}
}

func (g *outputGauge) finish(into *Group) {
	switch into.Text, into.Mixed = g.text, g.distinct > 1; {
	case g.distinct == 0:
		into.Text = string(value.Missing)
	case into.Mixed:
		into.Text = fmt.Sprintf("%d differ", g.distinct)
	}
}

// clusterGauge never joins the behaviours of two abstractions.
type clusterGauge struct {
	abstraction cube.ID
	first       *Matrix
	seen        few
	n           int
}

func (g *clusterGauge) add(p part) {
	if p.m.ClusterOf(p.system) == 0 {
		return
	}
	if g.abstraction != p.m.ID {
		g.abstraction, g.first, g.seen = p.m.ID, p.m, few{}
	}
	key := make([]byte, 0, 512)
	for _, test := range p.tests {
		from, to := p.m.RowsOf(test)
		key = p.m.behaviourIn(g.first, key, p.m.column(p.system)[from:to])
	}
	if g.seen.add(key) {
		g.n++
	}
}

func (g *clusterGauge) finish(into *Group) { into.count(g.n) }

// behaviourIn is behaviour, spelled in the classes of the same abstraction's matrix in another environment.
func (m *Matrix) behaviourIn(other *Matrix, key []byte, cells []int32) []byte {
	if m.Environment == other.Environment {
		return m.behaviour(key, cells)
	}
	for _, cell := range cells {
		text := m.Rule.Key(m.outputs[m.classes[cell]])
		if class, known := other.keys[text]; known {
			key = other.behaviour(key, []int32{class})
		} else {
			key = append(append(key, text...), 0)
		}
	}
	return key
}

type systemGauge struct {
	abstraction cube.ID
	seen        map[cube.ID]bool
	n           int
}

func (g *systemGauge) add(p part) {
	if g.abstraction != p.m.ID {
		g.abstraction, g.seen = p.m.ID, map[cube.ID]bool{}
	}
	if id := p.m.Systems[p.system].ID; !g.seen[id] {
		g.seen[id], g.n = true, g.n+1
	}
}

func (g *systemGauge) finish(into *Group) { into.count(g.n) }

type flakyGauge int

func (g *flakyGauge) add(p part) {
	for i := 0; i < len(p.tests) && p.m.Flaky(p.system); i++ {
		row, to := p.m.RowsOf(p.tests[i])
		for row < to && !p.m.Varies(row, p.system) {
			row++
		}
		if row < to {
			*g++
		}
	}
}

func (g *flakyGauge) finish(into *Group) { into.count(int(*g)) }

// passGauge averages over matrices, so that each repetition and environment is an estimate of its own.
type passGauge struct {
	k int
	// alone is set where each group is of one abstraction, and need not say so.
	alone   bool
	in      *Matrix
	tallies []map[Verdict]int
	names   []string
}

func (g *passGauge) add(p part) {
	verdict, sampled := p.m.asSample(p.system, p.verdict)
	if !sampled {
		return
	}
	if g.in != p.m {
		g.in, g.tallies, g.names = p.m, append(g.tallies, map[Verdict]int{}), append(g.names, p.m.Name)
	}
	g.tallies[len(g.tallies)-1][verdict]++
}

func (g *passGauge) finish(into *Group) {
	sum := 0.0
	for from, to := 0, 0; from < len(g.names); from = to {
		for to < len(g.names) && g.names[to] == g.names[from] {
			to++
		}
		if e := average(g.tallies[from:to], g.k); e.Abstractions > 0 {
			sum, into.Over = sum+e.Value, into.Over+1
		}
	}
	if into.Text = "undefined"; into.Over > 0 {
		into.Number = sum / float64(into.Over)
		if into.Text = fmt.Sprintf("%.4f", into.Number); !g.alone {
			into.Text += fmt.Sprintf(" (%d)", into.Over)
		}
	}
}

type outcomeGauge struct {
	only   int // an index into outcomes, or -1
	counts [7]int
}

func (g *outcomeGauge) add(p part) {
	column := p.m.column(p.system)
	for _, test := range p.tests {
		for row, to := p.m.RowsOf(test); row < to; row++ {
			if !p.m.Rows[row].Ignored {
				g.counts[slices.Index(outcomes, p.m.outputs[column[row]].Outcome)]++
			}
		}
	}
}

func (g *outcomeGauge) finish(into *Group) {
	if g.only >= 0 {
		into.count(g.counts[g.only])
		return
	}
	var parts []string
	into.Number = float64(-g.counts[0])
	for i, n := range g.counts {
		if into.Number += float64(n); n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", outcomes[i]))
		}
	}
	into.Text = strings.Join(parts, ", ")
}

// readingGauge merges numbers by its aggregate. One text among them makes them all text.
type readingGauge struct {
	aggregate    Aggregate
	n            int
	sum, lo, hi  float64
	text         string
	texts        few
	distinct     int
	isNotNumeric bool
}

func (*readingGauge) add(part) {}

func (g *readingGauge) read(r cube.Reading) {
	if g.n++; g.n == 1 {
		g.lo, g.hi, g.text = r.Number, r.Number, r.Text
	}
	g.sum, g.lo, g.hi = g.sum+r.Number, min(g.lo, r.Number), max(g.hi, r.Number)
	g.isNotNumeric = g.isNotNumeric || math.IsNaN(r.Number) && !strings.EqualFold(r.Text, "NaN")
	if r.Text != "" && g.texts.add([]byte(r.Text)) {
		g.distinct++
	}
}

func (g *readingGauge) finish(into *Group) {
	switch into.Over = g.n; {
	case g.n == 0:
	case g.isNotNumeric && g.distinct > 1:
		into.Text, into.Mixed = fmt.Sprintf("%d differ", g.distinct), true
	case g.isNotNumeric:
		into.Text = g.text
	default:
		into.Number = map[Aggregate]float64{"mean": g.sum / float64(g.n), "sum": g.sum, "min": g.lo, "max": g.hi}[cmp.Or(g.aggregate, "mean")]
		into.Text = Figure(into.Number)
	}
}

// Figure spells a number for people: a whole one as it is, and any other to about four digits.
func Figure(n float64) string {
	switch size := math.Abs(n); {
	case size < 1e15 && (n == math.Trunc(n) || size >= 1000):
		return strconv.FormatFloat(n, 'f', 0, 64)
	case size >= 1e-3 && size < 1000:
		return strconv.FormatFloat(n, 'f', min(4, 3-int(math.Floor(math.Log10(size)))), 64)
	}
	return strconv.FormatFloat(n, 'g', 3, 64)
}
