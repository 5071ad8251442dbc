package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// pushExchanges shows a table in which Enter opens a row's exchange.
func (a *app) pushExchanges(title, empty string, request func() (string, action.Flags, tableQuery)) *tableScreen {
	s := &tableScreen{app: a, title: title, empty: empty, request: request}
	s.open = func(row []any) {
		if !a.openExchange(s.table, row) {
			a.tell("this row is about no single exchange")
		}
	}
	a.push(s)
	return s
}

func (a *app) listExchanges(abstraction string) {
	sc := action.Scope{Abstraction: abstraction}
	a.pushExchanges("exchanges", "No model has been asked here. {esc} goes back, and then {@} asks one.", func() (string, action.Flags, tableQuery) {
		return "model exchanges", sc.Flags(), func(ctx context.Context) (action.Table, error) {
			t, err := a.session.Exchanges(ctx, sc)
			t.Caption = ""
			return t, err
		}
	})
}

func (a *app) openModelReport(abstraction string) {
	sc, pages, page := a.modelScope(abstraction), []string{"batch", "repeat", "reason"}, 0
	s := a.pushExchanges("models' tests", "There is nothing here. {esc} goes back, and then {@} asks a model for tests.", func() (string, action.Flags, tableQuery) {
		by := pages[page]
		return "model report", sc.Flags().With("--by", by), func(ctx context.Context) (action.Table, error) {
			r, err := a.session.ModelReport(ctx, sc)
			t := r.Brief(r.By(by))
			t.Caption = cmp.Or(t.Caption, t.Title)
			return t, err
		}
	})
	s.keys = []binding{
		{"tab", "next table", "show the next table: means, repeats, dropped tests", func() {
			page, s.sorted, s.grid, s.table = (page+1)%len(pages), 0, draw.Grid{}, action.Table{}
			s.title = "models' tests by " + pages[page]
			s.refresh()
		}},
		{"K", "pass@k", lossHelp, func() { a.showPassK(action.PassKRequest{Scope: sc, Before: action.NotGenerated}) }},
	}
}

// openExchange shows the prompt and the reply of a row, if its table has a column of exchanges.
func (a *app) openExchange(t action.Table, row []any) bool {
	at, from := slices.Index(t.Columns, "exchange"), a.top()
	if at < 0 {
		return false
	}
	a.await(true, func(ctx context.Context) reply {
		x, err := a.session.Transcript(ctx, row[at].(int))
		return func() {
			if !a.allowed(err) || a.top() != from {
				return
			}
			a.push(&textScreen{app: a, title: fmt.Sprint("exchange ", x.ID), whole: x.Reply, render: func(p *draw.Pen, width int) (lines []string) {
				for _, section := range x.Sections() {
					lines = append(lines, " "+p.Bold.On(p.Cut(show.Text(section[0]), width-2)))
					for _, line := range p.Wrapped(section[1], width-4, wholeText) {
						lines = append(lines, "   "+line)
					}
					lines = append(lines, "")
				}
				return lines
			}})
		}
	})
	return true
}
