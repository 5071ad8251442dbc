package tui

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"srmlab/cube/sheet"
	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// overview lists the cube's abstractions.
type overview struct {
	*app
	gridded
	all, rows []query.Summary
	filter    string
	order     func(a, b query.Summary) int
	// missing counts the cells that a run would fill.
	missing int
	// notes are those of noted, the matrix last previewed.
	noted *query.Matrix
	notes query.Notebook
}

func newOverview(a *app) *overview { return &overview{app: a} }

func (s *overview) crumb() string { return "" }

func (s *overview) command() (string, action.Flags) { return "abstractions", s.wholeScope().Flags() }

func (s *overview) content() tableQuery {
	sc := s.wholeScope()
	return func(ctx context.Context) (action.Table, error) { return s.session.Abstractions(ctx, sc) }
}

func (s *overview) repetitions() (n int) {
	for _, m := range s.matrices {
		n = max(n, m.Repetitions)
	}
	return max(n, 1)
}

func (s *overview) refresh() bool {
	at := s.cursorName()
	s.missing = 0
	matrices := make([]*query.Matrix, len(s.matrices))
	for i, m := range s.matrices {
		matrices[i] = m.InRepetition(s.repetition)
		s.missing += matrices[i].Missing()
	}
	s.all = query.Overview(matrices, s.oracle)
	matches := action.Matcher(s.filter)
	s.rows = slices.DeleteFunc(slices.Clone(s.all), func(row query.Summary) bool { return !matches(row.Name) })
	if s.order != nil {
		slices.SortStableFunc(s.rows, s.order)
	}
	s.grid.Row = slices.IndexFunc(s.rows, func(row query.Summary) bool { return row.Name == at })
	headers := []string{"abstraction", "systems", "tests", "clusters", "disagree", "pass"}
	s.grid.Show(draw.Table{
		Rows: len(s.rows), Columns: len(headers), Frozen: len(headers), HeaderLines: 1, WholeRows: true, At: s.cell,
		Header: func(column, _ int) draw.Cell {
			return draw.Cell{Text: headers[column], Right: column > 0 && column < 5}
		},
		MaxWidth: func(column, width int) int {
			if column == 0 {
				return max(12, width-62)
			}
			return width
		},
	})
	return true
}

func (s *overview) cell(row, column int) draw.Cell {
	a := s.rows[row]
	switch column {
	case 0:
		if isNarrowed(a.Matrix) {
			return draw.Cell{Text: show.Start(a.Name, 80) + " (narrowed)"}
		}
		if a.Environment != a.Environments[0] {
			return draw.Cell{Text: show.Start(a.Name+" (in "+a.Environment+")", 80)}
		}
		return draw.Cell{Text: show.Start(a.Name, 80)}
	case 1:
		return draw.Cell{Text: strconv.Itoa(a.Population()), Right: true}
	case 4:
		if len(a.Clusters) == 0 {
			return draw.Cell{Text: "·", Paint: s.pen.Dim, Right: true}
		}
		return draw.Cell{Text: fmt.Sprintf("%.0f%%", 100*a.Disagreement), Right: true}
	case 5:
		if len(a.Clusters) == 0 {
			return draw.Cell{Text: "not run", Paint: s.pen.Dim}
		}
		return draw.Cell{Text: passBar(s.pen, a.Tally, 10) + fmt.Sprintf(" %5s", fmt.Sprint(a.Tally[query.Pass], "/", samples(a.Tally))), Own: true}
	}
	return draw.Cell{Text: strconv.Itoa([]int{len(a.Tests), len(a.Clusters)}[column-2]), Right: true}
}

