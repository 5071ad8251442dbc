package cli

import (
	"cmp"
	"errors"
	"os"
	"runtime/debug"
	"strings"

	"srmlab/cube/value"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/tui"
)

type openCommand struct {
	Src      []string   `arg:"" file:"" optional:"" help:"A cube, a study script or its results folder, or anything importable."`
	Theme    string     `default:"auto" env:"SRMLAB_THEME" help:"auto, dark, light, colorblind, colorblind-dark, colorblind-light, mono, or the name or path of a theme file."`
	Mouse    bool       `default:"true" negatable:"" help:"Take clicks and the wheel."`
	Oracle   string     `placeholder:"NAME" help:"The oracle to start with."`
	Equality value.Rule `placeholder:"RULE" help:"Options of equality, separated by commas: ${equality}."`
	watchFlag
	executionFlags
	endpointFlags
	remoteFlags
}

func (c openCommand) workbench(e *env) (options tui.Options, err error) {
	options = tui.Options{Mouse: c.Mouse, NoColor: e.getenv("NO_COLOR") != "", Keys: e.config.Keys, Oracle: c.Oracle, Equality: c.Equality}
	options.Watch, options.Folders = c.Watch, foldersAmong(c.Src...)
	if options.Run, err = c.options(); err != nil {
		return options, err
	}
	if options.Workers, err = c.coordinator(); err != nil {
		return options, err
	}
	options.WorkerNews = newsOf(options.Workers)
	if options.Model, err = c.endpoint(); err != nil {
		return options, err
	}
	if options.Theme, options.Themes, err = chooseTheme(e.config, cmp.Or(c.Theme, "auto")); err != nil {
		return options, err
	}
	own, faults := e.config.Themes()
	options.Themes = append(options.Themes, own...)
	for _, fault := range faults {
		options.Warnings = append(options.Warnings, fault.Error())
	}
	return options, tui.CheckKeys(options.Keys)
}

// Run shows a workbench, and then another for as long as the user chooses the cube of a step.
func (c openCommand) Run(e *env) error {
	for {
		var next string
		if err := c.show(e, func(cube string) { next = cube }); err != nil || next == "" {
			return err
		}
		c.Src, c.Watch, c.Oracle = []string{next}, false, ""
	}
}

func (c openCommand) show(e *env, next func(cube string)) error {
	options, err := c.workbench(e)
	if err != nil {
		return err
	}
	if len(c.Src) > 0 && !strings.ContainsAny(c.Src[0], "./") {
		if _, err := os.Stat(c.Src[0]); err != nil {
			return noSuchCommand(c.Src[0])
		}
	}
	if c.Watch && len(c.Src) == 0 {
		return usageError{errors.New("--watch needs a study folder, such as . for this one, or a cube that was imported from some")}
	}
	notice := e.notice
	if e.visit == nil {
		options.Studies = c.studies(e, next)
		notice = cmp.Or(notice, c.enter(options.Studies.Folder))
	}
	s, warnings, err := c.open(e)
	if err != nil {
		return err
	}
	if !isTerminal(e.stdout) {
		advice := "for text, use a command such as: srmlab matrix SRC"
		if e.caller.IsGuest() {
			advice = "connect with ssh -t, or give a command such as clusters or help"
		}
		return errors.Join(errors.New("the workbench needs a terminal; "+advice), s.Close())
	}
	options.Warnings, options.Notice = append(warnings, options.Warnings...), notice
	e.warn(options.Warnings)
	if !e.caller.IsGuest() {
		options.History = action.LocalHistory()
	}
	if v := e.visit; v != nil {
		size, _ := terminalSize(v.Out)
		options.Remote = &tui.Remote{In: v.In, Out: v.Out, Env: v.Env, Size: size, Resized: v.Resized}
	}
	holdLess()
	stop := e.host(s)
	options.Saved = func() { stop = e.host(s) }
	farewell, err := tui.Run(e, s, options)
	if farewell != "" {
		e.tell("%s", farewell)
	}
	stop()
	return errors.Join(err, s.Close())
}

func (c openCommand) open(e *env) (s *action.Session, warnings []string, err error) {
	switch {
	case e.caller.IsGuest() || len(c.Src) == 1 && e.holds(c.Src[0]):
		return e.held, nil, nil
	case c.Src == nil:
		s, err = action.OpenSamples(e)
		return s, nil, err
	}
	if s, warnings, err = e.caller.Open(e, c.Src, action.Browse); len(c.Src) == 1 {
		err = e.ifHeld(c.Src[0], err)
	}
	return s, warnings, err
}

// holdLess suits a process that keeps every matrix for hours. By default Go lets the heap grow to twice what is live.
func holdLess() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(35)
	}
}
