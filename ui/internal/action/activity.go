package action

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"srmlab/cube"
)

// Activity is what other sessions on the cube have done and are doing.
type Activity struct {
	// Changes counts their transactions, and Last is the latest that was logged.
	Changes int
	Last    cube.Change
	// Job is the one that is running, if it is theirs.
	Job *Job
	// Visitors counts the sessions that were admitted and have not ended.
	Visitors int

	turn int
}

// board is where the sessions on a cube tell each other what they do.
type board struct {
	sync.Mutex
	// turn rises with anything new, and news is then closed.
	turn     int
	news     chan struct{}
	changes  int
	last     cube.Change
	lastBy   *Session
	jobs     []*job
	lastJob  int
	visitors atomic.Int32
}

// post changes the board and wakes those who watch it.
func (b *board) post(change func()) {
	b.Lock()
	defer b.Unlock()
	change()
	if b.turn++; b.news != nil {
		close(b.news)
		b.news = nil
	}
}

// await returns once a condition on the board holds, which is tested under its lock.
func (b *board) await(ctx context.Context, holds func() bool) error {
	for {
		b.Lock()
		if holds() {
			b.Unlock()
			return nil
		}
		if b.news == nil {
			b.news = make(chan struct{})
		}
		news := b.news
		b.Unlock()
		select {
		case <-news:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// announce tells the other sessions of a transaction.
func (s *Session) announce(logged cube.Change) {
	s.board.post(func() {
		if s.board.changes, s.own = s.board.changes+1, s.own+1; logged.Action != "" {
			s.board.last, s.board.lastBy = logged, s
		}
	})
}

// Watch waits for the others' activity to differ from one that it returned, or from none.
func (s *Session) Watch(ctx context.Context, seen Activity) (now Activity, err error) {
	err = s.board.await(ctx, func() bool {
		b := &s.board
		if now = (Activity{Changes: b.changes - s.own, Last: seen.Last, Visitors: int(b.visitors.Load()), turn: b.turn}); b.lastBy != s {
			now.Last = b.last
		}
		if len(b.jobs) > 0 && b.jobs[0].session != s {
			now.Job = new(b.jobs[0].Job)
		}
		return now.turn != seen.turn && (now.Changes != seen.Changes || now.Job != nil || seen.Job != nil)
	})
	return now, err
}

// Log lists who changed what, the latest first.
func (s *Session) Log(ctx context.Context) (t Table, err error) {
	t.Columns = []string{"made", "author", "action", "detail"}
	err = s.cube.View(ctx, func(tx *cube.Tx) error {
		for _, c := range tx.Logged() {
			t.add(c.Made.Format(time.RFC3339), c.Author, c.Action, Whole(c.Detail))
		}
		return nil
	})
	return t, err
}
