package tui

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/render"
)

// wholeValue spells a value of a table with no rounding, and an exception with its message.
func wholeValue(v any) string {
	switch v := v.(type) {
	case *value.Output:
		if v != nil {
			return v.String()
		}
	case value.Output:
		return v.String()
	case action.Number:
		return wholeValue(v.Value)
	case float64:
		if size := max(v, -v); size == 0 || size >= 1e-6 && size < 1e21 {
			return strconv.FormatFloat(v, 'f', -1, 64)
		}
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
	return render.Text(v)
}

func wholeTexts(row []any) []string {
	texts := make([]string, len(row))
	for i, v := range row {
		texts[i] = wholeValue(v)
	}
	return texts
}

func plainLines(lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(strings.TrimRight(ansi.Strip(line), " ") + "\n")
	}
	return strings.TrimRight(text.String(), "\n")
}

// shownClippings serve a screen that has none of its own, from what it draws.
func (a *app) shownClippings() []clipping {
	s, ok := a.top().(interface{ mainGrid() *draw.Grid })
	if !ok || s.mainGrid().Rows == 0 {
		return []clipping{clip("y", "the screen as shown", plainLines(a.top().view(a.width, a.bodyHeight())))}
	}
	g := s.mainGrid()
	row := make([]string, g.Columns)
	for x := range row {
		row[x] = strings.TrimSpace(ansi.Strip(g.At(g.Row, x).Text))
	}
	all := rowClipping(func() []string { return row })
	if g.WholeRows {
		return []clipping{all}
	}
	return []clipping{clip("y", "the cell as shown", row[g.Column]), all}
}

func (s *textScreen) clippings() []clipping {
	if s.whole != "" {
		return []clipping{clip("y", "the whole text", s.whole)}
	}
	lines := s.lines
	return []clipping{{"y", "the whole text, as it is laid out", func(context.Context) (string, error) { return plainLines(lines), nil }}}
}

func (s *tableScreen) clippings() []clipping {
	return tableClippings(s.table, s.grid.Row, s.grid.Column)
}

func (s *overview) clippings() []clipping {
	if len(s.rows) == 0 {
		return nil
	}
	name, content := s.rows[s.grid.Row].Name, s.content()
	return []clipping{clip("y", "the name", name), {"r", "the row", func(ctx context.Context) (string, error) {
		t, err := content(ctx)
		if at := slices.IndexFunc(t.Rows, func(row []any) bool { return row[0] == name }); at >= 0 {
			return tabbed(wholeTexts(t.Rows[at]))
		}
		return "", err
	}}, clip("i", "the interface", interfaceText(s.rows[s.grid.Row].Matrix))}
}

func (s *pivotScreen) clippings() []clipping {
	f, y, x := s.folded, s.grid.Row, s.grid.Column-s.grid.Labels
	if len(f.Rows) == 0 {
		return nil
	}
	row := func() []any { return f.Grid().Rows[y] }
	return []clipping{
		{"y", "the value", func(context.Context) (string, error) { return wholeValue(row()[len(f.Request.Rows)+x]), nil }},
		rowClipping(func() []string { return wholeTexts(row()) }),
	}
}

func (s *matrixScreen) clippings() (all []clipping) {
	m, columns := s.m, s.columns
	row, c := s.at()
	if row >= 0 && len(columns) > 0 {
		text := func(c column) string {
			if c.oracle != nil {
				return wholeValue(c.oracle.Expected[row])
			}
			return m.Output(row, c.systems[0]).String()
		}
		all = []clipping{clip("y", "the value", text(c)), rowClipping(func() []string {
			fields := []string{m.Rows[row].Call}
			for _, c := range columns {
				fields = append(fields, text(c))
			}
			return fields
		}), clip("c", "the call", m.Rows[row].Call)}
	}
	if c.systems != nil {
		all = append(all, s.systemClippings(m, c.systems[0])...)
	}
	return focusedFirst(all, s.panes.focus == 1 && !s.comparesSources())
}

// focusedFirst puts the source first while its pane has the keys.
func focusedFirst(all []clipping, onSource bool) []clipping {
	if at := slices.IndexFunc(all, func(c clipping) bool { return c.key == "s" }); at > 0 && onSource {
		return slices.Concat(all[at:at+1], all[:at], all[at+1:])
	}
	return all
}

func (a *app) systemClippings(m *query.Matrix, system int) []clipping {
	name := clip("n", "the system's name", m.Systems[system].Name)
	if m.Systems[system].Language == "" {
		return []clipping{name}
	}
	return []clipping{{"s", "the source of " + m.Systems[system].Label, func(ctx context.Context) (string, error) {
		actuation, err := a.session.Actuation(ctx, m, -1, system)
		return actuation.Source, err
	}}, name}
}

func (s *sheetScreen) clippings() []clipping {
	c, y := s.cell(), s.grid.Row
	if c == nil || len(c.Sheet) == 0 {
		return nil
	}
	line := func(y int) []string {
		fields := []string{c.Results[y].String(), c.Sheet[y].Operation, c.Sheet[y].Target.Text}
		for _, argument := range c.Sheet[y].Arguments {
			fields = append(fields, argument.Text)
		}
		return fields
	}
	text := ""
	first, _ := c.m.RowsOf(c.test)
	if x := s.grid.Column - 2; x >= 0 && x < len(line(y)) {
		text = line(y)[x]
	} else if oracle := c.m.Oracle(s.oracle); x < 0 && oracle != nil {
		text = wholeValue(oracle.Expected[first+y])
	}
	return focusedFirst(append([]clipping{
		clip("y", "the value", text), rowClipping(func() []string { return line(y) }), clip("c", "the call", c.m.Rows[first+y].Call),
		{"a", "the actuation sheet", func(context.Context) (string, error) {
			rows := make([][]string, len(c.Sheet))
			for y := range rows {
				rows[y] = line(y)
			}
			return tabbed(rows...)
		}},
	}, s.systemClippings(c.m, c.system)...), s.panes.focus == 1)
}

func (s *reviewScreen) clippings() []clipping {
	q := s.question
	if q == nil || s.grid.Row >= len(q.Answers) {
		return nil
	}
	answer := q.Answers[s.grid.Row]
	return append([]clipping{clip("y", "the answer", answer.String()), clip("c", "the call", q.Matrix.Rows[q.Row].Call)},
		s.systemClippings(q.Matrix, answer.System)...)
}
