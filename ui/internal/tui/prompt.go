package tui

import (
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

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
	p.input = a.newLine(p.placeholder)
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
	key, isKey := msg.(tea.KeyPressMsg)
	if isKey && press(p.bindings(a), key.String()) {
		return
	}
	p.input.SetWidth(p.room(a.pen, a.width))
	before := p.input.View()
	if p.input, _ = p.input.Update(msg); p.changed != nil {
		p.changed(p.input.Value())
	}
	if isKey && isCommand(key) && p.input.View() == before {
		a.tell("%s does nothing here; the keys are in the last line", key.String())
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
