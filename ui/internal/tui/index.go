package tui

import (
	"context"
	"fmt"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

// follows shows each count until there are no more.
func (s *waitScreen) follows(latest <-chan [2]int) {
	s.background(func(context.Context) reply {
		count, open := <-latest
		return func() {
			if open {
				s.doing = fmt.Sprintf("Read %d of %s", count[0], show.Count(count[1], "artifact"))
				s.follows(latest)
			}
		}
	})
}

// index changes a corpus, and then calls then unless that failed.
func (a *app) index(req action.IndexRequest, then func()) {
	s := &waitScreen{title: "index", doing: "Reading what has changed", stopping: "keeps what is done",
		stopped: "what was read is stored, and indexing again carries on"}
	latest := make(chan [2]int, 1)
	req.Progress = func(done, all int) {
		select {
		case latest <- [2]int{done, all}:
		default:
		}
	}
	a.waitFor(s, func(ctx, _ context.Context) (func(bool), error) {
		defer close(latest)
		done, err := a.session.Index(ctx, req)
		return func(waited bool) {
			if waited {
				if form, ok := a.top().(*searchForm); ok {
					form.warnings = done.Warnings
				}
				then()
			}
			a.tell("%s", withWarnings(done.String(), done.Warnings))
		}, err
	})
	s.follows(latest)
}
