package tui

import (
	"cmp"
	"context"
	"slices"

	"srmlab/query"
	"srmlab/ui/internal/action"
)

func (s *mutantList) bindings() []binding {
	with := func(use func(query.Mutant)) func() {
		return func() {
			if x, ok := s.at(); ok {
				use(x)
			} else {
				s.tell("there is no mutant here")
			}
		}
	}
	adding := "add test"
	if x, ok := s.at(); ok && x.In.Systems[x.System].Digest == "" {
		adding = ""
	}
	return slices.Concat([]binding{
		{"enter", "kill matrix", "open the kill matrix at this mutant", with(s.openMatrix)},
		{"a", s.hintFor("AddTest", adding), "add a test, and run it on the mutants", with(s.addTest)},
		{"b", "scores", "show mutation scores by system, operator, test tag or line", func() { s.openScores(s.request(), s.kills.Groupings()) }},
		{"t", "tests", "show what each test kills, and a minimal suite", func() { s.openStrength(s.request()) }},
		{"&", "filter", "filter by status, name, operator or change", func() { s.filterBy("filter", &s.filter) }},
		{"=", "", "open the whole diff", with(s.openDiff)},
		{"r", "", "run the cells that the mutants lack", s.update},
		{"+", "", "make mutants of another system, or with other operators", func() { s.offerMutation("Make mutants for", s.request(), s.cursor) }},
		{"e", "", "let only expectations kill, or any difference", func() { s.req.Strict = !s.req.Strict }},
		{"x delete", "", "remove the mutant, as equivalent to its original", with(s.remove)},
		{"tab", "", paneHelp, with(func(query.Mutant) { s.panes.focus = 1 - s.panes.focus })},
	}, s.finder.bindings(s.app, &s.grid), movement(s.panes.target(&s.grid)))
}

// scopeOf selects the matrix that a mutant is in.
func (s *mutantList) scopeOf(x query.Mutant) action.Scope {
	sc := action.Scope{Abstraction: x.In.Name, Environment: s.req.Environment}
	if x.In.Systems[x.System].Parent != 0 {
		sc.Derived = action.Mutants
	}
	return sc
}

func (s *mutantList) openMatrix(x query.Mutant) {
	s.openDerived(derivedView{name: x.In.Name, kind: s.scopeOf(x).Derived, strict: s.req.Strict}, x.In.Systems[x.System].ID)
}

func (s *mutantList) openDiff(x query.Mutant) {
	if x.In.Systems[x.System].Language == "" {
		s.fail("another tool made this mutant, and kept no source of it")
		return
	}
	req := action.ColumnsRequest{Scope: s.scopeOf(x), Columns: [2]string{x.In.Systems[x.Parent].Name, x.In.Systems[x.System].Name}}
	s.hold(func(ctx context.Context) reply {
		diff, err := s.session.DiffSources(ctx, req)
		return func() {
			if s.allowed(err) {
				s.openSources(diff, req.Flags())
			}
		}
	})
}

func (s *mutantList) update() {
	if s.kills.Unfinished == nil {
		s.tell("no mutant lacks a cell that could be run; %s makes more", s.keyFor("+"))
	} else if s.allowed(s.session.May("Mutate")) {
		s.rerunMutants(s.request(), s.kills.Unfinished, action.Added{})
	}
}

func (s *mutantList) addTest(x query.Mutant) {
	if x.In.Systems[x.System].Digest == "" {
		s.fail("another tool ran this mutant; add the test there, and import its results again")
		return
	}
	if !s.allowed(cmp.Or(s.session.May("AddTest"), s.session.May("Mutate"))) {
		return
	}
	var added action.Added
	scope := s.scopeOf(x)
	s.ask(testPrompt(x.In, func(calls string) {
		s.change(func(ctx context.Context) (err error) {
			added, err = s.session.AddTest(ctx, action.AddTestRequest{Scope: scope, Calls: calls})
			return err
		}, func() {
			if s.req.Only != nil {
				s.req.Only = append(slices.Clone(s.req.Only), added.Name)
			}
			s.rerunMutants(s.request(), []string{scope.Abstraction}, added)
		})
	}), "")
}

func (s *mutantList) remove(x query.Mutant) {
	req := action.RemoveRequest{Scope: s.scopeOf(x), Systems: []string{x.In.Systems[x.System].Name}}
	s.change(s.removal(req), s.removed(x.In.Systems[x.System].Label))
}
