package tui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"srmlab/ui/internal/show"
)

// editor is a screen on which every printable key is text.
type editor interface {
	typist
	// touched reports whether leaving would lose something.
	touched() bool
}

func (a *app) leaveEditor(e editor) binding {
	return binding{"esc ctrl+c", "cancel", "leave the editor", func() {
		if e.touched() {
			a.offer("What you typed is not added yet", binding{"d", "", "discard it", a.back}, binding{"e", "", "go on editing", func() {}})
		} else {
			a.back()
		}
	}}
}

// editorHelp lists an editor's keys in a menu, since ? is text there.
func (a *app) editorHelp() binding {
	return binding{"f1", "keys", "list these keys", func() {
		a.offer("Keys", slices.DeleteFunc(a.keyed(a.top().bindings()), func(b binding) bool { return isMovement(b) || b.firstKey() == "esc" })...)
	}}
}

// waitScreen stands in front of the data while a long action runs, and stops that if it is left.
type waitScreen struct {
	*app
	title, doing, stopping string
	cancel                 context.CancelFunc
}

func (s *waitScreen) crumb() string { return s.title }

func (s *waitScreen) refresh() bool { return true }

func (s *waitScreen) busy() bool { return true }

func (s *waitScreen) leave() { s.cancel() }

func (s *waitScreen) status() (about, place string) { return "", "" }

func (s *waitScreen) view(width, _ int) []string {
	return s.pen.Paragraph("\n"+show.Text(s.doing)+s.withKeys(". {esc} stops, and "+s.stopping+"."), "", width)
}

func (s *waitScreen) bindings() []binding { return []binding{{"esc q ctrl+c", "stop", "stop", s.back}} }

// typed takes the other keys, since an edit would have to wait for the action.
func (s *waitScreen) typed(tea.Msg) bool {
	s.tell("other keys work again when this is done; esc stops it")
	return true
}

func (s *waitScreen) touched() bool { return false }
