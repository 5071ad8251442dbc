package action

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"srmlab/query"
	"srmlab/query/stats"
	"srmlab/ui/internal/chart"
	"srmlab/ui/internal/show"
)

// earlier returns the scope that a loss is counted from.
func (req PassKRequest) earlier(all []*query.Matrix) Scope {
	sc := req.Scope
	sc.Oracle = cmp.Or(req.BeforeOracle, sc.Oracle)
	switch {
	case req.Before == "":
	case req.BeforeOracle == "" && len(all) > 0 && all[0].Oracle(req.Before) != nil && !slices.Contains(TestTags(all), req.Before):
		sc.Oracle = req.Before
	default:
		sc.Tests = req.Before
	}
	return sc
}

func (sc Scope) judgedBy() string {
	if sc.Tests == "" || sc.Tests == "all" {
		return "all tests under the oracle " + sc.oracle()
	}
	return "the tests " + sc.Tests + " under the oracle " + sc.oracle()
}

// loss sets pass@k beside what it was before, over the abstractions that have both.
func (s *Session) loss(ctx context.Context, req PassKRequest) (f Figure, err error) {
	if req.K == nil {
		req.K = []int{1}
	}
	whole := req.Scope
	whole.Tests = ""
	all, err := s.Matrices(ctx, whole)
	if err != nil {
		return f, err
	}
	then := req
	then.Scope = req.earlier(all)
	befores, _, err := s.estimates(ctx, then)
	if err != nil {
		return f, err
	}
	afters, all, err := s.estimates(ctx, req)
	if err != nil {
		return f, err
	}
	f.Columns = req.columns("k", "before", "after", "loss", "loss_percent", "low", "high", "abstractions")
	f.Caption = fmt.Sprintf("before: %s; after: %s; low to high is the loss's %s", then.judgedBy(), req.judgedBy(), bootstrapText(req.Confidence))
	f.Warnings = req.warnings(afters, all)
	var bars []chart.Bar
	axis, lone := commonK(afters), 0
	for _, after := range afters {
		var before query.Estimate
		if at := slices.IndexFunc(befores, func(e query.Estimate) bool { return e.Group == after.Group && e.K == after.K }); at >= 0 {
			before = befores[at]
		}
		var samples [3][]float64 // before, after and the loss
		for _, name := range slices.Sorted(maps.Keys(after.Each)) {
			if was, both := before.Each[name]; both {
				for i, v := range []float64{was, after.Each[name], was - after.Each[name]} {
					samples[i] = append(samples[i], v)
				}
			}
		}
		var means [3]float64
		var intervals [3]stats.Interval
		for i, sample := range samples {
			means[i] = stats.Describe(sample).Mean
			if intervals[i], err = req.Bootstrap(ctx, sample); err != nil {
				return f, err
			}
		}
		f.add(req.row(after, chance(means[0]), chance(means[1]), chance(means[2]), spelled("%.1f", 100*means[2]/means[0]),
			chance(intervals[2].Low), chance(intervals[2].High), len(samples[2]))...)
		for i, series := range []string{"before", "after"} {
			bars = append(bars, bar(req.barName(after, axis, series), chance(means[i]), intervals[i]))
		}
		lone = max(lone, before.Abstractions+after.Abstractions-2*len(samples[2]))
	}
	if lone > 0 {
		f.warn("this leaves out %s with an estimate only before or only after", show.Count(lone, "abstraction"))
	}
	f.Charts = []*chart.Chart{chart.OfBars(req.title(axis)+", before and after", axis, bootstrapText(req.Confidence)+" over abstractions", bars)}
	return f, nil
}
