package tui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	tea "charm.land/bubbletea/v2"

	"srmlab/cube"
)

// quit leaves, but first offers to save what would be lost.
func (a *app) quit() { a.leaveFor("quit", func() {}) }

// leaveFor is quit for some purpose, and calls last if the user goes through with it.
func (a *app) leaveFor(purpose string, last func()) {
	leave := func() {
		last()
		a.leaving, a.commands = true, append(a.commands, tea.Quit)
	}
	switch {
	case a.running != nil:
		choices := []binding{{"c", "", "cancel it, keeping the cells that are done, and " + purpose, func() {
			a.cancelRuns()
			a.whenIdle = func() { a.leaveFor(purpose, last) }
		}}}
		if a.options.Remote != nil {
			choices = append([]binding{{"l", "", "leave it running, and " + purpose, leave}}, choices...)
		}
		a.offer("A run is in progress", choices...)
	case a.session.Unsaved():
		a.offer("Your edits are not in a cube yet",
			binding{"s", "", "save them as a cube, and " + purpose, func() { a.save(leave) }},
			binding{"d", "", "discard them, and " + purpose, leave})
	default:
		leave()
	}
}

// rescue stores what would be lost when the terminal went away, or a signal
// came, before the user could be asked.
func (a *app) rescue(ctx context.Context) (farewell string, err error) {
	var places []string
	if e, ok := a.top().(*sourceEditor); ok && e.touched() && !a.session.IsGuest() {
		places = append(places, a.session.Caller.Path(a.session.FreeName("-draft.py")))
		err = os.WriteFile(places[0], []byte(e.source()), 0o644)
	}
	if a.session.Unsaved() {
		path, saveErr := a.session.Save(ctx, a.session.FreeName(cube.Extension))
		places, err = append(places, path), errors.Join(err, saveErr)
	}
	if err != nil {
		return "", fmt.Errorf("your edits could not be saved: %w", err)
	}
	if places == nil {
		return a.farewell, nil
	}
	return "the workbench was ended with unsaved edits; they are in " + strings.Join(places, " and "), nil
}

func (a *app) save(then func()) {
	if a.session.Stored() {
		a.tell("every edit is already stored in %s", a.session.Title())
		return
	}
	a.askPath("save as", "a new file; edits then go straight to it", a.session.FreeName(cube.Extension), func(path string) {
		a.change(func(ctx context.Context) (err error) {
			path, err = a.session.Save(ctx, path)
			return err
		}, func() {
			if a.farewell = "saved " + path; a.options.Saved != nil {
				a.options.Saved()
			}
			a.tell("saved %s", path)
			then()
		})
	})
}
