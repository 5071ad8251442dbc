package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/ui/internal/action"
)

// asking wraps a key that is about the row on screen.
func (s *reviewScreen) asking(run func(q *query.Question)) func() {
	return func() {
		switch {
		case s.busy() && s.running == nil:
			s.fail("the next row is not there yet, so that key was dropped")
		case s.question == nil:
			s.tell("there is no row to answer")
		default:
			run(s.question)
		}
	}
}

func (s *reviewScreen) bindings() []binding {
	// The digits reach typed, since one binding cannot tell its keys apart.
	digits := func() { s.tell("press the number that stands before an answer") }
	keys := []binding{{"1-9", s.hintFor("Expect", "answer"), "expect the answer of that number", digits}}
	if s.several {
		keys = []binding{{"1-9", s.hintFor("Expect", "pick"), "pick an answer, or leave it out again", digits}, {"enter", s.hintFor("Expect", "accept these"), "accept the picked answers", s.asking(s.acceptPicked)}}
	}
	keys = append(keys, []binding{
		{"+", s.hintFor("Expect", "several"), "accept several answers: pick them, then enter", s.asking(func(*query.Question) { s.several, s.picked = !s.several, nil })},
		{"e", s.hintFor("Expect", "type"), "type another expectation", s.asking(s.typeAnswer)},
		{"s", "skip", "leave this row open", s.asking(func(q *query.Question) { s.skipped[idOf(q.Dispute)], s.turn = true, s.turn+1 })},
		{"u", s.hintFor("Undo", "undo"), "take back the last answer, and ask again", func() { s.undo("undid", s.session.Undo) }},
		{"enter", "", "expect the answer under the cursor", s.asking(func(*query.Question) { s.choose(s.grid.Row) })},
		{"space", "", "pick the answer under the cursor, as one of several", s.asking(func(*query.Question) {
			s.several = true
			s.choose(s.grid.Row)
		})},
		{"S", "", "ask the skipped rows again", s.askSkipped},
		{"v", "whole", "show the call and every answer in full", s.asking(s.showWhole)},
		{"m", "matrix", "open the matrix at this row", s.asking(func(q *query.Question) {
			next, id := newMatrix(s.app, q.Matrix.Name), idOf(q.Dispute)
			s.push(next)
			next.jump(place{test: id.test, number: id.number, system: q.Matrix.Systems[q.Answers[s.grid.Row].System].ID})
		})},
		{"tab", "", paneHelp, s.asking(func(*query.Question) { s.panes.binding().run() })},
	}...)
	for i, b := range keys {
		if s.question == nil && b.keys != "u" {
			keys[i].hint = ""
		}
	}
	return append(keys, movement(s.panes.target(&s.grid))...)
}

func (s *reviewScreen) askSkipped() {
	if len(s.skipped) == 0 {
		s.tell("no row is skipped")
		return
	}
	s.skipped, s.question, s.turn = map[rowID]bool{}, nil, s.turn+1
}

func (s *reviewScreen) typed(msg tea.Msg) bool {
	key, ok := msg.(tea.KeyPressMsg)
	if !ok || len(key.Text) != 1 || key.Text < "1" || key.Text > "9" {
		return false
	}
	s.asking(func(*query.Question) { s.choose(int(key.Text[0] - '1')) })()
	return true
}

func (s *reviewScreen) choose(index int) {
	answers := s.question.Answers
	if index >= len(answers) {
		s.fail("there is no answer %d; e types another", index+1)
		return
	}
	chosen := answers[index].Output
	switch at := slices.Index(s.picked, chosen); {
	case !s.several:
		s.settle(s.question, action.ExpectRequest{Answers: []value.Output{chosen}})
	case at >= 0:
		s.picked = slices.Delete(s.picked, at, at+1)
	default:
		s.picked, s.grid.Row = append(s.picked, chosen), index
	}
}

func (s *reviewScreen) acceptPicked(q *query.Question) {
	if len(s.picked) == 0 {
		s.fail("pick answers by their numbers first, or press + to give just one")
		return
	}
	s.settle(q, action.ExpectRequest{Answers: slices.Clone(s.picked)})
}

func (s *reviewScreen) typeAnswer(q *query.Question) {
	if !s.allowed(s.session.May("Expect")) {
		return
	}
	s.ask(&prompt{label: "oracle " + s.oracle, inCell: true, about: expectationHint, submit: func(text string) {
		if text == "" {
			s.prompt = nil
			return
		}
		s.settle(q, action.ExpectRequest{Value: text})
	}}, "")
}

func (s *reviewScreen) settle(q *query.Question, req action.ExpectRequest) {
	m, row := q.Matrix, q.Matrix.Rows[q.Row]
	req.Scope, req.Test, req.Row, req.Reviewed = s.judged(), m.Tests[row.Test].Name, row.Number, true
	req.Abstraction = m.Name
	s.settled = append(slices.DeleteFunc(s.settled, func(id rowID) bool { return s.open[id] }), idOf(q.Dispute))
	s.setExpectation(req, action.SeenIn(m, s.oracle, q.Row), func() {
		if s.running != nil {
			s.turn++
			s.follow()
		}
	})
}
