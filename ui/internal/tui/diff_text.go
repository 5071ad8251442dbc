package tui

import (
	"context"
	"fmt"
	"slices"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// diffText is a whole screen of the diff of two values, or of two sources.
type diffText struct {
	*textScreen
	about string
	flags action.Flags
	table tableQuery
	keys  []binding
	// patch, if set, is what a copy takes.
	patch func() string
}

func (s *diffText) command() (string, action.Flags) { return "diff", s.flags }

func (s *diffText) content() tableQuery { return s.table }

func (s *diffText) bindings() []binding { return append(s.keys, s.textScreen.bindings()...) }

func (s *diffText) clippings() []clipping {
	if s.patch == nil {
		return s.textScreen.clippings()
	}
	return []clipping{{"y", "the patch", func(context.Context) (string, error) { return s.patch(), nil }}}
}

func (s *diffText) status() (about, place string) {
	_, place = s.textScreen.status()
	return s.about, place
}

// openValues shows one difference of a comparison: its changes, and then both values whole.
// Flags are those of the command that finds this difference alone.
func (a *app) openValues(all action.Differences, d *action.Difference, flags action.Flags) {
	render := func(p *draw.Pen, width int) []string {
		lines := append([]string{p.Sides(all.Names), ""}, changeLines(p, all.Rule, d.Outputs, width, action.MaxChanges)...)
		facts := []fact{{"call", d.Call, ""}, {"system", d.Label, ""}}
		if d.Test != d.Call {
			facts = append(facts, fact{"test", fmt.Sprintf("%s, row %d", d.Test, d.Row), ""})
		}
		lines = append(append(lines, ""), factLines(p, slices.DeleteFunc(facts, func(f fact) bool { return f.text == "" }), width, wholeText)...)
		for side, o := range d.Outputs {
			lines = append(lines, "", " "+p.Bold.On([]string{"- ", "+ "}[side]+show.Start(all.Names[side], width)))
			for _, line := range p.Wrapped(o.String(), width-4, wholeText) {
				lines = append(lines, "   "+line)
			}
			if o.Comparator != "" {
				lines = append(lines, "   "+p.Dim.On("compared by "+show.Text(o.Comparator)))
			}
		}
		return lines
	}
	a.push(&diffText{
		textScreen: &textScreen{app: a, title: d.Call, render: render},
		about:      "the changes, and then both values whole", flags: flags.If(true, "--values"), table: all.Only(d).Changes,
	})
}

// sourceForm is how a diff of sources is laid out.
type sourceForm struct {
	// flipped takes the layout that the screen's width does not suggest.
	flipped, folded bool
}

// foldedFrom is the length of sources from which their equal parts are folded at first.
const foldedFrom = 40

func (a *app) openSources(diff action.SourceDiff, flags action.Flags) {
	a.push(a.sourcesScreen(diff, flags, sourceForm{folded: len(diff.Lines) > foldedFrom}))
}

func (a *app) sourcesScreen(diff action.SourceDiff, flags action.Flags, form sourceForm) *diffText {
	removed, added := diff.Counts()
	s := &diffText{
		textScreen: &textScreen{app: a, title: "sources", render: func(p *draw.Pen, width int) []string {
			return p.Code(diff.Sources, diff.Lines).Page(width, draw.SideBySide(width) != form.flipped, form.folded && removed+added > 0)
		}},
		about: fmt.Sprintf("%s removed, %d added", show.Count(removed, "line"), added), flags: flags.If(true, "--sources"),
		table: func(context.Context) (action.Table, error) { return diff.Table(), nil }, patch: diff.Patch,
	}
	if removed+added == 0 {
		s.about = "the sources are the same"
	}
	reform := func(form sourceForm) func() {
		return func() { a.stack[len(a.stack)-1] = a.sourcesScreen(diff, flags, form) }
	}
	s.keys = []binding{
		{"d", either(form.folded, "all lines", "changes only"), "show only the lines near a change, or all lines",
			reform(sourceForm{form.flipped, !form.folded})},
		{"T", "layout", "show them side by side, or as one text", reform(sourceForm{!form.flipped, form.folded})},
	}
	return s
}
