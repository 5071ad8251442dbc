package tui

import (
	"context"
	"fmt"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/ui/internal/action"
)

// clonesScreen lists the groups of clones.
type clonesScreen struct {
	scopedList
	kind query.CloneType
}

func (a *app) openClones(name string) {
	s := &clonesScreen{scopedList{&tableScreen{app: a, title: "clones"}, name}, 2}
	s.empty, s.open = "No system here has a source. {I} imports systems, or attaches sources to recorded ones.", s.openGroup
	s.keys = []binding{{"t", "other type", "switch between type 1 (layout differs) and type 2 (names too)", func() { s.kind = 3 - s.kind }}}
	s.request = func() (string, action.Flags, tableQuery) {
		s.title = fmt.Sprintf("type-%d clones", s.kind)
		req := action.ClonesRequest{Scope: s.listed(), Type: s.kind}
		return "clones", req.Flags(), func(ctx context.Context) (action.Table, error) {
			t, err := a.session.Clones(ctx, req)
			return s.tidy(t, "type", "clone"), err
		}
	}
	a.push(s)
}

func (s *clonesScreen) openGroup(row []any) {
	m, name := s.matrixOf(row), s.text(row, "group")
	s.await(true, func(ctx context.Context) reply {
		err := s.session.GroupClones(ctx, m)
		return func() {
			if kind, n := query.ParseClone(name); err != nil {
				s.fail("%v", err)
			} else if groups := m.Clones(kind); s.top() == screen(s) && n <= len(groups) {
				s.openSystems(m, name, groups[n-1].Systems)
			}
		}
	})
}

// columnClones are the clone groups of a matrix's systems, as last read, which stay while a changed matrix is parsed.
type columnClones struct {
	loading
	of map[cube.ID][2]int
	// folded is the type whose groups have columns in place of clusters, or 0.
	folded query.CloneType
}

// followColumns reads the ranks and the clones, but only while the columns depend on them.
func (s *matrixScreen) followColumns() {
	if s.columnOrder == byRank {
		s.followRanks()
	}
	if filtered, _ := query.ParseClone(s.columnFilter); filtered == 0 && s.clones.folded == 0 {
		return
	}
	m := s.m
	s.load(&s.clones.loading, fmt.Sprint("clones of ", s.scope(m).Derived), func(ctx context.Context) (reply, error) {
		err := s.session.GroupClones(ctx, m)
		numbers := make(map[cube.ID][2]int, len(m.Systems))
		for i, system := range m.Systems {
			numbers[system.ID] = [2]int{m.CloneOf(1, i), m.CloneOf(2, i)}
		}
		return func() { s.reshape(func() { s.clones.of = numbers }) }, err
	})
}

// cloneOf returns the number of a system's group, and 0 for type 0.
func (s *matrixScreen) cloneOf(kind query.CloneType, system int) int {
	if kind == 0 {
		return 0
	}
	return s.clones.of[s.m.Systems[system].ID][kind-1]
}

// cloneName is that of a column's group, if columns are groups.
func (s *matrixScreen) cloneName(c column) string {
	return s.clones.folded.Name(s.cloneOf(s.clones.folded, c.systems[0]))
}

func (s *matrixScreen) cloneChoices() []binding {
	fold := func(kind query.CloneType) func() {
		return func() { s.reshape(func() { s.folded, s.clones.folded = true, kind }) }
	}
	return []binding{
		heading("Clones"),
		{"l", "", "list the groups of clones", func() { s.openClones(s.name) }},
		{"1", "", "a column for each group of type-1 clones", fold(1)},
		{"2", "", "a column for each group of type-2 clones", fold(2)},
	}
}

// toggleFolding goes from clone groups back to clusters, and else between clusters and systems.
func (s *matrixScreen) toggleFolding() {
	s.reshape(func() { s.folded, s.clones.folded = !s.folded || s.clones.folded > 0, 0 })
}
