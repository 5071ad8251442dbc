package tui

import (
	"cmp"
	"slices"
	"strings"
)

func (a *app) spellHint(b binding) string {
	return a.pen.Key.On(b.firstKey()) + " " + a.pen.Dim.On(b.hint)
}

func (a *app) footer() string {
	var hints []string
	for _, b := range a.hints() {
		hints = append(hints, a.spellHint(b))
	}
	return " " + strings.Join(hints, hintGap)
}

// leading is a screen that puts some keys, separated by spaces, first in the footer.
type leading interface{ foremost() string }

// ownHints returns the bindings of the screen on top, the most useful first.
func (a *app) ownHints() []binding {
	bindings := a.top().bindings()
	if s, ok := a.top().(leading); ok {
		first := strings.Fields(s.foremost())
		rank := func(b binding) uint { return uint(slices.Index(first, b.firstKey())) } // -1 is last
		slices.SortStableFunc(bindings, func(x, y binding) int { return cmp.Compare(rank(x), rank(y)) })
	}
	return bindings
}

// hints returns as many bindings as fit the footer, and always the way out and how to get help.
func (a *app) hints() []binding {
	global := func(key, hint string) binding {
		return binding{key, hint, "", func() { press(a.globalBindings(), key) }}
	}
	var bindings, last []binding
	switch _, typing := a.top().(editor); {
	case a.editLasts():
		return nil
	case a.menu != nil:
		bindings = []binding{{"enter", "choose", "", func() { a.menu.choose(a) }}, {"esc", "cancel", "", func() { a.menu.press(a, "esc") }}}
	case a.prompt != nil:
		bindings = a.prompt.bindings(a)
		bindings, last = bindings[:len(bindings)-1:len(bindings)-1], bindings[len(bindings)-1:]
	case typing:
		bindings = a.ownHints()
		if at := slices.IndexFunc(bindings, func(b binding) bool { return b.firstKey() == "esc" }); at >= 0 {
			last = []binding{bindings[at]}
			bindings = slices.Delete(bindings, at, at+1)
		}
		if len(bindings) > 0 {
			last = append(last, a.editorHelp())
		}
		bindings, last = a.keyed(bindings), a.keyed(last)
	default:
		bindings, last = a.ownHints(), []binding{global("q", "quit"), global("?", "help")}
		if len(a.stack) > 1 {
			last[0] = global("esc", "back")
		} else if len(a.matrices) == 0 {
			bindings = append(bindings, global("I", a.hintFor("Import", "import")), global("ctrl+f", a.hintFor("Search", "search for code")))
		}
		// On a narrow screen the screen's own keys come first.
		if a.width > wideScreen {
			last = slices.Insert(last, 1, global(":", "commands"))
		} else {
			bindings = append(bindings, global(":", "commands"))
		}
		bindings, last = a.keyed(bindings), a.keyed(last)
	}
	hidden := func(b binding) bool { return b.hint == "" || b.keys == "" }
	bindings, last = slices.DeleteFunc(bindings, hidden), slices.DeleteFunc(last, hidden)
	room := a.width - 1 + len(hintGap)
	for i, b := range slices.Concat(last, bindings) {
		if room -= a.pen.StringWidth(a.spellHint(b)) + len(hintGap); room < 0 && i >= len(last) {
			return append(bindings[:i-len(last)], last...)
		}
	}
	return append(bindings, last...)
}
