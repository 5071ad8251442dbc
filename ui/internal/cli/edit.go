package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
	"srmlab/ui/internal/suite"
)

type importCommand struct {
	Cube    string   `arg:"" file:"" help:"The cube to create or grow, such as gcd.srh."`
	Path    []string `arg:"" file:"" optional:"" help:"Completions, problems, LASSO exports, Lakehouse folders, other cubes, study folders, sheets, calls, interfaces, sources, or folders of them."`
	Samples bool     `help:"Import the built-in samples, with their observations, in place of any PATH."`
	importFlags
}

// importFlags are shared with eval.
type importFlags struct {
	Problems    string            `file:"" placeholder:"FILE" help:"The benchmark's problems, for samples that only name theirs."`
	Clean       bool              `help:"Take the code out of chat replies."`
	Tests       string            `enum:"base,all" default:"all" help:"Which of EvalPlus's inputs to import: base, or all (the default)."`
	Rules       string            `name:"evalplus-rules" enum:"current,early" default:"current" help:"How EvalPlus compares: current, or early, as before April 2024, when no result was taken as a set."`
	Abstraction string            `short:"a" placeholder:"NAME" help:"The abstraction that sheets, calls and sources belong to, where their folder or content does not say."`
	Tag         map[string]string `mapsep:"none" placeholder:"K=V" help:"A tag for every imported system. May be repeated."`
}

func (c importCommand) Run(e *env) error {
	if c.Samples == (len(c.Path) > 0) {
		return usageError{errors.New("name the cube and then what to import, or give --samples instead")}
	}
	if n := len(c.Path); n > 0 && !cube.IsCube(c.Cube) && cube.IsCube(c.Path[n-1]) {
		if _, err := os.Stat(c.Path[n-1]); err != nil {
			return usageError{fmt.Errorf("the cube comes first: srmlab import %s %s", c.Path[n-1], c.Cube)}
		}
	}
	report, err := e.importInto(action.ImportRequest{Cube: c.Cube, Paths: c.Path, Samples: c.Samples, Options: format.Options{
		Abstraction: c.Abstraction, Tags: c.Tag, Problems: c.Problems, Clean: c.Clean, BaseOnly: c.Tests == "base",
		EarlyEvalPlus: c.Rules == "early",
	}})
	return e.report(c.Cube, report, err)
}

func (e *env) importInto(req action.ImportRequest) (format.Report, error) {
	if e.holds(req.Cube) {
		return req.Into(e, e.held)
	}
	report, err := e.caller.ImportInto(e, req)
	return report, e.ifHeld(req.Cube, err)
}

func (e *env) report(path string, r format.Report, err error) error {
	if err == nil {
		e.warn(r.Warnings)
		e.tell("%s: %s", path, action.Describe(r))
	}
	return err
}

type addCommand struct {
	Cube    string   `arg:"" file:"" help:"The cube."`
	Calls   []string `arg:"" optional:"" help:"A test each, such as 'gcd(12, 18) -> 6' or 'push(1); pop() -> 1'."`
	Sheet   bool     `xor:"input" help:"Add a test whose sheet is on standard input, as CSV without a header."`
	Name    string   `placeholder:"NAME" help:"The name of the one test. By default its calls."`
	System  string   `xor:"input" placeholder:"NAME" help:"Add a system of this name, such as mine.py, whose source is on standard input."`
	Replace bool     `help:"Give that source to the system that has the name, rather than numbering a new one."`
	abstractionFlag
}

func (c addCommand) Validate() error {
	tests := len(c.Calls)
	if c.Sheet {
		tests++
	}
	switch {
	case c.Name != "" && tests != 1:
		return errors.New("--name is for one test; --system names a system")
	case c.Replace && c.System == "":
		return errors.New("--replace needs --system")
	}
	return nil
}

func (c addCommand) Run(e *env) error {
	if c.System == "" && !c.Sheet && len(c.Calls) == 0 {
		return usageError{errors.New("give the calls of a test, --sheet or --system")}
	}
	sc := action.Scope{Abstraction: c.Abstraction}
	tell := func(added action.Added, err error) error {
		if e.warn(added.Warnings); err == nil && added.Tests == nil && added.Systems == nil {
			e.tell("%s has that source already", added.Name)
		} else if err == nil {
			e.tell("added %s", added.Name)
		}
		return err
	}
	return e.with(c.Cube, action.Write, func(s *action.Session) (err error) {
		var text string
		var cells [][]string
		if c.System != "" {
			if text, err = e.input("source", format.MaxSource); err == nil && text == "" {
				err = fmt.Errorf("--system takes a name, and reads the source from standard input, as in --system %s < %s", filepath.Base(c.System), c.System)
			} else if err == nil {
				err = tell(s.AddSystem(e, action.AddSystemRequest{Scope: sc, Name: c.System, Source: text, Replace: c.Replace}))
			}
		} else if c.Sheet {
			if text, err = e.input("sheet", format.MaxSource); err == nil {
				cells, err = action.SheetCells(text)
			}
			if err == nil {
				err = tell(s.AddTest(e, action.AddTestRequest{Scope: sc, Name: c.Name, Cells: cells}))
			}
		}
		for i := 0; i < len(c.Calls) && err == nil; i++ {
			err = tell(s.AddTest(e, action.AddTestRequest{Scope: sc, Name: c.Name, Calls: c.Calls[i]}))
		}
		return err
	})
}

