package tui

import (
	"fmt"
	"strconv"
	"strings"

	"srmlab/cube"
	"srmlab/cube/lazy"
	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/render"
	"srmlab/ui/internal/show"
)

func (s *foundScreen) table() draw.Table {
	type column struct {
		name  string
		right bool
		at    func(y int, c action.Candidate) draw.Cell
	}
	columns := []column{
		{"#", true, func(y int, _ action.Candidate) draw.Cell {
			return draw.Cell{Text: strconv.Itoa(y + 1), Paint: s.pen.Dim}
		}},
		{either(s.allAdapters, "adapter", "class"), false, func(_ int, c action.Candidate) draw.Cell {
			return draw.Cell{Text: s.endOf(either(s.allAdapters, c.Name, c.Class()), s.width*2/5)}
		}},
		{"verdict", false, func(_ int, c action.Candidate) (cell draw.Cell) {
			if s.confirms(c) {
				return draw.Cell{Text: "confirming", Paint: s.pen.Dim}
			}
			if cell.Text, cell.Paint = scoreText(s.pen, c.Score); c.Verdict == query.Pass && !c.Strict {
				cell.Text += " relaxed"
			}
			return cell
		}},
	}
	if s.found.HasReference() {
		columns = append(columns, column{"alike", true, func(_ int, c action.Candidate) draw.Cell {
			return draw.Cell{Text: fmt.Sprint(c.Alike, "/", len(s.found.Rows))}
		}})
	}
	for i, criterion := range s.found.By.All() {
		// The verdict says how much passes. Where room is short, so does the mapping how well it fits.
		fit := criterion.Quality == query.Retrieved || criterion.Quality == query.Distance
		if criterion.Quality == query.Passed || fit && s.width < wideScreen && len(s.found.By.All()) > 3 {
			continue
		}
		columns = append(columns, column{string(criterion.Quality), true, func(_ int, c action.Candidate) draw.Cell {
			return draw.Cell{Text: render.Text(c.Qualities[i])}
		}})
	}
	if s.width >= wideScreen {
		columns = append(columns, column{"artifact", false, func(_ int, c action.Candidate) draw.Cell {
			return draw.Cell{Text: show.Start(c.Tags[cube.ArtifactTag], cellText), Paint: s.pen.Dim}
		}})
	}
	columns = append(columns, column{"mapping", false, func(_ int, c action.Candidate) draw.Cell {
		return draw.Cell{Text: show.Start(action.ShortMapping(c.System), 4*cellText)}
	}})
	all, widths := s.candidates(), make([]int, len(columns))
	for x, col := range columns[:len(columns)-1] {
		widths[x] = len(col.name)
		for y, c := range all {
			widths[x] = min(max(widths[x], s.pen.StringWidth(col.at(y, c).Text)), s.width*2/5)
		}
		widths[len(columns)-1] -= widths[x] + 3
	}
	widths[len(columns)-1] = max(8, widths[len(columns)-1]+s.width-3)
	return draw.Table{
		Rows: len(all), Columns: len(columns), Frozen: len(columns), HeaderLines: 1, WholeRows: true,
		Header: func(x, _ int) draw.Cell { return draw.Cell{Text: columns[x].name, Right: columns[x].right} },
		At: func(y, x int) draw.Cell {
			cell := columns[x].at(y, all[y])
			cell.Right = columns[x].right
			return cell
		},
		MaxWidth: func(x, _ int) int { return widths[x] },
	}
}

// endOf shortens a qualified name from its start.
func (a *app) endOf(name string, width int) string {
	name = show.Start(name, 4*cellText)
	if over := a.pen.StringWidth(name) - width; over > 0 {
		return "…" + a.pen.TruncateLeft(name, over+1, "")
	}
	return name
}

