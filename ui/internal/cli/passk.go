package cli

import "srmlab/ui/internal/action"

type passkCommand struct {
	listing
	passkFlags
	Before       string `placeholder:"TESTS" help:"Print the loss from pass@k on these tests (a tag such as base, or a pattern), or under the oracle of this name."`
	BeforeOracle string `placeholder:"NAME" help:"The oracle that judged before, with --before or alone."`
	confidenceFlags
	chartFlag
}

func (c passkCommand) Run(e *env) (err error) {
	req := action.PassKRequest{Scope: c.scope(c.Oracle), K: c.K, By: c.By, Before: c.Before, BeforeOracle: c.BeforeOracle}
	if req.Confidence, err = c.confidence(); err != nil {
		return err
	}
	if err := c.check(); err != nil {
		return err
	}
	return c.figure(e, c.chartFlag, func(s *action.Session) (action.Figure, error) { return s.PassK(e, req) })
}
