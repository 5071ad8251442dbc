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
		return func() gauge { return flakyGauge{} }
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

// flakyGauge counts a test on a system once, in however many repetitions it meets them.
type flakyGauge map[cube.Cell]bool

func (g flakyGauge) add(p part) {
	for i := 0; i < len(p.tests) && p.m.Flaky(p.system); i++ {
		row, to := p.m.RowsOf(p.tests[i])
		for row < to && !p.m.Varies(row, p.system) {
			row++
		}
		if cell := p.m.Cell(p.tests[i], p.system); row < to {
			cell.Repetition = 0
			g[cell] = true
		}
	}
}

func (g flakyGauge) finish(into *Group) { into.count(len(g)) }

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
	for i := range g.counts {
		// Values come last, where a narrow column cuts them first.
		at := (i + 1) % len(g.counts)
		if into.Number += float64(g.counts[at]); g.counts[at] > 0 {
			parts = append(parts, fmt.Sprint(g.counts[at], " ", outcomes[at]))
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
