package tui

import (
	"context"
	"slices"

	"srmlab/query"
	"srmlab/ui/internal/action"
)

// maxTyped bounds an expectation that is offered for editing in a prompt, in bytes.
const maxTyped = 4096

const expectationHint = `a value (4, "a", [1]), an exception (!KeyError), several (4 | -4)`

// editExpectation asks what the chosen oracle expects on a row. The text starts
// as typed or, if that is empty, as it is.
func (a *app) editExpectation(m *query.Matrix, row int, typed string) {
	if !a.allowed(a.session.May("Expect")) {
		return
	}
	expected := m.Oracle(a.oracle).Expected[row]
	editable := expected == nil || len(expected.Text) <= maxTyped
	if typed == "" && expected != nil && expected.Observed() && editable {
		typed = expected.Exact()
	}
	var answers []string
	for _, c := range m.Clusters {
		if o := m.Answer(row, c.Systems[0]); o != nil && len(o.Text) <= maxTyped {
			if text := m.Rule.Expectable(*o).Exact(); !slices.Contains(answers, text) {
				answers = append(answers, text)
			}
		}
	}
	p := &prompt{
		label: "oracle " + a.oracle, inCell: true, about: expectationHint + ", or nothing",
		submit: func(text string) {
			// Reading it again would lose its comparator, or its tie to the reference.
			if expected != nil && text == expected.Exact() {
				a.prompt = nil
				return
			}
			a.expect(m, row, text)
		},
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
		}}, {"ctrl+u", "clear", "", func() {
			if p.input.Value() == "" {
				a.tell("it is empty, so enter takes the expectation away")
			}
			p.input.Reset()
		}}}
	}
	a.ask(p, typed)
}

func (a *app) expect(m *query.Matrix, row int, text string) {
	req := action.ExpectRequest{Scope: a.scope(m), Test: m.Tests[m.Rows[row].Test].Name, Row: m.Rows[row].Number, Value: text}
	a.setExpectation(req, action.SeenIn(m, a.oracle, row), func() {})
}

// setExpectation stores a cell, and goes on with then whichever value stays.
func (a *app) setExpectation(req action.ExpectRequest, seen action.Seen, then func()) {
	a.changeOrKeep(func(ctx context.Context) error {
		_, err := a.session.Expect(action.WithSeen(ctx, seen), req)
		return err
	}, then, then)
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
	s.askNewOracle(func(name string) {
		s.jump(place{oracle: name})
		s.tell("%s says what %s expects on this row, and %s fills it from a column", s.keyFor("e"), name, s.keyFor("O"))
	})
}

func (a *app) askNewOracle(then func(name string)) {
	if !a.allowed(a.session.May("NewOracle")) {
		return
	}
	a.ask(&prompt{label: "name of the new oracle", about: "an empty column of expectations, which then gives the verdicts", submit: func(name string) {
		a.change(func(ctx context.Context) error { return a.session.NewOracle(ctx, name) }, func() {
			a.chooseOracle(name)
			then(name)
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
		return nil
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
