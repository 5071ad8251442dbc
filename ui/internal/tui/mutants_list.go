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

// mutantList has a row a mutant, the survivors first, above the diff of the cursor's.
type mutantList struct {
	*app
	gridded
	loading
	title string
	req   action.MutantsRequest
	// cursor is the system that the matrix's cursor was on.
	cursor *cube.System
	filter string

	kills action.Kills
	rows  []query.Mutant
	// spread is set where a mutant's label needs its abstraction beside it.
	spread bool
	panes  panes
}

func newMutantList(a *app, title string, req action.MutantsRequest, cursor *cube.System) *mutantList {
	return &mutantList{app: a, title: title, req: req, cursor: cursor}
}

func (s *mutantList) crumb() string {
	if s.req.Strict {
		return s.title + " (expected only)"
	}
	return s.title
}

// request is the list's, as the workbench judges now.
func (s *mutantList) request() action.MutantsRequest {
	req := s.req
	req.Oracle, req.Equality = s.oracle, s.equality
	return req
}

func (s *mutantList) command() (string, action.Flags) { return "mutants", s.request().Flags() }

func (s *mutantList) content() tableQuery {
	rows := s.rows
	return func(context.Context) (action.Table, error) { return action.MutantTable(rows, false), nil }
}

func (s *mutantList) clippings() []clipping {
	return append(s.patchClipping(), s.shownClippings()...)
}

func (s *mutantList) patchClipping() []clipping {
	if x, ok := s.at(); ok && x.In.Systems[x.System].Language != "" {
		return []clipping{{"p", "the mutant's diff", func(ctx context.Context) (string, error) {
			patches, err := s.session.MutantPatches(ctx, []query.Mutant{x})
			return strings.Join(patches, ""), err
		}}}
	}
	return nil
}

func (s *mutantList) at() (query.Mutant, bool) {
	if len(s.rows) == 0 {
		return query.Mutant{}, false
	}
	return s.rows[s.grid.Row], true
}

func (s *mutantList) follow() {
	req, filter := s.request(), s.filter
	s.load(&s.loading, fmt.Sprintf("%q %q", req.Flags(), filter), func(ctx context.Context) (reply, error) {
		k, err := s.session.Kills(ctx, req)
		rows, matches := k.Listed(), action.Matcher(filter)
		spread := slices.ContainsFunc(rows, func(x query.Mutant) bool { return x.In.ID != rows[0].In.ID && !x.Reported() })
		if filter != "" {
			rows = slices.DeleteFunc(rows, func(x query.Mutant) bool {
				return !slices.ContainsFunc([]string{string(x.Status), x.In.Name, x.In.Systems[x.System].Label, x.Tag(cube.OperatorTag), x.Tag(cube.ChangeTag)}, matches)
			})
		}
		places := make(map[cube.ID]int, len(rows))
		for i, x := range rows {
			places[x.In.Systems[x.System].ID] = i
		}
		return func() {
			s.grid.Row = s.placeIn(rows, places)
			s.kills, s.rows, s.spread = k, rows, spread
			s.refresh()
		}, err
	})
	if x, ok := s.at(); ok {
		if s.panes.descent.key.system != x.In.Systems[x.System].ID {
			s.panes.scrolls[0] = draw.Scroll{}
		}
		s.panes.descent.follow(s.app, x.In, x.System, s.width)
	}
}

// placeIn keeps the cursor on its mutant or, if that has just been killed, takes it to the next that lives.
func (s *mutantList) placeIn(rows []query.Mutant, places map[cube.ID]int) int {
	for _, x := range s.rows[min(s.grid.Row, len(s.rows)):] {
		if x.Status.Detected() && !s.rows[s.grid.Row].Status.Detected() {
			break
		}
		if at, listed := places[x.In.Systems[x.System].ID]; listed && (x.Status.Detected() || !rows[at].Status.Detected()) {
			return at
		}
	}
	return 0
}

func (s *mutantList) refresh() bool {
	headers := []string{"status", "mutant", "operator", "change", "kills"}
	s.grid.Show(draw.Table{
		Rows: len(s.rows), Columns: len(headers), Frozen: len(headers), HeaderLines: 1, WholeRows: true, At: s.cell,
		Header: func(x, _ int) draw.Cell { return draw.Cell{Text: headers[x], Right: x == 4} },
		MaxWidth: func(x, width int) int {
			room := max(12, width-28)
			return []int{9, room * 7 / 20, room / 4, room - room*7/20 - room/4, 5}[x]
		},
	})
	return true
}

