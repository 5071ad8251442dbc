package tui

import (
	"strings"

	"srmlab/cube/lazy"
	"srmlab/ui/internal/show"
)

// keyMark is a default key in braces, as in "{r} runs what is missing."
var keyMark = lazy.Regexp(`\{[^{} ]+\}`)

// withKeys spells each key mark of a text as the user has that key. The text must hold none of the user's.
func (a *app) withKeys(text string) string {
	return keyMark().ReplaceAllStringFunc(text, func(mark string) string { return a.pen.Key.On(a.keyFor(mark[1 : len(mark)-1])) })
}

// advise fills an empty screen or pane with what to do next, which should have a key mark.
func (a *app) advise(text string, width int) []string {
	return a.pen.Paragraph("\n"+a.withKeys(text), "", width)
}

// failed fills a screen whose query has failed.
func (a *app) failed(err error, width int) []string {
	text := a.session.Discreet(err).Error()
	if a.notice.text == text {
		a.notice = notice{} // once is enough
	}
	text = strings.Join(show.Lines(text), "\n")
	return append(a.pen.Paragraph("\n✗ "+text, a.pen.Fail, width), a.advise("{esc} goes back.", width)...)
}

const noClusterAdvice = "There is no cluster yet. {esc} goes back to the matrix, where {r} runs what is missing."
