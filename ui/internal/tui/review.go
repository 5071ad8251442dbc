package tui

import (
	"context"
	"fmt"
	"maps"
	"slices"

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
