package tui

import (
	"fmt"
	"strings"

	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// shortCall shortens a long call's name rather than its inputs.
func shortCall(call string, width int) string {
	name, inputs, _ := strings.Cut(call, "(")
	// A qualified name without inputs, as of PIT's tests, is told by its end.
	if letters := []rune(call); inputs == ")" && strings.Contains(name, ".") && len(letters) > width {
		return show.Start("…"+string(letters[len(letters)-max(2, width-1):]), 2*cellText)
	}
	if letters, keep := []rune(name), max(5, width/3); len([]rune(call)) > width && keep < len(letters)-1 {
		call = string(letters[:keep]) + "…(" + inputs
	}
	return show.Start(call, 2*cellText)
}

// callLabel spells a row's call, with a bracket that joins the rows of one test.
func (s *matrixScreen) callLabel(y int) draw.Cell {
	row := s.m.Rows[s.rows[y]]
	joined := func(other int) bool {
		return other >= 0 && other < len(s.rows) && s.m.Rows[s.rows[other]].Test == row.Test
	}
	bracket := ""
	switch above, below := joined(y-1), joined(y+1); {
	case above && below:
		bracket = "│ "
	case above:
		bracket = "╰ "
	case below:
		bracket = "╭ "
	}
	mark, tag := s.testMark(row.Test), ""
	room := s.grid.MaxWidth(s.grid.Labels-1, s.width) - len([]rune(mark+bracket))
	if notes := s.notes.Tests[row.Test]; notes != nil && !joined(y-1) {
		tag = " " + s.pen.Cut(noteTag(notes), room/2)
	}
	call := shortCall(row.Call, room-s.pen.StringWidth(tag))
	if tag != "" {
		call = s.pen.Cut(call, room-s.pen.StringWidth(tag))
	}
	if s.context[s.rows[y]] {
		call = s.pen.Dim.On(call)
	}
	return draw.Cell{Text: s.pen.Accent.On(mark) + s.pen.Border.On(bracket) + call + s.pen.Accent.On(tag), Own: true}
}

func (s *matrixScreen) testMark(test int) string {
	if s.markedTests[s.m.Tests[test].Name] {
		return "● "
	}
	if action.IsGenerated(s.m.Tests[test]) {
		return generatedSign + " "
	}
	return ""
}

func (s *matrixScreen) testLabel(y int) draw.Cell {
	row := s.m.Rows[s.rows[y]]
	test := s.m.Tests[row.Test]
	if y > 0 && s.m.Rows[s.rows[y-1]].Test == row.Test || strings.HasPrefix(test.Name, test.Calls[0]) {
		return draw.Cell{}
	}
	return draw.Cell{Text: middleCut(s.pen, test.Name, s.width/7), Paint: s.pen.Dim}
}

// middleCut shortens a name but keeps its end, which tells similar names apart.
func middleCut(p *draw.Pen, name string, width int) string {
	name = show.Start(name, 4*cellText)
	over := p.StringWidth(name) - width
	if over <= 0 {
		return name
	}
	start := width / 3
	return p.Truncate(name, start, "") + "…" + p.TruncateLeft(name, start+over+1, "")
}

// columnName is a column's name in messages and titles.
func (s *matrixScreen) columnName(c column) string {
	switch number := s.m.ClusterOf(c.systems[0]); {
	case !s.folded:
		return s.m.Systems[c.systems[0]].Label
	case s.cloneName(c) != "":
		return s.cloneName(c)
	case number == 0:
		return "not run"
	default:
		return fmt.Sprint("C", number)
	}
}

func (s *matrixScreen) heading(c column, line int) draw.Cell {
	if line == 2 && !s.folded && c.systems != nil && s.columnNotes(c) == nil {
		return draw.Cell{Text: show.Start(calledBy(s.m.Systems[c.systems[0]]), cellText), Paint: s.pen.Dim, Right: true}
	} else if line == 2 {
		return draw.Cell{Text: noteTag(s.columnNotes(c)), Paint: s.pen.Accent, Right: true}
	}
	cell := draw.Cell{Right: true}
	if c.oracle != nil {
		cell.Text, cell.Paint = show.Text(c.oracle.Name), s.pen.Dim
		if tally := s.m.Tally(c.oracle); line == 1 && c.oracle.Cells > 0 {
			cell.Text = fmt.Sprintf("%d✓ %d✗", tally[query.Pass], tally[query.Fail])
			if n := tally[query.Incomplete]; n > 0 {
				cell.Text += fmt.Sprintf(" %d?", n)
			}
		} else if line == 1 {
			cell.Text = "empty"
		}
		if line == 1 && s.killsShown() {
			cell.Text = "" // a tally of mutants that fail would read as bad news
		}
		if c.oracle.Name == s.oracle {
			cell.Paint = s.pen.Oracle
		}
		return cell
	}
	system := c.systems[0]
	number := s.m.ClusterOf(system)
	if line == 1 {
		if fate, ok := s.fate(c); ok {
			return fate
		}
		cell.Text, cell.Paint = scoreText(s.pen, s.m.ScoreOf(s.m.Oracle(s.oracle), c.systems))
		if (!s.folded || s.cloneName(c) != "") && number > 0 {
			cell.Text = fmt.Sprintf("C%d %s", number, cell.Text)
		}
		return cell
	}
	signs := ""
	if c.pinned {
		signs += "⚑"
	}
	if rank := s.ranks.of[s.m.Systems[system].ID]; s.columnOrder == byRank && rank > 0 && !s.folded {
		signs += fmt.Sprintf("#%d ", rank)
	}
	if c.marked {
		signs, cell.Paint = signs+"●", s.pen.Accent
	}
	if cell.Text = signs + clusterName(number, len(c.systems)); !s.folded {
		room := s.grid.MaxWidth(s.grid.Columns-1, s.width) - len([]rune(signs))
		cell.Text = signs + middleCut(s.pen, s.m.Systems[system].Label, room)
	} else if name := s.cloneName(c); name != "" {
		cell.Text = fmt.Sprintf("%s%s ×%d", signs, name, len(c.systems))
	}
	return cell
}
