package tui

import (
	"math"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
)

// binding is a key with what it does.
type binding struct {
	// keys are separated by spaces. The first is the one in the footer.
	keys string
	// hint, if set, puts the key in the footer.
	hint string
	help string
	run  func()
}

func (b binding) firstKey() string {
	key, _, _ := strings.Cut(b.keys, " ")
	return key
}

// typist is a screen that takes text: the keys that it does not bind, and pastes.
type typist interface{ typed(tea.Msg) bool }

func (a *app) input(msg tea.Msg) {
	searched := a.searching != nil
	a.notice, a.searching = notice{}, nil
	key, isKey := msg.(tea.KeyPressMsg)
	switch mouse, isMouse := msg.(tea.MouseMsg); {
	case searched && (isInterrupt(msg) || isKey && key.String() == "esc"):
		a.tell("stopped finding")
		return
	case isMouse:
		a.mouse(mouse)
		return
	case a.menu != nil:
		if isKey {
			a.menu.press(a, key.String())
		}
		return
	case a.prompt != nil:
		a.prompt.update(a, msg)
		return
	case isKey && press(a.keyed(a.top().bindings()), key.String()):
		return
	}
	if s, ok := a.top().(typist); ok && s.typed(msg) {
		return
	}
	if isKey && !press(a.keyed(a.globalBindings()), key.String()) {
		a.tell("%s does nothing here; %s lists the keys", key.String(), a.keyFor("?"))
	}
}

func press(bindings []binding, key string) bool {
	at := slices.IndexFunc(bindings, func(b binding) bool { return slices.Contains(strings.Fields(b.keys), key) })
	if at >= 0 {
		bindings[at].run()
	}
	return at >= 0
}

func (a *app) globalBindings() []binding {
	return slices.Concat([]binding{
		{"esc backspace", "", "go back", func() {
			if len(a.stack) == 1 {
				a.tell("this is the top; %s quits", a.keyFor("q"))
			}
			a.back()
		}},
		{"q", "", "go back, or quit at the top", func() {
			if len(a.stack) == 1 {
				a.quit()
			}
			a.back()
		}},
		{"ctrl+c", "", "cancel the run, or else quit", func() {
			if a.running == nil {
				a.quit()
			}
			a.cancelRuns()
		}},
		{"u", "", "undo the last edit", func() { a.undo("undid", a.session.Undo) }},
		{"ctrl+r", "", "redo it", func() { a.undo("redid", a.session.Redo) }},
		{"ctrl+s", "", "save as a cube", func() { a.save(func() {}) }},
		{"ctrl+e", "", "export this view, or the whole cube", a.export},
		{"ctrl+t", "", "choose a theme", a.chooseTheme},
		{"V", "", "list the saved views", a.openViews},
		{"Y", "", "show and copy the command that prints this screen", a.showCommand},
	}, a.copyBindings(), a.equalityBindings(), a.exchangeBindings(), a.searchBindings(), []binding{
		{"ctrl+p", "", "list a study's steps, open one, or run its script", a.openSteps},
		{"J", "", "show who changed what, and everyone's runs", a.showActivity},
		{"D", "", "show the runtimes and the sandbox of this machine", a.doctor},
		{":", "", paletteHelp, a.openPalette},
		{"?", "", "help", a.help},
	})
}

// mover is a grid or a scrolling text.
type mover interface {
	Move(rows, columns int)
	Page() int
}

func movement(m mover) []binding {
	const far = math.MaxInt32
	return []binding{
		{"up k", "", "up", func() { m.Move(-1, 0) }},
		{"down j", "", "down", func() { m.Move(1, 0) }},
		{"left h", "", "left", func() { m.Move(0, -1) }},
		{"right l", "", "right", func() { m.Move(0, 1) }},
		{"pgup ctrl+u", "", "a page up", func() { m.Move(-m.Page(), 0) }},
		{"pgdown ctrl+d", "", "a page down", func() { m.Move(m.Page(), 0) }},
		{"g", "", "to the top", func() { m.Move(-far, 0) }},
		{"G", "", "to the bottom", func() { m.Move(far, 0) }},
		{"home ^", "", "to the first column", func() { m.Move(0, -far) }},
		{"end $", "", "to the last column", func() { m.Move(0, far) }},
	}
}

// isMovement reports whether a binding is one of movement's, whatever its keys.
func isMovement(b binding) bool {
	return slices.ContainsFunc(movement(nil), func(m binding) bool { return m.help == b.help })
}

// filterBy asks for a pattern, which applies as it is typed. Escape restores the old one.
func (a *app) filterBy(label string, pattern *string) {
	old := *pattern
	set := func(text string) {
		*pattern = text
		a.top().refresh()
	}
	a.ask(&prompt{
		label: label, about: "a part of the text, or a pattern with * and ?; empty shows all",
		changed: set, cancelled: func() { set(old) }, submit: func(string) { a.prompt = nil },
	}, old)
}
