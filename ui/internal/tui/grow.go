package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

// grow adds a row or column, shows it on the whole matrix, and runs its cells alone.
func (s *matrixScreen) grow(add func(context.Context) (action.Added, error)) {
	var added action.Added
	s.change(func(ctx context.Context) (err error) {
		added, err = add(ctx)
		return err
	}, s.admitting(&added, func() {
		whole := s.surface()
		whole.reshape(func() {
			if whole.panes.focus = 0; added.Tests != nil {
				whole.differing, whole.rowFilter = false, ""
			} else {
				whole.columnFilter = ""
			}
		})
		whole.jump(place{test: cmp.Or(added.Tests...), system: cmp.Or(added.Systems...)})
		s.run(s.name, whole.m.Repetition, added, func() string {
			return strings.Join(append([]string{outcome(s.matrix(s.name), added)}, added.Warnings...), " · ")
		})
	}))
}

// surface goes back to the whole matrix, and returns it. A system that was opened from a list has none beneath it, and gets one in its place.
func (s *matrixScreen) surface() *matrixScreen {
	for i, one := range slices.Backward(s.stack) {
		if whole, ok := one.(*matrixScreen); ok && whole.level == wholeMatrix && whole.name == s.name {
			s.keep(i + 1)
			return whole
		}
	}
	if at := slices.Index(s.stack, screen(s)); at > 0 {
		s.keep(at)
	}
	whole := newMatrix(s.app, s.name)
	s.push(whole)
	return whole
}

// outcome says what a new row or column turned out to do.
func outcome(m *query.Matrix, added action.Added) string {
	system := slices.IndexFunc(m.Systems, func(s cube.System) bool { return slices.Contains(added.Systems, s.ID) })
	switch {
	case system < 0 && len(m.Clusters) == 1:
		return "there is one cluster"
	case system < 0 || m.ClusterOf(system) == 0:
		return "there are " + show.Count(len(m.Clusters), "cluster")
	case len(m.Clusters[m.ClusterOf(system)-1].Systems) == 1:
		return fmt.Sprintf("%s behaves like no other: it is C%d", added.Name, m.ClusterOf(system))
	}
	return fmt.Sprintf("%s joins C%d", added.Name, m.ClusterOf(system))
}

func (s *matrixScreen) addTest() {
	if !s.allowed(s.session.May("AddTest")) {
		return
	}
	scope := s.scope(s.m)
	p := testPrompt(s.m, func(calls string) {
		s.grow(func(ctx context.Context) (action.Added, error) {
			return s.session.AddTest(ctx, action.AddTestRequest{Scope: scope, Calls: calls})
		})
	})
	p.keys = []binding{{"tab", "sheet editor", "", func() {
		typed := strings.TrimSpace(s.prompt.input.Value())
		calls, err := sheet.ParseCalls(typed)
		if err != nil && typed != "" {
			s.fail("%v", err)
			return
		}
		s.prompt = nil
		s.push(newSheetEditor(s.app, s.m.Interface(), calls, "add and run", s.addSheet))
	}}}
	s.ask(p, "")
}

func (s *matrixScreen) addSheet(e *sheetEditor) {
	req := action.AddTestRequest{Scope: s.scope(s.m), Cells: e.cells}
	s.ask(&prompt{label: "name", about: "empty names the test by its calls", submit: func(name string) {
		req.Name, e.name, s.prompt = name, name, nil
		s.grow(func(ctx context.Context) (action.Added, error) { return s.session.AddTest(ctx, req) })
	}}, e.name)
}

func testPrompt(m *query.Matrix, submit func(calls string)) *prompt {
	example := "f(1, 2)"
	if at := slices.IndexFunc(m.Rows, func(r query.Row) bool { return !r.Creates() && len(r.Call) < 50 }); at >= 0 {
		example = show.Text(m.Rows[at].Call)
	}
	return &prompt{
		label: "new test", placeholder: example + " -> expected", submit: submit,
		about: interfaceText(m) + " · -> is optional · ; joins calls on one instance",
	}
}
