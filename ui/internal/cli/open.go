package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"srmlab/cube/value"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/tui"
)

type openCommand struct {
	Src      []string   `arg:"" optional:"" help:"A cube, or anything importable."`
	Theme    string     `default:"auto" env:"SRMLAB_THEME" help:"auto, dark, light, colorblind, colorblind-dark, colorblind-light, mono, or the name or path of a theme file."`
	Mouse    bool       `default:"true" negatable:"" help:"Take clicks and the wheel."`
	Oracle   string     `placeholder:"NAME" help:"The oracle to start with."`
	Equality value.Rule `placeholder:"RULE" help:"Options of equality, separated by commas: ${equality}."`
	executionFlags
}

func (c openCommand) workbench(e *env) (options tui.Options, err error) {
	options = tui.Options{Mouse: c.Mouse, NoColor: os.Getenv("NO_COLOR") != "", Keys: e.config.Keys, Oracle: c.Oracle, Equality: c.Equality}
	if options.Run, err = c.options(); err != nil {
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

func (c openCommand) Run(e *env) error {
	options, err := c.workbench(e)
	if err != nil {
		return err
	}
	if len(c.Src) > 0 && !strings.ContainsAny(c.Src[0], "./") {
		if _, err := os.Stat(c.Src[0]); err != nil {
			return usageError{fmt.Errorf("%s is neither a command nor a file", c.Src[0])}
		}
	}
	var s *action.Session
	var warnings []string
	if len(c.Src) == 0 {
		s, err = action.OpenSamples(e)
	} else {
		s, warnings, err = action.Open(e, c.Src, action.Browse)
	}
	if err != nil {
		return err
	}
	if !isTerminal(e.stdout) {
		return errors.Join(errors.New("the workbench needs a terminal; for text, use a command such as: srmlab matrix SRC"), s.Close())
	}
	options.Warnings = append(warnings, options.Warnings...)
	e.warn(options.Warnings)
	options.History = action.LocalHistory()
	holdLess()
	farewell, err := tui.Run(e, s, options)
	if farewell != "" {
		e.tell("%s", farewell)
	}
	return errors.Join(err, s.Close())
}

// holdLess suits a process that keeps every matrix for hours. By default Go lets the heap grow to twice what is live.
func holdLess() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(35)
	}
}
