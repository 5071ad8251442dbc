package cli

import (
	"io"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

type scriptCommand struct {
	Src    string `arg:"" file:"" help:"A cube, or anything importable."`
	Output string `short:"o" file:"" placeholder:"FILE" help:"Write NAME.star instead, which names its inputs from its own folder."`
}

func (c scriptCommand) Run(e *env) error {
	return e.with(c.Src, action.Read, func(s *action.Session) (err error) {
		var r action.Recording
		if c.Output == "" || c.Output == "-" {
			if r, err = s.Script(e, action.ScriptRequest{}); err == nil {
				_, err = io.WriteString(e.stdout, r.Text)
			}
		} else if r, err = s.WriteScript(e, c.Output); err == nil {
			defer e.tell("wrote %s to %s; srmlab study %[2]s replays it", show.Count(r.Calls, "call"), c.Output)
		}
		e.warn(r.Warnings)
		return err
	})
}
