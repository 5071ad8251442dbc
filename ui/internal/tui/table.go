package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/render"
	"srmlab/ui/internal/show"
)

// gridded is embedded by a screen that starts with a grid.
type gridded struct {
	grid   draw.Grid
	finder finder
}

func (g *gridded) mainGrid() *draw.Grid { return &g.grid }

// gridPlace says where the cursor is, and what is out of view.
func gridPlace(g *draw.Grid) (place string) {
	if g.Rows == 0 {
		return ""
	}
	if g.Before > 0 {
		place = fmt.Sprintf("◂ %d  ", g.Before)
	}
	if g.After > 0 {
		place += fmt.Sprintf("%d more ▸  ", g.After)
	}
	return place + fmt.Sprintf("line %d/%d", g.Row+1, g.Rows)
}

// tableQuery makes a table off the screen's goroutine.
type tableQuery func(context.Context) (action.Table, error)

// tabular is a screen whose content can be exported.
type tabular interface{ content() tableQuery }

// reproducible is a screen that a command prints too.
type reproducible interface {
	command() (name string, flags action.Flags)
}

// tableScreen shows any action's table in a grid.
type tableScreen struct {
	*app
	gridded
	loading
	title string
	// request describes what to show now, by the command that prints it, and returns the query for it.
	request func() (name string, flags action.Flags, query tableQuery)
	// empty is the advice for a table without rows, with its keys in braces.
	empty string
	// open, if set, is what Enter does with a row. Otherwise it shows the cell whole.
	open func(row []any)
	// keys come before the screen's own.
	keys []binding
	// rowKeys follow them, and need a row.
	rowKeys []binding
	// roomy lets columns be wide even where there are many.
	roomy bool

	table action.Table
	// sorted is the column that orders the rows, from 1, and negative for the largest first.
	sorted int
}

func (s *tableScreen) crumb() string { return s.title }

func (s *tableScreen) command() (string, action.Flags) {
	name, flags, _ := s.request()
	return name, flags
}

func (s *tableScreen) content() tableQuery {
	t := s.table
	return func(context.Context) (action.Table, error) { return t, nil }
}

func (s *tableScreen) follow() {
	name, flags, query := s.request()
	sorted := s.sorted
	s.load(&s.loading, fmt.Sprintf("%s %q", name, flags), func(ctx context.Context) (reply, error) {
		t, err := query(ctx)
		t.Rows = sortedRows(t.Rows, sorted)
		return func() {
			s.table = t
			s.refresh()
		}, err
	})
}

// row returns the row under the cursor, or nil.
func (s *tableScreen) row() []any {
	if len(s.table.Rows) == 0 {
		return nil
	}
	return s.table.Rows[s.grid.Row]
}

// onRow returns what one of rowKeys does.
func (s *tableScreen) onRow(do func(row []any)) func() { return func() { do(s.row()) } }

// field returns what a row has in a column, or nil if there is no such column.
func (s *tableScreen) field(row []any, column string) any {
	if x := slices.Index(s.table.Columns, column); x >= 0 {
		return row[x]
	}
	return nil
}

// text is field for a column of text.
func (s *tableScreen) text(row []any, column string) string {
	text, _ := s.field(row, column).(string)
	return text
}

func (s *tableScreen) refresh() bool {
	t := s.table
	s.grid.Show(draw.Table{
		Rows: len(t.Rows), Columns: len(t.Columns), Frozen: 1, HeaderLines: 1,
		Header: func(x, _ int) draw.Cell {
			cell := draw.Cell{Text: show.Start(t.Columns[x], cellText) + map[int]string{x + 1: " ▴", -x - 1: " ▾"}[s.sorted]}
			if len(t.Rows) > 0 {
				_, cell.Right = render.Numeric(t.Rows[0][x])
			}
			return cell
		},
		At: func(y, x int) draw.Cell {
			_, numeric := render.Numeric(t.Rows[y][x])
			return draw.Cell{Text: show.Start(render.Text(t.Rows[y][x]), cellText), Right: numeric}
		},
		MaxWidth: func(_, width int) int {
			if s.roomy {
				return width * 2 / 5
			}
			return max(16, min(width*2/5, width*2/max(1, len(t.Columns))))
		},
	})
	return true
}

