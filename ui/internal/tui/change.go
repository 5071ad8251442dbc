package tui

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"srmlab/ui/internal/action"
)

// nothing is the action of a change that only reads the cube again.
func nothing(context.Context) error { return nil }

// change runs an action, reads the cube again, and calls then. Later keys wait
// for that. If the action fails, any prompt stays open, so no typing is lost.
func (a *app) change(act func(context.Context) error, then func()) {
	a.changeOrKeep(act, then, func() { a.tell("nothing is changed") })
}

// changeOrKeep is change. If the action would overwrite another person's edit, the user may insist, or else kept is called.
func (a *app) changeOrKeep(act func(context.Context) error, then, kept func()) {
	reread, onlySettings := a.reread(), !a.currentSettings().equal(a.readWith)
	a.hold(func(ctx context.Context) reply {
		next, err := then, a.limited(ctx, act)
		if c, is := errors.AsType[*action.Conflict](err); is && c.Now != nil {
			next = func() {
				a.offerConflict(c, kept, func() {
					a.changeOrKeep(func(ctx context.Context) error { return act(action.WithSeen(ctx, c.Now)) }, then, kept)
				})
			}
		} else if err != nil && ctx.Err() != nil {
			return a.abandonChange
		} else if err != nil {
			return func() { a.fail("%v", err) }
		}
		// An edit that is stored must be shown, so it is too late to cancel.
		if !onlySettings {
			ctx = a.ctx
		}
		accept := reread(ctx)
		if ctx.Err() != nil {
			return a.abandonChange
		}
		return func() {
			a.prompt, a.offered = nil, nil // the patches were for the tests and the oracle as they were
			if accept(); a.failure == nil {
				next()
			}
		}
	})
}

// abandonChange goes back to the settings on screen, and reads whatever the action stored before it was cancelled.
func (a *app) abandonChange() {
	if a.applied == 0 {
		return
	}
	a.equality, a.environments, a.narrowed = a.readWith.rule, maps.Clone(a.readWith.environments), maps.Clone(a.readWith.narrowed)
	a.background(a.reread())
	a.tell("cancelled")
}

func (a *app) undo(verb string, travel func(context.Context) (string, error)) {
	var what string
	a.change(func(ctx context.Context) (err error) {
		what, err = travel(ctx)
		return err
	}, func() {
		a.dropOrphanedRuns()
		a.tell("%s the %s", verb, what)
	})
}

// removed returns the message that follows a removal.
func (a *app) removed(what string) func() {
	return func() { a.tell("%s; %s brings it back", strings.TrimSpace("removed "+what), a.keyFor("u")) }
}

// undoable adds the way back, since after no change u would undo something else.
func undoable(done any, changed int) string {
	if changed == 0 {
		return fmt.Sprint(done)
	}
	return fmt.Sprint(done, "; u takes it back")
}

func (a *app) removal(req action.RemoveRequest) func(context.Context) error {
	return func(ctx context.Context) error {
		_, err := a.session.Remove(ctx, req)
		return err
	}
}
