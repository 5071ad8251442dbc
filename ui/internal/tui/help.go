package tui

import (
	"cmp"
	"slices"

	"srmlab/ui/internal/draw"
)

// legend explains the signs in a grid.
var legend = [][2]string{
	{"C2 ×6", "cluster 2: six systems that behave alike on every row"},
	{"✓ ✗ ? ·", "pass, fail, incomplete, unjudged; then the expectations that it meets"},
	{"≠ 4", "an answer that the oracle does not expect"},
	{"Δ 4", "nothing is expected, and the largest cluster answers otherwise"},
	{"† 4", "in a kill matrix, the row kills the mutant; there Δ differs from the original and does not"},
	{"~", "the cell varies over repetitions"},
	{"! ⧗ ↯ ⊘", "exception, timeout, crash, compile error"},
	{"… »", "missing (not run yet), skipped (after timeouts, or the test does not reach the mutant)"},
	{"◇ ✎", "an instance under test; an argument that the call changed"},
	{"● ⚑ ¶", "a marked column or test; a pinned column; a note, which the panes show"},
	{generatedSign, "a generated test"},
	{"● ◐ ○ ?", "beside source: reached, a branch not taken, missed, unknown after a timeout or crash"},
	{"█ ░ ·", "in a bar: pass, fail, neither"},
	{"disagree", "the chance that two systems drawn at random are in different clusters"},
	{"equality", "structural: 2 equals 2.0, a tuple is no list, exceptions compare by type"},
}

var mouseHelp = [][2]string{
	{"click", "pick a cell, a pane, a choice, a key in the footer or a step of the path"},
	{"click again", "open the cell"},
	{"wheel", "scroll what is under the pointer; sideways with shift"},
	{"shift+drag", "select text, in most terminals"},
}

// helpSection has rows of a key or a sign, and its meaning.
type helpSection struct {
	title string
	rows  [][2]string
}

// keySections divides bindings at their headings.
func keySections(title string, bindings []binding) []helpSection {
	sections := []helpSection{{title: title}}
	for _, b := range bindings {
		if last := &sections[len(sections)-1]; b.isHeading() {
			sections = append(sections, helpSection{title: b.help})
		} else {
			last.rows = append(last.rows, [2]string{cmp.Or(b.keys, "no key"), b.help})
		}
	}
	return slices.DeleteFunc(sections, func(s helpSection) bool { return s.rows == nil })
}

// help lists the keys of the screen on top, and then those that all have.
func (a *app) help() {
	if s, ok := a.top().(*textScreen); ok && s.title == "help" {
		a.back()
		return
	}
	own := a.keyed(slices.DeleteFunc(a.top().bindings(), isMovement))
	global := slices.DeleteFunc(a.keyed(a.globalBindings()), func(b binding) bool { _, hidden := bound(own, b.firstKey()); return hidden })
	sections := slices.Concat(keySections("On this screen", own), keySections("Everywhere", global), []helpSection{{"Signs", legend}},
		keySections("Moving", a.keyed(movement(nil))))
	if a.options.Mouse {
		sections = append(sections, helpSection{"Mouse", mouseHelp})
	}
	a.push(&textScreen{app: a, title: "help", render: func(p *draw.Pen, width int) []string { return helpLines(p, sections, width) }})
}

// helpColumn is the least width of a column of the help.
const helpColumn = 78

// helpLines puts each section into the column that is shortest so far.
func helpLines(p *draw.Pen, sections []helpSection, width int) (lines []string) {
	columns := make([][]string, max(1, min(2, width/helpColumn)))
	width /= len(columns)
	for _, section := range sections {
		shortest := &columns[0]
		if last := &columns[len(columns)-1]; len(*last) < len(*shortest) {
			shortest = last
		}
		*shortest = append(*shortest, section.lines(p, width)...)
	}
	lines = make([]string, max(len(columns[0]), len(columns[len(columns)-1]))-1)
	for _, column := range columns {
		for y, line := range p.Fill(column, width, len(lines)) {
			lines[y] += line
		}
	}
	return lines
}

func (s helpSection) lines(p *draw.Pen, width int) []string {
	const keyWidth = 13
	lines := []string{" " + p.Bold.On(s.title)}
	for _, row := range s.rows {
		key := row[0]
		for _, line := range p.Paragraph(row[1], "", width-keyWidth-2) {
			lines, key = append(lines, "  "+p.Key.On(p.Left(key, keyWidth))+line), ""
		}
	}
	return append(lines, "")
}
