package tui

import (
	"maps"
	"reflect"
	"slices"
)

// keeping returns a function that puts back what a pointer points to.
func keeping(pointer any) func() {
	v := reflect.ValueOf(pointer)
	if v.Kind() != reflect.Pointer || v.IsNil() {
		return func() {}
	}
	was := reflect.New(v.Type().Elem()).Elem()
	was.Set(v.Elem())
	return func() { v.Elem().Set(was) }
}

func (s *tableScreen) inner() any { return s }

// checkpoint returns a function that takes the workbench and its cube back to how they are.
func (w *walker) checkpoint() func() {
	a := w.app
	a.notice, a.still = notice{}, stillness{}
	stack, menu, prompt, settings, derived, version := slices.Clone(a.stack), a.menu, a.prompt, a.currentSettings(), a.derived, a.version
	oracle, chosen, repetition, gutter, criteria, theme, pen := a.oracle, a.chosen, a.repetition, a.gutter, a.criteria, a.options.Theme, a.pen
	session, matrices := a.session, a.matrices
	// A session of its own can undo all that it did, and no more.
	a.session = session.Admit(w.Context(), session.Caller)
	steps := []func(){keeping(menu), keeping(prompt)}
	for _, s := range stack {
		steps = append(steps, keeping(s))
		if s, ok := s.(interface{ inner() any }); ok {
			steps = append(steps, keeping(s.inner()))
		}
	}
	return func() {
		undone := false
		for _, err := a.session.Undo(w.Context()); err == nil; _, err = a.session.Undo(w.Context()) {
			undone = true
		}
		for _, step := range steps {
			step()
		}
		for _, s := range stack {
			if s, ok := s.(*matrixScreen); ok {
				clear(s.marked)
				clear(s.pinned)
				clear(s.markedTests)
			}
		}
		a.stack, a.menu, a.prompt, a.derived, a.session, a.matrices = slices.Clone(stack), menu, prompt, derived, session, matrices
		a.equality, a.environments, a.narrowed, a.readWith = settings.rule, maps.Clone(settings.environments), maps.Clone(settings.narrowed), settings
		a.oracle, a.chosen, a.repetition, a.gutter, a.criteria, a.options.Theme, a.pen = oracle, chosen, repetition, gutter, criteria, theme, pen
		a.notice, a.still, a.leaving, w.quit = notice{}, stillness{}, false, false
		if undone || a.version != version {
			a.version++
			a.refresh()
		}
		w.send(reply(func() {}))
		w.idle()
	}
}
