package tui

import (
	"fmt"
	"image"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"srmlab/themes"
	"srmlab/ui/internal/show"
)

const (
	minWidth, minHeight = 40, 10
	crumbGap, hintGap   = " › ", "  "
)

// bodyOrigin is where a screen's view starts in the frame.
var bodyOrigin = image.Pt(0, 1)

func (a *app) bodyHeight() int { return a.height - 3 }

// View draws the frame.
func (a *app) View() tea.View {
	content := strings.Join(a.frame(), "\n")
	if a.inTmux {
		content = show.WithoutEmojiModifiers(content)
	}
	v := tea.NewView(content)
	v.AltScreen = true
	if a.options.Mouse {
		v.MouseMode = tea.MouseModeCellMotion
	}
	if _, follows := themes.Following(a.options.Theme, false); !follows && !a.pen.Colourless() {
		v.BackgroundColor, v.ForegroundColor = lipgloss.Color(a.pen.Palette.Background), lipgloss.Color(a.pen.Palette.Text)
	}
	return v
}

func (a *app) frame() []string {
	switch {
	case len(a.stack) == 0:
		return []string{" reading…"}
	case a.width < minWidth || a.height < minHeight:
		return a.pen.Wrapped(fmt.Sprintf("The workbench needs %d×%d cells.", minWidth, minHeight), a.width, max(1, a.height))
	}
	// The body comes first, because the status says what of it is in view.
	height := a.bodyHeight()
	body := a.pen.Fill(a.top().view(a.width, height), a.width, height)
	a.still.drawn = slices.Clone(body)
	above := a.messageLines()
	copy(body[height-len(above):], a.pen.Fill(above, a.width, len(above)))
	if overlay := a.overlay(); overlay != nil {
		body = a.pen.Overlay(body, a.width, overlay)
	}
	return slices.Concat([]string{a.pen.Left(a.header(), a.width)}, body, a.pen.Fill([]string{a.statusLine(), a.footer()}, a.width, 2))
}

// overlay returns the lines of the menu or the palette, if one is open.
func (a *app) overlay() []string {
	switch {
	case a.menu != nil:
		return a.menu.view(a.pen, a.width, a.bodyHeight())
	case a.prompt != nil && a.prompt.palette != nil:
		return a.prompt.palette.lines(a.pen, a.width, a.bodyHeight())
	}
	return nil
}
