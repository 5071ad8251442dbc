package tui

import (
	"math"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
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
	a.notice = notice{}
	key, isKey := msg.(tea.KeyPressMsg)
	switch {
	case a.menu != nil:
		if isKey {
			a.menu.press(a, key.String())
		}
		return
	case a.prompt != nil:
		a.prompt.update(a, msg)
		return
	case isKey && press(a.top().bindings(), key.String()):
		return
	}
	if s, ok := a.top().(typist); ok && s.typed(msg) {
		return
	}
	if isKey && !press(a.globalBindings(), key.String()) {
		a.tell("%s does nothing here; ? lists the keys", key.String())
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
				a.tell("this is the top; q quits")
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
		{"ctrl+t", "", "switch between the dark and the light theme", func() {
			a.setPen(a.pen.Palette.Name == "dark", a.pen.Ruler)
			a.options.Theme = a.pen.Palette.Name
		}},
		{"V", "", "list the saved views", a.openViews},
		{"Y", "", "show and copy the command that prints this screen", a.showCommand},
	}, a.equalityBindings(), a.exchangeBindings(), []binding{
		{"D", "", "show the runtimes and the sandbox of this machine", a.doctor},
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

// finder remembers what was last looked for in a grid.
type finder struct{ pattern string }

func (f *finder) bindings(a *app, grid *draw.Grid) []binding {
	find := func(direction int) {
		switch {
		case f.pattern == "":
			a.tell("/ says what to find")
		case !grid.Find(action.Matcher(f.pattern), direction):
			a.fail("nothing here matches %s", f.pattern)
		}
	}
	return []binding{
		{"/", "", "find a call, a value or a column", func() {
			a.ask(&prompt{label: "find", submit: func(text string) {
				a.prompt, f.pattern = nil, text
				find(1)
			}}, "")
		}},
		{"n", "", "find the next", func() { find(1) }},
		{"N", "", "find the previous", func() { find(-1) }},
	}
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
