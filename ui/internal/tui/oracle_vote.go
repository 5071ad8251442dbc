package tui

import (
	"cmp"
	"context"
	"slices"

	"srmlab/query"
	"srmlab/ui/internal/action"
)

// vote fills the oracle, and may show how each row went.
func (a *app) vote(req action.VoteRequest, showRows bool) {
	var r action.VoteReport
	a.editOracle(func(ctx context.Context) (_ string, err error) {
		r, err = a.session.OracleByVote(ctx, req)
		return undoable(r, r.Changed), err
	}, func() {
		if !showRows {
			return
		}
		sc := req.Scope
		sc.Oracle = ""
		flags := append(action.Flags{req.Oracle}, sc.Flags()...).With("--among", req.Among).With("--min-support", req.Minimum.String())
		a.push(&tableScreen{app: a, title: "vote for " + req.Oracle, request: func() (string, action.Flags, tableQuery) {
			return "oracle vote", flags.If(req.OnlyOpen, "--only-open").If(true, "--rows"), func(context.Context) (action.Table, error) { return r.Rows, nil }
		}})
	})
}

// voteMenu shows the terms of a vote, and comes back after each is changed.
func (a *app) voteMenu(req action.VoteRequest, cursor int) {
	if !a.allowed(a.session.May("OracleByVote")) {
		return
	}
	voters, rows := "all systems", "all"
	if req.Among != "" {
		voters = "the systems that pass " + req.Among
	}
	if req.OnlyOpen {
		rows = "only where nothing is expected"
	}
	a.offer("Vote for "+req.Oracle,
		binding{"v", "", "count the votes", func() { a.vote(req, false) }},
		binding{"r", "", "count them, and report on each row", func() { a.vote(req, true) }},
		binding{"a", "", "voters: " + voters, func() {
			names := []string{""}
			for _, m := range a.matrices[:min(1, len(a.matrices))] {
				for _, o := range m.Oracles {
					if slices.ContainsFunc(a.matrices, func(m *query.Matrix) bool { return m.Oracle(o.Name).Cells > 0 }) {
						names = append(names, o.Name)
					}
				}
			}
			req.Among = names[(slices.Index(names, req.Among)+1)%len(names)]
			a.voteMenu(req, 2)
		}},
		binding{"s", "", "least support: " + cmp.Or(req.Minimum.String(), "any"), func() {
			a.ask(&prompt{
				label: "least support", about: "a share of the voters (60%), a number of votes (3), or empty for any",
				cancelled: func() { a.voteMenu(req, 0) },
				submit: func(text string) {
					if err := req.Minimum.UnmarshalText([]byte(text)); err != nil {
						a.fail("%v", err)
						return
					}
					a.prompt = nil
					a.voteMenu(req, 0)
				},
			}, req.Minimum.String())
		}},
		binding{"o", "", "rows: " + rows, func() {
			req.OnlyOpen = !req.OnlyOpen
			a.voteMenu(req, 4)
		}})
	a.menu.cursor = cursor
}
