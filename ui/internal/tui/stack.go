package tui

import (
	"slices"

	"srmlab/query"
)

// screen is one level of the drill.
type screen interface {
	// crumb names the screen in the path at the top.
	crumb() string
	// refresh is called when the data has changed. It reports whether the
	// screen still has something to show.
	refresh() bool
	bindings() []binding
	view(width, height int) []string
	// status describes the view, and the cursor's place in it.
	status() (about, place string)
}

func (a *app) top() screen {
	if len(a.stack) == 0 {
		return nil
	}
	return a.stack[len(a.stack)-1]
}

func (a *app) push(s screen) {
	if s.refresh() {
		a.stack = append(a.stack, s)
		if err := a.clash(s); err != nil {
			a.fail("%v", err)
		}
	}
}

func (a *app) back() {
	if len(a.stack) > 1 {
		a.keep(len(a.stack) - 1)
	}
}

// underlay puts the overview beneath the open screens, and reports whether it was not there.
func (a *app) underlay() bool {
	if _, there := a.stack[0].(*overview); there {
		return false
	}
	above := a.stack
	a.stack = nil
	a.push(newOverview(a))
	a.stack = append(a.stack, above...)
	return true
}

// backTo is keep, except that it stops at an editor with text to lose, which then asks.
func (a *app) backTo(n int) bool {
	for i := len(a.stack) - 1; i >= n; i-- {
		if e, ok := a.stack[i].(editor); ok && e.touched() {
			a.keep(i + 1)
			press(a.top().bindings(), "esc")
			return false
		}
	}
	a.keep(n)
	return true
}

// keep closes the screens above the first n.
func (a *app) keep(n int) {
	for _, s := range a.stack[n:] {
		if s, ok := s.(interface{ leave() }); ok {
			s.leave()
		}
	}
	a.stack = a.stack[:n]
	a.closeDerived()
}

// refresh tells every screen that the data changed, and leaves those that it emptied.
func (a *app) refresh() {
	for i, s := range a.stack {
		if (a.derived == nil || i >= a.derived.depth) && !s.refresh() && i > 0 {
			a.keep(i)
			return
		}
	}
}

// undisturbed reports whether the user is still on a screen, and not in the midst of a question.
func (a *app) undisturbed(from screen) bool {
	return a.top() == from && a.prompt == nil && a.menu == nil
}

// openAt returns the place in the stack of the first screen of a kind, or -1.
func openAt[S screen](stack []screen) int {
	return slices.IndexFunc(stack, func(s screen) bool { _, is := s.(S); return is })
}

// nearestMatrix returns that of the topmost screen that is about one, or nil.
func (a *app) nearestMatrix() *query.Matrix {
	for _, s := range slices.Backward(a.stack) {
		if s, ok := s.(shower); ok && s.shown() != nil {
			return s.shown()
		}
	}
	return nil
}

// shower is a screen about one matrix.
type shower interface{ shown() *query.Matrix }

// leaveVanished closes the screens of the abstractions that an undo has taken out of the cube.
func (a *app) leaveVanished(all []*query.Matrix) {
	present := map[string]bool{}
	for _, m := range all {
		present[m.Name] = true
	}
	for _, m := range a.matrices {
		if present[m.Name] {
			continue
		}
		if a.vanished == nil {
			a.vanished = map[string]*query.Matrix{}
		}
		a.vanished[m.Name] = m
		at := slices.IndexFunc(a.stack, func(s screen) bool {
			about, is := s.(shower)
			return is && about.shown() != nil && about.shown().Name == m.Name
		})
		if at >= 0 {
			a.keep(max(at, 1))
		}
		if at == 0 {
			a.stack[0] = newOverview(a)
		}
	}
}
