package tui

import (
	"slices"

	"srmlab/cube"
	"srmlab/ui/internal/action"
)

func (s *matrixScreen) bindings() []binding {
	here := extent{s.app, s.name, func() action.Scope { return s.scope(s.m) }}
	toggle := func(flag *bool) func() { return func() { s.reshape(func() { *flag = !*flag }) } }
	_, c := s.at()
	noSystem := either(len(s.m.Systems) == 0, "there is no system yet; "+s.keyFor("A")+" adds one", "")
	noTest := either(len(s.m.Rows) == 0, "there is no test yet; "+s.keyFor("a")+" adds one", "")
	return slices.Concat([]binding{heading("Explore")}, s.unless(either(c.oracle != nil || s.level == oneSystem, noTest, ""),
		binding{"enter", either(c.oracle != nil, s.hintFor("Expect", "edit"), "open"), "open the cluster, then the system, then its sheet", s.open},
	), s.unless(noSystem, append(s.compareBindings(),
		binding{"space", "mark", "mark the column, for =", func() { s.flag(s.marked) }},
		binding{"c", either(s.folded && s.clones.folded == 0, "systems", "clusters"), "show a column for each system, or for each cluster", s.toggleFolding},
		binding{"d", either(s.differing, "all rows", "differing rows"), "show only the rows that differ, or all rows", toggle(&s.differing)},
	)...), []binding{
		s.paneBinding(),
		heading("Judge"),
	}, s.unless(noTest,
		binding{"e", s.hintFor("Expect", either(c.oracle != nil, "", "expect")), "edit what the oracle expects here; on an oracle, just type", func() { s.edit("") }},
		binding{"+", "", "also accept this cell's answer", s.acceptCell},
	), []binding{
		here.reviewBinding(),
		{"o", s.hintFor("NewOracle", "new oracle"), "make a new oracle", s.newOracle},
		{"O", "oracles", oraclesHelp, s.oracleMenu},
		{"L", s.hintFor("SetNote", "label"), "label the cluster, the system or the test, and keep a note", s.annotate},
		heading("Grow"),
		{"a", s.hintFor("AddTest", "add test"), "add a test, typed as a call or in the sheet editor", s.addTest},
		{"A", s.hintFor("AddSystem", "add system"), "add a system: a file, pasted text, or $EDITOR", s.addSystem},
		{"x delete", "", "remove the expectation, the test or the column", s.remove},
		{"r", s.hintFor("Run", "run"), runHelp, s.runMissing},
		{"R", "", repeatHelp, func() { s.run(s.name, s.m.Repetitions+1, action.Added{}, nil) }},
		{"E", "", "choose, compare or add an environment", s.chooseEnvironment},
	}, here.generationBindings(func() string { return s.name }), []binding{
		heading("Arrange"),
	}, s.finder.bindings(s.app, &s.grid), []binding{
		{"&", "", "filter the rows by call or test", func() { s.filterBy("rows", &s.rowFilter) }},
		{"*", "", "filter the columns by system, cluster or group of clones", func() { s.filterBy("columns", &s.columnFilter) }},
		{"s", "", "sort the rows or the columns", s.sort},
		{"!", "", "pin the column beside the oracles", func() { s.flag(s.pinned) }},
		{"T", "", "transpose", toggle(&s.transposed)},
		{"v", "", "hide or show the panes", s.togglePanes},
	}, s.repetitionBindings(func() int { return s.m.Repetitions }), []binding{
		heading("Analyse"),
		{"p", "pivot", "pivot this abstraction", s.pivot},
	}, here.analysisBindings(), []binding{
		{"i", "cluster tools", "cluster tools: tree, make-up by model, notes, clones", s.inspect},
		{"t", "mark test", "mark the row's test, for w", s.markTest},
		{"w", "", "recluster on the marked or filtered tests; again for all", s.recluster},
		{"m", "", "recluster on the fewest tests that tell the clusters apart", s.minimise},
		heading("Find faults"),
	}, s.coverageBindings(), s.mutantBindings(), s.repairBindings(), []binding{
		heading("Search for code"),
	}, s.foundBindings(), movement(s.panes.target(&s.grid)))
}

// foremost begins with what a matrix that is not yet whole needs.
func (s *matrixScreen) foremost() string {
	return either(len(s.m.Rows) == 0, "a ", "") + either(len(s.m.Systems) == 0, "A ", "") + either(s.m.Missing() > 0, "r ", "") +
		"enter f = X e a c d S A o i p"
}

func (s *matrixScreen) paneBinding() binding {
	obstacle := either(s.panes.hidden, "the panes are hidden; "+s.keyFor("v")+" shows them", s.withoutPanes())
	return s.unless(obstacle, s.panes.binding())[0]
}

// withoutPanes says why no pane can be shown, if that is so.
func (s *matrixScreen) withoutPanes() string {
	switch {
	case s.bodyHeight() < paneHeight:
		return "the terminal is too low for panes"
	case !slices.ContainsFunc(s.columns, func(c column) bool { return c.oracle == nil }):
		return "there is no system here for the panes to show"
	}
	return ""
}

func (s *matrixScreen) togglePanes() {
	if why := s.withoutPanes(); why != "" {
		s.tell("%s", why)
		return
	}
	s.reshape(func() { s.panes.hidden, s.panes.focus = !s.panes.hidden, 0 })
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
		s.tell("move to a column first")
	case len(c.systems) > 1:
		s.drill(oneCluster, s.columnName(c), c)
	case s.level != oneSystem:
		s.drill(oneSystem, s.m.Systems[c.systems[0]].Label, c)
	case row >= 0:
		s.push(newSheet(s.app, s.name, s.place()))
	default:
		s.tell("no row is on show; %s and %s choose the rows", s.keyFor("d"), s.keyFor("&"))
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
