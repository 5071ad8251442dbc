package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/query/stats"
	"srmlab/ui/internal/chart"
)

// maxSamples bounds the groups that are described or compared.
const maxSamples = 5000

// Sampling takes a measure once for each unit, and groups the values.
type Sampling struct {
	Scope
	Measure   query.Measure
	Aggregate query.Aggregate
	Where     query.Slice
	// Per is the unit, by default the abstraction. By makes the groups.
	Per, By []query.Dimension
	stats.Confidence
}

func (req Sampling) view() query.View {
	return query.View{Measure: cmp.Or(req.Measure, query.PassRate), Aggregate: req.Aggregate, Where: req.Where}
}

// Flags returns those with which the stats command takes the samples.
func (req Sampling) Flags() Flags {
	return req.Scope.Flags().slice(req.view()).With("--by", joined(req.By, ",")).With("--per", joined(req.Per, ","))
}

// unit adds the abstraction to the dimensions whose members mean nothing outside theirs.
func (req Sampling) unit() []query.Dimension {
	local := func(d query.Dimension) bool { return d == query.BySystem || d == query.ByTest || d == query.ByCluster }
	if len(req.Per) == 0 || slices.ContainsFunc(req.Per, local) {
		return uniqueDimensions([]query.Dimension{query.ByAbstraction}, req.Per)
	}
	return uniqueDimensions(req.Per)
}

func uniqueDimensions(lists ...[]query.Dimension) (all []query.Dimension) {
	for _, d := range slices.Concat(lists...) {
		if !slices.Contains(all, d) {
			all = append(all, d)
		}
	}
	return all
}

func (req Sampling) unitText() string {
	return cmp.Or(joined(req.Per, " and "), string(query.ByAbstraction))
}

func (req Sampling) describe() string { return quantity(req.view()) + " per " + req.unitText() }

// withoutReferences slices away the problems' own solutions, which are no samples, unless the request is about origins.
func (s *Session) withoutReferences(ctx context.Context, req Sampling, about ...query.Dimension) (_ Sampling, note string, err error) {
	all, err := s.Matrices(ctx, req.Scope)
	origins := memberNames(all, query.ByOrigin, req.oracle())
	at := slices.Index(origins, string(cube.Reference))
	if at < 0 || len(origins) == 1 || req.Where[query.BySystem] != nil || slices.Contains(about, query.BySystem) ||
		req.Where[query.ByOrigin] != nil || slices.Contains(slices.Concat(req.By, req.Per, about), query.ByOrigin) {
		return req, "", err
	}
	req.Where = slicedTo(req.Where, query.ByOrigin, slices.Delete(origins, at, at+1))
	return req, ", without the references", err
}

// slicedTo is Slice.With for several members.
func slicedTo(slice query.Slice, d query.Dimension, names []string) query.Slice {
	slice = slice.With(d, "")
	slice[d] = names
	return slice
}

// memberNames lists the names that a dimension has in the matrices, in the order in which they occur.
func memberNames(all []*query.Matrix, d query.Dimension, oracle string) (names []string) {
	if d == query.ByTestTag {
		return TestTags(all)
	}
	seen := map[string]bool{"": true}
	add := func(name string) {
		if !seen[name] {
			seen[name], names = true, append(names, name)
		}
	}
	for _, m := range all {
		switch d {
		case query.ByEnvironment:
			for _, name := range m.Environments {
				add(name)
			}
		case query.ByRepetition:
			for n := range m.Repetitions {
				add(fmt.Sprint(n + 1))
			}
		case query.ByTest:
			for _, t := range m.Tests {
				add(t.Name)
			}
		default:
			for system := range m.Systems {
				add(m.GroupOf(system, d, oracle))
			}
		}
	}
	return names
}

// sample is the values of one group, with the unit that each is of.
type sample struct {
	key    string
	labels []string
	units  []string
	values []float64
	// undefined counts the units without a number.
	undefined int
}

func membersKey(members []query.Member) string {
	var key strings.Builder
	for _, m := range members {
		key.WriteString(m.Name + "\x00")
	}
	return key.String()
}

