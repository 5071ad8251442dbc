package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"srmlab/cube/format"
	"srmlab/cube/value"
	"srmlab/runner/generate"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

// maxEvaluations bounds --evaluations.
const maxEvaluations = 100_000_000

type generateCommands struct {
	Generate     generateCommand      `cmd:"" help:"Look for tests on which systems that pass disagree, add them and run them."`
	Precondition preconditionCommands `cmd:"" help:"Set, list and remove the conditions that generated inputs must meet."`
}

type generateCommand struct {
	Cube string `arg:"" file:"" help:"The cube."`
	abstractionFlag
	Strategy    generate.Strategy `enum:"search,random,llm" default:"search" help:"One of search, random (its baseline) or llm."`
	Budget      duration          `placeholder:"D" help:"Time for each abstraction. By default 5s. With llm there is none by default, and no repeat begins after it."`
	Evaluations *int              `placeholder:"N" help:"Candidates for each abstraction, in place of the budget. The same seed then gives the same tests."`
	Seed        uint64            `placeholder:"N" default:"1" help:"The seed of the random choices (${default})."`
	System      []string          `sep:"none" placeholder:"NAME" help:"Aim at this system even if it fails: a name, a cluster such as C2, or a pattern. May be repeated."`
	Oracle      string            `placeholder:"NAME" default:"expected" help:"The oracle that says which systems pass, and gets the new expectations (${default})."`
	Equality    value.Rule        `placeholder:"RULE" help:"Options of equality, separated by commas: ${equality}."`
	Mutate      bool              `xor:"remove" help:"Make and run mutants first, and aim at those that survive."`
	Given       bool              `host:"" help:"Take the tests from standard input instead of looking for any, as a recording gives them."`
	Remove      bool              `xor:"remove" help:"Remove the generated tests instead."`
	Environment string            `placeholder:"NAME" help:"Another environment than the default."`
	modelFlags
	executionFlags
	remoteFlags
	formatFlag
}

func (c generateCommand) request() (req action.GenerateRequest, err error) {
	req = action.GenerateRequest{
		Scope:    action.Scope{Abstraction: c.Abstraction, Environment: c.Environment, Oracle: c.Oracle, Equality: c.Equality},
		Strategy: c.Strategy, Budget: time.Duration(c.Budget), Seed: c.Seed, Systems: c.System, Mutate: c.Mutate,
	}
	if c.Evaluations != nil {
		if req.Evaluations = *c.Evaluations; req.Evaluations < 1 || req.Evaluations > maxEvaluations {
			return req, usageError{fmt.Errorf("--evaluations must be from 1 to %d", maxEvaluations)}
		}
	}
	if c.Format == "svg" || c.Format == "html" {
		return req, usageError{fmt.Errorf("the report has no chart; passk --before %s draws one", action.NotGenerated)}
	}
	if req.Model, err = c.model(); err != nil {
		return req, err
	}
	req.Run, err = runFlags{Repetitions: 1, executionFlags: c.executionFlags, remoteFlags: c.remoteFlags}.request()
	return req, err
}

func (c generateCommand) Run(e *env) error {
	req, err := c.request()
	if err != nil {
		return err
	}
	return e.with(c.Cube, action.Write, func(s *action.Session) error {
		if c.Remove {
			removed, err := s.RemoveGenerated(e, req.Scope)
			return e.confirm(err, "removed %s", show.Count(removed, "generated test"))
		}
		if req.Given, err = e.inputIf(c.Given, "list of tests"); err == nil && !c.Given {
			req.Model.Replies, err = e.inputIf(c.Replies, "list of replies")
		}
		if err != nil {
			return err
		}
		defer e.host(s)()
		finish := e.follow(&req.Run)
		done, err := s.Generate(e, req)
		if kept := len(done.Total().Tests); errors.Is(err, context.Canceled) && kept > 0 {
			return finish(nil, fmt.Errorf("interrupted; the cube keeps %s, and srmlab run executes what is missing", show.Count(kept, "new test")))
		}
		if err = finish(done.Warnings, err); err != nil && done.Total().Tests == nil {
			return err
		}
		return errors.Join(c.report(e, s, done), err)
	})
}

func (c generateCommand) report(e *env, s *action.Session, done action.Generated) error {
	tables := done.Tables()
	if c.forPrograms() {
		tables = []action.Table{done.Rows()}
	}
	if err := c.print(e, tables...); err != nil {
		return err
	}
	e.tell("%s\n%s", done, strings.Join(done.Findings(), "\n"))
	if open := done.Total().Review; open > 0 {
		e.tell("systems disagree on %s that nothing settles: %s", show.Count(open, "new row"), s.Command("oracle review", done.Request.Scope.Flags()))
	}
	if done.Losses() != nil {
		e.tell("pass@k before and after: %s", s.Command("passk", done.Estimated.Flags()))
	}
	return nil
}

type preconditionCommands struct {
	Set    preconditionSet    `cmd:"" help:"Set an operation's precondition, and try it on the tests."`
	List   preconditionList   `cmd:"" help:"List the preconditions."`
	Remove preconditionRemove `cmd:"" help:"Remove an operation's precondition."`
}

type preconditionRemove struct {
	Cube string `arg:"" file:"" help:"The cube."`
	abstractionFlag
	Operation string `placeholder:"NAME" help:"The operation, where there are several."`
}

func (c preconditionRemove) Run(e *env) error { return c.set(e, action.PreconditionRequest{}) }

func (c preconditionRemove) set(e *env, req action.PreconditionRequest) error {
	req.Run.Abstraction, req.Operation = c.Abstraction, c.Operation
	return e.with(c.Cube, action.Write, func(s *action.Session) error {
		done, warnings, err := s.SetPrecondition(e, req)
		if errors.Is(err, format.ErrWhichOperation) {
			return fmt.Errorf("%w; name one with --operation", err)
		} else if err == nil {
			e.tell("%s", done)
			e.warn(warnings)
		}
		return err
	})
}

type preconditionSet struct {
	preconditionRemove
	Code string `arg:"" help:"Python over the parameters' names or args: a condition such as 'n > 0', or assert statements. - reads standard input."`
	executionFlags
}

func (c preconditionSet) Run(e *env) (err error) {
	req := action.PreconditionRequest{Code: c.Code}
	if req.Run.Options, err = c.options(); err == nil && c.Code == "-" {
		req.Code, err = e.input("precondition", format.MaxSource)
	}
	if err != nil {
		return err
	}
	if strings.TrimSpace(req.Code) == "" {
		return usageError{errors.New("give a condition such as 'n > 0'; precondition remove takes one away")}
	}
	return c.set(e, req)
}

type preconditionList struct {
	Src string `arg:"" file:"" help:"A cube, or anything importable."`
	abstractionFlag
	formatFlag
}

func (c preconditionList) Run(e *env) error {
	return e.with(c.Src, action.Read, func(s *action.Session) error {
		all, err := s.Preconditions(e, action.Scope{Abstraction: c.Abstraction})
		if err != nil {
			return err
		}
		if c.Format == "table" {
			all.Table = lineByLine(all.Table)
		}
		return c.print(e, orElse(all.Table, "there is no precondition here; srmlab precondition set adds one"))
	})
}

// lineByLine gives each line of a table's last column a row of its own.
func lineByLine(t action.Table) action.Table {
	rows, last := t.Rows, len(t.Columns)-1
	t.Rows = nil
	for _, row := range rows {
		for line := range strings.SplitSeq(row[last].(string), "\n") {
			t.Rows = append(t.Rows, append(row[:last:last], line))
			row = make([]any, last+1)
		}
	}
	return t
}
