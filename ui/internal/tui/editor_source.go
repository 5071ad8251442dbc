package tui

import (
	"strings"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

// sourceEditor takes a system that is pasted or typed.
type sourceEditor struct {
	*app
	parent *matrixScreen
	area   textarea.Model
	// pasted is the exact text of a paste, which the area shows as shown.
	pasted, shown string
}

func newSourceEditor(parent *matrixScreen, text string) *sourceEditor {
	e := &sourceEditor{app: parent.app, parent: parent, area: parent.newLines("Paste or type a class, or plain functions.")}
	e.area.Focus()
	e.typed(tea.PasteMsg{Content: text})
	return e
}

func (e *sourceEditor) crumb() string { return "new system" }

func (e *sourceEditor) refresh() bool { return true }

func (e *sourceEditor) touched() bool { return strings.TrimSpace(e.area.Value()) != "" }

func (e *sourceEditor) typed(msg tea.Msg) bool {
	msg = withLineFeeds(msg)
	if paste, ok := msg.(tea.PasteMsg); ok {
		if e.area.Value() == "" {
			defer func() { e.pasted, e.shown = paste.Content, e.area.Value() }()
		} else if strings.Contains(paste.Content, "\t") {
			e.tell("tabs became four spaces")
		}
	} else if strings.Contains(e.pasted, "\t") || e.area.LineCount() >= maxEditorLines {
		e.tell("editing here turns tabs into four spaces and keeps %d lines; an unedited paste is added exactly", maxEditorLines)
	}
	e.area, _ = e.area.Update(msg)
	return true
}

// maxEditorLines is the text area's own limit.
const maxEditorLines = 10_000

func (e *sourceEditor) source() string {
	if e.area.Value() == e.shown {
		return e.pasted
	}
	return e.area.Value() + "\n"
}

func (e *sourceEditor) view(width, height int) []string {
	e.area.SetWidth(width)
	e.area.SetHeight(height)
	return strings.Split(e.area.View(), "\n")
}

func (e *sourceEditor) status() (about, place string) {
	return show.Text(interfaceText(e.parent.m)), ""
}

func (e *sourceEditor) bindings() []binding {
	return []binding{
		{"ctrl+s", "add and run", "name the system, add it and run it", func() {
			e.ask(&prompt{label: "name", placeholder: "typed.py", about: "its extension gives the language: .py, .java, .js or .go", submit: func(name string) {
				e.parent.addSource(action.AddSystemRequest{Name: name, Source: e.source()})
			}}, "")
		}},
		{"tab", "indent", "indent by four spaces", func() { e.area.InsertString("    ") }},
		{"ctrl+j", "", "begin a new line", func() { e.area.InsertString("\n") }},
		e.leaveEditor(e),
	}
}
