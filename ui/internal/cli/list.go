package cli

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/study"
)

type abstractionFlag struct {
	Abstraction string `short:"a" placeholder:"NAME" help:"An abstraction's name or, failing that, a part of names or a pattern with * and ?."`
}

type scopeFlags struct {
	abstractionFlag
	Environment string     `placeholder:"NAME" help:"Another environment than the default, from run --environment or an older LASSO export."`
	Tests       string     `placeholder:"TAG" help:"Only the tests with a tag, such as base or plus, or whose names match a pattern. not:generated leaves those out."`
	Only        []string   `sep:"none" placeholder:"TEST" help:"Cluster and judge on this test alone. May be repeated."`
	Repetition  int        `placeholder:"N" help:"The repetition to look at, from 1."`
	Equality    value.Rule `placeholder:"RULE" help:"Options of equality, separated by commas: ${equality}."`
	Derived     string     `placeholder:"KIND" enum:",mutants,patches" default:"" help:"Look at the mutants or the patches, beside their originals."`
}

func (f scopeFlags) Validate() error {
	if f.Repetition < 0 {
		return errors.New("--repetition counts from 1")
	}
	return nil
}

func (f scopeFlags) scope(oracle string) action.Scope {
	return action.Scope{
		Abstraction: f.Abstraction, Environment: f.Environment, Repetition: f.Repetition, Oracle: oracle,
		Tests: f.Tests, Only: f.Only, Equality: f.Equality, Derived: f.Derived,
	}
}

// listing is what the commands that print rows about a source share.
type listing struct {
	Src string `arg:"" file:"" help:"A cube, or anything importable."`
	scopeFlags
	Oracle string `placeholder:"NAME" default:"expected" help:"The oracle that gives the verdicts (${default})."`
	formatFlag
}

func (l listing) list(e *env, rows func(*action.Session, context.Context, action.Scope) (action.Table, error)) error {
	return e.with(l.Src, action.Read, func(s *action.Session) error {
		t, err := rows(s, e, l.scope(l.Oracle))
		if err != nil {
			return err
		}
		l.warnOfIdlePatterns(e, s)
		return l.print(e, t)
	})
}

// judged is list for rows that come from observations. It tells people if there are none yet.
func (l listing) judged(e *env, rows func(*action.Session, context.Context, action.Scope) (action.Table, error)) error {
	return l.list(e, func(s *action.Session, ctx context.Context, sc action.Scope) (action.Table, error) {
		t, err := rows(s, ctx, sc)
		if err == nil {
			l.warnIfNotRun(e, s)
		}
		return t, err
	})
}

func (l listing) warnIfNotRun(e *env, s *action.Session) {
	if l.forPrograms() {
		return
	}
	all, _ := s.Matrices(e, l.scope("")) // the command has reported any error
	switch why := action.WhyNoCell(all); {
	case slices.ContainsFunc(all, func(m *query.Matrix) bool { return len(m.Clusters) > 0 }) || l.Derived != "":
	case why != "":
		e.tell("%s", why)
	case e.script != nil && s == e.held:
		e.tell("nothing has run by this step; run() does that")
	case study.Is(filepath.Dir(s.Path())):
		e.tell("nothing has run by this step of its study")
	case s.Stored():
		e.tell("nothing has run here yet; %s does that", s.Command("run", nil))
	default:
		e.tell("nothing has run here yet; srmlab import makes a cube of it, which srmlab run executes")
	}
}

// orElse gives a table without rows the advice on how to get some.
func orElse(t action.Table, advice string) action.Table {
	if len(t.Rows) == 0 {
		t.Caption = advice
	}
	return t
}

// confirm tells what an edit has done, unless it failed.
func (e *env) confirm(err error, format string, args ...any) error {
	if err == nil {
		e.tell(format, args...)
	}
	return err
}

// warnOfIdlePatterns shows up a mistyped pattern of rows, or a mistyped option that was read as part of one.
func (f scopeFlags) warnOfIdlePatterns(e *env, s *action.Session) {
	if len(f.Equality.IgnoreRows) == 0 {
		return
	}
	all, _ := s.Matrices(e, f.scope("")) // the command has reported any error
	for _, pattern := range f.Equality.IgnoreRows {
		if action.RowsLike(all, pattern) == 0 {
			e.tell("warning: ignore-rows=%s matches no row", pattern)
		}
	}
}

type abstractionsCommand struct{ listing }

func (c abstractionsCommand) Run(e *env) error { return c.judged(e, (*action.Session).Abstractions) }

type systemsCommand struct {
	listing
	Clones bool `help:"Add each system's groups of type-1 and type-2 clones, for which the sources are parsed."`
}

func (c systemsCommand) Run(e *env) error {
	if c.Clones {
		return c.list(e, (*action.Session).SystemsWithClones)
	}
	return c.judged(e, (*action.Session).Systems)
}

type clustersCommand struct{ listing }

func (c clustersCommand) Run(e *env) error { return c.judged(e, (*action.Session).Clusters) }

type matrixCommand struct {
	listing
	Test     []string `sep:"none" placeholder:"NAME" help:"Only this test. May be repeated."`
	System   []string `sep:"none" placeholder:"NAME" help:"Only this system, this cluster, such as C2, or this group of clones, such as T1-2. May be repeated."`
	Clusters bool     `help:"A column for each cluster, and a last row with its number of systems."`
	Largest  int      `placeholder:"N" help:"Only the N largest clusters."`
	Differ   bool     `help:"Only the rows on which the systems differ."`
}

func (c matrixCommand) Run(e *env) error {
	req := action.MatrixRequest{Scope: c.scope(c.Oracle), Tests: c.Test, Systems: c.System, Clusters: c.Clusters, Differing: c.Differ, Largest: c.Largest}
	if c.Largest < 0 {
		return usageError{errors.New("--largest counts clusters, from 1")}
	}
	if c.forPrograms() {
		return c.list(e, func(s *action.Session, ctx context.Context, _ action.Scope) (action.Table, error) {
			return s.Cells(ctx, req)
		})
	}
	return e.with(c.Src, action.Read, func(s *action.Session) error {
		grids, err := s.Grids(e, req)
		if err != nil {
			return err
		}
		c.warnOfIdlePatterns(e, s)
		c.warnIfNotRun(e, s)
		return c.print(e, grids...)
	})
}
