package tui

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// maxListed bounds the rows of a list of differences or of flaky cells on screen. An export has them all.
const maxListed = 20_000

// comparer returns, for a filter, the command's arguments for a comparison and the query that makes it.
type comparer func(action.DiffFilter) (action.Flags, func(context.Context) (action.Differences, error))

// diffList lists what differs between two columns or two runs, above the diff of the cursor's values.
type diffList struct {
	*tableScreen
	compare comparer
	found   action.Differences
	values  valuesPreview
}

func (a *app) openDifferences(title string, compare comparer) {
	s := &diffList{tableScreen: &tableScreen{app: a, title: title}, compare: compare}
	s.request = func() (string, action.Flags, tableQuery) {
		flags, _ := compare(action.DiffFilter{})
		return "diff", flags, nil
	}
	s.open = func([]any) { s.openDifference() }
	a.push(s)
}

func (s *diffList) content() tableQuery {
	_, find := s.compare(action.DiffFilter{})
	return func(ctx context.Context) (action.Table, error) {
		all, err := find(ctx)
		if err != nil {
			return action.Table{}, err
		}
		return all.Table(ctx)
	}
}

func (s *diffList) follow() {
	flags, find := s.compare(action.DiffFilter{Limit: maxListed})
	sorted := s.sorted
	s.load(&s.loading, strings.Join(flags, "\x00"), func(ctx context.Context) (reply, error) {
		all, err := find(ctx)
		t := briefTable(all)
		t.Rows = sortedRows(t.Rows, sorted)
		return func() {
			s.found, s.table, s.empty = all, t, "Nothing differs under this equality. {%} chooses another."
			if all.Compared == 0 {
				s.empty = "No call has an answer on both sides. {esc} goes back, and then {r} runs what is missing."
			}
			if s.refresh(); len(all.Warnings) > 0 {
				s.fail("%s", firstWarning(all.Warnings))
			}
		}, err
	})
	if d := s.difference(); d != nil && d.HasOutputs() {
		s.values.follow(s.app, s.found.Names, d.Outputs)
	}
}

// briefTable has the columns that a screen needs. Each row ends in its difference, which no column shows.
func briefTable(all action.Differences) action.Table {
	t := action.Table{Columns: []string{"abstraction", "system", "call", all.Names[0], all.Names[1]}, Caption: all.Caption()}
	if all.Unlisted > 0 {
		t.Caption += "; the first " + show.Count(len(all.List), "row") + " are shown"
	}
	skip := max(0, 2-len(all.Abstractions.Rows))
	for _, d := range all.List {
		what := d.Call
		if d.Subject != query.OfOutput {
			what = strings.TrimSpace("(" + string(d.Subject) + ") " + cmp.Or(d.Call, d.Test))
		}
		t.Rows = append(t.Rows, []any{d.Abstraction, d.Label, what, d.Side(0), d.Side(1), d}[skip:])
	}
	t.Columns = t.Columns[skip:]
	return t
}

func (s *diffList) difference() *action.Difference {
	if row := s.row(); row != nil {
		return row[len(row)-1].(*action.Difference)
	}
	return nil
}

func (s *diffList) clippings() []clipping {
	row := s.row()
	if row == nil {
		return nil
	}
	return tableClippings(action.Table{Columns: s.table.Columns, Rows: [][]any{row[:len(row)-1]}}, 0, s.grid.Column)
}

func (s *diffList) view(width, height int) []string {
	// Both sides stay in view.
	s.grid.MaxWidth = func(_, width int) int { return max(8, (width+1)/max(1, s.grid.Columns)-3) }
	d := s.difference()
	switch {
	case s.err != nil:
		return s.failed(s.err, width)
	case d == nil || height < 12:
		return s.tableScreen.view(width, height)
	}
	below := max(height/4, min(height/2, height-len(s.table.Rows)-1))
	lines := s.tableScreen.view(width, height-below)
	if d.HasOutputs() {
		return append(lines, s.values.view(s.pen, "enter", width, below)...)
	}
	return append(lines, s.pen.Panes(below, draw.Pane{Title: string(d.Subject), Width: width, Lines: explain(s.pen, s.found.Names, d, width, 2)})...)
}

// explain spells out a difference that is not one of values.
func explain(p *draw.Pen, names [2]string, d *action.Difference, width, limit int) (lines []string) {
	for side, text := range d.Texts {
		for _, line := range p.Wrapped(names[side]+": "+text, width-2, limit) {
			lines = append(lines, " "+line)
		}
	}
	return lines
}

func (s *diffList) bindings() []binding {
	bindings := s.tableScreen.bindings()
	bindings[0].help = "open the diff of the values, or of the sources"
	if len(s.found.Abstractions.Rows) < 2 {
		return bindings
	}
	return slices.Insert(bindings, 1, binding{"a", "by abstraction", "count the differences in each abstraction", s.summarize})
}

func (s *diffList) summarize() {
	s.push(&tableScreen{app: s.app, title: "by abstraction", request: func() (string, action.Flags, tableQuery) {
		flags, find := s.compare(action.DiffFilter{Limit: 1})
		return "diff", flags.If(true, "--summary"), func(ctx context.Context) (action.Table, error) {
			all, err := find(ctx)
			return all.Abstractions, err
		}
	}})
}

func (s *diffList) openDifference() {
	d := s.difference()
	flags, _ := s.compare(action.DiffFilter{Test: d.Test, Row: d.Row, System: d.System})
	if !slices.Contains(flags, "-a") {
		flags = flags.With("-a", d.Abstraction)
	}
	switch {
	case d.HasOutputs():
		s.openValues(s.found, d, flags)
	case d.Sources != nil:
		sources := *d.Sources
		s.awaitSources(flags, func(context.Context) (action.SourceDiff, error) { return action.NewSourceDiff(sources), nil })
	default:
		names := s.found.Names
		s.push(&textScreen{app: s.app, title: string(d.Subject), render: func(p *draw.Pen, width int) []string {
			return explain(p, names, d, width, wholeText)
		}})
	}
}

// awaitSources opens a diff of sources when it is made, unless the user has left by then.
func (a *app) awaitSources(flags action.Flags, find func(context.Context) (action.SourceDiff, error)) {
	from := a.top()
	a.await(true, func(ctx context.Context) reply {
		diff, err := find(ctx)
		return func() {
			if err != nil {
				a.fail("%v", err)
			} else if a.top() == from {
				a.openSources(diff, flags)
			}
		}
	})
}
