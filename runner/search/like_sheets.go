package search

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
	"srmlab/runner"
	"srmlab/runner/generate"
	"srmlab/runner/internal/breed"
)

const (
	// likeDrawn ordinary sheets are tried, of which likeOrdinary are kept, beside some examples and corner cases.
	likeDrawn, likeOrdinary, likeExamples, likeCorners = 100, 10, 20, 6
	likeRows                                           = 9
	likeEvaluations                                    = 200
	// likeLimit is for one sheet. What takes the code longer makes no good test.
	likeLimit = 200 * time.Millisecond
)

// Like is a piece of code that stands for what a search is to find.
type Like struct {
	// Code has its Source.
	Code cube.System
	LQL  string
	// Examples are sheets to begin with, whose expectations do not count.
	Examples []sheet.Sheet
}

// imitation is one call of Like.Tests.
type imitation struct {
	Like
	options runner.Options
	random  *rand.Rand
}

// Tests returns sheets that expect what the code returns, and its interface with the types that running it has shown.
//
// Two honest implementations differ on inputs that neither was written for, and in what they throw. So only values
// are expected, and only of the examples, of ordinary inputs and of those that the code has a branch for.
// A few corner cases come last, and expect nothing.
func (l Like) Tests(ctx context.Context, options runner.Options) (lql string, tests []sheet.Sheet, err error) {
	l.Code.ID, l.Code.Origin = 1, cube.Reference
	l.Examples = slices.DeleteFunc(slices.Clone(l.Examples), func(s sheet.Sheet) bool { return s.Holds(sheet.Script) })
	im := &imitation{l, options, rand.New(rand.NewPCG(1, 1))}
	in, err := sheet.ParseLQL(l.LQL)
	if err != nil {
		return "", nil, err
	}
	read, _ := InterfaceOf(ctx, l.Code) // an interface that was given needs none
	drawing := in
	if read == l.LQL {
		if drawing, err = im.typed(ctx, in); err != nil {
			return "", nil, err
		}
	}
	ordinary, corners, err := im.draw(ctx, drawing, likeDrawn)
	if err != nil {
		return "", nil, err
	}
	examples, err := im.try(ctx, l.Examples[:min(len(l.Examples), likeExamples)])
	if err != nil {
		return "", nil, err
	}
	kept := append(examples, varied(ordinary)...)
	covering, err := im.cover(ctx, drawing, kept)
	if err != nil {
		return "", nil, err
	}
	for _, a := range covering {
		if a.holds(isFinite) && a.holdsResults(isModest) {
			kept = append(kept, a)
		} else {
			corners = slices.Insert(corners, 0, a.Sheet)
		}
	}
	if read == l.LQL {
		in = settled(in, drawing, kept)
		l.LQL = spell(in)
	}
	for _, a := range kept {
		tests = append(tests, a.expecting(in))
	}
	if !slices.ContainsFunc(tests, expects) {
		return "", nil, im.barren(slices.Concat(examples, ordinary, covering))
	}
	seen := map[string]bool{}
	tests = slices.DeleteFunc(append(tests, corners[:min(len(corners), likeCorners)]...), func(s sheet.Sheet) bool {
		defer func() { seen[s.Digest()] = true }()
		return seen[s.Digest()]
	})
	return l.LQL, tests, nil
}

func expects(s sheet.Sheet) bool {
	return slices.ContainsFunc(s, func(r sheet.Row) bool { return r.Expected != nil })
}

func (im *imitation) barren(tried []answered) error {
	example := ""
	for _, a := range tried {
		if at := a.returned(); at < len(a.Sheet) && example == "" {
			example = fmt.Sprintf(" (%.60s gives %.200s)", a.Calls()[at], a.results[at].Output)
		}
	}
	if strings.Contains(example, "ImportError") || strings.Contains(example, "ModuleNotFoundError") || strings.Contains(example, "Cannot find module") {
		return fmt.Errorf("%s cannot be loaded%s; it runs alone, so copy into it what it needs from other files", im.Code.Name, example)
	}
	return fmt.Errorf("%s returned no value that could be expected%s; give a call on which it does", im.Code.Name, example)
}

