package action

import (
	"context"
	"errors"
	"fmt"
	"time"

	"srmlab/cube/lazy"
	"srmlab/ui/internal/paths"
)

// Caller is who makes a session's requests. The zero Caller is the owner, in this process.
type Caller struct {
	// Name signs changes. It is the operating system's user if it is empty.
	Name string
	// Guest is the role of someone who came over SSH, and otherwise zero.
	Guest Role
	// Folder is where the owner's relative paths start, if that is not the working folder.
	Folder string
	// InScript is set for a study script, which leaves no trace outside its results folder.
	InScript bool
	// QueryTime and QueryMemory, in bytes, bound a guest's queries.
	QueryTime   time.Duration
	QueryMemory int64
}

// IsGuest reports whether the caller is anyone but the owner.
func (c Caller) IsGuest() bool { return c.Guest != 0 }

var folders = lazy.Regexp(`(^|[\s"'(=])/(?:[^\s/"']+/)+`)

func withoutFolders(text string) string { return folders().ReplaceAllString(text, "$1…/") }

type discreet struct{ error }

func (d discreet) Error() string { return withoutFolders(d.error.Error()) }

func (d discreet) Unwrap() error { return d.error }

// Discreet takes the machine's folders out of an error for a guest.
func (c Caller) Discreet(err error) error {
	if err == nil || !c.IsGuest() {
		return err
	}
	return discreet{err}
}

// Path returns a file's name as this process must spell it.
func (c Caller) Path(path string) string {
	if path == "" || path == "-" {
		return path
	}
	return paths.From(c.Folder, path)
}

// Limit bounds the time of one of a guest's queries.
func (c Caller) Limit(ctx context.Context) (context.Context, context.CancelFunc) {
	if c.QueryTime == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, c.QueryTime, fmt.Errorf("the query passed this server's limit of %s; ask for less", c.QueryTime))
}

// Overdue puts the reason in the place of an error, if the context that Limit made has run out.
func Overdue(ctx context.Context, err error) error {
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return context.Cause(ctx)
	}
	return err
}

// Admit returns another caller's session on the same cube, with its own undo. They count as a visitor until ctx ends.
func (s *Session) Admit(ctx context.Context, caller Caller) *Session {
	s.shared.Store(true)
	s.board.visitors.Add(1)
	context.AfterFunc(ctx, func() { s.board.visitors.Add(-1) })
	return &Session{store: s.store, Caller: caller, admitted: true}
}
