package query

import (
	"context"
	"math"
	"slices"
)

// MaxLeaves bounds the clusters in a tree, whose cost grows with their square.
const MaxLeaves = 2000

// Tree arranges clusters by average linkage on the rows where they differ. Each
// cluster counts once, whatever its size.
type Tree struct {
	// Leaves are the largest clusters, in the order of a dendrogram. Each branch starts with its largest.
	Leaves []Leaf
	// Rows counts those that were compared.
	Rows int
}

// Leaf is a cluster in a tree. The first joins nothing, and a sole one has no nearest.
type Leaf struct {
	Cluster int
	// Joins is the cluster that heads the branch which the one headed by this leaf
	// joins, and Height the mean number of rows on which the two branches differ.
	Joins  int
	Height float64
	// Nearest differs on the fewest rows, namely Differing. Of several, it is the largest.
	Nearest, Differing int
}

// Share turns a number of rows that differ into the share of those that are equal.
func (t Tree) Share(differing float64) float64 { return 1 - differing/float64(t.Rows) }

// Tree compares the MaxLeaves largest clusters.
func (m *Matrix) Tree(ctx context.Context) (t Tree, err error) {
	for _, row := range m.Rows {
		if !row.Ignored {
			t.Rows++
		}
	}
	distances, err := m.distances(ctx, m.Clusters[:min(len(m.Clusters), MaxLeaves)])
	if err != nil || len(distances) == 0 {
		return t, err
	}
	leaves := make([]Leaf, len(distances))
	for a, row := range distances {
		leaves[a].Cluster = a + 1
		for b, d := range row {
			if b != a && (leaves[a].Nearest == 0 || int(d) < leaves[a].Differing) {
				leaves[a].Nearest, leaves[a].Differing = b+1, int(d)
			}
		}
	}
	for _, i := range agglomerate(distances, leaves) {
		t.Leaves = append(t.Leaves, leaves[i])
	}
	return t, nil
}

// distances counts the rows on which each two clusters differ.
func (m *Matrix) distances(ctx context.Context, clusters []Cluster) ([][]float64, error) {
	columns, distances := make([][]int32, len(clusters)), make([][]float64, len(clusters))
	for a, c := range clusters {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		column := make([]int32, len(m.telling))
		for i, row := range m.telling {
			column[i] = m.class(row, c.Systems[0])
		}
		columns[a], distances[a] = column, make([]float64, len(clusters))
		for b, other := range columns[:a] {
			n := 0
			for i, class := range other[:len(column)] {
				if class != column[i] {
					n++
				}
			}
			distances[a][b], distances[b][a] = float64(n), float64(n)
		}
	}
	return distances, nil
}

// agglomerate joins branches by the nearest-neighbour chain, which takes quadratic
// time, and returns the order of the leaves. It keeps sums of distances rather than
// means, so that ties are exact.
func agglomerate(sums [][]float64, leaves []Leaf) []int {
	branches := make([][]int, len(sums)) // by their first leaf
	for i := range branches {
		branches[i] = []int{i}
	}
	mean := func(a, b int) float64 { return sums[a][b] / float64(len(branches[a])*len(branches[b])) }
	var chain []int
	for len(branches[0]) < len(branches) {
		if len(chain) == 0 {
			chain = append(chain, 0)
		}
		a, previous, nearest, least := chain[len(chain)-1], -1, -1, math.Inf(1)
		if len(chain) > 1 {
			previous = chain[len(chain)-2]
			nearest, least = previous, mean(a, previous)
		}
		for b := range branches {
			if b != a && branches[b] != nil && mean(a, b) < least {
				nearest, least = b, mean(a, b)
			}
		}
		if nearest != previous {
			chain = append(chain, nearest)
			continue
		}
		first, second := min(a, nearest), max(a, nearest)
		leaves[second].Joins, leaves[second].Height = first+1, least
		branches[first], branches[second], chain = slices.Concat(branches[first], branches[second]), nil, chain[:len(chain)-2]
		for b := range branches {
			sums[first][b] += sums[second][b]
			sums[b][first] = sums[first][b]
		}
	}
	return branches[0]
}
