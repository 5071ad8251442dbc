package tui

import (
	"context"
	"strconv"
	"strings"

	"srmlab/query"
	"srmlab/ui/internal/action"
)

// selections are the choices of the menu of removals that keep some systems of a scope.
func (a *app) selections(sc action.Scope) []binding {
	keep := func(req action.SelectRequest) {
		req.Scope, req.Seed = sc, action.DefaultSeed
		var done action.Selected
		a.change(func(ctx context.Context) (err error) {
			done, err = a.session.Select(ctx, req)
			return err
		}, func() {
			if a.tell("%s", done); done.Removed > 0 {
				a.tell("%s; %s brings them back", done, a.keyFor("u"))
			}
		})
	}
	return []binding{
		{"f", "", "every system that does not pass", func() { keep(action.SelectRequest{Passing: true}) }},
		{"d", "", "every system whose source an earlier one has", func() { keep(action.SelectRequest{Distinct: true}) }},
		{"w", "", "all but those with a tag, a language or a cluster", func() {
			p := &prompt{label: "keep", about: "a dimension and its member, such as model=small or cluster=C1"}
			p.submit = func(text string) {
				if d, name, given := strings.Cut(text, "="); given {
					keep(action.SelectRequest{Where: query.Slice{query.Dimension(strings.TrimSpace(d)): {strings.TrimSpace(name)}}})
				} else {
					a.fail("give a dimension, = and its member, such as language=python")
					a.prompt = p
				}
			}
			a.ask(p, "")
		}},
		{"r", "", "all but a random choice of systems", func() {
			p := &prompt{label: "keep", about: "how many systems"}
			p.submit = func(text string) {
				if n, err := strconv.Atoi(text); err == nil && n > 0 {
					keep(action.SelectRequest{Sample: n})
				} else {
					a.fail("give a whole number from 1")
					a.prompt = p
				}
			}
			a.ask(p, "")
		}},
	}
}
