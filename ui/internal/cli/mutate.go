package cli

import (
	"context"
	"errors"
	"fmt"

	"srmlab/query"
	"srmlab/runner/mutate"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

// maxMutants bounds --limit.
const maxMutants = 100_000

// operatorFlags are shared by mutate and repair.
type operatorFlags struct {
	System    []string `sep:"none" placeholder:"NAME" help:"A system, a cluster such as C2, or a pattern with * and ?. May be repeated."`
	Operators []string `placeholder:"SET" help:"The mutations: basic, all or pit, or operators by name, separated by commas."`
}

func (f operatorFlags) check() error {
	if err := mutate.CheckOperators(f.Operators); err != nil {
		return usageError{err}
	}
	return nil
}

type mutateCommand struct {
	Cube string `arg:"" file:"" help:"The cube."`
	abstractionFlag
	operatorFlags
	Oracle      string `placeholder:"NAME" default:"expected" help:"The oracle that chooses the systems, and judges the mutants (${default})."`
	Limit       int    `placeholder:"N" help:"Mutants of one system, chosen evenly. By default 2000."`
	Quick       bool   `xor:"extent" help:"Stop each mutant at the first test that kills it. That gives the score, but not the strength of each test."`
	Complete    bool   `xor:"extent" help:"Run every test on every mutant: those that do not reach it, and those after a timeout."`
	Remove      bool   `help:"Remove the mutants instead."`
	Environment string `placeholder:"NAME" help:"Another environment than the default."`
	executionFlags
	remoteFlags
	formatFlag
}

func (c mutateCommand) Run(e *env) error {
	run, err := runFlags{Environment: c.Environment, Repetitions: 1, executionFlags: c.executionFlags, remoteFlags: c.remoteFlags, Complete: c.Complete}.request()
	if c.Limit < 0 || c.Limit > maxMutants {
		err = usageError{fmt.Errorf("--limit must be from 1 to %d", maxMutants)}
	}
	if err = errors.Join(err, c.check()); err != nil {
		return err
	}
	run.Abstraction = c.Abstraction
	return e.with(c.Cube, action.Write, func(s *action.Session) error {
		if c.Remove {
			removed, err := s.RemoveDerived(e, action.Scope{Abstraction: c.Abstraction, Derived: action.Mutants}, c.System)
			return e.confirm(err, "removed %s", show.Count(removed, "mutant"))
		}
		defer e.host(s)()
		finish := e.follow(&run)
		done, err := s.Mutate(e, action.MutateRequest{RunRequest: run, Systems: c.System, Oracle: c.Oracle, Operators: c.Operators, Limit: c.Limit, Quick: c.Quick})
		if err = finish(done.Warnings, err); err != nil {
			return err
		}
		e.tell("%s", done)
		k, err := s.Kills(e, action.MutantsRequest{Scope: action.Scope{Abstraction: c.Abstraction, Environment: c.Environment, Oracle: c.Oracle}})
		if err != nil {
			return err
		}
		return c.printScores(e, k, query.BySystem)
	})
}

// follow gives a request a progress bar. The function that it returns takes that away, and reports how the work ended.
func (e *env) follow(req *action.RunRequest) (finish func(warnings []string, err error) error) {
	bar := e.showProgress(req)
	return func(warnings []string, err error) error {
		bar.clear()
		if e.warn(warnings); errors.Is(err, context.Canceled) {
			return errors.New("interrupted; what was done is stored")
		}
		return err
	}
}
