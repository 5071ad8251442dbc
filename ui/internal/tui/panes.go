package tui

import (
	"context"
	"fmt"

	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// panes are the two blocks beside or below a grid.
type panes struct {
	hidden bool
	// focus is 0 for the grid, and otherwise the number of a pane.
	focus   int
	scrolls [2]draw.Scroll
	cells   [2]cellReader

	comparison comparisonPanes
	descent    descent
	sought     *soughtLine
}

// target returns what the movement keys move.
func (p *panes) target(grid *draw.Grid) mover {
	if p.focus == 0 || p.hidden {
		return grid
	}
	return &p.scrolls[p.focus-1]
}

// paneHeight is the least height of a view that has room for panes below its grid.
const paneHeight = 14

const paneHelp = "go to the next pane, to scroll it"

func (p *panes) binding() binding {
	return binding{"tab", "pane", paneHelp, func() { p.focus = (p.focus + 1) % (len(p.scrolls) + 1) }}
}

// pane returns the nth pane with its lines scrolled.
func (p *panes) pane(pen *draw.Pen, n int, title string, lines []string, width, height int) draw.Pane {
	shown, position := p.scrolls[n].View(lines, height-1)
	title = pen.Cut(show.Start(title, width), width-4-pen.StringWidth(position)) + position
	return draw.Pane{Title: title, Width: width, Lines: shown, Focused: p.focus == n+1}
}

// cellReader reads the cell under a cursor, and keeps the last one until the next arrives.
type cellReader struct {
	wanted  cellKey
	reading bool
	*loadedCell
}

type cellKey struct {
	version, repetition, test, system int
	pen                               *draw.Pen
}

// loadedCell is an actuation with the matrix that it belongs to.
type loadedCell struct {
	action.Actuation
	cellKey
	m *query.Matrix
	// source is the highlighted source, or what stands for it.
	source []string
	// folded is the source as last folded, to foldedWidth.
	folded      []string
	foldedWidth int
	// starts has the line that starts on each row of folded, or 0.
	starts []int
	// reach is the system's stored coverage, and marks that of this test, if it has any.
	reach systemReach
	marks *lineMarks
}

func (c *loadedCell) listing(width int) []string {
	if c.foldedWidth != width {
		c.folded, c.starts = c.pen.Fold(c.source, width, c.m.Systems[c.system].Language != "")
		c.foldedWidth = width
	}
	return c.folded
}

func (r *cellReader) want(a *app, m *query.Matrix, test, system int, arrived func(sameSystem bool)) {
	r.wanted = cellKey{a.version, m.Repetition, test, system, a.pen}
	if r.reading || r.loadedCell != nil && r.cellKey == r.wanted {
		return
	}
	r.reading = true
	next, last, oracle := &loadedCell{cellKey: r.wanted, m: m}, r.loadedCell, a.oracle
	a.background(func(ctx context.Context) reply {
		var err error
		if next.Actuation, err = a.session.Actuation(ctx, m, test, system); err != nil {
			next.Actuation = action.Actuation{}
		} else {
			err = next.readReach(ctx, a.session, oracle, last)
		}
		same := last != nil && last.m.Systems[last.system].ID == m.Systems[system].ID
		if same = same && last.Source == next.Source; same && last.pen == next.pen && last.m.Environment == m.Environment {
			next.source = last.source
		} else {
			next.source = next.sourceLines()
		}
		return func() {
			if same && last.pen == next.pen && next.Source != "" {
				next.folded, next.starts, next.foldedWidth = last.folded, last.starts, last.foldedWidth
			}
			if r.reading, r.loadedCell = false, next; err != nil {
				a.fail("%v", err)
			}
			arrived(same)
		}
	})
}

func (c *loadedCell) sourceLines() []string {
	p, system := c.pen, c.m.Systems[c.system]
	if system.Language != "" {
		return p.Highlight(c.Source, system.Language)
	}
	lines := []string{p.Dim.On("No source. It called:")}
	for i, r := range c.Records {
		if r.Type == "op" {
			lines = append(lines, show.Start(r.Value, cellText))
			continue
		}
		if i == 0 || c.Records[i-1].Type == "op" {
			lines = append(lines, "", p.Dim.On("Measurements:"))
		}
		lines = append(lines, p.Dim.On(show.Text(r.Type))+" "+show.Start(r.Value, cellText))
	}
	if len(c.Records) == 0 || c.Records[0].Type != "op" {
		lines[0] = p.Dim.On("No source was exported.")
	}
	return append(lines, "", p.Dim.On(show.Text(system.Name)))
}

// sourceWidth is the usual width of the source's pane, or less where there is no source.
func (c *loadedCell) sourceWidth(total, usual int) int {
	if c.Source == "" {
		return total / 3
	}
	return usual
}

func (c *loadedCell) systemTitle() string {
	title := c.m.Systems[c.system].Label
	if n := c.m.ClusterOf(c.system); n > 0 {
		title = fmt.Sprintf("C%d · %s", n, title)
	}
	return title
}
