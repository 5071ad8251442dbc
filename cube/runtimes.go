package cube

import (
	"maps"
	"slices"

	"srmlab/cube/internal/duck"
)

// RuntimeUse counts the observations that one runtime made under the same limits.
type RuntimeUse struct {
	Environment, Runtime, Limits string
	Observations                 int
}

// Runtimes says how the observations of abstractions were made, each in its Environment.
func (tx *Tx) Runtimes(abstractions []Abstraction) (all []RuntimeUse) {
	in := map[string][]ID{}
	for _, a := range abstractions {
		in[a.Environment] = append(in[a.Environment], a.ID)
	}
	for _, environment := range slices.Sorted(maps.Keys(in)) {
		use := RuntimeUse{Environment: environment}
		tx.sql.Each(`SELECT runtime, limits, count(*) FROM srm_observation o JOIN srm_setup s ON s.id = o.setup
			WHERE NOT stale AND environment = ? AND `+duck.In("abstraction", in[environment])+" GROUP BY ALL ORDER BY 3 DESC, 1, 2",
			[]any{environment}, []any{&use.Runtime, &use.Limits, &use.Observations}, func() { all = append(all, use) })
	}
	return all
}