// view has a caption that is too long for the status line above the rows.
func (s *tableScreen) view(width, height int) []string {
	caption := s.longCaption(width)
	caption = caption[:min(len(caption), height/4)]
	return append(caption, s.rowsView(width, height-len(caption))...)
}

// longCaption returns the lines of a caption that would crowd the status line.
func (s *tableScreen) longCaption(width int) []string {
	if lines := s.pen.Paragraph(show.Start(s.table.Caption, width), s.pen.Dim, width); len(lines) > 1 || s.pen.StringWidth(s.table.Caption)+len("◂ 10  10 more ▸  line 10/10") > width {
		return lines
	}
	return nil
}

func (s *tableScreen) rowsView(width, height int) []string {
	switch {
	case len(s.table.Rows) > 0 || s.busy():
		return s.grid.View(s.pen, width, height)
	case s.err != nil:
		return s.pen.Fill(s.failed(s.err, width), width, height)
	}
	return s.pen.Fill(append(s.grid.View(s.pen, width, 1), s.advise(cmp.Or(s.empty, "There is no row. {esc} goes back."), width)...), width, height)
}

func (s *tableScreen) status() (about, place string) {
	if about = show.Count(len(s.table.Rows), "row"); s.table.Caption != "" && s.longCaption(s.width) == nil {
		about = show.Text(s.table.Caption)
	}
	return about, gridPlace(&s.grid)
}

func (s *tableScreen) bindings() []binding {
	rowless := either(len(s.table.Rows) == 0, "there is no row here", "")
	return slices.Concat(s.unless(rowless, binding{"enter", "open", "open the row, or show the cell whole", s.enter}), s.keys,
		s.unless(rowless, slices.Clone(s.rowKeys)...), s.unless(rowless, binding{"s", "sort", "sort by this column; again for the other way", s.sort}), s.finder.bindings(s.app, &s.grid), movement(&s.grid))
}

func (s *tableScreen) enter() {
	if s.open != nil {
		s.open(s.row())
	} else {
		s.showWhole(s.row())
	}
}

// showWhole opens the cursor's cell of a row as a text.
func (s *tableScreen) showWhole(row []any) {
	text := render.Text(row[s.grid.Column])
	s.push(&textScreen{app: s.app, title: s.table.Columns[s.grid.Column], whole: wholeValue(row[s.grid.Column]), render: func(p *draw.Pen, width int) []string {
		lines := p.Wrapped(text, width-2, wholeText)
		for i := range lines {
			lines[i] = " " + lines[i]
		}
		return lines
	}})
}

func (s *tableScreen) sort() {
	if s.sorted != s.grid.Column+1 {
		s.sorted = s.grid.Column + 1
	} else {
		s.sorted = -s.sorted
	}
	t, sorted, wanted := s.table, s.sorted, s.wanted
	s.await(true, func(context.Context) reply {
		t.Rows = sortedRows(t.Rows, sorted)
		return func() {
			if s.sorted == sorted && s.wanted == wanted {
				s.table = t
				s.refresh()
			}
		}
	})
}

// sortedRows orders a copy of rows by a column, numbers before text.
func sortedRows(rows [][]any, by int) [][]any {
	x := max(by, -by) - 1
	if by == 0 || len(rows) == 0 || x >= len(rows[0]) {
		return rows
	}
	return slices.SortedStableFunc(slices.Values(rows), func(a, b []any) int {
		m, okA := render.Numeric(a[x])
		n, okB := render.Numeric(b[x])
		switch {
		case okA && okB:
			return by * cmp.Compare(m, n)
		case okA:
			return -1
		case okB:
			return 1
		}
		return by * cmp.Compare(render.Text(a[x]), render.Text(b[x]))
	})
}
