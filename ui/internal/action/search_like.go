package action

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/cube/sheet"
	"srmlab/runner"
	"srmlab/runner/search"
)

// draftLike makes a piece of code the study's reference. A system brings its abstraction's interface and tests.
func (s *Session) draftLike(ctx context.Context, tx *cube.Tx, req SearchRequest, study *cube.Study) (err error) {
	code := cube.System{Name: filepath.Base(req.Draft.Like), Language: format.LanguageOf(req.Draft.Like)}
	stem := strings.TrimSuffix(code.Name, filepath.Ext(code.Name))
	switch {
	case req.Draft.LikeSystem != "":
		m, err := s.matrix(tx, Scope{Abstraction: req.Abstraction})
		if err != nil {
			return err
		}
		named, err := findSystems(m, req.Draft.LikeSystem)
		if err != nil {
			return err
		}
		if code = m.Systems[named[0]]; code.Digest == "" {
			return fmt.Errorf("%s has no source that can be run", code.Label)
		}
		stem, code.Source, study.LQL = m.Name+" like "+code.Label, tx.Source(code.ID), cmp.Or(study.LQL, m.LQL)
		sheets := tx.Sheets(m.ID)
		for _, t := range m.Tests {
			study.Tests = append(study.Tests, cube.Test{Name: t.Name, Origin: cube.Generated, Sheet: sheets[t.ID]})
		}
	case s.IsGuest():
		return s.MayReach("files")
	case code.Language == "":
		return fmt.Errorf("%s: a piece of code ends in .py, .java, .js or .go", req.Draft.Like)
	default:
		if code.Source, err = format.ReadSource(req.Draft.Like); err != nil {
			return err
		}
	}
	study.Systems = []cube.System{{Name: code.Name, Label: code.Label, Origin: cube.Reference, Sample: cube.NoSample, Language: code.Language, Source: code.Source}}
	study.Name = freeName(tx.Abstractions(), stem, func(a cube.Abstraction) bool {
		m, err := s.matrix(tx, Scope{Abstraction: a.Name})
		return err == nil && m.Reference() >= 0 && m.Systems[m.Reference()].Name == code.Name
	})
	if study.LQL == "" {
		study.LQL, err = search.InterfaceOf(ctx, study.Systems[0])
	}
	return err
}

// likeTag is on the tests that were made from a piece of code.
const likeTag = "like"

// imitate gives a study the tests, and the types, that running its reference yields.
func (g *searching) imitate(ctx context.Context, study *cube.Study) error {
	options, err := g.settled(ctx)
	if err != nil {
		return err
	}
	g.run.Progress(runner.Summary{Stage: "generating tests for " + study.Systems[0].Name})
	options.Remote, options.Progress = nil, nil
	like := search.Like{Code: study.Systems[0], LQL: study.LQL}
	var typed []cube.Test
	names := map[string]bool{}
	for _, t := range study.Tests {
		// A typed test that says what it expects stays as it is. The code answers the others.
		if t.Origin == cube.Typed && slices.ContainsFunc(t.Sheet, func(r sheet.Row) bool { return r.Expected != nil }) {
			typed, names[t.Name] = append(typed, t), true
		}
		like.Examples = append(like.Examples, t.Sheet)
	}
	var sheets []sheet.Sheet
	if study.LQL, sheets, err = like.Tests(ctx, options); err != nil {
		return err
	}
	study.Tests = typed
	for _, rows := range sheets {
		if !slices.ContainsFunc(typed, func(t cube.Test) bool { return t.Sheet.Digest() == rows.Digest() }) {
			t := cube.Test{Name: generatedName(rows, names), Origin: cube.Generated, Tags: []string{GeneratedTag, likeTag}, Sheet: rows}
			study.Tests, names[t.Name] = append(study.Tests, t), true
		}
	}
	return nil
}
