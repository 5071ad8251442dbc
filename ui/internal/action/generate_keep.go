package action

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/runner/generate"
	"srmlab/ui/internal/show"
)

// maxGeneratedName bounds the characters in the name of a generated test.
const maxGeneratedName = 60

// keep stores a problem's new tests with their expectations, even after a cancellation.
// It may be called from any goroutine, and again for the same problem.
func (g *generation) keep(ctx context.Context, p *generate.Problem, r generate.Result) error {
	var added []cube.ID
	err := g.s.update(context.WithoutCancel(ctx), "generated tests", func(tx *cube.Tx) (bool, error) {
		m, err := g.s.matrix(tx, Scope{Abstraction: p.Name, Oracle: g.req.Oracle})
		if err != nil {
			return false, err
		}
		study := &cube.Study{Abstraction: cube.Abstraction{Name: m.Name}}
		var found []generate.Found
		if study.Tests, found = g.asTests(m, r.Tests); found == nil {
			return false, nil
		}
		if _, err := tx.Merge([]*cube.Study{study}); err != nil {
			return false, err
		}
		var cells []cube.Expectation
		for i, t := range study.Tests {
			added = append(added, t.ID)
			for _, e := range found[i].Expected {
				e.Oracle, e.Abstraction, e.Test, e.Output = g.req.oracle(), m.ID, t.ID, new(*e.Output)
				if e.Output.Comparator == "" && e.Output.Outcome != value.Exception {
					e.Output.Comparator = p.Comparator(t.Sheet[e.Row-1])
				}
				if e.Method == cube.ByVote {
					e.Source = "among " + e.Oracle
				}
				cells = append(cells, e)
			}
		}
		tx.Expect(cells)
		tx.Describe("%s in %s, by %s", show.Count(len(added), "test"), m.Name, g.req.Strategy)
		return true, nil
	})
	if err != nil {
		return err
	}
	for _, text := range r.Warnings {
		if !strings.HasPrefix(text, p.Name) {
			text = p.Name + ": " + text
		}
		g.warn(text)
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.grown[p.ID] == nil {
		g.grown[p.ID] = &Growth{Abstraction: p.Name, Denied: map[string]int{}}
	}
	g.grown[p.ID].add(added, r)
	lines, exact := spellFound(p, r.Tests)
	g.spelled[p.ID], g.inexact = g.spelled[p.ID]+lines, g.inexact || !exact
	return nil
}

// asTests names and tags what was found, except for the sheets that the matrix has.
func (g *generation) asTests(m *query.Matrix, all []generate.Found) (tests []cube.Test, kept []generate.Found) {
	digests, names := map[string]bool{}, map[string]bool{}
	for _, t := range m.Tests {
		digests[t.Digest], names[t.Name] = true, true
	}
	for _, f := range all {
		if digests[f.Sheet.Digest()] {
			continue
		}
		t := cube.Test{Name: generatedName(f.Sheet, names), Origin: cube.Generated, Tags: []string{GeneratedTag, string(g.req.Strategy)}, Sheet: f.Sheet}
		for _, aim := range f.Aims {
			t.Tags = append(t.Tags, string(aim))
		}
		digests[f.Sheet.Digest()], names[t.Name] = true, true
		tests, kept = append(tests, t), append(kept, f)
	}
	return tests, kept
}

// generatedName is the sheet's calls or, if they are long or the name is taken, their start and a digest.
func generatedName(s sheet.Sheet, taken map[string]bool) string {
	name := spellCalls(s.Calls())
	if utf8.RuneCountInString(name) <= maxGeneratedName && !taken[name] {
		return name
	}
	if start := fmt.Sprintf("%.*s", maxGeneratedName-15, name); start != name {
		name = start + "…"
	}
	return fmt.Sprintf("%s #%.12s", name, s.Digest())
}

// spellCalls puts calls on one line, without a first that makes the only instance from nothing.
func spellCalls(calls []string) string {
	creates := func(call string) bool { return query.Row{Call: call}.Creates() }
	if len(calls) > 1 && creates(calls[0]) && strings.HasSuffix(calls[0], "()") && !slices.ContainsFunc(calls[1:], creates) {
		calls = calls[1:]
	}
	return strings.Join(calls, "; ")
}

// added returns the tests that have been kept, and their abstractions.
func (g *generation) added() (abstractions, tests []cube.ID) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	for _, a := range g.abstractions {
		if grown := g.grown[a.ID]; grown != nil && grown.Tests != nil {
			abstractions, tests = append(abstractions, a.ID), append(tests, grown.Tests...)
		}
	}
	return abstractions, tests
}

// RemoveGenerated retires the generated tests of a scope, and returns their number.
func (s *Session) RemoveGenerated(ctx context.Context, sc Scope) (removed int, err error) {
	if err := s.May("RemoveGenerated"); err != nil {
		return 0, err
	}
	err = s.apply(ctx, "removal of generated tests", func(tx *cube.Tx) (change, error) {
		all, err := s.matrices(tx, Scope{Abstraction: sc.Abstraction})
		var tests []cube.ID
		for _, m := range all {
			for _, t := range slices.DeleteFunc(slices.Clone(m.Tests), func(t cube.Test) bool { return !IsGenerated(t) }) {
				tests = append(tests, t.ID)
			}
		}
		if removed = len(tests); removed == 0 {
			return nil, err
		}
		tx.Describe("%d in %s", removed, cmp.Or(sc.Abstraction, "every abstraction"))
		record(tx, newCall("generate", in(sc.Abstraction).If(true, "--remove")))
		return revising(cube.Retirement(tests, nil))(tx)
	})
	return removed, err
}
