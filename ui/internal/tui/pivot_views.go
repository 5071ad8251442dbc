package tui

import (
	"context"

	"srmlab/ui/internal/action"
)

func (s *pivotScreen) saveView() {
	if !s.allowed(s.session.May("SaveView")) {
		return
	}
	req := s.request
	s.ask(&prompt{label: "name of the view", about: "it is kept in the cube; V lists the saved views", submit: func(name string) {
		s.change(func(ctx context.Context) error { return s.session.SaveView(ctx, name, req) }, func() {
			s.title = name
			s.tell("saved the view %s; V lists the saved views", name)
		})
	}}, "")
}

// openViews lists the saved views.
func (a *app) openViews() {
	s := &tableScreen{app: a, title: "saved views", empty: "No view is saved. {esc} goes back; then {p} opens a pivot, and {S} there saves it."}
	s.request = func() (string, action.Flags, tableQuery) { return "views", nil, a.session.Views }
	s.open = func(row []any) { a.openView(row[0].(string)) }
	s.rowKeys = []binding{{"x delete", "remove", "remove the saved view", s.onRow(func(row []any) {
		a.change(func(ctx context.Context) error { return a.session.RemoveView(ctx, row[0].(string)) }, a.removed(""))
	})}}
	a.push(s)
}

// openView opens a saved view, and takes over its oracle and equality.
func (a *app) openView(name string) {
	var req action.PivotRequest
	a.change(func(ctx context.Context) (err error) {
		if req, err = a.session.View(ctx, name); err == nil {
			_, err = a.session.Matrices(ctx, req.Scope)
		}
		return err
	}, func() {
		a.chosen, a.equality = req.Oracle, req.Equality
		a.change(nothing, func() { a.openPivot(req, name) })
	})
}
