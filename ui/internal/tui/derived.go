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

// derivedView puts an abstraction's mutants or patches in the place of its systems, for
// the screens from one depth on. Those below keep what they have until it is closed.
type derivedView struct {
	// kind is a Scope's Derived, which is empty for LASSO's mutants.
	name, kind string
	depth      int
	strict     bool
	m          *query.Matrix
}

func (a *app) derives(abstraction string) bool {
	return a.derived != nil && a.derived.name == abstraction
}

// openDerived shows mutants or patches in a matrix screen, with the cursor on one and its parent pinned.
func (a *app) openDerived(view derivedView, system cube.ID) {
	if a.derived != nil && !a.backTo(a.derived.depth) {
		return
	}
	sc := a.scope(a.matrix(view.name))
	sc.Derived, sc.Repetition = view.kind, 0
	a.hold(func(ctx context.Context) reply {
		m, err := a.session.Matrix(ctx, sc)
		return func() {
			if !a.allowed(err) {
				return
			}
			view.m, view.depth, a.derived = m, len(a.stack), &view
			s := newMatrix(a, view.name)
			s.folded, s.columnOrder = false, byPosition
			if s.title = "kill matrix"; view.kind == action.Patches {
				s.title = "matrix of patches"
			}
			at, p := slices.IndexFunc(m.Systems, func(s cube.System) bool { return s.ID == system }), place{system: system}
			if at >= 0 && m.ParentOf(at) >= 0 {
				s.pinned[m.Systems[m.ParentOf(at)].ID] = true
				survives := m.Mutant(s.killRule(), at).Status == query.Survived
				for row := len(m.Rows) - 1; row >= 0; row-- {
					if m.Kills(s.killRule(), row, at) || survives && m.Output(row, at).Observed() && !m.Rows[row].Creates() {
						p.test, p.number = m.Tests[m.Rows[row].Test].ID, m.Rows[row].Number
					}
				}
			}
			a.push(s)
			s.jump(p)
		}
	})
}

// closeDerived restores the default view once the screens of another are gone.
func (a *app) closeDerived() {
	if a.derived != nil && len(a.stack) <= a.derived.depth {
		a.derived = nil
		a.version++
		a.refresh()
	}
}

func (a *app) killRule() query.KillRule {
	return query.KillRule{Oracle: a.oracle, Strict: a.derived != nil && a.derived.strict}
}

// killsShown reports whether the screen is a kill matrix, or was drilled from one.
func (s *matrixScreen) killsShown() bool {
	return s.app != nil && s.derives(s.name) && s.derived.kind != action.Patches
}

func statusSign(p *draw.Pen, status query.Status) (string, draw.Paint) {
	return string(status), map[query.Status]draw.Paint{
		query.Killed: p.Pass, query.TimedOut: p.Pass, query.Pending: p.Dim, query.Uncovered: p.Warn, query.Survived: p.Fail,
	}[status]
}

// fate is the second line of a column's heading in a kill matrix.
func (s *matrixScreen) fate(c column) (cell draw.Cell, ok bool) {
	if !s.killsShown() || s.m.ParentOf(c.systems[len(c.systems)-1]) != s.m.ParentOf(c.systems[0]) {
		return cell, false
	}
	if cell.Right = true; s.m.IsMutant(c.systems[0]) {
		cell.Text, cell.Paint = statusSign(s.pen, s.m.Mutant(s.killRule(), c.systems[0]).Status)
	} else {
		cell.Text, cell.Paint = verdictSign(s.pen, s.m.ScoreOf(s.m.Oracle(s.oracle), c.systems).Verdict)
		cell.Text += " original"
	}
	return cell, true
}

// killCell marks a mutant's output with † where it kills, and with Δ where it differs from the parent's and does not.
func (s *matrixScreen) killCell(row, system int) draw.Cell {
	o := s.m.Output(row, system)
	cell := outputCell(s.pen, s.m, s.m.Oracle(s.oracle), row, system, -1)
	if !s.m.IsMutant(system) || !o.Observed() {
		return cell
	}
	switch text := strings.TrimPrefix(cell.Text, "≠ "); {
	case s.m.Kills(s.killRule(), row, system):
		cell.Text, cell.Paint = "† "+text, s.pen.Accent+s.pen.Bold
	case !s.m.Same(row, system, s.m.ParentOf(system)):
		cell.Text, cell.Paint = "Δ "+text, s.pen.Warn
	default:
		cell.Paint = s.pen.Dim
	}
	return cell
}

// run is the app's, except that the mutants or patches on screen run too.
func (s *matrixScreen) run(abstraction string, repetitions int, only action.Added, outcome func() string) {
	switch {
	case s.derives(s.name) && only.Systems != nil:
		s.keep(s.derived.depth) // a new system is in the default view
	case s.derives(s.name) && s.derived.kind == action.Mutants && repetitions <= s.m.Repetitions:
		s.rerunMutants(action.MutantsRequest{Scope: s.scope(s.m), Strict: s.derived.strict}, []string{abstraction}, only)
		return
	case s.derives(s.name) && s.derived.kind == action.Patches:
		s.app.run(abstraction, repetitions, only, nil)
		j := s.newJob(abstraction, repetitions, only, outcome)
		j.request.Derived = cube.Patch
		s.enqueue(j)
		return
	}
	s.app.run(abstraction, repetitions, only, outcome)
}

// killStatus is the status line of a kill matrix.
func (s *matrixScreen) killStatus() string {
	about := "† kills · Δ differs, yet does not kill"
	if _, c := s.at(); c.systems != nil && s.m.IsMutant(c.systems[0]) {
		x := s.m.Mutant(s.killRule(), c.systems[0])
		about = fmt.Sprintf("%s, by %s · † kills", x.Status, show.Count(len(x.Killers()), "test"))
		if !x.Status.Detected() {
			about = fmt.Sprintf("%s, reached by %s · † kills", x.Status, show.Count(len(x.Sparers()), "test"))
		}
		if x.Reported() && x.Tag(cube.CellsTag) != cube.AllCells {
			about = string(x.Status) + " · † kills · … is not in the report"
		}
	}
	return about
}
