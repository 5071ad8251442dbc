package action

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/query/stats"
	"srmlab/ui/internal/chart"
)

// Figure is a table with the charts that show it, the usual one first.
type Figure struct {
	Table
	Charts []*chart.Chart
	// Warnings say what was left out.
	Warnings []string
}

// Chart returns the chart of a kind, or the usual one if that is empty.
func (f Figure) Chart(kind chart.Kind) (*chart.Chart, error) {
	var kinds []string
	for _, c := range f.Charts {
		if kinds = append(kinds, string(c.Kind)); kind == "" || c.Kind == kind {
			return c, nil
		}
	}
	return nil, unknown("chart", string(kind), kinds)
}

func (f *Figure) warn(format string, args ...any) {
	f.Warnings = append(f.Warnings, fmt.Sprintf(format, args...))
}

// figure makes a number a cell of a Table, and spelled does so in a given format.
func figure(n float64) any {
	if !isFinite(n) {
		return Undefined{}
	}
	return Number{Value: n, Text: query.Figure(n)}
}

func spelled(format string, n float64) any {
	if !isFinite(n) {
		return Undefined{}
	}
	return Number{Value: n, Text: fmt.Sprintf(format, n)}
}

// bar takes a cell that figure or spelled made.
func bar(name chart.Name, cell any, in stats.Interval) chart.Bar {
	if n, defined := cell.(Number); defined {
		return chart.Bar{Name: name, Value: n.Value, Text: n.Text, Interval: in}
	}
	return chart.Bar{Name: name, Value: math.NaN(), Text: "undefined"}
}

func bootstrapText(c stats.Confidence) string {
	return fmt.Sprintf("%g%% bootstrap interval", c.WithDefaults().Level)
}

// headed returns the names of groups and then of figures. A group gives way to a figure of its name.
func headed(groups []string, figures ...string) []string {
	names := slices.Clone(groups)
	for i, name := range names {
		if slices.Contains(figures, name) {
			names[i] = "by_" + name
		}
	}
	return append(names, figures...)
}

func joined(dimensions []query.Dimension, separator string) string {
	return strings.Join(Names(dimensions), separator)
}

// slice adds the flags that choose a measure and the cells that it is taken over.
func (f Flags) slice(view query.View) Flags {
	return append(slices.Clip(f), PivotRequest{View: query.View{Measure: view.Measure, Aggregate: view.Aggregate, Where: view.Where}}.Flags()...)
}

func (f Flags) numbers(flag string, all []int) Flags {
	texts := make([]string, len(all))
	for i, n := range all {
		texts[i] = strconv.Itoa(n)
	}
	return f.With(flag, strings.Join(texts, ","))
}

// quantity names a measure on the axis of a chart.
func quantity(view query.View) string {
	switch m := cmp.Or(view.Measure, query.PassRate); m {
	case query.Outcomes:
		return "calls without a value"
	case cube.Time:
		return "time (ms)"
	case cube.Memory:
		return "memory (MiB)"
	default:
		return string(m)
	}
}

// Figure returns the pivot with a bar for each of its cells.
func (f Folded) Figure() (Figure, error) {
	if math.IsNaN(f.Least) {
		return Figure{}, fmt.Errorf("no cell has a number for %s; choose another measure, such as pass-rate or clusters", f.Request.Measure)
	}
	var bars []chart.Bar
	for y, row := range f.Rows {
		for x, column := range f.Columns {
			g, name := f.At(y, x), chart.Name{Label: row.Title(), Series: column.Title()}
			switch {
			case g == nil:
				continue
			case len(f.Request.Columns) == 0:
				name.Series = ""
			case len(f.Request.Rows) == 0:
				name = chart.Name{Label: column.Title()}
			}
			bars = append(bars, chart.Bar{Name: name, Value: g.Number, Text: g.Text})
		}
	}
	title := quantity(f.Request.View)
	if by := joined(slices.Concat(f.Request.Rows, f.Request.Columns), " and "); by != "" {
		title += " by " + by
	}
	return Figure{Table: f.Grid(), Charts: []*chart.Chart{chart.OfBars(title, quantity(f.Request.View), "", bars)}}, nil
}

// Seconds is a duration in a table.
func Seconds(s float64) Number {
	return Number{Value: math.Round(s*1000) / 1000, Text: fmt.Sprintf("%.1f", s)}
}
