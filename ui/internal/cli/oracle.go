package cli

import (
	"errors"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

type oracleCommands struct {
	Set        oracleSet        `cmd:"" help:"Set one cell of an oracle, making the oracle if need be."`
	List       oracleList       `cmd:"" help:"List the oracles or, given a name, that oracle's cells."`
	Import     oracleImport     `cmd:"" help:"Set the cells that a CSV file lists."`
	FromSystem oracleFromSystem `cmd:"" help:"Expect what one system or cluster did."`
	Vote       oracleVote       `cmd:"" help:"Expect the commonest answer on each row. Ties are left as they are."`
	Remove     oracleRemove     `cmd:"" help:"Delete an oracle."`
}

type oracleArguments struct {
	Cube string `arg:"" help:"The cube."`
	Name string `arg:"" help:"The oracle."`
}

func (a oracleArguments) edit(e *env, fn func(*action.Session) (int, error)) error {
	if a.Name == "" {
		return usageError{errors.New("the oracle's name is empty")}
	}
	return e.with(a.Cube, action.Write, func(s *action.Session) error {
		changed, err := fn(s)
		if err == nil {
			e.tell("%s: %s changed", a.Name, show.Count(changed, "cell"))
		}
		return err
	})
}

type oracleSet struct {
	oracleArguments
	abstractionFlag
	Test  string `required:"" placeholder:"NAME" help:"The test."`
	Row   int    `placeholder:"N" help:"The row of its sheet, from 1. By default the last."`
	Value string `required:"" placeholder:"V" help:"A literal, an exception such as '!ValueError', or '' to expect nothing."`
}

func (c oracleSet) Run(e *env) error {
	return c.edit(e, func(s *action.Session) (int, error) {
		return s.Expect(e, action.ExpectRequest{
			Scope: action.Scope{Abstraction: c.Abstraction, Oracle: c.Name}, Test: c.Test, Row: c.Row, Value: c.Value,
		})
	})
}

type oracleList struct {
	listing
	Name string `arg:"" optional:"" help:"The oracle whose cells to list."`
}

func (c oracleList) Run(e *env) error {
	if c.Name == "" {
		return c.list(e, (*action.Session).Oracles)
	}
	c.Oracle = c.Name
	return c.list(e, (*action.Session).Expectations)
}

type oracleImport struct {
	oracleArguments
	File string `arg:"" help:"A table with the columns test and value, and optionally abstraction and row."`
	abstractionFlag
}

func (c oracleImport) Run(e *env) error {
	return c.edit(e, func(s *action.Session) (int, error) {
		return s.ImportOracle(e, action.Scope{Abstraction: c.Abstraction, Oracle: c.Name}, c.File)
	})
}

type oracleFromSystem struct {
	oracleArguments
	scopeFlags
	System string `required:"" placeholder:"NAME" help:"A system's name or label, or a cluster such as C1."`
}

func (c oracleFromSystem) Run(e *env) error {
	return c.edit(e, func(s *action.Session) (int, error) { return s.OracleFromSystem(e, c.scope(c.Name), c.System) })
}

type oracleVote struct {
	oracleArguments
	scopeFlags
}

func (c oracleVote) Run(e *env) error {
	return c.edit(e, func(s *action.Session) (int, error) { return s.OracleByVote(e, c.scope(c.Name)) })
}

type oracleRemove struct{ oracleArguments }

func (c oracleRemove) Run(e *env) error {
	return e.with(c.Cube, action.Write, func(s *action.Session) error {
		err := s.RemoveOracle(e, c.Name)
		if err == nil {
			e.tell("removed %s", c.Name)
		}
		return err
	})
}
