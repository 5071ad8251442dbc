package tui

import (
	"strings"

	"charm.land/bubbles/v2/textarea"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"srmlab/ui/internal/action"
)

// labelWidth is the margin that holds the names of the fields.
const labelWidth = 13

// field is a line of text, an area of several, or neither.
type field struct {
	name  action.SearchField
	about string
	line  *textinput.Model
	area  *textarea.Model
	// filled is the text that it began with.
	filled string
}

func (a *app) newField(name action.SearchField, text, placeholder, about string) *field {
	line := a.newLine(placeholder)
	line.SetWidth(max(4, a.width-labelWidth-2))
	line.SetValue(text)
	return &field{name: name, about: about, line: &line, filled: line.Value()}
}

func (a *app) newArea(name action.SearchField, text, placeholder, about string) *field {
	area := a.newLines(placeholder)
	area.ShowLineNumbers = false
	area.SetWidth(max(4, a.width-labelWidth-1))
	area.SetHeight(strings.Count(text, "\n") + 2)
	area.SetValue(strings.TrimSpace(text))
	return &field{name: name, about: about, area: &area, filled: area.Value()}
}

func (f *field) value() string {
	switch {
	case f.line != nil:
		return f.line.Value()
	case f.area != nil:
		return f.area.Value()
	}
	return ""
}

func (f *field) text() string { return strings.TrimSpace(f.value()) }

func (f *field) set(text string) {
	f.line.SetValue(text)
	f.line.CursorEnd()
}

func (f *field) setFocus(on bool) {
	switch {
	case f.line != nil && on:
		f.line.Focus()
	case f.line != nil:
		f.line.Blur()
	case f.area != nil && on:
		f.area.Focus()
	case f.area != nil:
		f.area.Blur()
	}
}

// update reports whether the text changed.
func (f *field) update(msg tea.Msg) bool {
	before := f.value()
	msg = withLineFeeds(msg)
	if f.line != nil {
		*f.line, _ = f.line.Update(msg)
	} else if f.area != nil {
		*f.area, _ = f.area.Update(msg)
	}
	return f.value() != before
}

// atEnd reports whether an area's cursor is after all its text.
func (f *field) atEnd() bool {
	lines, at := strings.Split(f.value(), "\n"), f.area.LineInfo()
	return f.area.Line() == len(lines)-1 && at.StartColumn+at.ColumnOffset >= len([]rune(lines[len(lines)-1]))
}
