package tui

import (
	"context"
	"slices"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// globalBindings work on every screen but an editor, unless the screen has the key for itself.
func (a *app) globalBindings() []binding {
	return slices.Concat([]binding{
		{":", "", paletteHelp, a.openPalette},
		{"?", "", "list the keys and the signs", a.help},
		{"esc backspace", "", "go back", func() {
			if len(a.stack) == 1 && !a.underlay() {
				a.tell("this is the top; %s quits", a.keyFor("q"))
			}
			a.back()
		}},
		{"q", "", "go back, or quit at the top", func() {
			if len(a.stack) == 1 {
				a.quit()
			}
			a.back()
		}},
		{"ctrl+c", "", "cancel the run, or else quit", func() {
			if a.running == nil {
				a.quit()
			}
			a.cancelRuns()
		}},
		{"u", "", "undo the last edit", func() { a.undo("undid", a.session.Undo) }},
		{"ctrl+r", "", "redo it", func() { a.undo("redid", a.session.Redo) }},
		{"ctrl+s", "", "save as a cube", func() { a.save(func() {}) }},
		{"I", "", "import files, merge a cube, or attach sources", a.offerImport},
		{"ctrl+e", "", "export this table, or the whole cube", a.export},
	}, a.copyBindings(), []binding{
		{"Y", "", "show and copy the command that prints this screen", a.showCommand},
		{"%", "", "change what counts as equal, and recluster", a.equalityMenu},
		{";", "", "open the SQL console", a.openConsole},
		{"ctrl+f", "", "search a corpus for code, by an interface and tests", func() { a.openSearch(false) }},
		{"V", "", "list the saved views", a.openViews},
		{"ctrl+p", "", "list a study's steps, open one, or run its script", a.openSteps},
		{"J", "", "show who changed what, and everyone's runs", a.showActivity},
		{"D", "", "show the runtimes and the sandbox of this machine", a.doctor},
		{"ctrl+t", "", "choose a theme", a.chooseTheme},
	})
}

// showCommand prints and copies the command that reproduces the screen.
func (a *app) showCommand() {
	s, ok := a.top().(reproducible)
	if !ok {
		a.tell("no command prints this screen")
		return
	}
	line := a.session.Command(s.command())
	if other, ok := s.(interface{ commandSource() string }); ok && other.commandSource() != "" {
		name, flags := s.command()
		line = action.CommandOn(other.commandSource(), name, flags)
	}
	a.copy(line)
	a.tell("copied: %s", line)
}

// doctor shows what this machine can run.
func (a *app) doctor() {
	a.await(true, func(ctx context.Context) reply {
		_, text, err := a.session.Doctor(ctx)
		return func() {
			if !a.allowed(err) {
				return
			}
			a.push(&textScreen{app: a, title: "doctor", render: func(p *draw.Pen, width int) []string {
				return p.Listing(show.Lines(text), width, false)
			}})
		}
	})
}
