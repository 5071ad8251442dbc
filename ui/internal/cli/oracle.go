package cli

import (
	"cmp"
	"context"
	"errors"

	"srmlab/cube"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/render"
	"srmlab/ui/internal/show"
)

type oracleCommands struct {
	New        oracleNew        `cmd:"" help:"Make an empty oracle."`
	Set        oracleSet        `cmd:"" help:"Set one cell of an oracle, making the oracle if need be."`
	List       oracleList       `cmd:"" help:"List the oracles or, given a name, that oracle's cells."`
	Export     oracleExport     `cmd:"" host:"" help:"Write an oracle's cells to a file that oracle import reads back."`
	Import     oracleImport     `cmd:"" host:"" help:"Set the cells that a CSV or xlsx file lists."`
	FromTests  oracleFromTests  `cmd:"" help:"Expect what the tests' own sheets do."`
	FromSystem oracleFromSystem `cmd:"" help:"Expect what one system or cluster did."`
	Vote       oracleVote       `cmd:"" help:"Expect the commonest answer on each row. Ties are left open."`
	Accept     oracleAccept     `cmd:"" help:"Also accept what some systems or clusters did."`
	Review     oracleReview     `cmd:"" help:"List the disputed rows without an expectation, the most informative first, as a form for oracle import."`
	Remove     oracleRemove     `cmd:"" help:"Remove an oracle."`
}

type oracleArguments struct {
	Cube   string `arg:"" file:"" help:"The cube."`
	Name   string `arg:"" help:"The oracle."`
	Author string `host:"" placeholder:"NAME" env:"SRMLAB_AUTHOR" help:"Who sets the cells. By default the operating system's user."`
	replaceFlag
}

// report makes an edit, and tells what it says of itself.
func (a oracleArguments) report(e *env, fn func(context.Context, *action.Session) (string, error)) error {
	if a.Name == "" {
		return usageError{errors.New("the oracle's name is empty")}
	}
	return e.with(a.Cube, action.Write, func(s *action.Session) error {
		existed := s.HasOracle(e, a.Name)
		done, err := fn(cube.WithAuthor(e, a.Author), s)
		if err == nil && !existed {
			e.tell("%s, a new oracle: %s", a.Name, done)
		} else if err == nil {
			e.tell("%s: %s", a.Name, done)
		}
		return err
	})
}

func (a oracleArguments) edit(e *env, fn func(context.Context, *action.Session) (int, error)) error {
	return a.report(e, func(ctx context.Context, s *action.Session) (string, error) {
		changed, err := fn(ctx, s)
		return show.Count(changed, "expectation") + " changed", err
	})
}

type oracleNew struct{ oracleArguments }

func (c oracleNew) Run(e *env) error {
	return c.report(e, func(ctx context.Context, s *action.Session) (string, error) {
		return "empty; oracle set, vote or from-system fills it", s.NewOracle(ctx, c.Name)
	})
}

type oracleSet struct {
	oracleArguments
	abstractionFlag
	Test       string `required:"" placeholder:"NAME" help:"The test."`
	Row        int    `placeholder:"N" help:"The row of its sheet, from 1. By default the last."`
	Value      string `required:"" placeholder:"V" help:"A literal, an exception such as '!ValueError', several such as '4 | -4', or '' to expect nothing."`
	Comparator string `placeholder:"NAME" help:"How a value is met, in place of the equality rule: tolerance:1e-6, set, not-none, any, python, javascript or go."`
	Reviewed   bool   `help:"Say that the cell was settled in a review."`
}

