package tui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	tea "charm.land/bubbletea/v2"

	"srmlab/cube"
	"srmlab/ui/internal/action"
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

// askPath asks for a file. An empty answer takes the suggested one, and tab completes a name.
func (a *app) askPath(label, about, suggested string, submit func(path string)) {
	if !a.allowed(a.session.MayReach("files")) {
		return
	}
	p := &prompt{label: label, about: about, placeholder: suggested}
	p.submit = func(text string) {
		switch {
		case text != "":
			submit(a.session.Caller.Path(expandHome(text)))
		case suggested != "":
			submit(a.session.Caller.Path(suggested))
		}
	}
	p.keys = []binding{{"tab", "complete", "", func() {
		typed := p.input.Value()
		a.hold(func(context.Context) reply {
			completed, names := complete(a.session.Caller, typed)
			return func() {
				p.input.SetValue(completed)
				if p.input.CursorEnd(); len(names) > 1 {
					a.tell("%s", strings.Join(names, "  "))
				}
			}
		})
	}}}
	a.ask(p, "")
}

func expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}

// complete extends a path as far as the names in its folder agree.
func complete(caller action.Caller, path string) (completed string, names []string) {
	folder, start := filepath.Split(path)
	entries, _ := os.ReadDir(caller.Path(filepath.Clean(expandHome(folder)))) // a folder that cannot be read completes nothing
	common := ""
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, start) || start == "" && name[0] == '.' {
			continue
		}
		if entry.IsDir() {
			name += "/"
		}
		if names = append(names, name); len(names) == 1 {
			common = name
		}
		for !strings.HasPrefix(name, common) {
			common = common[:len(common)-1]
		}
	}
	return folder + max(start, strings.ToValidUTF8(common, "")), names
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
