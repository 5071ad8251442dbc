package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/report"
)

type statisticsCommands struct {
	Stats   statsCommand   `cmd:"" help:"Describe a measure: min, quartiles, max, mean, sd and an interval, in total and for each group."`
	Compare compareCommand `cmd:"" help:"Test statistically whether two groups of a cube differ, or two columns of a file."`
	Report  reportCommand  `cmd:"" help:"Write one self-contained HTML page about a cube."`
}

// samplingFlags are shared by stats and compare.
type samplingFlags struct {
	sliceFlags
	By  []query.Dimension `placeholder:"D,..." help:"A row for each member of these dimensions, such as model, or of these columns of a file."`
	Per []query.Dimension `placeholder:"D,..." help:"Take one value for each abstraction (the default), system, test, cluster, repetition or member of another dimension."`
	confidenceFlags
	chartFlag
}

func (f samplingFlags) sampling(sc action.Scope) (action.Sampling, error) {
	view, err := f.view()
	confidence, badLevel := f.confidence()
	return action.Sampling{
		Scope: sc, Measure: view.Measure, Aggregate: view.Aggregate, Where: view.Where, Per: f.Per, By: f.By, Confidence: confidence,
	}, errors.Join(err, badLevel)
}

// figure presents what an action makes of the source.
func (l listing) figure(e *env, as chartFlag, from func(*action.Session) (action.Figure, error)) error {
	return e.with(l.Src, action.Read, func(s *action.Session) error {
		f, err := from(s)
		if err != nil {
			return err
		}
		return as.present(e, l.formatFlag, f)
	})
}

type statsCommand struct {
	listing
	samplingFlags
}

func (c statsCommand) Run(e *env) error {
	req, err := c.sampling(c.scope(c.Oracle))
	if err != nil {
		return err
	}
	return c.figure(e, c.chartFlag, func(s *action.Session) (action.Figure, error) { return s.Statistics(e, req) })
}

type compareCommand struct {
	listing
	A       string `name:"a" required:"" placeholder:"COL" help:"The first group: a column of a file, or a member of a dimension, such as a model's name."`
	B       string `name:"b" required:"" placeholder:"COL" help:"The second group."`
	Between string `placeholder:"D" help:"The dimension that has both; by default the first that does. With --value, the column of a file that says which group a row is in."`
	Value   string `placeholder:"COL" help:"The column with the numbers, in a file that has a row for each value."`
	Decimal string `enum:"point,comma," default:"" placeholder:"MARK" help:"A file's decimal mark, point or comma, where its numbers leave that open."`
	samplingFlags
}

func (compareCommand) Help() string {
	return "SRC is a table (CSV, TSV, xlsx, Parquet or JSON) or a cube. With --measure, anything importable is read as a cube."
}

func (c compareCommand) Run(e *env, parsed *kong.Context) error {
	req, err := c.sampling(c.scope(c.Oracle))
	if err != nil {
		return err
	}
	info, err := os.Stat(c.Src)
	isCube := c.Measure != "" || e.holds(c.Src) || cube.IsCube(c.Src) || err == nil && info.IsDir()
	for _, given := range parsed.Path {
		if given.Flag == nil || given.Resolved {
			continue
		}
		switch name := given.Flag.Name; {
		case isCube && (name == "value" || name == "decimal"):
			return usageError{fmt.Errorf("--%s is for a table's file; a cube takes --measure", name)}
		case !isCube && slices.Contains([]string{"abstraction", "environment", "tests", "only", "repetition", "equality", "oracle", "aggregate", "where", "per"}, name):
			return usageError{fmt.Errorf("--%s is for a cube; with --measure, %s is read as one", name, c.Src)}
		}
	}
	if isCube {
		return c.figure(e, c.chartFlag, func(s *action.Session) (action.Figure, error) {
			return s.CompareGroups(e, action.GroupComparison{Sampling: req, Between: query.Dimension(c.Between), A: c.A, B: c.B})
		})
	}
	if (c.Between == "") != (c.Value == "") {
		return usageError{errors.New("in a file, --between and --value go together; with --measure, the file is read as a cube")}
	}
	f, err := e.caller.CompareFile(e, action.FileComparison{
		Path: c.Src, A: c.A, B: c.B, Between: c.Between, Value: c.Value, By: action.Names(c.By), Decimal: format.DecimalMark(c.Decimal), Confidence: req.Confidence,
	})
	if err != nil {
		return err
	}
	return c.present(e, c.formatFlag, f)
}

type reportCommand struct {
	Src string `arg:"" file:"" help:"A cube, or anything importable."`
	Out string `arg:"" file:"" help:"The page to write, such as report.html, or - for standard output."`
	scopeFlags
	Oracle  string `placeholder:"NAME" default:"expected" help:"The oracle that gives the verdicts (${default})."`
	By      string `placeholder:"TAG" help:"Group pass@k and the cluster statistics by this tag; by default by model, if there is one."`
	Details int    `default:"200" placeholder:"N" help:"How many abstractions, the most disputed first, get their matrix and sources (${default})."`
}

func (c reportCommand) Run(e *env) error {
	if c.Details < 0 {
		return usageError{errors.New("--details takes a whole number from 0")}
	}
	if err := report.CheckName(c.Out); err != nil && c.Out != "-" {
		return usageError{err}
	}
	return e.with(c.Src, action.Read, func(s *action.Session) error {
		write := func(w io.Writer) error {
			return report.Write(e, w, s, report.Request{Scope: c.scope(c.Oracle), By: c.By, Details: c.Details})
		}
		if c.Out == "-" {
			return write(e.stdout)
		}
		if err := s.WriteFile(e, c.Out, write); err != nil {
			return err
		}
		e.tell("wrote %s", c.Out)
		return nil
	})
}
