package action

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"srmlab/cube"
	"srmlab/query"
)

// The most characters in a label, which must fit a heading, and in a note.
const (
	MaxLabel = 40
	MaxNote  = 2000
)

// NoteRequest changes the label or the note of a test, a system or a cluster.
type NoteRequest struct {
	Scope
	Kind cube.Subject
	// Subject is a name. A cluster is named as in C2, or by one of its systems.
	Subject string
	// Label and Text stay as they are if nil. A note with neither is removed.
	Label, Text *string
}

// Check refuses a label or a note that is too long, or is no text.
func (req NoteRequest) Check() error {
	return cmp.Or(checkProse("a label", req.Label, MaxLabel), checkProse("a note", req.Text, MaxNote))
}

// paragraph makes one space of each run of white space, so that a prompt can edit any note.
func paragraph(text string) string { return strings.Join(strings.Fields(text), " ") }

func checkProse(what string, given *string, limit int) error {
	if given == nil {
		return nil
	}
	switch text := paragraph(*given); {
	case !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl):
		return fmt.Errorf("%s must be UTF-8 text without control characters", what)
	case utf8.RuneCountInString(text) > limit:
		return fmt.Errorf("%s has at most %d characters, and this has %d; shorten it", what, limit, utf8.RuneCountInString(text))
	}
	return nil
}

// find returns the note that the request is about, which is empty if it is new.
func (req NoteRequest) find(m *query.Matrix) (cube.Note, error) {
	stored := func(name string) (cube.Note, bool) {
		if at := slices.IndexFunc(m.Notes, func(n cube.Note) bool { return n.Kind == req.Kind && n.Name == name }); at >= 0 {
			return m.Notes[at], true
		}
		return cube.Note{Abstraction: m.ID, Kind: req.Kind, Name: name}, false
	}
	// This also finds a note whose subject has been removed.
	if n, found := stored(req.Subject); found {
		return n, nil
	}
	if req.Kind == cube.OnTest {
		test, err := findTest(m, req.Subject)
		if err != nil {
			return cube.Note{}, err
		}
		n, _ := stored(m.Tests[test].Name)
		return n, nil
	}
	systems, err := findSystems(m, req.Subject)
	if err != nil {
		return cube.Note{}, err
	}
	n, found := stored(m.Systems[systems[0]].Name)
	number := m.ClusterOf(systems[0])
	switch notes := m.Notebook().Clusters[number]; {
	case req.Kind == cube.OnSystem && len(systems) > 1:
		return n, fmt.Errorf("%s is a cluster of %d systems; name one of them, or annotate the cluster", req.Subject, len(systems))
	case req.Kind == cube.OnSystem || found && len(systems) == 1:
	case number == 0:
		return n, fmt.Errorf("%s has no observation, so it is in no cluster; run it first", req.Subject)
	case len(notes) == 1:
		return notes[0], nil
	case len(notes) > 1:
		var names []string
		for _, n := range notes {
			names = append(names, n.Name)
		}
		return n, fmt.Errorf("%d notes meet in C%d; name the cluster by the system that one is kept with: %s", len(notes), number, some(names))
	}
	return n, nil
}

func (s *Session) noting(n cube.Note, check guard) change {
	return func(tx *cube.Tx) (change, error) {
		previous, left := tx.SetNote(n), []holding{heldInNote(n)}
		tx.Draft(effect(func() []call {
			return []call{noteCall(n, previous, Scope{Abstraction: abstractionName(tx, n.Abstraction)})}
		}))
		return s.noting(previous, s.undoing(left)), check(tx, []holding{heldInNote(previous)}, left)
	}
}

// SetNote changes a note and returns it.
func (s *Session) SetNote(ctx context.Context, req NoteRequest) (n cube.Note, err error) {
	if err := s.May("SetNote"); err != nil {
		return n, err
	}
	if err := req.Check(); err != nil {
		return n, err
	}
	if req.Kind != cube.OnCluster {
		req.Scope = req.whole()
	}
	err = s.apply(ctx, fmt.Sprintf("change of a %s's note", req.Kind), func(tx *cube.Tx) (change, error) {
		m, err := s.matrix(tx, req.Scope)
		if err != nil {
			return nil, err
		}
		old, err := req.find(m)
		if n = old; err != nil {
			return nil, err
		}
		n.Label, n.Text = paragraph(*cmp.Or(req.Label, &old.Label)), paragraph(*cmp.Or(req.Text, &old.Text))
		switch {
		case n != old:
			tx.Describe("%s in %s: %s", req.Subject, m.Name, strings.TrimSpace(n.Label+" "+n.Text))
			sc := req.Scope
			sc.Abstraction = m.Name
			record(tx, noteCall(n, old, sc))
			return s.noting(n, s.guard(ctx))(tx)
		case n.Label+n.Text == "":
			return nil, fmt.Errorf("the %s %s has no label or note to remove", req.Kind, req.Subject)
		}
		return nil, nil
	})
	return n, err
}

// RemoveNote takes away a label and its note.
func (s *Session) RemoveNote(ctx context.Context, req NoteRequest) error {
	req.Label, req.Text = new(""), new("")
	_, err := s.SetNote(ctx, req)
	return err
}

// Notes lists a row a note. That of a removed test or system is kept, in case it comes back.
func (s *Session) Notes(ctx context.Context, sc Scope) (Table, error) {
	t := Table{Columns: []string{"abstraction", "kind", "cluster", "label", "note", "subject", "removed"}}
	err := s.cube.View(ctx, func(tx *cube.Tx) error {
		all, err := s.matrices(tx, sc)
		for _, m := range all {
			if len(m.Notes) == 0 {
				continue
			}
			whole, err := s.matrix(tx, Scope{Abstraction: m.Name})
			if err != nil {
				return err
			}
			for _, n := range m.Notes {
				var cluster any
				at := slices.IndexFunc(m.Systems, func(system cube.System) bool { return system.Name == n.Name })
				if n.Kind == cube.OnTest {
					at = slices.IndexFunc(whole.Tests, func(test cube.Test) bool { return test.Name == n.Name })
				} else if at >= 0 && m.ClusterOf(at) > 0 {
					cluster = m.ClusterOf(at)
				}
				t.add(m.Name, string(n.Kind), cluster, n.Label, Whole(n.Text), n.Name, at < 0)
			}
		}
		return err
	})
	return t, err
}
