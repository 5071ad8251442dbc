package tui

import (
	"context"
	"fmt"
	"slices"

	"srmlab/query"
	"srmlab/ui/internal/action"
)

// makeUpScreen divides each cluster of an abstraction by a tag.
type makeUpScreen struct {
	*tableScreen
	name string
	by   query.Dimension
	// cluster is where the cursor goes once there are rows, or 0.
	cluster int
}

func newMakeUp(a *app, name string, cluster int) *makeUpScreen {
	s := &makeUpScreen{name: name, cluster: cluster}
	s.tableScreen = &tableScreen{
		app: a, open: s.openPart, empty: noClusterAdvice,
		keys: []binding{{"b", "group by", "divide the clusters by another tag", s.chooseTrait}},
		request: func() (string, action.Flags, tableQuery) {
			req := action.MakeUpRequest{Scope: a.scope(s.shown()), By: s.by}
			return "makeup", req.Flags().With("--by", string(s.by)), func(ctx context.Context) (action.Table, error) {
				t, err := a.session.MakeUp(ctx, req)
				return t.Without("abstraction"), err
			}
		},
	}
	s.by = s.traits()[0]
	return s
}

func (s *makeUpScreen) crumb() string { return "make-up by " + string(s.by) }

func (s *makeUpScreen) shown() *query.Matrix { return s.matrix(s.name) }

func (s *makeUpScreen) traits() []query.Dimension { return query.Traits([]*query.Matrix{s.shown()}) }

func (s *makeUpScreen) follow() {
	s.tableScreen.follow()
	if s.cluster > 0 && len(s.table.Rows) > 0 {
		s.grid.Row = max(0, slices.IndexFunc(s.table.Rows, func(row []any) bool { return row[0] == s.cluster }))
		s.cluster = 0
	}
}

func (s *makeUpScreen) chooseTrait() {
	var choices []binding
	for _, d := range s.traits() {
		choices = append(choices, binding{"", "", string(d), func() { s.by = d }})
	}
	s.offer("Make-up by", lettered(choices)...)
}

func (s *makeUpScreen) openPart(row []any) {
	m := s.shown()
	for _, part := range m.MakeUp(s.by, s.oracle) {
		if part.Cluster == row[0] && part.Label == s.field(row, "group") {
			s.openSystems(m, fmt.Sprintf("C%d · %s", part.Cluster, part.Label), part.Systems)
			return
		}
	}
}
