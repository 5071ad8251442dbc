package tui

import (
	"context"
	"fmt"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

// index changes a corpus, and then calls then unless that failed.
func (a *app) index(req action.IndexRequest, then func()) {
	s := &waitScreen{title: "index", doing: "Reading what has changed", stopping: "keeps what is done",
		stopped: "what was read is stored, and indexing again carries on"}
	latest := make(chan reply, 1)
	req.Progress = func(done, all int) {
		select {
		case latest <- func() { s.doing = fmt.Sprintf("Read %d of %s", done, show.Count(all, "artifact")) }:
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
	a.listen(latest)
}
