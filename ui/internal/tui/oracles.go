package tui

import (
	"context"
	"slices"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

// maxTyped bounds an expectation that is offered for editing in a prompt, in bytes.
const maxTyped = 4096

// editExpectation asks what the chosen oracle expects on a row. The text starts
// as typed or, if that is empty, as it is.
func (a *app) editExpectation(m *query.Matrix, row int, typed string) {
	expected := m.Oracle(a.oracle).Expected[row]
	// A prompt holds one line of limited length, and would change anything else.
	editable := expected == nil || len(expected.Text) <= maxTyped && show.Text(expected.Text) == expected.Text
	if typed == "" && expected != nil && expected.Observed() && editable {
		typed = expected.String()
	}
	var answers []string
	for _, c := range m.Clusters {
		if o := m.Answer(row, c.Systems[0]); o != nil && len(o.Text) <= maxTyped {
			if text := show.Text(o.String()); !slices.Contains(answers, text) {
				answers = append(answers, text)
			}
		}
	}
	p := &prompt{
		label: "oracle " + a.oracle, inCell: true, submit: func(text string) { a.expect(m, row, text) },
		about: `a value (4, "text", [1, 2]), an exception (!ValueError), or empty for none`,
	}
	if !editable {
		p.about = "the present value is too long to edit here; a new one replaces it, and empty keeps it"
		p.submit = func(text string) {
			if a.prompt = nil; text != "" {
				a.prompt = p
				a.expect(m, row, text)
			}
		}
	}
	if len(answers) > 0 {
		p.keys = []binding{{"tab", "the systems' answers", "", func() {
			p.input.SetValue(answers[(slices.Index(answers, p.input.Value())+1)%len(answers)])
			p.input.CursorEnd()
		}}, {"ctrl+u", "clear", "", p.clear}}
	}
	a.ask(p, typed)
}

func (p *prompt) clear() { p.input.Reset() }

func (a *app) expect(m *query.Matrix, row int, text string) {
	req := action.ExpectRequest{Scope: a.scope(m), Test: m.Tests[m.Rows[row].Test].Name, Row: m.Rows[row].Number, Value: text}
	a.change(func(ctx context.Context) error {
		_, err := a.session.Expect(ctx, req)
		return err
	}, func() {})
}

func (s *matrixScreen) edit(typed string) {
	row, c := s.at()
	if row < 0 {
		s.tell("there is no row to expect something of; a adds a test")
		return
	}
	if c.oracle != nil {
		s.chooseOracle(c.oracle.Name)
	}
	s.panes.focus = 0
	s.jump(place{oracle: s.oracle})
	s.editExpectation(s.m, row, typed)
}

func (s *matrixScreen) newOracle() {
	s.ask(&prompt{label: "name of the new oracle", about: "an empty column of expectations, which then gives the verdicts", submit: func(name string) {
		s.change(func(ctx context.Context) error { return s.session.NewOracle(ctx, name) }, func() {
			s.chooseOracle(name)
			s.jump(place{oracle: name})
			s.tell("press e to say what %s expects on this row, or O to fill it from a column", name)
		})
	}}, "")
}

func (a *app) chooseOracle(name string) {
	a.oracle, a.chosen = name, name
	a.version++
	a.refresh()
}

func (a *app) oracleChoices() (choices []binding) {
	if len(a.matrices) == 0 {
		return []binding{{"1", "", "judge by " + cube.DefaultOracle, func() {}}}
	}
	for i, o := range a.matrices[0].Oracles {
		choice := binding{digit(i), "", "judge by " + o.Name, func() { a.chooseOracle(o.Name) }}
		if o.Name == a.oracle {
			choice.help += " (as now)"
		}
		choices = append(choices, choice)
	}
	return choices
}

func (s *matrixScreen) oracleMenu() {
	name, scope := s.oracle, s.scope(s.m)
	fill := func(act func(context.Context) (int, error)) {
		var changed int
		s.change(func(ctx context.Context) (err error) {
			changed, err = act(ctx)
			return err
		}, func() { s.tell("%s: %s changed; u takes it back", name, show.Count(changed, "cell")) })
	}
	choices := append(s.oracleChoices(), binding{"o", "", "make a new oracle", s.newOracle})
	if _, c := s.at(); c.systems != nil {
		system := s.m.Systems[c.systems[0]].Name
		choices = append(choices, binding{"f", "", "fill " + name + " with what " + s.columnName(c) + " did", func() {
			fill(func(ctx context.Context) (int, error) { return s.session.OracleFromSystem(ctx, scope, system) })
		}})
	}
	s.offer("Oracles", append(choices,
		binding{"v", "", "fill " + name + " by majority vote", func() {
			fill(func(ctx context.Context) (int, error) { return s.session.OracleByVote(ctx, scope) })
		}},
		binding{"i", "", "fill " + name + " from a CSV file", func() {
			s.askPath("read", "a table with the columns test and value, and optionally abstraction and row", "", func(path string) {
				fill(func(ctx context.Context) (int, error) { return s.session.ImportOracle(ctx, scope, path) })
			})
		}},
		binding{"x", "", "remove " + name + ", in every abstraction", func() {
			s.change(func(ctx context.Context) error { return s.session.RemoveOracle(ctx, name) },
				func() { s.tell("removed %s; u brings it back", name) })
		}})...)
}
