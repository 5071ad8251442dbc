package action

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"srmlab/cube"
	"srmlab/cube/syntax"
	"srmlab/query"
	"srmlab/ui/internal/show"
)

// GroupClones gives matrices their clone groups, which no read does by itself.
func (s *Session) GroupClones(ctx context.Context, all ...*query.Matrix) error {
	return s.cube.View(ctx, func(tx *cube.Tx) error { return s.groupClones(ctx, tx, all) })
}

func (s *Session) groupClones(ctx context.Context, tx *cube.Tx, all []*query.Matrix) error {
	all = slices.DeleteFunc(slices.Clone(all), (*query.Matrix).HasClones)
	own, p := make([][]int, len(all)), parser[[2]string]{&s.cache.clones, cloneDigests}
	for i, m := range all {
		own[i] = notFound(m, systemsOf(m, nil, func(int) bool { return true }))
	}
	p.prepare(ctx, tx, all, own)
	for i, m := range all {
		digests := p.of(ctx, tx, m, own[i])
		if ctx.Err() != nil {
			return ctx.Err()
		}
		m.GroupClones(digests)
	}
	return nil
}

func cloneDigests(language, source string) ([2]string, error) {
	// The code of a class in a jar is not at hand, and all imports look alike.
	if class := syntax.ImportedClass(language, source); class != "" {
		return [2]string{class, class}, nil
	}
	return syntax.Clones(language, source)
}

// clonesFor is GroupClones if a dimension needs it.
func (s *Session) clonesFor(ctx context.Context, d query.Dimension, all []*query.Matrix) error {
	if d.CloneType() == 0 {
		return nil
	}
	return s.GroupClones(ctx, all...)
}

func namesClones(systems []string) bool {
	return slices.ContainsFunc(systems, func(name string) bool {
		t, _ := query.ParseClone(name)
		return t > 0
	})
}

// matricesNaming reads matrices in which findSystems can look for some names, which may be those of clone groups.
func (s *Session) matricesNaming(ctx context.Context, tx *cube.Tx, sc Scope, systems []string) ([]*query.Matrix, error) {
	all, err := s.matrices(tx, sc)
	if err == nil && namesClones(systems) {
		err = s.groupClones(ctx, tx, all)
	}
	return all, err
}

func (s *Session) clonedMatrices(ctx context.Context, sc Scope) ([]*query.Matrix, error) {
	all, err := s.Matrices(ctx, sc)
	if err != nil {
		return nil, err
	}
	return all, s.GroupClones(ctx, all...)
}

// ClonesRequest asks for the clone groups of each abstraction.
type ClonesRequest struct {
	Scope
	// Type is 2 by default.
	Type query.CloneType
	// Least keeps the groups of so many systems or more.
	Least int
}

// Flags returns those of the clones command.
func (req ClonesRequest) Flags() Flags {
	f := req.Scope.Flags()
	if req.Type == 1 {
		f = f.With("--type", "1")
	}
	if req.Least > 1 {
		f = f.With("--min-size", strconv.Itoa(req.Least))
	}
	return f
}

// Clones lists a row a group, the largest first.
func (s *Session) Clones(ctx context.Context, req ClonesRequest) (Table, error) {
	t := Table{Columns: []string{"abstraction", "group", "type", "clone", "size", "variants", "clusters", "verdict", "labels"}}
	kind := cmp.Or(req.Type, 2)
	if kind != 1 && kind != 2 {
		return t, fmt.Errorf("there are clones of type 1 and of type 2, and none of type %d", kind)
	}
	all, err := s.clonedMatrices(ctx, req.Scope)
	if err != nil {
		return t, err
	}
	var systems, grouped, groups int
	for _, m := range all {
		systems += len(m.Systems)
		for _, g := range m.Clones(kind) {
			if grouped, groups = grouped+len(g.Systems), groups+1; len(g.Systems) >= req.Least {
				t.add(append([]any{m.Name, kind.Name(g.Number), int(kind), g.Number}, describeClones(m, m.Oracle(req.oracle()), g.Systems)...)...)
			}
		}
	}
	t.Caption = fmt.Sprintf("%s in %s of type-%d clones", show.Count(grouped, "system"), show.Count(groups, "group"), kind)
	if grouped == groups {
		t.Caption += ": no two are alike"
	}
	if grouped < systems {
		t.Caption += fmt.Sprintf("; %d without source in none", systems-grouped)
	}
	return t, nil
}

func describeClones(m *query.Matrix, o *query.Oracle, systems []int) []any {
	variants, clusters := map[int]bool{}, map[int]bool{}
	verdict, labels := m.Score(o, systems[0]).Verdict, make([]string, len(systems))
	for i, system := range systems {
		variants[m.CloneOf(1, system)], clusters[m.ClusterOf(system)], labels[i] = true, true, m.Systems[system].Label
		if m.Score(o, system).Verdict != verdict {
			verdict = query.Mixed
		}
	}
	delete(clusters, 0)
	return []any{len(systems), len(variants), len(clusters), verdict, labels}
}

// cloneNumbers returns a system's group of each type, or nils.
func cloneNumbers(m *query.Matrix, system int) []any {
	numbers := make([]any, 2)
	for i := range numbers {
		if n := m.CloneOf(query.CloneType(i+1), system); n > 0 {
			numbers[i] = n
		}
	}
	return numbers
}

// SystemsWithClones is Systems with the numbers of their clone groups.
func (s *Session) SystemsWithClones(ctx context.Context, sc Scope) (Table, error) {
	all, err := s.clonedMatrices(ctx, sc)
	if err != nil {
		return Table{}, err
	}
	return systemsTable(all, sc.oracle(), true), nil
}

func clonesRelation() cube.Relation {
	return cube.Relation{
		Name: "clones", Columns: []string{"abstraction", "system", "clone1", "clone2"}, Types: []string{"VARCHAR", "VARCHAR", "INTEGER", "INTEGER"},
	}
}

func (s *Session) cloneRows(ctx context.Context, sc Scope) (rows [][]any, err error) {
	all, err := s.clonedMatrices(ctx, sc)
	for _, m := range all {
		for i, system := range m.Systems {
			rows = append(rows, append([]any{m.Name, system.Name}, cloneNumbers(m, i)...))
		}
	}
	return rows, err
}
