package tui

import (
	"fmt"
	"slices"
	"strings"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// menu offers choices, each on a key of its own, and maybe under headings.
type menu struct {
	title   string
	choices []binding
	// first is the choice at the top of the box.
	cursor, first int
	// moved and cancelled are for a menu that shows a choice before it is made.
	moved, cancelled func()
}

// menuHead is the number of lines above the choices.
const menuHead = 2

func (a *app) offer(title string, choices ...binding) {
	first := slices.IndexFunc(choices, func(b binding) bool { return !b.isHeading() })
	if first < 0 {
		a.tell("%s: there is nothing to choose", title)
		return
	}
	a.menu = &menu{title: title, choices: choices, cursor: first}
}

// startAt puts the cursor on the choice that has a key, if one has.
func (m *menu) startAt(key string) {
	if at := slices.IndexFunc(m.choices, func(b binding) bool { return b.keys == key }); key != "" && at >= 0 {
		m.cursor = at
	}
}

func (m *menu) choose(a *app) {
	a.menu = nil
	m.choices[m.cursor].run()
}

// step moves to the next or the previous choice, and maybe round the end.
func (m *menu) step(by int, round bool) {
	for at, n := m.cursor+by, len(m.choices); by != 0 && (round || at >= 0 && at < n); at += by {
		if at = (at + n) % n; !m.choices[at].isHeading() {
			m.cursor = at
			break
		}
	}
	if m.moved != nil {
		m.moved()
	}
}

func (m *menu) press(a *app, key string) {
	a.menu = nil
	if press(m.choices, key) {
		return
	}
	switch key {
	case "enter":
		m.choose(a)
		return
	case "esc", "q", "ctrl+c":
		if m.cancelled != nil {
			m.cancelled()
		}
		return
	case "up", "k", "shift+tab":
		m.step(-1, true)
	case "down", "j", "tab":
		m.step(1, true)
	default:
		a.tell("%s is not in this menu; press a key on its left, or esc", key)
	}
	a.menu = m
}

func (m *menu) view(pen *draw.Pen, width, height int) []string {
	lines := []string{pen.Bold.On(show.Text(m.title)), ""}
	room, above := max(1, height-2-menuHead), m.cursor
	if above > 0 && m.choices[above-1].isHeading() {
		above--
	}
	m.first = max(0, min(m.first, above, len(m.choices)-room), m.cursor-room+1)
	if room < len(m.choices) {
		lines[0] += pen.Dim.On(fmt.Sprintf(" ↕ %d/%d", m.cursor+1, len(m.choices)))
	}
	keyWidth := 1
	for _, choice := range m.choices {
		keyWidth = max(keyWidth, len(choice.firstKey()))
	}
	for i, choice := range m.choices[m.first:min(len(m.choices), m.first+room)] {
		var style draw.Paint
		if m.first+i == m.cursor {
			style = pen.Cursor
		}
		text := pen.Cut(show.Start(choice.help, width), width-keyWidth-7)
		if choice.isHeading() {
			lines = append(lines, pen.Dim.On("─ "+text))
		} else {
			lines = append(lines, pen.Key.On(pen.Left(choice.firstKey(), keyWidth))+" "+style.On(" "+text+" "))
		}
	}
	return lines
}

// digit returns the key for the choice at an index, if it has one.
func digit(index int) string {
	if index < 9 {
		return string(rune('1' + index))
	}
	return ""
}

// lettered gives each choice without a key the first free letter of its text, or else a digit.
func lettered(choices []binding) []binding {
	taken := "jkq"
	for _, c := range choices {
		taken += c.keys
	}
	for i, c := range choices {
		letters := strings.ToLower(c.help) + "123456789"
		if at := strings.IndexFunc(letters, func(r rune) bool {
			return (r >= 'a' && r <= 'z' || r >= '0' && r <= '9') && !strings.ContainsRune(taken, r)
		}); c.keys == "" && !c.isHeading() && at >= 0 {
			choices[i].keys, taken = letters[at:at+1], taken+letters[at:at+1]
		}
	}
	return choices
}

// maxOffered is the most names that a menu lists. More are typed, with completion.
const maxOffered = 12

// chooseName offers a few names as a menu, and asks for one of many.
func (a *app) chooseName(title string, names []string, chosen func(at int)) {
	if len(names) <= maxOffered {
		choices := make([]binding, len(names))
		for i, name := range names {
			choices[i] = binding{digit(i), "", name, func() { chosen(i) }}
		}
		a.offer(title, choices...)
		return
	}
	a.ask(&prompt{label: strings.ToLower(title), about: "a name or a part of it; tab completes", suggestions: names, submit: func(text string) {
		at := slices.Index(names, text)
		if at < 0 {
			at = slices.IndexFunc(names, action.Matcher(text))
		}
		if at < 0 {
			a.fail("nothing matches %s", text)
			return
		}
		a.prompt = nil
		chosen(at)
	}}, "")
}
