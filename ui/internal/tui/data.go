package tui

import (
	"context"
	"maps"
	"slices"
	"sync"

	tea "charm.land/bubbletea/v2"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/ui/internal/action"
)

// data is the workbench's copy of the cube.
type data struct {
	matrices []*query.Matrix
	// environments holds the user's choice for an abstraction.
	environments map[string]string
	// readAt says by which read each matrix came, so that a late one is dropped.
	readAt map[string]int
	// version rises with every read that is applied.
	version int
	reader  struct {
		sync.Mutex
		reads int
	}
}

// matrix returns an abstraction in the current repetition.
func (a *app) matrix(name string) *query.Matrix {
	at := slices.IndexFunc(a.matrices, func(m *query.Matrix) bool { return m.Name == name })
	return a.matrices[at].InRepetition(a.repetition)
}

func (a *app) scope(m *query.Matrix) action.Scope {
	return action.Scope{Abstraction: m.Name, Environment: a.environments[m.Name], Repetition: m.Repetition, Oracle: a.oracle}
}

// reread returns work that reads one abstraction again, or all if the name is empty.
func (a *app) reread(name string) func(context.Context) reply {
	environments := maps.Clone(a.environments)
	return func(ctx context.Context) reply {
		a.reader.Lock()
		defer a.reader.Unlock()
		a.reader.reads++
		number := a.reader.reads
		all, err := a.session.Matrices(ctx, action.Scope{Abstraction: name, Environment: environments[name]})
		for i, m := range all {
			if chosen := environments[m.Name]; err == nil && chosen != "" && chosen != m.Environment {
				var one []*query.Matrix
				if one, err = a.session.Matrices(ctx, action.Scope{Abstraction: m.Name, Environment: chosen}); err == nil {
					all[i] = one[0]
				}
			}
		}
		return func() { a.accept(all, number, err) }
	}
}

func (a *app) accept(all []*query.Matrix, number int, err error) {
	switch {
	case err != nil && a.readAt == nil:
		a.failure, a.commands = err, append(a.commands, tea.Quit)
		return
	case err != nil:
		a.fail("%v", err)
		return
	case a.readAt == nil:
		a.readAt, a.matrices = map[string]int{}, all
	}
	fresh := map[string]*query.Matrix{}
	for _, m := range all {
		if number > a.readAt[m.Name] {
			fresh[m.Name], a.readAt[m.Name] = m, number
		}
	}
	// Background work may still hold the old list.
	a.matrices = slices.Clone(a.matrices)
	for i, m := range a.matrices {
		if fresh[m.Name] != nil {
			a.matrices[i] = fresh[m.Name]
		}
	}
	if a.oracle = a.chosen; a.chosen == "" || slices.ContainsFunc(a.matrices, func(m *query.Matrix) bool { return m.Oracle(a.chosen) == nil }) {
		a.oracle = cube.DefaultOracle
	}
	a.version++
	a.refresh()
}

// change runs an action, reads the named abstraction or else all again, and
// calls then. If the action fails, any prompt stays open, so no typing is lost.
func (a *app) change(name string, act func(context.Context) error, then func()) {
	reread := a.reread(name)
	a.hold(func(ctx context.Context) reply {
		if err := act(ctx); err != nil {
			return func() { a.fail("%v", err) }
		}
		accept := reread(ctx)
		return func() {
			a.prompt = nil
			if accept(); a.failure == nil {
				then()
			}
		}
	})
}

func (a *app) undo(verb string, travel func(context.Context) (string, error)) {
	var what string
	a.change("", func(ctx context.Context) (err error) {
		what, err = travel(ctx)
		return err
	}, func() {
		a.dropOrphanedRuns()
		a.tell("%s the %s", verb, what)
	})
}

// stepRepetition shows the next or previous of count repetitions.
func (a *app) stepRepetition(step, count int) {
	if count == 1 {
		a.fail("there is one repetition; R runs another")
		return
	}
	a.repetition = (min(a.repetition, count)-1+step+count)%count + 1
	a.refresh()
}
