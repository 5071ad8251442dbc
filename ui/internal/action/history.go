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
	// turn is that of its latest entry in the journal.
	turn turn
}

// update is the way of every change into the cube. If fn says that it altered
// anything, that is logged under the caller's name, journalled, and told to the other sessions.
func (s *Session) update(ctx context.Context, what string, fn func(*cube.Tx) (altered bool, err error)) error {
	return s.updateAs(ctx, turn{}, what, fn)
}

func (s *Session) updateAs(ctx context.Context, t turn, what string, fn func(*cube.Tx) (altered bool, err error)) error {
	if s.Guest == Viewer {
		return s.May("Expect")
	}
	if s.IsGuest() {
		ctx = cube.WithAuthor(ctx, s.Name)
	}
	var logged cube.Change
	j := jobIn(ctx)
	err := s.updateJob(ctx, j, func(tx *cube.Tx, flush func()) error {
		altered, err := fn(tx)
		if !altered || err != nil {
			return err
		}
		logged = tx.Log(what)
		if flush(); j != nil {
			s.noteChange(ctx, tx, j, what)
		} else if calls := callsOf(tx, what); calls != nil || t.number > 0 {
			s.enter(ctx, tx, 0, t, calls)
		}
		return nil
	})
	if err == nil && logged.Action != "" {
		s.announce(logged)
	}
	return err
}

// apply makes a change in one transaction and remembers how to undo it.
func (s *Session) apply(ctx context.Context, what string, c change) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := newTurn()
	reverse, err := s.commit(ctx, t, what, c)
	if err == nil && reverse != nil {
		s.undo, s.redo = append(s.undo, edit{what, reverse, t}), nil
	}
	return err
}

// remember makes an edit of what the job of a context has done.
func (s *Session) remember(ctx context.Context, what string, reverse change) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.undo, s.redo = append(s.undo, edit{what, reverse, jobIn(ctx).turn}), nil
}

func (s *Session) commit(ctx context.Context, t turn, what string, c change) (reverse change, err error) {
	err = s.updateAs(ctx, t, what, func(tx *cube.Tx) (altered bool, err error) {
		reverse, err = c(tx)
		return reverse != nil, err
	})
	return reverse, err
}

// Undo takes back the session's last edit and says what that was.
func (s *Session) Undo(ctx context.Context) (string, error) {
	if err := s.May("Undo"); err != nil {
		return "", err
	}
	return s.travel(ctx, &s.undo, &s.redo, "undo")
}

// Redo makes the last undone edit again and says what that was.
func (s *Session) Redo(ctx context.Context) (string, error) {
	if err := s.May("Redo"); err != nil {
		return "", err
	}
	return s.travel(ctx, &s.redo, &s.undo, "redo")
}

func (s *Session) travel(ctx context.Context, from, to *[]edit, verb string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(*from) == 0 {
		return "", errors.New("there is nothing to " + verb)
	}
	last := (*from)[len(*from)-1]
	reverse, err := s.commit(ctx, last.turn.next(), verb+" of the "+last.what, last.reverse)
	// An edit that someone has built on is dropped, so that those before it can still be reached.
	if _, overtaken := errors.AsType[*Conflict](err); err == nil || overtaken {
		*from = (*from)[:len(*from)-1]
	}
	if err != nil {
		return "", err
	}
	if reverse != nil {
		*to = append(*to, edit{last.what, reverse, last.turn.next()})
	}
	return last.what, nil
}

func revising(r cube.Revision) change {
	return func(tx *cube.Tx) (change, error) {
		undo := tx.Revise(r)
		if name := tx.Namesake(r); name != "" {
			return nil, &Conflict{text: "another " + name + " has been added since, so this one stays out"}
		}
		tx.Draft(effect(func() []call { return revisionCalls(tx, undo) }))
		return revising(undo), nil
	}
}
