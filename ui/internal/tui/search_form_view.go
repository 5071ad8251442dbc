package tui

import (
	"fmt"
	"slices"
	"strings"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

func (f *searchForm) view(width, height int) []string {
	room := max(4, width-labelWidth-1)
	spaced := func(i int) bool {
		return i == 0 || height >= 30 || height >= 20 && (f.fields[i].area != nil || f.fields[i].name == action.LikeField)
	}
	notes, free := make([][]string, len(f.fields)), height-1
	for i, one := range f.fields {
		if notes[i] = f.notesOf(one, room); spaced(i) {
			free--
		}
		if free -= len(notes[i]); one.area == nil {
			free--
		}
	}
	// The two areas share what is free, each by the lines that it has.
	declared, typed := f.field(action.InterfaceField).area.LineCount(), f.field(action.TestsField).area.LineCount()
	heights := map[action.SearchField]int{action.InterfaceField: max(1, min(max(declared, min(free/2, 6)), max(free/2, free-typed-1)))}
	heights[action.TestsField] = max(1, min(max(typed+1, 10), free-heights[action.InterfaceField]))
	lines := []string{" " + f.pen.Bold.On(f.pen.Cut(show.Text(f.title()), width-2))}
	var from, to int
	for i, one := range f.fields {
		if spaced(i) {
			lines = append(lines, "")
		}
		name := " " + f.pen.Left(string(one.name), labelWidth-3)
		label, bar := f.pen.Dim.On(name), f.pen.Border.On("│ ")
		if i == f.at {
			label, bar, from = (f.pen.Accent + f.pen.Bold).On(name), f.pen.Accent.On("┃ "), len(lines)
		}
		for _, line := range slices.Concat(f.linesOf(one, room, heights[one.name]), notes[i]) {
			lines, label = append(lines, label+bar+line), strings.Repeat(" ", labelWidth-2)
		}
		if i == f.at {
			to = len(lines)
		}
	}
	f.first = max(0, min(max(f.first, to-height), from, len(lines)-height))
	return lines[f.first:]
}

func (f *searchForm) linesOf(one *field, width, height int) []string {
	switch {
	case one.line != nil:
		one.line.SetWidth(width - 1)
		return []string{one.line.View()}
	case one.area != nil:
		one.area.SetWidth(width)
		one.area.SetHeight(height)
		return strings.Split(one.area.View(), "\n")
	case f.settings.Full:
		return []string{f.pen.Dim.On("( ) prune at the first failing row") + "  (•) run every row"}
	}
	return []string{"(•) prune at the first failing row  " + f.pen.Dim.On("( ) run every row")}
}

// notesOf returns what stands under a field: the sheets among the tests, and a mistake.
func (f *searchForm) notesOf(one *field, width int) (lines []string) {
	if one.name == action.TestsField && f.sheets != nil {
		var calls []string
		for _, row := range f.sheets[len(f.sheets)-1] {
			if len(row) > 1 && row[1] != "" {
				calls = append(calls, row[1])
			}
		}
		lines = append(lines, f.pen.Accent.On(f.pen.Cut(show.Text(fmt.Sprintf("+ %s: %s", show.Count(len(f.sheets), "sheet"), strings.Join(calls, ", "))), width)))
	}
	if f.fault.Field == one.name {
		wrapped := strings.Split(f.pen.Wrap("✗ "+show.Start(f.session.Discreet(f.fault).Error(), 3*width), width, ""), "\n")
		for _, line := range wrapped[:min(len(wrapped), 3)] {
			lines = append(lines, f.pen.Fail.On(line))
		}
	}
	return lines
}

// title says what the search will be for.
func (f *searchForm) title() string {
	switch like := f.field(action.LikeField).text(); {
	case like != "":
		return "Search for code that behaves like " + like
	case f.keeps():
		return fmt.Sprintf("Search for %s, by its %s and any typed here", f.from.Name, show.Count(f.from.AllTests, "test"))
	}
	return "Search for code that passes some tests"
}

func (f *searchForm) status() (about, place string) { return f.pen.Dim.On(f.fields[f.at].about), "" }
