package tui

import (
	"context"
	"fmt"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

// watchPace is the least time between two looks at what others have done.
// It grows with their number, so that a crowd costs the server no more than a few do.
const watchPace, visitorPace = 200 * time.Millisecond, 50 * time.Millisecond

// others is what the other sessions on the cube are doing.
type others struct {
	activity action.Activity
	// behind is set while their changes are not on screen, and catchingUp while those are being read.
	behind, catchingUp bool
	// news is the last notice about them, which later news may replace.
	news notice
}

// watchOthers sends the others' activity to the workbench until it ends.
func (a *app) watchOthers(send func(tea.Msg)) {
	var now action.Activity
	for first := true; ; first = false {
		// What happened before this workbench opened is no news.
		ctx, cancel := context.WithCancel(a.ctx)
		if first {
			cancel()
		}
		now, _ = a.session.Watch(ctx, now)
		if cancel(); a.ctx.Err() != nil {
			return
		}
		seen := now
		send(reply(func() { a.observe(seen, !first) }))
		time.Sleep(max(watchPace, time.Duration(now.Visitors)*visitorPace))
	}
}

func (a *app) observe(now action.Activity, isNews bool) {
	// News gives way to later news, and to the progress of a run that starts.
	starts := now.Job != nil && (a.activity.Job == nil || a.activity.Job.Number != now.Job.Number)
	if a.notice == a.news && (now.Last != a.activity.Last || starts) {
		a.notice = notice{}
	}
	if c := now.Last; isNews && !starts && c != a.activity.Last && a.prompt == nil && a.notice.text == "" {
		a.tell("%s", strings.TrimSuffix(c.Author+": "+c.Action+": "+c.Detail, ": "))
		a.news = a.notice
	}
	a.behind, a.activity = a.behind || isNews || now.Changes != a.activity.Changes, now
}

// catchUp reads the others' changes, but not under a menu, whose choices are about the rows that it was opened on.
func (a *app) catchUp() {
	if !a.behind || a.catchingUp || a.menu != nil || a.applied == 0 {
		return
	}
	a.behind, a.catchingUp = false, true
	reread := a.reread()
	a.background(func(ctx context.Context) reply {
		accept := reread(ctx)
		return func() {
			if a.catchingUp = false; a.menu == nil {
				accept()
			} else {
				a.behind = true
			}
		}
	})
}

func (a *app) offerConflict(c *action.Conflict, keep, insist func()) {
	theirs, mine := "keep theirs: ", "replace it with mine: "
	if len(c.Now) > 1 {
		theirs, mine = "change nothing: ", "replace them all with mine: "
	}
	a.offer(c.Title, binding{"t", "", theirs + show.Text(c.Theirs), keep}, binding{"m", "", mine + show.Text(c.Mine), insist})
}

// othersJob says how far someone else's run is.
func (a *app) othersJob() string {
	j := a.activity.Job
	return a.pen.Warn.On(fmt.Sprintf("%s is running %d/%d", show.Start(j.By, 20), j.Progress.Done(), j.Progress.Planned))
}

func (a *app) showActivity() {
	list := func(name, empty string, query tableQuery) *tableScreen {
		return &tableScreen{app: a, title: name, empty: empty, request: func() (string, action.Flags, tableQuery) { return name, nil, query }}
	}
	jobs := list("jobs", "Nothing is running. {esc} goes back, and then {r} runs what is missing.", a.session.Jobs)
	jobs.rowKeys = []binding{{"x delete", "cancel", "cancel the run, keeping the cells that are done", jobs.onRow(func(row []any) {
		a.change(func(ctx context.Context) error { return a.session.CancelJob(ctx, row[0].(int)) }, func() { a.tell("cancelled") })
	})}}
	a.offer("On this cube",
		binding{"l", "", "the log of who changed what", func() { a.push(list("log", "Nothing has been changed. {esc} goes back.", a.session.Log)) }},
		binding{"r", "", "everyone's runs", func() { a.push(jobs) }})
}
