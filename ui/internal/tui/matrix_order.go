package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/ui/internal/action"
)

type columnOrder int

const (
	byCluster columnOrder = iota
	byName
	byMatches
	byPosition
	byRank
)

func (s *matrixScreen) sortColumns(columns []column) {
	m := s.m
	rank := make(map[int]int, len(columns))
	for _, c := range columns {
		switch system := c.systems[0]; {
		case c.pinned:
			rank[system] = -len(m.Rows) - 1
		case s.columnOrder == byMatches:
			rank[system] = -m.Score(m.Oracle(s.oracle), system).Matches
		case s.columnOrder == byRank:
			rank[system] = s.rankOf(c)
		case s.columnOrder == byCluster && s.clones.folded > 0:
			rank[system] = cmp.Or(s.cloneOf(s.clones.folded, system), len(m.Systems)+1)
		case s.columnOrder == byCluster:
			rank[system] = cmp.Or(m.ClusterOf(system), len(m.Systems)+1)
		}
	}
	slices.SortStableFunc(columns, func(a, b column) int {
		if order := cmp.Compare(rank[a.systems[0]], rank[b.systems[0]]); order != 0 || s.columnOrder != byName {
			return order
		}
		return cmp.Compare(m.Systems[a.systems[0]].Label, m.Systems[b.systems[0]].Label)
	})
}

func (s *matrixScreen) sort() {
	columns := func(order columnOrder) func() { return func() { s.reshape(func() { s.columnOrder = order }) } }
	rows := func(order func(a, b int) int) func() {
		return func() {
			s.reshape(func() { s.rowOrder = order })
			s.goTo(place{}, 0, max(0, len(s.oracleColumns())))
		}
	}
	dissent := func(row int) (n int) {
		for _, c := range s.m.Clusters {
			if !s.m.Same(row, c.Systems[0], s.m.Clusters[0].Systems[0]) {
				n += len(c.Systems)
			}
		}
		return n
	}
	s.offer("Sort",
		binding{"d", "", "rows by how many systems differ from the largest cluster", rows(func(a, b int) int { return dissent(b) - dissent(a) })},
		binding{"a", "", "rows by call", rows(func(a, b int) int { return cmp.Compare(s.m.Rows[a].Call, s.m.Rows[b].Call) })},
		binding{"t", "", "rows in test order", rows(nil)},
		binding{"m", "", "columns by matches with the oracle", columns(byMatches)},
		binding{"r", "", "columns by rank, whose criteria " + s.keyFor("#") + " picks", s.sortByRank},
		binding{"n", "", "columns by name", columns(byName)},
		binding{"c", "", "columns by cluster", columns(byCluster)})
}

// columnRanks are the ranks of a matrix's systems, as last read.
type columnRanks struct {
	loading
	of map[cube.ID]int
	by query.Criteria
}

func (s *matrixScreen) sortByRank() { s.columnOrder, s.ranks.by, s.ranks.wanted = byRank, nil, "" }

// followRanks keeps the ranks of a matrix that is sorted by them. New criteria put the cursor on the best column.
func (s *matrixScreen) followRanks() {
	req := action.RankRequest{Scope: s.scope(s.m), By: s.criteria, AllAdapters: true}
	s.load(&s.ranks.loading, fmt.Sprintf("%q", req.Flags()), func(ctx context.Context) (reply, error) {
		r, err := s.session.Rank(ctx, req)
		ranks := map[cube.ID]int{}
		for _, m := range r.Of {
			for _, p := range m.Places {
				ranks[m.Systems[p.System].ID] = p.Rank
			}
		}
		return func() {
			anew := s.ranks.by.String() != r.By.String()
			if s.reshape(func() { s.ranks.of, s.ranks.by = ranks, r.By }); anew {
				y, _ := s.cursor()
				s.goTo(place{}, y, len(s.oracleColumns()))
			}
		}, err
	})
}

// rankOf returns the best rank in a column. A system that came since the ranking is last.
func (s *matrixScreen) rankOf(c column) int {
	best := len(s.m.Systems) + 1
	for _, system := range c.systems {
		best = min(best, cmp.Or(s.ranks.of[s.m.Systems[system].ID], best))
	}
	return best
}
