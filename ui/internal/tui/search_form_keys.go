package tui

import (
	"cmp"
	"context"
	"errors"
	"strings"

	tea "charm.land/bubbletea/v2"

	"srmlab/cube/sheet"
	"srmlab/ui/internal/action"
)

func (f *searchForm) bindings() []binding {
	return []binding{
		{"ctrl+s", "search", "start the search", f.submit},
		{"tab", "next", "complete a path, or go to the next field", f.next},
		{"shift+tab", "", "go to the previous field", func() { f.moveTo(f.at - 1) }},
		{"enter ctrl+j", "", "begin a new line; after an empty one, go on", f.enter},
		{"up", "", "go to the line or the field above", f.step(-1, tea.KeyUp)},
		{"down", "", "go to the line or the field below", f.step(1, tea.KeyDown)},
		f.leaveEditor(f),
		{"ctrl+t", "sheet", "add a test in the sheet editor", f.addSheet},
		{"ctrl+x", either(f.sheets != nil, "remove sheet", ""), "remove the last sheet", func() {
			f.sheets, f.still.remark = f.sheets[:max(0, len(f.sheets)-1)], "there is no sheet"
		}},
		{"ctrl+n", either(f.from != nil, "new", ""), "empty the form, to search for something else", func() {
			settings := action.DefaultSearch()
			settings.Corpus = cmp.Or(f.field(action.CorpusField).text(), f.settings.Corpus)
			*f = searchForm{app: f.app, settings: settings}
			f.fill(false)
			f.still.remark = "the form is empty"
		}},
		{"ctrl+o", either(f.session == nil || !f.session.IsGuest(), "index", ""), "index more code into the corpus", func() { f.index(func() {}) }},
	}
}

func (f *searchForm) typed(msg tea.Msg) bool {
	one := f.fields[f.at]
	if key, ok := msg.(tea.KeyPressMsg); ok && one.name == fullField && key.String() == "space" {
		f.settings.Full = !f.settings.Full
	}
	if one.update(msg) {
		if f.edited = true; f.fault.Field == one.name {
			f.fault = action.SearchFault{}
		}
	}
	return true
}

// enter begins a line where the text is not done. Otherwise it goes on, and at the end it searches.
func (f *searchForm) enter() {
	one := f.fields[f.at]
	ended := one.value() == "" || strings.HasSuffix(one.value(), "\n")
	if one.name == action.InterfaceField {
		ended = one.text() == "" || strings.Contains(one.text(), "}")
	}
	switch {
	case one.area != nil && (!ended || !one.atEnd()):
		f.typed(tea.PasteMsg{Content: "\n"})
	case one.name == action.CorpusField || one.name == action.InterfaceField:
		f.moveTo(f.at + 1)
	default:
		f.submit()
	}
}

// next completes a path that can be completed, and otherwise moves on.
func (f *searchForm) next() {
	one := f.fields[f.at]
	typed := one.text()
	if one.name != action.CorpusField && one.name != action.LikeField || typed == "" || typed == one.filled || f.session.IsGuest() {
		f.moveTo(f.at + 1)
		return
	}
	f.hold(func(context.Context) reply {
		completed, names := complete(f.session.Caller, typed)
		return func() {
			if len(names) > 1 {
				f.tell("%s", strings.Join(names, "  "))
			}
			if one.set(completed); completed == typed || completed == typed+"/" {
				f.moveTo(f.at + 1)
			}
		}
	})
}

func (f *searchForm) step(by int, key rune) func() {
	return func() {
		if one := f.fields[f.at]; one.area == nil || atEdge(one.area, by) {
			f.moveTo(f.at + by)
		} else {
			one.update(tea.KeyPressMsg{Code: key})
		}
	}
}

func (f *searchForm) addSheet() {
	in, err := sheet.ParseLQL(f.field(action.InterfaceField).text())
	if err != nil && (!f.keeps() || f.from.LQL != "") {
		f.refuse(action.SearchFault{Field: action.InterfaceField, Err: err})
		return
	}
	f.push(newSheetEditor(f.app, in, nil, "keep", func(e *sheetEditor) {
		if err := action.CheckSheet(in, e.cells); err != nil {
			f.fail("%v", err)
			return
		}
		f.sheets, f.edited, f.fault = append(f.sheets, e.cells), true, action.SearchFault{}
		f.back()
		f.focus(action.TestsField)
	}))
}

// index asks for code to add to the form's corpus.
func (f *searchForm) index(then func()) {
	corpus := f.request().Corpus
	if !f.allowed(f.session.May("Index")) {
		return
	}
	if corpus == "" {
		f.refuse(action.SearchFault{Field: action.CorpusField, Err: errors.New("name a new folder for it first")})
		return
	}
	f.askToIndex(corpus, func() {
		if f.fault = (action.SearchFault{}); f.top() == f && f.prompt == nil {
			then()
		}
	})
}
