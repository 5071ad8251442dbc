package tui

import (
	"context"
	"slices"

	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// preview is made off the screen's goroutine, one at a time, and shows the last result until the next arrives.
type preview[K comparable, V any] struct {
	key     K
	value   V
	working bool
}

func (p *preview[K, V]) want(a *app, key K, work func() V) {
	if p.working || p.key == key {
		return
	}
	p.working = true
	a.background(func(context.Context) reply {
		made := work()
		return func() { p.key, p.value, p.working = key, made, false }
	})
}

// previewedChanges bounds the changes in a pane. The full screen has more.
const previewedChanges = 20

type valuesKey struct {
	names   [2]string
	outputs [2]value.Output
	rule    string
	layout
}

// valuesPreview is the diff of the values under a cursor.
type valuesPreview struct{ preview[valuesKey, []string] }

func (v *valuesPreview) follow(a *app, names [2]string, outputs [2]value.Output) {
	rule, key := a.equality, valuesKey{names, outputs, a.equality.String(), layout{a.pen, a.width}}
	v.want(a, key, func() []string { return changeLines(key.pen, rule, outputs, key.width, previewedChanges) })
}

// view draws the preview under a rule that names the sides, and the key that opens it.
func (v *valuesPreview) view(p *draw.Pen, opener string, width, height int) []string {
	room := max(4, (width-44)/2)
	name := func(side int) string { return p.Cut(show.Start(v.key.names[side], room), room) }
	title := "values: " + name(0) + " (-) → " + name(1) + " (+)"
	if len(v.value) >= height {
		title += " · " + opener + " for all"
	}
	return p.Panes(height, draw.Pane{Title: title, Width: width, Lines: v.value})
}

func changeLines(p *draw.Pen, rule value.Rule, outputs [2]value.Output, width, limit int) []string {
	if diff := rule.Diff(outputs[0], outputs[1], limit); len(diff.Changes) > 0 {
		return p.Changes(diff, width)
	}
	return []string{" " + p.Dim.On("equal here: ") + show.Start(show.Output(outputs[0]), width)}
}

type sourcesKey struct {
	sources [2]string
	layout
}

// comparisonPanes are what a comparison adds to the panes of a matrix.
type comparisonPanes struct {
	values  valuesPreview
	sources preview[sourcesKey, [2][]string]
	// top is where both sources were scrolled to.
	top int
}

// pairedColumns returns the first column of systems, and the cursor's or else the next.
func (s *matrixScreen) pairedColumns() (pair [2]column, ok bool) {
	first := slices.IndexFunc(s.columns, func(c column) bool { return c.oracle == nil })
	if s.level != comparison || first < 0 || first+1 == len(s.columns) {
		return pair, false
	}
	if _, x := s.cursor(); x > first {
		return [2]column{s.columns[first], s.columns[x]}, true
	}
	return [2]column(s.columns[first:]), true
}

// pairedSystems returns a system of each paired column: two with sources in one language, if the first few have such.
func (s *matrixScreen) pairedSystems() (systems [2]int, ok bool) {
	const few = 32
	pair, ok := s.pairedColumns()
	if !ok {
		return systems, false
	}
	for _, a := range pair[0].systems[:min(few, len(pair[0].systems))] {
		for _, b := range pair[1].systems[:min(few, len(pair[1].systems))] {
			if language := s.m.Systems[a].Language; language != "" && language == s.m.Systems[b].Language {
				return [2]int{a, b}, true
			}
		}
	}
	return [2]int{pair[0].systems[0], pair[1].systems[0]}, true
}

// pairedValues is pairedColumns, unless the cursor is on an expectation: then it is that, and a column that fails it.
func (s *matrixScreen) pairedValues() (row int, names [2]string, columns [2]query.Column, ok bool) {
	row, cursor := s.at()
	pair, ok := s.pairedColumns()
	if !ok || row < 0 {
		return row, names, columns, false
	}
	systems, _ := s.pairedSystems()
	for side, c := range pair {
		names[side], columns[side] = s.columnName(c), query.Column{System: systems[side]}
	}
	if o := cursor.oracle; o != nil && o.Expected[row] != nil {
		if s.m.Check(o, row, columns[0].System) == query.Fail {
			names[1], columns[1] = names[0], columns[0]
		}
		names[0], columns[0] = o.Name, query.Column{Oracle: o}
	}
	return row, names, columns, true
}

func (s *matrixScreen) followComparison() {
	c := &s.panes.comparison
	if row, names, columns, ok := s.pairedValues(); ok {
		c.values.follow(s.app, names, action.DifferenceAt(s.m, row, columns).Outputs)
	}
	first, second := s.panes.cells[0].loadedCell, s.panes.cells[1].loadedCell
	if first == nil || second == nil || !s.comparesSources() {
		return
	}
	key := s.sourcesKey(first, second)
	c.sources.want(s.app, key, func() [2][]string {
		diff := action.NewSourceDiff([2]query.Code{first.code(), second.code()})
		return key.pen.Code(diff.Sources, diff.Lines).Split([2]int{key.width / 2, key.width - key.width/2 - 1}, first.Source != second.Source)
	})
}

func (s *matrixScreen) sourcesKey(first, second *loadedCell) sourcesKey {
	return sourcesKey{[2]string{first.Source, second.Source}, layout{s.pen, s.width}}
}

func (c *loadedCell) code() query.Code {
	return query.Code{Name: c.systemTitle(), Language: c.m.Systems[c.system].Language, Text: c.Source}
}

// valuesStrip draws the diff of the values above the panes of a comparison, in a part of their height.
func (s *matrixScreen) valuesStrip(width, height int) []string {
	if _, _, _, ok := s.pairedValues(); !ok {
		return nil
	}
	v := &s.panes.comparison.values
	return v.view(s.pen, "=", width, 1+max(1, min(len(v.value), height/3)))
}

// sourcePanes draws two sources level with each other. They scroll together.
func (s *matrixScreen) sourcePanes(cells [2]*loadedCell, width, height int) []string {
	c, scrolls := &s.panes.comparison, &s.panes.scrolls
	if scrolls[1].Top != c.top {
		scrolls[0].Top = scrolls[1].Top
	}
	scrolls[1].Top = scrolls[0].Top
	widths := [2]int{width / 2, width - width/2 - 1}
	var notes, blocks [2][]string
	for side, cell := range cells {
		if cell.version == s.version {
			notes[side] = noteLines(s.pen, widths[side], s.notes.Clusters[s.m.ClusterOf(cell.system)], s.notes.Systems[cell.system])
		}
	}
	if c.sources.key == s.sourcesKey(cells[0], cells[1]) {
		blocks = c.sources.value
	}
	var panes []draw.Pane
	for side, cell := range cells {
		if n := max(len(notes[0]), len(notes[1])); n > 0 {
			blocks[side] = slices.Concat(s.pen.Fill(notes[side], widths[side], n), blocks[side])
		}
		panes = append(panes, s.panes.pane(s.pen, side, cell.systemTitle(), blocks[side], widths[side], height))
	}
	c.top = scrolls[0].Top
	return s.pen.Panes(height, panes...)
}
