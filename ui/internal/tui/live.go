package tui

import (
	"context"
	"path/filepath"
	"slices"

	"srmlab/cube/format"
	"srmlab/query"
	"srmlab/runner"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

// watching is the state of the work that follows each save, under --watch.
type watching struct {
	on bool
	// doing says what is under way, if anything.
	doing string
	// broken has the fault of each study folder that has one.
	broken map[string]action.Fault
	// latest is about the system that was saved last.
	latest *action.Finding
	// saved is that system's name, and folder its study's.
	saved, folder string
}

// startWatching follows the study folders until the workbench ends.
func (a *app) startWatching() {
	if !a.options.Watch {
		return
	}
	a.live = watching{on: true, broken: map[string]action.Fault{}}
	replies := make(chan reply, 64)
	send := func(r reply) {
		select {
		case replies <- r:
		case <-a.ctx.Done():
		}
	}
	req := action.LiveRequest{Folders: a.options.Folders, Search: true, Store: true, Report: func(n action.News) { send(func() { a.hear(n) }) }}
	req.Run.Options = a.options.Run
	req.Run.Progress = func(s runner.Summary) {
		send(func() {
			if a.behind = a.behind || s.Done() > 0; s.Stage == "" && s.Done() < s.Planned {
				a.live.doing = action.Progress(s)
			}
		})
	}
	req.Rescope = func(abstraction string) action.Scope {
		answer := make(chan action.Scope, 1)
		send(func() { answer <- a.scopeOf(abstraction) })
		select {
		case sc := <-answer:
			return sc
		case <-a.ctx.Done():
			return action.Scope{}
		}
	}
	a.background(func(ctx context.Context) reply {
		err := a.session.Live(ctx, req)
		return func() {
			if a.live.on = false; err != nil {
				a.fail("%v", err)
			}
		}
	})
	a.listen(replies)
}

// listen applies replies until there are no more.
func (a *app) listen(replies <-chan reply) {
	a.background(func(ctx context.Context) reply {
		select {
		case apply, open := <-replies:
			if open {
				return func() {
					apply()
					a.listen(replies)
				}
			}
		case <-ctx.Done():
		}
		return func() {}
	})
}

// scopeOf is how an abstraction, which may be new, is judged on screen. Its tests may be about to change, so all count.
func (a *app) scopeOf(abstraction string) action.Scope {
	sc := a.wholeScope()
	sc.Environment = a.environments[abstraction]
	return sc
}

func (a *app) hear(n action.News) {
	w := &a.live
	a.behind = true
	switch n.Kind {
	case action.Saved:
		if _, was := w.broken[n.Folder]; was || len(n.Files) > 0 {
			a.notice, a.offered, w.latest, w.saved, w.folder = notice{}, nil, nil, "", n.Folder
		}
		if delete(w.broken, n.Folder); len(n.Files) > 0 {
			w.saved = format.SystemName(n.Folder, n.Files[0])
		}
		w.doing = "running " + show.Text(n.Abstraction)
	case action.Broken:
		w.doing, w.broken[n.Folder] = "", n.Fault
		a.fail("%v", n.Fault.Err)
	case action.Warned:
		if !slices.Contains(a.options.Warnings, n.Warning) {
			a.fail("warning: %s", n.Warning)
		}
	case action.Suspected:
		w.doing = "repairing " + show.Text(n.Findings[0].System.Label)
	case action.Settled:
		w.doing = ""
		a.settle(n)
	}
	at := slices.IndexFunc(n.Findings, func(f action.Finding) bool { return n.Folder == w.folder && f.System.Name == w.saved })
	if at >= 0 {
		if w.latest = &n.Findings[at]; w.latest.Searched {
			a.offered = &action.Repairs{List: []action.Repair{w.latest.Repair}}
		}
		a.announce(a.headline())
	}
}

// headline says how the system that was saved last fares.
func (a *app) headline() string {
	f := a.live.latest
	switch {
	case len(f.Patches) > 0 && f.Searched:
		return a.keyFor("F") + " shows the patches · " + f.Fix()
	case len(f.Patches) > 0:
		return "found a patch · " + f.Fix()
	case f.Searched:
		return f.System.Label + " " + f.Outcome() + " · no patch found"
	}
	return f.System.Label + " " + f.Outcome()
}

// announce gives way to a question, and to a failure that has not been seen.
func (a *app) announce(text string) {
	if a.prompt == nil && !a.notice.failed {
		a.tell("%s", text)
	}
}

// settle offers a study's repairs, once the cube that has them is on screen.
func (a *app) settle(n action.News) {
	reread := a.reread()
	a.background(func(ctx context.Context) reply {
		accept := reread(ctx)
		return func() {
			if a.menu == nil {
				accept()
				a.addOverview(false)
			}
			if a.live.folder != "" && a.live.folder != n.Folder || !a.areCurrent(n.Repairs) {
				return
			}
			text, f := n.Abstraction+": "+n.Counts(), a.live.latest
			if a.offered = nil; len(n.Repairs.List) > 0 {
				a.offered = &n.Repairs
			}
			switch at := slices.IndexFunc(n.Repairs.List, func(r action.Repair) bool { return len(r.Patches) > 0 }); {
			case f != nil && f.Verdict != query.Pass:
				text = a.headline()
			case f != nil:
				text = a.headline() + " · " + text
			case at >= 0:
				text += " · " + a.keyFor("F") + " shows the patches · " + n.Repairs.List[at].Fix()
			}
			a.announce(text)
		}
	})
}

// watchStatus starts the status line.
func (a *app) watchStatus() string {
	switch {
	case a.live.doing != "":
		return a.pen.Warn.On(a.live.doing)
	case len(a.live.broken) > 0:
		var names []string
		for folder, fault := range a.live.broken {
			if fault.File != "" {
				folder = fault.File
			}
			names = append(names, filepath.Base(folder))
		}
		return a.pen.Warn.On("waiting for " + show.Start(slices.Min(names), 30) + " to be corrected")
	}
	return a.pen.Dim.On("watching")
}
