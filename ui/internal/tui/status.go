package tui

import (
	"fmt"
	"slices"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// notice is a message that stays until the next key.
type notice struct {
	text   string
	failed bool
}

func (a *app) tell(format string, args ...any) { a.notice = notice{text: fmt.Sprintf(format, args...)} }

func (a *app) fail(format string, args ...any) {
	a.notice = notice{text: a.session.Discreet(fmt.Errorf(format, args...)).Error(), failed: true}
}

// allowed says why not, before the user types anything for an action that their role lacks.
func (a *app) allowed(err error) bool {
	if err != nil {
		a.fail("%v", err)
	}
	return err == nil
}

// stillness has a remark for a key that may change nothing, such as one that moves past an edge.
// Comparing the frames that are drawn anyway costs a key nothing.
type stillness struct {
	remark string
	// drawn is the body as last drawn, and before as it was when the key came.
	drawn, before []string
}

func (s *stillness) keyCame() { *s = stillness{before: s.drawn} }

// said returns the remark if the key has indeed changed nothing.
func (s *stillness) said() string {
	if s.remark == "" || !slices.Equal(s.before, s.drawn) {
		return ""
	}
	return s.remark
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
	lines = a.pen.Paragraph(show.Start(text, a.width), style, a.width)
	return lines[:min(len(lines), 4)]
}

// messageLines returns the lines of the message that do not fit the status line, or else the news of workers.
func (a *app) messageLines() []string {
	lines := a.message()
	switch {
	case a.prompt != nil:
		return lines
	case len(lines) == 0:
		return a.workerLines()
	}
	return lines[:len(lines)-1]
}

func (a *app) statusLine() string {
	about, place := a.top().status()
	switch message := a.message(); {
	case a.editLasts():
		return a.editStatus()
	case a.prompt != nil && a.prompt.palette == nil:
		return a.prompt.view(a.pen, a.width)
	case len(message) > 0:
		return message[len(message)-1]
	case a.running != nil:
		s := a.running.progress
		bar := draw.Bar(14, draw.Share{Count: s.Done(), Glyph: "█", Paint: a.pen.Accent},
			draw.Share{Count: max(s.Planned-s.Done(), 1-s.Planned), Glyph: "░", Paint: a.pen.Dim})
		if s.Planned == 0 && a.live.doing != "" {
			s.Stage = "waiting, while " + a.live.doing
		}
		about = bar + " " + action.Progress(s) + " · ctrl+c cancels"
	case a.activity.Job != nil:
		about = a.othersJob() + " · " + about
	case a.live.on:
		about = a.watchStatus() + " · " + about
	}
	if a.topIsBusy() && a.running == nil {
		about = a.pen.Warn.On("working…") + " " + about
	} else if remark := a.still.said(); remark != "" {
		return a.pen.Left(" "+about, max(0, a.width-a.pen.StringWidth(remark)-3)) + "  " + a.pen.Warn.On(remark)
	}
	if a.pen.StringWidth(about+place)+4 > a.width {
		place = ""
	}
	return a.pen.Ends(" "+about, a.pen.Dim.On(place)+" ", a.width)
}

// firstWarning sums up one or more.
func firstWarning(warnings []string) string {
	if len(warnings) == 1 {
		return "warning: " + warnings[0]
	}
	return fmt.Sprintf("%d warnings, the first: %s", len(warnings), warnings[0])
}

// withWarnings adds any to a message.
func withWarnings(message string, warnings []string) string {
	if len(warnings) == 0 {
		return message
	}
	return message + " · " + firstWarning(warnings)
}
