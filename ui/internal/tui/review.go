package tui

import (
	"context"
	"fmt"
	"maps"
	"slices"

	tea "charm.land/bubbletea/v2"

	"srmlab/cube"
	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
)

// reviewScreen asks about one disputed row after another.
type reviewScreen struct {
	*app
	gridded
	loading
	within action.Scope

	// settled lists the rows that were answered here, in order. One that is open again was undone.
	settled []rowID
	skipped map[rowID]bool
	// turn rises when another row is due though the edition is the same.
	turn int
	// several is set while answers are being collected, and picked has them.
	several bool
	picked  []value.Output

	// The rest comes from the query. Question is nil when no row is left.
	state    action.Review
	question *query.Question
	open     map[rowID]bool
	panes    panes
}

// rowID names a row in terms that outlive a change of the data.
type rowID struct {
	test   cube.ID
	number int
}

func idOf(d query.Dispute) rowID {
	row := d.Matrix.Rows[d.Row]
	return rowID{d.Matrix.Tests[row.Test].ID, row.Number}
}

func (a *app) review(within action.Scope) {
	a.push(&reviewScreen{app: a, within: within, skipped: map[rowID]bool{}})
}

func (s *reviewScreen) crumb() string { return "review" }

// refresh asks for the next row at once, so that a key typed ahead waits for it and does not answer the last again.
func (s *reviewScreen) refresh() bool {
	if s.top() == s {
		s.follow()
	}
	return true
}

// judged is the part under review, by the oracle and the equality of the moment.
func (s *reviewScreen) judged() action.Scope {
	sc := s.within
	sc.Oracle, sc.Equality = s.oracle, s.equality
	return sc
}

func (s *reviewScreen) command() (string, action.Flags) { return "oracle review", s.judged().Flags() }

func (s *reviewScreen) content() tableQuery {
	sc := s.judged()
	return func(ctx context.Context) (action.Table, error) { return s.session.ReviewForm(ctx, sc, 0) }
}

func (s *reviewScreen) follow() {
	sc, skipped := s.judged(), maps.Clone(s.skipped)
	// An undone row comes back. Otherwise the row stays while it is open, so that a run never swaps it under a key.
	wanted := slices.Clone(s.settled)
	if s.question != nil {
		wanted = append(wanted, idOf(s.question.Dispute))
	}
	key := fmt.Sprintf("%q %d %d", sc.Flags(), s.turn, s.edition())
	s.load(&s.loading, key, func(ctx context.Context) (reply, error) {
		state, err := s.session.Review(ctx, sc)
		open := make(map[rowID]bool, len(state.Queue))
		for _, d := range state.Queue {
			open[idOf(d)] = true
		}
		wanted = slices.DeleteFunc(wanted, func(id rowID) bool { return !open[id] || skipped[id] })
		var next *query.Question
		if at := slices.IndexFunc(state.Queue, func(d query.Dispute) bool {
			return len(wanted) == 0 && !skipped[idOf(d)] || len(wanted) > 0 && idOf(d) == wanted[0]
		}); at >= 0 {
			next = new(state.Queue[at].Question(sc.Oracle))
		}
		return func() { s.present(state, open, next) }, err
	})
	if q := s.question; q != nil {
		s.panes.cells[0].want(s.app, q.Matrix, q.Matrix.Rows[q.Row].Test, q.Answers[s.grid.Row].System, func(sameSystem bool) {
			if !sameSystem {
				s.panes.scrolls[0] = draw.Scroll{}
			}
		})
	}
}

// edition makes keys wait for the row that follows an answer or an undo. During a run they need not wait for each commit.
func (s *reviewScreen) edition() int {
	if s.running != nil {
		return 0
	}
	return s.app.version
}

func (s *reviewScreen) present(state action.Review, open map[rowID]bool, next *query.Question) {
	if next == nil || s.question == nil || idOf(next.Dispute) != idOf(s.question.Dispute) {
		s.several, s.picked, s.grid.Row, s.panes = false, nil, 0, panes{}
		if s.prompt != nil && s.prompt.inCell {
			s.prompt = nil
		}
	}
	if s.state, s.open, s.question = state, open, next; next != nil {
		s.grid.Show(s.table())
	}
}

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
	keys := []binding{{"1-9", "answer", "expect the answer of that number", func() {}}}
	if s.several {
		keys = []binding{{"1-9", "pick", "pick an answer, or drop it", func() {}}, {"enter", "accept these", "accept the picked answers", s.asking(s.acceptPicked)}}
	}
	return slices.Concat(keys, []binding{
		{"+", "several", "accept several answers: pick them, then enter", s.asking(func(*query.Question) { s.several, s.picked = !s.several, nil })},
		{"e", "type", "type another expectation", s.asking(s.typeAnswer)},
		{"s", "skip", "leave this row open", s.asking(func(q *query.Question) { s.skipped[idOf(q.Dispute)], s.turn = true, s.turn+1 })},
		{"u", "undo", "take back the last answer, and ask again", func() { s.undo("undid", s.session.Undo) }},
		{"enter", "", "expect the answer under the cursor", s.asking(func(*query.Question) { s.choose(s.grid.Row) })},
		{"space", "", "pick the answer under the cursor, as one of several", s.asking(func(*query.Question) {
			s.several = true
			s.choose(s.grid.Row)
		})},
		{"S", "", "ask the skipped rows again", func() { s.skipped, s.question, s.turn = map[rowID]bool{}, nil, s.turn+1 }},
		{"v", "whole", "show the call and every answer in full", s.asking(s.showWhole)},
		{"m", "matrix", "open the matrix at this row", s.asking(func(q *query.Question) {
			next, id := newMatrix(s.app, q.Matrix.Name), idOf(q.Dispute)
			s.push(next)
			next.jump(place{test: id.test, number: id.number, system: q.Matrix.Systems[q.Answers[s.grid.Row].System].ID})
		})},
		{"tab", "", "the next pane, to scroll it", s.panes.next},
	}, movement(s.panes.target(&s.grid)))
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
