package tui

import tea "charm.land/bubbletea/v2"

// copy puts text on the clipboard of the user's terminal, through OSC 52.
func (a *app) copy(text string) { a.commands = append(a.commands, tea.SetClipboard(text)) }
