package tui

import (
	"image"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"srmlab/ui/internal/draw"
)

const (
	doubleClick = 400 * time.Millisecond
	wheelRows   = 3
)

// lastClick is what a double click is told by.
type lastClick struct {
	at   image.Point
	when time.Time
	// acted is set if the click changed what lies under the pointer.
	acted bool
	// onRow is set if it picked a row of a grid.
	onRow bool
}

// mouse needs nothing from a screen. The pen says where the screen drew its
// grids and panes, and the rest is done through the screen's own bindings.
func (a *app) mouse(msg tea.MouseMsg) {
	m := msg.Mouse()
	at := image.Pt(m.X, m.Y)
	if a.width < minWidth || a.height < minHeight {
		return
	}
	step, isWheel := map[tea.MouseButton]image.Point{
		tea.MouseWheelUp: {Y: -1}, tea.MouseWheelDown: {Y: 1}, tea.MouseWheelLeft: {X: -1}, tea.MouseWheelRight: {X: 1},
	}[m.Button]
	switch {
	case isWheel && m.Mod.Contains(tea.ModShift):
		a.wheel(at, image.Pt(step.X+step.Y, 0))
	case isWheel:
		a.wheel(at, step)
	case m.Button == tea.MouseLeft:
		double := at == a.clicked.at && time.Since(a.clicked.when) < doubleClick
		if !double || !a.clicked.acted {
			second := double && a.clicked.onRow
			a.clicked = lastClick{at: at, when: time.Now()}
			a.clicked.acted = a.click(at, second)
		}
	}
}

// click reports whether it opened, closed or chose something.
func (a *app) click(at image.Point, double bool) (acted bool) {
	switch overlay := a.overlay(); {
	case at.Y == a.height-1:
		top, menu, prompt := a.top(), a.menu, a.prompt
		a.clickHint(at.X)
		return a.top() != top || a.menu != menu || a.prompt != prompt
	case overlay != nil:
		return a.clickOverlay(at, a.pen.Box(overlay, a.width, a.bodyHeight()).Add(bodyOrigin))
	case a.prompt != nil:
		return false
	case at.Y == 0:
		return a.clickCrumb(at.X)
	}
	// The first of two clicks may have scrolled, so the second stays on its cell.
	opens := double
	if !double {
		if before, grid := a.focusAt(at); grid.Grid != nil {
			a.clicked.onRow, opens = grid.Grid.Point(at.Sub(grid.Min))
			opens = opens && before == focusedPane(a.widgets())
		}
	}
	return opens && press(a.top().bindings(), "enter")
}

func (a *app) clickHint(x int) {
	x--
	for _, b := range a.hints() {
		width := a.pen.StringWidth(a.spellHint(b))
		if x >= 0 && x < width {
			a.trigger(b)
			return
		}
		x -= width + len(hintGap)
	}
}

func (a *app) clickCrumb(x int) bool {
	x--
	crumbs, _ := a.headerParts()
	for _, c := range crumbs {
		width := a.pen.StringWidth(c.text)
		if x >= 0 && x < width && c.depth < len(a.stack) {
			a.backTo(c.depth)
			return true
		}
		x -= width + a.pen.StringWidth(crumbGap)
	}
	return false
}

// clickOverlay chooses an entry of the menu or the palette. A click outside closes it.
func (a *app) clickOverlay(at image.Point, box image.Rectangle) bool {
	line := at.Y - box.Min.Y
	switch {
	case !at.In(box.Inset(-1)) && a.menu != nil:
		a.menu.press(a, "esc")
	case !at.In(box.Inset(-1)):
		a.prompt = nil
	case !at.In(box):
		return false
	case a.menu != nil && line >= menuHead:
		if a.menu.choices[a.menu.first+line-menuHead].isHeading() {
			return false
		}
		a.menu.cursor = a.menu.first + line - menuHead
		a.menu.choose(a)
	case a.menu == nil && line >= paletteHead && a.prompt.palette.top+line-paletteHead < len(a.prompt.palette.found):
		a.prompt.palette.cursor = a.prompt.palette.top + line - paletteHead
		a.prompt.palette.choose(a)
	default:
		return false
	}
	return true
}

// wheel scrolls what is under the pointer, and leaves the keys with the pane that had them.
func (a *app) wheel(at, step image.Point) {
	switch {
	case a.menu != nil:
		a.menu.step(step.Y, false)
		return
	case a.prompt != nil && a.prompt.palette != nil:
		a.prompt.palette.move(step.Y * wheelRows)
		return
	case a.prompt != nil:
		return
	}
	before, grid := a.focusAt(at)
	if grid.Grid != nil {
		grid.Grid.Scroll(step.Y*wheelRows, step.X)
	} else {
		direction := map[image.Point]string{{Y: -1}: "up", {Y: 1}: "down", {X: -1}: "left", {X: 1}: "right"}[step]
		for range max(1, step.Y*step.Y*wheelRows) {
			press(slices.DeleteFunc(a.top().bindings(), func(b binding) bool { return !isMovement(b) }), direction)
		}
	}
	a.focusPane(before)
}

// widgets returns those of the screen on top, placed in the frame.
func (a *app) widgets() []draw.Widget {
	widgets := a.pen.Survey(func() []string { return a.top().view(a.width, a.bodyHeight()) })
	for i, w := range widgets {
		widgets[i].Rectangle = w.Add(bodyOrigin)
	}
	return widgets
}

// focusedPane returns the corner of the pane that has the keys, or the zero point if none has.
func focusedPane(widgets []draw.Widget) image.Point {
	for _, w := range widgets {
		if w.Grid == nil && w.Focused {
			return w.Min
		}
	}
	return image.Point{}
}

// focusPane steps through the panes until the one with a corner has the keys, or all have had them.
func (a *app) focusPane(corner image.Point) []draw.Widget {
	widgets := a.widgets()
	start := focusedPane(widgets)
	for n := len(widgets) + 1; n > 0 && focusedPane(widgets) != corner; n-- {
		if !press(slices.DeleteFunc(a.top().bindings(), func(b binding) bool { return b.help != paneHelp }), "tab") {
			break
		}
		if widgets = a.widgets(); focusedPane(widgets) == start {
			break
		}
	}
	return widgets
}

// focusAt gives the keys to what lies at a point. It returns the pane that had
// them, and the grid there if that now has them.
func (a *app) focusAt(at image.Point) (before image.Point, grid draw.Widget) {
	widgets := a.widgets()
	before = focusedPane(widgets)
	var corner image.Point
	for _, w := range widgets {
		if w.Grid == nil && at.In(w.Rectangle) {
			corner = w.Min
		}
	}
	if corner != before {
		widgets = a.focusPane(corner)
	}
	for _, w := range widgets {
		if w.Grid != nil && w.Focused && at.In(w.Rectangle) {
			grid = w
		}
	}
	return before, grid
}
