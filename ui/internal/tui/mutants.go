package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

func (s *matrixScreen) mutantBindings() []binding {
	return []binding{{"M", "", mutantsHelp, func() {
		if s.killsShown() {
			s.backTo(s.derived.depth)
			return
		}
		var cursor *cube.System
		if _, c := s.at(); c.systems != nil && s.m.Systems[c.systems[0]].Digest != "" && s.m.Systems[c.systems[0]].Parent == 0 {
			cursor = &s.m.Systems[c.systems[0]]
		}
		s.openMutants(s.scope(s.m), cursor)
	}}}
}

// onlyReports reports whether the cube has nothing but the classes of PIT's reports, of which the mutants are all there is to see.
func (a *app) onlyReports() bool {
	some := false
	for _, m := range a.matrices {
		for _, s := range m.Systems {
			if some = true; s.Origin != cube.Recorded || s.Sample != cube.NoSample {
				return false
			}
		}
	}
	return some
}

// openMutants lists the mutants of a scope, or offers to make some, also of the system under the cursor.
func (a *app) openMutants(sc action.Scope, cursor *cube.System) {
	sc.Repetition = 0
	req := action.MutantsRequest{Scope: sc}
	a.hold(func(ctx context.Context) reply {
		k, err := a.session.Kills(ctx, req)
		return func() {
			switch {
			case !a.allowed(err):
			case k.All == 0:
				a.offerMutation("No mutants yet: make them for", req, cursor)
			default:
				a.push(newMutantList(a, "mutants", req, cursor))
			}
		}
	})
}

func (a *app) offerMutation(title string, req action.MutantsRequest, cursor *cube.System) {
	if !a.allowed(a.session.May("Mutate")) {
		return
	}
	var choices []binding
	add := func(keys [2]string, whom string, systems ...string) {
		for i, set := range []string{"all", "basic"} {
			choices = append(choices, binding{keys[i], "", whom + ", with " + []string{"all operators", "the basic five"}[i], func() {
				a.mutate(req, cursor, action.MutateRequest{Systems: systems, Oracle: a.oracle, Operators: []string{set}})
			}})
		}
	}
	if cursor != nil {
		add([2]string{"s", "b"}, show.Start(cursor.Label, 30), cursor.Name)
	}
	whom := "the reference, or all that pass"
	if _, listed := a.top().(*mutantList); listed {
		whom = "the systems that have mutants"
	}
	add([2]string{"a", "B"}, whom)
	a.offer(title, choices...)
}

// mutate makes and runs mutants, and lists them unless the user has moved on.
func (a *app) mutate(req action.MutantsRequest, cursor *cube.System, how action.MutateRequest) {
	from := a.top()
	a.launch(req.Abstraction, func(ctx context.Context, run action.RunRequest) (reply, error) {
		how.RunRequest = run
		done, err := a.session.Mutate(ctx, how)
		return func() {
			switch _, listed := a.top().(*mutantList); {
			case listed:
				a.tell("%s", done)
			case a.undisturbed(from):
				a.push(newMutantList(a, "mutants", req, cursor))
			default:
				a.tell("%s shows %s", a.keyFor("M"), show.Count(done.Mutants, "mutant"))
			}
			if len(done.Warnings) > 0 {
				a.fail("%s; %s", done, done.Warnings[0])
			}
		}, err
	})
}

// rerunMutants runs what the mutants of some abstractions lack, and says what came of it, or of a new test.
func (a *app) rerunMutants(req action.MutantsRequest, abstractions []string, added action.Added) {
	req.Statuses, req.Repetition = nil, 0
	oracle := a.oracle
	a.launch(req.Abstraction, func(ctx context.Context, run action.RunRequest) (reply, error) {
		warnings := added.Warnings
		for _, run.Abstraction = range abstractions {
			done, err := a.session.Mutate(ctx, action.MutateRequest{RunRequest: run, Oracle: oracle})
			if warnings = append(warnings, done.Warnings...); err != nil {
				return nil, err
			}
		}
		k, err := a.session.Kills(ctx, req)
		text := "the mutants are up to date: score " + action.Percent(k.Whole.Detected(), k.Whole.Total())
		if added.Tests != nil {
			text = describeGain(k, added)
		}
		return func() { a.tell("%s", strings.Join(append([]string{text}, warnings...), " · ")) }, err
	})
}

func describeGain(k action.Kills, added action.Added) string {
	before, after := k.ScoreOn(func(t cube.Test) bool { return !slices.Contains(added.Tests, t.ID) }), k.Whole
	text := fmt.Sprintf("the test kills no further mutant: the score stays %s", action.Percent(after.Detected(), after.Total()))
	if gain := after.Detected() - before.Detected(); gain > 0 {
		text = fmt.Sprintf("the test kills %s: score %s → %s", show.Count(gain, "more mutant"),
			action.Percent(after.Detected()-gain, after.Total()), action.Percent(after.Detected(), after.Total()))
	}
	// An expectation that the original fails is more often a slip than a finding.
	for _, x := range k.Mutants {
		if test := slices.IndexFunc(x.In.Tests, func(t cube.Test) bool { return t.ID == added.Tests[0] }); test >= 0 {
			for row, to := x.In.RowsOf(test); row < to; row++ {
				if x.In.Check(x.In.Oracle(cube.DefaultOracle), row, x.Parent) == query.Fail {
					return fmt.Sprintf("%s · but %s fails it too, with %s", text, x.In.Systems[x.Parent].Label, show.Start(show.Output(x.In.Output(row, x.Parent)), cellText))
				}
			}
			break
		}
	}
	return text
}
