package tui

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// briefChange leaves out the words with which both sides of a change begin or end, if it is wider than its column.
func briefChange(change string, width int) string {
	sides := strings.Split(change, " → ")
	if len(sides) != 2 || utf8.RuneCountInString(change) <= width {
		return change
	}
	a, b := strings.Fields(sides[0]), strings.Fields(sides[1])
	var head, tail string
	for len(a) > 1 && len(b) > 1 && a[0] == b[0] {
		a, b, head = a[1:], b[1:], "… "
	}
	for len(a) > 2 && len(b) > 2 && a[len(a)-1] == b[len(b)-1] {
		a, b, tail = a[:len(a)-1], b[:len(b)-1], " …"
	}
	before, after := head+strings.Join(a, " ")+tail, " → "+head+strings.Join(b, " ")+tail
	// What the code becomes tells the mutants of one place apart.
	return ansi.Truncate(show.Start(before, width), max(width/4, width-utf8.RuneCountInString(after)), "…") + after
}

// descentKey is a mutant or a patch, as it is to be drawn.
type descentKey struct {
	system cube.ID
	layout
}

// descent previews how a mutant or a patch differs from its parent.
type descent struct{ preview[descentKey, []string] }

func (d *descent) follow(a *app, m *query.Matrix, system, width int) {
	key := descentKey{m.Systems[system].ID, layout{a.pen, width}}
	d.want(a, key, func() []string {
		p := key.pen
		pairs, err := a.session.Descent(a.ctx, m, system)
		if err != nil {
			return p.Wrapped(a.session.Discreet(err).Error(), width, 3)
		}
		if sources := pairs[0]; sources[0].Language != "" && sources[1].Language != "" {
			lines := p.Code(sources, query.AlignSources(sources[0].Text, sources[1].Text)).Page(width, false, true)[1:]
			// The change comes into view in a low pane too.
			if len(lines) > 0 && strings.Contains(lines[0], "equal lines") {
				lines = lines[1:]
			}
			return lines
		}
		return describeDescent(p, m.Systems[system], pairs[0][0], width)
	})
}

// describeDescent stands in for the diff of a mutant that another tool made, with its line if the parent's source is attached.
func describeDescent(p *draw.Pen, mutant cube.System, parent query.Code, width int) (lines []string) {
	about := action.DescribeChange(mutant)
	if about == "" {
		about = "The export does not say how it differs from " + parent.Name + "."
	}
	if status := mutant.Tags[cube.PITStatusTag]; status != "" {
		about += " · PIT says " + status
	}
	lines = p.Paragraph(show.Start(about, 4*width), "", width)
	at, _ := strconv.Atoi(mutant.Tags[cube.LineTag])
	for i, line := range p.Highlight(parent.Text, parent.Language) {
		if n := i + 1; parent.Language != "" && n >= at-2 && n <= at+2 {
			lines = append(lines, p.Dim.On(fmt.Sprintf(" %4d ", n))+p.Accent.On(either(n == at, "▸", " "))+line)
		}
	}
	return lines
}

// descentPane shows the diff in place of the source of a mutant or a patch.
func (s *matrixScreen) descentPane(c *loadedCell, width, height int) (draw.Pane, bool) {
	system := c.m.Systems[c.system]
	if !s.derives(s.name) || c.m.ParentOf(c.system) < 0 || s.level == oneSystem && c.Source != "" {
		return draw.Pane{}, false
	}
	return s.panes.pane(s.pen, 0, show.Text(system.Label), s.panes.descent.value, width, height), true
}
