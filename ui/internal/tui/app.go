// Package tui is the workbench: keys in, actions out.
//
// The app keeps a stack of screens. Drilling pushes one and going back pops it.
// Each screen declares its keys once, as bindings, from which the footer, the
// help and the key reference are made. Update never blocks: work runs in
// commands, whose replies come back as functions to apply.
package tui

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/themes"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

type app struct {
	ctx     context.Context
	session *action.Session
	options Options
	pen     *draw.Pen
	data

	width, height         int
	inTmux, lightTerminal bool
	stack                 []screen
	// oracle and repetition apply to every screen.
	oracle     string
	repetition int
	// chosen is the oracle that the user picked, which undo may take away for a while.
	chosen string
	gutter gutterMode
	// criteria rank the systems, and are the default ones if nil.
	criteria query.Criteria

	prompt  *prompt
	menu    *menu
	notice  notice
	still   stillness
	clicked lastClick
	// searching is the search in progress, which any key ends.
	searching *draw.Search
	jobs
	others
	live       watching
	generating generating
	searches   []*searchRun

	commands []tea.Cmd
	// holding counts the requests that later keys depend on. Those keys wait in typedAhead.
	holding    int
	typedAhead []tea.Msg
	held       []*heldEdit
	// sessionName is the first crumb, kept because the session answers nothing during an edit.
	sessionName string
	patience    time.Duration
	// work lets the session outlive every request.
	work     sync.RWMutex
	farewell string
	leaving  bool
	failure  error
}

// Run shows the workbench until the user quits, and returns a last word for them.
func Run(ctx context.Context, session *action.Session, options Options) (farewell string, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	a := newApp(ctx, session, options)
	settings := []tea.ProgramOption{tea.WithContext(ctx), tea.WithoutSignalHandler()}
	if r := options.Remote; r != nil {
		settings = append(settings, tea.WithInput(r.In), tea.WithOutput(r.Out), tea.WithEnvironment(r.Env),
			tea.WithColorProfile(colorprofile.Env(r.Env)), tea.WithWindowSize(r.Size.Width, r.Size.Height))
	}
	if options.NoColor {
		settings = append(settings, tea.WithColorProfile(colorprofile.ASCII))
	}
	program := tea.NewProgram(a, settings...)
	go a.watchOthers(program.Send)
	go a.hearWorkers(program.Send)
	if options.Remote != nil {
		go options.Remote.follow(ctx, program.Send)
	}
	_, err = program.Run()
	if options.Remote != nil {
		cancel(action.ErrLeft)
	}
	cancel(nil)
	a.work.Lock()
	defer a.work.Unlock()
	if errors.Is(err, tea.ErrProgramKilled) && ctx.Err() != nil && !errors.Is(err, tea.ErrProgramPanic) {
		err = nil
	}
	if a.leaving {
		return a.farewell, cmp.Or(a.failure, err)
	}
	farewell, rescueErr := a.rescue(context.WithoutCancel(ctx))
	return farewell, errors.Join(a.failure, err, rescueErr)
}

func newApp(ctx context.Context, session *action.Session, options Options) *app {
	a := &app{ctx: ctx, session: session, options: options, oracle: cube.DefaultOracle, repetition: 1, width: 80, height: 24}
	a.environments, a.narrowed, a.patience = map[string]string{}, map[string][]string{}, patience
	a.chosen, a.equality = options.Oracle, options.Equality
	a.repaint(show.Ruler{Method: ansi.WcWidth})
	return a
}

