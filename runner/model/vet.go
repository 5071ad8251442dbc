package model

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
	"srmlab/runner"
	"srmlab/runner/generate"
)

// Why a test that was read is not kept, beside the reasons of package format.
const (
	droppedInvalid   = "breaks a precondition"
	droppedFlaky     = "flaky"
	droppedFailing   = "fails"
	droppedDuplicate = "duplicate"
)

// trials is how often a test runs, each time with another repetition's seed.
const trials = 3

// Vet reads the tests in an exchange's reply and tries them on the problem's first system. The result
// has those that pass, and the exchange gets the others. The options must have a Bench and a Timeout.
func Vet(ctx context.Context, options runner.Options, p *generate.Problem, x *cube.Exchange) (r generate.Result, err error) {
	written := format.ReadTests(Answer(x.Reply), x.Status != cube.Complete, tested(p))
	x.Dropped, r.Evaluations, r.Denied = written.Dropped, len(written.Tests)+len(written.Dropped), map[string]int{}
	if len(written.Tests) == 0 {
		return r, nil
	}
	sheets := cube.SheetsOf(written.Tests)
	valid, err := generate.Valid(ctx, options, p, sheets)
	if err != nil {
		return r, err
	}
	runs, err := try(ctx, options, p.Systems[0].System, sheets, valid)
	if err != nil {
		return r, err
	}
	seen := map[string]int{}
	for i, t := range written.Tests {
		why := cube.Dropped{Reason: droppedInvalid}
		var found generate.Found
		if valid[i] {
			found, why = judge(p, t.Sheet, runs[i], x.Model)
			countDenied(r.Denied, runs[i][0])
		}
		if at, again := seen[t.Sheet.Digest()]; again && why.Reason == "" {
			if why.Reason = droppedDuplicate; strength(found) > strength(r.Tests[at]) {
				r.Tests[at] = found
			}
		}
		switch why.Test = t.Name; why.Reason {
		case "":
			seen[t.Sheet.Digest()], r.Tests = len(r.Tests), append(r.Tests, found)
			continue
		case droppedInvalid:
			r.Invalid++
		case droppedFlaky:
			r.Flaky++
		}
		x.Dropped = append(x.Dropped, why)
	}
	return r, nil
}

// tested allows script tests only where they are fair. No precondition can be checked in one,
// and it fails on a system that is in another language or spells the function otherwise.
func tested(p *generate.Problem) format.Tested {
	of := func(s generate.System) format.Tested {
		return format.Tested{Interface: p.Interface(), Language: s.Language, Source: s.Source}
	}
	t := of(p.Systems[0])
	t.Scripts = len(p.Preconditions) == 0 && t.IsFunction() && !slices.ContainsFunc(p.Systems, func(s generate.System) bool {
		return s.Language != t.Language || s.Votes > 0 && !of(s).IsFunction()
	})
	return t
}

// strength counts the expectations that say more than that there is a result.
func strength(f generate.Found) (n int) {
	for _, e := range f.Expected {
		if e.Output.Comparator != "not-none" {
			n++
		}
	}
	return n
}

func countDenied(counts map[string]int, rows []cube.Result) {
	kinds := map[string]bool{}
	for _, row := range rows {
		if kind := runner.Denied(row); kind != "" && !kinds[kind] {
			kinds[kind] = true
			counts[kind]++
		}
	}
}

// try returns each valid sheet's results in each trial. One that timed out is not tried again.
func try(ctx context.Context, options runner.Options, subject cube.System, sheets []sheet.Sheet, valid []bool) ([][trials][]cube.Result, error) {
	runs := make([][trials][]cube.Result, len(sheets))
	suite, err := runner.NewSuite(ctx, options.Here(), subject.Language, sheets)
	for n := 0; n < trials && err == nil; n++ {
		trial := runner.Trial{Source: subject.Source, Timeout: options.Timeout, Seed: n + 1}
		for i := range sheets {
			if valid[i] && !slices.ContainsFunc(runs[i][0], func(row cube.Result) bool { return row.Outcome == value.Timeout }) {
				trial.Sheets = append(trial.Sheets, i)
			}
		}
		err = suite.Try(ctx, []runner.Trial{trial}, func(_, i int, rows []cube.Result) error {
			runs[i][n] = rows
			return nil
		})
	}
	return runs, err
}

// judge returns a sheet with its expectations set apart, or else the reason to drop it.
func judge(p *generate.Problem, s sheet.Sheet, runs [trials][]cube.Result, model string) (f generate.Found, why cube.Dropped) {
	if len(runs[0]) != len(s) {
		return f, cube.Dropped{Reason: format.DroppedSyntax, Detail: "it cannot run in " + titles[p.Systems[0].Language]}
	}
	calls := s.Calls()
	for _, again := range runs[1:] {
		for i, row := range again {
			if first := runs[0][i].Output; p.Rule.Key(row.Output) != p.Rule.Key(first) {
				return f, cube.Dropped{Reason: droppedFlaky, Detail: fmt.Sprintf("%.80s gave %.80s, and then %.80s", calls[i], first, row.Output)}
			}
		}
	}
	// A test that asserts nothing takes its expectations from the reference, as a search's does.
	silent := p.Systems[0].Origin == cube.Reference && !slices.ContainsFunc(s, func(row sheet.Row) bool { return row.Expected != nil })
	f.Sheet = slices.Clone(s)
	for i, row := range s {
		got, how := runs[0][i].Output, cube.Provenance{Method: cube.ByModel, Source: model}
		want := settled(p, row, got)
		switch f.Sheet[i].Expected = nil; {
		case got.Outcome == value.CompileError:
			return f, cube.Dropped{Reason: format.DroppedSyntax, Detail: fmt.Sprintf("%.200s", got.Text)}
		case want == nil && got.Outcome != value.Returned:
			return f, cube.Dropped{Reason: droppedFailing, Detail: fmt.Sprintf("%.80s gave %.80s", calls[i], got)}
		case want != nil && !p.Rule.Accepts(*want, got):
			return f, cube.Dropped{Reason: droppedFailing, Detail: fmt.Sprintf("%.80s gave %.80s, not %.80s", calls[i], got, want)}
		case silent && row.Operation != sheet.Create && got.Text != value.Instance && !strings.Contains(got.Text, value.Unserialisable):
			want, how = &got, cube.Provenance{Method: cube.BySystem, Source: p.Systems[0].Name}
		}
		if want != nil {
			f.Expected = append(f.Expected, cube.Expectation{Row: i + 1, Output: want, Provenance: how})
		}
	}
	return f, why
}

// settled fills in what a row's expectation leaves open, and compares as the abstraction's other tests do unless it says how.
func settled(p *generate.Problem, row sheet.Row, got value.Output) *value.Output {
	if row.Expected == nil {
		return nil
	}
	want := *row.Expected
	switch usual := p.Comparator(row); {
	case want.Outcome != value.Returned && got.Outcome == value.Exception:
		want = format.Tested{Source: p.Systems[0].Source}.Widened(want, got)
	case want.Comparator == "not-none" && p.Rule.Accepts(want, got):
		want.Text = got.Text
	case want.Outcome == value.Returned && usual != "" && (want.Comparator == "" || want.Comparator == "python"):
		want.Comparator = usual
	}
	return &want
}
