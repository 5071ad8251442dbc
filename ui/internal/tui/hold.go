package tui

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"
)

// heldEdit is an edit in progress, which later keys wait for.
type heldEdit struct {
	cancel context.CancelFunc
	// lasting is set once it has outlasted the app's patience.
	lasting, cancelled bool
}

// hold is background for an edit that the next keys depend on. If it lasts, the
// status says so and ctrl+c cancels its context. A query uses load or await.
func (a *app) hold(work func(context.Context) reply) {
	ctx, cancel := context.WithCancel(a.ctx)
	e, limit := &heldEdit{cancel: cancel}, a.patience
	a.holding, a.held = a.holding+1, append(a.held, e)
	a.background(func(context.Context) reply {
		defer cancel()
		done := work(ctx)
		return func() {
			a.holding, a.held = a.holding-1, slices.DeleteFunc(a.held, func(other *heldEdit) bool { return other == e })
			done()
		}
	})
	a.background(func(context.Context) reply {
		select {
		case <-time.After(limit):
			return func() { e.lasting = true }
		case <-ctx.Done():
			return func() {}
		}
	})
}

func (a *app) editLasts() bool {
	return slices.ContainsFunc(a.held, func(e *heldEdit) bool { return e.lasting })
}

func isInterrupt(msg tea.Msg) bool {
	key, ok := msg.(tea.KeyPressMsg)
	return ok && key.String() == "ctrl+c"
}

// interruptEdits cancels a lasting edit if ctrl+c is among the keys that wait
// for it. Those keys counted on the edit, so they go too.
func (a *app) interruptEdits() {
	if a.editLasts() && slices.ContainsFunc(a.typedAhead, isInterrupt) {
		a.typedAhead = nil
		for _, e := range a.held {
			e.cancelled = true
			e.cancel()
		}
	}
}

// editStatus is the status line while an edit lasts.
func (a *app) editStatus() string {
	if a.held[0].cancelled {
		return " " + a.pen.Warn.On("cancelling…")
	}
	return " " + a.pen.Warn.On("working…") + " ctrl+c cancels; other keys wait"
}
