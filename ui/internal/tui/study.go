package tui

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"srmlab/cube/format"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
	"srmlab/ui/internal/study"
)

// Studies lets the workbench run study scripts, and change to the cubes of their steps.
type Studies struct {
	// Folder is the results folder of the study that is open, if one is.
	Folder string
	// Run runs a results folder's script with the parameters of its last run. What it prints and tells goes to out.
	Run func(ctx context.Context, folder string, out io.Writer, progress func(string)) (summary string, err error)
	// Next names the cube to open once this workbench has ended.
	Next func(cube string)
}

// openSteps lists the steps of the study that is open, or else asks for one.
func (a *app) openSteps() {
	switch studies := a.options.Studies; {
	case !a.allowed(a.session.MayReach("studies; the palette's recording shows how this cube was made")):
	case studies == nil:
		a.fail("this workbench has joined another process's cube; open the study in a terminal of its own")
	case studies.Folder == "":
		a.askStudy()
	default:
		a.showSteps(studies.Folder)
	}
}

func (a *app) askStudy() {
	a.askPath("study", "a study script, NAME.star, or its results folder", "", func(path string) {
		if !study.Is(path) {
			a.fail("%s is no study script; %s writes one of what you have done", path, a.keyFor("ctrl+e"))
			return
		}
		a.showSteps(study.FolderOf(path))
	})
}

// stepList has a row for each step of a study.
type stepList struct {
	*tableScreen
	folder string
}

func (a *app) showSteps(folder string) {
	if _, open := a.top().(*stepList); open {
		a.back()
	}
	s := &stepList{tableScreen: &tableScreen{app: a, title: "steps"}, folder: folder}
	s.empty = "This study has no step yet. {r} runs its script."
	s.request = func() (string, action.Flags, tableQuery) {
		return "study", action.Flags{"--list"}, func(ctx context.Context) (action.Table, error) {
			t, err := a.session.Steps(ctx, folder)
			if errors.Is(err, study.ErrNotRun) {
				return action.Table{}, nil
			}
			return t, err
		}
	}
	s.open = s.openStep
	s.keys = []binding{
		{"r", "run", "run the script, from the first step that has changed", s.run},
		{"v", "script", "read the script", s.read},
		{"o", "other", "choose another study", a.askStudy},
	}
	a.push(s)
}

// commandSource is what the screen's command is about, in place of the cube.
func (s *stepList) commandSource() string { return s.folder }

func (s *stepList) openStep(row []any) {
	path := row[slices.Index(s.table.Columns, "cube")].(string)
	s.leaveFor("open the step", func() { s.options.Studies.Next(path) })
}

func (s *stepList) read() {
	s.hold(func(context.Context) reply {
		ran, _ := study.Read(s.folder) // without results, its script is the one beside it
		path := ran.Script()
		text, err := format.ReadText(path)
		return func() {
			if err != nil {
				s.fail("%v", err)
				return
			}
			s.push(s.newListing(filepath.Base(path), text, "python"))
		}
	})
}

// studying shows what a script prints while it runs, and stops it if it is left.
type studying struct {
	waitScreen
	printed, progress string
}

func (s *studying) status() (about, place string) { return show.Text(s.progress), "" }

func (s *studying) view(width, height int) []string {
	lines := show.Lines(s.printed + "Running. esc stops, and keeps what is done.")
	lines = s.pen.Listing(lines[max(0, len(lines)-height):], width, false)
	return lines[max(0, len(lines)-height):]
}

type writerFunc func(text string)

func (w writerFunc) Write(text []byte) (int, error) {
	w(string(text))
	return len(text), nil
}

func (s *stepList) run() {
	ctx, cancel := context.WithCancel(s.ctx)
	running, news := &studying{waitScreen: waitScreen{app: s.app, title: "running", cancel: cancel}}, make(chan reply, 64)
	folder, run := s.folder, s.options.Studies.Run
	s.push(running)
	s.listen(news)
	s.background(func(whole context.Context) reply {
		defer close(news)
		defer cancel()
		send := func(apply reply) {
			select {
			case news <- apply:
			case <-whole.Done():
			}
		}
		out := writerFunc(func(text string) { send(func() { running.printed, running.progress = running.printed+text, "" }) })
		summary, err := run(ctx, folder, out, func(text string) { send(func() { running.progress = text }) })
		stopped := ctx.Err() != nil
		send(func() { s.ended(running, summary, stopped, err) })
		return func() {}
	})
}

func (s *stepList) ended(running *studying, summary string, stopped bool, err error) {
	s.wanted = ""
	if stopped {
		s.tell("stopped; the finished steps and the executed cells are kept")
		return
	}
	text := running.printed
	if err != nil {
		text += err.Error() + "\n"
	}
	if s.top() == screen(running) {
		s.back()
		s.push(&textScreen{app: s.app, title: "output", whole: text, opensAt: func(lines []string) int { return len(lines) - 1 },
			render: func(p *draw.Pen, width int) []string {
				return p.Listing(show.Lines(strings.TrimSuffix(text, "\n")), width, false)
			}})
	}
	if err != nil {
		s.fail("%v", err)
	} else {
		s.tell("%s; esc lists the steps", summary)
	}
}
