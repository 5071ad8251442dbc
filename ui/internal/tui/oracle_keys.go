package tui

import (
	"context"
	"slices"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

func (s *overview) oracleMenu() {
	sc := s.wholeScope()
	s.offer("Oracles, in every abstraction", slices.Concat(s.oracleChoices(), []binding{
		{"o", "", "make a new oracle", func() {
			s.askNewOracle(func(name string) {
				s.tell("%s fills %s, and %s reviews the disputed rows", s.keyFor("O"), name, s.keyFor("W"))
			})
		}},
		heading("Fill " + sc.Oracle),
		{"f", "", "with what a system did", func() {
			if !s.allowed(s.session.May("OracleFromSystem")) {
				return
			}
			s.ask(&prompt{label: "system", about: "a name or label, or a cluster such as C1; it is used in each abstraction that has it", submit: func(name string) {
				s.fillOracle(func(ctx context.Context) (int, error) { return s.session.OracleFromSystem(ctx, sc, name) })
			}}, "")
		}},
	}, s.oracleEdits(sc))...)
}

func (s *matrixScreen) oracleMenu() {
	sc := s.scope(s.m)
	choices := append(s.oracleChoices(), binding{"o", "", "make a new oracle", s.newOracle}, heading("Fill "+sc.Oracle))
	_, cursor := s.at()
	if cursor.systems != nil {
		system := s.m.Systems[cursor.systems[0]].Name
		choices = append(choices, binding{"f", "", "with what " + s.columnName(cursor) + " did", func() {
			s.fillOracle(func(ctx context.Context) (int, error) { return s.session.OracleFromSystem(ctx, sc, system) })
		}})
	}
	switch marked := slices.DeleteFunc(slices.Clone(s.columns), func(c column) bool { return !c.marked }); {
	case len(marked) > 0:
		choices = append(choices, binding{"a", "", "also accept all answers of " + show.Count(len(marked), "marked column"), func() { s.acceptColumns(-1, marked...) }})
	case cursor.systems != nil:
		choices = append(choices, binding{"a", "", "also accept all answers of " + s.columnName(cursor), func() { s.acceptColumns(-1, cursor) }})
	}
	s.offer("Oracles", append(choices, s.oracleEdits(sc)...)...)
}

// oracleEdits are the choices that need no column.
func (a *app) oracleEdits(sc action.Scope) []binding {
	name := sc.Oracle
	return []binding{
		{"v", "", "by majority vote", func() { a.vote(action.VoteRequest{Scope: sc}, false) }},
		{"V", "", "by a vote on your terms: voters, least support, open rows only", func() { a.voteMenu(action.VoteRequest{Scope: sc}, 0) }},
		{"t", "", "from the tests' own expectations", func() {
			a.fillOracle(func(ctx context.Context) (int, error) { return a.session.OracleFromTests(ctx, sc) })
		}},
		{"i", "", "from a CSV or xlsx file", func() {
			a.askPath("read", "a table with the columns test and value, and optionally abstraction and row", "", func(path string) {
				a.fillOracle(func(ctx context.Context) (int, error) { return a.session.ImportOracle(ctx, sc, path) })
			})
		}},
		heading("The oracle " + name),
		{"w", "", "export it as a CSV or xlsx file", func() {
			e := a.viewExporter(func(ctx context.Context) (action.Table, error) { return a.session.Expectations(ctx, sc) })
			e.about = "a .csv or .xlsx file, which O i reads back"
			a.exportWith(e)
		}},
		{"l", "", "list its expectations, with support and who set them", func() { a.listOracle(sc) }},
		{"x", "", "remove it, in every abstraction", func() {
			a.change(func(ctx context.Context) error { return a.session.RemoveOracle(ctx, name) },
				a.removed(name))
		}},
	}
}

// editOracle makes a change that says what it did.
func (a *app) editOracle(act func(context.Context) (string, error), then func()) {
	name := a.oracle
	var done string
	a.change(func(ctx context.Context) (err error) {
		done, err = act(ctx)
		return err
	}, func() {
		then()
		a.tell("%s: %s", name, done)
	})
}

func (a *app) fillOracle(act func(context.Context) (int, error)) {
	a.editOracle(func(ctx context.Context) (string, error) {
		changed, err := act(ctx)
		return undoable(show.Count(changed, "expectation")+" changed", changed), err
	}, func() {})
}

func (a *app) listOracle(sc action.Scope) {
	a.push(&tableScreen{
		app: a, title: "oracle " + sc.Oracle, empty: "This oracle expects nothing here. {esc} goes back, and then {O} fills it.",
		request: func() (string, action.Flags, tableQuery) {
			// An undo may take the oracle away.
			sc.Oracle = a.oracle
			flags, now := sc, sc
			flags.Oracle = ""
			return "oracle list", append(action.Flags{sc.Oracle}, flags.Flags()...),
				func(ctx context.Context) (action.Table, error) { return a.session.Expectations(ctx, now) }
		},
	})
}

func (s *matrixScreen) acceptCell() {
	row, c := s.at()
	if row < 0 || c.systems == nil {
		s.tell("move to a system's answer first; + then accepts it")
		return
	}
	s.acceptColumns(row, c)
}

// acceptColumns accepts what columns did on one row or, for -1, on all.
func (s *matrixScreen) acceptColumns(row int, columns ...column) {
	req := action.AcceptRequest{Scope: s.scope(s.m)}
	var seen action.Seen
	if row >= 0 {
		req.Test, req.Row, seen = s.m.Tests[s.m.Rows[row].Test].Name, s.m.Rows[row].Number, action.SeenIn(s.m, s.oracle, row)
	}
	for _, c := range columns {
		for _, system := range c.systems {
			req.Systems = append(req.Systems, s.m.Systems[system].Name)
		}
	}
	s.editOracle(func(ctx context.Context) (string, error) {
		done, err := s.session.Accept(action.WithSeen(ctx, seen), req)
		return undoable(done, done.Changed), err
	}, func() {})
}
