package tui

import (
	"fmt"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// prompt asks for a line of text. It stays open until submit closes it.
type prompt struct {
	label, about, placeholder string
	suggestions               []string
	// inCell asks the screen to show the text in the cursor's cell too.
	inCell    bool
	submit    func(text string)
	changed   func(text string)
	cancelled func()
	// keys take precedence over editing.
	keys []binding
	// palette, if set, shows the prompt in a box above its matches.
	palette *commandPalette

	input textinput.Model
}

func (a *app) ask(p *prompt, text string) {
	p.input = textinput.New()
	p.input.Prompt, p.input.Placeholder = "", p.placeholder
	p.input.KeyMap.Paste.SetEnabled(false) // the terminal pastes; the host's clipboard may not be the user's
	dim := lipgloss.NewStyle().Foreground(lipgloss.Color(a.pen.Palette.Dim)).Faint(a.pen.Colourless())
	p.input.SetStyles(textinput.Styles{Focused: textinput.StyleState{Placeholder: dim, Suggestion: dim}})
	p.input.ShowSuggestions = true
	p.input.SetSuggestions(p.suggestions)
	p.input.SetWidth(p.room(a.pen, a.width))
	p.input.SetValue(text)
	p.input.Focus()
	a.prompt = p
}

func (p *prompt) room(pen *draw.Pen, width int) int {
	if p.palette != nil {
		return max(4, p.palette.width(width)-4)
	}
	return max(4, width-min(pen.StringWidth(show.Text(p.label)), width/2)-5)
}

func (p *prompt) bindings(a *app) []binding {
	hint := "done"
	if p.palette != nil {
		hint = "run"
	}
	bindings := append([]binding{{"enter", hint, "", func() { p.submit(strings.TrimSpace(p.input.Value())) }}}, p.keys...)
	return append(bindings, binding{"esc ctrl+c", "cancel", "", func() {
		if a.prompt = nil; p.cancelled != nil {
			p.cancelled()
		}
	}})
}

func (p *prompt) update(a *app, msg tea.Msg) {
	if key, ok := msg.(tea.KeyPressMsg); ok && press(p.bindings(a), key.String()) {
		return
	}
	p.input.SetWidth(p.room(a.pen, a.width))
	if p.input, _ = p.input.Update(msg); p.changed != nil {
		p.changed(p.input.Value())
	}
}

func (p *prompt) view(pen *draw.Pen, width int) string {
	return " " + (pen.Accent + pen.Bold).On(pen.Cut(show.Text(p.label), width/2)+" ›") + " " + p.input.View()
}

// cell returns the end of the text, for a grid to show in place.
func (p *prompt) cell(pen *draw.Pen) draw.Cell {
	text := []rune(show.Text(p.input.Value()))
	if len(text) > 10 {
		text = append([]rune("…"), text[len(text)-9:]...)
	}
	return draw.Cell{Text: (pen.Oracle + pen.Bold).On(string(text)) + pen.Cursor.On(" "), Own: true}
}

// menu offers choices, each on a key of its own.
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
	if len(choices) == 0 {
		a.tell("%s: there is nothing to choose", title)
		return
	}
	a.menu = &menu{title: title, choices: choices}
}

func (m *menu) choose(a *app) {
	a.menu = nil
	m.choices[m.cursor].run()
}

func (m *menu) moveTo(choice int) {
	if m.cursor = (choice + len(m.choices)) % len(m.choices); m.moved != nil {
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
	case "up", "k":
		m.moveTo(m.cursor - 1)
	case "down", "j":
		m.moveTo(m.cursor + 1)
	}
	a.menu = m
}

func (m *menu) view(pen *draw.Pen, height int) []string {
	lines := []string{pen.Bold.On(show.Text(m.title)), ""}
	room := max(1, height-2-menuHead)
	m.first = max(0, min(m.first, m.cursor, len(m.choices)-room), m.cursor-room+1)
	first := m.first
	if room < len(m.choices) {
		lines[0] += pen.Dim.On(fmt.Sprintf(" ↕ %d/%d", m.cursor+1, len(m.choices)))
	}
	for i, choice := range m.choices[first:min(len(m.choices), first+room)] {
		var style draw.Paint
		if first+i == m.cursor {
			style = pen.Cursor
		}
		lines = append(lines, (pen.Accent+pen.Bold).On(pen.Left(choice.firstKey(), 1))+" "+style.On(" "+show.Text(choice.help)+" "))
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
