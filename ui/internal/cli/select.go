package cli

import (
	"errors"

	"srmlab/ui/internal/action"
)

type selectCommand struct {
	Cube string `arg:"" file:"" help:"The cube."`
	scopeFlags
	Oracle   string   `placeholder:"NAME" default:"expected" help:"The oracle that gives the verdicts (${default})."`
	Passing  bool     `help:"Keep only the systems that pass."`
	Where    []string `sep:"none" placeholder:"D=MEMBER" help:"Keep only those with this member of a dimension, such as model=small, verdict=fail or cluster=C1. May be repeated."`
	Distinct bool     `help:"Keep only the first system with each source."`
	Sample   *int     `placeholder:"N" help:"Of what is left, keep a random choice of N in each abstraction."`
	Seed     uint64   `placeholder:"N" default:"1" help:"The seed of that choice (${default})."`
	formatFlag
}

func (c selectCommand) Run(e *env) error {
	view, err := sliceFlags{Where: c.Where}.view()
	req := action.SelectRequest{Scope: c.scope(c.Oracle), Passing: c.Passing, Where: view.Where, Distinct: c.Distinct, Seed: c.Seed}
	switch {
	case err != nil:
		return err
	case c.Sample != nil && *c.Sample < 1:
		return usageError{errors.New("--sample counts systems, from 1")}
	case c.Sample != nil:
		req.Sample = *c.Sample
	case !c.Passing && !c.Distinct && c.Where == nil:
		return usageError{errors.New("say what to keep, with --passing, --where, --distinct or --sample")}
	}
	return e.with(c.Cube, action.Write, func(s *action.Session) error {
		done, err := s.Select(e, req)
		if err != nil {
			return err
		}
		if e.tell("%s", done); c.Format == "table" && c.Output == "" {
			return nil
		}
		return c.print(e, done.Table)
	})
}
