package action

import (
	"context"
	"slices"
	"sync/atomic"

	"srmlab/query"
)

// readLine has readers take turns, so that an older state of the cube never pushes a
// newer one out of the cache, and so that one read serves all who waited for the same.
type readLine struct {
	turn  chan struct{}
	begun atomic.Int64
	// latest has a few recent results, for whoever has the turn.
	latest []sharedRead
}

type sharedRead struct {
	key      string
	number   int64
	matrices []*query.Matrix
}

// share returns the result of a read that began after this call did.
func (l *readLine) share(ctx context.Context, key string, read func() ([]*query.Matrix, error)) ([]*query.Matrix, error) {
	asked := l.begun.Load()
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	at := slices.IndexFunc(l.latest, func(r sharedRead) bool { return r.key == key && r.number > asked })
	if at >= 0 {
		return slices.Clone(l.latest[at].matrices), nil
	}
	number := l.begun.Add(1)
	all, err := read()
	if err == nil {
		l.latest = slices.DeleteFunc(l.latest, func(r sharedRead) bool { return r.key == key || r.number < number-maxVariants })
		l.latest = append(l.latest, sharedRead{key, number, slices.Clone(all)})
	}
	return all, err
}
