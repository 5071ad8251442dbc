package tui

import (
	"context"
	"encoding/csv"
	"fmt"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"srmlab/cube/format"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/render"
	"srmlab/ui/internal/show"
)

// maxCopy bounds a copy, in bytes. In base64 it stays below the 1 MiB that tmux takes.
const maxCopy = 512 << 10

// clipping is something that can be copied.
type clipping struct {
	key, what string
	// text runs off the screen's goroutine.
	text func(context.Context) (string, error)
}

func clip(key, what, text string) clipping {
	return clipping{key, what, func(context.Context) (string, error) { return text, nil }}
}

// clipper is a screen that knows the whole of what it shows in short. The first clipping is the cursor's.
type clipper interface{ clippings() []clipping }

var errTooMuchToCopy = fmt.Errorf("it is over the limit of %d KiB", maxCopy>>10)

// harmless spells out the control characters of a text, apart from line ends and tabs.
func harmless(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		fields := strings.Split(line, "\t")
		for j, field := range fields {
			fields[j] = show.Text(field)
		}
		lines[i] = strings.Join(fields, "\t")
	}
	return strings.Join(lines, "\n")
}

// copy puts a short text on the clipboard of the user's terminal, through OSC 52.
func (a *app) copy(text string) { a.commands = append(a.commands, tea.SetClipboard(harmless(text))) }

func (a *app) copyOut(c clipping) {
	a.await(true, func(ctx context.Context) reply {
		raw, err := c.text(ctx)
		text := raw
		if len(text) <= maxCopy {
			text = harmless(text)
		}
		if len(text) > maxCopy {
			err = errTooMuchToCopy
		}
		return func() {
			switch {
			case err != nil:
				a.fail("%s is not copied: %v; %s exports to a file", c.what, err, a.keyFor("ctrl+e"))
			case text == "":
				a.tell("%s is empty, so the clipboard is as it was", c.what)
			default:
				a.commands = append(a.commands, tea.SetClipboard(text))
				a.tell("copied %s%s", c.what, a.describeCopy(text, text != strings.ReplaceAll(raw, "\r\n", "\n")))
			}
		}
	})
}

func (a *app) describeCopy(text string, escaped bool) (about string) {
	switch lines := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1; {
	case lines > 1:
		about = ", " + show.Count(lines, "line")
	case len(text) > 40 || strings.Contains(text, "\t"):
		about = ", " + show.Count(utf8.RuneCountInString(text), "character")
	default:
		about = ": " + strings.TrimSpace(text)
	}
	if escaped {
		about += " (control characters are spelled out)"
	}
	return about
}

// allClippings returns what the screen on top can copy.
func (a *app) allClippings() (all []clipping) {
	if s, ok := a.top().(clipper); ok {
		all = s.clippings()
	} else {
		all = a.shownClippings()
	}
	if s, ok := a.top().(tabular); ok {
		content := s.content()
		all = append(all,
			clipping{"t", "the table, for a spreadsheet", func(ctx context.Context) (string, error) { return copyTable(ctx, content, "") }},
			clipping{"m", "the table, as Markdown", func(ctx context.Context) (string, error) { return copyTable(ctx, content, "markdown") }})
	}
	return all
}

func (a *app) copyChoices() (choices []binding) {
	for _, c := range a.allClippings() {
		choices = append(choices, binding{c.key, "", c.what, func() { a.copyOut(c) }})
	}
	return choices
}

func (a *app) copyBindings() []binding {
	with := func(do func([]binding)) func() {
		return func() {
			if choices := a.copyChoices(); len(choices) > 0 {
				do(choices)
			} else {
				a.tell("there is nothing here to copy")
			}
		}
	}
	return []binding{
		{"y", "", "copy what is under the cursor, in full", with(func(choices []binding) { choices[0].run() })},
		{"ctrl+y", "", "copy the row, the call, the source or the table", with(func(choices []binding) { a.offer("Copy", choices...) })},
	}
}

func copyTable(ctx context.Context, content tableQuery, as string) (string, error) {
	t, err := content(ctx)
	switch {
	case err != nil:
		return "", err
	case len(t.Rows)*len(t.Columns) > maxCopy:
		return "", errTooMuchToCopy
	case as != "":
		var text strings.Builder
		err = render.Printer{Format: as, Uncut: true}.Write(ctx, &text, t)
		return text.String(), err
	}
	rows := [][]string{t.Columns}
	for _, row := range t.Rows {
		rows = append(rows, wholeTexts(row))
	}
	return tabbed(rows...)
}

// tabbed writes rows as a spreadsheet pastes them, with no cell that it would take for a formula.
func tabbed(rows ...[]string) (string, error) {
	var text strings.Builder
	w := csv.NewWriter(&text)
	w.Comma = '\t'
	size := 0
	for _, row := range rows {
		fields := make([]string, len(row))
		for i, field := range row {
			if size += len(field); size > maxCopy {
				return "", errTooMuchToCopy
			}
			fields[i] = format.GuardFormula(show.Text(field))
		}
		_ = w.Write(fields) // Error reports it
	}
	w.Flush()
	return strings.TrimSuffix(text.String(), "\n"), w.Error()
}

// tableClippings are a cell and a row of a table.
func tableClippings(t action.Table, y, x int) []clipping {
	if y >= len(t.Rows) || x >= len(t.Columns) {
		return nil
	}
	row := t.Rows[y][:len(t.Columns)] // a screen may keep more in a row than it shows
	return []clipping{clip("y", "the value", wholeValue(row[x])), rowClipping(func() []string { return wholeTexts(row) })}
}

func rowClipping(fields func() []string) clipping {
	return clipping{"r", "the row", func(context.Context) (string, error) { return tabbed(fields()) }}
}
