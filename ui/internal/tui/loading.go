package tui

import (
	"context"
	"time"

	"srmlab/ui/internal/action"
)

// patience is how long keys wait for a query, so that those typed ahead meet its result.
const patience = 200 * time.Millisecond

// loading is embedded by a screen whose content comes from a query.
type loading struct {
	wanted  string
	version int
	// cancel is set while a query runs.
	cancel context.CancelFunc
	// err is the last query's error.
	err error
}

func (l *loading) busy() bool { return l.cancel != nil }

// leave stops the query of a screen that is closed.
func (l *loading) leave() {
	if l.busy() {
		l.cancel()
	}
}

// load runs a query unless its result is there or on the way, and then applies its
// reply. A screen calls it from follow, with a key that describes the request. Another
// key cancels the query at once; a change of the cube runs it again when it has ended.
func (a *app) load(l *loading, key string, query func(context.Context) (reply, error)) {
	asked := l.wanted != key
	if !asked && (l.busy() || l.version == a.version) {
		return
	}
	l.leave()
	ctx, cancel := context.WithCancel(a.ctx)
	l.wanted, l.version, l.cancel = key, a.version, cancel
	a.await(asked, func(context.Context) reply {
		var apply reply
		err := a.limited(ctx, func(ctx context.Context) (err error) {
			apply, err = query(ctx)
			return err
		})
		return func() {
			if ctx.Err() != nil {
				return
			}
			cancel()
			if l.cancel, l.err = nil, err; err != nil {
				a.fail("%v", err)
			} else {
				apply()
			}
		}
	})
}

// limited holds a guest's work to the time of a query.
func (a *app) limited(ctx context.Context, work func(context.Context) error) error {
	ctx, stop := a.session.Limit(ctx)
	defer stop()
	return action.Overdue(ctx, work(ctx))
}

// await is background for a query. If keys should wait for it, they do so for a moment at most.
func (a *app) await(keysWait bool, work func(context.Context) reply) {
	if !keysWait {
		a.background(work)
		return
	}
	a.holding++
	held, done, limit := true, make(chan struct{}), a.patience
	release := func() {
		if held {
			a.holding, held = a.holding-1, false
		}
	}
	a.background(func(ctx context.Context) reply {
		defer close(done)
		apply := work(ctx)
		return func() {
			release()
			apply()
		}
	})
	a.background(func(ctx context.Context) reply {
		select {
		case <-time.After(limit):
			return release
		case <-done:
		case <-ctx.Done():
		}
		return func() {}
	})
}

// topIsBusy reports whether the screen on top waits for its content.
func (a *app) topIsBusy() bool {
	s, ok := a.top().(interface{ busy() bool })
	return ok && s.busy()
}
