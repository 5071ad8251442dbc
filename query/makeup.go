package query

import (
	"cmp"
	"slices"

	"srmlab/cube"
)

// Part is the systems of one cluster that have the same member of a dimension.
type Part struct {
	Cluster int
	Member
	Systems []int
	// Of counts the member's systems in all clusters.
	Of int
}

// MakeUp divides each cluster by a dimension of systems, the largest part first.
func (m *Matrix) MakeUp(by Dimension, oracle string) (parts []Part) {
	totals := map[string]int{}
	for _, c := range m.Clusters {
		first, places := len(parts), map[string]int{}
		for _, system := range c.Systems {
			member := m.systemMember(system, by, oracle)
			place, seen := places[member.Name]
			if !seen {
				place, places[member.Name], parts = len(parts), len(parts), append(parts, Part{Cluster: c.Number, Member: member})
			}
			parts[place].Systems = append(parts[place].Systems, system)
			totals[member.Name]++
		}
		slices.SortFunc(parts[first:], func(a, b Part) int { return cmp.Or(len(b.Systems)-len(a.Systems), cmp.Compare(a.Name, b.Name)) })
	}
	for i := range parts {
		parts[i].Of = totals[parts[i].Name]
	}
	return parts
}

// Traits lists the dimensions that divide the systems of a cluster. The first is the
// likeliest to name a model, which LASSO's exports do in the package.
func Traits(matrices []*Matrix) (traits []Dimension) {
	tags := Tags(matrices)
	add := func(names ...string) {
		for _, name := range names {
			if d := Dimension(name); !slices.Contains(traits, d) && !slices.Contains(coordinates, d) {
				traits = append(traits, d)
			}
		}
	}
	for _, likely := range []string{"model", "package"} {
		if slices.Contains(tags, likely) {
			add(likely)
		}
	}
	// LASSO's identifiers say the least.
	add(slices.DeleteFunc(slices.Clone(tags), func(tag string) bool {
		return tag == cube.SystemIDTag || tag == cube.AdapterTag || tag == cube.VariantTag
	})...)
	add(string(ByLanguage), string(ByOrigin), string(ByVerdict))
	add(tags...)
	add(string(ByClone1), string(ByClone2))
	return traits
}
