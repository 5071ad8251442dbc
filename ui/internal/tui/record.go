package tui

import (
	"context"
	"slices"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
	"srmlab/ui/internal/study"
)

func (a *app) scriptExporter() exporter {
	return exporter{"s", "what was done to the cube, as a study script", "srmlab study replays it", study.ScriptExtension,
		func(ctx context.Context, path string) (string, error) {
			r, err := a.session.WriteScript(ctx, path)
			return summaryOf(r), err
		}}
}

func summaryOf(r action.Recording) string {
	if r.Warnings == nil {
		return show.Count(r.Calls, "call")
	}
	return show.Count(r.Calls, "call") + " and " + show.Count(len(r.Warnings), "warning")
}

// scriptEntries are for the palette.
func (a *app) scriptEntries() []binding {
	entries := []binding{{"", "", "recording: show what was done to the cube, as a study script", a.showScript}}
	if a.session.IsGuest() {
		return entries
	}
	return append(entries, binding{"", "", "recording: write the study script that makes this cube again", func() { a.exportWith(a.scriptExporter()) }})
}

func (a *app) showScript() {
	from := a.top()
	a.await(true, func(ctx context.Context) reply {
		r, err := a.session.Script(ctx, action.ScriptRequest{})
		return func() {
			if err != nil {
				a.fail("%v", err)
			} else if a.undisturbed(from) {
				a.push(&printedText{textScreen: a.newListing("recording", r.Text, "python"), name: "script"})
				a.tell("%s", summaryOf(r))
			}
		}
	})
}

// scripted makes an export part of the recording, as the command that prints the same.
func (a *app) scripted(e exporter, command string, flags action.Flags) exporter {
	write := e.write
	e.write = func(ctx context.Context, path string) (what string, err error) {
		if what, err = write(ctx, path); err == nil {
			err = a.session.Exported(ctx, command, flags, path)
		}
		return what, err
	}
	return e
}

// scriptedScreen is scripted for the screen on top, if a command prints that from the cube. A chart is named by its kind.
func (a *app) scriptedScreen(e exporter, chart string) exporter {
	s, ok := a.top().(reproducible)
	if other, is := a.top().(interface{ commandSource() string }); !ok || is && other.commandSource() != "" {
		return e
	}
	command, flags := s.command()
	if at := slices.Index(flags, "--chart"); at >= 0 {
		flags = flags[:at] // it comes last
	}
	return a.scripted(e, command, flags.With("--chart", chart))
}
