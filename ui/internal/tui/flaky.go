package tui

import (
	"context"
	"slices"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/ui/internal/action"
)

// openFlaky lists the cells that vary over repetitions, in one abstraction or, without a name, in all.
func (a *app) openFlaky(name string) {
	s := &flakyList{tableScreen: &tableScreen{app: a, title: "flaky cells"}, name: name}
	s.empty = "No cell varies over repetitions. {esc} goes back, and then {R} runs one more."
	s.request = func() (string, action.Flags, tableQuery) {
		sc := a.wholeScope()
		if name != "" {
			sc = a.scope(a.matrix(name))
		}
		sc.Repetition = 0
		return "flaky", sc.Flags(), s.list(maxListed)
	}
	s.open = s.openSheet
	a.push(s)
}

type flakyList struct {
	*tableScreen
	name string
}

func (s *flakyList) list(limit int) tableQuery {
	all, oracle := s.matrices, s.oracle
	if s.name != "" {
		all = []*query.Matrix{s.matrix(s.name)}
	}
	return func(ctx context.Context) (action.Table, error) { return action.Varying(ctx, all, oracle, limit) }
}

func (s *flakyList) content() tableQuery { return s.list(0) }

func (s *flakyList) openSheet(row []any) {
	m := s.matrix(s.field(row, "abstraction").(string))
	test := slices.IndexFunc(m.Tests, func(t cube.Test) bool { return t.Name == s.field(row, "test") })
	system := slices.IndexFunc(m.Systems, func(system cube.System) bool { return system.Name == s.field(row, "system") })
	if test >= 0 && system >= 0 {
		s.push(newSheet(s.app, m.Name, place{test: m.Tests[test].ID, number: s.field(row, "row").(int), system: m.Systems[system].ID}))
	}
}
