package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"srmlab/query"
	"srmlab/ui/internal/action"
)

// sliceFlags choose a measure, and the cells that it is taken over.
type sliceFlags struct {
	Measure   query.Measure   `placeholder:"M" help:"pass-rate (the default), pass@K, output, clusters, systems, outcomes, an outcome such as timeout, flaky, time, memory, lines_of_code, complexity, line_coverage, branch_coverage, or an imported measurement."`
	Aggregate query.Aggregate `enum:"mean,sum,min,max," default:"" placeholder:"HOW" help:"How time, memory and measurements are merged: mean (the default), sum, min or max."`
	Where     []string        `sep:"none" placeholder:"D=MEMBER" help:"Only the cells with this member of a dimension. May be repeated."`
}

func (f sliceFlags) view() (query.View, error) {
	view := query.View{Measure: f.Measure, Aggregate: f.Aggregate, Where: query.Slice{}}
	for _, pair := range f.Where {
		d, name, found := strings.Cut(pair, "=")
		if !found {
			return view, usageError{fmt.Errorf("--where takes a dimension and a member, such as model=small, not %q", pair)}
		}
		view.Where[query.Dimension(d)] = append(view.Where[query.Dimension(d)], name)
	}
	return view, nil
}

type pivotCommand struct {
	listing
	Rows []query.Dimension `placeholder:"D,..." help:"Dimensions, the outermost first: abstraction, system, test, repetition, environment, cluster, language, verdict, origin, test-tag, or a tag such as model."`
	Cols []query.Dimension `placeholder:"D,..." help:"Dimensions for the columns, as for --rows."`
	sliceFlags
	chartFlag
	Test    string `placeholder:"NAME" help:"Short for --where test=NAME."`
	System  string `placeholder:"NAME" help:"Short for --where system=NAME."`
	Sort    string `placeholder:"BY" help:"Order the rows by name or, from the largest down, by total or by the column with this title."`
	Reverse bool   `help:"Reverse the order of the rows."`
	Totals  bool   `help:"Add a last row and column, measured over all of their cells."`
	Heat    bool   `help:"Colour the numbers by size, in a terminal or a spreadsheet."`
	Save    string `placeholder:"NAME" xor:"view" help:"Also keep this pivot in the cube, as a saved view."`
	View    string `placeholder:"NAME" xor:"view" help:"Print a saved view. Only the form of the output can then be chosen."`
	replaceFlag
}

func (c pivotCommand) request() (req action.PivotRequest, err error) {
	if c.Test != "" {
		c.Where = append(c.Where, "test="+c.Test)
	}
	if c.System != "" {
		c.Where = append(c.Where, "system="+c.System)
	}
	req = action.PivotRequest{Scope: c.scope(c.Oracle), Heat: c.Heat}
	req.View, err = c.view()
	req.Rows, req.Columns, req.Sort, req.Reverse, req.Totals = c.Rows, c.Cols, c.Sort, c.Reverse, c.Totals
	used := slices.Sorted(slices.Values(slices.Concat(c.Rows, c.Cols)))
	if len(slices.Compact(used)) < len(used) {
		return req, usageError{errors.New("--rows and --cols must name different dimensions")}
	}
	return req, err
}

func (c pivotCommand) Run(e *env, parsed *kong.Context) error {
	req, err := c.request()
	if err != nil {
		return err
	}
	for _, given := range parsed.Path {
		if f := given.Flag; c.View != "" && f != nil && !given.Resolved && !slices.Contains([]string{"view", "format", "output", "chart"}, f.Name) {
			return usageError{fmt.Errorf("--view leaves no choice of --%s; srmlab views prints its command, which can be changed", f.Name)}
		}
	}
	access := action.Read
	if c.Save != "" {
		access = action.Write
	}
	return e.with(c.Src, access, func(s *action.Session) (err error) {
		if c.View != "" {
			if req, err = s.View(e, c.View); err != nil {
				return err
			}
		}
		folded, err := s.Fold(e, req)
		if err == nil && c.Save != "" {
			err = s.SaveView(e, c.Save, req)
		}
		switch {
		case err != nil:
			return err
		case len(folded.Rows) == 0:
			e.warn([]string{"no cell is in this slice, or none has this measure"})
		}
		if c.draws(c.formatFlag) {
			return c.presentPivot(e, c.formatFlag, folded)
		}
		if c.Format == "json" {
			return c.print(e, folded.List())
		}
		return c.print(e, folded.Grid())
	})
}

type viewsCommand struct {
	Cube   string `arg:"" file:"" help:"The cube."`
	Remove string `placeholder:"NAME" help:"Remove this saved view instead."`
	replaceFlag
	formatFlag
}

func (c viewsCommand) Run(e *env) error {
	if c.Remove != "" {
		return e.with(c.Cube, action.Write, func(s *action.Session) error {
			return e.confirm(s.RemoveView(e, c.Remove), "removed the saved view %s", c.Remove)
		})
	}
	return e.with(c.Cube, action.Read, func(s *action.Session) error {
		t, err := s.Views(e)
		if err != nil {
			return err
		}
		return c.print(e, orElse(t, "no view is saved; srmlab pivot --save NAME saves one"))
	})
}
