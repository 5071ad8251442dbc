package tui

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/render"
)

// consoleRows bounds a result in the workbench.
const consoleRows = 100_000

func (a *app) sqlRequest(text string) action.SQLRequest {
	req := action.SQLRequest{Scope: a.wholeScope(), Query: text, Limit: consoleRows}
	if a.repetition > 1 {
		req.Repetition = a.repetition
	}
	return req
}

// submit runs the query while the console stays, so that an error meets its text.
func (c *console) submit() {
	c.cancelQuery()
	req := c.sqlRequest(strings.TrimSpace(c.area.Value()))
	if req.Query == "" {
		req.Query = c.area.Placeholder
		c.area.SetValue(req.Query)
	}
	c.remember(req.Query)
	ctx, cancel := context.WithCancel(c.ctx)
	c.stop, c.fault, c.notice = cancel, "", notice{}
	c.await(true, func(context.Context) reply {
		result, err := c.session.SQL(ctx, req)
		shown := forGrid(result)
		return func() {
			if ctx.Err() != nil {
				return
			}
			cancel()
			switch c.stop = nil; {
			case err != nil:
				c.fault = err.Error()
			case c.top() != c:
			case result.Plan:
				c.push(&textScreen{app: c.app, title: "plan", render: func(p *draw.Pen, width int) []string {
					return p.Wrapped(result.Text(), width, wholeText)
				}})
			default:
				c.push(c.newResult(req.Query, shown))
			}
		}
	})
}

func forGrid(result action.SQLResult) action.Table {
	if result.Caption != "" {
		result.Caption += "; Y copies the command for all"
	}
	return result.Replacing(nil, action.Null{})
}

// resultScreen shows a query's rows, and runs it again when the cube changes.
type resultScreen struct{ *tableScreen }

func (a *app) newResult(text string, first action.Table) resultScreen {
	s := resultScreen{&tableScreen{app: a, title: "result", table: first, empty: "The query gave no row. {esc} goes back to it."}}
	var used atomic.Bool
	s.request = func() (string, action.Flags, tableQuery) {
		req := a.sqlRequest(text)
		return "sql", req.Flags(), func(ctx context.Context) (action.Table, error) {
			if !used.Swap(true) {
				return first, nil
			}
			result, err := a.session.SQL(ctx, req)
			return forGrid(result), err
		}
	}
	s.open = s.openPlace
	s.rowKeys = []binding{{"v", "whole", "show the cell whole", s.onRow(s.showWhole)}}
	return s
}

// content is what the query gave, with NULL absent again.
func (s resultScreen) content() tableQuery {
	t := s.table
	return func(context.Context) (action.Table, error) { return t.Replacing(action.Null{}, nil), nil }
}

// openPlace opens the sheet, system or matrix that a row's columns name, or else shows the cell.
func (s resultScreen) openPlace(row []any) {
	field := func(name string) string {
		if at := slices.Index(s.table.Columns, name); at >= 0 && row[at] != (action.Null{}) {
			return render.Text(row[at])
		}
		return ""
	}
	name, system, test := field("abstraction"), cmp.Or(field("system"), field("label")), field("test")
	var homes []*query.Matrix
	for _, m := range s.matrices {
		if m.Name == name || name == "" && system+test != "" && (system == "" || systemID(m, system) != 0) && (test == "" || testID(m, test) != 0) {
			homes = append(homes, m)
		}
	}
	if len(homes) != 1 {
		if s.showWhole(row); len(homes) > 1 {
			s.tell("%d abstractions fit this row; select the column abstraction too, to open its place", len(homes))
		}
		return
	}
	m := homes[0]
	if environment := field("environment"); environment != m.Environment && slices.Contains(m.Environments, environment) {
		s.environments[m.Name] = environment
		s.change(nothing, func() {
			if s.matrix(m.Name).Environment == environment {
				s.openPlace(row)
			}
		})
		return
	}
	if repetition, _ := strconv.Atoi(field("repetition")); repetition >= 1 && repetition <= m.Repetitions && repetition != s.repetition {
		s.repetition = repetition
		s.app.refresh()
	}
	at, next := place{system: systemID(m, system), test: testID(m, test)}, newMatrix(s.app, m.Name)
	switch {
	case at.system != 0 && at.test != 0:
		at.number, _ = strconv.Atoi(field("row"))
		at.number = max(1, at.number)
		s.push(newSheet(s.app, m.Name, at))
		return
	case at.system != 0:
		next = newSystemMatrix(s.app, m.Name, m.Name+" · "+system, at.system)
	case at.test != 0:
		next.tests, next.title = func(t cube.Test) bool { return t.ID == at.test }, m.Name+" · "+test
	}
	s.push(next)
}

func systemID(m *query.Matrix, name string) cube.ID {
	at := slices.IndexFunc(m.Systems, func(s cube.System) bool { return s.Name == name })
	if at < 0 {
		at = slices.IndexFunc(m.Systems, func(s cube.System) bool { return s.Label == name })
	}
	if at < 0 {
		return 0
	}
	return m.Systems[at].ID
}

func testID(m *query.Matrix, name string) cube.ID {
	if at := slices.IndexFunc(m.Tests, func(t cube.Test) bool { return t.Name == name }); at >= 0 {
		return m.Tests[at].ID
	}
	return 0
}
