package action

import (
	"context"
	"errors"

	"srmlab/cube"
)

// change alters the cube and returns the change that takes it back, or nil if
// it altered nothing.
type change func(*cube.Tx) (change, error)

type edit struct {
	what    string
	reverse change
}

// apply makes a change in one transaction and remembers how to undo it.
func (s *Session) apply(ctx context.Context, what string, c change) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	reverse, err := s.commit(ctx, c)
	if err == nil && reverse != nil {
		s.undo, s.redo = append(s.undo, edit{what, reverse}), nil
	}
	return err
}

func (s *Session) commit(ctx context.Context, c change) (reverse change, err error) {
	err = s.cube.Update(ctx, func(tx *cube.Tx) (err error) {
		reverse, err = c(tx)
		return err
	})
	return reverse, err
}

// Undo takes back the last edit and says what that was.
func (s *Session) Undo(ctx context.Context) (string, error) {
	return s.travel(ctx, &s.undo, &s.redo, "there is nothing to undo")
}

// Redo makes the last undone edit again and says what that was.
func (s *Session) Redo(ctx context.Context) (string, error) {
	return s.travel(ctx, &s.redo, &s.undo, "there is nothing to redo")
}

func (s *Session) travel(ctx context.Context, from, to *[]edit, empty string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(*from) == 0 {
		return "", errors.New(empty)
	}
	last := (*from)[len(*from)-1]
	reverse, err := s.commit(ctx, last.reverse)
	if err != nil {
		return "", err
	}
	if *from = (*from)[:len(*from)-1]; reverse != nil {
		*to = append(*to, edit{last.what, reverse})
	}
	return last.what, nil
}

func revising(r cube.Revision) change {
	return func(tx *cube.Tx) (change, error) { return revising(tx.Revise(r)), nil }
}
