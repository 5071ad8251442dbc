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

// heading starts a topic in the help, or in a menu.
func heading(title string) binding { return binding{help: title} }

func (b binding) isHeading() bool { return b.run == nil }

// unless returns bindings that, while there is an obstacle, leave the footer and only name it.
func (a *app) unless(obstacle string, bindings ...binding) []binding {
	for i, b := range bindings {
		if obstacle != "" && !b.isHeading() {
			bindings[i].hint, bindings[i].run = "", func() { a.tell("%s", obstacle) }
		}
	}
	return bindings
}

// hintFor keeps a key out of the footer of a guest whose role lacks its action.
func (a *app) hintFor(name, hint string) string { return either(a.session.May(name) == nil, hint, "") }

// either picks a text, such as a hint, by a state.
func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// typist is a screen that takes text: the keys that it does not bind, and pastes.
type typist interface{ typed(tea.Msg) bool }

func (a *app) input(msg tea.Msg) {
	searched := a.searching != nil
	a.notice, a.searching = notice{}, nil
	a.still.keyCame()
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
	case isKey && a.pressOwn(key):
		return
	}
	if s, ok := a.top().(typist); ok && s.typed(msg) {
		if isKey && isCommand(key) {
			a.still.remark = key.String() + " does nothing here; f1 lists the keys"
		}
		return
	}
	if isKey && !press(a.keyed(a.globalBindings()), key.String()) {
		a.tell("%s does nothing here; %s lists the keys", key.String(), a.keyFor("?"))
	}
}

// isCommand reports whether a key neither is text nor moves through text.
func isCommand(key tea.KeyPressMsg) bool {
	return key.Text == "" && !slices.Contains([]rune{tea.KeyLeft, tea.KeyRight, tea.KeyUp, tea.KeyDown, tea.KeyHome, tea.KeyEnd, tea.KeyBackspace, tea.KeyDelete}, key.Code)
}

// pressOwn presses a key of the screen on top, and reports whether that has it.
func (a *app) pressOwn(key tea.KeyPressMsg) bool {
	bindings := a.top().bindings()
	if _, typing := a.top().(editor); typing {
		bindings = append(bindings, a.editorHelp())
	}
	b, ok := bound(a.keyed(bindings), key.String())
	if ok {
		a.trigger(b)
	}
	return ok
}

// trigger runs a binding. One that moves says so if it meets an edge.
func (a *app) trigger(b binding) {
	a.still.remark = edges[b.help]
	b.run()
}

func bound(bindings []binding, key string) (b binding, ok bool) {
	at := slices.IndexFunc(bindings, func(b binding) bool { return slices.Contains(strings.Fields(b.keys), key) })
	if at < 0 {
		return b, false
	}
	return bindings[at], true
}

func press(bindings []binding, key string) bool {
	b, ok := bound(bindings, key)
	if ok {
		b.run()
	}
	return ok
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

// edges say, by the help of each of movement's bindings, why it went nowhere.
var edges = map[string]string{
	"up": "at the top", "a page up": "at the top", "to the top": "at the top",
	"down": "at the bottom", "a page down": "at the bottom", "to the bottom": "at the bottom",
	"left": "no further left", "to the first column": "no further left", "right": "no further right", "to the last column": "no further right",
}

// isMovement reports whether a binding is one of movement's, whatever its keys.
func isMovement(b binding) bool { return edges[b.help] != "" }
