package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

func (s *matrixScreen) annotate() {
	row, c := s.at()
	var choices []binding
	offer := func(key, what string, kind cube.Subject, name string, notes query.Notes) {
		n := append(slices.Clone(notes), cube.Note{Abstraction: s.m.ID, Kind: kind, Name: name})[0]
		if n.Label != "" {
			what += " (" + n.Label + ")"
		}
		choices = append(choices, binding{key, "", what, func() { s.editNote(n) }})
	}
	if c.systems != nil {
		system := s.m.Systems[c.systems[0]]
		switch number := s.m.ClusterOf(c.systems[0]); {
		case len(s.notes.Clusters[number]) > 1:
			for i, n := range s.notes.Clusters[number] {
				offer(digit(i), fmt.Sprintf("the cluster C%d, as that of %s", number, s.pen.Cut(show.Text(n.Name), 24)), n.Kind, n.Name, query.Notes{n})
			}
		case number > 0:
			offer("c", fmt.Sprint("the cluster C", number), cube.OnCluster, system.Name, s.notes.Clusters[number])
		}
		offer("s", "the system "+system.Label, cube.OnSystem, system.Name, s.notes.Systems[c.systems[0]])
	}
	if row >= 0 {
		test := s.m.Rows[row].Test
		offer("t", "the test "+s.m.Tests[test].Name, cube.OnTest, s.m.Tests[test].Name, s.notes.Tests[test])
	}
	s.offer("Label and note", append(choices, binding{"l", "", "list them all", s.listNotes})...)
}

// editNote asks for the label and then for the text, and stores both as one edit.
func (s *matrixScreen) editNote(n cube.Note) {
	if !s.allowed(s.session.May("SetNote")) {
		return
	}
	req := action.NoteRequest{Scope: s.scope(s.m), Kind: n.Kind, Subject: n.Name}
	save := func(text string) {
		if req.Text = &text; *req.Label == n.Label && text == n.Text {
			s.prompt = nil
			return
		}
		s.change(func(ctx context.Context) error {
			_, err := s.session.SetNote(action.WithSeen(ctx, action.SeenNote(n)), req)
			return err
		}, func() {
			if *req.Label+text == "" {
				s.removed("")()
			}
		})
	}
	about := fmt.Sprintf("up to %d characters, for headings; the note comes next", action.MaxLabel)
	s.ask(&prompt{label: "label of the " + string(n.Kind), about: about, submit: func(label string) {
		req.Label = &label
		if err := req.Check(); err != nil {
			s.fail("%v", err)
			return
		}
		about := fmt.Sprintf("up to %d characters, or none; with no label either, it is removed", action.MaxNote)
		s.ask(&prompt{label: "note", about: about, submit: save}, n.Text)
	}}, n.Label)
}

func (s *matrixScreen) listNotes() {
	list := s.listing("notes", "note list", s.session.Notes)
	list.empty = "There is no label or note yet. {esc} goes back to the matrix, where {L} makes one."
	onNote := func(run func(cube.Note)) func() {
		return list.onRow(func(row []any) {
			if at := slices.IndexFunc(s.m.Notes, func(n cube.Note) bool { return row[0] == string(n.Kind) && list.field(row, "subject") == n.Name }); at >= 0 {
				run(s.m.Notes[at])
			}
		})
	}
	list.rowKeys = []binding{
		{"e L", s.hintFor("SetNote", "edit"), "edit the label and the note", onNote(s.editNote)},
		{"x delete", "remove", "remove the label and the note", onNote(func(n cube.Note) {
			req := action.NoteRequest{Scope: s.scope(s.m), Kind: n.Kind, Subject: n.Name}
			s.change(func(ctx context.Context) error {
				return s.session.RemoveNote(action.WithSeen(ctx, action.SeenNote(n)), req)
			}, s.removed(""))
		})},
	}
	s.push(list)
}

// noteTag is a label as a grid shows it, with a sign if there is a note to read.
func noteTag(notes query.Notes) string {
	if notes.Text() != "" {
		return strings.TrimSpace(show.Text(notes.Label()) + " ¶")
	}
	return show.Text(notes.Label())
}

// columnNotes are the cluster's or, where columns are systems, the system's.
func (s *matrixScreen) columnNotes(c column) query.Notes {
	switch {
	case c.systems == nil:
		return nil
	case s.folded:
		return s.notes.Clusters[s.m.ClusterOf(c.systems[0])]
	}
	return s.notes.Systems[c.systems[0]]
}

// headingLines counts those of a column's heading, of which the third is for labels.
func (s *matrixScreen) headingLines() int {
	if s.folded && len(s.notes.Clusters) > 0 || !s.folded && (len(s.notes.Systems) > 0 || s.searched) {
		return 3
	}
	return 2
}

// factMargin is the width that factLines keeps from a text, which it would break within words.
const factMargin = 11

// noteLines spell notes for a pane.
func noteLines(p *draw.Pen, width int, notes ...query.Notes) []string {
	var facts []fact
	for _, n := range slices.Concat(notes...) {
		text := n.Label + n.Text
		if n.Label != "" && n.Text != "" {
			text = n.Label + ": " + n.Text
		}
		facts = append(facts, fact{string(n.Kind), p.Wrap(text, max(8, width-factMargin), ""), p.Accent})
	}
	return factLines(p, facts, width, action.MaxNote)
}

// sourceNotes are those on a cell's cluster and system, which go above its source.
func (s *matrixScreen) sourceNotes(c *loadedCell, width int) []string {
	if c.version != s.version || len(s.m.Notes) == 0 {
		return nil
	}
	return noteLines(s.pen, width, s.notes.Clusters[s.m.ClusterOf(c.system)], s.notes.Systems[c.system])
}
