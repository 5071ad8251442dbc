package action

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"srmlab/query"
	"srmlab/query/stats"
	"srmlab/ui/internal/chart"
	"srmlab/ui/internal/show"
)

// Undefined stands in a Table for a figure that does not exist. It is null in JSON.
type Undefined struct{}

// MarshalJSON returns null.
func (Undefined) MarshalJSON() ([]byte, error) { return []byte("null"), nil }

// PassKRequest asks for pass@k over a scope.
type PassKRequest struct {
	Scope
	// K is by default 1, and 10 and 100 where they are defined.
	K []int
	// By is a tag that groups the samples, or language, environment or abstraction.
	By string
	// Before is a tag of tests, an oracle or a pattern of tests, and BeforeOracle an
	// oracle. Either asks for the loss from judging that way to the scope's.
	Before, BeforeOracle string
	stats.Confidence
}

// Flags returns those of the passk command.
func (req PassKRequest) Flags() Flags {
	return req.Scope.Flags().numbers("--k", req.K).With("--by", req.By).With("--before", req.Before).With("--before-oracle", req.BeforeOracle)
}

// Groupings lists what the matrices' samples can be grouped by, a model first.
func Groupings(matrices []*query.Matrix) []string {
	names := query.Tags(matrices)
	for _, name := range []string{"language", string(query.ByEnvironment), string(query.ByAbstraction), string(query.ByClone1), string(query.ByClone2)} {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// TestTags lists the tags of the matrices' tests.
func TestTags(matrices []*query.Matrix) []string {
	tags := map[string]bool{}
	for _, m := range matrices {
		for _, t := range m.Tests {
			for _, tag := range t.Tags {
				tags[tag] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(tags))
}

func (s *Session) estimates(ctx context.Context, req PassKRequest) (estimates []query.Estimate, all []*query.Matrix, err error) {
	read := s.Matrices
	if req.By == string(query.ByEnvironment) && req.Environment == "" {
		read = s.Everywhere
	}
	if all, err = read(ctx, req.Scope); err != nil {
		return nil, nil, err
	}
	if names := Groupings(all); req.By != "" && !slices.Contains(names, req.By) {
		return nil, nil, unknown("tag", req.By, names)
	}
	if err := s.clonesFor(ctx, query.Dimension(req.By), all); err != nil {
		return nil, nil, err
	}
	if req.K != nil {
		return query.Estimates(all, req.oracle(), req.By, req.K), all, nil
	}
	estimates = query.Estimates(all, req.oracle(), req.By, []int{1, 10, 100})
	return slices.DeleteFunc(estimates, func(e query.Estimate) bool { return e.K > 1 && e.Abstractions == 0 }), all, nil
}

// PassK lists a row for each group and each k, and warns of what it left out.
func (s *Session) PassK(ctx context.Context, req PassKRequest) (f Figure, err error) {
	if req.Before != "" || req.BeforeOracle != "" {
		return s.loss(ctx, req)
	}
	estimates, all, err := s.estimates(ctx, req)
	if err != nil {
		return f, err
	}
	f.Columns = req.columns("k", "estimate", "low", "high", "abstractions", "of", "samples", "passed")
	var bars []chart.Bar
	axis := commonK(estimates)
	for _, e := range estimates {
		in, err := req.Bootstrap(ctx, slices.Collect(maps.Values(e.Each)))
		if err != nil {
			return f, err
		}
		if e.Abstractions == 0 {
			e.Value = math.NaN()
		}
		f.add(req.row(e, chance(e.Value), chance(in.Low), chance(in.High), e.Abstractions, e.Total, e.Samples, e.Passed)...)
		bars = append(bars, bar(req.barName(e, axis, ""), chance(e.Value), in))
	}
	f.Charts = []*chart.Chart{chart.OfBars(req.title(axis), axis, bootstrapText(req.Confidence)+" over abstractions", bars)}
	f.Warnings = req.warnings(estimates, all)
	return f, nil
}

func chance(n float64) any { return spelled("%.4f", n) }

func (req PassKRequest) columns(figures ...string) []string {
	if req.By == "" {
		return figures
	}
	return headed([]string{req.By}, figures...)
}

func (req PassKRequest) row(e query.Estimate, figures ...any) []any {
	if req.By == "" {
		return append([]any{e.K}, figures...)
	}
	return append([]any{cmp.Or(e.Group, query.None), e.K}, figures...)
}

const anyK = "pass@k"

// commonK names what is estimated.
func commonK(estimates []query.Estimate) string {
	if len(estimates) == 0 || slices.ContainsFunc(estimates, func(e query.Estimate) bool { return e.K != estimates[0].K }) {
		return anyK
	}
	return fmt.Sprint("pass@", estimates[0].K)
}

func (req PassKRequest) barName(e query.Estimate, axis, series string) chart.Name {
	if axis == anyK {
		series = strings.TrimSpace(fmt.Sprint("k=", e.K, " ", series))
	}
	if req.By == "" {
		return chart.Name{Label: "all samples", Series: series}
	}
	return chart.Name{Label: cmp.Or(e.Group, query.None), Series: series}
}

func (req PassKRequest) title(axis string) string {
	if req.By == "" {
		return "mean " + axis
	}
	return "mean " + axis + " by " + req.By
}

func (req PassKRequest) warnings(estimates []query.Estimate, all []*query.Matrix) (warnings []string) {
	unfinished := 0
	for _, e := range estimates {
		unfinished = max(unfinished, e.Unfinished)
	}
	if unfinished > 0 {
		warnings = append(warnings, fmt.Sprintf("this leaves out %s in which not all cells have run%s; srmlab run executes them",
			show.Count(unfinished, "abstraction"), otherEnvironments(all[0])))
	}
	if slices.ContainsFunc(all, (*query.Matrix).HasFound) {
		warnings = append(warnings, "what a search found is no sample, and does not count; srmlab matches lists it")
	}
	models := map[string]bool{}
	for _, m := range all {
		for _, system := range m.Systems {
			models[system.Tags["model"]] = true
		}
	}
	if delete(models, ""); len(models) > 1 && req.By != "model" {
		warnings = append(warnings, fmt.Sprintf("the samples of %d models are pooled; --by model keeps them apart", len(models)))
	}
	return warnings
}

func otherEnvironments(m *query.Matrix) string {
	if len(m.Environments) == 1 {
		return ""
	}
	return fmt.Sprintf(" in the environment %s (--environment chooses among %s)", m.Environment, some(m.Environments))
}
