package tui

import (
	"context"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// wholeText is more lines than any value that a cube can hold needs.
const wholeText = 1 << 20

// textScreen scrolls through a text that is laid out once for each width.
type textScreen struct {
	*app
	title  string
	render func(p *draw.Pen, width int) []string
	// whole, if set, is what a copy takes in place of the lines.
	whole string
	// opensAt, if set, picks the line to start at.
	opensAt func(lines []string) int

	lines    []string
	laidOut  layout
	scroll   draw.Scroll
	position string
	pattern  string
}

// printedText is a text that a command prints, from the cube unless it has another source.
type printedText struct {
	*textScreen
	name, source string
	flags        action.Flags
}

func (s *printedText) command() (string, action.Flags) { return s.name, s.flags }
func (s *printedText) commandSource() string           { return s.source }

// newProse shows paragraphs of plain text.
func (a *app) newProse(title, text string) *textScreen {
	return &textScreen{app: a, title: title, render: func(p *draw.Pen, width int) []string {
		return p.Paragraph(strings.Join(show.Lines(text), "\n"), "", width)
	}}
}

// newListing shows a numbered source.
func (a *app) newListing(title, source, language string) *textScreen {
	return &textScreen{app: a, title: title, whole: source, render: func(p *draw.Pen, width int) []string {
		return p.Listing(p.Highlight(source, language), width, true)
	}}
}

type layout struct {
	pen   *draw.Pen
	width int
}

func (s *textScreen) crumb() string { return s.title }

func (s *textScreen) refresh() bool { return true }

func (s *textScreen) follow() {
	now := layout{s.pen, s.width}
	if s.laidOut == now {
		return
	}
	s.laidOut = now
	s.await(true, func(context.Context) reply {
		lines := s.render(now.pen, now.width)
		return func() {
			if s.laidOut == now {
				if s.lines == nil && s.opensAt != nil {
					s.scroll.Top = s.opensAt(lines)
				}
				s.lines = lines
			}
		}
	})
}

func (s *textScreen) view(width, height int) (lines []string) {
	if len(s.lines) == 1 && strings.TrimSpace(s.lines[0]) == "" {
		return s.advise("The text is empty. {esc} goes back.", width)
	}
	lines, s.position = s.scroll.View(s.lines, height)
	return lines
}

func (s *textScreen) status() (about, place string) {
	return "", strings.TrimPrefix(s.position, " · ")
}

func (s *textScreen) bindings() []binding {
	scrolling := movement(&s.scroll)
	if s.position != "" {
		scrolling[1].hint, scrolling[5].hint, scrolling[7].hint = "scroll", "page", "end"
	}
	return append(scrolling,
		binding{"/", "find", findHelp, func() {
			s.ask(&prompt{label: "find", submit: func(text string) {
				s.prompt, s.pattern = nil, text
				s.find(0, 1)
			}}, "")
		}},
		binding{"n", "", "find the next", func() { s.find(1, 1) }},
		binding{"N", "", "find the previous", func() { s.find(-1, -1) }})
}

func (s *textScreen) find(skip, direction int) {
	if s.pattern == "" {
		s.tell("%s says what to find", s.keyFor("/"))
		return
	}
	matches := action.Matcher(s.pattern)
	for at := s.scroll.Top + skip; at >= 0 && at < len(s.lines); at += direction {
		if matches(ansi.Strip(s.lines[at])) {
			s.scroll.Top, s.still.remark = at, "it is in view"
			return
		}
	}
	s.fail("nothing further matches %s", s.pattern)
}