type removeCommand struct {
	Cube string `arg:"" file:"" help:"The cube."`
	abstractionFlag
	Test        []string `sep:"none" placeholder:"NAME" help:"A test. May be repeated."`
	System      []string `sep:"none" placeholder:"NAME" help:"A system, or a whole cluster such as C3. May be repeated."`
	Derived     string   `placeholder:"KIND" enum:",mutants,patches" default:"" help:"The systems are mutants, or patches."`
	Environment string   `placeholder:"NAME" help:"The systems are of another environment than the default."`
}

func (c removeCommand) Run(e *env) error {
	if c.Test == nil && c.System == nil {
		return usageError{errors.New("name what to remove with --test or --system")}
	}
	return e.with(c.Cube, action.Write, func(s *action.Session) error {
		sc := action.Scope{Abstraction: c.Abstraction, Derived: c.Derived, Environment: c.Environment}
		removed, err := s.Remove(e, action.RemoveRequest{Scope: sc, Tests: c.Test, Systems: c.System})
		hint := "; srmlab restore takes such names"
		if e.script != nil {
			hint = ""
		}
		return e.confirm(err, "removed %s%s", strings.Join(removed, ", "), hint)
	})
}

type restoreCommand struct {
	Cube string `arg:"" file:"" help:"The cube."`
	abstractionFlag
	Test   []string `sep:"none" placeholder:"NAME" help:"A removed test. May be repeated."`
	System []string `sep:"none" placeholder:"NAME" help:"A removed system, by its full name; its mutants and patches are named too. NAME@DIGEST is an earlier version. May be repeated."`
}

func (c restoreCommand) Run(e *env) error {
	if c.Test == nil && c.System == nil {
		return usageError{errors.New("name what to bring back with --test or --system")}
	}
	return e.with(c.Cube, action.Write, func(s *action.Session) error {
		err := s.Restore(e, action.RemoveRequest{Scope: action.Scope{Abstraction: c.Abstraction}, Tests: c.Test, Systems: c.System})
		return e.confirm(err, "brought back %s", strings.Join(slices.Concat(c.Test, c.System), ", "))
	})
}

type exportCommand struct {
	Src string `arg:"" file:"" help:"A cube, or anything importable."`
	Out string `arg:"" file:"" help:"The file to write, ending in .parquet, .csv, .csv.gz or .jsonl, or - for standard output; a new folder for a Lakehouse; a source file or a new folder for tests."`
	As  string `placeholder:"FORMAT" help:"lasso-parquet or lasso-csv (parquet or csv for short), lakehouse, or results for human-eval's form, where OUT does not say; junit, pytest, node or go for the tests; adapters for what a search matched."`
	abstractionFlag
	Oracle      string         `placeholder:"NAME" default:"expected" help:"The oracle to write as LASSO's, or to judge by (${default})."`
	Tests       string         `placeholder:"TAG" help:"For results and tests: only the tests with a tag, such as base, or with names like a pattern."`
	Only        []string       `sep:"none" placeholder:"TEST" help:"For results and tests: this test alone. May be repeated."`
	Environment string         `placeholder:"NAME" help:"For results and tests: another environment than the default."`
	Equality    value.Rule     `placeholder:"RULE" help:"For results and tests: options of equality, separated by commas: ${equality}."`
	System      string         `placeholder:"NAME" help:"For tests: the system that they are written against; by default the reference, or one that passes. For adapters: the one to write."`
	Relaxed     string         `placeholder:"NAME" help:"For adapters: a second oracle, which accepts more."`
	Rank        query.Criteria `placeholder:"CRITERIA" help:"For adapters: what makes the best of a class, as in matches."`
}

func (c exportCommand) Validate() error {
	if _, tests := suite.Find(c.As); tests || c.As == adapters {
		return nil
	} else if c.System != "" {
		return errors.New("--system is for tests; add --as junit, pytest, node or go")
	}
	switch strings.TrimPrefix(strings.ToLower(c.As), "lasso-") {
	case "", "lasso", "parquet", "csv", "results", "lakehouse":
		return nil
	}
	return fmt.Errorf("--as must be lasso-parquet, lasso-csv, lakehouse, results, adapters, junit, pytest, node or go, not %q", c.As)
}

func (c exportCommand) Run(e *env) error {
	req := action.ExportRequest{Scope: action.Scope{Abstraction: c.Abstraction, Oracle: c.Oracle, Tests: c.Tests, Only: c.Only, Environment: c.Environment, Equality: c.Equality}, Path: c.Out, As: c.As}
	if _, tests := suite.Find(c.As); tests {
		return c.runSuite(e, req.Scope)
	} else if c.As == adapters {
		return c.runAdapters(e, req.Scope)
	}
	if c.Out == "-" {
		req.Stream, req.Path = e.stdout, "-.csv"
	}
	return e.with(c.Src, action.Read, func(s *action.Session) error {
		rows, err := s.Export(e, req)
		if err == nil && req.Stream == nil {
			e.tell("%s: wrote %s, with the oracle %s and no other", c.Out, show.Count(rows, "row"), c.Oracle)
		}
		return err
	})
}
