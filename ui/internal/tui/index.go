package tui

import (
	"context"
	"errors"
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
	ctx, cancel := context.WithCancel(a.ctx)
	s, asked, latest := &waitScreen{a, "index", "Reading what has changed", "keeps what is done", cancel}, a.prompt, make(chan [2]int, 1)
	req.Progress = func(done, all int) {
		select {
		case latest <- [2]int{done, all}:
		default:
		}
	}
	a.prompt = nil
	a.push(s)
	s.follows(latest)
	a.await(true, func(context.Context) reply {
		defer close(latest)
		done, err := a.session.Index(ctx, req)
		return func() {
			waited := a.top() == s
			if waited {
				a.back()
			}
			if s, ok := a.top().(*corpusScreen); ok {
				s.wanted = ""
			}
			switch {
			case errors.Is(err, context.Canceled):
				a.tell("stopped; what was read is stored, and indexing again carries on")
			case err != nil:
				if a.fail("%v", err); waited {
					a.prompt = asked
				}
			case waited:
				if form, ok := a.top().(*searchForm); ok {
					form.warnings = done.Warnings
				}
				then()
				fallthrough
			default:
				a.tell("%s", withWarnings(done.String(), done.Warnings))
			}
		}
	})
}
