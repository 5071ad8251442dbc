package query

import (
	"fmt"
	"strings"

	"srmlab/cube/value"
)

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

// outputGauge tells results apart by class within a matrix, and by key, which is dearer, between matrices.
type outputGauge struct {
	in   *Matrix
	here few
	// results are the distinct ones in that matrix, and anywhere those in the matrices before it.
	results  [][]int32
	anywhere few
	distinct int
	text     string
}

func (g *outputGauge) add(p part) {
	if p.m.ClusterOf(p.system) == 0 {
		return
	}
	if g.in != p.m {
		g.flush()
		g.in, g.here = p.m, few{}
	}
	var buffer [64]byte
	for _, test := range p.tests {
		from, to := p.m.RowsOf(test)
		cells := p.m.column(p.system)[from:to]
		if !g.here.add(p.m.behaviour(buffer[:0], cells)) {
			continue
		}
		if g.results = append(g.results, cells); g.distinct+len(g.results) > 1 {
			continue
		}
		var texts []string
		for i, cell := range cells {
			if o := p.m.outputs[cell]; o.Text != value.Instance && !p.m.Rows[from+i].Ignored || i == len(cells)-1 && texts == nil {
				texts = append(texts, o.String())
			}
		}
		g.text = strings.Join(texts, "; ")
	}
}

func (g *outputGauge) flush() {
	for _, cells := range g.results {
		var key []byte
		for _, cell := range cells {
			key = append(append(key, g.in.Rule.Key(g.in.outputs[g.in.classes[cell]])...), 0)
		}
		if g.anywhere.add(key) {
			g.distinct++
		}
	}
	g.results = nil
}

func (g *outputGauge) finish(into *Group) {
	if g.distinct > 0 {
		g.flush()
	}
	distinct := g.distinct + len(g.results)
	switch into.Text, into.Mixed = g.text, distinct > 1; {
	case distinct == 0:
		into.Text = string(value.Missing)
	case into.Mixed:
		into.Text = fmt.Sprintf("%d differ", distinct)
	}
}

// clusterGauge counts in each repetition and environment alone, so that a flaky
// system is not two clusters. It averages those, and sums over abstractions.
type clusterGauge struct {
	in                 *Matrix
	seen               few
	clusters, matrices int // of the current abstraction
	sum                float64
}

func (g *clusterGauge) add(p part) {
	if p.m.ClusterOf(p.system) == 0 {
		return
	}
	if g.in != p.m {
		if g.in != nil && g.in.ID != p.m.ID {
			g.sum, g.clusters, g.matrices = g.total(), 0, 0
		}
		g.in, g.seen, g.matrices = p.m, few{}, g.matrices+1
	}
	key := make([]byte, 0, 512)
	for _, test := range p.tests {
		key = p.m.behaviour(key, p.m.cellsOf(test, p.system))
	}
	if g.seen.add(key) {
		g.clusters++
	}
}

func (g *clusterGauge) total() float64 {
	return g.sum + float64(g.clusters)/float64(max(1, g.matrices))
}

func (g *clusterGauge) finish(into *Group) { into.Number, into.Text = g.total(), Figure(g.total()) }
