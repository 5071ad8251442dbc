package tui

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	"srmlab/runner/generate"
	"srmlab/ui/internal/action"
)

// generating is what the workbench remembers of generation.
type generating struct {
	// settings are those of the menu, once it has been opened.
	settings *action.GenerateRequest
	last     *action.Generated
	asking   *asking
}

func defaultGeneration() action.GenerateRequest {
	return action.GenerateRequest{Strategy: generate.Search, Budget: generate.DefaultBudget, Seed: action.DefaultSeed}
}

// generate grows an abstraction, or all, and shows the report unless the user has moved on.
func (a *app) generate(abstraction string, req action.GenerateRequest) {
	if !a.allowed(a.session.May("Generate")) || a.derived != nil && !a.backTo(a.derived.depth) {
		return
	}
	// A narrowed matrix would hide the new rows.
	if delete(a.narrowed, abstraction); abstraction == "" {
		clear(a.narrowed)
	}
	from := a.top()
	req.Scope = a.wholeScope()
	req.Abstraction, req.Environment = abstraction, a.environments[abstraction]
	a.launch(abstraction, func(ctx context.Context, run action.RunRequest) (reply, error) {
		req.Run = run
		done, err := a.session.Generate(ctx, req)
		return func() {
			a.generating.last, a.offered = &done, nil
			switch kept := done.Total().Tests; {
			case !a.undisturbed(from):
				a.tell("%s; %s l shows the report", done, a.keyFor("ctrl+g"))
			default:
				if s, ok := from.(*matrixScreen); ok && kept != nil {
					s.reshape(func() { s.rowFilter, s.panes.focus = "", 0 })
					s.startAt(kept[0])
				}
				a.openGenerated(done)
			}
		}, err
	})
}

// offerGeneration shows the settings, with the cursor on the choice that has a key.
func (a *app) offerGeneration(abstraction, cursor, key string) {
	if a.generating.settings == nil {
		a.generating.settings = new(defaultGeneration())
	}
	req := a.generating.settings
	set := settingsMenu{a, func(key string) { a.offerGeneration(abstraction, cursor, key) }}
	choices := []binding{
		{"g", "", "start", func() { a.generate(abstraction, *req) }},
		heading("Settings"),
		set.switched("s", "strategy: "+string(req.Strategy), func() {
			req.Strategy = map[bool]generate.Strategy{true: generate.Random, false: generate.Search}[req.Strategy == generate.Search]
		}),
		set.typed("b", "budget", budgetText(*req), "a time for each abstraction, such as 10s, or a number of candidates, such as 2000", func(text string) bool {
			return readBudget(req, text)
		}),
		set.seed("r", &req.Seed),
		set.switched("m", "make mutants first, and aim at survivors: "+either(req.Mutate, "yes", "no"), func() { req.Mutate = !req.Mutate }),
		heading("More"),
	}
	if cursor != "" {
		choices = append(choices, binding{"p", "", "edit the precondition in " + a.pen.Cut(cursor, 24), func() {
			a.choosePrecondition(cursor, func() { a.offerGeneration(abstraction, cursor, "") })
		}})
	}
	choices = append(choices, binding{"P", "", "list the preconditions", func() { a.listPreconditions(abstraction) }})
	if last := a.generating.last; last != nil {
		choices = append(choices, binding{"l", "", "show the last report", func() { a.openGenerated(*last) }})
	}
	choices = append(choices, binding{"x", "", "remove the generated tests", func() { a.removeGenerated(abstraction) }})
	a.offer("Generate tests in "+a.pen.Cut(cmp.Or(abstraction, "every abstraction"), 30), choices...)
	a.menu.startAt(key)
}

func budgetText(req action.GenerateRequest) string {
	if req.Evaluations > 0 {
		return fmt.Sprint(req.Evaluations, " candidates")
	}
	return req.Budget.String()
}

func readBudget(req *action.GenerateRequest, text string) bool {
	if n, err := strconv.Atoi(text); err == nil && n > 0 {
		req.Budget, req.Evaluations = generate.DefaultBudget, n
		return true
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < time.Millisecond {
		return false
	}
	req.Budget, req.Evaluations = d, 0
	return true
}

func (a *app) removeGenerated(abstraction string) {
	removed := 0
	a.change(func(ctx context.Context) (err error) {
		removed, err = a.session.RemoveGenerated(ctx, action.Scope{Abstraction: abstraction})
		return err
	}, func() {
		if a.tell("removed the generated tests, %d in all; %s brings them back", removed, a.keyFor("u")); removed == 0 {
			a.tell("there is no generated test here")
		}
	})
}
