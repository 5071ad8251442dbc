package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"srmlab/cube"
	"srmlab/ui/internal/action"
)

func (s *matrixScreen) bindings() []binding {
	toggle := func(flag *bool) func() { return func() { s.reshape(func() { *flag = !*flag }) } }
	either := func(condition bool, yes, no string) string {
		if condition {
			return yes
		}
		return no
	}
	_, c := s.at()
	return slices.Concat([]binding{
		{"enter", either(c.oracle != nil, "edit", "open"), "open the cluster, the system, then its sheet; on an oracle, edit the cell", s.open},
	}, s.foundBindings(), s.compareBindings(), []binding{
		{"e", either(c.oracle != nil, "", "expect"), "edit what the oracle expects on this row; on an oracle, a digit or quote starts too", func() { s.edit("") }},
		{"o", "new oracle", "make a new oracle column", s.newOracle},
		{"a", "add test", "add a test, typed as a call or in the sheet editor", s.addTest},
	}, s.generateBindings(), []binding{
		{"A", "add system", "add a system: a file, pasted text, or $EDITOR", s.addSystem},
		s.inspectBinding(),
		{"d", either(s.differing, "all rows", "differing rows"), "only the rows that differ, or all rows", toggle(&s.differing)},
		{"c", either(s.folded && s.clones.folded == 0, "systems", "clusters"), "a column for each system, or for each cluster", s.toggleFolding},
		{"space", "mark", "mark the column, for =", func() { s.flag(s.marked) }},
		{"p", "pivot", "pivot this abstraction", s.pivot},
		{"K", "", "pass@k of this abstraction", func() { s.openPassK(s.scope(s.m)) }},
		{"#", "", rankHelp, func() { s.openRanking(s.name) }},
		{"r", "run", "run what is missing", s.runMissing},
		{"R", "", "run one more repetition", func() { s.run(s.name, s.m.Repetitions+1, action.Added{}, nil) }},
		{"O", "oracles", "choose, fill or remove an oracle", s.oracleMenu},
		{"tab", "pane", "the next pane, to scroll it", s.panes.next},
		{"v", "", "hide or show the panes", func() { s.reshape(func() { s.panes.hidden, s.panes.focus = !s.panes.hidden, 0 }) }},
		{"&", "", "filter the rows by call or test", func() { s.filterBy("rows", &s.rowFilter) }},
		{"*", "", "filter the columns by system, cluster or group of clones", func() { s.filterBy("columns", &s.columnFilter) }},
		{"s", "", "sort the rows or the columns", s.sort},
		{"!", "", "pin the column beside the oracles", func() { s.flag(s.pinned) }},
		{"T", "", "transpose", toggle(&s.transposed)},
		{"]", "", "the next repetition", func() { s.stepRepetition(1, s.m.Repetitions) }},
		{"[", "", "the previous repetition", func() { s.stepRepetition(-1, s.m.Repetitions) }},
		{"E", "", "choose, compare or add an environment", s.chooseEnvironment},
		{"x delete", "", "remove the expectation, the test or the column", s.remove},
	}, s.diffBindings(), s.oracleBindings(), s.clusterBindings(), s.coverageBindings(), s.mutantBindings(), s.repairBindings(),
		s.finder.bindings(s.app, &s.grid), movement(s.panes.target(&s.grid)))
}

// typed starts an edit, as in a spreadsheet, when a value is typed on an oracle.
// A paste is taken as a call or, if it has several lines, as a system.
func (s *matrixScreen) typed(msg tea.Msg) bool {
	_, c := s.at()
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		if c.oracle == nil || msg.Text == "" || !strings.Contains(`0123456789-"'({`, msg.Text) {
			return false
		}
		s.edit(msg.Text)
	case tea.PasteMsg:
		switch text := strings.TrimSpace(msg.Content); {
		case strings.ContainsAny(text, "\r\n"):
			s.push(newSourceEditor(s, msg.Content))
		case c.oracle != nil:
			s.edit(text)
		default:
			s.addTest()
			s.prompt.input.SetValue(text)
		}
	}
	return true
}

// drill opens some columns on a screen of their own, with the cursor on the same row.
func (s *matrixScreen) drill(to level, title string, columns ...column) {
	next := newMatrix(s.app, s.name)
	next.level, next.title, next.only, next.rowFilter, next.tests = to, title, map[cube.ID]bool{}, s.rowFilter, s.tests
	if next.markedTests = s.markedTests; s.columnOrder == byRank {
		next.columnOrder, next.ranks.of, next.ranks.by = byRank, s.ranks.of, s.ranks.by
	}
	next.folded, next.differing = s.folded && to == comparison, s.differing || to == comparison
	for _, c := range columns {
		for _, system := range c.systems {
			next.only[s.m.Systems[system].ID] = true
		}
	}
	s.push(next)
	next.jump(place{test: s.place().test, number: s.place().number})
}

func (s *matrixScreen) open() {
	row, c := s.at()
	switch {
	case c.oracle != nil:
		s.edit("")
	case c.systems == nil:
	case len(c.systems) > 1:
		s.drill(oneCluster, s.columnName(c), c)
	case s.level != oneSystem:
		s.drill(oneSystem, s.m.Systems[c.systems[0]].Label, c)
	case row >= 0:
		s.push(newSheet(s.app, s.name, s.place()))
	}
}

func (s *matrixScreen) flag(set map[cube.ID]bool) {
	_, c := s.at()
	if c.systems == nil {
		s.tell("move to a column of systems first")
		return
	}
	s.reshape(func() {
		on := !s.holds(c, set)
		for _, system := range c.systems {
			delete(set, s.m.Systems[system].ID)
		}
		if on {
			set[s.m.Systems[c.systems[0]].ID] = true
		}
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

func (s *matrixScreen) remove() {
	row, c := s.at()
	req := action.RemoveRequest{Scope: s.scope(s.m)}
	remove := func(req action.RemoveRequest) func() {
		return func() {
			s.change(func(ctx context.Context) error { return s.session.Remove(ctx, req) }, func() { s.tell("removed; u brings it back") })
		}
	}
	var choices []binding
	if row >= 0 {
		if oracle := cmp.Or(c.oracle, s.m.Oracle(s.oracle)); oracle.Expected[row] != nil {
			choices = append(choices, binding{"e", "", "what " + oracle.Name + " expects on this row", func() {
				s.chooseOracle(oracle.Name)
				s.expect(s.m, row, "")
			}})
		}
		test := req
		test.Tests = []string{s.m.Tests[s.m.Rows[row].Test].Name}
		choices = append(choices, binding{"t", "", "the test " + test.Tests[0], remove(test)})
	}
	for _, system := range c.systems {
		req.Systems = append(req.Systems, s.m.Systems[system].Name)
	}
	switch len(c.systems) {
	case 0:
	case 1:
		choices = append(choices, binding{"s", "", "the system " + s.m.Systems[c.systems[0]].Label, remove(req)})
	default:
		choices = append(choices, binding{"s", "", fmt.Sprintf("the %d systems of %s", len(c.systems), s.columnName(c)), remove(req)})
	}
	s.offer("Remove", append(choices, s.selections(s.scope(s.m))...)...)
}
