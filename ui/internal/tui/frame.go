package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

const minWidth, minHeight = 40, 10

// View draws the frame.
func (a *app) View() tea.View {
	content := strings.Join(a.frame(), "\n")
	if a.inTmux {
		content = show.WithoutEmojiModifiers(content)
	}
	v := tea.NewView(content)
	v.AltScreen = true
	if a.options.Theme != "auto" {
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
	above := a.messageLines()
	height := a.height - 3
	body := a.pen.Fill(a.top().view(a.width, height), a.width, height)
	copy(body[height-len(above):], above)
	if a.menu != nil {
		body = a.pen.Overlay(body, a.width, a.menu.view(a.pen, height))
	}
	return a.pen.Fill(slices.Concat([]string{a.header()}, body, []string{a.statusLine(), a.footer()}), a.width, a.height)
}

// shower is a screen about one matrix.
type shower interface{ shown() *query.Matrix }

func (a *app) header() string {
	crumbs := []string{a.session.Title()}
	if a.session.Unsaved() {
		crumbs[0] += " (unsaved)"
	}
	var m *query.Matrix
	for _, s := range a.stack {
		if crumb := s.crumb(); crumb != "" {
			crumbs = append(crumbs, crumb)
		}
		if s, ok := s.(shower); ok {
			m = s.shown()
		}
	}
	settings := []string{"oracle: " + show.Text(a.oracle), "equality: " + a.equalityText()}
	if m != nil && len(m.Environments) > 1 {
		settings = append(settings, "in "+show.Text(m.Environment))
	}
	if m != nil && m.Repetitions > 1 {
		settings = append(settings, fmt.Sprintf("repetition %d/%d", m.Repetition, m.Repetitions))
	} else if m == nil && a.repetition > 1 {
		settings = append(settings, fmt.Sprint("repetition ", a.repetition))
	}
	right := strings.Join(settings, " · ") + " "
	if a.pen.StringWidth(strings.Join(crumbs, " › ")+right)+3 > a.width || a.pen.StringWidth(right) > a.width*3/4 {
		right = strings.NewReplacer("repetition", "rep", "equality:", "eq:").Replace(right)
	}
	right = a.pen.Cut(right, a.width*3/4)
	return a.pen.Ends(" "+a.path(crumbs, a.width-a.pen.StringWidth(right)-3), a.pen.Dim.On(right), a.width)
}

// path fits the crumbs into width by shortening the longest, then dropping the first.
func (a *app) path(crumbs []string, width int) string {
	limit := width
	fitted := func() (parts []string) {
		for _, crumb := range crumbs {
			parts = append(parts, a.pen.Cut(show.Start(crumb, width), limit))
		}
		return parts
	}
	for a.pen.StringWidth(strings.Join(fitted(), " › ")) > width && limit > 1 {
		if limit--; limit < 14 && len(crumbs) > 2 {
			crumbs, limit = append([]string{"…"}, crumbs[2:]...), width
		}
	}
	parts := fitted()
	parts[len(parts)-1] = (a.pen.Accent + a.pen.Bold).On(parts[len(parts)-1])
	return strings.Join(parts, a.pen.Dim.On(" › "))
}

// message returns the notice or else the prompt's explanation, wrapped.
func (a *app) message() (lines []string) {
	text, style := a.notice.text, a.pen.Accent
	switch {
	case a.notice.failed:
		text, style = "✗ "+text, a.pen.Fail
	case text == "" && a.prompt != nil:
		text, style = a.prompt.about, a.pen.Dim
	}
	if text == "" {
		return nil
	}
	for line := range strings.SplitSeq(a.pen.Wrap(show.Start(text, a.width), a.width-2, ""), "\n") {
		lines = append(lines, a.pen.Left(" "+style.On(line), a.width))
	}
	return lines[:min(len(lines), 4)]
}

// messageLines returns the lines of the message that do not fit the status line.
func (a *app) messageLines() []string {
	lines := a.message()
	if a.prompt != nil || len(lines) == 0 {
		return lines
	}
	return lines[:len(lines)-1]
}

func (a *app) statusLine() string {
	about, place := a.top().status()
	switch message := a.message(); {
	case a.prompt != nil:
		return a.prompt.view(a.pen, a.width)
	case len(message) > 0:
		return message[len(message)-1]
	case a.running != nil:
		s := a.running.progress
		bar := draw.Bar(14, draw.Share{Count: s.Done(), Glyph: "█", Paint: a.pen.Accent},
			draw.Share{Count: max(s.Planned-s.Done(), 1-s.Planned), Glyph: "░", Paint: a.pen.Dim})
		about = bar + " " + action.Progress(s) + " · ctrl+c cancels"
	}
	if s, ok := a.top().(interface{ busy() bool }); ok && s.busy() && a.running == nil {
		about = a.pen.Warn.On("working…") + " " + about
	}
	if a.pen.StringWidth(about+place)+4 > a.width {
		place = ""
	}
	return a.pen.Ends(" "+about, a.pen.Dim.On(place)+" ", a.width)
}

// footer shows as many hints as fit, and always how to get help.
func (a *app) footer() string {
	bindings, last := a.top().bindings(), []binding{{keys: "?", hint: "help"}}
	switch _, typing := a.top().(editor); {
	case a.menu != nil:
		bindings, last = []binding{{keys: "enter", hint: "choose"}, {keys: "esc", hint: "cancel"}}, nil
	case a.prompt != nil:
		bindings, last = a.prompt.bindings(a), nil
	case typing:
		last = nil
	case len(a.stack) > 1:
		last = append([]binding{{keys: "esc", hint: "back"}}, last...)
	default:
		last = append([]binding{{keys: "q", hint: "quit"}}, last...)
	}
	spell := func(bindings []binding) string {
		var hints []string
		for _, b := range bindings {
			if b.hint != "" {
				hints = append(hints, (a.pen.Accent+a.pen.Bold).On(b.firstKey())+" "+a.pen.Dim.On(b.hint))
			}
		}
		return " " + strings.Join(hints, "  ")
	}
	bindings = slices.DeleteFunc(bindings, func(b binding) bool { return b.hint == "" })
	for len(bindings) > 0 && a.pen.StringWidth(spell(slices.Concat(bindings, last))) > a.width {
		bindings = bindings[:len(bindings)-1]
	}
	return spell(slices.Concat(bindings, last))
}
