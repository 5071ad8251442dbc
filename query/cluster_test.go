package query

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"math/rand"
	"slices"
	"testing"

	"srmlab/cube"
	"srmlab/cube/value"
)

// matrixOfCalls has one-call tests. An answer is a value's text, or empty where nothing ran.
func matrixOfCalls(systems, tests int, answer func(system, test int) string) *Matrix {
	g := &cube.Grid{Outputs: []value.Output{{Outcome: value.Missing}, {Outcome: value.Skipped}}, Cells: [][]int32{nil}}
	for test := range tests {
		g.Tests = append(g.Tests, cube.Test{ID: cube.ID(test), Name: fmt.Sprint("t", test), Calls: []string{"f()"}})
	}
	known := map[string]int32{"": cube.NotRun, "skipped": cube.LeftOut}
	for system := range systems {
		g.Systems = append(g.Systems, cube.System{Name: fmt.Sprintf("s%05d", system)})
		for test := range tests {
			text := answer(system, test)
			if _, seen := known[text]; !seen {
				known[text], g.Outputs = int32(len(g.Outputs)), append(g.Outputs, value.Output{Outcome: value.Returned, Text: text})
			}
			g.Cells[0] = append(g.Cells[0], known[text])
		}
	}
	return New(g)
}

func matrixAtRandom(seed int64, systems, tests int, answers ...string) *Matrix {
	r := rand.New(rand.NewSource(seed))
	return matrixOfCalls(systems, tests, func(_, _ int) string { return answers[r.Intn(len(answers))] })
}

func clustersOn(m *Matrix, tests []int) int {
	return len(m.Only(func(t cube.Test) bool { return slices.Contains(tests, int(t.ID)) }).Clusters)
}

func TestCoverIsAsSmallAsAnySubset(t *testing.T) {
	for seed := range int64(150) {
		const tests = 9
		m := matrixAtRandom(seed, 3+int(seed%14), tests, [][]string{{"0", "1"}, {"0", "0", "0", "1", "2"}, {"0", "1", "", "skipped"}}[seed%3]...)
		fewest := tests
		for subset := range uint(1 << tests) {
			if bits.OnesCount(subset) < fewest && len(m.Only(func(t cube.Test) bool { return subset>>t.ID&1 == 1 }).Clusters) == len(m.Clusters) {
				fewest = bits.OnesCount(subset)
			}
		}
		cover, err := m.Cover(t.Context())
		if err != nil || !cover.Exact || len(cover.Tests) != fewest || clustersOn(m, cover.Tests) != len(m.Clusters) || slices.Max(cover.Apart) != len(m.Clusters) {
			t.Fatalf("seed %d: %+v, %v; %d tests can tell the %d clusters apart", seed, cover, err, fewest, len(m.Clusters))
		}
	}
}