func (c oracleSet) Run(e *env) error {
	return c.edit(e, func(ctx context.Context, s *action.Session) (int, error) {
		return s.Expect(ctx, action.ExpectRequest{
			Scope: action.Scope{Abstraction: c.Abstraction, Oracle: c.Name}, Test: c.Test, Row: c.Row, Value: c.Value, Comparator: c.Comparator, Reviewed: c.Reviewed,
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

type oracleExport struct {
	Src  string `arg:"" file:"" help:"A cube, or anything importable."`
	Name string `arg:"" help:"The oracle."`
	File string `arg:"" file:"" help:"The file to write: .csv or .xlsx."`
	scopeFlags
}

func (c oracleExport) Run(e *env) error {
	format, err := render.FormatOf(c.File)
	if err != nil || format != "csv" && format != "xlsx" {
		return usageError{errors.New(c.File + ": an oracle's file ends in .csv or .xlsx; oracle list writes other formats")}
	}
	if err := action.CheckTarget(c.File, c.Src); err != nil {
		return err
	}
	return oracleList{listing{Src: c.Src, scopeFlags: c.scopeFlags, formatFlag: formatFlag{Format: format, Output: c.File}}, c.Name}.Run(e)
}

type oracleImport struct {
	oracleArguments
	File string `arg:"" file:"" help:"A table with the columns test and value, and optionally abstraction, row and comparator; or the form of oracle review. - reads CSV from standard input."`
	abstractionFlag
}

func (c oracleImport) Run(e *env) error {
	return c.edit(e, func(ctx context.Context, s *action.Session) (int, error) {
		sc := action.Scope{Abstraction: c.Abstraction, Oracle: c.Name}
		if c.File != "-" {
			return s.ImportOracle(ctx, sc, c.File)
		}
		text, err := e.input("table", maxGiven)
		if err != nil {
			return 0, err
		}
		return s.ImportOracleText(ctx, sc, text)
	})
}

type oracleFromSystem struct {
	oracleArguments
	scopeFlags
	System string `required:"" placeholder:"NAME" help:"A system's name or label, or a cluster such as C1."`
}

func (c oracleFromSystem) Run(e *env) error {
	return c.edit(e, func(ctx context.Context, s *action.Session) (int, error) {
		return s.OracleFromSystem(ctx, c.scope(c.Name), c.System)
	})
}

type oracleFromTests struct {
	oracleArguments
	abstractionFlag
	Tests string   `placeholder:"TAG" help:"Only the tests with a tag, or whose names match a pattern."`
	Only  []string `sep:"none" placeholder:"TEST" help:"This test alone. May be repeated."`
}

func (c oracleFromTests) Run(e *env) error {
	return c.edit(e, func(ctx context.Context, s *action.Session) (int, error) {
		return s.OracleFromTests(ctx, action.Scope{Abstraction: c.Abstraction, Oracle: c.Name, Tests: c.Tests, Only: c.Only})
	})
}

type oracleVote struct {
	oracleArguments
	scopeFlags
	Among      string         `placeholder:"ORACLE" help:"Only the systems that pass this oracle vote."`
	MinSupport action.Support `placeholder:"N" help:"Leave a row open unless its answer has this share of the voters (60% or 0.6), or this many votes (3)."`
	OnlyOpen   bool           `help:"Vote only where nothing is expected yet."`
	Rows       bool           `help:"Report each row, rather than each abstraction."`
	formatFlag
}

func (c oracleVote) Run(e *env) error {
	var r action.VoteReport
	err := c.report(e, func(ctx context.Context, s *action.Session) (_ string, err error) {
		r, err = s.OracleByVote(ctx, action.VoteRequest{Scope: c.scope(c.Name), Among: c.Among, Minimum: c.MinSupport, OnlyOpen: c.OnlyOpen})
		return r.String(), err
	})
	switch {
	case err != nil:
		return err
	case c.Rows:
		return c.print(e, r.Rows)
	}
	return c.print(e, r.Abstractions)
}

type oracleAccept struct {
	oracleArguments
	scopeFlags
	System []string `required:"" sep:"none" placeholder:"NAME" help:"A system's name or label, or a cluster such as C2. May be repeated."`
	Test   string   `placeholder:"NAME" help:"Accept the answer on one row of this test alone."`
	Row    int      `placeholder:"N" help:"That row, from 1. By default the last."`
	From   string   `placeholder:"ORACLE" help:"Start as a copy of this oracle, where NAME expects nothing yet."`
}

func (c oracleAccept) Run(e *env) error {
	if c.Row != 0 && c.Test == "" {
		return usageError{errors.New("--row needs --test")}
	}
	return c.report(e, func(ctx context.Context, s *action.Session) (string, error) {
		done, err := s.Accept(ctx, action.AcceptRequest{Scope: c.scope(c.Name), Systems: c.System, Test: c.Test, Row: c.Row, From: c.From})
		return done.String(), err
	})
}

type oracleReview struct {
	listing
	Name  string `arg:"" optional:"" help:"The oracle, in place of --oracle. It need not exist yet."`
	Limit uint   `placeholder:"N" help:"Only the first N rows."`
}

func (c oracleReview) Run(e *env) error {
	c.Oracle = cmp.Or(c.Name, c.Oracle)
	return c.list(e, func(s *action.Session, ctx context.Context, sc action.Scope) (action.Table, error) {
		return s.ReviewForm(ctx, sc, int(c.Limit))
	})
}

type oracleRemove struct {
	Cube string `arg:"" file:"" help:"The cube."`
	Name string `arg:"" help:"The oracle."`
	replaceFlag
}

func (c oracleRemove) Run(e *env) error {
	return e.with(c.Cube, action.Write, func(s *action.Session) error {
		err := s.RemoveOracle(e, c.Name)
		if err == nil && c.Name == cube.DefaultOracle {
			e.tell("emptied %s; oracle from-tests fills it again", c.Name)
		} else if err == nil {
			e.tell("removed %s", c.Name)
		}
		return err
	})
}
