package action

import (
	"context"

	"srmlab/cube"
	"srmlab/query"
)

// Setups lists a row for each way in which the matrices' observations were made.
func (s *Session) Setups(ctx context.Context, all []*query.Matrix) (Table, error) {
	t := Table{Columns: []string{"environment", "runtime", "limits", "observations"}}
	abstractions := make([]cube.Abstraction, len(all))
	for i, m := range all {
		abstractions[i] = m.Abstraction
	}
	err := s.cube.View(ctx, func(tx *cube.Tx) error {
		for _, use := range tx.Runtimes(abstractions) {
			if use.Runtime == "" {
				use.Runtime = "recorded by another tool"
			}
			t.add(use.Environment, use.Runtime, use.Limits, use.Observations)
		}
		return nil
	})
	return t, err
}

// SourcesOf returns the sources of some systems, by their digests.
func (s *Session) SourcesOf(ctx context.Context, systems []cube.ID) (sources map[string]string, err error) {
	err = s.cube.View(ctx, func(tx *cube.Tx) error {
		sources = tx.Sources(systems...)
		return nil
	})
	return sources, err
}
