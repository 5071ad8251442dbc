package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// answerText is a proposal as a grid shows it. An exception has its message where that counts.
func answerText(o value.Output) string {
	if o.Outcome == value.Exception {
		return "! " + o.Text
	}
	return o.Text
}

func (s *reviewScreen) table() draw.Table {
	q := s.question
	headers := []string{"key", "answer", "support", "undecided", "clusters"}
	return draw.Table{
		Rows: len(q.Answers), Columns: len(headers), Frozen: len(headers), HeaderLines: 1, WholeRows: true,
		Header: func(x, _ int) draw.Cell { return draw.Cell{Text: headers[x], Paint: s.pen.Dim} },
		At: func(y, x int) draw.Cell {
			p := q.Answers[y]
			switch x {
			case 0:
				box := ""
				if s.several {
					box = either(slices.Contains(s.picked, p.Output), " ●", " ○")
				}
				return draw.Cell{Text: cmp.Or(digit(y), "↓") + box, Paint: s.pen.Accent + s.pen.Bold}
			case 1:
				return draw.Cell{Text: show.Start(answerText(p.Output), cellText), Paint: s.pen.Oracle}
			case 2:
				bar := draw.Bar(6, draw.Share{Count: p.Votes, Glyph: "█", Paint: s.pen.Accent}, draw.Share{Count: q.All.Voters - p.Votes, Glyph: "░", Paint: s.pen.Dim})
				return draw.Cell{Text: fmt.Sprintf("%s %*d of %d", bar, len(strconv.Itoa(q.All.Voters)), p.Votes, q.All.Voters), Own: true}
			case 3:
				return draw.Cell{Text: strconv.Itoa(p.Undecided), Right: true}
			}
			return draw.Cell{Text: action.Backers(p), Paint: s.pen.Dim}
		},
		MaxWidth: func(x, width int) int { return map[int]int{0: 3, 1: max(10, width-58), 2: 22, 3: 9, 4: 24}[x] },
	}
}

func (s *reviewScreen) view(width, height int) []string {
	q := s.question
	if q == nil {
		return s.ending(width)
	}
	m, row := q.Matrix, q.Matrix.Rows[q.Row]
	name := show.Start(m.Name, width)
	if test := m.Tests[row.Test]; test.Name != row.Call {
		name += fmt.Sprintf(" › %s, row %d", show.Start(test.Name, width), row.Number)
	}
	lines := []string{" " + s.pen.Bold.On(name), " " + s.pen.Dim.On(show.Start(interfaceText(m), width)), ""}
	if height < 14 {
		lines = lines[:1]
	}
	lines = append(lines, s.calls(q, width, max(1, (height-6)/3))...)
	lines = append(lines, " "+s.pen.Dim.On(stakes(q)))
	s.grid.Blurred = s.panes.focus > 0
	room := height - len(lines)
	above := min(len(q.Answers)+1, max(room/2, min(room, 10)))
	lines = append(lines, s.grid.View(s.pen, width, above)...)
	c, below := s.panes.cells[0].loadedCell, room-above
	if c == nil || below < 3 || len(c.Sheet) < row.Number {
		return lines
	}
	left := c.sourceWidth(width, width*3/5)
	details := c.details(s.pen, s.oracle, row.Number-1, width-left-1, paneLines)
	return append(lines, s.pen.Panes(below,
		s.panes.pane(s.pen, 0, c.systemTitle(), c.listing(left), left, below),
		s.panes.pane(s.pen, 1, "on this row", details, width-left-1, below))...)
}

