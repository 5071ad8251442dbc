package render

import (
	"bytes"
	"context"
	"io"

	"srmlab/ui/internal/action"
)

// Stream writes one table as csv or json, some rows at a time.
type Stream struct {
	To     io.Writer
	Format string

	begun bool
}

// Write adds the rows of t, which must have some.
func (s *Stream) Write(t action.Table) error { return s.part(t, false) }

// End adds the last rows, if any.
func (s *Stream) End(t action.Table) error { return s.part(t, true) }

// whole returns t as a table of its own.
func (s *Stream) whole(t action.Table) []byte {
	var text bytes.Buffer
	_ = Printer{Format: s.Format}.Write(context.Background(), &text, t) // memory does not fail
	return text.Bytes()
}

// part writes t whole, less what would stand between it and its neighbours.
func (s *Stream) part(t action.Table, last bool) error {
	text := s.whole(t)
	switch {
	case !s.begun:
	case s.Format == "csv":
		text = text[len(s.whole(action.Table{Columns: t.Columns})):]
	case len(t.Rows) == 0:
		text = text[1:]
	default:
		text[0] = ','
	}
	if s.begun = true; s.Format == "json" && !last {
		text = bytes.TrimSuffix(text, []byte("\n]\n"))
	}
	_, err := s.To.Write(text)
	return err
}