func (s *foundScreen) view(width, height int) []string {
	if s.laidOut != width {
		s.laidOut = width
		s.grid.Show(s.table())
	}
	lines := s.funnelLines(width, height)
	if s.found.Matrix == nil && s.searchOf(s.name) == nil && !s.busy() {
		return s.advise("No search has added anything here. {ctrl+f} begins one.", width)
	}
	// The cause gives way, so that the keys are always there.
	if cause, keys := s.advice(); keys != "" {
		if cause != "" {
			said := s.pen.Paragraph(show.Start(cause, width), s.pen.Warn, width)
			if last := max(1, min(3, height/7)) - 1; len(said) > last+1 {
				said[last] = s.pen.Cut(said[last]+said[last+1], width-1)
				said = said[:last+1]
			}
			lines = append(lines, said...)
		}
		lines = append(lines, s.pen.Paragraph(s.withKeys(keys), "", width)...)
	}
	c, ok := s.candidate()
	if height -= len(lines); !ok || s.grid.Rows == 0 {
		if s.searchOf(s.name) != nil {
			return append(lines, "", " "+s.pen.Dim.On("Candidates appear here as they are screened, the best retrieved first."))
		}
		return lines
	}
	if height < 12 || s.below == nil {
		return append(lines, s.grid.View(s.pen, width, height)...)
	}
	details := s.details(c, width)
	below := min(height*3/5, 1+len(details)+s.below.grid.HeaderLines+s.below.grid.Rows)
	list := height - below
	if s.grid.Rows+2 < list {
		list, below = s.grid.Rows+2, height-s.grid.Rows-2
	}
	s.below.jump(s.placeOf(c))
	s.below.grid.Blurred = true
	title := c.Name
	if n := s.found.ClusterOf(c.Index); n > 0 {
		title = fmt.Sprintf("C%d · %s", n, title)
	}
	if artifact := c.Tags[cube.ArtifactTag]; artifact != "" {
		title += " · " + artifact
	}
	pane := draw.Pane{Title: show.Text(title), Width: width, Lines: append(details, s.below.grid.View(s.pen, width, below-1-len(details))...)}
	return append(append(lines, s.grid.View(s.pen, width, list)...), s.pen.Panes(below, pane)...)
}

// details is a candidate's mapping, always on as many lines, so that the matrix keeps still.
func (s *foundScreen) details(c action.Candidate, width int) []string {
	first, rest, _ := strings.Cut(s.pen.Wrap(show.Start(c.Tags[cube.MappingTag], 3*width), width-2, ""), "\n")
	return []string{" " + s.pen.Accent.On(first), " " + s.pen.Accent.On(s.pen.Cut(strings.ReplaceAll(rest, "\n", " "), width-2))}
}

func (s *foundScreen) status() (about, place string) {
	c, ok := s.candidate()
	if !ok {
		return "", ""
	}
	if place = fmt.Sprintf("%d/%d", s.grid.Row+1, s.grid.Rows); !c.IsMatch() {
		return s.pen.Warn.On(show.Text(s.found.Miss(c))), place
	}
	f := s.found.Funnel()
	parts := []string{fmt.Sprintf("%.1f s", f.Elapsed.Seconds())}
	if precision, recall := s.found.Gains(); precision > 0 {
		if parts = append(parts, fmt.Sprintf("precision ×%.1f", precision)); s.found.IsRelaxed {
			parts = append(parts, fmt.Sprintf("recall ×%.1f", recall))
		}
	}
	if s.found.Last != nil && s.found.Last.Unfinished && f.Screened < f.Adaptable.Classes {
		parts = append(parts, s.pen.Warn.On(fmt.Sprintf("stopped after %d of %d classes", f.Screened, f.Adaptable.Classes)))
	}
	if !s.session.IsGuest() {
		parts = append(parts, s.keyFor("ctrl+e")+" exports adapters")
	}
	return strings.Join(parts, " · "), place
}

// adapterNotes stand above an adapter's source.
func adapterNotes(p *draw.Pen, system cube.System, width int) []string {
	if system.Origin != cube.Found {
		return nil
	}
	return p.Paragraph(show.Start(action.ShortMapping(system), 3*width), p.Accent, width)
}

// operationName is the part of a short mapping that a column's neighbours share.
var operationName = lazy.Regexp(`[\pL\pM\pN_$]+→`)

// calledBy is an adapter's mapping, as short as a heading needs.
func calledBy(system cube.System) string {
	return operationName().ReplaceAllString(action.ShortMapping(system), "")
}
