package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"

	"srmlab/cube"
	"srmlab/cube/lazy"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// console takes SQL, above a list of the views.
type console struct {
	*app
	area textarea.Model
	// stop is set while a query runs, and fault after one has failed.
	stop  context.CancelFunc
	fault string

	relations []cube.Relation
	scroll    draw.Scroll
	// queries are the earlier ones, of which the area shows the nth last, or else draft.
	queries []string
	nth     int
	draft   string
}

func (a *app) openConsole() {
	if at := openAt[*console](a.stack); at >= 0 {
		a.keep(at + 1)
		return
	}
	if a.options.History == nil {
		a.options.History = &sessionHistory{}
	}
	c := &console{app: a, area: a.newLines("SELECT abstraction, verdict, count(*) FROM verdicts GROUP BY ALL")}
	c.area.SetWidth(a.width)
	c.area.Focus()
	a.push(c)
	history := a.options.History
	a.await(true, func(ctx context.Context) reply {
		queries, historyErr := history.Load()
		relations, err := a.session.Relations(ctx)
		return func() {
			if c.queries, c.relations = append(queries, c.queries...), relations; err != nil {
				a.fail("%v", err)
			} else if historyErr != nil {
				a.fail("the earlier queries cannot be read: %v", historyErr)
			}
		}
	})
}

func (c *console) crumb() string { return "SQL" }

func (c *console) refresh() bool { return true }

func (c *console) busy() bool { return c.stop != nil }

// touched is false, because leaving puts the text in the history.
func (c *console) touched() bool { return false }

func (c *console) leave() {
	c.cancelQuery()
	c.remember(strings.TrimSpace(c.area.Value()))
}

func (c *console) cancelQuery() {
	if c.busy() {
		c.stop()
		c.stop = nil
		c.tell("cancelled")
	}
}

func (c *console) typed(msg tea.Msg) bool {
	c.area, _ = c.area.Update(withLineFeeds(msg))
	return true
}

func (c *console) bindings() []binding {
	leave := binding{"esc ctrl+c", "back", "cancel the query, or else leave the console", c.back}
	if c.busy() {
		leave.hint, leave.run = "cancel", c.cancelQuery
	}
	scroll := func(pages int, edge string) func() {
		return func() {
			c.scroll.Move(pages*c.scroll.Page(), 0)
			c.still.remark = edge
		}
	}
	return []binding{
		{"enter", "run", "run the query", c.submit},
		{"ctrl+j shift+enter alt+enter", "new line", "begin a new line", func() { c.typed(tea.PasteMsg{Content: "\n"}) }},
		{"tab", "complete", "complete the name of an SQL view or a column", c.complete},
		{"up", "history", "a line up, and then the previous query", func() { c.vertical(tea.KeyUp, 1) }},
		{"down", "", "a line down, and then the next query", func() { c.vertical(tea.KeyDown, -1) }},
		{"ctrl+l", "clear", "start a new query", func() {
			c.remember(strings.TrimSpace(c.area.Value()))
			c.area.Reset()
			c.fault, c.still.remark = "", "the query is empty already"
		}},
		{"pgup", "", "scroll the SQL views up", scroll(-1, "at the top")},
		{"pgdown", "", "scroll the SQL views down", scroll(1, "at the bottom")},
		leave,
	}
}

var lastWord = lazy.Regexp(`"?\w*$`)

// complete extends the word before the cursor as far as the names that start with it agree.
func (c *console) complete() {
	line := []rune(strings.Split(c.area.Value(), "\n")[c.area.Line()])
	word := lastWord().FindString(string(line[:min(len(line), c.area.Column())]))
	start := strings.ToLower(strings.TrimPrefix(word, `"`))
	if start == "" {
		c.area.InsertString("  ")
		return
	}
	var names []string
	for _, r := range c.relations {
		for _, name := range append([]string{r.Name}, r.Columns...) {
			if strings.HasPrefix(name, start) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	if len(names) == 0 {
		c.tell("no SQL view or column starts with %s", start)
		return
	}
	slices.Sort(names)
	common := names[0]
	for !strings.HasPrefix(names[len(names)-1], common) {
		common = common[:len(common)-1]
	}
	if c.area.InsertString(common[len(start):]); len(names) > 1 {
		c.tell("%s", strings.Join(names, "  "))
	}
}

func (c *console) view(width, height int) []string {
	var fault []string
	if c.fault != "" {
		for _, line := range show.Lines("✗ " + c.fault) {
			// Wrapping a quoted line would part it from the mark below it.
			if !strings.HasPrefix(line, "LINE ") && strings.TrimSpace(line) != "^" {
				line = c.pen.Wrap(show.Start(line, width), width-2, "")
			}
			for part := range strings.Lines(line) {
				fault = append(fault, " "+c.pen.Fail.On(strings.TrimSuffix(part, "\n")))
			}
		}
		fault = fault[:min(len(fault), height/2)]
	}
	room := max(1, min(max(height/4, c.area.LineCount()+1), height-len(fault)-3))
	c.area.SetWidth(width)
	c.area.SetHeight(room)
	lines := append(c.pen.Fill(strings.Split(c.area.View(), "\n"), width, room), fault...)
	views, position := c.scroll.View(c.viewLines(width), height-len(lines)-1)
	if position != "" {
		position += " · pgdown"
	}
	return append(lines, c.pen.Panes(height-len(lines), draw.Pane{Title: "SQL views and their columns" + position, Width: width, Lines: views})...)
}

func (c *console) viewLines(width int) (lines []string) {
	const margin = 14
	for _, r := range c.relations {
		name, columns := r.Name, strings.NewReplacer(" rows ", ` "rows" `, " row ", ` "row" `).Replace(strings.Join(r.Columns, " "))
		for line := range strings.SplitSeq(c.pen.Wrap(columns, width-margin-1, ""), "\n") {
			lines, name = append(lines, " "+c.pen.Accent.On(c.pen.Left(name, margin-1))+line), ""
		}
	}
	return lines
}

func (c *console) status() (about, place string) {
	if c.nth > 0 {
		place = fmt.Sprintf("query %d/%d", len(c.queries)-c.nth+1, len(c.queries))
	}
	return fmt.Sprintf("DuckDB's SQL, read-only · at most %d rows", consoleRows), place
}
