package action

import (
	"context"
	"fmt"
	"slices"

	"srmlab/cube"
)

// versionName tells one version of a test or system from the others of its name.
func versionName(m cube.Member) string { return fmt.Sprintf("%s@%.8s", m.Name, m.Digest) }

// Restore brings removed tests and systems back, with their cells. A name means its latest version, and NAME@DIGEST any.
func (s *Session) Restore(ctx context.Context, req RemoveRequest) error {
	if err := s.May("Restore"); err != nil {
		return err
	}
	return s.apply(ctx, "restoring of "+some(slices.Concat(req.Tests, req.Systems)), func(tx *cube.Tx) (change, error) {
		m, err := s.matrix(tx, Scope{Abstraction: req.Abstraction})
		if err != nil {
			return nil, err
		}
		tx.Describe("in %s", m.Name)
		versions := tx.Versions(m.ID)
		slices.SortFunc(versions, func(a, b cube.Member) int { return int(a.ID - b.ID) })
		tests, err := removedOnes(versions, "test", req.Tests)
		if err != nil {
			return nil, fmt.Errorf("in %s %w", m.Name, err)
		}
		systems, err := removedOnes(versions, "system", req.Systems)
		if err != nil {
			return nil, fmt.Errorf("in %s %w", m.Name, err)
		}
		for _, v := range tx.Members(nil, systems) {
			if parent := v.Parent; parent != 0 && !slices.Contains(systems, parent) && !slices.ContainsFunc(m.Systems, func(s cube.System) bool { return s.ID == parent }) {
				return nil, fmt.Errorf("%s was made from a system that has been removed or changed; restore that too", v.Name)
			}
		}
		return revising(cube.Restoration(tests, systems))(tx)
	})
}

func removedOnes(versions []cube.Member, kind string, names []string) (ids []cube.ID, err error) {
	latest := map[string]cube.ID{}
	var removed []string
	for _, v := range versions {
		if v.Retired && v.IsTest == (kind == "test") {
			if latest[v.Name] == 0 && v.Parent == 0 {
				removed = append(removed, v.Name)
			}
			latest[v.Name], latest[versionName(v)] = v.ID, v.ID
		}
	}
	for _, name := range names {
		if latest[name] == 0 {
			return nil, unknown("removed "+kind, name, removed)
		}
		ids = append(ids, latest[name])
	}
	return ids, nil
}
