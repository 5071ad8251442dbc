package tui

import (
	"context"
	"errors"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/paths"
)

// The fields of the search form that the action does not name.
const (
	keywordsField action.SearchField = "keywords"
	fullField     action.SearchField = "matrix"
)

// searchForm asks what to search for, and where.
type searchForm struct {
	*app
	// from is the abstraction that it was filled from, if any, and cursor the system that the cursor was on.
	from   *query.Matrix
	cursor cube.System
	fields []*field
	at     int
	// settings have what the fields lack.
	settings action.SearchSettings
	sheets   [][][]string
	edited   bool
	fault    action.SearchFault
	// warnings are those of an indexing that it began, whose message the search would replace.
	warnings []string
	// first is the line at the top of the view.
	first int
}

// subject returns the abstraction on screen, if there is one, and the system under the cursor.
func (a *app) subject() (m *query.Matrix, system cube.System) {
	switch s := a.top().(type) {
	case *matrixScreen:
		if _, c := s.at(); c.systems != nil {
			system = s.m.Systems[c.systems[0]]
		}
	case *foundScreen:
		c, _ := s.candidate()
		system = c.System
	case *sheetScreen:
		system = s.m.Systems[s.system]
	}
	return a.nearestMatrix(), system
}

// openSearch fills the form from the abstraction on screen and its last search, and maybe with the system under the cursor.
func (a *app) openSearch(like bool) {
	if !a.allowed(a.session.May("Search")) {
		return
	}
	f := &searchForm{app: a}
	if f.from, f.cursor = a.subject(); like && f.cursor.Digest == "" {
		a.tell("move to a system with a source first; %s also takes a file", a.keyFor("ctrl+f"))
		return
	}
	if a.derived != nil && (like || !a.backTo(a.derived.depth)) {
		a.tell("go back from the mutants or the patches first")
		return
	}
	name := ""
	if f.from != nil {
		name = f.from.Name
	}
	a.hold(func(ctx context.Context) reply {
		settings, err := a.session.SearchDefaults(ctx, name)
		return func() {
			if f.settings = settings; a.allowed(err) {
				f.fill(like)
				a.push(f)
			}
		}
	})
}

func (f *searchForm) fill(like bool) {
	lql, code, example := "", "", "push(1); push(2); pop() -> 2"
	if f.from != nil {
		lql, example = f.from.LQL, testPrompt(f.from, nil).placeholder
	}
	if like {
		code = f.cursor.Name
	}
	f.fields = []*field{
		f.newField(action.CorpusField, f.settings.Corpus, "a folder that srmlab index made, or a new one", "where to search; tab completes a folder"),
		f.newArea(action.InterfaceField, lql, "Stack { push(Object)  pop()->Object }", "the operations in LQL; the code that is found may have other names"),
		f.newArea(action.TestsField, "", example, "a test a line · ; joins calls on one instance · -> gives what is expected"),
		f.newField(action.LikeField, code, "a file or a system, in place of interface and tests", "a file or a system: its interface, generated tests, and its answers"),
		f.newField(keywordsField, f.settings.Keywords, "", "words to retrieve by, beside the interface"),
		f.newField(action.FiltersField, f.settings.Filters, "", "such as language:java extends:java.util.Collection -package:sun.*"),
		{name: fullField, about: "space switches; a full matrix takes longer, and leaves nothing undecided"},
	}
	if f.session.IsGuest() {
		f.fields = f.fields[1:]
		f.field(action.LikeField).about = "a system: its interface, generated tests, and its answers"
	}
	switch {
	case like:
		f.focus(action.LikeField)
	case lql != "":
		f.focus(action.TestsField)
	default:
		f.focus(action.InterfaceField)
	}
}

func (f *searchForm) crumb() string { return "search" }

func (f *searchForm) refresh() bool { return true }

func (f *searchForm) touched() bool { return f.edited }

func (f *searchForm) field(name action.SearchField) *field {
	if at := slices.IndexFunc(f.fields, func(one *field) bool { return one.name == name }); at >= 0 {
		return f.fields[at]
	}
	return &field{}
}

func (f *searchForm) focus(name action.SearchField) {
	f.moveTo(max(0, slices.Index(f.fields, f.field(name))))
}

func (f *searchForm) moveTo(at int) {
	f.at = (at + len(f.fields)) % len(f.fields)
	for i, one := range f.fields {
		one.setFocus(i == f.at)
	}
}

// keeps reports whether the form is still about the abstraction that it was filled from, and not one of another name.
func (f *searchForm) keeps() bool {
	if f.from == nil {
		return false
	}
	name, _, _ := strings.Cut(f.field(action.InterfaceField).text(), "{")
	in, _ := sheet.ParseLQL(name + "{}") // a name that cannot be read is none
	return f.from.LQL == "" || in.Name == f.from.Interface().Name
}

func (f *searchForm) request() action.SearchRequest {
	req := action.SearchRequest{SearchSettings: f.settings, Scope: action.Scope{Equality: f.equality}, Relaxed: f.oracle}
	path := func(name action.SearchField) string {
		return f.session.Caller.Path(paths.ExpandHome(f.field(name).text()))
	}
	req.Corpus, req.Keywords, req.Filters = path(action.CorpusField), f.field(keywordsField).text(), f.field(action.FiltersField).text()
	lql, like := f.field(action.InterfaceField), f.field(action.LikeField).text()
	req.Draft = action.SearchDraft{Calls: f.field(action.TestsField).value(), Sheets: f.sheets}
	// The area turns tabs into spaces, so what was not edited is not given back.
	if lql.value() != lql.filled || f.from == nil {
		req.Draft.Interface = lql.text()
	}
	switch {
	case like != "" && f.from != nil && slices.ContainsFunc(f.from.Systems, func(s cube.System) bool { return s.Name == like || s.Label == like }):
		req.Abstraction, req.Draft.LikeSystem = f.from.Name, like
	case like != "":
		req.Draft.Like = path(action.LikeField)
	case f.keeps():
		req.Abstraction = f.from.Name
	default:
		req.Draft.New = true
	}
	return req
}

// submit stays on the form for as long as a field is at fault.
func (f *searchForm) submit() {
	req := f.request()
	if f.fault = (action.SearchFault{}); req.Abstraction == "" && req.Draft.Interface == "" && req.Draft.Like == "" && (req.Keywords == "" || req.Draft.IsEmpty()) {
		f.refuse(action.SearchFault{Field: action.InterfaceField, Err: errors.New("type an interface here, or give tests with keywords, or a piece of code under like")})
		return
	}
	f.hold(func(ctx context.Context) reply {
		name, err := f.session.CheckSearch(ctx, req)
		return func() {
			if err != nil {
				f.refuse(err)
				return
			}
			f.back()
			f.startSearch(name, req, f)
		}
	})
}

// refuse shows an error under the field that it is about.
func (f *searchForm) refuse(err error) {
	fault, _ := errors.AsType[action.SearchFault](err)
	if f.field(fault.Field).name == "" {
		f.fail("%v", err)
		return
	}
	f.fault = fault
	if f.focus(fault.Field); errors.Is(err, action.ErrNoCorpus) {
		f.fault.Err = errors.New("there is no corpus here yet; " + f.keyFor("ctrl+o") + " indexes code into it")
		f.offer("There is no corpus there yet", binding{"i", "", "index jars, a JDK or source folders into it", func() { f.index(f.submit) }},
			binding{"o", "", "name another", func() {}})
	}
}
