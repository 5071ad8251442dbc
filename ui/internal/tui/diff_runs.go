package tui

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"srmlab/query"
	"srmlab/ui/internal/action"
)

// runChoices are the ways to check a replication of some matrices, whose scope is read anew each time.
func (a *app) runChoices(all []*query.Matrix, scope func() action.Scope) (choices []binding) {
	open := func(title string, req action.RunsRequest) {
		a.openDifferences(title, func(filter action.DiffFilter) (action.Flags, func(context.Context) (action.Differences, error)) {
			req := req
			req.Scope, req.DiffFilter = scope(), filter
			if req.Other != "" {
				// The other cube need not have what was chosen in this one.
				req.Only, req.Repetition = nil, 0
			}
			return req.Flags(), func(ctx context.Context) (action.Differences, error) { return a.session.DiffRuns(ctx, req) }
		})
	}
	var repetitions, environments []string
	for _, m := range all {
		for n := len(repetitions); n < m.Repetitions; n++ {
			repetitions = append(repetitions, fmt.Sprint("repetition ", n+1))
		}
		for _, name := range m.Environments {
			if !slices.Contains(environments, name) {
				environments = append(environments, name)
			}
		}
	}
	return []binding{
		{"r", "", "two repetitions", func() {
			a.chooseRuns(repetitions, "there is one repetition; on a matrix, R runs another", func(x, y int) {
				open(fmt.Sprintf("repetition %d vs %d", x+1, y+1), action.RunsRequest{Repetitions: [2]int{x + 1, y + 1}})
			})
		}},
		{"e", "", "two environments", func() {
			a.chooseRuns(environments, "there is one environment; on a matrix, E adds another", func(x, y int) {
				open(environments[x]+" vs "+environments[y], action.RunsRequest{Environments: [2]string{environments[x], environments[y]}})
			})
		}},
		{"c", "", "this cube and another, or an export", func() {
			a.askPath("diff against", "a cube or anything importable, which is read and not changed", "", func(path string) {
				if _, err := os.Stat(path); err != nil {
					a.fail("there is no file %s; tab completes a name", path)
					return
				}
				a.prompt = nil
				open("vs "+filepath.Base(path), action.RunsRequest{Other: path})
			})
		}},
	}
}

// chooseRuns asks for two different names, unless there is no choice.
func (a *app) chooseRuns(names []string, tooFew string, chosen func(x, y int)) {
	others := func(title string, except int, then func(int)) {
		var choices []binding
		for i, name := range names {
			if i != except {
				choices = append(choices, binding{digit(i), "", name, func() { then(i) }})
			}
		}
		a.offer(title, choices...)
	}
	switch len(names) {
	case 0, 1:
		a.fail("%s", tooFew)
	case 2:
		chosen(0, 1)
	default:
		others("Diff", -1, func(x int) { others("Diff "+names[x]+" against", x, func(y int) { chosen(x, y) }) })
	}
}
