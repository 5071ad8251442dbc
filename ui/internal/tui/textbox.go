package tui

import (
	"strings"

	"charm.land/bubbles/v2/textarea"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
)

func (a *app) dimStyle() lipgloss.Style {
	return lipgloss.NewStyle().Foreground(lipgloss.Color(a.pen.Palette.Dim)).Faint(a.pen.Colourless())
}

// newLine returns a box for one line. The terminal pastes into it, since the host's clipboard may not be the user's.
func (a *app) newLine(placeholder string) textinput.Model {
	line := textinput.New()
	line.Prompt, line.Placeholder = "", placeholder
	line.KeyMap.Paste.SetEnabled(false)
	state := textinput.StyleState{Placeholder: a.dimStyle(), Suggestion: a.dimStyle()}
	line.SetStyles(textinput.Styles{Focused: state, Blurred: state})
	return line
}

// newLines is newLine for any number of lines.
func (a *app) newLines(placeholder string) textarea.Model {
	area, dim := textarea.New(), a.dimStyle()
	area.MaxHeight, area.MaxWidth, area.Prompt, area.Placeholder = 0, 0, "", placeholder
	area.KeyMap.Paste.SetEnabled(false)
	state := textarea.StyleState{LineNumber: dim, CursorLineNumber: dim, Placeholder: dim}
	area.SetStyles(textarea.Styles{Focused: state, Blurred: state})
	return area
}

// withLineFeeds mends a paste, in which terminals send a line end as a carriage return.
func withLineFeeds(msg tea.Msg) tea.Msg {
	if paste, ok := msg.(tea.PasteMsg); ok {
		return tea.PasteMsg{Content: strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(paste.Content)}
	}
	return msg
}

// atEdge reports whether an area has no line above the cursor, for -1, or below it.
func atEdge(area *textarea.Model, direction int) bool {
	at := area.LineInfo()
	return direction < 0 && area.Line() == 0 && at.RowOffset == 0 || direction > 0 && area.Line() == area.LineCount()-1 && at.RowOffset >= at.Height-1
}
