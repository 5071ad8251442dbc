package mutate

import (
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"slices"

	"srmlab/cube"
	"srmlab/runner/internal/mutation"
)

// choose settles which mutants a parent should have.
func (m *mutator) choose(ctx context.Context, f *family, sources map[string]string) error {
	all, err := mutation.Of(f.Language, f.Source, "all")
	if err != nil {
		m.summary.Warnings = append(m.summary.Warnings, fmt.Sprintf("%s is not mutated: %v", f.Label, err))
		return nil
	}
	has, chosen := map[string]bool{}, all
	for _, s := range f.stored {
		has[sources[s.Digest]] = true
	}
	switch {
	case slices.Contains(m.Operators, "all"):
	case len(m.Operators) > 0:
		// This is no mere filter: an edit that several operators make is named by the best of those chosen.
		if chosen, err = mutation.Of(f.Language, f.Source, m.Operators...); err != nil {
			return err
		}
	case len(f.stored) > 0:
		chosen = slices.DeleteFunc(slices.Clone(all), func(x mutation.Mutation) bool { return !has[x.Apply(f.Source)] })
	}
	if limit := cmp.Or(m.Limit, defaultLimit); len(chosen) > limit && (m.Limit > 0 || len(m.Operators) > 0 || f.stored == nil) {
		m.summary.Warnings = append(m.summary.Warnings, fmt.Sprintf("%s has %d mutations, of which an even sample of %d is taken; --limit takes more", f.Label, len(chosen), limit))
		chosen = sample(chosen, limit)
	}
	var fresh []string
	for _, x := range chosen {
		if source := x.Apply(f.Source); !has[source] {
			fresh = append(fresh, source)
		}
	}
	compiles, err := f.Compiles(ctx, fresh)
	if err != nil {
		return err
	}
	for i, source := range fresh {
		if has[source] = compiles[i]; compiles[i] {
			m.summary.Added++
		} else {
			m.summary.Invalid++
		}
	}
	suffix := numbering(f.Source, all)
	for _, x := range chosen {
		if source := x.Apply(f.Source); has[source] {
			f.wanted, f.mutations = append(f.wanted, f.Derive(cube.Mutant, suffix(x), source, x.Operator, x.Line, x.Change)), append(f.mutations, x)
		}
	}
	return nil
}

func sample(all []mutation.Mutation, size int) []mutation.Mutation {
	some := make([]mutation.Mutation, size)
	for i := range some {
		some[i] = all[i*len(all)/size]
	}
	return some
}

// numbering names a mutation by its line and its place among all of that line, so that the name does not depend on the operators chosen.
func numbering(source string, all []mutation.Mutation) func(mutation.Mutation) string {
	names, last, seed := map[uint64]string{}, map[int]int{}, maphash.MakeSeed()
	name := func(x mutation.Mutation) string {
		key := maphash.String(seed, x.Apply(source))
		if names[key] == "" {
			last[x.Line]++
			names[key] = fmt.Sprintf("~%d.%d", x.Line, last[x.Line])
		}
		return names[key]
	}
	for _, x := range all {
		name(x)
	}
	return name
}
