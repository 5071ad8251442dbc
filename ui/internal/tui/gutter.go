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

// gutterMode is what the source pane shows beside each line, where coverage is stored.
type gutterMode int

const (
	thisTest gutterMode = iota
	allTests
	suspicion
	noGutter
)

func (a *app) gutterBinding(p *panes) binding {
	b := binding{"b", "", "switch the gutter: this test's coverage, all, suspicion, none", func() {
		a.tell("no coverage is stored for this system; on its matrix, %s measures it", a.keyFor("C"))
	}}
	if c := p.cells[0].loadedCell; c != nil && c.reach.Measured > 0 {
		b.hint, b.run = "gutter", func() {
			a.gutter = (a.gutter + 1) % (noGutter + 1)
			const signs = ": ● reached, ◐ a branch not taken, ○ missed"
			a.tell("%s", []string{
				"this test" + signs, "all tests" + signs, "suspicion: 1.00 is reached by every failing test and by no passing one", "no gutter",
			}[a.gutter])
		}
	}
	return b
}

// systemReach is a system's coverage, with what the gutter shows of all its tests.
type systemReach struct {
	query.Reach
	all      lineMarks
	suspects []query.Suspect
	scores   map[int]float64
}

// lineMarks is the coverage of a system's own source, whole and by line.
type lineMarks struct {
	cube.Coverage
	lines map[int]cube.Coverage
}

func marksOf(c cube.Coverage) lineMarks {
	own := query.ByClass(c)[""]
	own.Partial = c.Partial
	return lineMarks{own, query.ByLine(own)}
}

// readReach gives a cell its coverage. That of the whole system is kept from the last cell, if it can be.
func (c *loadedCell) readReach(ctx context.Context, session *action.Session, oracle string, last *loadedCell) (err error) {
	if last != nil && last.m == c.m && last.version == c.version && last.system == c.system {
		c.reach = last.reach
	} else if c.Source != "" {
		c.reach.Reach, err = session.Reach(ctx, c.m, oracle, c.system)
		c.reach.all, c.reach.suspects, c.reach.scores = marksOf(c.reach.All), c.reach.Suspects(), map[int]float64{}
		for _, s := range c.reach.suspects {
			c.reach.scores[s.Line] = s.Score
		}
	}
	if c.reach.Measured > 0 && c.test >= 0 && c.reach.Cells[c.test] != nil {
		c.marks = new(marksOf(*c.reach.Cells[c.test]))
	}
	return err
}

func (m *lineMarks) sign(p *draw.Pen, line int) string {
	if m == nil {
		return ""
	}
	switch c, isGoal := m.lines[line]; {
	case !isGoal:
		return ""
	case len(c.Missed) == 0:
		return p.Pass.On("●")
	case len(c.Reached) > 0:
		return p.Warn.On("◐")
	case m.Partial:
		return p.Dim.On("?")
	}
	return p.Fail.On("○")
}

// shares spells the coverage in ever shorter ways.
func (m *lineMarks) shares(long, short string) []string {
	if m == nil {
		return []string{long + " is not measured", "unmeasured"}
	}
	reached, lines := m.Lines()
	if lines == 0 {
		return []string{long + ": nothing is known", "unknown"}
	}
	l := action.GoalShare(reached, lines, m.Partial)
	taken, branches := m.Branches()
	if branches == 0 {
		return []string{fmt.Sprintf("%s: %s of lines", long, l), short + " " + l}
	}
	b := action.GoalShare(taken, branches, m.Partial)
	return []string{fmt.Sprintf("%s: %s of lines, %s of branches", long, l, b), fmt.Sprintf("%s: lines %s br. %s", short, l, b), fmt.Sprintf("%s %s/%s", short, l, b)}
}

// gutter returns the width of the marks, the mark of a line, and titles from the longest to the shortest.
func (c *loadedCell) gutter(mode gutterMode) (width int, mark func(line int) string, titles []string) {
	p := c.pen
	switch {
	case c.reach.Measured == 0 || mode == noGutter:
		return 0, func(int) string { return "" }, nil
	case mode == thisTest:
		return 1, func(line int) string { return c.marks.sign(p, line) }, c.marks.shares("this test", "test")
	case mode == allTests:
		return 1, func(line int) string { return c.reach.all.sign(p, line) }, c.reach.all.shares("all tests", "all")
	case len(c.reach.suspects) == 0:
		return 0, func(int) string { return "" }, []string{"no failing test, so no suspicion", "no suspicion"}
	}
	top := c.reach.suspects[0]
	return len("1.00"), func(line int) string {
		score, suspected := c.reach.scores[line]
		if !suspected {
			return ""
		} else if score == top.Score {
			return p.Fail.On(fmt.Sprintf("%.2f", score))
		}
		return p.Dim.On(fmt.Sprintf("%.2f", score))
	}, []string{fmt.Sprintf("suspicion: most on line %d", top.Line), "suspicion"}
}

// soughtLine is a line that a list has opened. Line 0 stands for the first that has a missed goal.
type soughtLine struct {
	system cube.ID
	line   int
	shown  bool
}

// sourcePane is the first pane: any notes, and then the source with its gutter. Only the lines in view get their marks.
func (p *panes) sourcePane(c *loadedCell, mode gutterMode, notes []string, width, height int) draw.Pane {
	pen, sought := c.pen, 0
	marks, mark, titles := c.gutter(mode)
	seeking := p.sought != nil && p.sought.system == c.m.Systems[c.system].ID
	margin := marks
	if seeking {
		margin++
	}
	lines := c.listing(width - margin)
	if seeking {
		if sought = p.sought.line; sought == 0 && len(c.reach.all.Missed) > 0 {
			sought = c.reach.all.Missed[0].Line
		}
		if !p.sought.shown {
			p.sought.shown, p.scrolls[0].Top = true, slices.Index(c.starts, sought)-height/3
		}
	}
	if len(notes) > 0 {
		lines = append(notes, lines...)
	}
	pane := p.pane(pen, 0, c.systemTitle(), lines, width, height)
	for i := range pane.Lines {
		if at := p.scrolls[0].Top + i - len(notes); at >= 0 && margin > 0 {
			pointer := strings.Repeat(" ", margin-marks)
			if sought > 0 && c.starts[at] == sought {
				pointer = pen.Accent.On("▸")
			}
			pane.Lines[i] = pointer + pen.Left(mark(c.starts[at]), marks) + pane.Lines[i]
		}
	}
	if titles != nil {
		_, position := p.scrolls[0].View(lines, height-1)
		pane.Title = sharedTitle(pen, show.Start(c.systemTitle(), width), titles, position, width-4)
	}
	return pane
}

// sharedTitle gives up the position, then the longer spellings of the shares, and then the end of the name.
func sharedTitle(pen *draw.Pen, name string, shares []string, position string, room int) string {
	candidates := []string{name + " · " + shares[0] + position}
	for _, text := range shares {
		candidates = append(candidates, name+" · "+text)
	}
	if at := slices.IndexFunc(candidates, func(title string) bool { return pen.StringWidth(title) <= room }); at >= 0 {
		return candidates[at]
	}
	last := " · " + shares[len(shares)-1]
	return pen.Cut(name, max(1, room-pen.StringWidth(last))) + last
}