func (s *mutantList) cell(row, column int) (cell draw.Cell) {
	switch x := s.rows[row]; column {
	case 0:
		cell.Text, cell.Paint = statusSign(s.pen, x.Status)
	case 1:
		if cell.Text = x.In.Systems[x.System].Label; s.spread {
			cell.Text = x.In.Name + " " + cell.Text
		}
		cell.Text = middleCut(s.pen, cell.Text, s.grid.MaxWidth(1, s.width))
	case 2:
		cell.Text, cell.Paint = show.Start(x.Tag(cube.OperatorTag), cellText), s.pen.Dim
	case 3:
		cell.Text = show.Start(briefChange(x.Tag(cube.ChangeTag), s.grid.MaxWidth(3, s.width)), 2*cellText)
	default:
		if n := len(x.Killers()); n > 0 {
			cell.Text, cell.Right = fmt.Sprint(n, either(x.Tag(cube.CellsTag) == cube.FirstKill, "+", "")), true
		}
	}
	return cell
}

func (s *mutantList) view(width, height int) []string {
	x, ok := s.at()
	switch s.grid.Blurred = s.panes.focus > 0; {
	case !ok && s.busy():
		return nil
	case !ok && s.filter != "":
		return s.advise("No mutant matches the filter. {&} changes it.", width)
	case !ok:
		return s.advise("There is no mutant here. {+} makes some.", width)
	case height < paneHeight:
		return s.grid.View(s.pen, width, height)
	}
	below := max(min(height/2, 14), height-len(s.rows)-2)
	title := x.In.Systems[x.System].Label
	if s.req.Abstraction != x.In.Name {
		title += " · " + x.In.Name
	}
	lines := append([]string{" " + s.verdict(x, width)}, s.panes.descent.value...)
	return append(s.grid.View(s.pen, width, height-below), s.pen.Panes(below, s.panes.pane(s.pen, 0, title, lines, width, below))...)
}

// verdict says which tests kill a mutant, or else which ones fail to.
func (s *mutantList) verdict(x query.Mutant, width int) string {
	tests, text := x.Killers(), "killed by "
	switch {
	case tests != nil && x.Status == query.TimedOut:
		text = "times out on "
	case tests != nil:
	case x.Status == query.Uncovered:
		text = "no test reaches it"
	case x.Status == query.Pending && s.running != nil:
		text = "running…"
	case x.Status == query.Pending && x.Unfinished():
		text = "it has cells to run; " + s.keyFor("r") + " runs them"
	case x.Status == query.Survived && x.Sparers() != nil:
		tests = x.Sparers()
		text = "survives " + show.Count(len(tests), "test") + ": "
	case x.Status == query.Survived:
		text = "survives every test that reaches it"
	default:
		text = string(x.Status) + "; no test is named for it"
	}
	var names []string
	for _, test := range tests[:min(len(tests), width/8)] {
		names = append(names, x.TestLabel(test))
	}
	_, paint := statusSign(s.pen, x.Status)
	return paint.On(text) + s.pen.Cut(show.Start(strings.Join(names, ", "), width), max(1, width-2-len(text)))
}

func (s *mutantList) status() (about, place string) {
	score := s.kills.Whole
	atLeast := either(score[query.Pending] > 0, "≥", "")
	parts := []string{s.pen.Bold.On("score " + atLeast + action.Percent(score.Detected(), score.Total()))}
	for _, status := range query.Statuses() {
		if text, paint := statusSign(s.pen, status); score[status] > 0 {
			parts = append(parts, paint.On(fmt.Sprint(score[status], " ", text)))
		}
	}
	if s.kills.Unfinished != nil {
		parts = slices.Insert(parts, 1, s.pen.Warn.On(s.keyFor("r")+" runs the new tests"))
	}
	if s.filter != "" {
		parts = slices.Insert(parts, 0, s.pen.Accent.On("& "+show.Text(s.filter)))
	}
	return strings.Join(parts, " · "), fmt.Sprintf("%d/%d", min(s.grid.Row+1, len(s.rows)), len(s.rows))
}
