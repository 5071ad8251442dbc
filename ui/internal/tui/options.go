package tui

import (
	"context"
	"io"

	tea "charm.land/bubbletea/v2"

	"srmlab/cube/value"
	"srmlab/runner"
	"srmlab/themes"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/config"
)

// Options are the workbench's settings.
type Options struct {
	// Theme names a built-in palette or one of Themes, or else is auto or colorblind, which follow the terminal.
	Theme  string
	Themes []themes.Palette
	// NoColor overrides the theme.
	NoColor bool
	Mouse   bool
	// Keys should have passed CheckKeys.
	Keys []config.Rebinding
	// Oracle and Equality are those to start with.
	Oracle   string
	Equality value.Rule
	// Run has the limits for whatever the workbench executes.
	Run runner.Options
	// Workers, if set, execute the runs and the searches, and WorkerNews says how they fare.
	Workers    runner.Remote
	WorkerNews <-chan string
	// Model is the language model to ask, if any.
	Model action.ModelRequest
	// Warnings are shown at the start.
	Warnings []string
	// History keeps the SQL console's queries. Without one, they last as long as the workbench.
	History action.History
	// Notice is said at the start.
	Notice string
	// Saved, if set, is called when a cube in memory has got a file.
	Saved func()
	// Watch follows the saves in Folders, and in the study folders that the cube was imported from.
	Watch   bool
	Folders []string
	// Studies is nil where the workbench cannot change to another cube.
	Studies *Studies
	// Remote is set where the terminal is not this process's own.
	Remote *Remote
}

// Remote is the terminal of another process or machine.
type Remote struct {
	In      io.Reader
	Out     io.Writer
	Env     []string
	Size    struct{ Width, Height int }
	Resized <-chan struct{ Width, Height int }
}

func (r *Remote) follow(ctx context.Context, send func(tea.Msg)) {
	for {
		select {
		case size, open := <-r.Resized:
			if !open {
				return
			}
			send(tea.WindowSizeMsg(size))
		case <-ctx.Done():
			return
		}
	}
}
