package tui

import (
	"cmp"
	"fmt"
	"strings"

	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

func samples(tally map[query.Verdict]int) (n int) {
	for _, count := range tally {
		n += count
	}
	return n
}

func passBar(p *draw.Pen, tally map[query.Verdict]int, width int) string {
	return p.Left(draw.Bar(width,
		draw.Share{Count: tally[query.Pass], Glyph: "█", Paint: p.Pass},
		draw.Share{Count: tally[query.Fail], Glyph: "░", Paint: p.Fail},
		draw.Share{Count: tally[query.Incomplete] + tally[query.Unjudged], Glyph: "·", Paint: p.Dim}), width)
}

// tallyText spells the verdicts that occur, such as "11 pass, 9 fail".
func tallyText(p *draw.Pen, tally map[query.Verdict]int) string {
	var parts []string
	for _, verdict := range []query.Verdict{query.Pass, query.Fail, query.Incomplete, query.Unjudged} {
		if _, style := verdictSign(p, verdict); tally[verdict] > 0 {
			parts = append(parts, style.On(fmt.Sprint(tally[verdict], " ", verdict)))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "nothing has run")
}

func verdictSign(p *draw.Pen, verdict query.Verdict) (string, draw.Paint) {
	switch verdict {
	case query.Pass:
		return "✓", p.Pass
	case query.Fail:
		return "✗", p.Fail
	case query.Incomplete:
		return "?", p.Warn
	}
	return "·", p.Dim
}

func clusterName(number, size int) string {
	if number == 0 {
		return fmt.Sprintf("not run ×%d", size)
	}
	return fmt.Sprintf("C%d ×%d", number, size)
}

func scoreText(p *draw.Pen, score query.Score) (string, draw.Paint) {
	sign, style := verdictSign(p, score.Verdict)
	switch score.Verdict {
	case query.Unjudged:
		return sign, style
	case query.Mixed:
		return "✓✗ mixed", p.Warn
	}
	return fmt.Sprintf("%s %d/%d", sign, score.Matches, score.Expected), style
}

func expectedCell(p *draw.Pen, expected *value.Output) draw.Cell {
	if expected == nil {
		return draw.Cell{Text: "·", Paint: p.Dim, Right: true}
	}
	return draw.Cell{Text: show.Start(show.Output(*expected), cellText), Paint: p.Oracle, Right: true}
}

// outputCell marks an output that fails the oracle with ≠. Where the oracle
// expects nothing, it marks one that differs from the baseline with Δ.
func outputCell(p *draw.Pen, m *query.Matrix, oracle *query.Oracle, row, system, baseline int) draw.Cell {
	o := m.Output(row, system)
	cell := draw.Cell{Text: show.Start(show.Output(o), cellText), Right: true}
	sign := ""
	switch verdict := m.Check(oracle, row, system); {
	case !o.Observed():
		cell.Paint = p.Dim
	case verdict == query.Fail:
		sign, cell.Paint = "≠ ", p.Fail
	case verdict == query.Pass:
		cell.Paint = p.Pass
	case baseline >= 0 && !m.Same(row, system, baseline):
		sign, cell.Paint = "Δ ", p.Warn
	case o.Text == value.Instance:
		cell.Paint = p.Dim
	}
	if o.Text == value.Instance {
		cell.Text = "◇"
	}
	if o.Outcome == value.Returned {
		cell.Text = sign + cell.Text
	}
	return cell
}
