package tui

import (
	"context"
	"errors"

	tea "charm.land/bubbletea/v2"

	"srmlab/ui/internal/show"
)

// waitScreen stands in front of the data while a long action runs, and stops that if it is left.
type waitScreen struct {
	*app
	// stopping completes "esc stops, and", and stopped is told afterwards.
	title, doing, stopping, stopped string
	cancel                          context.CancelFunc
}

// waitFor does work behind a screen. If that succeeds, what it returned is called, with whether the user still waited.
// If it fails, the prompt that led to it is back. Leaving the screen cancels ctx, but not whole.
func (a *app) waitFor(s *waitScreen, work func(ctx, whole context.Context) (func(waited bool), error)) {
	ctx, cancel := context.WithCancel(a.ctx)
	asked := a.prompt
	s.app, s.cancel, a.prompt = a, cancel, nil
	a.push(s)
	a.await(true, func(whole context.Context) reply {
		done, err := work(ctx, whole)
		return func() {
			waited := a.top() == s
			if waited {
				a.back()
			}
			if below, ok := a.top().(*corpusScreen); ok {
				below.wanted = ""
			}
			switch {
			case errors.Is(err, context.Canceled):
				a.tell("stopped; %s", s.stopped)
			case err != nil:
				if a.fail("%v", err); waited {
					a.prompt = asked
				}
			default:
				done(waited)
			}
		}
	})
}

func (s *waitScreen) crumb() string { return s.title }

func (s *waitScreen) refresh() bool { return true }

func (s *waitScreen) busy() bool { return true }

func (s *waitScreen) leave() { s.cancel() }

func (s *waitScreen) status() (about, place string) { return "", "" }

func (s *waitScreen) view(width, _ int) []string {
	return s.pen.Paragraph("\n"+show.Text(s.doing)+s.withKeys(". {esc} stops, and "+s.stopping+"."), "", width)
}

func (s *waitScreen) bindings() []binding { return []binding{{"esc q ctrl+c", "stop", "stop", s.back}} }

// typed takes the other keys, since an edit would have to wait for the action.
func (s *waitScreen) typed(tea.Msg) bool {
	s.tell("other keys work again when this is done; esc stops it")
	return true
}

func (s *waitScreen) touched() bool { return false }
