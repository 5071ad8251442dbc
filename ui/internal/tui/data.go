package tui

import (
	"context"
	"maps"
	"slices"
	"sync"

	tea "charm.land/bubbletea/v2"

	"srmlab/cube"
	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/ui/internal/action"
)

// data is the workbench's copy of the cube.
type data struct {
	matrices []*query.Matrix
	// vanished has the last state of those that an undo took out, for the jobs that still name one.
	vanished map[string]*query.Matrix
	// equality applies to every abstraction. After changing it or the next two, call change.
	equality value.Rule
	// environments holds the user's choice for an abstraction, and narrowed the only tests to cluster it on.
	environments map[string]string
	narrowed     map[string][]string
	// derived is set while an abstraction shows its mutants or its patches; see openDerived.
	derived *derivedView
	// asked counts the reads, and applied is the number of the latest that arrived, so that a late one is dropped.
	asked, applied int
	// version rises whenever the data or the oracle may have changed.
	version int
	reader  sync.Mutex
	// readWith is how the matrices were read.
	readWith readSettings
}

// readSettings are those of the user's choices that take a new reading of the cube.
type readSettings struct {
	rule         value.Rule
	environments map[string]string
	narrowed     map[string][]string
}

func (a *app) currentSettings() readSettings {
	return readSettings{a.equality, maps.Clone(a.environments), maps.Clone(a.narrowed)}
}

func (s readSettings) equal(other readSettings) bool {
	return s.rule.String() == other.rule.String() && maps.Equal(s.environments, other.environments) && maps.EqualFunc(s.narrowed, other.narrowed, slices.Equal)
}

// matrix returns an abstraction in the current repetition.
func (a *app) matrix(name string) *query.Matrix {
	if a.derives(name) {
		return a.derived.m.InRepetition(a.repetition)
	}
	at := slices.IndexFunc(a.matrices, func(m *query.Matrix) bool { return m.Name == name })
	if at < 0 {
		return a.vanished[name]
	}
	return a.matrices[at].InRepetition(a.repetition)
}

// scope describes a matrix as it is on screen.
func (a *app) scope(m *query.Matrix) action.Scope {
	sc := a.wholeScope()
	sc.Abstraction, sc.Environment, sc.Only = m.Name, a.environments[m.Name], present(m, a.narrowed[m.Name])
	if sc.Repetition = 0; m.Repetitions > 1 {
		sc.Repetition = m.Repetition
	}
	if a.derives(m.Name) {
		sc.Derived = a.derived.kind
	}
	return sc
}

// present returns those names of tests that the matrix still has.
func present(m *query.Matrix, tests []string) []string {
	return slices.DeleteFunc(slices.Clone(tests), func(name string) bool {
		return !slices.ContainsFunc(m.Tests, func(t cube.Test) bool { return t.Name == name })
	})
}

// wholeScope is the whole cube, as it is judged on screen.
func (a *app) wholeScope() action.Scope {
	sc := action.Scope{Oracle: a.oracle, Equality: a.equality}
	if a.repetition > 1 && slices.ContainsFunc(a.matrices, func(m *query.Matrix) bool { return m.Repetitions >= a.repetition }) {
		sc.Repetition = a.repetition
	}
	return sc
}

// reread returns work that reads the cube again. The session keeps what has not changed.
func (a *app) reread() func(context.Context) reply {
	settings := a.currentSettings()
	environments, narrowed, equality := settings.environments, settings.narrowed, settings.rule
	oracle, repetition, view := a.oracle, a.repetition, a.derived
	return func(ctx context.Context) reply {
		a.reader.Lock()
		defer a.reader.Unlock()
		a.asked++
		number := a.asked
		ctx, stop := a.session.Limit(ctx)
		defer stop()
		all, err := a.session.Matrices(ctx, action.Scope{Equality: equality})
		var derived *query.Matrix
		for i := 0; i < len(all) && err == nil; i++ {
			m := all[i]
			sc := action.Scope{Abstraction: m.Name, Environment: environments[m.Name], Only: present(m, narrowed[m.Name]), Equality: equality}
			if sc.Environment != "" || len(sc.Only) > 0 {
				all[i], err = a.session.Matrix(ctx, sc)
			}
			if err == nil && view != nil && view.name == m.Name {
				sc.Derived = view.kind
				derived, err = a.session.Matrix(ctx, sc)
			}
			// Judging now spares the screen's goroutine.
			if err == nil && m.Oracle(oracle) != nil {
				all[i].InRepetition(repetition).Tally(all[i].Oracle(oracle))
			}
		}
		err = action.Overdue(ctx, err)
		return func() {
			switch {
			case err != nil && a.applied == 0:
				a.failure, a.commands = err, append(a.commands, tea.Quit)
			case err != nil:
				a.fail("%v", err)
			case number > a.applied && equality.String() == a.equality.String() && maps.EqualFunc(narrowed, a.narrowed, slices.Equal):
				if a.applied, a.readWith = number, settings; derived != nil {
					view.m = derived
				}
				a.accept(all)
			}
		}
	}
}

func (a *app) accept(all []*query.Matrix) {
	a.leaveVanished(all)
	a.matrices = all
	if a.oracle = a.chosen; a.chosen == "" || slices.ContainsFunc(a.matrices, func(m *query.Matrix) bool { return m.Oracle(a.chosen) == nil }) {
		a.oracle = cube.DefaultOracle
	}
	a.version++
	a.refresh()
}