func (s *Session) samples(ctx context.Context, req Sampling) (all []*sample, err error) {
	view := req.view()
	if view.Measure == query.Outputs {
		return nil, errors.New("an output is no number; choose another measure, such as pass-rate or clusters")
	}
	view.Rows = uniqueDimensions(req.By, req.unit())
	f, err := s.Fold(ctx, PivotRequest{Scope: req.Scope, View: view})
	if err != nil {
		return nil, err
	}
	for y, row := range f.Rows {
		group := row.Members[:len(req.By)]
		if key := membersKey(group); len(all) == 0 || all[len(all)-1].key != key {
			all = append(all, &sample{key: key})
			for _, m := range group {
				all[len(all)-1].labels = append(all[len(all)-1].labels, m.Label)
			}
		}
		// What has not run has no behaviour, rather than none that differ.
		if g, into := f.At(y, 0), all[len(all)-1]; !isFinite(g.Number) || g.Cells == 0 && view.Measure == query.ClusterCount {
			into.undefined++
		} else {
			into.units, into.values = append(into.units, membersKey(row.Members[len(req.By):])), append(into.values, g.Number)
		}
	}
	return all, checkGroups(len(all))
}

func checkGroups(n int) error {
	if n > maxSamples {
		return fmt.Errorf("there are more than the limit of %d groups; group by something coarser", maxSamples)
	}
	return nil
}

// Statistics describes a measure in total, and then in each group. The total is
// measured over all groups at once: its clusters are those of all models together.
func (s *Session) Statistics(ctx context.Context, req Sampling) (f Figure, err error) {
	req.By = uniqueDimensions(req.By)
	req, note, err := s.withoutReferences(ctx, req)
	if err != nil {
		return f, err
	}
	var groups []*sample
	if len(req.By) > 0 {
		if groups, err = s.samples(ctx, req); err != nil {
			return f, err
		}
	}
	whole, names := req, Names(req.By)
	// Only a pivot that uses the environment reads them all.
	if whole.By = nil; slices.Contains(req.By, query.ByEnvironment) && req.Where[query.ByEnvironment] == nil {
		all, err := s.Matrices(ctx, req.Scope)
		if err != nil {
			return f, err
		}
		whole.Where = slicedTo(req.Where, query.ByEnvironment, memberNames(all, query.ByEnvironment, ""))
	}
	total, err := s.samples(ctx, whole)
	if err != nil {
		return f, err
	}
	if len(total) == 0 {
		total = []*sample{{}}
		f.warn("no cell is in this slice, or none has this measure")
	}
	if len(names) == 0 {
		names = []string{"group"}
	}
	total[0].labels = append([]string{query.SortByTotal}, make([]string, len(names)-1)...)
	f.Columns = headed(names, "min", "q25", "median", "q75", "max", "mean", "sd", "n", "low", "high")
	f.Caption = fmt.Sprintf("%s%s; low to high is the mean's %s", req.describe(), note, bootstrapText(req.Confidence))
	var bars []chart.Bar
	var drawn []chart.Sample
	undefined := 0
	for _, g := range append(total, groups...) {
		in, err := req.Bootstrap(ctx, g.values)
		if err != nil {
			return f, err
		}
		d, name := stats.Describe(g.values), chart.Name{Label: strings.TrimRight(strings.Join(g.labels, " / "), " /")}
		f.add(append(cellsOf(g.labels), figure(d.Min), figure(d.Q25), figure(d.Median), figure(d.Q75), figure(d.Max),
			figure(d.Mean), figure(d.SD), d.N, figure(in.Low), figure(in.High))...)
		bars, drawn = append(bars, bar(name, figure(d.Mean), in)), append(drawn, chart.Sample{Name: name, Values: g.values})
		undefined = max(undefined, g.undefined)
	}
	if undefined > 0 {
		f.warn("values that are undefined, as without an expectation, are left out: at most %d in a group", undefined)
	}
	title, axis := req.describe(), quantity(req.view())
	if len(req.By) > 0 {
		title += ", by " + joined(req.By, " and ")
	}
	f.Charts = []*chart.Chart{
		chart.OfSamples(chart.Box, title, axis, drawn), chart.OfSamples(chart.Histogram, title, axis, drawn),
		chart.OfBars("mean "+title, axis, bootstrapText(req.Confidence), bars),
	}
	return f, nil
}

func cellsOf(texts []string) []any {
	cells := make([]any, len(texts))
	for i, text := range texts {
		cells[i] = text
	}
	return cells
}
