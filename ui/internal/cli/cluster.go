package cli

import (
	"context"
	"errors"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/ui/internal/action"
)

type clusterCommands struct {
	Tree    treeCommand    `cmd:"" help:"Draw the clusters as a tree by their share of equal rows, each with its nearest."`
	Minimal minimalCommand `cmd:"" help:"List the smallest set of tests that tells the clusters apart."`
	Makeup  makeupCommand  `cmd:"" help:"Divide each cluster by model, or by any tag."`
	Note    noteCommands   `cmd:"" help:"Set, list and remove labels and notes on clusters, systems and tests."`
}

// drawn leaves out a column of box characters, which only a terminal lines up.
func (l listing) drawn(e *env, column string, rows func(*action.Session, action.Scope) (action.Table, error)) error {
	return l.judged(e, func(s *action.Session, _ context.Context, sc action.Scope) (action.Table, error) {
		t, err := rows(s, sc)
		if l.Format != "table" {
			t = t.Without(column)
		}
		return t, err
	})
}

type treeCommand struct{ listing }

func (c treeCommand) Run(e *env) error {
	return c.drawn(e, "tree", func(s *action.Session, sc action.Scope) (action.Table, error) { return s.Trees(e, sc) })
}

type minimalCommand struct{ listing }

func (c minimalCommand) Run(e *env) error { return c.judged(e, (*action.Session).Covers) }

type makeupCommand struct {
	listing
	By      query.Dimension `placeholder:"TAG" help:"A tag, or language, origin or verdict. By default model, or else package."`
	Cluster []string        `sep:"none" placeholder:"NAME" help:"Only this cluster, such as C2. May be repeated."`
}

func (c makeupCommand) Run(e *env) error {
	return c.drawn(e, "bar", func(s *action.Session, sc action.Scope) (action.Table, error) {
		return s.MakeUp(e, action.MakeUpRequest{Scope: sc, By: c.By, Clusters: c.Cluster})
	})
}

type noteCommands struct {
	Set    noteSet    `cmd:"" help:"Set a label, a note or both."`
	List   noteList   `cmd:"" help:"List the labels and notes."`
	Remove noteRemove `cmd:"" help:"Remove a label and its note."`
}

type noteSubject struct {
	Cube string `arg:"" file:"" help:"The cube."`
	scopeFlags
	Cluster string `xor:"subject" placeholder:"NAME" help:"A cluster such as C2, or one of its systems."`
	System  string `xor:"subject" placeholder:"NAME" help:"A system's name or label."`
	Test    string `xor:"subject" placeholder:"NAME" help:"A test."`
	replaceFlag
}

func (c noteSubject) edit(e *env, fn func(*action.Session, action.NoteRequest) error) error {
	for kind, name := range map[cube.Subject]string{cube.OnCluster: c.Cluster, cube.OnSystem: c.System, cube.OnTest: c.Test} {
		if name != "" {
			return e.with(c.Cube, action.Write, func(s *action.Session) error {
				return fn(s, action.NoteRequest{Scope: c.scope(""), Kind: kind, Subject: name})
			})
		}
	}
	return usageError{errors.New("say what the note is about, with --cluster, --system or --test")}
}

type noteSet struct {
	noteSubject
	Label *string `placeholder:"TEXT" help:"A few words, for headings."`
	Text  *string `placeholder:"TEXT" help:"The note."`
}

func (c noteSet) Run(e *env) error {
	if c.Label == nil && c.Text == nil {
		return usageError{errors.New("give --label, --text or both")}
	}
	return c.edit(e, func(s *action.Session, req action.NoteRequest) error {
		req.Label, req.Text = c.Label, c.Text
		n, err := s.SetNote(e, req)
		if err == nil && n.Kind == cube.OnCluster && n.Label+n.Text != "" {
			e.tell("the note stays with the cluster that holds %s", n.Name)
			return nil
		}
		return e.confirm(err, "stored the label and note of %s", n.Name)
	})
}

type noteList struct{ listing }

func (c noteList) Run(e *env) error {
	return c.list(e, func(s *action.Session, ctx context.Context, sc action.Scope) (action.Table, error) {
		t, err := s.Notes(ctx, sc)
		return orElse(t, "there is no label or note here; srmlab note set adds one"), err
	})
}

type noteRemove struct{ noteSubject }

func (c noteRemove) Run(e *env) error {
	return c.edit(e, func(s *action.Session, req action.NoteRequest) error {
		return e.confirm(s.RemoveNote(e, req), "removed the label and note of %s", req.Subject)
	})
}
