package query

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// Cluster is a set of systems that behave alike on every row.
type Cluster struct {
	Number  int // from 1
	Systems []int
}

// cluster groups the systems that have any observation.
func (m *Matrix) cluster() (clusters []Cluster, clusterOf []int) {
	return m.group(func(key []byte, system int) []byte {
		if column := m.column(system); slices.ContainsFunc(column, func(cell int32) bool { return m.outputs[cell].Observed() }) {
			return m.behaviour(key, column)
		}
		return key
	})
}

// group joins the systems for which appendKey gives the same bytes, if any. The largest group
// comes first; ties go by the first name, so that the numbers do not depend on
// the order in which the systems were added.
func (m *Matrix) group(appendKey func(key []byte, system int) []byte) (clusters []Cluster, clusterOf []int) {
	type group struct {
		systems []int
		first   string
	}
	var groups []*group
	byKey := map[string]*group{}
	var key []byte
	for system := range m.Systems {
		if key = appendKey(key[:0], system); len(key) == 0 {
			continue
		}
		g, name := byKey[string(key)], m.Systems[system].Name
		if g == nil {
			g = &group{first: name}
			groups, byKey[string(key)] = append(groups, g), g
		}
		g.systems, g.first = append(g.systems, system), min(g.first, name)
	}
	slices.SortFunc(groups, func(a, b *group) int {
		return cmp.Or(cmp.Compare(len(b.systems), len(a.systems)), cmp.Compare(a.first, b.first))
	})
	clusters, clusterOf = make([]Cluster, len(groups)), make([]int, len(m.Systems))
	for i, g := range groups {
		clusters[i] = Cluster{Number: i + 1, Systems: g.systems}
		for _, system := range g.systems {
			clusterOf[system] = i + 1
		}
	}
	return clusters, clusterOf
}

// behaviour appends bytes that are equal for cells that behave alike.
func (m *Matrix) behaviour(key []byte, cells []int32) []byte {
	for _, cell := range cells {
		key = binary.LittleEndian.AppendUint32(key, uint32(m.classes[cell]))
	}
	return key
}

// ClusterOf returns the number of a system's cluster, or 0 if it has no observation.
func (m *Matrix) ClusterOf(system int) int { return m.clusterOf[system] }

// Observed counts the systems that are in a cluster.
func (m *Matrix) Observed() (n int) {
	for _, c := range m.Clusters {
		n += len(c.Systems)
	}
	return n
}

// Population counts the systems that have run, or if they are more, those that have a source to run.
func (m *Matrix) Population() int {
	runnable := 0
	for _, system := range m.Systems {
		if system.Digest != "" {
			runnable++
		}
	}
	return max(m.Observed(), runnable)
}

// Telling returns the rows that tell clusters apart.
func (m *Matrix) Telling() []int { return m.telling }

func (m *Matrix) tellApart(clusters []Cluster) (rows []int) {
	representatives := make([]int, len(clusters))
	for i, c := range clusters {
		representatives[i] = c.Systems[0]
	}
	for row := range m.Rows {
		if m.Differs(row, representatives) {
			rows = append(rows, row)
		}
	}
	return rows
}

// Disagreement is the chance that two different systems, drawn at random, are
// in different clusters.
func (m *Matrix) Disagreement() float64 {
	n, alike := m.Observed(), 0
	if n < 2 {
		return 0
	}
	for _, c := range m.Clusters {
		alike += len(c.Systems) * (len(c.Systems) - 1)
	}
	return 1 - float64(alike)/float64(n*(n-1))
}