func TestALargeCoverSaysThatItIsGreedy(t *testing.T) {
	m := matrixAtRandom(1, 400, 150, "0", "0", "0", "1")
	cover, err := m.Cover(t.Context())
	if err != nil || cover.Exact || clustersOn(m, cover.Tests) != len(m.Clusters) {
		t.Fatalf("%+v, %v", cover, err)
	}
	for i := range cover.Tests {
		if clustersOn(m, slices.Delete(slices.Clone(cover.Tests), i, i+1)) == len(m.Clusters) {
			t.Errorf("test %d is needless", cover.Tests[i])
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := m.Cover(ctx); err == nil {
		t.Error("a cancelled search gives an answer")
	}
}

// The tree is checked by making its joins from the lowest up: each must be of the two nearest branches.
func TestTreeIsAverageLinkage(t *testing.T) {
	for seed := range int64(20) {
		m := matrixAtRandom(seed, 25, 200, "0", "1", "2")
		tree, err := m.Tree(t.Context())
		if err != nil || len(tree.Leaves) != len(m.Clusters) || tree.Leaves[0].Cluster != 1 {
			t.Fatalf("seed %d: %+v, %v", seed, tree, err)
		}
		var differing [26][26]float64
		branches := map[int][]int{}
		for _, a := range m.Clusters {
			branches[a.Number] = []int{a.Number}
			for _, b := range m.Clusters {
				for row := range m.Rows {
					if m.Output(row, a.Systems[0]) != m.Output(row, b.Systems[0]) {
						differing[a.Number][b.Number]++
					}
				}
			}
		}
		mean := func(a, b int) (sum float64) {
			for _, x := range branches[a] {
				for _, y := range branches[b] {
					sum += differing[x][y]
				}
			}
			return sum / float64(len(branches[a])*len(branches[b]))
		}
		for _, leaf := range tree.Leaves {
			others := slices.DeleteFunc(slices.Clone(differing[leaf.Cluster][:]), func(d float64) bool { return d == 0 })
			if d := differing[leaf.Cluster][leaf.Nearest]; d != slices.Min(others) || int(d) != leaf.Differing {
				t.Fatalf("seed %d: %+v, but the nearest differs on %v", seed, leaf, slices.Min(others))
			}
		}
		joins := slices.SortedFunc(slices.Values(tree.Leaves[1:]), func(a, b Leaf) int {
			if a.Height == b.Height {
				return b.Joins - a.Joins
			}
			return int(math.Copysign(1, a.Height-b.Height))
		})
		for _, join := range joins {
			for a := range branches {
				for b := range branches {
					if a != b && mean(a, b) < join.Height || a == join.Cluster && b == join.Joins && mean(a, b) != join.Height {
						t.Fatalf("seed %d: %+v, but C%d and C%d are %v apart", seed, join, a, b, mean(a, b))
					}
				}
			}
			branches[join.Joins] = append(branches[join.Joins], branches[join.Cluster]...)
			delete(branches, join.Cluster)
		}
		if len(branches[1]) != len(m.Clusters) {
			t.Fatalf("seed %d: the root holds %v", seed, branches)
		}
	}
}

func TestATreeKeepsTheLargestClusters(t *testing.T) {
	tree, err := matrixAtRandom(1, MaxLeaves+100, 40, "0", "1").Tree(t.Context())
	if err != nil || len(tree.Leaves) != MaxLeaves {
		t.Fatal(len(tree.Leaves), err)
	}
}

func TestToleranceChainsEachRowApart(t *testing.T) {
	under := func(tolerance float64, columns ...[]string) (numbers []int) {
		m := matrixOfCalls(len(columns), len(columns[0]), func(system, test int) string { return columns[system][test] })
		m = m.Under(value.Rule{Tolerance: tolerance}, nil)
		for system := range columns {
			numbers = append(numbers, m.ClusterOf(system))
		}
		return numbers
	}
	if got := under(1, []string{"2"}, []string{"2.0"}, []string{"3"}); !slices.Equal(got, []int{1, 1, 2}) {
		t.Errorf("2, 2.0 and 3 are in the clusters %v", got)
	}
	// 1.5 bridges 1.0 and 2.0 on the first row, and not on the second.
	if got := under(0.5, []string{"1.0", "1.0"}, []string{"1.5", "1.0"}, []string{"2.0", "1.0"}, []string{"2.0", "2.0"}); !slices.Equal(got, []int{1, 1, 1, 2}) {
		t.Errorf("the clusters are %v", got)
	}
}

func BenchmarkClusterTools(b *testing.B) {
	m := matrixAtRandom(1, 40_000, 100, "0.5", "0.5", "0.5", "0.5000001", "1")
	for name, work := range map[string]func(){
		"tolerance": func() { m.Under(value.Rule{Tolerance: 1e-6}, nil) },
		"only":      func() { m.Only(func(t cube.Test) bool { return t.ID < 10 }) },
		"tree":      func() { _, _ = m.Tree(b.Context()) },
		"cover":     func() { _, _ = m.Cover(b.Context()) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				work()
			}
		})
	}
}