// calls shows the disputed call, after as many earlier ones as fit with what is expected of them.
func (s *reviewScreen) calls(q *query.Question, width, height int) (lines []string) {
	m, row := q.Matrix, q.Matrix.Rows[q.Row]
	asked := s.pen.Wrapped(show.Text(row.Call)+" → ?", width-4, height)
	earlier := min(row.Number-1, height-len(asked))
	for at := q.Row - earlier; at < q.Row; at++ {
		text := show.Start(m.Rows[at].Call, width)
		if o := m.Oracle(s.oracle); o != nil && o.Expected[at] != nil {
			text += " → " + show.Start(show.Output(*o.Expected[at]), cellText)
		}
		if hidden := row.Number - earlier; at == q.Row-earlier && hidden > 1 {
			text = fmt.Sprintf("… %d earlier calls; v shows them", hidden)
		}
		lines = append(lines, "   "+text)
	}
	lead := " ▸ "
	for _, line := range asked {
		lines, lead = append(lines, (s.pen.Accent+s.pen.Bold).On(lead+line)), "   "
	}
	return append(lines, "")
}

// stakes says what an answer would decide.
func stakes(q *query.Question) string {
	text := "The systems that have not failed all agree here."
	switch sizes := q.Undecided.Split(); len(sizes) {
	case 0:
		text = "Every system that ran this row has failed already."
	case 1:
	default:
		text = fmt.Sprintf("It splits %s into %d groups.", show.Count(q.Undecided.Voters+q.Undecided.Failed, "undecided system"), len(sizes))
	}
	if q.All.Failed > 0 {
		text += fmt.Sprintf(" %d timed out or crashed.", q.All.Failed)
	}
	return text
}

func (s *reviewScreen) ending(width int) []string {
	switch {
	case s.err != nil:
		return s.failed(s.err, width)
	case s.busy():
		return nil
	case len(s.state.Queue) > 0:
		return s.advise(fmt.Sprintf("Only skipped rows are left: %d. {S} asks them again, and {esc} goes back.", len(s.state.Queue)), width)
	case !slices.ContainsFunc(s.matrices, func(m *query.Matrix) bool { return len(m.Clusters) > 0 }):
		return s.advise("Nothing has run, so there is nothing to review. {esc} goes back, and then {r} runs what is missing.", width)
	case len(s.settled) > 0:
		return s.advise("Done: the oracle expects something on every disputed row. {esc} goes back, and {u} undoes the last answer.", width)
	}
	return s.advise("There is nothing to review: the systems agree wherever the oracle expects nothing. "+
		"{esc} goes back, and then {S} generates tests that may tell them apart, or {O} makes a new oracle.", width)
}

func (s *reviewScreen) status() (about, place string) {
	if s.open == nil {
		return "", ""
	}
	answered, skipped := 0, 0
	for _, id := range s.settled {
		if !s.open[id] {
			answered++
		}
	}
	for id := range s.skipped {
		if s.open[id] {
			skipped++
		}
	}
	about = fmt.Sprintf("%d answered, %d open (%d deciding)", answered, len(s.state.Queue), s.state.Deciding)
	if skipped > 0 {
		about += fmt.Sprintf(", %d skipped", skipped)
	}
	return about + " · " + tallyText(s.pen, s.state.Tally), ""
}

// showWhole opens the test's calls up to the row, uncut, and every answer.
func (s *reviewScreen) showWhole(q *query.Question) {
	m, row := q.Matrix, q.Matrix.Rows[q.Row]
	calls := m.Tests[row.Test].Calls
	if c := s.panes.cells[0].loadedCell; c != nil && len(c.Sheet) == len(calls) {
		calls = c.Sheet.Calls()
	}
	facts := []fact{{"declared", cmp.Or(m.LQL, "no interface"), ""}}
	for i, call := range calls[:row.Number] {
		facts = append(facts, fact{fmt.Sprint("row ", i+1), call, ""})
	}
	for i, p := range q.Answers {
		facts = append(facts, fact{fmt.Sprint("answer ", i+1), answerText(p.Output), s.pen.Oracle})
	}
	s.push(&textScreen{app: s.app, title: row.Call, render: func(p *draw.Pen, width int) []string { return factLines(p, facts, width, wholeText) }})
}
