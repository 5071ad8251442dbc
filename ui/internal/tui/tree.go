package tui

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// treeScreen shows an abstraction's clusters as a dendrogram.
type treeScreen struct {
	*app
	gridded
	loading
	name string
	// cluster is where the cursor starts, and marked a cluster to compare with, or 0.
	cluster, marked int

	tree  action.Dendrogram
	notes query.Notebook
}

func (s *treeScreen) crumb() string { return "tree" }

func (s *treeScreen) shown() *query.Matrix { return s.matrix(s.name) }

func (s *treeScreen) command() (string, action.Flags) { return "tree", s.scope(s.shown()).Flags() }

func (s *treeScreen) content() tableQuery {
	sc := s.scope(s.shown())
	return func(ctx context.Context) (action.Table, error) {
		t, err := s.session.Trees(ctx, sc)
		return t.Without("tree"), err
	}
}

func (s *treeScreen) follow() {
	sc := s.scope(s.shown())
	s.load(&s.loading, fmt.Sprintf("%q", sc.Flags()), func(ctx context.Context) (reply, error) {
		tree, err := s.session.Dendrogram(ctx, sc)
		if err != nil {
			return nil, err
		}
		notes := tree.Matrix.Notebook()
		return func() {
			if len(s.tree.Lines) > 0 {
				s.cluster, s.marked = s.line().Cluster, 0
			}
			s.tree, s.notes = tree, notes
			s.refresh()
			s.goTo(s.cluster)
		}, nil
	})
}

func (s *treeScreen) line() action.TreeLine { return s.tree.Lines[s.grid.Row] }

func (s *treeScreen) goTo(cluster int) {
	s.grid.Row = max(0, slices.IndexFunc(s.tree.Lines, func(l action.TreeLine) bool { return l.Cluster == cluster }))
}

func (s *treeScreen) refresh() bool {
	headers := []string{"cluster", "tree", "joins at", "verdict", "nearest", "equal", "label"}
	if len(s.notes.Clusters) == 0 {
		headers = headers[:6]
	}
	s.grid.Show(draw.Table{
		Rows: len(s.tree.Lines), Columns: len(headers), Frozen: len(headers), HeaderLines: 1, WholeRows: true, At: s.cell,
		Header:   func(x, _ int) draw.Cell { return draw.Cell{Text: headers[x], Right: x == 2 || x == 5} },
		MaxWidth: func(_, width int) int { return width },
	})
	return true
}

func (s *treeScreen) cell(y, x int) draw.Cell {
	m, line := s.tree.Matrix, s.tree.Lines[y]
	systems := m.Clusters[line.Cluster-1].Systems
	switch x {
	case 0:
		if line.Cluster == s.marked {
			return draw.Cell{Text: "●" + clusterName(line.Cluster, len(systems)), Paint: s.pen.Accent}
		}
		return draw.Cell{Text: clusterName(line.Cluster, len(systems))}
	case 1:
		return draw.Cell{Text: line.Drawing, Paint: s.pen.Accent}
	case 2:
		return draw.Cell{Text: line.JoinShare.Text, Right: true}
	case 3:
		if o := m.Oracle(s.oracle); o != nil {
			text, paint := scoreText(s.pen, m.ScoreOf(o, systems))
			return draw.Cell{Text: text, Paint: paint}
		}
	case 4:
		if line.Nearest > 0 {
			return draw.Cell{Text: "C" + strconv.Itoa(line.Nearest)}
		}
	case 5:
		return draw.Cell{Text: line.NearestShare.Text, Right: true}
	case 6:
		return draw.Cell{Text: show.Text(s.notes.Clusters[line.Cluster].Label())}
	}
	return draw.Cell{}
}

func (s *treeScreen) view(width, height int) []string {
	if s.err != nil {
		return s.failed(s.err, width)
	}
	if len(s.tree.Lines) == 0 && !s.busy() {
		return s.advise(noClusterAdvice, width)
	}
	about := " The further right two branches join, the more of their rows are equal."
	if s.tree.Warning != "" {
		about = " " + s.pen.Warn.On(s.tree.Warning)
	}
	return append(s.grid.View(s.pen, width, height-1), s.pen.Dim.On(about))
}

func (s *treeScreen) status() (about, place string) {
	if len(s.tree.Lines) == 0 {
		return "", ""
	}
	line := s.line()
	if line.Nearest == 0 {
		return "all systems behave alike", ""
	}
	return fmt.Sprintf("C%d differs from C%d, its nearest, on %d of %s", line.Cluster, line.Nearest, line.Differing, show.Count(s.tree.Rows, "row")),
		gridPlace(&s.grid)
}

func (s *treeScreen) bindings() []binding {
	onLine := func(run func(action.TreeLine)) func() {
		return func() { run(s.line()) }
	}
	return slices.Concat(s.unless(either(len(s.tree.Lines) == 0, "there is no cluster yet", ""), []binding{
		{"enter", "open", "open the cluster", onLine(func(line action.TreeLine) {
			s.openSystems(s.tree.Matrix, fmt.Sprint("C", line.Cluster), s.tree.Matrix.Clusters[line.Cluster-1].Systems)
		})},
		{"=", "why differ", "show why it and its nearest differ, or the marked cluster", onLine(s.compare)},
		{"space", "mark", "mark the cluster, for =", onLine(func(line action.TreeLine) {
			if s.marked == line.Cluster {
				line.Cluster = 0
			}
			s.marked = line.Cluster
		})},
		{"tab", "go to nearest", "go to its nearest cluster", onLine(func(line action.TreeLine) {
			if s.goTo(line.Nearest); line.Nearest == 0 {
				s.tell("there is no other cluster")
			}
		})},
	}...), s.finder.bindings(s.app, &s.grid), movement(&s.grid))
}

func (s *treeScreen) compare(line action.TreeLine) {
	m, other := s.tree.Matrix, line.Nearest
	if s.marked > 0 && s.marked != line.Cluster {
		other = s.marked
	}
	if other == 0 {
		s.tell("there is no other cluster")
		return
	}
	a, b := min(line.Cluster, other), max(line.Cluster, other)
	from := newMatrix(s.app, s.name)
	from.m, s.marked = m, 0
	from.drill(comparison, fmt.Sprintf("C%d vs C%d", a, b), column{systems: m.Clusters[a-1].Systems}, column{systems: m.Clusters[b-1].Systems})
}