// try runs sheets on the code, and leaves out those that its language cannot run.
func (im *imitation) try(ctx context.Context, sheets []sheet.Sheet) ([]answered, error) {
	suite, err := runner.NewSuite(ctx, im.options, im.Code.Language, sheets)
	if err != nil {
		return nil, err
	}
	trial := runner.Trial{Source: im.Code.Source, Timeout: likeLimit}
	for i := range sheets {
		trial.Sheets = append(trial.Sheets, i)
	}
	var all []answered
	timeouts := 0
	err = suite.Try(ctx, []runner.Trial{trial}, func(_, n int, rows []cube.Result) error {
		switch all = append(all, answered{sheets[n], rows}); rows[len(rows)-1].Outcome {
		case value.CompileError:
			return fmt.Errorf("%s does not compile on its own: %.300s", im.Code.Name, rows[len(rows)-1].Text)
		case value.Timeout:
			if timeouts++; timeouts > len(sheets)/3+cube.TimeoutsBeforeSkip {
				return runner.ErrEnough
			}
		}
		return nil
	})
	return all, err
}

// draw runs up to count random sheets on ordinary inputs, and also returns some on other inputs.
func (im *imitation) draw(ctx context.Context, in sheet.Interface, count int) (ordinary []answered, corners []sheet.Sheet, err error) {
	breeder, err := breed.For(ctx, breed.Subject{Options: im.options, Interface: in, Sheets: im.Examples, Systems: []cube.System{im.Code}})
	if err != nil {
		return nil, nil, err
	}
	var sheets []sheet.Sheet
	seen := map[string]bool{}
	for tries := 0; len(sheets) < count && tries < 200*count; tries++ {
		whole := breeder.New(im.random).Sheet()
		s := without(whole, func(row int) bool { return !(answered{Sheet: whole[row : row+1]}).holds(isOrdinary) })
		if s = s[:min(len(s), likeRows)]; len(s) > 0 && s[len(s)-1].Operation != sheet.Create && !seen[s.Digest()] {
			sheets, seen[s.Digest()] = append(sheets, s), true
		} else if len(whole) == 1 && len(s) == 0 && len(corners) < likeCorners && len(whole.Calls()[0]) < 40 {
			corners = append(corners, whole)
		}
	}
	if ordinary, err = im.try(ctx, sheets); err != nil {
		return nil, nil, err
	}
	// A sequence goes on without the calls that throw.
	sheets = nil
	for _, a := range ordinary {
		if s := without(a.Sheet, func(row int) bool { return a.results[row].Outcome != value.Returned }); len(s) > 1 && len(s) < len(a.Sheet) {
			sheets = append(sheets, s)
		}
	}
	mended, err := im.try(ctx, sheets)
	return append(ordinary, mended...), corners, err
}

// without leaves rows out of a sheet, or ends it before the first of them where rows refer to any but the first.
func without(s sheet.Sheet, leaves func(row int) bool) (rest sheet.Sheet) {
	linked := slices.ContainsFunc(s, func(r sheet.Row) bool {
		return slices.ContainsFunc(r.Inputs(), func(c sheet.Cell) bool { return c.Kind == sheet.Reference && c.Text != "A1" })
	})
	for i, row := range s {
		if !leaves(i) {
			rest = append(rest, row)
		} else if linked || row.Operation == sheet.Create {
			break
		}
	}
	return rest
}

// varied picks sheets that return throughout, with as many different outputs as there are.
func varied(all []answered) (kept []answered) {
	all = slices.DeleteFunc(slices.Clone(all), func(a answered) bool { return a.returned() < len(a.Sheet) || !a.holdsResults(isModest) })
	slices.SortStableFunc(all, func(a, b answered) int { return len(b.outputs()) - len(a.outputs()) })
	turns, counts := map[string]int{}, map[string]int{}
	for _, a := range all {
		key := a.kind()
		turns[a.Digest()], counts[key] = counts[key], counts[key]+1
	}
	slices.SortStableFunc(all, func(a, b answered) int { return cmp.Compare(turns[a.Digest()], turns[b.Digest()]) })
	return all[:min(len(all), likeOrdinary)]
}

// cover generates the tests that reach what some others do not.
func (im *imitation) cover(ctx context.Context, in sheet.Interface, have []answered) ([]answered, error) {
	p := &generate.Problem{
		Abstraction: cube.Abstraction{Name: im.Code.Name, LQL: spell(in)}, Systems: []generate.System{{System: im.Code}},
		Comparator: func(sheet.Row) string { return "" },
	}
	for _, a := range have {
		p.Tests = append(p.Tests, cube.Test{Digest: a.Digest(), Sheet: a.Sheet})
	}
	var sheets []sheet.Sheet
	err := generate.Run(ctx, generate.Options{Options: im.options, Strategy: generate.Search, Evaluations: likeEvaluations, Seed: 1}, 1,
		func(int) (*generate.Problem, error) { return p, nil },
		func(_ int, _ *generate.Problem, r generate.Result) error {
			for _, found := range r.Tests {
				sheets = append(sheets, found.Sheet)
			}
			return nil
		})
	if err != nil {
		return nil, err
	}
	return im.try(ctx, sheets)
}
