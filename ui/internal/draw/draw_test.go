package draw

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"srmlab/themes"
	"srmlab/ui/internal/show"
)

func darkPen(method ansi.Method) *Pen {
	palette, _ := themes.Named("dark")
	return NewPen(palette, show.Ruler{Method: method})
}

func TestThePenMeasuresAsItsRulerDoes(t *testing.T) {
	pieces := append(strings.Split(signs, ""), "a", " ", "1", "漢", "\u0301", "\ufe0f", "\u20e3", "👍", "\x1b[1m", "\x1b[38;2;1;2;3m", ansi.ResetStyle, "\x1b[2J", "\x1b[")
	for _, p := range []*Pen{darkPen(ansi.WcWidth), darkPen(ansi.GraphemeWidth)} {
		rapid.Check(t, func(t *rapid.T) {
			text, width := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8).Draw(t, "text"), ""), rapid.IntRange(0, 9).Draw(t, "width")
			if p.StringWidth(text) != p.Ruler.StringWidth(text) || p.Left(text, width) != p.Ruler.Left(text, width) || p.Right(text, width) != p.Ruler.Right(text, width) {
				t.Fatalf("%q is %d wide, not %d", text, p.Ruler.StringWidth(text), p.StringWidth(text))
			}
		})
	}
}

func numbered(rows, columns int) *Grid {
	g := &Grid{}
	g.Show(Table{
		Rows: rows, Columns: columns, Labels: 1, Frozen: 1, HeaderLines: 1, MaxWidth: func(_, _ int) int { return 12 },
		Header: func(x, _ int) Cell { return Cell{Text: fmt.Sprint("h", x)} },
		At:     func(y, x int) Cell { return Cell{Text: fmt.Sprintf("<%d.%d>", y, x)} },
	})
	return g
}

func TestPointingFindsTheCellThatIsDrawnThere(t *testing.T) {
	p, g := darkPen(ansi.WcWidth), numbered(500, 90)
	g.Move(300, 50)
	var lines []string
	widgets := p.Survey(func() []string {
		lines = append([]string{"above"}, p.Panes(8, Pane{Width: 10}, Pane{Width: 60, Lines: g.View(p, 60, 7)})...)
		return lines
	})
	if len(widgets) != 3 || widgets[0].Rectangle != image.Rect(11, 2, 71, 9) || widgets[2].Rectangle != image.Rect(11, 1, 71, 9) {
		t.Fatalf("the widgets are %v", widgets)
	}
	for _, want := range [][2]int{{297, 48}, {300, 50}, {295, 49}} {
		for y, line := range lines {
			if before, _, ok := strings.Cut(line, fmt.Sprintf("<%d.%d>", want[0], want[1])); ok {
				g.Point(image.Pt(p.StringWidth(before), y).Sub(widgets[0].Min))
			}
		}
		if g.Row != want[0] || g.Column != want[1] {
			t.Errorf("pointing at %v picked %d.%d", want, g.Row, g.Column)
		}
	}
}

func TestASearchGoesAroundInStepsAndThenThroughTheHeaders(t *testing.T) {
	for _, c := range []struct {
		text                   string
		direction, row, column int
		found                  bool
	}{{"<2.3>", 1, 2, 3, true}, {".3>", -1, 4, 3, true}, {"<9.0>", 1, 9, 2, true}, {"h4", 1, 5, 4, true}, {"none", 1, 5, 2, false}} {
		g := numbered(10, 6)
		g.Move(5, 1)
		search := g.Search(func(text string) bool { return strings.Contains(text, c.text) }, c.direction)
		done, found := false, false
		for !done {
			done, found = search.Step(7)
		}
		if found != c.found || g.Row != c.row || g.Column != c.column {
			t.Errorf("%+v: found %t at %d.%d", c, found, g.Row, g.Column)
		}
	}
}
