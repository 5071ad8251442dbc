package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/tui"
)

type openCommand struct {
	Src   []string `arg:"" optional:"" help:"A cube, or anything importable."`
	Theme string   `enum:"auto,dark,light" default:"auto" env:"SRMLAB_THEME" help:"One of ${enum}."`
	executionFlags
}

func (c openCommand) Run(e *env) error {
	options, err := c.options()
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
	e.warn(warnings)
	farewell, err := tui.Run(e, s, tui.Options{Theme: c.Theme, Run: options, Warnings: warnings})
	if farewell != "" {
		e.tell("%s", farewell)
	}
	return errors.Join(err, s.Close())
}