// Init starts reading the cube.
func (a *app) Init() tea.Cmd {
	a.change(nothing, func() {
		if a.push(newOverview(a)); len(a.matrices) == 1 {
			a.stack = nil
			a.push(newMatrix(a, a.matrices[0].Name))
		}
		if a.onlyReports() {
			a.push(newMutantList(a, "mutants", action.MutantsRequest{}, nil))
		}
		if a.options.Studies != nil && a.options.Studies.Folder != "" && len(a.matrices) == 0 {
			a.showSteps(a.options.Studies.Folder)
		}
		if a.chosen != "" && a.chosen != a.oracle {
			a.fail("there is no oracle %s here, so %s judges; %s lists them", a.chosen, a.oracle, a.keyFor("O"))
		} else if n := len(a.options.Warnings); n > 0 {
			a.fail("%s, printed when you quit. First: %s", show.Count(n, "warning"), a.options.Warnings[0])
		} else if a.options.Notice != "" {
			a.tell("%s", a.options.Notice)
		}
		a.startWatching()
	})
	return tea.Batch(a.flush(), tea.RequestBackgroundColor)
}

// reply is the result of background work, as the function that applies it.
type reply func()

// Update handles one message.
func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case reply:
		msg()
	case tea.WindowSizeMsg:
		a.width, a.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		// A chosen theme sets the background, so the answer may be its own.
		if _, follows := themes.Following(a.options.Theme, false); follows || !strings.EqualFold(msg.String(), a.pen.Palette.Background) {
			a.lightTerminal = !msg.IsDark()
			a.repaint(a.pen.Ruler)
		}
	case tea.ColorProfileMsg:
		a.options.NoColor = a.options.NoColor || msg.Profile <= colorprofile.ASCII
		a.repaint(a.pen.Ruler)
	case tea.ModeReportMsg:
		// Measure as the renderer does, which makes the same choice.
		if msg.Mode == ansi.ModeUnicodeCore && (msg.Value.IsSet() || msg.Value == ansi.ModeReset) {
			a.repaint(show.Ruler{Method: ansi.GraphemeWidth})
		}
	case tea.EnvMsg:
		// tmux joins emoji without reporting that it does.
		if a.inTmux = msg.Getenv("TMUX") != "" || strings.HasPrefix(msg.Getenv("TERM"), "tmux"); a.inTmux {
			a.commands = append(a.commands, func() tea.Msg { return tea.ModeReportMsg{Mode: ansi.ModeUnicodeCore, Value: ansi.ModeSet} })
		}
	case tea.KeyPressMsg, tea.PasteMsg:
		if isInterrupt(msg) && len(a.stack) == 0 {
			return a, tea.Quit
		}
		if paste, ok := msg.(tea.PasteMsg); ok && len(paste.Content) > maxPaste {
			a.fail("the pasted text is longer than the limit of %d MiB, and is left out", maxPaste>>20)
		} else {
			a.typedAhead = append(a.typedAhead, msg)
		}
	case tea.MouseClickMsg, tea.MouseWheelMsg:
		// After a long edit, something else may lie where the user pointed.
		if a.options.Mouse && len(a.stack) > 0 && !a.editLasts() {
			a.typedAhead = append(a.typedAhead, msg)
		}
	}
	a.interruptEdits()
	a.prepare()
	for a.holding == 0 && len(a.typedAhead) > 0 && len(a.stack) > 0 && !a.leaving {
		next := a.typedAhead[0]
		a.typedAhead = a.typedAhead[1:]
		a.input(next)
		a.prepare()
	}
	a.catchUp()
	return a, a.flush()
}

// maxPaste bounds one paste, in bytes.
const maxPaste = 1 << 20

// prepare lets the screen on top ask for what it needs to draw itself.
func (a *app) prepare() {
	if s, ok := a.top().(interface{ follow() }); ok {
		s.follow()
	}
}

func (a *app) flush() tea.Cmd {
	commands := a.commands
	a.commands = nil
	return tea.Batch(commands...)
}

// background runs work off the screen's goroutine, and then the reply that it
// returns on it. Work must not touch the app.
func (a *app) background(work func(context.Context) reply) {
	a.commands = append(a.commands, func() tea.Msg {
		a.work.RLock()
		defer a.work.RUnlock()
		if a.ctx.Err() != nil {
			return nil
		}
		return work(a.ctx)
	})
}
