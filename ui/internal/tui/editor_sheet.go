package tui

import (
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"srmlab/cube/sheet"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// sheetEditor takes a test as a table.
type sheetEditor struct {
	*app
	in sheet.Interface
	// done takes the cells, and verb says what it does with them.
	done   func(*sheetEditor)
	verb   string
	cells  [][]string
	name   string
	edited bool
	grid   draw.Grid
}

// newSheetEditor starts with an instance, and any calls that were already typed.
func newSheetEditor(a *app, in sheet.Interface, calls []sheet.Call, verb string, done func(*sheetEditor)) *sheetEditor {
	e := &sheetEditor{app: a, in: in, done: done, verb: verb, grid: draw.Grid{Column: 2}}
	name := in.Name
	if name == "" {
		name = "System"
	}
	e.cells = [][]string{{"", sheet.Create, name}}
	for _, call := range calls {
		e.cells, e.edited = append(e.cells, append([]string{call.Expected, call.Name, "A1"}, call.Arguments...)), true
	}
	e.grid.Row = len(e.cells)
	return e
}

func (e *sheetEditor) crumb() string { return "new test" }

func (e *sheetEditor) touched() bool { return e.edited }

func (e *sheetEditor) text(y, x int) string {
	if y < len(e.cells) && x < len(e.cells[y]) {
		return e.cells[y][x]
	}
	return ""
}

// refresh keeps an empty row and an empty column to grow into.
func (e *sheetEditor) refresh() bool {
	columns := 5
	for _, row := range e.cells {
		columns = max(columns, len(row)+1)
	}
	roles := []string{"expected", "operation", "target", "argument"}
	e.grid.Show(draw.Table{
		Rows: max(len(e.cells), e.grid.Row) + 1, Columns: 1 + columns, Labels: 1, Frozen: 1, HeaderLines: 2,
		Header: func(x, line int) draw.Cell {
			if x == 0 {
				return draw.Cell{}
			}
			return []draw.Cell{{Text: sheet.ColumnName(x - 1)}, {Text: roles[min(x-1, 3)] + "  ", Paint: e.pen.Dim}}[line]
		},
		At: func(y, x int) draw.Cell {
			switch {
			case x == 0:
				return draw.Cell{Text: strconv.Itoa(y + 1), Paint: e.pen.Dim, Right: true}
			case e.prompt != nil && e.prompt.inCell && y == e.grid.Row && x == e.grid.Column:
				return e.prompt.cell(e.pen)
			}
			return draw.Cell{Text: show.Start(e.text(y, x-1), cellText)}
		},
		MaxWidth: func(_, width int) int { return width / 4 },
	})
	return true
}

// set fills the cursor's cell. A new call is on the first instance until said otherwise.
func (e *sheetEditor) set(text string) {
	y, x := e.grid.Row, e.grid.Column-1
	for len(e.cells) <= y {
		e.cells = append(e.cells, make([]string, 3))
	}
	for len(e.cells[y]) <= x {
		e.cells[y] = append(e.cells[y], "")
	}
	if x == 1 && e.cells[y][1] == "" && e.cells[y][2] == "" && text != "" && text != sheet.Create && e.text(0, 1) == sheet.Create {
		e.cells[y][2] = "A1"
	}
	e.cells[y][x], e.edited = text, true
	e.refresh()
}

func (e *sheetEditor) edit(text string) {
	p := &prompt{label: sheet.Address(e.grid.Column-1, e.grid.Row+1), inCell: true}
	done := func(then func()) func() {
		return func() {
			e.prompt = nil
			e.set(strings.TrimSpace(p.input.Value()))
			then()
		}
	}
	p.submit = func(string) { done(func() { e.grid.Column = 2; e.grid.Move(1, 0) })() }
	p.keys = []binding{
		{"tab", "next cell", "", done(func() { e.grid.Move(0, 1) })},
		{"shift+tab", "", "", done(func() { e.grid.Move(0, -1) })},
		{"ctrl+s", e.verb, "", done(e.add)},
	}
	e.ask(p, text)
}

func (e *sheetEditor) typed(msg tea.Msg) bool {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		if msg.Text != "" {
			e.edit(msg.Text)
		}
	case tea.PasteMsg:
		e.edit(msg.Content)
	}
	return true
}

func (e *sheetEditor) add() { e.done(e) }

func (e *sheetEditor) view(width, height int) []string { return e.grid.View(e.pen, width, height) }

func (e *sheetEditor) status() (about, place string) { return show.Text(spellInterface(e.in)), "" }

func (e *sheetEditor) foremost() string { return "ctrl+s" }

func (e *sheetEditor) bindings() []binding {
	move := func(rows, columns int) func() { return func() { e.grid.Move(rows, columns) } }
	return []binding{
		{"enter", "edit", "edit the cell; typing replaces it", func() { e.edit(e.text(e.grid.Row, e.grid.Column-1)) }},
		{"tab right", "next cell", "right", move(0, 1)},
		{"shift+tab left", "", "left", move(0, -1)},
		{"up", "", "up", move(-1, 0)},
		{"down", "", "down", move(1, 0)},
		{"delete backspace", "", "empty the cell", func() {
			e.set("")
			e.still.remark = "the cell is empty"
		}},
		{"ctrl+k", "empty row", "empty the row", func() {
			e.still.remark = "the row is empty"
			if y := e.grid.Row; y < len(e.cells) {
				e.cells = slices.Replace(e.cells, y, y+1, make([]string, 3))
			}
		}},
		{"ctrl+s", e.verb, "add the test and run it; in a search, keep it", e.add},
		e.leaveEditor(e),
	}
}