func (s *overview) view(width, height int) []string {
	if len(s.all) == 0 {
		return s.advise("The cube is empty. {I} imports a study folder, completions or a LASSO export, and {ctrl+f} searches a corpus for code.", width)
	}
	if len(s.rows) == 0 {
		return s.advise("No abstraction matches the filter. {/} changes it.", width)
	}
	a := s.rows[s.grid.Row]
	below := min(max(height/3, height-len(s.rows)-2), len(a.Clusters)+3)
	if height < paneHeight {
		return s.grid.View(s.pen, width, height)
	}
	below = max(below, height/3)
	pane := draw.Pane{Title: show.Text(a.Name), Width: width, Lines: s.preview(a, width, below-1)}
	lines := s.grid.View(s.pen, width, height-below)
	if guide := s.advise(s.guide(), width); 1+len(s.rows)+len(guide) <= len(lines) {
		copy(lines[1+len(s.rows):], guide)
	}
	return append(lines, s.pen.Panes(below, pane)...)
}

// guide is for a newcomer, where a short list leaves room for it.
func (s *overview) guide() string {
	if s.missing > 0 {
		return "Some cells have not run. {r} runs them, and {enter} opens an abstraction's matrix."
	}
	return "{enter} opens a matrix, where systems that behave alike form a cluster.\n{I} imports your own files, {:} finds any command, and {?} lists the keys."
}

// preview lists an abstraction's interface and its clusters.
func (s *overview) preview(a query.Summary, width, height int) []string {
	lines := []string{" " + s.pen.Dim.On(show.Text(interfaceText(a.Matrix))), ""}
	if s.noted != a.Matrix {
		s.noted, s.notes = a.Matrix, a.Notebook()
	}
	clusters := a.Clusters
	if len(clusters) == 0 {
		return append(lines[:1], s.advise(either(a.Missing() > 0, "Nothing has run here. {r} runs what is missing.",
			"Nothing can run yet. {enter} opens the matrix, where {a} adds a test and {A} a system."), width)...)
	}
	if a.HasFound() {
		// The largest clusters of a search are its misses.
		matches, oracle := make(map[int]int, len(clusters)), a.Oracle(s.oracle)
		for _, c := range clusters {
			matches[c.Number] = a.Score(oracle, c.Systems[0]).Matches
		}
		clusters = slices.SortedStableFunc(slices.Values(clusters), func(x, y query.Cluster) int { return matches[y.Number] - matches[x.Number] })
	}
	for i, c := range clusters {
		if len(lines) == height-1 && i < len(a.Clusters)-1 {
			return append(lines, s.pen.Dim.On(fmt.Sprintf(" and %d more", len(a.Clusters)-i)))
		}
		var labels []string
		for _, system := range c.Systems[:min(len(c.Systems), width/4)] {
			labels = append(labels, a.Systems[system].Label)
		}
		tag := noteTag(s.notes.Clusters[c.Number])
		if tag != "" {
			tag += " · "
		}
		score, style := scoreText(s.pen, a.ScoreOf(a.Oracle(s.oracle), c.Systems))
		lines = append(lines, " "+s.pen.Bold.On(s.pen.Left(clusterName(c.Number, len(c.Systems)), 9))+style.On(s.pen.Left(score, 10))+
			s.pen.Accent.On(tag)+show.Start(strings.Join(labels, ", "), width))
	}
	return lines
}

func interfaceText(m *query.Matrix) string { return spellInterface(m.Interface()) }

func spellInterface(in sheet.Interface) string {
	if in.Name == "" {
		return "no interface is declared"
	}
	operations := make([]string, len(in.Operations))
	for i, op := range in.Operations {
		operations[i] = op.String()
	}
	return in.Name + " { " + strings.Join(operations, "  ") + " }"
}

func (s *overview) status() (about, place string) {
	total, clusters := map[query.Verdict]int{}, 0
	for _, row := range s.rows {
		clusters += len(row.Clusters)
		for verdict, n := range row.Tally {
			total[verdict] += n
		}
	}
	about = show.Count(len(s.all), "abstraction")
	if s.filter != "" {
		about = fmt.Sprintf("%d of %s match %s", len(s.rows), about, show.Text(s.filter))
	}
	if len(s.rows) == 0 {
		return about, ""
	}
	about = fmt.Sprintf("%s · %s · %s", about, show.Count(clusters, "cluster"), tallyText(s.pen, total))
	if s.missing > 0 {
		about += " · " + s.missingText(s.missing)
	}
	return about, fmt.Sprintf("%d/%d", s.grid.Row+1, len(s.rows))
}
