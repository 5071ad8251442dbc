package query

import (
	"slices"
	"strings"

	"srmlab/cube"
)

// Notes are those on one thing, the oldest first. Only a cluster can have several,
// when the clusters that they were made on have merged.
type Notes []cube.Note

// Label joins their labels.
func (n Notes) Label() string { return n.join(" + ", func(n cube.Note) string { return n.Label }) }

// Text joins their texts.
func (n Notes) Text() string { return n.join(" | ", func(n cube.Note) string { return n.Text }) }

func (n Notes) join(separator string, part func(cube.Note) string) string {
	var parts []string
	for _, note := range n {
		if text := part(note); text != "" && !slices.Contains(parts, text) {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, separator)
}

// Notebook has a matrix's notes by the index of a test or system, and by the number of a cluster.
type Notebook struct{ Tests, Systems, Clusters map[int]Notes }

// Notebook finds what the notes are about now. It leaves out those whose subject is not in the matrix.
func (m *Matrix) Notebook() Notebook {
	if len(m.Notes) == 0 {
		return Notebook{}
	}
	tests, systems := map[string]int{}, map[string]int{}
	for i, t := range m.Tests {
		tests[t.Name] = i
	}
	for i := range m.Systems {
		systems[m.Systems[i].Name] = i
	}
	b := Notebook{map[int]Notes{}, map[int]Notes{}, map[int]Notes{}}
	for _, n := range m.Notes {
		test, isTest := tests[n.Name]
		switch system, isSystem := systems[n.Name]; {
		case n.Kind == cube.OnTest && isTest:
			b.Tests[test] = Notes{n}
		case n.Kind == cube.OnSystem && isSystem:
			b.Systems[system] = Notes{n}
		case n.Kind == cube.OnCluster && isSystem && m.ClusterOf(system) > 0:
			b.Clusters[m.ClusterOf(system)] = append(b.Clusters[m.ClusterOf(system)], n)
		}
	}
	return b
}
