package tui

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/render"
	"srmlab/ui/internal/show"
)

// generatedReport lists the newly exposed systems or the abstractions, above the totals of a generation.
type generatedReport struct {
	*tableScreen
	done  action.Generated
	total action.Growth
	// pages are the tables that tab goes through.
	pages  []action.Table
	page   int
	totals preview[layout, []string]
}

// landing ends a row, in no column, and says where Enter leads.
type landing struct {
	abstraction string
	place
}

func (a *app) openGenerated(done action.Generated) {
	s := &generatedReport{tableScreen: &tableScreen{app: a, title: "generated"}, done: done, total: done.Total()}
	if s.isUndone() {
		a.tell("the tests of the last report have been removed; %s generates others", a.keyFor("S"))
		return
	}
	exposed, grown := done.Exposures(), done.Overview()
	if len(done.Grown) == 1 {
		exposed, grown = exposed.Without("abstraction"), grown.Without("abstraction")
	}
	rows := exposed.Rows
	for i, g := range done.Grown {
		for _, x := range g.Exposed {
			rows[0], rows = append(rows[0], landing{g.Abstraction, place{test: x.Test, number: x.Row, system: x.System.ID}}), rows[1:]
		}
		to := landing{abstraction: g.Abstraction}
		if g.Tests != nil {
			to.test = g.Tests[0]
		}
		grown.Rows[i] = append(grown.Rows[i], to)
	}
	warnings := action.Table{Title: "Warnings", Columns: []string{"warning"}}
	for _, text := range done.Warnings {
		warnings.Rows = append(warnings.Rows, []any{text})
	}
	s.pages = slices.DeleteFunc(slices.Concat(done.More, []action.Table{exposed, grown, warnings}), func(t action.Table) bool { return len(t.Rows) == 0 })
	s.request = func() (string, action.Flags, tableQuery) { return "generate", done.Request.Flags(), nil }
	s.open, s.keys, s.table = s.land, s.reportKeys(), s.pages[0]
	a.push(s)
}

func (s *generatedReport) reportKeys() []binding {
	next, review := "", ""
	if len(s.pages) > 1 {
		next = "next table"
	}
	if s.total.Review > 0 {
		review = "review"
	}
	return []binding{
		{"tab", next, "show the next table: exposed systems, figures, warnings", func() {
			if len(s.pages) == 1 {
				s.tell("there is no other table")
			}
			s.page = (s.page + 1) % len(s.pages)
			s.table, s.sorted, s.grid = s.pages[s.page], 0, draw.Grid{}
			s.refresh()
		}},
		{"W", review, reviewHelp, func() { s.review(s.done.Request.Scope) }},
		{"K", "pass@k", lossHelp, func() { s.showPassK(s.done.Estimated) }},
	}
}

// isUndone reports whether the tests that the report is about have all gone.
func (s *generatedReport) isUndone() bool {
	kept := map[cube.ID]bool{}
	for _, test := range s.total.Tests {
		kept[test] = true
	}
	return s.total.Tests != nil && !slices.ContainsFunc(s.matrices, func(m *query.Matrix) bool {
		return isNarrowed(m) || slices.ContainsFunc(m.Tests, func(t cube.Test) bool { return kept[t.ID] })
	})
}

func (s *generatedReport) refresh() bool { return !s.isUndone() && s.tableScreen.refresh() }

func (s *generatedReport) land(row []any) {
	if s.openExchange(s.table, row) {
		return
	}
	to, leads := row[len(row)-1].(landing)
	if !leads {
		s.showWhole(row)
		return
	}
	next := newMatrix(s.app, to.abstraction)
	next.folded = to.system == 0
	if s.push(next); to.system == 0 {
		next.startAt(to.test)
	} else {
		next.jump(to.place)
	}
}

func (s *generatedReport) content() tableQuery {
	t := s.table
	t.Rows = slices.Clone(t.Rows)
	for i, row := range t.Rows {
		t.Rows[i] = row[:len(t.Columns)]
	}
	return func(context.Context) (action.Table, error) { return t, nil }
}

func (s *generatedReport) follow() {
	key, review := layout{s.pen, s.width}, s.keyFor("W")
	s.totals.want(s.app, key, func() (lines []string) {
		add := func(paint draw.Paint, text string) {
			lines = append(lines, key.pen.Paragraph(show.Text(text), paint, key.width)...)
		}
		if s.total.Review > 0 {
			add(key.pen.Accent, fmt.Sprintf("systems disagree on %s that nothing settles: %s reviews them", show.Count(s.total.Review, "new row"), review))
		}
		for _, text := range s.done.Findings() {
			add("", text)
		}
		if n := len(s.done.Warnings); n > 0 {
			add(key.pen.Warn, fmt.Sprintf("! %s, in the last table: %s", show.Count(n, "warning"), show.Start(s.done.Warnings[0], key.width)))
		}
		for _, t := range s.done.Losses() {
			var text bytes.Buffer
			_ = render.Printer{Format: "table"}.Write(s.ctx, &text, action.Table{Columns: t.Columns, Rows: t.Rows}) // a buffer takes anything
			lines = append(lines, "")
			add(key.pen.Bold, t.Title)
			for line := range strings.Lines(text.String()) {
				lines = append(lines, " "+strings.TrimSuffix(line, "\n"))
			}
		}
		return lines
	})
}

func (s *generatedReport) view(width, height int) []string {
	s.grid.MaxWidth = func(x, width int) int {
		if name := s.table.Columns[x]; name == "shortest failing call" || name == "warning" {
			return max(width/3, width-2-16*(len(s.table.Columns)-1))
		}
		return max(16, width/6)
	}
	below := max(min(len(s.totals.value)+1, height*3/5), height-len(s.table.Rows)-2)
	lines := s.totals.value
	if len(lines) >= below && below > 2 {
		lines = append(slices.Clone(lines[:below-2]), s.pen.Dim.On(" … "+s.keyFor("K")+" shows all of pass@k"))
	}
	return append(s.tableScreen.view(width, height-below), s.pen.Panes(below, draw.Pane{Title: s.done.String(), Width: width, Lines: lines})...)
}

func (s *generatedReport) status() (about, place string) {
	if about = show.Text(s.table.Title); s.total.Tests != nil {
		about += " · " + generatedSign + " marks generated rows · " + s.keyFor("u") + " takes them back"
	}
	return about, gridPlace(&s.grid)
}

func (s *generatedReport) bindings() []binding {
	bindings := s.tableScreen.bindings()
	bindings[0].hint, bindings[0].help = "new rows", "open the failing cell, or the new rows"
	if slices.Contains(s.table.Columns, "exchange") {
		bindings[0].hint, bindings[0].help = "reply", "open the prompt and the reply"
	} else if slices.Contains(s.table.Columns, "got") {
		bindings[0].hint = "failing cell"
	} else if row := s.row(); len(row) == len(s.table.Columns) {
		bindings[0].hint = "open"
	}
	return bindings
}

const lossHelp = "show pass@k without generated tests and with them"

// generatedSign marks the rows of generated tests.
const generatedSign = "✦"
