package action

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/ui/internal/show"
)

// SelectRequest says which systems of the scope's abstractions to keep. Each condition narrows what those before it left.
type SelectRequest struct {
	Scope
	Passing bool
	Where   query.Slice
	// Distinct keeps the first system with each source.
	Distinct bool
	// Sample, unless it is 0, keeps a random choice of so many in each abstraction, which Seed decides.
	Sample int
	Seed   uint64
}

// Flags returns the arguments of the command that selects the same.
func (req SelectRequest) Flags() Flags {
	f := req.Scope.Flags().If(req.Passing, "--passing").If(req.Distinct, "--distinct")
	for _, d := range slices.Sorted(maps.Keys(req.Where)) {
		for _, member := range req.Where[d] {
			f = f.With("--where", string(d)+"="+member)
		}
	}
	if req.Sample > 0 {
		f = f.With("--sample", strconv.Itoa(req.Sample)).With("--seed", strconv.FormatUint(req.Seed, 10))
	}
	return f
}

// Selected has a row an abstraction, and the totals.
type Selected struct {
	Table
	Kept, Removed int
}

func (s Selected) String() string {
	return fmt.Sprintf("kept %s and removed %d", show.Count(s.Kept, "system"), s.Removed)
}

// Select removes the systems that a request does not keep. References stay, since expectations come from them.
func (s *Session) Select(ctx context.Context, req SelectRequest) (done Selected, err error) {
	if err := s.May("Select"); err != nil {
		return done, err
	}
	err = s.apply(ctx, "selection of systems", func(tx *cube.Tx) (change, error) {
		all, err := s.matrices(tx, req.Scope)
		if err == nil {
			err = req.check(all)
		}
		if err != nil {
			return nil, err
		}
		done = Selected{Table: Table{Columns: []string{"abstraction", "kept", "removed"}}}
		var removed []cube.ID
		for _, m := range all {
			kept, before := req.among(m), len(removed)
			for i, system := range m.Systems {
				if req.concerns(system) && !kept[i] {
					removed = append(removed, system.ID)
				}
			}
			done.add(m.Name, len(kept), len(removed)-before)
			done.Kept += len(kept)
		}
		switch done.Removed = len(removed); {
		case done.Kept == 0:
			return nil, fmt.Errorf("that would keep no system, so nothing is removed%s", req.whyNone(all))
		case done.Removed == 0:
			return nil, nil
		}
		tx.Describe("%s", done)
		record(tx, newCall("select", req.Flags()))
		return revising(cube.Retirement(nil, removed))(tx)
	})
	return done, err
}

func (req SelectRequest) check(all []*query.Matrix) error {
	known := slices.DeleteFunc(query.Dimensions(all), func(d query.Dimension) bool {
		return d == query.ByTest || d == query.ByTestTag || d == query.ByRepetition || d == query.ByEnvironment || d.CloneType() > 0
	})
	for d := range req.Where {
		if !slices.Contains(known, d) {
			return unknown("dimension of systems", string(d), Names(known))
		}
	}
	return nil
}

func (req SelectRequest) whyNone(all []*query.Matrix) string {
	if !slices.ContainsFunc(all, func(m *query.Matrix) bool { return len(m.Clusters) > 0 }) {
		return "; verdicts and clusters need a run first"
	}
	for _, d := range slices.Sorted(maps.Keys(req.Where)) {
		if known := memberNames(all, d, req.oracle()); !slices.Contains(known, req.Where[d][0]) {
			return "; " + unknown(string(d), req.Where[d][0], known).Error()
		}
	}
	return ""
}

// concerns is false for a reference, and for the parents beside which mutants or patches are selected.
func (req SelectRequest) concerns(s cube.System) bool {
	return s.Origin != cube.Reference && (req.Derived == "" || s.Parent != 0)
}

// among returns the systems of a matrix to keep.
func (req SelectRequest) among(m *query.Matrix) map[int]bool {
	var chosen []int
	oracle, sources := m.Oracle(req.oracle()), map[string]bool{}
	for i, s := range m.Systems {
		if !req.concerns(s) || req.Passing && m.Score(oracle, i).Verdict != query.Pass || !req.Where.HasSystem(m, i, req.oracle()) {
			continue
		}
		if !req.Distinct || s.Digest == "" || !sources[s.Digest] {
			chosen, sources[s.Digest] = append(chosen, i), true
		}
	}
	if req.Sample > 0 && req.Sample < len(chosen) {
		// Ordering by a hash gives the same choice in every version, whatever else the cube has.
		lots := map[int][]byte{}
		for _, i := range chosen {
			lot := sha256.Sum256(fmt.Appendf(nil, "%d %q %q", req.Seed, m.Name, m.Systems[i].Name))
			lots[i] = lot[:]
		}
		slices.SortFunc(chosen, func(a, b int) int { return bytes.Compare(lots[a], lots[b]) })
		chosen = chosen[:req.Sample]
	}
	kept := map[int]bool{}
	for _, i := range chosen {
		kept[i] = true
	}
	return kept
}
