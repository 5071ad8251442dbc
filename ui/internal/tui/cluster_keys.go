package tui

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

func (s *matrixScreen) inspect() {
	_, c := s.at()
	cluster := 0
	if c.systems != nil {
		cluster = s.m.ClusterOf(c.systems[0])
	}
	s.offer("Clusters", append([]binding{
		{"t", "", "a tree by share of equal rows, with the nearest to each", func() { s.push(&treeScreen{app: s.app, name: s.name, cluster: cluster}) }},
		{"m", "", "their make-up by model, or by any tag", func() { s.push(newMakeUp(s.app, s.name, cluster)) }},
		{"s", "", "the smallest set of tests that tells them apart", s.listCover},
		{"c", "", "a table of calls by cluster, for a paper", s.tabulate},
		{"n", "", "the labels and notes", s.listNotes},
	}, s.cloneChoices()...)...)
}

func (s *matrixScreen) markTest() {
	row, _ := s.at()
	if row < 0 {
		s.tell("there is no test to mark; a adds one")
		return
	}
	if name := s.m.Tests[s.m.Rows[row].Test].Name; s.markedTests[name] {
		delete(s.markedTests, name)
	} else {
		s.markedTests[name] = true
	}
	s.grid.Show(s.table())
}

func testNames(m *query.Matrix, keep func(cube.Test) bool) (names []string) {
	for _, t := range m.Tests {
		if keep(t) {
			names = append(names, t.Name)
		}
	}
	return names
}

func (s *matrixScreen) chosenTests() []string {
	if len(s.markedTests) == 0 {
		return nil
	}
	return testNames(s.m, func(t cube.Test) bool { return s.markedTests[t.Name] })
}

func isNarrowed(m *query.Matrix) bool { return len(m.Tests) < m.AllTests }

func (s *matrixScreen) recluster() {
	tests := s.chosenTests()
	if tests == nil && !isNarrowed(s.m) && (s.rowFilter != "" || s.tests != nil) {
		shown := map[cube.ID]bool{}
		for _, row := range s.rows {
			shown[s.m.Tests[s.m.Rows[row].Test].ID] = true
		}
		tests = testNames(s.m, func(t cube.Test) bool { return shown[t.ID] })
	}
	switch before := len(s.m.Clusters); {
	case tests != nil && len(tests) < len(s.m.Tests):
		s.narrow(tests, func() {
			s.tell("on %s: %s; w goes back to all tests", show.Count(len(tests), "test"), clusterChange(before, len(s.m.Clusters)))
		})
	case isNarrowed(s.m):
		// They stay marked, so that the choice can be changed or taken up again.
		for _, t := range s.m.Tests {
			s.markedTests[t.Name] = true
		}
		delete(s.narrowed, s.name)
		s.rejudge(func() { s.tell("on all tests: %s", clusterChange(before, len(s.m.Clusters))) })
	case tests != nil:
		s.tell("these are all the tests, so the clusters stay")
	default:
		s.tell("mark some tests with t, or filter them with &; then w reclusters on those")
	}
}

func (s *matrixScreen) narrow(tests []string, then func()) {
	clear(s.markedTests)
	s.narrowed[s.name] = tests
	s.rejudge(then)
}

// rejudge reads the cube again under another equality or choice of tests, and calls
// then unless a later choice has overtaken this one.
func (a *app) rejudge(then func()) {
	reread := a.reread()
	a.tell("reclustering…")
	a.await(true, func(ctx context.Context) reply {
		accept := reread(ctx)
		return func() {
			version := a.version
			if accept(); a.version != version {
				then()
			}
		}
	})
}

func clusterChange(before, after int) string {
	if before == after {
		return "still " + show.Count(after, "cluster")
	}
	return fmt.Sprintf("%s instead of %d", show.Count(after, "cluster"), before)
}

// admitting returns then, made to wait until a narrowed matrix has taken in a new test.
func (s *matrixScreen) admitting(added *action.Added, then func()) func() {
	return func() {
		if added.Tests == nil || len(present(s.m, s.narrowed[s.name])) == 0 {
			then()
			return
		}
		s.narrowed[s.name] = append(slices.Clone(s.narrowed[s.name]), added.Name)
		s.change(nothing, then)
	}
}

func (s *matrixScreen) minimise() {
	sc, m := s.scope(s.m), s.m
	s.tell("looking for the smallest set of tests…")
	s.await(true, func(ctx context.Context) reply {
		tests, summary, err := s.session.Cover(ctx, sc)
		return func() {
			switch now := s.scope(s.matrix(s.name)); {
			case err != nil:
				s.fail("%v", err)
			case !slices.Contains(s.stack, screen(s)) || !slices.Equal(now.Flags(), sc.Flags()):
			case len(tests) == 0 || len(tests) == len(m.Tests):
				s.tell("%s", summary)
			default:
				s.narrow(tests, func() { s.tell("%s; w goes back to all tests", summary) })
			}
		}
	})
}

// listing shows a table about this abstraction, which needs no column for its name.
func (s *matrixScreen) listing(title, command string, rows func(context.Context, action.Scope) (action.Table, error)) *tableScreen {
	return &tableScreen{app: s.app, title: title, request: func() (string, action.Flags, tableQuery) {
		sc := s.scope(s.m)
		return command, sc.Flags(), func(ctx context.Context) (action.Table, error) {
			t, err := rows(ctx, sc)
			return t.Without("abstraction"), err
		}
	}}
}

func (s *matrixScreen) listCover() {
	list := s.listing("smallest set", "minimal", s.session.Covers)
	list.empty = "There are no two clusters to tell apart. {esc} goes back to the matrix, where {a} adds a test."
	list.open = func(row []any) {
		s.back()
		s.jumpToTest(row[0].(string))
	}
	list.rowKeys = []binding{{"m", "recluster on these", "recluster the matrix on these tests", func() {
		s.back()
		s.minimise()
	}}}
	s.push(list)
}

func (s *matrixScreen) tabulate() {
	s.ask(&prompt{label: "how many clusters", about: "the largest ones; empty takes all", submit: func(text string) {
		largest, err := strconv.Atoi(text)
		if text != "" && (err != nil || largest < 1) {
			s.fail("%s is not a number from 1", text)
			return
		}
		s.prompt = nil
		req := s.request()
		req.Clusters, req.Largest = true, largest
		s.push(&tableScreen{app: s.app, title: "calls by cluster", request: func() (string, action.Flags, tableQuery) {
			req.Scope = s.scope(s.m)
			return "matrix", req.Flags(), s.gridQuery(req)
		}})
	}}, "")
}
