package cli

import (
	"errors"
	"fmt"
	"strings"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

type importCommand struct {
	Cube string   `arg:"" help:"The cube to create or grow, such as study.srh."`
	Path []string `arg:"" help:"Completions, problems, LASSO exports, study folders, sheets, calls, interfaces, sources, or folders of them."`
	importFlags
}

// importFlags are shared with eval.
type importFlags struct {
	Problems    string            `placeholder:"FILE" help:"The benchmark's problems, for samples that only name theirs."`
	Clean       bool              `help:"Take the code out of chat replies."`
	Tests       string            `enum:"base,all" default:"all" help:"Of EvalPlus's inputs: ${enum}."`
	Rules       string            `name:"evalplus-rules" enum:"current,early" default:"current" help:"How EvalPlus compares: current, or early, as before April 2024, when no result was taken as a set."`
	Abstraction string            `short:"a" placeholder:"NAME" help:"The abstraction that sheets, calls and sources belong to, where their folder or content does not say."`
	Tag         map[string]string `mapsep:"none" placeholder:"K=V" help:"A tag for every imported system. May be repeated."`
}

func (c importCommand) Run(e *env) error {
	report, err := action.Import(e, action.ImportRequest{Cube: c.Cube, Paths: c.Path, Options: format.Options{
		Abstraction: c.Abstraction, Tags: c.Tag, Problems: c.Problems, Clean: c.Clean, BaseOnly: c.Tests == "base",
		EarlyEvalPlus: c.Rules == "early",
	}})
	if err != nil {
		return err
	}
	e.warn(report.Warnings)
	e.tell("%s: %s", c.Cube, describe(report))
	return nil
}

func describe(r format.Report) string {
	counts := []struct {
		noun string
		cube.Count
	}{
		{"abstraction", r.Abstractions}, {"system", r.Systems}, {"test", r.Tests}, {"observation", r.Observations},
		{"measurement", cube.Count{Added: r.Measurements}},
	}
	var clauses []string
	for i, verb := range []string{"added", "changed", "removed"} {
		var things []string
		for _, c := range counts {
			if n := []int{c.Added, c.Changed, c.Removed}[i]; n > 0 {
				things = append(things, show.Count(n, c.noun))
			}
		}
		if things != nil {
			clauses = append(clauses, verb+" "+strings.Join(things, ", "))
		}
	}
	if r.Expectations > 0 {
		clauses = append(clauses, "set "+show.Count(r.Expectations, "expectation"))
	}
	if clauses == nil {
		return "nothing changed"
	}
	return strings.Join(clauses, "; ")
}

type addCommand struct {
	Cube  string   `arg:"" help:"The cube."`
	Calls []string `arg:"" help:"A test each, such as 'gcd(12, 18) -> 6' or 'push(1); pop() -> 1'."`
	abstractionFlag
}

func (c addCommand) Run(e *env) error {
	return e.with(c.Cube, action.Write, func(s *action.Session) error {
		for _, calls := range c.Calls {
			added, err := s.AddTest(e, action.AddTestRequest{Scope: action.Scope{Abstraction: c.Abstraction}, Calls: calls})
			if err != nil {
				return err
			}
			e.warn(added.Warnings)
			e.tell("added %s", added.Name)
		}
		return nil
	})
}

type removeCommand struct {
	Cube string `arg:"" help:"The cube."`
	abstractionFlag
	Test   []string `sep:"none" placeholder:"NAME" help:"A test. May be repeated."`
	System []string `sep:"none" placeholder:"NAME" help:"A system, or a whole cluster such as C3. May be repeated."`
}

func (c removeCommand) Run(e *env) error {
	if c.Test == nil && c.System == nil {
		return usageError{errors.New("name what to remove with --test or --system")}
	}
	return e.with(c.Cube, action.Write, func(s *action.Session) error {
		return s.Remove(e, action.RemoveRequest{Scope: action.Scope{Abstraction: c.Abstraction}, Tests: c.Test, Systems: c.System})
	})
}

type exportCommand struct {
	Src string `arg:"" help:"A cube, or anything importable."`
	Out string `arg:"" help:"The file to write, ending in .parquet, .csv, .csv.gz or .jsonl, or - for standard output."`
	As  string `placeholder:"FORMAT" help:"lasso-parquet or lasso-csv (parquet or csv for short), or results for human-eval's form, where OUT does not say."`
	abstractionFlag
	Oracle      string `placeholder:"NAME" default:"expected" help:"The oracle to write as LASSO's, or to judge by (${default})."`
	Tests       string `placeholder:"TAG" help:"For results: judge on the tests with a tag, such as base."`
	Environment string `placeholder:"NAME" help:"For results: another environment than the default."`
}

func (c exportCommand) Validate() error {
	switch strings.TrimPrefix(strings.ToLower(c.As), "lasso-") {
	case "", "lasso", "parquet", "csv", "results":
		return nil
	}
	return fmt.Errorf("--as must be lasso-parquet, lasso-csv or results, not %q", c.As)
}

func (c exportCommand) Run(e *env) error {
	req := action.ExportRequest{Scope: action.Scope{Abstraction: c.Abstraction, Oracle: c.Oracle, Tests: c.Tests, Environment: c.Environment}, Path: c.Out, As: c.As}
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
