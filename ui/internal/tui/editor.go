package tui

import "slices"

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
