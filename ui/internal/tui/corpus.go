package tui

import (
	"context"
	"os"

	"srmlab/runner/search"
	"srmlab/ui/internal/action"
)

// corpusScreen lists what a corpus has or, if asked has a query, what resembles that.
type corpusScreen struct {
	*tableScreen
	asked action.RetrieveRequest
}

func (s *corpusScreen) commandSource() string { return s.asked.Corpus }

// askCorpus opens a corpus, or starts one where there is none.
func (a *app) askCorpus() {
	a.askPath("corpus", "the folder of a corpus for code search, or a new one", "corpus", func(folder string) {
		a.hold(func(context.Context) reply {
			entries, _ := os.ReadDir(folder) // indexing says what is wrong with the folder
			return func() {
				if a.prompt = nil; len(entries) > 0 {
					a.openCorpus(folder)
				} else {
					a.askToIndex(folder, func() { a.openCorpus(folder) })
				}
			}
		})
	})
}

func (a *app) askToIndex(folder string, then func()) {
	a.askPath("index", "a jar, a Maven repository, a folder of sources, jdk or python", "jdk", func(path string) {
		a.index(action.IndexRequest{Corpus: folder, Paths: []string{path}}, then)
	})
}

func (a *app) openCorpus(folder string) {
	s := &corpusScreen{&tableScreen{app: a, title: "corpus", empty: "Nothing is indexed. {a} adds a path."}, action.RetrieveRequest{Corpus: folder}}
	s.request = func() (string, action.Flags, tableQuery) {
		return "index", action.Flags{"--list"}, func(ctx context.Context) (action.Table, error) { return a.session.Holdings(ctx, folder) }
	}
	s.keys, s.rowKeys = s.holdingKeys(), s.removeKeys()
	a.push(s)
}

func (s *corpusScreen) holdingKeys() []binding {
	a, folder := s.app, s.asked.Corpus
	return []binding{
		{"f", "find classes", "list the classes that resemble an interface or keywords", func() {
			a.askQuery("", func(query string) {
				a.openCandidates(action.RetrieveRequest{Corpus: folder, Query: query, Limit: search.DefaultCandidates})
			})
		}},
		{"a", "add", "index a jar, a folder, jdk or python", func() { a.askToIndex(folder, func() {}) }},
		{"r", "refresh", "index what has changed", func() { a.index(action.IndexRequest{Corpus: folder}, func() {}) }},
	}
}

func (s *corpusScreen) removeKeys() []binding {
	return []binding{{"x delete", "remove", "remove the path that led to this row", s.onRow(s.forget)}}
}

func (s *corpusScreen) forget(row []any) {
	req := action.IndexRequest{Corpus: s.asked.Corpus, Paths: []string{s.text(row, "given")}, Remove: true}
	s.offer(req.Paths[0], binding{"x", "", "take all that it led to out of the corpus", func() { s.index(req, func() {}) }})
}

func (a *app) askQuery(query string, submit func(string)) {
	a.ask(&prompt{label: "find", about: "keywords, or an interface such as Stack { push(Object) pop()->Object }", submit: func(text string) {
		if text == "" {
			a.tell("type keywords or an interface first")
			return
		}
		a.prompt = nil
		submit(text)
	}}, query)
}

func (a *app) openCandidates(req action.RetrieveRequest) {
	s := &corpusScreen{&tableScreen{app: a, title: "candidates", empty: "Nothing resembles that. {f} asks again, and {&} changes the filters."}, req}
	s.request = func() (string, action.Flags, tableQuery) {
		now := s.asked
		return "index", now.Flags(), func(ctx context.Context) (action.Table, error) {
			t, warnings, err := a.session.Retrieve(ctx, now)
			t.Caption = withWarnings(now.Query+" "+now.Filters, warnings)
			return t, err
		}
	}
	s.open = func([]any) { s.showSource() }
	s.keys = s.candidateKeys()
	a.push(s)
}

func (s *corpusScreen) candidateKeys() []binding {
	return []binding{
		{"f", "find classes", "change the interface or the keywords", func() { s.askQuery(s.asked.Query, func(query string) { s.asked.Query = query }) }},
		{"&", "filter", "change the filters", s.askFilters},
	}
}

func (s *corpusScreen) askFilters() {
	s.ask(&prompt{label: "filters", about: "such as language:java extends:Collection -package:sun.* complexity>=2", submit: func(text string) {
		if err := search.CheckFilter(text); err != nil {
			s.fail("%v", err)
		} else {
			s.prompt, s.asked.Filters = nil, text
		}
	}}, s.asked.Filters)
}

func (s *corpusScreen) showSource() {
	folder, class, artifact := s.asked.Corpus, s.text(s.row(), "class"), s.text(s.row(), "artifact")
	s.await(true, func(ctx context.Context) reply {
		text, language, err := s.session.IndexedSource(ctx, folder, class, artifact)
		return func() {
			if err != nil {
				s.fail("%v", err)
			} else if s.top() == s {
				s.push(s.newListing(class, text, language))
			}
		}
	})
}
