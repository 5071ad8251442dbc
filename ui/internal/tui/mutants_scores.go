package tui

import (
	"context"
	"slices"
	"strings"

	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/render"
)

// killTable shows a table about the mutants of a request, as the workbench judges them at the time.
func (a *app) killTable(req action.MutantsRequest, table func(context.Context, action.Kills) (action.Table, error)) (action.Flags, tableQuery) {
	req.Oracle, req.Equality, req.Statuses = a.oracle, a.equality, nil
	return req.Flags(), func(ctx context.Context) (action.Table, error) {
		k, err := a.session.Kills(ctx, req)
		if err != nil {
			return action.Table{}, err
		}
		return table(ctx, k)
	}
}

// openScores shows mutation scores by system, and by any of some dimensions. A row opens its mutants.
func (a *app) openScores(req action.MutantsRequest, dimensions []query.Dimension) {
	s, by := &tableScreen{app: a, roomy: true}, query.BySystem
	s.request = func() (string, action.Flags, tableQuery) {
		now := by
		s.title = "scores by " + string(now)
		flags, table := a.killTable(req, func(ctx context.Context, k action.Kills) (action.Table, error) {
			t, err := k.Scores(ctx, []query.Dimension{now}, true)
			// A report's classes name their abstractions.
			if now != query.ByAbstraction && (req.Abstraction != "" || !slices.ContainsFunc(k.Mutants, func(x query.Mutant) bool { return !x.Reported() })) {
				t = t.Without(string(query.ByAbstraction))
			}
			return t, err
		})
		return "mutants", flags.With("--by", string(now)), table
	}
	s.open = func(row []any) {
		narrowed, names := req, []string{}
		for x, column := range s.table.Columns[:slices.Index(s.table.Columns, "score")] {
			name := render.Text(row[x])
			switch names = append(names, name); {
			case column == string(query.ByAbstraction):
				narrowed.Abstraction = name
			case column == "test_tag" && name != query.None:
				narrowed.Tests = name
			case column == "test_tag":
				a.tell("these tests have no tag to choose them by")
				return
			default:
				narrowed = narrowed.Where(query.Dimension(column), name)
			}
		}
		a.push(newMutantList(a, strings.Join(names, " "), narrowed, nil))
	}
	s.keys = []binding{{"b", "group by", "group by another dimension", func() {
		var choices []binding
		for i, d := range dimensions {
			choices = append(choices, binding{digit(i), "", string(d), func() { by, s.sorted, s.grid.Row = d, 0, 0 }})
		}
		a.offer("Mutation score by", choices...)
	}}}
	a.push(s)
}

// openStrength shows what each test kills, or a minimal suite.
func (a *app) openStrength(req action.MutantsRequest) {
	s, minimal := &tableScreen{app: a, roomy: true, empty: "No test kills a mutant. {esc} goes back to the mutants, where {a} adds a test."}, false
	s.request = func() (string, action.Flags, tableQuery) {
		now := minimal
		s.title, s.keys[0].hint = either(now, "minimal suite", "tests"), either(now, "all tests", "minimal suite")
		flags, table := a.killTable(req, func(ctx context.Context, k action.Kills) (action.Table, error) {
			t, err := k.Strength(ctx, now, true)
			if req.Abstraction != "" {
				t = t.Without(string(query.ByAbstraction))
			}
			return t, err
		})
		return "strength", flags.If(now, "--minimal"), table
	}
	s.keys = []binding{{"m", "minimal suite", "list the fewest tests that keep the score, or all tests", func() { minimal, s.sorted, s.grid.Row = !minimal, 0, 0 }}}
	a.push(s)
}
